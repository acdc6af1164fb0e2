package rollout_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/rollout"
)

func TestARevisionIsNotStableBeforeTheHooksAfterItsPods(t *testing.T) {
	for name, change := range map[string]func(*product){
		"it drops a workload": func(p *product) { p.Spec.Workloads = nil },
		"it follows a replaced attempt's versioned ConfigMap": func(p *product) {
			p.with(config("2"), secret("1"))
			p.try("web:2", approved("1"))
			p.Spec.Steps = nil
			p.with(config("3"), secret("1"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProduct(t, 2)
			p.put(runner("Deployment", "worker:1", 1))
			p.deliver(configured)
			p.Spec.Versioned = webConfig
			p.with(config("1"), secret("1"))
			p.settle()
			stable := p.Status.StableRevision
			change(p)
			p.release("web:3")
			p.hooks(hook("check:3", after...))
			p.World.CrashImage("check:3")
			p.runFor(5 * time.Minute)
			if p.Status.StableRevision != stable {
				t.Errorf("the revision is stable, and runs %v; Ready: %s", p.running(), p.ready().Message)
			}
		})
	}
}

func TestAFleetHookAfterThePodsWaitsForEveryClustersHooks(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.put(runner("Deployment", "worker:1", 1))
	p.settle()
	p.Spec.Workloads = nil
	p.release("web:2")
	p.hooks(hook("check:2", after...), fleetHook("announce:2", after...))
	p.World.CrashImage("check:2")
	p.runFor(5 * time.Minute)
	p.wantRan("announce:2", 0, 0)
}

func TestAClusterDoesNotReturnToTheStableRevisionWhileTheNextOnesHooksRun(t *testing.T) {
	p := newProduct(t, 2)
	p.settle()
	p.release("web:2")
	p.hooks(fleetHook("migrate:2", before...), slow("check:2", rollout.ScopeEachCluster, after...))
	p.untilRunning("eu", "check:2")
	p.World.Advance(time.Minute)
	p.wantRunning(pods{"web:2": {2}, "check:2": {1}})

	p.release("web:3")
	p.hooks(fleetHook("migrate:3", before...))
	p.settle()
	p.wantRan("web:1", 2)
}

func TestAClusterThatMissedAReleaseStartsNoAddedWorkloadBeforeItsHooks(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.Spec.MaxFailedClusters = intstr.FromInt32(1)
	p.settle()
	p.World.Member("eu").SetUnreachable(true)
	p.release("web:2")
	p.put(runner("Deployment", "worker:2", 1))
	p.hooks(hook("prepare:2", before...))
	p.until(func() bool { return p.count("us", "worker:2", isAvailable) > 0 && p.Status.Attempt == nil })

	p.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt32(1), Clusters: only("us"), Approval: true}}
	p.release("web:3")
	p.await(rollout.ReasonAwaitingApproval)
	p.World.Member("eu").SetUnreachable(false)
	p.runFor(2 * time.Minute)
	if p.count("eu", "worker:2", anyPod) > 0 && p.count("eu", "prepare:2", hasSucceeded) == 0 {
		t.Errorf("eu runs worker:2, and has run no hook: %v", p.started)
	}
}

func TestALostStatusDoesNotSkipTheHooksAfterThePods(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.releaseWithHooks("1")
	p.settle()
	p.releaseWithHooks("2")
	p.untilRunning("eu", "web:2")
	p.untilRunning("us", "web:2")
	p.Status = rollout.Status{}
	p.until(func() bool {
		p.Spec.Commands.Approve = p.Status.RestoreApproval
		return p.ready().Reason == rollout.ReasonComplete
	})
	p.wantRan("check:2", 1, 1)
	p.wantRan("announce:2", 1, 0)
}

func TestAHookThatFailsAfterALostStatusStillFailsTheRelease(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.settle()
	p.World.CrashImage("check:2")
	p.release("web:2")
	p.hooks(hook("check:2", after...))
	p.untilRunning("eu", "check:2")
	p.Status = rollout.Status{}
	p.runFor(3 * time.Minute)
	if p.ready().Reason == rollout.ReasonComplete {
		t.Errorf("check has failed, yet: %s", p.ready().Message)
	}
}

func TestAFleetHookAfterThePodsMissesItsDeadlineDespiteAFailureBudget(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.Spec.MaxFailedClusters, p.Spec.AutoRollback, p.Spec.ProgressDeadlineSeconds = intstr.FromInt32(1), true, 60
	p.settle()
	p.release("web:2")
	p.hooks(slow("announce:2", rollout.ScopeFleet, after...))
	p.runFor(15 * time.Minute)
	if a := p.Status.Attempt; a.Phase != rollout.Aborted {
		t.Errorf("after 15 deadlines the phase is %s, stalled is %v, and the deadline %+v; Ready: %s", a.Phase, p.stalled(), a.Deadline, p.ready().Message)
	}
}

