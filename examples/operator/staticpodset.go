package main

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=staticpodsets,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=staticpodsets/status,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=pods/status,verbs=patch

func init() {
	controllers = append(controllers, controller{kind: &v1alpha1.StaticPodSet{}, reconciler: newStaticPodSetReconciler})
}

// newStaticPodSetReconciler upgrades each StaticPodSet's pod on the hub's own nodes.
func newStaticPodSetReconciler(env environment) reconcile.Reconciler {
	upgrades := &staticupgrade.Reconciler{
		Cluster:        env.hub,
		Worker:         env.staticPods.worker,
		AllowNamespace: env.staticPods.allows,
		Options:        env.options,

		UnwatchedPollInterval: env.unwatchedPollInterval,
	}
	return &controllerruntime.Reconciler[*v1alpha1.StaticPodSet, staticupgrade.Status]{
		Client:    env.client,
		Recorder:  env.recorder,
		Shard:     env.shard,
		Finalizer: finalizer,
		Status:    func(set *v1alpha1.StaticPodSet) *staticupgrade.Status { return &set.Status.Status },
		Progress: func(set *v1alpha1.StaticPodSet) (updated, total int32) {
			return set.Status.UpdatedNodes, set.Status.TotalNodes
		},
		Sync: func(ctx context.Context, set *v1alpha1.StaticPodSet, owner backend.Owner) (backend.Result[staticupgrade.Status], error) {
			return upgrades.Reconcile(ctx, upgradeRequest(set, owner))
		},
		Finalize: func(ctx context.Context, set *v1alpha1.StaticPodSet, owner backend.Owner) (backend.Result[staticupgrade.Status], error) {
			return upgrades.Finalize(ctx, upgradeRequest(set, owner))
		},
	}
}

func upgradeRequest(set *v1alpha1.StaticPodSet, owner backend.Owner) staticupgrade.Request {
	return staticupgrade.Request{
		Owner:    owner,
		Spec:     set.Spec.Spec,
		Status:   set.Status.Status,
		Commands: staticupgrade.CommandsFrom(set.Annotations),
	}
}
