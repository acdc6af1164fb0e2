package rollout

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// stepParts say how much of the attempt's revision each cluster is to run.
type stepParts struct {
	// promoteAll is for an attempt that is past its steps.
	promoteAll bool
	// wholeClusters says that the steps count clusters, because the workload cannot
	// run pods of two revisions. A cluster that has a part is then promoted.
	wholeClusters bool
	byCluster     map[string]part
	// byWorkload takes the place of those two for rows that list their workloads.
	byWorkload []*workloadParts
	// asksForPods says that the steps so far ask for updated pods.
	asksForPods bool
}

// appliedTo returns the row with its part granted.
func (t stepParts) appliedTo(row ClusterStatus) ClusterStatus {
	if row.listsWorkloads() {
		return t.appliedToWorkloads(row)
	}
	part := t.byCluster[row.Name]
	switch {
	case t.promoteAll:
		row.Promoted = true
	case t.wholeClusters:
		row.Canary, row.Weight = 0, nil
		row.Promoted = row.Promoted || part.updated > 0
	default:
		row.Canary, row.Weight = part.updated, part.weight
	}
	return row
}

// partsOfStep is where a canary is sized: it divides the current step's pods among
// the affected clusters.
func (p *planner) partsOfStep(affected []Cluster, excused sets.Set[string]) (stepParts, error) {
	if len(p.slots(Cluster{})) > 0 {
		return p.partsOfWorkloads(affected, excused)
	}
	stable, update := p.inPlay()
	var parts stepParts
	parts.wholeClusters = slices.ContainsFunc(affected, func(c Cluster) bool { return !canMixPods(stable.render(c), update.render(c)) })
	if parts.wholeClusters {
		affected = p.asWholeClusters(affected)
	}
	granted := map[string]int32{}
	for _, c := range affected {
		row := p.row(c.Name)
		if !parts.wholeClusters {
			granted[c.Name] = row.Canary
		} else if row.Promoted {
			granted[c.Name] = 1
		}
	}

	byCluster, asked, err := divideAmongAble(p.steps[:p.status.Attempt.Step], affected, granted, excused)
	parts.byCluster, parts.asksForPods = byCluster, asked || p.stepCanRunNoPod()
	return parts, err
}

// divideAmongAble is divideSteps, but gives no step to excused clusters alone. It also
// reports whether the steps ask for any pod of these clusters.
func divideAmongAble(steps []Step, clusters []Cluster, granted map[string]int32, excused sets.Set[string]) (_ map[string]part, asked bool, _ error) {
	parts, err := divideSteps(steps, clusters, granted)
	asked = len(parts) > 0
	canTakeItsPart := func(c Cluster) bool { return parts[c.Name].updated > 0 && !excused.Has(c.Name) }
	if err == nil && !slices.ContainsFunc(clusters, canTakeItsPart) {
		// The whole step fell to clusters that cannot take it. Offer it to the others.
		others := slices.DeleteFunc(slices.Clone(clusters), func(c Cluster) bool { return excused.Has(c.Name) && granted[c.Name] == 0 })
		parts, err = divideSteps(steps, others, granted)
	}
	return parts, asked, err
}

// asWholeClusters counts each cluster as one pod, and leaves out those that would run none.
func (p *planner) asWholeClusters(clusters []Cluster) []Cluster {
	var units []Cluster
	for _, c := range clusters {
		if p.wouldRunPods(c) {
			c.Replicas = 1
			units = append(units, c)
		}
	}
	return units
}

// wouldRunPods reports whether a grant would try the attempt's revision in the cluster.
func (p *planner) wouldRunPods(c Cluster) bool {
	_, update := p.inPlay()
	row, r := p.row(c.Name), update.render(c)
	if row.listsWorkloads() {
		changed := p.changedSlots(c)
		return len(changed) == 0 || slices.ContainsFunc(changed, func(s slot) bool { return p.podsToTry(s, c.Name) > 0 })
	}
	if run := row.jobRun(r); run != nil {
		return run.Parallelism > 0
	}
	return row.Replicas > 0 || !r.usesShare()
}

// stepCanRunNoPod reports whether the current step asks for pods, and aims only at
// clusters that cannot try the revision: there are none, or they are gone or have no
// share. Such a step would pass at once, and make the next one the first.
func (p *planner) stepCanRunNoPod() bool {
	step := p.step()
	if pods, _ := scaled(step.Replicas, 1); pods == 0 { // Validated.
		return false
	}
	matches := step.Clusters.Matcher()
	affected := p.affectedClusters()
	if !slices.ContainsFunc(affected, p.wouldRunPods) {
		return false // No later step has pods to put at risk.
	}
	aimed := slices.DeleteFunc(affected, func(c Cluster) bool { return !matches(c) })
	if len(aimed) > 0 {
		return !slices.ContainsFunc(aimed, p.wouldRunPods)
	}
	// A step at clusters that the revision does not change has nothing to prove.
	return !slices.ContainsFunc(p.req.Clusters, func(c Cluster) bool { return matches(c) && p.clusters[c.Name].standing != gone })
}
