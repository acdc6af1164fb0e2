package rollout_test

import (
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// releaseWithHooks has a migration for the fleet, and a hook in each cluster before and after the pods.
func (p *product) releaseWithHooks(tag string) {
	p.release("web:" + tag)
	p.hooks(fleetHook("migrate:"+tag, before...), hook("prepare:"+tag, before...), fleetHook("announce:"+tag, after...), hook("check:"+tag, after...))
}

// keepHooksFirst fails the test if an image gets a pod in a cluster before the hooks have succeeded.
func (p *product) keepHooksFirst(image, fleetHook, clusterHook string) {
	succeeded := map[string]bool{}
	p.World.OnChange(func() {
		for _, name := range p.members {
			succeeded[""] = succeeded[""] || p.count(name, fleetHook, hasSucceeded) > 0
			succeeded[name] = succeeded[name] || p.count(name, clusterHook, hasSucceeded) > 0
		}
		for _, name := range p.members {
			if p.count(name, image, anyPod) > 0 && (!succeeded[""] || !succeeded[name]) {
				p.t.Errorf("in %s, %s has started before its hooks have succeeded", name, image)
			}
		}
	})
}

func (p *product) untilRunning(cluster, image string) {
	p.t.Helper()
	for range 100 {
		if p.count(cluster, image, anyPod) > 0 {
			return
		}
		_, err := p.Pass(p.t.Context())
		must(p.t, err)
		p.World.Advance(time.Second / 2)
	}
	p.t.Fatalf("%s has not started in %s; Ready: %s", image, cluster, p.ready().Message)
}

func TestHooksRunAroundThePodsOncePerClusterOrOncePerFleet(t *testing.T) {
	p := newProduct(t, 2, 2)
	p.keepHooksFirst("web:1", "migrate:1", "prepare:1")
	p.keepHooksFirst("web:2", "migrate:2", "prepare:2")
	p.releaseWithHooks("1")
	p.settle()
	p.wantStartedInOrder("eu migrate:1", "us prepare:1", "us web:1", "us check:1", "eu announce:1")
	p.wantQuiet()

	p.releaseWithHooks("2")
	p.Spec.Steps = approved("1")
	p.hold()
	p.wantRan("prepare:2", 1, 0)
	p.wantRan("check:2", 0, 0)
	p.approve()
	p.settle()
	for _, tag := range []string{"1", "2"} {
		p.wantRan("migrate:"+tag, 1, 0)
		p.wantRan("prepare:"+tag, 1, 1)
		p.wantRan("check:"+tag, 1, 1)
		p.wantRan("announce:"+tag, 1, 0)
	}
	p.wantQuiet()
}

func TestAClusterThatJoinsRunsItsOwnInstallHooks(t *testing.T) {
	p := newProduct(t, 1)
	hooks := func(tag string) {
		p.release("web:" + tag)
		p.hooks(fleetHook("migrate:"+tag, before...), hook("init:"+tag, rollout.BeforeInstall), hook("backup:"+tag, rollout.BeforeUpgrade), hook("check:"+tag, after...))
	}
	hooks("1")
	p.settle()
	hooks("2")
	p.settle()
	p.join("us", 1)
	p.settle()
	p.wantStartedInOrder("us init:2", "us web:2", "us check:2")
	p.wantRan("migrate:2", 1, 0)
	p.wantRan("init:2", 0, 1)
	p.wantRan("backup:2", 1, 0)
	p.wantRan("backup:1", 0, 0)

	// The first revision has never had an upgrade, and has had its other hooks.
	hooks("1")
	p.settle()
	p.wantRan("backup:1", 1, 1)
	p.wantRan("migrate:1", 1, 0)
}

func TestAClusterThatWasAwayRunsItsHooksBeforeItCatchesUp(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.Spec.MaxFailedClusters = intstr.FromInt32(1)
	p.releaseWithHooks("1")
	p.settle()
	p.keepHooksFirst("web:2", "migrate:2", "prepare:2")
	p.World.Member("eu").SetUnreachable(true)
	p.releaseWithHooks("2")
	p.until(func() bool { return p.count("us", "announce:2", hasSucceeded) > 0 && p.Status.Attempt == nil })
	p.World.Member("eu").SetUnreachable(false)
	p.settle()
	p.wantRan("migrate:2", 0, 1)
	p.wantRan("check:2", 1, 1)
	p.wantRunning(pods{"web:2": {1, 1}})
}

func TestAChangeThatRestartsNoPodRunsNoHook(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.put(runner("Deployment", "worker:1", 1))
	p.releaseWithHooks("1")
	p.settle()
	p.put(runner("Deployment", "worker:1", 2))
	p.rescale(2, 1)
	p.settle()
	p.wantRan("migrate:1", 1, 0)
	p.wantRan("prepare:1", 1, 1)

	p.Spec.Overrides = []rollout.Override{{Clusters: only("us"), Containers: []rollout.ContainerOverride{{Name: "web", Image: "web:us"}}}}
	p.settle()
	p.wantRan("prepare:1", 1, 2)
}

func TestAFailedHookFailsTheAttemptKeepsItsLogAndRunsAgainOnARetry(t *testing.T) {
	for _, failing := range []string{"migrate", "prepare", "check", "announce"} {
		t.Run(failing, func(t *testing.T) {
			p := newProduct(t, 1)
			p.releaseWithHooks("1")
			p.settle()
			p.World.CrashImage(failing + ":2")
			p.releaseWithHooks("2")
			p.goneBack()
			p.runFor(time.Minute)
			wantEqual(t, "the reason", rollout.ReasonHookFailed, p.ready().Reason)
			p.wantMessage("hook "+failing+" failed in eu", "see Job "+failing+"-")
			wantEqual(t, "its pods", 1, p.count("eu", failing+":2", anyPod))
			p.wantRunning(pods{"web:1": {1}})
			p.wantQuiet()

			p.World.FixImage(failing + ":2")
			p.retry()
			p.settle()
			for _, name := range []string{"migrate", "prepare", "check", "announce"} {
				if name == failing {
					p.wantRan(name+":2", 2)
				} else {
					p.wantRan(name+":2", 1)
				}
			}
		})
	}
}

func TestAFirstDeliveryWhoseHookFailsStartsNoPod(t *testing.T) {
	for name, workload := range map[string]string{"Deployment": "", "DaemonSet": daemonSet} {
		t.Run(name, func(t *testing.T) {
			p := newProduct(t, 1, 1)
			p.template = workload
			p.with(config("1"))
			p.Spec.Steps = approved("1")
			p.World.CrashImage("migrate:1")
			p.releaseWithHooks("1")
			p.await(rollout.ReasonHookFailed)
			p.runFor(time.Minute)
			p.wantRunning(pods{})
			p.releaseWithHooks("2")
			p.settle()
			p.wantRan("web:1", 0, 0)
			p.wantRan("migrate:2", 1, 0)
		})
	}
}

func TestAHookThatFailsInAJoiningClusterIsRetriedByItsUID(t *testing.T) {
	p := newProduct(t, 1)
	p.releaseWithHooks("1")
	p.settle()
	p.World.CrashImage("prepare:1")
	p.join("us", 1)
	p.await(rollout.ReasonHookFailed)
	p.runFor(time.Minute)
	uid := string(p.row("us").Hooks[0].UID)
	p.wantMessage("hook prepare failed in us", "retry "+uid)
	p.wantRan("web:1", 1, 0)

	p.World.FixImage("prepare:1")
	p.Spec.Commands.Retry = uid
	p.settle()
	p.wantRunning(pods{"web:1": {1, 1}})
}

// slow returns a hook whose pod waits for a ConfigMap that only the test can make.
func slow(image string, scope rollout.HookScope, events ...rollout.HookEvent) rollout.Hook {
	return rollout.Hook{Events: events, Scope: scope, Job: runner("Job", image, 0, "envFrom: [{configMapRef: {name: go-on}}]")}
}

func (p *product) letSlowHooksEnd(cluster string) {
	must(p.t, p.World.Member(cluster).Admin().Create(p.t.Context(), configMapNamed("go-on"), backend.CreateOptions{}))
}

func TestAnAbortNeitherKillsARunningHookNorWaitsForIt(t *testing.T) {
	p := newProduct(t, 2)
	p.hooks(hook("redo:1", rollout.OnRollback))
	p.settle()
	p.release("web:2")
	p.hooks(slow("check:2", rollout.ScopeEachCluster, after...), hook("undo:2", rollout.OnAbort), hook("redo:2", rollout.OnRollback))
	p.untilRunning("eu", "check:2")
	p.abort()
	p.goneBack()
	p.runFor(time.Minute)
	p.wantRunning(pods{"web:1": {2}, "check:2": {1}})
	p.wantMessage("OnAbort hook undo waits, because AfterUpgrade hook check is running")

	p.letSlowHooksEnd("eu")
	p.runFor(2 * time.Minute)
	p.wantStartedInOrder("eu check:2", "eu undo:2", "eu redo:1")
	p.wantRan("redo:2", 0)
	p.wantQuiet()
	p.retry()
	p.settle()
	p.wantRan("check:2", 1)
}

func TestAbortHooksRunOnlyWhereTheRevisionHadBegun(t *testing.T) {
	p := newProduct(t, 2, 2)
	p.settle()
	p.hooks(fleetHook("page:2", rollout.OnAbort), hook("undo:2", rollout.OnAbort))
	p.World.CrashImage("undo:2")
	p.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt32(1), Clusters: only("us"), Approval: true}}
	p.release("web:2")
	p.hold()
	p.abort()
	p.goneBack()
	p.runFor(2 * time.Minute)
	p.wantRan("page:2", 0, 1)
	p.wantRan("undo:2", 0, 1)
	p.wantMessage("was rolled back", "OnAbort hook undo failed in us")
}

