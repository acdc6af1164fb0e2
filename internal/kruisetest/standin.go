// Package kruisetest stands in for Kruise Rollouts in a simulated cluster.
package kruisetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
)

const (
	typeLabel          = "rollouts.kruise.io/workload-type"
	stableLabel        = "rollouts.kruise.io/stable-revision"
	progressing        = "rollouts.kruise.io/in-progressing"
	strategyAnnotation = "rollouts.kruise.io/deployment-strategy"
	hashLabel          = appsv1.DefaultDeploymentUniqueLabelKey
	frozenPartition    = 32767
)

// RolloutKind is the kind that a cluster with Kruise serves.
var RolloutKind = schema.GroupVersionKind{Group: "rollouts.kruise.io", Version: "v1beta1", Kind: "Rollout"}

// A StandIn is Kruise in one simulated cluster, for one workload named web, as it
// was recorded: a client whose applies pass its webhooks, and its controller.
// Unlike Kruise it takes a Deployment to a step at once, not within its surge.
type StandIn struct {
	backend.ClusterClient
	t     testing.TB
	admin backend.ClusterClient
	kind  string
	// NoWebhook and NoController take that part away.
	NoWebhook, NoController bool
}

// New returns the Kruise of a cluster whose workload is of the given kind.
func New(t testing.TB, c *sim.Cluster, kind string) *StandIn {
	return &StandIn{ClusterClient: c, t: t, admin: c.Admin(), kind: kind}
}

// Apply is the webhooks. Workload controllers run only between passes, so they
// never see a template before it is frozen.
func (k *StandIn) Apply(ctx context.Context, obj *unstructured.Unstructured, opts backend.ApplyOptions) error {
	if obj.GetKind() == RolloutKind.Kind && step(obj) == int64(0) {
		return apierrors.NewBadRequest("replicas must be positive number")
	}
	old, r := k.Workload(), k.Rollout()
	err := k.ClusterClient.Apply(ctx, obj, opts)
	if err == nil {
		k.admit(obj, old, r, opts.DryRun)
	} else if errors.Is(err, sim.ErrReplyLost) && obj.GetKind() == k.kind {
		k.admit(k.Workload(), old, r, opts.DryRun)
	}
	return err
}

