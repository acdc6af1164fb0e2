package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// A plan is what the operator would do with one object. It has no clusters and no
// pools for a kind that is only validated.
type plan struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`

	Chart *schedule.Chart `json:"chart,omitempty"`
	// Unschedulable says why the Clusters cannot meet a Release's requirements.
	Unschedulable string        `json:"unschedulable,omitempty"`
	Clusters      []clusterPlan `json:"clusters,omitempty"`
	Steps         []stepPlan    `json:"steps,omitempty"`
	// Autoscaled says that the clusters' replicas are only what they start with.
	Autoscaled bool                 `json:"autoscaled,omitempty"`
	Outage     *outagePlan          `json:"outage,omitempty"`
	Diff       []rollout.Difference `json:"diff,omitempty"`

	Pools []poolPlan `json:"pools,omitempty"`
}

func (p plan) title() string { return p.Kind + " " + p.Namespace + "/" + p.Name }

var specPath = field.NewPath("spec")

// A planner has what plans are made against.
type planner struct {
	clusters []schedule.Cluster
	nodes    []corev1.Node
	charts   schedule.ChartSource
	// down names the clusters whose outage is asked about.
	down []string
	// live is nil unless a diff is asked for.
	live *live
}

func newPlanner(documents []*document, charts schedule.ChartSource) *planner {
	p := &planner{charts: charts}
	var clusters v1alpha1.ClusterList
	for _, d := range documents {
		switch obj := d.object.(type) {
		case *v1alpha1.Cluster:
			if obj.Spec.Gone || obj.DeletionTimestamp != nil {
				d.notes = append(d.notes, "no Release can choose "+obj.Name+", which is gone or being deleted")
			}
			if !covers(d.problems, "metadata.name") { // Or every Release would complain of it too.
				clusters.Items = append(clusters.Items, *obj)
			}
		case *corev1.Node:
			p.nodes = append(p.nodes, *obj)
		}
	}
	p.clusters = clusters.Candidates()
	for i := range p.clusters {
		p.clusters[i].Status = schedule.ClusterStatus{Health: schedule.Healthy} // A plan ignores the status.
	}
	return p
}

// planAll records in each document what the operator would refuse. It also goes
// through those that have problems already, so that one run names them all.
func (p *planner) planAll(ctx context.Context, documents []*document) []plan {
	var plans []plan
	for _, d := range documents {
		var out plan
		switch obj := d.object.(type) {
		case *v1alpha1.Application:
			out = planApplication(ctx, d, obj)
		case *v1alpha1.Release:
			out = p.planRelease(ctx, d, obj)
		case *v1alpha1.PoolSet:
			out = p.planPoolSet(ctx, d, obj)
		case *v1alpha1.ClusterOperation:
			d.failFields(append(obj.Spec.Validate(specPath), obj.Spec.Inputs.Validate(specPath.Child("inputs"))...))
		case *v1alpha1.FleetUpgrade:
			d.failFields(obj.Spec.Validate(specPath))
			_, _, err := obj.Request(ownerOf(obj), nil)
			d.failWith("spec", err)
		case *v1alpha1.StaticPodSet:
			d.failFields(obj.Spec.Validate(specPath))
		default:
			continue
		}
		p.addDiff(ctx, d, &out)
		owner := ownerOf(d.object)
		out.Kind, out.Namespace, out.Name = owner.Kind, owner.Namespace, owner.Name
		plans = append(plans, out)
	}
	return plans
}

// newWorld returns a hub in memory that has the owner's namespace, and no members.
func newWorld(ctx context.Context, owner backend.Owner) *sim.World {
	world := sim.New()
	// It fails if the namespace is there, or has a bad name, which has been reported.
	_ = world.Hub().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: owner.Namespace}}, backend.CreateOptions{})
	return world
}

// ownerOf fills in what the API server would, and the name if it is missing, which
// has been reported. No number in a plan depends on the UID.
func ownerOf(obj backend.Object) backend.Owner {
	owner := backend.OwnerOf(obj, obj.GetObjectKind().GroupVersionKind())
	owner.UID, owner.Generation = "planned", 1
	if owner.Name == "" {
		owner.Name = "unnamed"
	}
	return owner
}
