package rollout_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// wantStable runs until the spec's revision is the stable one, whether or not all clusters are well.
func (f *fixture) wantStable() {
	f.t.Helper()
	f.runFor(time.Second)
	start := f.World.Clock().Now()
	f.until(func() bool { return f.Status.Attempt == nil || f.World.Clock().Since(start) > 5*time.Minute })
	if f.Status.Attempt != nil {
		f.t.Fatalf("the attempt has not ended: %s", f.ready().Message)
	}
}

func TestAClusterWhosePodsCannotBeListedHidesNoOther(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2, 2)
	f.analyse("2", byThreshold)
	f.settle()
	f.forbid("eu", "Pod", anyCall)
	f.release("web:2")
	f.runFor(time.Minute)
	f.wantMessage("waiting for check errors", "eu", "forbidden")
	f.release("failing:3")
	f.runFor(time.Minute)
	f.wantMessage("failed check errors: in us")
}

func TestAnExcusedClusterWhosePodsNeverStartHoldsNoCheck(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2, 2)
	f.analyse("2", byThreshold)
	f.Spec.MaxFailedClusters, f.Spec.ProgressDeadlineSeconds = intstr.FromInt(1), 60
	f.settle()
	f.World.Member("us").SetPodCapacity(2)
	f.release("web:2")
	f.wantStable()
}

func TestOnlyAWorkloadsOwnPodsAreCompared(t *testing.T) {
	p := newProduct(t, 4)
	p.analyse("1", byComparison)
	p.put(manifest(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {replicas: 30, selector: {matchLabels: {app: web, part: worker}},
  template: {metadata: {labels: {app: web, part: worker}}, spec: {containers: [{name: main, image: "failing:always"}]}}}}`))
	p.settle()
	p.release("failing:2")
	p.runFor(time.Minute)
	p.wantMessage("failed check errors")
}

func TestAHooksPodIsNoStablePod(t *testing.T) {
	p := newProduct(t, 2)
	p.analyse("1", byComparison)
	p.Spec.Steps = append(p.Spec.Steps, rollout.Step{Replicas: intstr.FromString("100%")})
	p.settle()
	p.Spec.Hooks = []rollout.Hook{{Events: before, Job: manifest(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate},
  spec: {template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: m, image: "migrate:2"}]}}}}`)}}
	p.release("web:2")
	p.wantStable()
}

func TestACheckHoldsNoStepThatAsksForNoPod(t *testing.T) {
	for name, edit := range map[string]func(*fixture){
		"a step of 0":  func(f *fixture) { f.Spec.Steps[0].Replicas = intstr.FromInt(0); f.release("web:2") },
		"a fleet of 0": func(f *fixture) { f.rescale(0, 0); f.release("web:2") },
		"a step in a cluster that does not change": func(f *fixture) {
			f.Spec.Steps[0].Clusters = only("eu")
			f.overrideImage("us", "web:2")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := unguardedFixture(t, sim.New(), 2, 2)
			f.analyse("1", byThreshold)
			f.settle()
			edit(f)
			f.wantStable()
		})
	}
}

func (f *fixture) overrideImage(cluster, image string) {
	f.Spec.Overrides = []rollout.Override{{Clusters: only(cluster), Containers: []rollout.ContainerOverride{{Name: "web", Image: image}}}}
}

func TestAClusterThatARevisionDoesNotChangeIsNotJudged(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2, 8)
	f.analyse("1", byThreshold).failsIn = "eu"
	f.settle()
	f.overrideImage("us", "web:2")
	f.wantStable()
}

func TestAPromotionEndsOnlyAfterALookAtAllItsPods(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2, 1)
	f.analyse("1", `{provider: p, threshold: {query: ratio, max: 0.1}}`).failsIn = "us"
	f.Spec.Steps[0].Clusters = only("eu")
	f.settle()
	f.release("web:2")
	f.runFor(5 * time.Minute)
	f.wantMessage("promotion failed check errors: in us")
}

func TestACheckLetsADaemonSetEndWithThePodsThatItsStepTolerates(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 1).deliver(daemonSet)
	for _, name := range []string{"n1", "n2", "n3"} {
		must(t, f.World.Member("eu").Admin().Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, backend.CreateOptions{}))
		f.World.Member("eu").SetNodeReady(name, true)
	}
	f.analyse("100%", byThreshold)
	f.Spec.Steps[0].MaxUnavailable = new(intstr.FromInt(1))
	f.settle()
	f.tamper("eu", &corev1.Pod{}, f.World.Member("eu").Pods()[0].Name, `{"metadata":{"finalizers":["example.com/stay"]}}`)
	f.release("web:2")
	f.edit("100%", "spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
	f.wantStable()
}

func TestMaxWaitDoesNotRunWhileTheRolloutCannotGoOn(t *testing.T) {
	// One canary has too few events within the limit, and two have enough.
	const args = `{provider: p, intervalSeconds: 10, maxWaitSeconds: 60, comparison: {bad: bad, all: all, minEvents: 9000}}`
	for name, hold := range map[string]func(*fixture){
		"a window": func(f *fixture) { f.freeze(3*time.Minute, "us") },
		"an outage": func(f *fixture) {
			f.await(rollout.ReasonAwaitingGate)
			for _, down := range []bool{true, false} {
				f.World.Member("eu").SetUnreachable(down)
				f.World.Member("us").SetUnreachable(down)
				f.runFor(2 * time.Minute)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := unguardedFixture(t, sim.New(), 2, 2)
			f.analyse("2", args)
			f.settle()
			f.release("web:2")
			hold(f)
			f.wantStable()
		})
	}
}

func TestChecksJudgeReleasesThatAreRoutedOrAutoscaled(t *testing.T) {
	for name, setUp := range map[string]func(*fixture){
		"blue-green": (*fixture).blueGreen,
		"traffic":    (*fixture).traffic,
		"autoscaled": func(f *fixture) { f.Spec.Autoscaled = true },
	} {
		for _, args := range []string{byThreshold, byComparison} {
			t.Run(name, func(t *testing.T) {
				f := unguardedFixture(t, sim.New(), 2)
				setUp(f)
				f.analyse("1", args)
				f.settle()
				f.release("failing:2")
				f.await(rollout.ReasonGateFailed)
				f.rolledBack()
				f.release("web:3")
				f.wantStable()
			})
		}
	}
}
