package main

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusteroperations,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusteroperations/status,verbs=update
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;delete

func init() {
	controllers = append(controllers, controller{kind: &v1alpha1.ClusterOperation{}, reconciler: newClusterOperationReconciler})
}

// newClusterOperationReconciler runs each ClusterOperation once, at its turn, as a Job on the hub.
func newClusterOperationReconciler(env environment) reconcile.Reconciler {
	operations := &clusterops.Reconciler{
		Hub:       env.hub,
		Runner:    clusterops.Kubespray{AllowCustomPlaybooks: true, AllowShell: env.operations.allowShell},
		Namespace: env.operations.queueNamespace,
		Options:   env.options,

		UnwatchedPollInterval: env.unwatchedPollInterval,
	}
	return &controllerruntime.Reconciler[*v1alpha1.ClusterOperation, clusterops.Status]{
		Client:    env.client,
		Recorder:  env.recorder,
		Shard:     env.shard,
		Finalizer: finalizer,
		Status:    func(op *v1alpha1.ClusterOperation) *clusterops.Status { return &op.Status.Status },
		Sync: func(ctx context.Context, op *v1alpha1.ClusterOperation, owner backend.Owner) (backend.Result[clusterops.Status], error) {
			req := operationRequest(op, owner)
			for _, name := range op.Spec.After {
				var before v1alpha1.ClusterOperation
				if env.client.Get(ctx, client.ObjectKey{Namespace: op.Namespace, Name: name}, &before) == nil {
					req.Predecessors[name] = before.Status.Status
				}
			}
			return operations.Reconcile(ctx, req)
		},
		Finalize: func(ctx context.Context, op *v1alpha1.ClusterOperation, owner backend.Owner) (backend.Result[clusterops.Status], error) {
			return operations.Finalize(ctx, operationRequest(op, owner))
		},
	}
}

func operationRequest(op *v1alpha1.ClusterOperation, owner backend.Owner) clusterops.Request {
	return clusterops.Request{
		Owner:    owner,
		Spec:     op.Spec.Spec,
		Status:   op.Status.Status,
		Inputs:   op.Spec.Inputs,
		Commands: clusterops.CommandsFrom(op.Annotations),

		Predecessors: map[string]clusterops.Status{},
	}
}