func TestADeletionCanSkipAnUpgradeHookThatNeverEnds(t *testing.T) {
	p := newProduct(t, 1)
	p.hooks(hook("drain:1", rollout.BeforeDelete))
	p.settle()
	endless := fleetHook("migrate:2", before...)
	endless.Job.Raw = []byte(strings.Replace(string(endless.Job.Raw), `"backoffLimit":0`, `"backoffLimit":100000`, 1))
	p.World.CrashImage("migrate:2")
	p.hooks(endless, hook("drain:1", rollout.BeforeDelete))
	p.runFor(time.Minute)
	p.Spec.Deleted = true
	for _, name := range []string{"migrate", "drain", "migrate"} {
		p.Spec.Commands.SkipHook = name
		p.runFor(5 * time.Minute)
	}
	if len(p.Status.Clusters) > 0 {
		t.Errorf("both hooks were skipped, and stalled is %v; Ready: %s", p.stalled(), p.ready().Message)
	}
}

func TestAJoiningClusterRunsTheStableInstallHooksBeforeItsStablePods(t *testing.T) {
	p := newProduct(t, 2)
	p.hooks(hook("init:1", rollout.BeforeInstall))
	p.settle()
	p.hooks()
	p.try("web:2", approved("50%"))
	p.join("us", 4)
	p.passes(2)
	p.hold()
	p.abort()
	p.goneBack()
	p.wantRan("init:1", 1, 1)
}

func TestAClusterThatIsRebuiltUnderItsNameRunsItsInstallHooks(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.hooks(hook("init:1", rollout.BeforeInstall))
	p.settle()
	p.World.Destroy("us")
	p.runFor(time.Minute)
	p.World.Add("us")
	p.passes(1)
	p.settle()
	wantEqual(t, "pods of web in the new cluster", 1, p.count("us", "web:1", anyPod))
	wantEqual(t, "succeeded hooks in the new cluster", 1, p.count("us", "init:1", hasSucceeded))
}

func TestAPauseStartsNoPodThatAHookStillHolds(t *testing.T) {
	p := newProduct(t, 2, 2)
	p.settle()
	p.release("web:2")
	p.hooks(slow("migrate:2", rollout.ScopeFleet, before...), hook("prepare:2", before...))
	p.untilRunning("eu", "migrate:2")
	p.Spec.Paused = true
	p.runFor(time.Minute)
	p.letSlowHooksEnd("eu")
	p.runFor(5 * time.Minute)
	p.wantRunning(pods{"web:1": {2, 2}})
}

func TestAFleetHookThatNeverStartedAbortsNothingWhenItsClusterLeaves(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.letSlowHooksEnd("us")
	p.hooks(slow("prepare:1", rollout.ScopeFleet, before...))
	p.runFor(time.Minute)
	p.leave("eu")
	p.rescale(2)
	p.untilCompleteOrAborted()
	if p.Status.Attempt != nil {
		t.Error(p.ready().Message)
	}
}

func TestADeletionWhoseFleetHookLostItsClusterBeforeItStartedRunsItInAnother(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.hooks(fleetHook("archive:1", rollout.BeforeDelete))
	p.settle()
	p.Spec.Deleted = true
	p.until(func() bool { return deleteHookIsPlaced(p) })
	p.World.Destroy("eu")
	p.runFor(time.Minute)
	if p.count("us", "web:1", anyPod) > 0 && !strings.Contains(p.ready().Message, "retry") {
		t.Errorf("the hook never started, and can only be skipped: %s", p.ready().Message)
	}
	p.finalize()
	p.wantRan("archive:1", 0, 1)
}

func TestAnOwnerThatOnceHadVersionedSecretsLeavesNoneOnTheHub(t *testing.T) {
	p := versioned(t, 1)
	p.Spec.Versioned, p.Spec.Steps, p.Spec.RevisionHistoryLimit = nil, nil, new(int32(0))
	p.passes(1)
	p.settle()
	p.runFor(time.Minute)
	p.finalize()
	wantEqual(t, "Secrets on the hub", 0, p.hubSecrets())
}

func deleteHookIsPlaced(p *product) bool {
	for _, run := range p.Status.Hooks {
		if run.Event == rollout.BeforeDelete && run.Cluster != "" {
			return true
		}
	}
	return false
}

// passes makes n, so that a condition from before a change of the world is not taken for a new one.
func (p *product) passes(n int) {
	for range n {
		_, err := p.Pass(p.t.Context())
		must(p.t, err)
	}
}

func (p *product) untilCompleteOrAborted() {
	p.t.Helper()
	p.passes(1)
	p.until(func() bool {
		return p.ready().Reason == rollout.ReasonComplete || p.Status.Attempt != nil && p.Status.Attempt.Phase == rollout.Aborted
	})
}