func TestTheMigrationsOfTwoRevisionsNeverMeet(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.settle()
	p.hooks(fleetHook("migrate:2", before...))
	p.release("web:2")
	p.untilRunning("eu", "migrate:2")
	for p.World.Member("eu").Pods()[0].Phase != corev1.PodRunning {
		p.World.Advance(time.Second / 10)
	}
	p.World.OnChange(func() {
		if len(p.running()["migrate:2"]) > 0 && len(p.running()["migrate:3"]) > 0 {
			t.Errorf("pods = %v", p.running())
		}
	})
	p.hooks(fleetHook("migrate:3", before...))
	p.Spec.ClusterOrder = []string{"us"}
	for range 10 { // The clock stands, so the first keeps running.
		_, err := p.Pass(t.Context())
		must(t, err)
		p.World.Advance(0)
	}
	p.settle()
	wantEqual(t, "succeeded pods of the first", 1, p.count("eu", "migrate:2", hasSucceeded))
	p.wantRan("migrate:3", 0, 1)
}

func TestAHookThatCouldNeverStartDoesNotHoldTheNextRevision(t *testing.T) {
	p := newProduct(t, 1)
	p.settle()
	p.Spec.ProgressDeadlineSeconds = 60
	p.hooks(slow("migrate:2", rollout.ScopeFleet, before...))
	p.await(rollout.ReasonProgressDeadlineExceeded)
	p.wantMessage("hook migrate is running", "go-on")
	p.hooks(fleetHook("migrate:3", before...))
	p.settle()
	p.wantRan("migrate:3", 1)
}

