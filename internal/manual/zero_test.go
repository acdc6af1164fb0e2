package manual_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/pool"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

func errorOf[T any](_ T, err error) error { return err }

func TestZeroValuesWorkOrSayWhatTheyNeed(t *testing.T) {
	var w sim.World
	w.Add("eu")
	w.Advance(1)

	ctx, obj := t.Context(), &unstructured.Unstructured{}
	for want, errs := range map[string][]error{
		"needs a World":    {errorOf(new(sim.Loop[int, int]).Pass(ctx)), new(sim.Loop[int, int]).RunUntil(ctx, nil)},
		"needs an Update":  {errorOf(rollout.NativeEngine{}.Plan(ctx, rollout.Hold{})), errorOf(kruise.Engine{}.Plan(ctx, rollout.Hold{}))},
		"rollout.View":     {errorOf(new(rollout.View).Current(ctx, obj)), errorOf(new(rollout.View).DryRun(ctx, obj))},
		"needs a Template": {pool.RenderRequest{}.Place("spec"), errorOf(pool.StandardControl{}.Render(pool.RenderRequest{}))},
		"has no FS":        {errorOf(schedule.Manifests{}.Render(ctx, schedule.RenderRequest{}))},
		"NewTarget": {
			errorOf(new(staticupgrade.Target).Load(ctx, w.Hub(), staticupgrade.LoadOptions{})),
			errorOf(new(staticupgrade.Target).WorkerPod(staticupgrade.Worker{}, "n", "")),
			errors.New(new(staticupgrade.Target).Plan(staticupgrade.PlanRequest{}).Status.Conditions[0].Message),
		},
	} {
		for i, err := range errs {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("case %d: got %v, want it to say %q", i, err, want)
			}
		}
	}
}
