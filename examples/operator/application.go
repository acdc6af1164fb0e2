package main

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=applications,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=applications/status,verbs=update
// +kubebuilder:rbac:groups=apps,resources=controllerrevisions,verbs=list;watch;create;patch;delete

func init() {
	controllers = append(controllers, controller{kind: &v1alpha1.Application{}, reconciler: newApplicationReconciler})
}

// newApplicationReconciler rolls each Application out over its clusters.
func newApplicationReconciler(env environment) reconcile.Reconciler {
	rollouts := &rollout.Reconciler{Hub: env.hub, Fleet: env.fleet, Gates: env.gates, Cache: &rollout.Cache{}, Options: env.options}
	return &controllerruntime.Reconciler[*v1alpha1.Application, rollout.Status]{
		Client:    env.client,
		Recorder:  env.recorder,
		Shard:     env.shard,
		Finalizer: finalizer,
		Status:    func(app *v1alpha1.Application) *rollout.Status { return &app.Status.Status },
		Progress: func(app *v1alpha1.Application) (updated, total int32) {
			return app.Status.UpdatedReplicas, app.Status.Replicas
		},
		Urgent: func(app *v1alpha1.Application) bool {
			return rollout.Aborting(app.Status.Status, rollout.CommandsFrom(app.Annotations))
		},
		Sync: func(ctx context.Context, app *v1alpha1.Application, owner backend.Owner) (backend.Result[rollout.Status], error) {
			return rollouts.Reconcile(ctx, app.RolloutRequest(owner))
		},
		Finalize: func(ctx context.Context, app *v1alpha1.Application, owner backend.Owner) (backend.Result[rollout.Status], error) {
			return rollouts.Finalize(ctx, app.RolloutRequest(owner))
		},
	}
}
