package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/schedule"
)

// planRelease runs the operator's scheduler against an empty hub in memory, and
// previews the rollout of its targets.
func (p *planner) planRelease(ctx context.Context, d *document, rel *v1alpha1.Release) plan {
	// The CRD's rule refuses even an autoscaled that is false, which no Go type can see.
	spec, _ := d.fields["spec"].(map[string]any)
	if rolloutSpec, _ := spec["rollout"].(map[string]any); rolloutSpec["autoscaled"] != nil {
		d.fail("spec.rollout.autoscaled", "Forbidden: it comes from the chart")
	}
	d.failFields(rel.Spec.Validate(specPath))
	if len(rel.Spec.Spec.Validate(specPath)) > 0 {
		return plan{} // It cannot even be scheduled.
	}

	owner := ownerOf(rel)
	fresh := v1alpha1.Release{ObjectMeta: rel.ObjectMeta, Spec: rel.Spec} // A plan ignores the status.
	req := fresh.Request(owner, p.clusters)
	scheduler := &schedule.Scheduler{Hub: newWorld(ctx, owner).Hub(), Charts: p.charts}
	scheduled, err := scheduler.Schedule(ctx, req.ScheduleRequest())
	targets := scheduled.Status
	out := plan{Clusters: p.explain(rel, targets.Capacity), Autoscaled: targets.Capacity.Autoscaled}
	if errors.Is(err, schedule.ErrUnsatisfiable) {
		if out.Unschedulable = strings.ReplaceAll(err.Error(), "\n", "; "); len(p.clusters) == 0 {
			d.notes = append(d.notes, "the files have no Cluster")
		}
		return out
	}
	var output schedule.Output
	if err == nil {
		output, err = scheduler.Load(ctx, owner, targets.Installation)
	}
	if err != nil {
		d.failWith("spec.chart", err)
		return out
	}
	out.Chart = &schedule.Chart{Name: rel.Spec.Chart.Name, Version: targets.Installation.Pin.Version}

	if dropped, found := conditions.Get(targets.Conditions, schedule.HooksDropped); found {
		d.notes = append(d.notes, dropped.Message)
	}

	req.Status.Schedule = targets
	out.Outage = p.planOutage(ctx, scheduler, req.ScheduleRequest())
	request, err := req.RolloutRequest(output)
	if err != nil {
		d.failWith("spec.chart", err)
		return out
	}
	out.Steps, err = previewRollout(ctx, request)
	err = relocate(err, "spec", "spec.rollout")
	for _, name := range []string{"workload", "workloads", "objects", "hooks"} {
		err = relocate(err, "spec.rollout."+name, "spec.chart("+name+")")
	}
	d.failWith("spec.rollout", err)
	return out
}

// explain has a row for every cluster, by name, where a status keeps only a few.
func (p *planner) explain(rel *v1alpha1.Release, capacity schedule.CapacityTarget) []clusterPlan {
	replicas := map[string]int32{}
	for _, c := range capacity.Clusters {
		replicas[c.Name] = c.Replicas
	}
	// The scheduler has returned the same error.
	selection, _ := schedule.Select(schedule.SelectRequest{Application: rel.Name, Placement: rel.Spec.Placement, Clusters: p.clusters})
	var clusters []clusterPlan
	for _, e := range selection.Explanations {
		clusters = append(clusters, clusterPlan{Name: e.Cluster, Chosen: e.Chosen, Reason: e.Reason, Detail: e.Detail, Replicas: replicas[e.Cluster]})
	}
	slices.SortFunc(clusters, func(a, b clusterPlan) int { return cmp.Compare(a.Name, b.Name) })
	return clusters
}
