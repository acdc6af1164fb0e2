package rollout

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/closed"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// A grant is what a row lets a cluster run of the attempt's revision: so many updated
// pods with such a weight, or a promotion. A part is the grant that the step wants
// for it, which it may have to wait for.

// grantOutcome is what grantStep did.
type grantOutcome struct {
	// changed says that some row has a new grant.
	changed bool
	// withheld says that some cluster still waits for its turn.
	withheld bool
	// asksForPods says that the steps so far ask for updated pods.
	asksForPods bool
}

// grantStep gives clusters their parts, in order, and to as many as may be updating at once.
func (p *planner) grantStep() (grantOutcome, error) {
	for row, c := range p.staying() {
		row.Overdue = row.Overdue && c.standing != atTarget
	}
	affected, excused := p.affectedClusters(), p.excused()
	parts := stepParts{promoteAll: true}
	if p.state().takesSteps() {
		var err error
		parts, err = p.partsOfStep(affected, excused)
		if err != nil {
			return grantOutcome{}, err
		}
	}

	podsChange := sets.New[string]()
	for _, c := range affected {
		podsChange.Insert(c.Name)
	}
	freeSlots := p.maxUpdatingClusters() - p.busyClusters(parts, excused)
	outcome := grantOutcome{asksForPods: parts.asksForPods}
	p.closed = closed.Waiting{}
	opens := p.req.Spec.Windows.At(p.now)
	isClosed := func(c Cluster) bool {
		at, ok := opens(c)
		return p.closed.Holds(c.Name, p.now, at, ok)
	}
	for _, cluster := range inOrder(p.req.Clusters, p.req.Spec.ClusterOrder) {
		row, c := p.row(cluster.Name), p.clusters[cluster.Name]
		wanted := parts.appliedTo(*row)
		// Without a stable revision, only a look at the cluster tells what a grant would replace.
		known := c.answered() && (p.status.StableRevision != "" || c.runs != runsUnknown || row.granted())
		known = known && !p.awaitsStableInstall(row)
		switch {
		case sameAssignment(*row, wanted):
			continue
		case wanted.Canary < row.Canary: // To take pods back needs no slot.
		case excused.Has(row.Name) || c.standing == gone:
			continue
		case known && !podsChange.Has(row.Name): // Nor does a change that restarts no pod.
		case known && hasItsTurn(*row, wanted) && !p.req.Spec.Paused:
		case known && !p.req.Spec.Paused && !row.hasSwitched() && isClosed(cluster):
			// Others go ahead of it, unless the spec puts it first.
			if slices.Contains(p.req.Spec.ClusterOrder, row.Name) {
				freeSlots--
			}
			outcome.withheld = true
			continue
		case known && freeSlots > 0 && !p.req.Spec.Paused:
			freeSlots--
		default:
			// Its slot stays reserved, so that no later cluster goes ahead of it.
			freeSlots--
			outcome.withheld = true
			continue
		}
		next := p.grantsInOrder(cluster, wanted)
		outcome.withheld = outcome.withheld || !sameAssignment(next, wanted)
		outcome.changed = outcome.changed || !sameAssignment(next, *row)
		*row = next
	}
	return outcome, nil
}

// hasSwitched reports whether the updated pods get all the cluster's requests. It then finishes
// whatever its window says, since only a new grant lets those pods follow a rescale.
func (c *ClusterStatus) hasSwitched() bool { return ptr.Deref(c.Weight, 0) == 100 }

// busyClusters counts those that have their grant, and are still working on it.
func (p *planner) busyClusters(parts stepParts, excused sets.Set[string]) int {
	busy := 0
	for row, c := range p.staying() {
		wanted := parts.appliedTo(*row)
		done := c.standing == atTarget && sameAssignment(*row, wanted)
		if hasItsTurn(*row, wanted) && !done && c.standing != gone && !excused.Has(row.Name) {
			busy++
		}
	}
	return busy
}

func (p *planner) maxUpdatingClusters() int {
	_, update := p.inPlay()
	slots := p.slots(Cluster{})
	changesStatefulSet := func(s slot) bool {
		overridden := len(update.Overrides) > 0 // It may then change in some clusters only.
		return s.update != nil && manifest.Is(s.update.alone.workload, manifest.StatefulSet) && (!s.unchanged() || overridden)
	}
	switch {
	case p.req.Spec.MaxConcurrentClusters > 0:
		return int(p.req.Spec.MaxConcurrentClusters)
	case slices.ContainsFunc(slots, changesStatefulSet):
		return 1
	case len(slots) == 0 && manifest.Is(update.render(Cluster{}).workload, manifest.StatefulSet):
		return 1
	}
	return math.MaxInt
}

// affectedClusters returns those whose pods the attempt changes, in their order and
// with the shares of their rows.
func (p *planner) affectedClusters() []Cluster {
	stable, update := p.inPlay()
	var affected []Cluster
	for _, cluster := range inOrder(p.req.Clusters, p.req.Spec.ClusterOrder) {
		row, c := p.row(cluster.Name), p.clusters[cluster.Name]
		changes := p.replacesPods(row, c)
		if stable != nil {
			changes = changesPods(stable, update, cluster)
		}
		if changes && c.standing != gone {
			cluster.Replicas = row.Replicas
			affected = append(affected, cluster)
		}
	}
	return affected
}

// replacesPods reports whether the attempt takes the place of something that ran in a
// cluster, as far as can be told without a stable revision.
func (p *planner) replacesPods(row *ClusterStatus, c observed) bool {
	promotedAfterSteps := row.Promoted && p.status.Attempt.Step > 0
	return c.runs == runsOther || row.Canary > 0 || promotedAfterSteps
}