func TestAFleetHookStaysInItsClusterUntilARetry(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.Spec.MaxFailedClusters, p.Spec.AutoRollback, p.Spec.ProgressDeadlineSeconds = intstr.FromInt32(1), true, 60
	p.settle()
	p.release("web:2")
	p.hooks(slow("migrate:2", rollout.ScopeFleet, before...))
	p.untilRunning("eu", "migrate:2")
	p.World.Member("eu").SetUnreachable(true)
	p.runFor(10 * time.Minute)
	p.wantMessage("hook migrate runs for the fleet, in eu")
	wantEqual(t, "the phase", rollout.Promoting, p.Status.Attempt.Phase)

	p.World.Destroy("eu")
	p.await(rollout.ReasonHookFailed)
	p.runFor(time.Minute)
	p.wantRan("migrate:2", 1, 0)
	p.leave("eu")
	p.letSlowHooksEnd("us")
	p.retry()
	p.settle()
	p.wantRan("migrate:2", 1, 1)
}

func TestEachHookGetsAWholeDeadlineAndSoDoThePodsAfterIt(t *testing.T) {
	p := newProduct(t, 1)
	p.Spec.AutoRollback, p.Spec.ProgressDeadlineSeconds = true, 100
	p.settle()
	p.release("web:2")
	p.edit(int64(70), "spec", "minReadySeconds")
	p.hooks(slow("migrate:2", rollout.ScopeEachCluster, before...))
	p.runFor(70 * time.Second)
	p.letSlowHooksEnd("eu")
	p.settle()
}