// admit freezes a workload whose template has just changed, if it has a Rollout.
func (k *StandIn) admit(obj, old, r *unstructured.Unstructured, dryRun bool) {
	if k.NoWebhook || obj.GetKind() != k.kind || obj.GetLabels()[typeLabel] == "" || number(obj, "spec", "replicas") == 0 ||
		old == nil || r == nil || r.GetDeletionTimestamp() != nil ||
		equality.Semantic.DeepEqual(value(old, "spec", "template"), value(obj, "spec", "template")) {
		return
	}
	freeze := fmt.Sprintf(`"spec":{"updateStrategy":{"rollingUpdate":{"partition":%d}}}`, frozenPartition)
	var labels string
	if k.kind == "Deployment" {
		freeze = `"spec":{"paused":true}`
		if !marked(old) {
			labels = fmt.Sprintf(`,"labels":{%q:%q}`, stableLabel, k.activeSets()[0].Labels[hashLabel])
		}
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"{}"}%s},%s}`, progressing, labels, freeze)
	must(k.t, k.admin.Patch(k.t.Context(), obj, types.MergePatchType, patch, backend.PatchOptions{FieldManager: "kruise", DryRun: dryRun}))
}

// Sync is the controller. It makes one move at a time, and leaves in the status
// whatever it has no reason to change.
func (k *StandIn) Sync() {
	w, r := k.Workload(), k.Rollout()
	switch {
	case r == nil || k.NoController:
	case r.GetDeletionTimestamp() != nil:
		if w != nil && value(r, "status", "phase") == "Progressing" {
			k.unmark(w)
			k.letGo(w)
		}
		k.Edit(r, `{"metadata":{"finalizers":null}}`)
	case len(r.GetFinalizers()) == 0:
		k.Edit(r, `{"metadata":{"finalizers":["rollouts.kruise.io/rollout"]}}`)
	case w == nil:
		k.report(r, `"phase":"Initial","message":"Workload Not Found"`)
	case number(w, "status", "observedGeneration") < w.GetGeneration():
	case !marked(w):
		if value(r, "status", "phase") == "Progressing" {
			k.letGo(w)
		}
		k.report(r, `"phase":"Healthy"`)
	case value(r, "status", "phase") != "Progressing":
		k.report(r, `"phase":"Progressing"`)
	case k.rolledBack(w):
		k.unmark(w)
	default:
		k.takeStep(w, r)
	}
}

func (k *StandIn) rolledBack(w *unstructured.Unstructured) bool {
	if k.kind == "Deployment" {
		sets := k.activeSets()
		return len(sets) > 1 && sets[0].Spec.Template.Spec.Containers[0].Image == image(w)
	}
	return value(w, "status", "currentRevision") == value(w, "status", "updateRevision") &&
		number(w, "status", "updatedReplicas") != number(w, "status", "replicas")
}

func (k *StandIn) takeStep(w, r *unstructured.Unstructured) {
	size := number(w, "spec", "replicas")
	n, isCount := step(r).(int64)
	if !isCount || n > size {
		n = size
	}
	hash, _ := value(w, "status", "updateRevision").(string)
	label := appsv1.StatefulSetRevisionLabel
	if k.kind == "Deployment" {
		label, hash = hashLabel, k.resize(w, int32(n))
	} else if size-n < number(w, "spec", "updateStrategy", "rollingUpdate", "partition") {
		k.Edit(w, `{"spec":{"updateStrategy":{"rollingUpdate":{"partition":%d}}}}`, size-n)
	}
	var ready int64
	for _, pod := range k.ClusterClient.(*sim.Cluster).Pods() {
		if pod.Labels[label] == hash && pod.Ready {
			ready++
		}
	}
	state := "StepUpgrade"
	if ready >= n && isCount {
		state = "StepPaused"
	} else if ready >= n {
		state = "Completed"
		k.unmark(w)
	}
	k.report(r, `"canaryStatus":{"currentStepState":%q,"observedWorkloadGeneration":%d,"podTemplateHash":%q}`, state, w.GetGeneration(), hash)
}

// resize takes over a Deployment, and gives its template at least n pods. It
// returns the template's hash.
func (k *StandIn) resize(w *unstructured.Unstructured, n int32) string {
	if w.GetAnnotations()[strategyAnnotation] == "" {
		saved, err := json.Marshal(value(w, "spec", "strategy"))
		must(k.t, err)
		k.Edit(w, `{"metadata":{"annotations":{%q:%q}},"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}`, strategyAnnotation, saved)
	}
	sets := k.sets(k.admin)
	i := slices.IndexFunc(sets, func(rs appsv1.ReplicaSet) bool { return rs.Spec.Template.Spec.Containers[0].Image == image(w) })
	if i < 0 {
		i, sets = len(sets), append(sets, k.createSet(w))
	}
	missing := max(0, n-*sets[i].Spec.Replicas)
	k.Edit(&sets[i], `{"spec":{"replicas":%d}}`, *sets[i].Spec.Replicas+missing)
	for j := range sets {
		if cut := min(missing, *sets[j].Spec.Replicas); j != i {
			missing -= cut
			k.Edit(&sets[j], `{"spec":{"replicas":%d}}`, *sets[j].Spec.Replicas-cut)
		}
	}
	return sets[i].Labels[hashLabel]
}

// createSet makes the empty ReplicaSet of a paused Deployment's template. A
// scratch cluster says what the Deployment controller would have made.
func (k *StandIn) createSet(w *unstructured.Unstructured) appsv1.ReplicaSet {
	scratch, running := sim.New(), object("apps/v1", "Deployment")
	running.Object["spec"] = w.DeepCopy().Object["spec"]
	unstructured.RemoveNestedField(running.Object, "spec", "paused")
	must(k.t, scratch.Hub().Create(k.t.Context(), running, backend.CreateOptions{}))
	scratch.Advance(0)
	rs := k.sets(scratch.Hub())[0]
	rs.ObjectMeta = metav1.ObjectMeta{
		Namespace: rs.Namespace, Name: rs.Name, Labels: rs.Labels, Annotations: rs.Annotations,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(w, w.GroupVersionKind())},
	}
	rs.Spec.Replicas = ptr.To[int32](0)
	must(k.t, k.admin.Create(k.t.Context(), &rs, backend.CreateOptions{}))
	return rs
}

