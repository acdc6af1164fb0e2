package pool

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/backend/workload"
)

// An observation is all that one pass reads, in a number of calls that does not
// grow with the pools.
type observation struct {
	pools []Pool
	// These are the workloads that are not ours, and are read only if a pool has none.
	othersByPool map[string][]*Pool
	othersByName map[string]*Pool
	// nodes are all of the cluster's, or nil. Those in nodesByPool stand in for them.
	nodes       *nodeList
	nodesByPool map[string]*nodeList
	// pods are read only for [Overflow], of the pools that are not healthy.
	pods []corev1.Pod
}

// A planner makes the decisions of one pass. It is pure.
type planner struct {
	req      Request
	template *template
	revision string
	// lastGood is the template of the status's current revision, or nil if that is the spec's or lost.
	lastGood *template
	seen     observation
	now      time.Time
	memo     *memo
	// claimable says why someone else's workload may not be adopted.
	claimable func(*Pool) error
	// neverScaledUp says that an autoscaled workload still has the 0 replicas that we gave it.
	neverScaledUp func(*Pool) bool

	members map[string]*member
	// order has the pools in the order of updating, and then those that are going.
	order  []*member
	strays []*Pool
}

func (p *planner) plan() error {
	p.matchWorkloads()
	definitions := p.syncPools()
	if len(definitions) > maxPools {
		return fmt.Errorf("the nodes make %d pools, and the limit is %d", len(definitions), maxPools)
	}
	targets, err := p.req.Spec.targets(definitions, p.holdings())
	if err != nil {
		return fmt.Errorf("divide the replicas among %d pools: %w", len(definitions), err)
	}
	for _, target := range targets {
		target.Revision = p.revision
		m := p.members[target.Name]
		p.render(m, target)
		m.needsStart = target.Autoscaled && m.live != nil && p.neverScaledUp(m.live)
		m.setWanted(target)
		if m.rendering != nil && m.live != nil && (!m.healthy() || m.live.hash() != m.hash) {
			p.checkNodes(m)
		}
	}
	if p.isPlainScaleDown() {
		// No replicas are moving, so a pool that has long been short of pods is not
		// what takes the place of those that go, and must not hold them.
		for _, m := range p.members {
			m.row.Growing = m.live.Replicas < m.wanted
		}
	}
	if p.replicasMove() {
		p.awaitShortPools()
	}
	p.grantUpdates()
	p.setNextReplicas()
	return nil
}

// render works out one pool's workload, or why it can have none.
func (p *planner) render(m *member, target Target) {
	var err error
	m.rendering, err = p.memo.render(p.template, target)
	switch {
	case err != nil:
		m.fail(ReasonRenderFailed, err)
	case m.live == nil:
		p.claim(m)
	case m.live.Selector != nil && !sameSelector(m.live.Selector, m.pods):
		m.fail(ReasonInvalid, errors.New("the selector of its workload cannot change"))
	}
}

// setWanted notes the replicas that a pool should have, and whether it is still growing to them.
func (m *member) setWanted(target Target) {
	switch {
	case target.Autoscaled && m.live != nil && !m.needsStart:
		m.wanted = m.live.Replicas
	case m.rendering != nil:
		m.wanted = m.replicas
	case target.Replicas != nil:
		m.wanted = *target.Replicas
	default:
		m.wanted = max(m.row.Wanted, 1)
	}
	raised := !target.Autoscaled && m.wanted > m.row.Wanted
	m.row.Wanted = m.wanted
	if target.Autoscaled {
		m.row.Wanted = 0 // Or each move of the autoscaler would be a new decision.
	}

	if m.live == nil || m.live.Replicas < m.wanted {
		m.row.Growing = true
		return
	}
	// A pool that was about to shrink may be raised to replicas that it still has. And a
	// status that was lost does not say who was growing.
	mayHaveGrown := m.row.Growing || raised || m.fresh
	m.row.Growing = mayHaveGrown && m.live.Counts.AvailableReplicas < m.wanted
}

// isPlainScaleDown reports whether some pool is to have fewer replicas than before,
// none is to have more, and no earlier move is still under way.
func (p *planner) isPlainScaleDown() bool {
	if len(p.members) != len(p.req.Status.Pools) {
		return false
	}
	someShrinks := false
	for _, was := range p.req.Status.Pools {
		m := p.members[was.Name]
		if m == nil || m.live == nil || m.row.Removing || m.row.Wanted > was.Wanted {
			return false
		}
		awaitsSuccessors := m.live.Replicas > was.Wanted && m.live.Replicas != m.wanted
		if awaitsSuccessors {
			return false
		}
		someShrinks = someShrinks || m.row.Wanted < was.Wanted
	}
	return someShrinks
}

// replicasMove reports whether some pool is about to lose pods, other than in a plain scale-down.
func (p *planner) replicasMove() bool {
	stored := rowsByName(p.req.Status.Pools)
	var someShrinks, someGrows bool
	for _, m := range p.order {
		if m.row.Removing {
			return true
		}
		someShrinks = someShrinks || m.live != nil && m.live.Replicas > m.wanted
		someGrows = someGrows || m.row.Growing || m.row.Wanted > stored[m.row.Name].Wanted
	}
	return someShrinks && someGrows && !p.isPlainScaleDown()
}