func TestAHookHasItsObjectsAndTheRevisionsThatItNames(t *testing.T) {
	p := newProduct(t, 1)
	release := func(tag string) {
		p.release("web:" + tag)
		p.with(config(tag), strings.Replace(config(tag), "name: web", "name: other", 1))
		p.hooks(
			rollout.Hook{Events: []rollout.HookEvent{rollout.BeforeInstall}, Objects: []runtime.RawExtension{manifest(secret(tag))}},
			rollout.Hook{
				Events: before, DeleteWhen: []rollout.Outcome{rollout.Succeeded},
				Objects: []runtime.RawExtension{manifest(strings.Replace(secret(tag), "name: web", "name: temporary", 1))},
				Job:     runner("Job", "migrate:"+tag, 0, "envFrom: [{configMapRef: {name: web}}, {secretRef: {name: temporary}}]"),
			},
			hook("kept:"+tag, before...),
		)
	}
	release("1")
	p.settle()
	release("2")
	p.untilRunning("eu", "migrate:2")
	var named, other corev1.ConfigMap
	p.get("eu", "web", &named)
	p.get("eu", "other", &other)
	wantEqual(t, "the named ConfigMap, and the other", []string{"2", "1"}, []string{named.Data["v"], other.Data["v"]})
	p.untilRunning("eu", "kept:2")
	wantEqual(t, "Secrets during the event", []string{"temporary", "web"}, p.names("eu", &corev1.SecretList{}))

	p.settle()
	var installed corev1.Secret
	p.get("eu", "web", &installed)
	wantEqual(t, "what the install made", "1", string(installed.Data["v"]))
	wantEqual(t, "Secrets", []string{"web"}, p.names("eu", &corev1.SecretList{}))
	wantEqual(t, "Jobs", []string{"kept"}, p.jobs("eu"))
	p.wantQuiet()
	p.finalize()
	wantEqual(t, "what is left", nil, append(p.names("eu", &corev1.SecretList{}), p.jobs("eu")...))
}

func TestAHookWithATimeToLiveRunsOnceAndOldHooksJobsGo(t *testing.T) {
	p := newProduct(t, 1)
	for _, tag := range []string{"1", "2", "3", "4", "5"} {
		p.release("web:" + tag)
		p.hooks(hook("brief:"+tag, before...), hook("kept:"+tag, before...))
		p.Spec.Hooks[0].Job.Raw = []byte(strings.Replace(string(p.Spec.Hooks[0].Job.Raw), `"backoffLimit":0`, `"ttlSecondsAfterFinished":0`, 1))
		p.settle()
		p.runFor(time.Minute)
		p.wantRan("brief:"+tag, 1)
	}
	wantEqual(t, "Jobs", []string{"kept"}, p.jobs("eu"))
	wantEqual(t, "their number", 3, len(p.names("eu", &batchv1.JobList{})))
}