// unmark is the first move of ending a rollout. The workload is still frozen.
func (k *StandIn) unmark(w *unstructured.Unstructured) {
	k.Edit(w, `{"metadata":{"annotations":{%q:null}}}`, progressing)
}

// letGo hands the workload back to its own controller, whatever its template.
func (k *StandIn) letGo(w *unstructured.Unstructured) {
	switch saved := w.GetAnnotations()[strategyAnnotation]; {
	case k.kind == "StatefulSet":
		k.Edit(w, `{"spec":{"updateStrategy":{"rollingUpdate":{"partition":null}}}}`)
	case saved != "":
		k.Edit(w, `{"spec":{"paused":false,"strategy":%s}}`, saved)
	default:
		k.Edit(w, `{"spec":{"paused":false}}`)
	}
	k.Edit(w, `{"metadata":{"labels":{%q:null},"annotations":{%q:null}}}`, stableLabel, strategyAnnotation)
}

// sets returns the ReplicaSets, oldest first.
func (k *StandIn) sets(c backend.ClusterClient) []appsv1.ReplicaSet {
	var list appsv1.ReplicaSetList
	must(k.t, c.List(k.t.Context(), &list, backend.ListOptions{}))
	slices.SortStableFunc(list.Items, func(a, b appsv1.ReplicaSet) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return slices.DeleteFunc(list.Items, func(rs appsv1.ReplicaSet) bool { return strings.Contains(rs.Name, "canary") })
}

func (k *StandIn) activeSets() []appsv1.ReplicaSet {
	return slices.DeleteFunc(k.sets(k.admin), func(rs appsv1.ReplicaSet) bool { return *rs.Spec.Replicas == 0 })
}

// Workload returns the workload, or nil.
func (k *StandIn) Workload() *unstructured.Unstructured { return k.get(object("apps/v1", k.kind)) }

// Image returns the image of the workload's template.
func (k *StandIn) Image() string { return image(k.Workload()) }

// Rollout returns its Rollout, or nil.
func (k *StandIn) Rollout() *unstructured.Unstructured {
	return k.get(object(RolloutKind.GroupVersion().String(), RolloutKind.Kind))
}

func (k *StandIn) get(obj *unstructured.Unstructured) *unstructured.Unstructured {
	err := k.admin.Get(k.t.Context(), types.NamespacedName{Namespace: "default", Name: "web"}, obj, backend.GetOptions{})
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil
	}
	must(k.t, err)
	return obj
}

// Edit applies a merge patch as Kruise.
func (k *StandIn) Edit(obj backend.Object, format string, args ...any) {
	k.t.Helper()
	must(k.t, k.admin.Patch(k.t.Context(), obj, types.MergePatchType, fmt.Appendf(nil, format, args...), backend.PatchOptions{FieldManager: "kruise"}))
}

func (k *StandIn) report(r *unstructured.Unstructured, format string, args ...any) {
	k.t.Helper()
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,%s}}`, r.GetGeneration(), fmt.Sprintf(format, args...))
	must(k.t, k.admin.Patch(k.t.Context(), r, types.MergePatchType, patch, backend.PatchOptions{FieldManager: "kruise", Status: true}))
}

func marked(w *unstructured.Unstructured) bool { return w.GetAnnotations()[progressing] != "" }

func step(r *unstructured.Unstructured) any {
	return first(r, "spec", "strategy", "canary", "steps")["replicas"]
}

func image(w *unstructured.Unstructured) string {
	return first(w, "spec", "template", "spec", "containers")["image"].(string)
}

func object(apiVersion, kind string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"namespace": "default", "name": "web"},
	}}
}

func value(obj *unstructured.Unstructured, path ...string) any {
	v, _, _ := unstructured.NestedFieldNoCopy(obj.Object, path...)
	return v
}

func number(obj *unstructured.Unstructured, path ...string) int64 {
	n, _ := value(obj, path...).(int64)
	return n
}

func first(obj *unstructured.Unstructured, path ...string) map[string]any {
	return value(obj, path...).([]any)[0].(map[string]any)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
