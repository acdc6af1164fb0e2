package pool_test

import (
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
)

// behindTheCache makes a change that cached reads do not show for a minute.
func (f *fixture) behindTheCache(change func()) {
	f.unguarded = true
	f.World.Advance(2 * time.Minute)
	f.World.Hub().SetReadLag(time.Minute)
	change()
	f.World.Advance(time.Second)
}

func (f *fixture) patchWorkload(name, patch string) {
	f.t.Helper()
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: f.row(name).Workload}}
	f.must(f.admin.Patch(f.t.Context(), d, types.MergePatchType, []byte(patch), backend.PatchOptions{FieldManager: "kubectl"}))
}

// untilWritten stops as soon as the pool's workload has been given the image.
func (f *fixture) untilWritten(name, image string) {
	f.t.Helper()
	f.until(func() bool { return f.images()[name][image] > 0 })
}

func (f *fixture) pass() {
	f.t.Helper()
	_, err := f.Pass(f.t.Context())
	f.must(err)
}

func TestASlotIsFreedOnlyOnALiveReadOfItsPool(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	f.release("web:2")
	f.untilWritten("a", "web:2")
	f.behindTheCache(func() { f.World.CrashImage("web:2") })
	f.runFor(30 * time.Second)
	f.wantPods("a:[web:2:2] b:[web:1:2]")
}

func TestASlotIsGrantedOnlyOnALiveReadOfItsPoolsNodes(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.settle()
	f.release("web:2")
	f.untilWritten("a", "web:2")
	f.behindTheCache(func() { f.setReady("b", "Unknown") })
	f.pass()
	if b, c := f.row("b"), f.row("c"); b.Updating || !c.Updating {
		t.Errorf("the offline pool is %+v, and the next %+v", b, c)
	}
}

func TestASlotIsGrantedOnlyOnALiveReadOfThoseThatHoldTheOthers(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.Spec.MaxConcurrentPools = 2
	f.edit(`"spec":{`, `"spec":{"progressDeadlineSeconds":150,`)
	f.settle()
	f.cordon("a", true)
	f.edit("web:1", "web:2")
	f.untilWritten("b", "web:2")
	f.behindTheCache(func() { f.World.Advance(40 * time.Second) }) // The deadline of a expires.
	f.pass()
	if b, c := f.row("b"), f.row("c"); b.Updating || c.Updating {
		t.Errorf("beside a failed pool, the one that is done is %+v, and the next %+v", b, c)
	}
}

func TestARevisionBecomesCurrentOnlyOnALiveReadOfEveryPool(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	first := f.Status.CurrentRevision
	f.release("web:2")
	f.untilWritten("b", "web:2")
	f.behindTheCache(func() { f.patchWorkload("a", `{"spec":{"replicas":0}}`) })
	f.pass()
	f.pass()
	if f.Status.CurrentRevision != first || f.is(conditions.Ready) {
		t.Errorf("a pool has lost its pods, and the status is %+v", f.Status)
	}
}

// Pool b is no party to the move, and the cache does not show that it has lost its pods.
func TestPodsAreRemovedOnlyOnALiveReadOfEveryPool(t *testing.T) {
	for name, reached := range map[string]func(*fixture) bool{
		"before the move is decided": nil,
		"before the new pods arrive": func(f *fixture) bool { return f.images()["c"]["web:1"] == 4 },
		"before the old pods go":     func(f *fixture) bool { return !f.row("c").Growing },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a", "b", "c")
			f.settle()
			f.Spec.Pools[0].Replicas, f.Spec.Pools[2].Replicas = amount("0"), amount("4")
			if reached != nil {
				f.until(func() bool { return reached(f) })
			}
			if f.images()["a"]["web:1"] != 2 {
				t.Fatal("the move is over too soon to be disturbed")
			}
			f.behindTheCache(func() {
				f.cordon("b", true)
				f.patchWorkload("b", `{"spec":{"replicas":0}}`)
			})
			f.runFor(45 * time.Second)
			if got := f.images()["a"]["web:1"]; got != 2 {
				t.Errorf("%d pods stand in for the lost ones, want 2", got)
			}
		})
	}
}

func TestAMoveIsDecidedOnlyOnALiveReadOfEveryPool(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.Spec.Pools[1].Patches = []workload.Patch{{Patch: raw(`{spec: {template: {spec: {containers: [{name: web, image: "web:b"}]}}}}`)}}
	f.settle()
	f.behindTheCache(func() { f.World.CrashImage("web:b") })
	f.Spec.Pools[0].Replicas, f.Spec.Pools[2].Replicas = amount("0"), amount("4")
	f.runFor(45 * time.Second)
	f.wantPods("a:[web:1:2] b:[web:b:2] c:[web:1:4]")
}

func TestAWorkloadThatLostItsPoolLabelIsRepairedAndNotMadeAgain(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	same := f.samePods()
	f.tamper("a", `{"metadata":{"labels":{"kubeconvoy.dev/pool":null}}}`)
	f.runFor(time.Minute)
	same()
	if got := f.deployments()[0].Labels["kubeconvoy.dev/pool"]; got != "a" {
		t.Errorf("the label is %q", got)
	}
}
