package pool_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/pool"
)

func TestALeavingPoolWaitsForOneThatHasLostItsPods(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.unguarded = true
	f.Spec.Pools[1].Patches = []workload.Patch{{Patch: raw(`{spec: {template: {spec: {containers: [{name: web, image: "web:b"}]}}}}`)}}
	f.settle()
	f.World.CrashImage("web:b")
	f.runFor(time.Minute)
	f.Spec.Pools = f.Spec.Pools[1:]
	f.runFor(5 * time.Minute)
	f.wantPods("a:[web:1:2] b:[web:b:2]")
	if got := f.row("b").Message; !strings.Contains(got, "container web keeps crashing") {
		t.Errorf("the message %q does not have the cause", got)
	}
	f.World.FixImage("web:b")
	f.settle()
	f.wantPods("b:[web:b:2]")
}

func TestPoolsWhoseStatusCannotBeStoredAreRefusedBeforeAnyWrite(t *testing.T) {
	f := newFixture(t)
	for i := range 5000 {
		name := fmt.Sprintf("%032d", i)
		f.Spec.Pools = append(f.Spec.Pools, pool.Definition{Name: name, NodeSelectorTerm: site(name)})
	}
	_, err := f.Pass(t.Context())
	state := conditions.GetState(f.Status.Conditions, 0)
	if err == nil || state.Phase != conditions.Stuck || !strings.Contains(state.Message, "5000 pools") || len(f.Status.Pools)+len(f.writes()) > 0 {
		t.Errorf("got %v, %+v, %d rows and %d writes", err, state, len(f.Status.Pools), len(f.writes()))
	}
}

func TestARestoredOwnerKeepsItsPoolsAndCanBeMadeToWait(t *testing.T) {
	f := newFixture(t, "a")
	f.Spec.ApproveRestore = true
	f.settle()
	backup := *f.Status.DeepCopy()
	f.release("web:2")
	f.settle()

	f.owner.UID, f.owner.FormerID, f.Status = "restored", string(f.owner.UID), backup
	f.release("web:1")
	f.runFor(15 * time.Minute)
	f.wantPods("a:[web:2:2]")
	if got := conditions.GetState(f.Status.Conditions, 0); got.Reason != pool.ReasonAwaitingApproval {
		t.Errorf("state = %+v", got)
	}
	f.wantQuiet()
	f.Spec.Commands.Approve = f.Status.RestoreApproval
	f.settle()
	f.wantPods("a:[web:1:2]")
}

func TestAnAutoscaledPoolGetsItsFirstReplicasOnce(t *testing.T) {
	f := newFixture(t, "a")
	f.Spec.Pools[0].Autoscaled, f.Spec.Pools[0].Replicas = true, amount("0")
	f.settle()
	f.Spec.Pools[0].Replicas = amount("5")
	f.settle()
	f.wantPods("a:[web:1:5]")
	f.tamper("a", `{"spec":{"replicas":0}}`)
	f.runFor(time.Minute)
	f.wantPods("")
}

func TestAnUnavailablePodInOnePoolIsNoReasonToRemoveAnAvailableOneInAnother(t *testing.T) {
	h := &history{fixture: newFixture(t, "a", "b", "c")}
	h.unguarded, h.kind = true, "Deployment"
	resize := func(replicas ...int) {
		for i, n := range replicas {
			h.setReplicas(&h.Spec.Pools[i], n)
		}
	}
	resize(2, 4, 0)
	h.publish("web")
	h.settle()
	h.floor = 6
	h.World.OnChange(h.checkAfterChange)

	h.publish("bad")
	h.runFor(45 * time.Second)
	resize(6, 0, 0) // The first pool gets only 5 available pods, so the second keeps one.
	h.runFor(time.Minute)
	h.cordon("c", true) // So its pods never come.
	resize(1, 0, 5)
	h.runFor(3 * time.Minute)
	if got := h.available(); got["a"]+got["b"] != 6 {
		t.Errorf("the available pods are %v, and should be 6", got)
	}
}

func TestAnOfflinePoolThatIsGivenReplicasBackReplacesNone(t *testing.T) {
	h := &history{fixture: newFixture(t, "a", "b", "c")}
	h.unguarded = true
	a, b, c := h.Spec.Pools[0], h.Spec.Pools[1], h.Spec.Pools[2]
	b.Patches = []workload.Patch{{Patch: raw(`{spec: {template: {spec: {containers: [{name: web, image: "web:b"}]}}}}`)}}
	c.Patches = b.Patches
	h.Spec.Pools = []pool.Definition{a, b}
	h.settle()
	h.World.CrashImage("web:b")
	h.setReady("b", "Unknown")
	h.Spec.Pools = []pool.Definition{a, c} // b keeps its replicas, since c cannot start its own.
	h.runFor(time.Minute)
	h.wantPods("a:[web:1:2] b:[web:b:2] c:[web:b:2]")

	h.Spec.Pools = []pool.Definition{b}
	h.runFor(5 * time.Minute)
	if got := h.available(); got["a"] != 2 {
		t.Errorf("the available pods are %v, and those of a should have stayed", got)
	}
	h.World.FixImage("web:b")
	h.setReady("b", "True")
	h.settle()
	h.wantPods("b:[web:b:2]")
}
