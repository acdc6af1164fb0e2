package rollout

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A field is part of the decision if a write depends on it. A change to such a field
// must be stored before it is acted on, so sameDecision has to compare it.
var (
	decisionFields = []string{
		"StableRevision", "RestoreApproval",
		"Attempt.ID", "Attempt.Revision", "Attempt.Phase", "Attempt.Step", "Attempt.SkipsSteps",
		"Clusters.Name", "Clusters.Replicas", "Clusters.Surplus", "Clusters.Stage", "Clusters.OrdinalStart",
		"Clusters.Canary", "Clusters.Weight", "Clusters.Promoted",
		"Clusters.Jobs.Name", "Clusters.Jobs.Parallelism", "Clusters.Jobs.Completions", "Clusters.Jobs.UID", "Clusters.Jobs.Outcome",
		"Clusters.Workloads.Kind", "Clusters.Workloads.Name", "Clusters.Workloads.Sizing", "Clusters.Workloads.Replicas",
		"Clusters.Workloads.Canary", "Clusters.Workloads.Promoted",
		"Clusters.Workloads.Jobs.Name", "Clusters.Workloads.Jobs.Parallelism", "Clusters.Workloads.Jobs.Completions",
		"Clusters.Workloads.Jobs.UID", "Clusters.Workloads.Jobs.Outcome",
		"Clusters.Hooks.Event", "Clusters.Hooks.Hash", "Clusters.Hooks.Next", "Clusters.Hooks.Cluster", "Clusters.Hooks.UID", "Clusters.Hooks.Outcome",
		"Hooks.Event", "Hooks.Hash", "Hooks.Next", "Hooks.Cluster", "Hooks.UID", "Hooks.Outcome",
		"Jobs.Hash", "Jobs.Abandoned",
		"Inventory.APIVersion", "Inventory.Kind", "Inventory.Namespace",
	}
	otherFields = []string{
		"ObservedGeneration", "Conditions", "Decision",
		"Replicas", "UpdatedReplicas", "AvailableReplicas", "Health",
		"Attempt.Approval", "Attempt.AvailableSince", "Attempt.Reason", "Attempt.Message",
		"Attempt.Deadline.RunningSince", "Attempt.Deadline.SpentSeconds", "Attempt.Deadline.Remaining", "Attempt.Deadline.Clusters",
		"Clusters.UpdatedReplicas", "Clusters.AvailableReplicas", "Clusters.Health", "Clusters.Reason", "Clusters.Message",
		"Checks.Name", "Checks.Hash", "Checks.Passed", "Checks.Message", "Checks.State", "Checks.Time", "Checks.NextTime",
		"History.ID", "History.Revision", "History.StartTime", "History.EndTime", "History.Ending", "History.Reason", "History.Message",
		"History.Approvals.Step", "History.Approvals.All", "History.Approvals.By", "History.Approvals.Time",
		"Clusters.Overdue", "Clusters.Workloads.UpdatedReplicas", "Clusters.Workloads.AvailableReplicas",
	}
)

func TestEveryStatusFieldIsClassified(t *testing.T) {
	var status Status
	fields := leafFields(reflect.ValueOf(&status).Elem(), "")
	for path, field := range fields {
		inDecision := slices.Contains(decisionFields, path)
		if inDecision == slices.Contains(otherFields, path) {
			t.Errorf("list Status.%s in either decisionFields or otherFields", path)
			continue
		}
		before := status.DeepCopy()
		setNonZero(field)
		if decides := !sameDecision(before, &status, false); decides != inDecision {
			t.Errorf("a change of Status.%s makes a decision: %t, want %t", path, decides, inDecision)
		}
		field.SetZero()
	}
	if listed := len(decisionFields) + len(otherFields); listed != len(fields) {
		t.Errorf("%d fields are listed, and Status has %d", listed, len(fields))
	}
}

// leafFields returns the fields below v, by path. On the way it gives each list of
// this package's structs one item, and each pointer to one a value.
func leafFields(v reflect.Value, path string) map[string]reflect.Value {
	structType := v.Type()
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		structType = structType.Elem()
	}
	if structType.Kind() != reflect.Struct || structType.PkgPath() != reflect.TypeFor[Status]().PkgPath() {
		return map[string]reflect.Value{strings.TrimPrefix(path, "."): v}
	}
	switch v.Kind() {
	case reflect.Pointer:
		setNonZero(v)
		v = v.Elem()
	case reflect.Slice:
		setNonZero(v)
		v = v.Index(0)
	}
	fields := map[string]reflect.Value{}
	for field, value := range v.Fields() {
		below := path + "." + field.Name
		if field.Anonymous {
			below = path
		}
		maps.Copy(fields, leafFields(value, below))
	}
	return fields
}

func setNonZero(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case reflect.String:
		v.SetString("x")
	case reflect.Struct:
		v.Set(reflect.ValueOf(metav1.Unix(1, 0)))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(1)
	}
}
