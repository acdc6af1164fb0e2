package pool_test

import (
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/window"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/pool"
)

func TestNewAndRecreatedPoolsGetTheLastGoodTemplateWhileOneFails(t *testing.T) {
	for kind, obj := range map[string]backend.Object{"Deployment": &appsv1.Deployment{}, "StatefulSet": &appsv1.StatefulSet{}} {
		f := newFixture(t, "a", "b")
		f.kind = kind
		f.release("web:1")
		f.settle()
		f.World.CrashImage("web:bad")
		f.release("web:bad")
		f.runFor(15 * time.Minute)

		f.addNode("c")
		f.Spec.Pools = append(f.Spec.Pools, pool.Definition{Name: "c", NodeSelectorTerm: site("c")})
		obj.SetNamespace("default")
		obj.SetName(f.row("b").Workload)
		f.must(f.admin.Delete(t.Context(), obj, backend.DeleteOptions{Propagation: metav1.DeletePropagationBackground}))
		f.runFor(5 * time.Minute)
		if images := f.images(); images["b"]["web:1"] != 2 || images["c"]["web:1"] != 2 || len(images["b"])+len(images["c"]) != 2 {
			t.Errorf("with a %s, the pods are %v", kind, images)
		}
		f.wantQuiet()

		f.release("web:3") // A StatefulSet would wait for its broken pod for ever.
		f.settle()
		f.wantPods("a:[web:3:2] b:[web:3:2] c:[web:3:2]")
	}
}

func TestAStuckPodIsLeftWithoutTheRightToDeleteIt(t *testing.T) {
	f := newFixture(t, "a")
	f.kind, f.unguarded = "StatefulSet", true
	f.World.Intercept(func(c sim.Call) error {
		if c.IsWrite() && c.Kind == "Pod" {
			return apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "", nil)
		}
		return nil
	})
	f.release("web:1")
	f.settle()
	f.World.CrashImage("web:bad")
	f.release("web:bad")
	f.runFor(time.Minute)
	f.release("web:3")
	f.runFor(5 * time.Minute)
	f.wantPods("a:[web:1:1 web:bad:1]")
	if reason := f.row("a").Reason; reason == pool.ReasonCallFailed {
		t.Errorf("the reason is %s", reason)
	}
}

func TestWindowsHoldUpdatesPoolByPool(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.Spec.Windows = []pool.Window{{Pools: []string{"a"}, Spec: window.Spec{Weekly: []window.Weekly{{Start: "00:15", End: "00:16"}}}}}
	f.settle()
	f.release("web:2")
	f.Spec.Pools[0].Replicas = amount("3")
	f.runFor(5 * time.Minute)
	f.wantPods("a:[web:1:3] b:[web:2:2]")
	if row := f.row("a"); row.Reason != pool.ReasonAwaitingWindow || !strings.Contains(row.Message, "opens at 2025-01-01T00:15:00Z") {
		t.Errorf("the row is %+v", row)
	}
	f.settle()
	f.wantPods("a:[web:2:3] b:[web:2:2]")
}

func (f *fixture) deleteWorkload(name string) {
	obj := map[string]backend.Object{"Deployment": &appsv1.Deployment{}, "StatefulSet": &appsv1.StatefulSet{}}[f.kind]
	obj.SetNamespace("default")
	obj.SetName(f.row(name).Workload)
	f.must(f.admin.Delete(f.t.Context(), obj, backend.DeleteOptions{Propagation: metav1.DeletePropagationBackground}))
}

func TestARecreatedPoolGetsTheLastGoodTemplateHoweverTheSpreadWasStopped(t *testing.T) {
	for name, stop := range map[string]func(*fixture){
		"the failed pool's workload is deleted too": func(f *fixture) {
			f.release("web:bad")
			f.runFor(15 * time.Minute)
			f.deleteWorkload("a")
		},
		"a fix has not been tried yet": func(f *fixture) {
			f.release("web:bad")
			f.runFor(15 * time.Minute)
			f.release("web:worse")
		},
		"the cluster refuses the template": func(f *fixture) {
			first := f.row("a").Workload
			f.World.Intercept(func(c sim.Call) error {
				if c.IsWrite() && c.Name == first {
					return apierrors.NewBadRequest("refused")
				}
				return nil
			})
			f.release("web:bad")
			f.runFor(time.Minute)
		},
		"it is healthy only in a pool that it does not change": func(f *fixture) {
			f.Spec.Pools[2].Patches = []workload.Patch{{Patch: raw(`{spec: {template: {spec: {containers: [{name: web, image: "web:0"}]}}}}`)}}
			f.settle()
			f.release("web:bad")
			f.runFor(time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a", "b", "c")
			f.settle()
			f.World.CrashImage("web:bad")
			f.World.CrashImage("web:worse")
			stop(f)
			f.deleteWorkload("b")
			f.runFor(time.Minute)
			if images := f.images()["b"]; images["web:1"] != 2 || len(images) != 1 {
				t.Errorf("its pods are %v", images)
			}
		})
	}
}

func TestAStatefulSetWhoseFirstPodNeverCameUpGetsTheFix(t *testing.T) {
	f := newFixture(t, "a")
	f.kind = "StatefulSet"
	f.World.CrashImage("web:bad")
	f.release("web:bad")
	f.runFor(time.Minute)
	f.release("web:2")
	f.runFor(5 * time.Minute)
	f.wantPods("a:[web:2:2]")
}

// With a strategy that has a type and no rollingUpdate, Kubernetes makes a lower pod again as it was.
func TestAnUnwellPodThatWouldComeBackAsItIsIsLeftAlone(t *testing.T) {
	f := newFixture(t, "a")
	f.kind, f.unguarded = "StatefulSet", true
	release := func(image string) {
		f.release(image)
		f.edit(`"replicas":2`, `"replicas":2,"updateStrategy":{"type":"RollingUpdate"}`)
	}
	release("web:1")
	f.settle()
	first := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: f.row("a").Workload + "-0"}}
	const unwell = `{"spec":{"containers":[{"name":"web","image":"web:unwell"}]}}`
	f.World.CrashImage("web:unwell")
	f.must(f.admin.Patch(t.Context(), first, types.StrategicMergePatchType, []byte(unwell), backend.PatchOptions{}))

	release("web:2")
	f.runFor(time.Minute)
	for _, call := range f.writes() {
		if call.Kind == "Pod" {
			t.Errorf("it made the call %s", call)
		}
	}
}

func TestALastGoodTemplateOfAnotherKindIsNotUsed(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.unguarded = true
	f.settle()
	f.deleteWorkload("a")
	f.deleteWorkload("b")
	f.cordon("b", true) // So that no StatefulSet becomes the current revision.
	f.kind = "StatefulSet"
	f.release("web:1")
	f.runFor(time.Minute)

	f.World.CrashImage("web:bad")
	f.release("web:bad")
	f.runFor(time.Minute)
	f.deleteWorkload("b")
	f.runFor(time.Minute)
	if n := len(f.deployments()); n > 0 {
		t.Errorf("there are %d Deployments", n)
	}
}
