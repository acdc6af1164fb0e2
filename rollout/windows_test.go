package rollout_test

import (
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/window"
	"github.com/kubeconvoy/convoy/rollout"
)

// freeze keeps the named clusters, or all, from starting for so long, and returns when that ends.
func (f *fixture) freeze(d time.Duration, clusters ...string) time.Time {
	const layout = "2006-01-02T15:04"
	now := f.World.Clock().Now().UTC()
	end := now.Add(d).Truncate(time.Minute)
	freeze := window.Freeze{From: now.Format(layout), To: end.Format(layout)}
	f.Spec.Windows = append(f.Spec.Windows, rollout.Window{Clusters: only(clusters...), Spec: window.Spec{Freezes: []window.Freeze{freeze}}})
	return end
}

func TestAWindowHoldsItsClustersAndNoDeadline(t *testing.T) {
	f := newFixture(t, 2, 2, 2)
	f.Spec.MaxConcurrentClusters, f.Spec.ProgressDeadlineSeconds, f.Spec.AutoRollback = 1, 60, true
	end := f.freeze(10*time.Minute, "eu")
	f.settle() // A first delivery does not wait.
	f.release("web:2")
	f.runFor(8 * time.Minute)
	f.await(rollout.ReasonAwaitingWindow)
	f.wantMessage("eu waits for its window, which opens at " + end.Format(time.RFC3339))
	f.wantPods(pods{"web:1": {2, 0, 0}, "web:2": {0, 2, 2}})
	f.wantQuiet()
	f.settle()
	f.wantPods(pods{"web:2": {2, 2, 2}})
}

func TestAClusterThatGoesFirstIsNotOvertakenWhileItWaits(t *testing.T) {
	f := newFixture(t, 2, 2)
	f.Spec.MaxConcurrentClusters, f.Spec.ClusterOrder = 1, []string{"eu"}
	f.settle()
	f.freeze(time.Hour, "eu")
	f.release("web:2")
	f.runFor(time.Minute)
	f.wantPods(pods{"web:1": {2, 2}})
}

func TestWhatHasStartedFinishesAndTheWayBackNeverWaits(t *testing.T) {
	f := newFixture(t, 4)
	f.Spec.Steps = approved("50%")
	f.settle()
	f.release("web:2")
	f.until(func() bool { return f.pods()["web:2"] != nil })
	f.freeze(time.Hour)
	f.hold()
	f.approve()
	f.await(rollout.ReasonAwaitingWindow)
	f.wantPods(pods{"web:1": {2}, "web:2": {2}})

	f.rescale(6)
	f.runFor(time.Minute)
	f.wantPods(pods{"web:1": {4}, "web:2": {2}})
	f.abort()
	f.rolledBack()
	f.tamper("eu", &appsv1.Deployment{}, "web", `{"spec":{"replicas":7}}`)
	f.guard.last = map[string]tally{}
	f.runFor(time.Minute)
	f.wantPods(pods{"web:1": {6}})
}

func TestNoHookRunsBeforeAWindowOpens(t *testing.T) {
	for _, scope := range []rollout.HookScope{rollout.ScopeEachCluster, rollout.ScopeFleet} {
		f := unguardedFixture(t, sim.New(), 1, 1)
		f.Spec.ProgressDeadlineSeconds, f.Spec.AutoRollback = 60, true
		f.settle()
		f.freeze(5 * time.Minute)
		f.Spec.Hooks = []rollout.Hook{{Events: []rollout.HookEvent{rollout.BeforeUpgrade}, Scope: scope, Job: manifest(
			`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: "migrate:2"}]}}}}`)}}
		f.release("web:2")
		f.runFor(3 * time.Minute)
		f.wantPods(pods{"web:1": {1, 1}})
		f.wantMessage("waits for its window")
		f.settle()
	}
}

func TestAClusterWhoseRequestsHaveAllMovedIsRescaledInAFreeze(t *testing.T) {
	for name, setUp := range map[string]func(*fixture){"active": (*fixture).blueGreen, "web-canary": (*fixture).traffic} {
		t.Run(name, func(t *testing.T) {
			f := unguardedFixture(t, sim.New(), 2)
			setUp(f)
			f.guard.off = true
			f.start("web:2", approved("1"))
			f.approve()
			f.until(func() bool { return f.Status.Attempt.Step == 2 && f.row("eu").Canary == 2 })
			f.freeze(time.Hour)
			f.rescale(4)
			f.runFor(2 * time.Minute)
			f.wantPods(pods{"web:2": {4}})
		})
	}
}

func TestHooksAfterThePodsLetNoDeadlineRunWhileAClusterWaits(t *testing.T) {
	for _, h := range []rollout.Hook{hook("smoke:2", after...), fleetHook("smoke:2", after...)} {
		p := newProduct(t, 1, 1)
		p.Spec.ProgressDeadlineSeconds, p.Spec.AutoRollback = 60, true
		p.settle()
		p.freeze(4*time.Minute, "us")
		p.hooks(h)
		p.release("web:2")
		p.runFor(150 * time.Second)
		p.wantMessage("us waits for its window")
		p.wantStable()
	}
}

func TestAWindowDoesNotHideAnOutage(t *testing.T) {
	f := newFixture(t, 2, 2)
	f.settle()
	f.freeze(time.Hour, "eu", "us")
	f.release("web:2")
	f.World.Member("eu").SetUnreachable(true)
	f.runFor(time.Minute)
	f.wantMessage("us waits for its window", "these do not answer: eu")
}
