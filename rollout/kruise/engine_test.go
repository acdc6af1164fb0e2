package kruise_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
)

func TestKruiseMissingIsReported(t *testing.T) {
	f := fixtureWithoutKruise(t, sim.New(), kruise.Engine{}, "Deployment")
	f.await(rollout.ReasonComplete)
	f.release("web:2")
	f.awaitTrouble(kruise.ReasonMissing, "eu", "not installed")
	f.wantPods(pods{"web:1": {6, 4}})
	f.install()
	f.await(rollout.ReasonAwaitingApproval)
}

func TestTemplateWaitsForTheController(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.kruise["eu"].NoController = true
		f.release("web:2")
		f.awaitTrouble(rollout.ReasonProgressing, "its controller has not seen the Rollout")
		f.wantPods(pods{"web:1": {6, 4}})
		f.abort()
		f.wantNoRollouts()
	})
}

func TestTemplateWaitsForTheWebhook(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.kruise["eu"].NoWebhook = true
		f.release("web:2")
		f.awaitTrouble(kruise.ReasonNotHeld, "webhook")
		f.wantPods(pods{"web:1": {6, 4}})
	})
}

func TestOvershootIsReportedAndTheStepCanPass(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.start("web:2", 1)
		f.Spec.Clusters[0].Replicas = 12
		f.awaitTrouble(kruise.ReasonOvershoot, "eu", "the step asks for 1")
		f.approve()
		f.until(func() bool { return f.Status.Attempt.Step > 1 })
	})
}

func TestAutoscaledReplicasAreLeftAlone(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.Spec.Autoscaled = true
		f.await(rollout.ReasonComplete)
		eu := f.kruise["eu"]
		eu.Edit(eu.Workload(), `{"spec":{"replicas":8}}`)
		f.runFor(time.Minute)
		f.start("web:2", 1)
		f.wantPods(pods{"web:1": {7, 4}, "web:2": {1, 0}})
	})
}

func TestUnsupportedHoldsAreRefused(t *testing.T) {
	for path, hold := range map[string]rollout.Hold{
		"spec.blueGreen": {BlueGreen: &rollout.BlueGreen{}},
		"spec.traffic":   {Traffic: &rollout.Traffic{}},
		"spec.objects":   {UpdateObjects: []*unstructured.Unstructured{object("rollouts.kruise.io/v1beta1", "Rollout")}},
	} {
		hold.Update = object("apps/v1", "Deployment")
		_, err := kruise.Engine{}.Plan(t.Context(), hold)
		wantInvalid(t, err, path)
	}
}

// Kruise updates every pod of a workload whose Rollout is deleted.
func TestRolloutOutlivesItsWorkload(t *testing.T) {
	for name, remove := range map[string]func(*fixture){
		"finalized": func(f *fixture) { f.Spec.Deleted = true },
		"left":      func(f *fixture) { f.Spec.Clusters = f.Spec.Clusters[:1] },
		"pruned": func(f *fixture) {
			f.Spec.Steps = nil
			f.Spec.Workload.Raw = bytes.Replace(f.Spec.Workload.Raw, []byte(`"metadata":{"name":"web"}`), []byte(`"metadata":{"name":"site"}`), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, f *fixture) {
				f.start("web:2", 2)
				us, refused := f.kruise["us"], 0
				f.World.Intercept(func(call sim.Call) error {
					if call.Cluster == "us" && call.Verb == "delete" && call.Kind == f.kind {
						refused++
						return errors.New("the pass dies here")
					}
					return nil
				})
				remove(f)
				f.until(func() bool { return refused > 2 })
				if r := us.Rollout(); us.Image() == "web:2" && (r == nil || r.GetDeletionTimestamp() != nil) {
					t.Fatal("the Rollout went while its workload had the update")
				}
				f.World.Intercept(nil)
				f.until(func() bool { return us.Workload() == nil && us.Rollout() == nil })
			})
		})
	}
}

func TestDeletedRolloutIsUndone(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		f.start("web:2", 1)
		eu := f.kruise["eu"]
		must(t, f.World.Member("eu").Admin().Delete(t.Context(), eu.Rollout(), backend.DeleteOptions{}))
		eu.Sync()
		f.World.Advance(5 * time.Minute)
		f.runFor(10 * time.Minute)
		f.wantPods(pods{"web:1": {5, 4}, "web:2": {1, 0}})
	})
}

func TestSwitchingToKruiseDuringAStep(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.r.Engine, f.most = nil, pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.r.Engine = kruise.Engine{}
		f.until(func() bool { return f.kruise["eu"].Rollout() != nil })
		f.await(rollout.ReasonAwaitingApproval)
		f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})
	})
}

func TestSwitchingFromKruiseDuringAStepIsRefused(t *testing.T) {
	eachKind(t, func(_ *testing.T, f *fixture) {
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.r.Engine = nil
		f.awaitTrouble(rollout.ReasonInvalid, "Rollout web holds")
		f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})
		f.r.Engine = kruise.Engine{}
		f.abort()
		f.r.Engine = nil
		f.start("web:3", 1)
	})
}

func object(apiVersion, kind string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"namespace": "default", "name": "web"},
	}}
}
