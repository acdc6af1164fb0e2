package rollout

import (
	"cmp"
	"math"
	"slices"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// With several workloads, a row has a part for each. The row's own grant says that it
// is the cluster's turn, and each workload's says what that one may run by now.

func (w *WorkloadStatus) key() workloadKey { return workloadKey{kind: w.Kind, name: w.Name} }

func (w *WorkloadStatus) granted() bool { return w.Canary > 0 || w.Promoted }

func (c *ClusterStatus) listsWorkloads() bool { return len(c.Workloads) > 0 }

// workload returns the row's part for a workload. If there is none, changes to the result are lost.
func (c *ClusterStatus) workload(key workloadKey) *WorkloadStatus {
	for i := range c.Workloads {
		if c.Workloads[i].key() == key {
			return &c.Workloads[i]
		}
	}
	return &WorkloadStatus{Kind: key.kind, Name: key.name}
}

// replicasOf returns how many pods a workload is to have, apart from any surplus.
func (c *ClusterStatus) replicasOf(w *WorkloadStatus) int32 {
	if w.Sizing == SizingShare {
		return c.Replicas
	}
	return w.Replicas
}

// slots returns the workloads that a cluster's row lists.
func (p *planner) slots(c Cluster) []slot {
	stable, update := p.inPlay()
	return slotsOf(stable.render(c), update.render(c), p.revisions.wanted.render(c))
}

// syncWorkloadRows gives each row a part for every workload in play, with its size.
func (p *planner) syncWorkloadRows() {
	requested := clustersByName(p.req.Clusters)
	for i := range p.status.Clusters {
		row := &p.status.Clusters[i]
		var parts []WorkloadStatus
		for _, s := range p.slots(Cluster{Name: row.Name, Labels: requested[row.Name].Labels}) {
			parts = append(parts, syncedWorkloadRow(row, s))
		}
		row.Workloads = parts
	}
}

func syncedWorkloadRow(row *ClusterStatus, s slot) WorkloadStatus {
	w := *row.workload(s.workloadKey)
	// The labels that overrides select a leaving cluster by have left with it.
	keepsSize := w.Replicas > 0 && (s.sizing == SizingAutoscaled || row.leaves())
	if !keepsSize && s.sizing != SizingShare {
		w.Replicas = s.count()
	}
	w.Sizing = s.sizing
	if w.Sizing == SizingFixed {
		w.Sizing = ""
	}
	for _, version := range []*renderedWorkload{s.stable, s.update} {
		if version != nil && !version.main && manifest.Is(version.alone.workload, manifest.Job) {
			w.Jobs, _ = remember(w.Jobs, wholeJob(version.alone), func(run JobRun) string { return run.Name })
		}
	}
	return w
}

// wholeJob returns the run of a Job that every cluster does in full.
func wholeJob(r *rendering) JobRun {
	return JobRun{
		Name:        r.workload.GetName(),
		Parallelism: cmp.Or(amount.Clamp(peek.Number(r.workload, "spec", "parallelism")), 1),
		Completions: amount.Clamp(peek.Number(r.workload, "spec", "completions")),
	}
}

// changesWorkload reports whether the attempt restarts a workload's pods in a cluster.
func (p *planner) changesWorkload(s slot, cluster string) bool {
	if s.update == nil || s.unchanged() {
		return false
	}
	c := p.clusters[cluster]
	if p.status.StableRevision != "" || p.row(cluster).workload(s.workloadKey).granted() {
		return true
	}
	return c.workloads[s.workloadKey].runs != runsUpdate
}

// grantsInOrder returns as much of the wanted row as the workloads' order allows now.
// What is taken back waits for nothing.
func (p *planner) grantsInOrder(cluster Cluster, wanted ClusterStatus) ClusterStatus {
	row := p.row(cluster.Name)
	if !row.listsWorkloads() {
		return wanted
	}
	slots := p.slots(cluster)
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(a.inPlay().order, b.inPlay().order) })

	// last is the highest order that may move: the lowest that is not available yet.
	last := int32(math.MaxInt32)
	if order := p.clusters[row.Name].awaitedOrder; order != nil {
		last = *order
	}
	if !p.clusters[row.Name].hasUpdate { // The report is about the stable revision's manifests.
		_, update := p.inPlay()
		last = lowestOrder(update.render(cluster))
	}

	wanted.Workloads = slices.Clone(wanted.Workloads)
	for _, s := range slots {
		has, next := row.workload(s.workloadKey), wanted.workload(s.workloadKey)
		moves := next.Canary > has.Canary || next.Promoted && !has.Promoted
		switch order := s.inPlay().order; {
		case !moves:
		case order <= last:
			last = order
		default:
			next.Canary, next.Promoted = has.Canary, has.Promoted
			if s.inPlay().main {
				wanted.Weight = row.Weight
			}
		}
	}
	return wanted
}

func lowestOrder(r *rendering) int32 {
	lowest := int32(math.MaxInt32)
	for _, w := range r.workloads {
		lowest = min(lowest, w.order)
	}
	for _, obj := range r.objects {
		if followsOrder(obj) {
			lowest = min(lowest, manifest.OrderOf(obj))
		}
	}
	return lowest
}

// hasItsTurn reports whether a cluster has been granted the step, and at most its
// workloads' order keeps it from all that is wanted.
func hasItsTurn(row, wanted ClusterStatus) bool {
	if !row.listsWorkloads() || slices.EqualFunc(row.Workloads, wanted.Workloads, sameWorkloadAssignment) {
		return row.granted() && sameAssignment(row, wanted)
	}
	return row.granted() && row.Canary == wanted.Canary && row.Promoted == wanted.Promoted
}

// hasFixedWorkloads reports whether the row has pods that no surplus accounts for.
func (c *ClusterStatus) hasFixedWorkloads() bool {
	return slices.ContainsFunc(c.Workloads, func(w WorkloadStatus) bool { return w.Sizing != SizingShare })
}

// totals returns the row's pods over all its workloads.
func (c *ClusterStatus) totals() Summary {
	if !c.listsWorkloads() {
		return c.Summary
	}
	var sum Summary
	for _, w := range c.Workloads {
		sum.add(Summary{Replicas: c.replicasOf(&w), UpdatedReplicas: w.UpdatedReplicas, AvailableReplicas: w.AvailableReplicas})
	}
	return sum
}

func (s *Summary) add(other Summary) {
	s.Replicas = amount.Clamp(int64(s.Replicas) + int64(other.Replicas))
	s.UpdatedReplicas = amount.Clamp(int64(s.UpdatedReplicas) + int64(other.UpdatedReplicas))
	s.AvailableReplicas = amount.Clamp(int64(s.AvailableReplicas) + int64(other.AvailableReplicas))
}