func TestALostStatusRepeatsNoHookOfARevisionThatRuns(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.releaseWithHooks("1")
	for i := range p.Spec.Hooks {
		p.Spec.Hooks[i].DeleteWhen = []rollout.Outcome{rollout.Succeeded}
	}
	p.settle()
	p.Status = rollout.Status{}
	p.settle()
	p.wantRan("migrate:1", 1, 0)
	p.wantRan("check:1", 1, 1)
}

// keepPodsFor fails the test if a deletion hook runs in a cluster that has lost its pods.
func (p *product) keepPodsFor(images ...string) {
	p.World.OnChange(func() {
		for _, name := range p.members {
			for _, image := range images {
				active := p.count(name, image, func(pod sim.Pod) bool { return pod.Phase == corev1.PodPending || pod.Phase == corev1.PodRunning })
				if active > 0 && p.count(name, "web:1", isAvailable) == 0 {
					p.t.Errorf("in %s, %s runs after the pods have gone", name, image)
				}
			}
		}
	})
}

func TestDeletionHooksRunBeforeAClusterOrTheOwnerGoes(t *testing.T) {
	p := newProduct(t, 2, 2, 2)
	p.hooks(fleetHook("archive:1", rollout.BeforeDelete), hook("drain:1", rollout.BeforeDelete))
	p.keepPodsFor("archive:1", "drain:1")
	p.settle()
	p.leave("eu")
	p.rescale(3, 3)
	p.settle()
	p.wantRan("drain:1", 1, 0, 0)
	p.wantRan("archive:1", 0, 0, 0)

	p.finalize()
	p.wantRan("drain:1", 1, 1, 1)
	p.wantRan("archive:1", 0, 0, 1)
	p.wantStartedInOrder("ap archive:1", "us drain:1")
	p.wantPods(pods{})
}

func TestADeletionHookThatFailsHoldsTheDeletionUntilItIsSkipped(t *testing.T) {
	for name, h := range map[string]rollout.Hook{"in each cluster": hook("drain:1", rollout.BeforeDelete), "for the fleet": fleetHook("drain:1", rollout.BeforeDelete)} {
		t.Run(name, func(t *testing.T) {
			p := newProduct(t, 1, 1)
			p.hooks(h, hook("last:1", rollout.BeforeDelete))
			p.settle()
			p.World.CrashImage("drain:1")
			p.Spec.Deleted = true
			p.runFor(5 * time.Minute)
			p.wantMessage("hook drain failed in eu", "skip hook drain")
			wantEqual(t, "stalled", true, p.stalled())
			p.wantRunning(pods{"web:1": {1, 1}})

			p.Spec.Commands = rollout.CommandsFrom(map[string]string{rollout.SkipHookAnnotation: "drain"})
			p.finalize()
			p.wantRan("last:1", 1, 1)
			p.wantPods(pods{})
		})
	}
}

func TestDeletionHooksOfASpecThatIsNotValidAreWaitedForUntilSkipped(t *testing.T) {
	p := newProduct(t, 1)
	p.hooks(hook("drain:1", rollout.BeforeDelete))
	p.settle()
	p.Spec.ProgressDeadlineSeconds, p.Spec.Deleted = -1, true
	p.runFor(time.Minute)
	p.wantMessage("the deletion hooks need a valid spec", "progressDeadlineSeconds")
	p.wantRunning(pods{"web:1": {1}})
	p.Spec.Commands.SkipHook = "drain"
	p.finalize()
	p.wantPods(pods{})
}

func TestOrphaningRunsNoDeletionHook(t *testing.T) {
	p := newProduct(t, 1)
	p.hooks(hook("drain:1", rollout.BeforeDelete))
	p.Spec.DeletionPolicy = backend.Orphan
	p.settle()
	p.finalize()
	p.wantPods(pods{"web:1": {1}})
}
