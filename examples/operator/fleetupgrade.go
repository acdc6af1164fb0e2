package main

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=fleetupgrades,verbs=get;list;watch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=fleetupgrades/status,verbs=update
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusteroperations,verbs=create

func init() {
	controllers = append(controllers, controller{
		kind:       &v1alpha1.FleetUpgrade{},
		reconciler: newFleetUpgradeReconciler,
		reads:      []client.Object{&v1alpha1.ClusterOperation{}},
		optional:   true,
	})
}

// newFleetUpgradeReconciler creates each cluster's ClusterOperations, at its turn.
func newFleetUpgradeReconciler(env environment) reconcile.Reconciler {
	fleet := &waves.Reconciler{Options: env.options}
	return &controllerruntime.Reconciler[*v1alpha1.FleetUpgrade, waves.Status]{
		Client:   env.client,
		Recorder: env.recorder,
		Shard:    env.shard,
		Status:   func(u *v1alpha1.FleetUpgrade) *waves.Status { return &u.Status },
		Sync: func(ctx context.Context, u *v1alpha1.FleetUpgrade, owner backend.Owner) (backend.Result[waves.Status], error) {
			var ops v1alpha1.ClusterOperationList
			if err := env.client.List(ctx, &ops, client.InNamespace(u.Namespace)); err != nil {
				return backend.Result[waves.Status]{}, fmt.Errorf("listing ClusterOperations: %w", err)
			}
			req, create, err := u.Request(owner, ops.Items)
			for i := 0; i < len(create) && err == nil; i++ {
				err = client.IgnoreAlreadyExists(env.client.Create(ctx, &create[i]))
			}
			if err == nil {
				return fleet.Reconcile(ctx, req)
			}
			state := conditions.State{Reason: rollout.ReasonCallFailed, Message: err.Error()}
			if backend.IsTerminal(err) {
				state.Phase, state.Reason = conditions.Stuck, rollout.ReasonInvalid
			}
			u.Status.ObservedGeneration = u.Generation
			conditions.SetState(&u.Status.Conditions, state, u.Generation, env.options.WithDefaults().Clock.Now())
			return backend.Result[waves.Status]{Status: u.Status}, err
		},
	}
}
