package main

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/api"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
)

// reasonListed is why each cluster of an Application is chosen.
const reasonListed = "Listed"

// clusterPlan says whether a cluster is chosen, and why.
type clusterPlan struct {
	Name     string `json:"name"`
	Chosen   bool   `json:"chosen"`
	Reason   string `json:"reason"`
	Detail   string `json:"detail,omitempty"`
	Replicas int32  `json:"replicas"`
}

// stepPlan is the fleet once a step of an upgrade has been reached.
type stepPlan struct {
	Step        int           `json:"step"`
	Replicas    string        `json:"replicas"`
	SoakSeconds int32         `json:"soakSeconds,omitempty"`
	Gates       []string      `json:"gates,omitempty"`
	Approval    bool          `json:"approval,omitempty"`
	Clusters    []clusterPods `json:"clusters"`
	// Workloads has each of several. Clusters then has their sums.
	Workloads []workloadPods `json:"workloads,omitempty"`
}

// workloadPods is a [rollout.WorkloadPreview].
type workloadPods struct {
	Kind     string        `json:"kind"`
	Name     string        `json:"name"`
	Clusters []clusterPods `json:"clusters"`
}

// clusterPods is a [rollout.ClusterPreview].
type clusterPods struct {
	Name    string `json:"name"`
	Reached bool   `json:"reached"`
	Updated int32  `json:"updated"`
	Stable  int32  `json:"stable"`
	Weight  int32  `json:"trafficPercent,omitempty"`
}

func planApplication(ctx context.Context, d *document, app *v1alpha1.Application) plan {
	steps, err := previewRollout(ctx, app.RolloutRequest(ownerOf(app)))
	d.failWith("spec", relocate(err, "clusters", "spec.clusters"))
	out := plan{Steps: steps, Autoscaled: app.Spec.Autoscaled}
	for _, c := range app.Spec.Clusters {
		out.Clusters = append(out.Clusters, clusterPlan{Name: c.Name, Chosen: true, Reason: reasonListed, Replicas: c.Replicas})
	}
	return out
}

// gates are the operator's, to check arguments with. They are never asked.
func gates() map[string]rollout.Gate {
	prometheus, _ := analysis.NewPrometheus(api.Config{Address: "http://prometheus.invalid"})
	return map[string]rollout.Gate{"analysis": &analysis.Gate{Providers: map[string]analysis.Provider{"prometheus": prometheus}}}
}

func previewRollout(ctx context.Context, req rollout.Request) ([]stepPlan, error) {
	// A reconciler refuses more than a preview does, such as another's namespace.
	world := newWorld(ctx, req.Owner)
	reconciler := &rollout.Reconciler{Hub: world.Hub(), Fleet: world, Gates: gates()}
	if _, err := reconciler.Reconcile(ctx, req); err != nil {
		return nil, err
	}
	previews, err := rollout.Preview(req.Spec, req.Clusters)
	var steps []stepPlan
	for i, preview := range previews {
		s := preview.Step
		step := stepPlan{Step: i + 1, Replicas: s.Replicas.String(), SoakSeconds: s.SoakSeconds, Gates: s.Gates, Approval: s.Approval}
		for _, check := range s.Checks {
			step.Gates = append(step.Gates, check.Name)
		}
		step.Clusters = podsOf(preview.Clusters)
		for _, w := range preview.Workloads {
			step.Workloads = append(step.Workloads, workloadPods{Kind: w.Kind, Name: w.Name, Clusters: podsOf(w.Clusters)})
		}
		steps = append(steps, step)
	}
	return steps, err
}

func podsOf(clusters []rollout.ClusterPreview) (pods []clusterPods) {
	for _, c := range clusters {
		pods = append(pods, clusterPods{Name: c.Name, Reached: c.Reached, Updated: c.Updated, Stable: c.Stable, Weight: c.Weight})
	}
	return pods
}

// relocate moves the fields that err names from their path in a request to their
// path in a resource. It returns err.
func relocate(err error, from, to string) error {
	if invalid, ok := errors.AsType[*backend.InvalidError](err); ok {
		for _, e := range invalid.Errors {
			if within(e.Field, from) {
				e.Field = to + e.Field[len(from):]
			}
		}
	}
	return err
}