// awaitShortPools makes the pods that are to go wait for every pool that lacks some, not
// only for those that were given more. Otherwise the last available pods could go. A
// pool that is offline counts with its pods, which most likely still run.
func (p *planner) awaitShortPools() {
	for _, m := range p.order {
		if m.live != nil && !m.offline && m.live.Counts.AvailableReplicas < m.wanted {
			m.row.Growing = true
		}
	}
}

// grantUpdates decides which pools may have their newest rendering: those that need no
// slot, and then the next in order, as far as there are slots.
func (p *planner) grantUpdates() {
	freeSlots := max(int(p.req.Spec.MaxConcurrentPools), 1)
	someFailed := false
	inDoubt := p.lastGood != nil && p.isInDoubt()
	var waiting []*member
	for _, m := range p.order {
		if m.failure == nil && m.rendering != nil {
			m.recallUpdating()
			fallsBack := inDoubt && p.fallBack(m)
			switch {
			case m.lastGood != nil:
				m.row.Hash = m.lastGood.hash
			case fallsBack || m.needsSlot():
				m.row.Hash = m.live.hash()
				waiting = append(waiting, m)
			default:
				m.row.Hash = m.hash
			}
		}

		written := m.live != nil && m.live.hash() == m.row.Hash
		if written && m.healthy() {
			m.row.Updating = false
		}
		if m.row.Updating && !m.vacant {
			freeSlots--
			someFailed = someFailed || written && m.live.Health.State == workload.Degraded
		}
	}
	if someFailed {
		return // The update may be the cause, so it spreads no further, whatever the limit.
	}
	for _, m := range waiting {
		if freeSlots > 0 && !m.offline && !p.awaitsWindow(m) {
			m.row.Hash, m.row.Updating = m.hash, true
			freeSlots--
		}
	}
}

// recallUpdating settles whether a pool still holds the slot that it was given.
func (m *member) recallUpdating() {
	if m.fresh && m.live != nil && m.live.hash() == m.hash {
		m.row.Updating = true // A status that was lost does not say who was being updated.
	}
	// One that went offline while being updated keeps its slot, since the update may
	// be why. It gives the slot up rather than get yet another update.
	if m.offline && m.row.Hash != m.hash && m.row.Hash != "" {
		m.row.Updating = false
	}
}

// needsSlot reports whether the newest rendering would restart pods that now serve.
func (m *member) needsSlot() bool {
	if m.live == nil || m.live.hash() == m.hash || m.row.Updating || m.vacant {
		return false
	}
	neverServed := m.row.Growing && m.live.Counts.AvailableReplicas == 0 && !m.offline
	return !neverServed
}

// setNextReplicas sets each pool's replicas for this pass. Pools grow at once, and
// shrink only as far as the pods that take their place are available. One that is
// going keeps all its pods until it can lose them all.
//
// For example, as 4+4 becomes 1+7, the first pool has 3 pods too many. While the
// second has 5 available it lacks 2, so only 1 of those 3 may go.
func (p *planner) setNextReplicas() {
	var excess, unavailableExcess, lacking int64
	for _, m := range p.order {
		var replicas, available int32
		if m.live != nil {
			replicas, available = m.live.Replicas, m.live.Counts.AvailableReplicas
		}
		m.next = max(m.wanted, replicas)
		excess += int64(m.next - m.wanted)
		if !m.offline { // The pods of a pool that is offline most likely still run.
			unavailableExcess += int64(max(0, replicas-max(m.wanted, available)))
		}
		if m.row.Growing {
			lacking += int64(max(0, m.wanted-available))
		}
	}

	mayRemove := excess
	if lacking > 0 {
		// An unavailable pod stands in for none. Nor can it be removed by itself: a
		// workload that is scaled down may lose an available one instead.
		mayRemove = max(0, excess-unavailableExcess-lacking)
	}
	for _, m := range slices.Backward(p.order) {
		tooMany := int64(m.next - m.wanted)
		removed := min(tooMany, mayRemove)
		if m.failure != nil || m.row.Removing && removed < tooMany {
			continue
		}
		m.next -= int32(removed)
		mayRemove -= removed
	}
}

// decides reports whether the plan asks something else of any pool than the stored one.
func (p *planner) decides() bool {
	stored := &p.req.Status
	if stored.UpdateRevision != p.revision || len(stored.Pools) != len(p.members) {
		return true
	}
	return slices.ContainsFunc(stored.Pools, func(was PoolStatus) bool {
		m := p.members[was.Name]
		return m == nil || planOf(was) != planOf(m.row) || !was.FullUntil.Equal(m.row.FullUntil)
	})
}

func planOf(row PoolStatus) PoolStatus {
	return PoolStatus{Workload: row.Workload, Wanted: row.Wanted, Hash: row.Hash, Updating: row.Updating, Growing: row.Growing, Removing: row.Removing, Derived: row.Derived}
}
