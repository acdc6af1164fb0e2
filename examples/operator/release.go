package main

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=releases,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=releases/status,verbs=update
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusters,verbs=list;watch
// +kubebuilder:rbac:groups=apps,resources=controllerrevisions,verbs=list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch;delete

func init() {
	controllers = append(controllers, controller{
		kind:       &v1alpha1.Release{},
		reconciler: newReleaseReconciler,
		reads:      []client.Object{&v1alpha1.Cluster{}},
	})
}

// newReleaseReconciler schedules each Release, and rolls out its targets.
func newReleaseReconciler(env environment) reconcile.Reconciler {
	releases := &release.Reconciler{
		Scheduler: &schedule.Scheduler{Hub: env.hub, Charts: env.charts, Cache: &schedule.Cache{}, Options: env.options},
		Rollout:   &rollout.Reconciler{Hub: env.hub, Fleet: env.fleet, Gates: env.gates, Cache: &rollout.Cache{}, Options: env.options},
	}
	return &controllerruntime.Reconciler[*v1alpha1.Release, release.Status]{
		Client:    env.client,
		Recorder:  env.recorder,
		Shard:     env.shard,
		Finalizer: finalizer,
		Status:    func(rel *v1alpha1.Release) *release.Status { return &rel.Status },
		Progress: func(rel *v1alpha1.Release) (updated, total int32) {
			return rel.Status.Rollout.UpdatedReplicas, rel.Status.Rollout.Replicas
		},
		Urgent: func(rel *v1alpha1.Release) bool {
			return rollout.Aborting(rel.Status.Rollout, rollout.CommandsFrom(rel.Annotations))
		},
		Sync: func(ctx context.Context, rel *v1alpha1.Release, owner backend.Owner) (backend.Result[release.Status], error) {
			clusters, err := env.candidates(ctx)
			if err != nil {
				return backend.Result[release.Status]{}, err
			}
			return releases.Reconcile(ctx, rel.Request(owner, clusters))
		},
		Finalize: func(ctx context.Context, rel *v1alpha1.Release, owner backend.Owner) (backend.Result[release.Status], error) {
			return releases.Finalize(ctx, rel.Request(owner, nil))
		},
	}
}
