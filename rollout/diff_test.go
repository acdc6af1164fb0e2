package rollout_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/rollout"
)

// wantDiff takes a line for each object that would change in the only cluster, with its fields' paths.
func (f *fixture) wantDiff(want ...string) {
	f.t.Helper()
	f.World.ResetCalls()
	groups, err := f.r.Diff(f.t.Context(), f.Spec.request(f.Status))
	must(f.t, err)
	if len(groups) != 1 || groups[0].Error != "" || len(f.written()) > 0 {
		f.t.Fatalf("got %+v, and it wrote to %v", groups, f.written())
	}
	var got []string
	for _, obj := range groups[0].Objects {
		line := fmt.Sprint(obj.Action, " ", obj.Kind, " ", obj.Refusal)
		for _, field := range obj.Fields {
			line += field.Path + " "
		}
		got = append(got, strings.TrimSpace(line))
	}
	wantEqual(f.t, "the diff", want, got)
}

const imageChanges = "Updated Deployment spec.template.spec.containers[0].image"

func TestDiffFindsNothingInASettledFleet(t *testing.T) {
	for name, setUp := range map[string]func(*fixture){
		"StatefulSet": func(f *fixture) { f.statefulSet().Spec.Ordinals = &rollout.Ordinals{} },
		"DaemonSet":   func(f *fixture) { f.deliver(daemonSet) },
		"CronJob":     func(f *fixture) { f.deliver(cronJob) },
		"Job":         func(f *fixture) { f.deliver(job) },
		"blue-green":  (*fixture).blueGreen,
		"traffic":     (*fixture).traffic,
		"autoscaled":  func(f *fixture) { f.Spec.Autoscaled = true },
		"budget": func(f *fixture) {
			f.Spec.DisruptionBudget = &rollout.DisruptionBudget{MaxUnavailable: new(intstr.FromInt(1))}
		},
		"versioned": func(f *fixture) {
			f.deliver(configured).with(config("1"), secret("1"))
			f.Spec.Versioned = webConfig
		},
		"several workloads": func(f *fixture) {
			f.Spec.Workloads = []rollout.Workload{
				{Manifest: runner("StatefulSet", "db:1", 2)}, {Manifest: runner("Job", "seed:1", 0)},
				{Manifest: runner("Deployment", "worker:1", 2), Sizing: rollout.SizingAutoscaled},
			}
			f.Spec.Hooks = []rollout.Hook{hook("migrate:1", before...)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := unguardedFixture(t, sim.New(), 2)
			setUp(f)
			f.settle()
			f.wantDiff()
			f.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt(1)}}
			f.complete("web:2")
			f.wantDiff()
		})
	}
}

func TestDiffLeavesOutWhatIsLeftToOthers(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.with(config("1"), `{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, imagePullSecrets: []}`)
	f.Spec.Drift.Ignore = []workload.IgnoredFields{{Kind: "ConfigMap", JSONPointers: []string{"/data/v"}}}
	f.settle()
	f.tamper("eu", &corev1.ConfigMap{}, "web", `{"data":{"v":"theirs"}}`)
	f.tamper("eu", &corev1.ServiceAccount{}, "web", `{"imagePullSecrets":[{"name":"theirs"}]}`)
	f.wantDiff()
	f.release("web:2")
	f.wantDiff(imageChanges)
}

func TestDiffShowsDriftOnlyIfItWouldBePutBack(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.with(config("1"))
	f.settle()
	f.tamper("eu", &corev1.ConfigMap{}, "web", `{"data":{"v":"theirs"}}`)
	f.wantDiff("Updated ConfigMap data.v")
	f.Spec.Drift.ReportOnly = true
	f.wantDiff()
	f.release("web:2")
	f.wantDiff(imageChanges, "Updated ConfigMap data.v")
}

func TestDiffRefusesNoObjectThatWouldBeReplaced(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	with := func(value string) {
		f.with(string(runner("Job", "seed:"+value, 0).Raw), fmt.Sprintf(
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: web, annotations: {%s: "true"}}, immutable: true, data: {v: %q}}`, workload.ReplaceAnnotation, value))
	}
	with("1")
	f.settle()
	with("2")
	f.wantDiff("Deleted ConfigMap", "Created ConfigMap", "Deleted Job", "Created Job")
	f.complete("web:1")
	f.wantDiff()
}

func TestDiffTakesOverNoField(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2).deliver(strings.Replace(recreate, "strategy: {type: Recreate},", "", 1))
	f.settle()
	f.deliver(recreate)
	f.World.ResetCalls()
	_, err := f.r.Diff(t.Context(), f.Spec.request(f.Status)) // A pass would first patch the old strategy's managedFields.
	if err != nil || len(f.written()) > 0 {
		t.Errorf("the error is %v, and it wrote to %v", err, f.written())
	}
}

func TestDiffAdoptsNothingThatAControllerHas(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.settle()
	var owner appsv1.Deployment
	f.get("eu", "web", &owner)
	f.applyAs("other", "eu", fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: web,
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: %q, controller: true}]}}`, owner.UID))
	f.with(config("1"))
	f.Spec.Adopt = true
	f.wantDiff("Updated ConfigMap it exists, and is not this owner's")
}
