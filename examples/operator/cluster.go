package main

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/schedule"
)

// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusters/status,verbs=update
// +kubebuilder:rbac:groups=multicluster.x-k8s.io,resources=clusterprofiles,verbs=list;watch

func init() {
	controllers = append(controllers, controller{
		kind:       &v1alpha1.Cluster{},
		reconciler: newClusterReconciler,
		enabled:    func(s settings) bool { return s.members.probeInterval > 0 },
	})
}

// newClusterReconciler probes each Cluster's member, and stores its health.
func newClusterReconciler(env environment) reconcile.Reconciler {
	return &controllerruntime.Reconciler[*v1alpha1.Cluster, schedule.ClusterStatus]{
		Client: env.client,
		Shard:  env.shard,
		Status: func(c *v1alpha1.Cluster) *schedule.ClusterStatus { return &c.Status },
		Sync: func(ctx context.Context, c *v1alpha1.Cluster, owner backend.Owner) (backend.Result[schedule.ClusterStatus], error) {
			err := env.probe(ctx, backend.ClusterRef{Name: c.Name, Owner: owner})
			if ctx.Err() != nil { // The operator is stopping, which says nothing about the member.
				return backend.Result[schedule.ClusterStatus]{}, ctx.Err()
			}
			status := c.Status.Observe(err, env.options.WithDefaults().Clock.Now())
			return backend.Result[schedule.ClusterStatus]{Status: status, RequeueAfter: env.members.probeInterval}, nil
		},
	}
}

// candidates returns what Releases choose from: the Clusters, or else the ClusterProfiles.
func (env environment) candidates(ctx context.Context) ([]schedule.Cluster, error) {
	var clusters v1alpha1.ClusterList
	if err := env.client.List(ctx, &clusters); err != nil {
		return nil, fmt.Errorf("listing Clusters: %w", err)
	}
	if env.members.profileNamespace == "" {
		return clusters.Candidates(), nil
	}

	var profiles unstructured.UnstructuredList
	kind := clientgo.ProfileKind(env.members.profileVersion)
	profiles.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := env.client.List(ctx, &profiles, client.InNamespace(env.members.profileNamespace)); err != nil {
		return nil, fmt.Errorf("listing ClusterProfiles: %w", err)
	}
	var candidates []schedule.Cluster
	for i := range profiles.Items {
		profile := &profiles.Items[i]
		gone := slices.ContainsFunc(clusters.Items, func(c v1alpha1.Cluster) bool { return c.Spec.Gone && c.Name == profile.GetName() })
		if gone || profile.GetDeletionTimestamp() != nil {
			continue
		}
		c, err := schedule.ClusterFromProfile(profile)
		if err != nil {
			return nil, err // To leave it out would move its releases.
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}
