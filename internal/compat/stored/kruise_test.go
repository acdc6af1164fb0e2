package stored_test

import (
	"context"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/kruisetest"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
)

func reconcileWithKruise(ctx context.Context, f *fixture, r *resource, spec rollout.Spec, status rollout.Status) (backend.Result[rollout.Status], error) {
	members := map[string]*kruisetest.StandIn{}
	for _, name := range []string{"eu", "us"} {
		members[name] = kruisetest.New(f.t, f.clusters[name], "StatefulSet")
		members[name].Sync()
	}
	fleet := backend.FleetFunc(func(_ context.Context, ref backend.ClusterRef) (backend.ClusterClient, error) {
		return members[ref.Name], nil
	})
	reconciler := rollout.Reconciler{Hub: f.world.Hub(), Fleet: fleet, Engine: kruise.Engine{}, Options: f.options()}
	return reconciler.Reconcile(ctx, rolloutRequest(r, spec, status))
}

// beginKruise leaves Kruise holding one updated pod in each cluster.
func beginKruise(f *fixture) {
	const steps = `
steps: [{replicas: 50%, approval: true}]`
	f.put("KruiseRollout", "web", "workload: "+workload("StatefulSet", "web:1")+steps)
	f.finish()
	f.untilReason(f.put("KruiseRollout", "web", "workload: "+workload("StatefulSet", "web:2")+steps), rollout.ReasonAwaitingApproval)
	f.world.Advance(time.Minute)
}
