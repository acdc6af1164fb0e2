package rollout

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// syncClusterRows gives each requested cluster a row with its share, and starts the
// others leaving. It sorts the rows.
func (s *Status) syncClusterRows(req Request) {
	slices.SortFunc(s.Clusters, compareRows)
	// Reports are by name, so a second row that an edit has left would get the first one's.
	s.Clusters = slices.CompactFunc(s.Clusters, func(a, b ClusterStatus) bool { return a.Name == b.Name })
	shares := make(map[string]int32, len(req.Clusters))
	for _, c := range req.Clusters {
		shares[c.Name] = c.Replicas
	}
	rows := make([]ClusterStatus, 0, len(s.Clusters))
	for _, row := range s.Clusters {
		share, requested := shares[row.Name]
		delete(shares, row.Name)
		switch {
		case requested:
			if !req.Spec.Autoscaled || row.Stage == Joining {
				row.setReplicas(share)
			}
			if row.leaves() {
				row.Stage = ""
			}
		case row.Stage == Joining: // Nothing was written there, so there is nothing to remove.
			s.noteAbandonedJob(row)
			continue
		case row.Stage == "":
			row.Stage = Leaving
		}
		rows = append(rows, row)
	}
	for name, share := range shares {
		rows = append(rows, ClusterStatus{Name: name, Summary: Summary{Replicas: share}, Stage: Joining})
	}
	slices.SortFunc(rows, compareRows)
	s.Clusters = rows
}

// moveClustersInAndOut takes each row on to its next stage, and drops those of
// clusters that have nothing left.
func (p *planner) moveClustersInAndOut() {
	keepsSurplus, othersAreHealthy := keepsSurplus(&p.req.Spec, p.revisions.wanted), p.stayingAreHealthy()
	rows := p.status.Clusters[:0] // The planner has its own copy.
	for _, row := range p.status.Clusters {
		c := p.clusters[row.Name]
		// One that failed over is judged when it is back, since its successor may have died by then.
		replaced := othersAreHealthy && (c.answered() || !p.hasFailedOver(&row))
		if keepsSurplus {
			replaced = row.Surplus == 0 && c.answered() && (othersAreHealthy || !row.hasFixedWorkloads())
		}
		switch {
		case row.Stage == Removing && c.standing == atTarget, row.leaves() && c.standing == gone:
			p.status.noteAbandonedJob(row)
			continue
		case row.Stage == Joining && c.answered():
			row.Stage = ""
		case row.Stage == Leaving && replaced:
			row.Stage = Removing
		}
		rows = append(rows, row)
	}
	p.status.Clusters = rows
}

// stayingAreHealthy is what a leaving cluster waits for if its pods cannot be counted
// against others. A cluster that is joining may be its successor, and is never excused.
func (p *planner) stayingAreHealthy() bool {
	excused, some := p.excused(), false
	for row, c := range p.staying() {
		passedOver := c.standing == gone || excused.Has(row.Name) && row.Stage != Joining
		if !c.healthy() && !passedOver {
			return false
		}
		some = some || c.healthy()
	}
	return some
}

// takeAutoscaledSizes takes the size that an autoscaler chose as each cluster's share.
func (p *planner) takeAutoscaledSizes() {
	for row, c := range p.staying() {
		if p.req.Spec.Autoscaled {
			row.Replicas = autoscaledSize(row.Replicas, row.Canary, c.size)
		}
		for i := range row.Workloads {
			if w := &row.Workloads[i]; w.Sizing == SizingAutoscaled {
				w.Replicas = autoscaledSize(w.Replicas, w.Canary, c.workloads[w.key()].size)
			}
		}
	}
}

func autoscaledSize(stored, canary int32, live *int32) int32 {
	switch {
	case live == nil:
		return stored
	case canary > 0:
		// The autoscaler shrinks the stable pods as the canary takes their requests.
		// To follow it would shrink the canary under those very requests.
		return max(stored, *live)
	}
	return *live
}

// followAutoscalersDown sizes a new step by the live counts, also where they have
// fallen, if that shrinks no canary. With weights it does not: the canary must be able
// to take its part of all requests, and the stable pods are sized for only the rest.
func (p *planner) followAutoscalersDown() {
	if !p.req.Spec.Autoscaled || p.req.Spec.Traffic != nil || p.state() != stepping || len(p.slots(Cluster{})) > 0 {
		return
	}
	affected := p.affectedClusters()
	for i, c := range affected {
		if size := p.clusters[c.Name].size; size != nil {
			affected[i].Replicas = *size
		}
	}
	parts, err := p.partsOfStep(affected, nil)
	shrinks := func(c Cluster) bool { return parts.byCluster[c.Name].updated < p.row(c.Name).Canary }
	if err != nil || slices.ContainsFunc(affected, shrinks) { // Granting the step reports the error.
		return
	}
	for _, c := range affected {
		p.row(c.Name).Replicas = c.Replicas
	}
}

// updateInventory adds the collections that are about to get objects. An entry goes
// only when every cluster has answered, and none has or wants such an object.
func (p *planner) updateInventory() {
	inventory := sets.New[Collection]()
	for _, c := range p.clusters {
		if c.answered() {
			inventory.Insert(c.collections...)
		} else {
			inventory.Insert(p.status.Inventory...)
		}
	}
	p.status.Inventory = sortedCollections(inventory)
}

func sortedCollections(set sets.Set[Collection]) []Collection {
	return slices.SortedFunc(maps.Keys(set), func(a, b Collection) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Namespace, b.Namespace))
	})
}

// staying yields the rows of the requested clusters, to read or change, and what was seen there.
func (p *planner) staying() iter.Seq2[*ClusterStatus, observed] {
	return func(yield func(*ClusterStatus, observed) bool) {
		for i := range p.status.Clusters {
			row := &p.status.Clusters[i]
			if !row.leaves() && !yield(row, p.clusters[row.Name]) {
				return
			}
		}
	}
}

// row returns the row of a requested cluster.
func (p *planner) row(name string) *ClusterStatus {
	i, _ := slices.BinarySearchFunc(p.status.Clusters, name, func(row ClusterStatus, name string) int { return cmp.Compare(row.Name, name) })
	return &p.status.Clusters[i]
}

func rowsByName(rows []ClusterStatus) map[string]ClusterStatus {
	byName := make(map[string]ClusterStatus, len(rows))
	for _, row := range rows {
		byName[row.Name] = row
	}
	return byName
}

func compareRows(a, b ClusterStatus) int { return cmp.Compare(a.Name, b.Name) }

func (c *ClusterStatus) setReplicas(replicas int32) {
	c.Replicas = replicas
	c.limitCanary(replicas)
}

// limitCanary is for a share that has fallen. A sum over several workloads may well be above it.
func (c *ClusterStatus) limitCanary(limit int32) {
	if !c.listsWorkloads() {
		c.Canary = min(c.Canary, limit)
	}
}

func (c *ClusterStatus) leaves() bool { return c.Stage == Leaving || c.Stage == Removing }

// granted reports whether the attempt has let the cluster run its revision.
func (c *ClusterStatus) granted() bool { return c.Canary > 0 || c.Promoted }
