package rollout

import (
	"cmp"
	"slices"

	"github.com/kubeconvoy/convoy/internal/amount"
)

// When shares move, new pods come first. A cluster whose share falls, or that leaves,
// keeps the difference as its surplus, and gives that up only as far as the fleet has
// its total of available pods without it.
//
// For example, as 6+0 becomes 0+6, the first cluster has a surplus of 6. When the second
// has 2 pods available, the fleet lacks 4, and the surplus falls to 4.

// keepsSurplus reports whether shares count pods that serve. Jobs and DaemonSets have
// none such, and an autoscaler makes up for a loss by itself.
func keepsSurplus(spec *Spec, wanted *revision) bool {
	hasShare := func(w *renderedWorkload) bool { return w.sizing == SizingShare }
	return !spec.Autoscaled && slices.ContainsFunc(wanted.render(Cluster{}).workloads, hasShare)
}

// size returns how many pods the cluster is to run now.
func (c *ClusterStatus) size() int32 { return amount.Clamp(int64(c.Replicas) + int64(c.Surplus)) }

// keepReplacedPods gives a surplus to the rows that the request has just made smaller.
// A plain scale-down gets none: nothing is to take the place of its pods.
func (p *planner) keepReplacedPods() {
	stored := rowsByName(p.req.Status.Clusters)
	if !keepsSurplus(&p.req.Spec, p.revisions.wanted) {
		for i := range p.status.Clusters {
			row := &p.status.Clusters[i]
			if row.leaves() {
				row.Replicas = row.size()
			}
			row.Surplus = 0
		}
		return
	}

	sharesMove := slices.ContainsFunc(p.status.Clusters, func(row ClusterStatus) bool {
		return row.Stage == Leaving || row.Surplus > 0 || row.Replicas > stored[row.Name].Replicas
	})
	for i := range p.status.Clusters {
		row := &p.status.Clusters[i]
		if row.leaves() {
			row.Replicas = 0
		}
		was := stored[row.Name]
		if sharesMove && was.Stage != Joining && row.Stage != Removing {
			row.Surplus = max(0, was.size()-row.Replicas)
		}
		if row.size() > was.size() {
			// If it does not answer, its last count may be from before it was scaled down.
			row.AvailableReplicas = min(row.AvailableReplicas, was.size())
		}
	}
}

// releaseSurplus lowers each surplus as far as other pods have taken its place.
func (p *planner) releaseSurplus() {
	if !keepsSurplus(&p.req.Spec, p.revisions.wanted) {
		return
	}
	hasDeleteHooks := cmp.Or(p.inPlay()).hasHookOn(BeforeDelete)
	var lacking, unconfirmed int32
	for row, c := range p.staying() {
		lacking += max(0, row.Replicas-servingPods(row, c))
		if !c.answered() {
			unconfirmed += min(row.Replicas, servingPods(row, c))
		}
	}

	for i := range p.status.Clusters {
		row := &p.status.Clusters[i]
		c := p.clusters[row.Name]
		if c.answered() && row.AvailableReplicas == 0 && row.Stage != Removing {
			// After an adoption or a restore, the status has no record of a move under way.
			row.Surplus = max(row.Surplus, c.serving-row.Replicas)
		}
		switch {
		case c.standing == gone:
			row.Surplus = 0
		case !c.answered():
			// It could not shrink now, and by the time it can, its pods may be needed.
		case p.hasFailedOver(row) && unconfirmed > 0 && !c.empty:
			// It is back, and its successor has fallen silent, so it may have the only pods left.
		case lacking == 0, row.leaves() && c.empty:
			row.Surplus = 0
		default:
			// Its unavailable pods stay too. They may be in the middle of an update, and
			// to drop them would shrink the cluster with each one.
			servingSurplus := min(row.Surplus, max(0, servingPods(row, c)-row.Replicas))
			needed := min(servingSurplus, lacking)
			if !row.leaves() || !hasDeleteHooks { // Those may need the pods, which so go all at once, after them.
				row.Surplus -= servingSurplus - needed
			}
			lacking -= needed
		}
		row.limitCanary(row.size())
	}
}

// servingPods returns the available pods that the fleet can count on in a cluster.
func servingPods(row *ClusterStatus, c observed) int32 {
	switch {
	case c.standing == gone:
		return 0
	case !c.answered():
		return row.AvailableReplicas
	case c.healthy() && !row.leaves(): // A custom kind may have no count of available pods.
		return row.size()
	}
	return c.serving
}
