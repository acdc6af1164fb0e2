package pool

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend/workload"
)

// A plan is first made on cached reads, and stored or acted on only if it is made again on
// live ones. This file says which pools those must be of. To read all for each decision
// would cost, with one pool at a time, the square of the pools.

// evidence is the pools that a plan rests on.
type evidence struct {
	allPools bool
	pools    sets.Set[string]
}

// evidenceFor returns what the plan rests on, where it differs from the stored one or has writes due.
func (p *planner) evidenceFor(due []write) evidence {
	if p.decides() {
		due = nil // They are for the next pass, which reads for itself.
	}
	stored := rowsByName(p.req.Status.Pools)
	if p.changesMembers(stored) || p.reshares(stored) || p.completes(due) || slices.ContainsFunc(due, write.restsOnAllPools) {
		return evidence{allPools: true}
	}

	e := evidence{pools: sets.New[string]()}
	for _, w := range due {
		e.pools.Insert(w.member.row.Name)
	}
	grants := false
	for name, m := range p.members {
		was := stored[name]
		if m.recovers() || planOf(was) != planOf(m.row) {
			e.pools.Insert(name)
		}
		grants = grants || m.row.Updating && !was.Updating
	}
	for name, m := range p.members {
		// A pool that holds a slot may have failed, which stops the spread.
		passedOver := m.offline && stored[name].Reason != ReasonOffline
		if grants && (m.row.Updating || passedOver) {
			e.pools.Insert(name)
		}
	}
	return e
}

// changesMembers reports whether there is a new revision, or a pool comes or goes.
func (p *planner) changesMembers(stored map[string]PoolStatus) bool {
	if p.req.Status.UpdateRevision != p.revision || len(stored) != len(p.members) {
		return true
	}
	return slices.ContainsFunc(p.order, func(m *member) bool {
		// Only a live list shows that a workload is missing, and who else has its name or its pods.
		missing := m.live == nil && m.rendering != nil
		return missing || m.fresh || m.row.Removing != stored[m.row.Name].Removing
	})
}

// reshares reports whether the plan changes who takes whose place. That depends on the
// pods of every pool, any of which may have lost some since it was last read live.
func (p *planner) reshares(stored map[string]PoolStatus) bool {
	var resized, growthChanges, someGrows, someShrinks bool
	for name, m := range p.members {
		was := stored[name]
		if !was.FullUntil.Equal(m.row.FullUntil) {
			return true
		}
		resized = resized || m.row.Wanted != was.Wanted
		growthChanges = growthChanges || m.row.Growing != was.Growing
		someGrows = someGrows || was.Growing || m.row.Growing || m.row.Wanted > was.Wanted
		someShrinks = someShrinks || m.row.Removing || m.live != nil && m.live.Replicas > m.wanted
	}
	if resized && p.req.Spec.Overflow != nil {
		return true // Any pool may be full.
	}
	return (resized || growthChanges) && someGrows && someShrinks
}

// completes reports whether the pass would be the first to say that every pool runs the
// revision, or that a restored owner has nothing to approve.
func (p *planner) completes(due []write) bool {
	stored := &p.req.Status
	if stored.CurrentRevision == p.revision && stored.RestoreApproval == "" || len(due) > 0 || p.decides() {
		return false
	}
	unwell := slices.ContainsFunc(p.order, func(m *member) bool { return m.verdict(false).State != workload.Healthy })
	return len(p.order) > 0 && len(p.strays) == 0 && !unwell
}

// recovers reports whether the pool is healthy, and was not when the status was stored.
func (m *member) recovers() bool {
	return m.row.Health != workload.Healthy && m.verdict(false).State == workload.Healthy
}

// restsOnAllPools reports whether the write removes pods. A stored plan does not say whether
// other pools were to take their place, so all are read, even for a plain scale-down.
func (w write) restsOnAllPools() bool {
	m := w.member
	return m == nil || m.row.Removing || m.live != nil && m.next < m.live.Replicas
}

func rowsByName(rows []PoolStatus) map[string]PoolStatus {
	byName := make(map[string]PoolStatus, len(rows))
	for _, row := range rows {
		byName[row.Name] = row
	}
	return byName
}
