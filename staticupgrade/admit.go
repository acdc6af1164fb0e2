package staticupgrade

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/canonical"
)

const (
	// maxRows bounds the nodes in flight, and so the size of a status.
	maxRows = 500
	// restartCalm is how long a container that has restarted must run to count as well.
	restartCalm = 5 * time.Minute
)

// admit gives free slots to the nodes that are due.
func (p *planner) admit() {
	var due []*member
	var total, rows, busy, unready int
	for i := range p.members {
		m := &p.members[i]
		if m.Selected && (m.Pod != nil || m.row != nil) {
			total++
		}
		if m.row != nil {
			rows++
		}
		switch {
		case m.holdsSlot():
			busy++
		case p.isDue(m):
			due = append(due, m)
		case p.isCasualty(m):
			unready++
		}
	}
	// First those that were tried before, so that a template that is still wrong
	// spreads no further; then those with nothing to lose.
	rank := func(m *member) int {
		switch {
		case m.row != nil:
			return 0
		case !m.PodReady:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(due, func(a, b *member) int { return cmp.Compare(rank(a), rank(b)) })

	limit := p.limit(total)
	for _, m := range due {
		// A pod that is down already cannot add to those that are.
		if busy >= limit || m.PodReady && busy+unready >= limit || m.row == nil && rows >= maxRows || p.awaitsWindow(m) {
			continue
		}
		if busy++; m.row == nil {
			rows++
		}
		attempt := canonical.Hash([]string{m.Name, p.hash, fmt.Sprint(p.Status.Decision)})
		m.row = &NodeStatus{Name: m.Name, Phase: Upgrading, Attempt: attempt, StartTime: p.timestamp()}
	}
}

// holdsSlot is true also of a retried node that is offline: were it to give way, a
// template that cuts nodes off would cost one more with each retry.
func (m *member) holdsSlot() bool {
	return m.is(Upgrading) || m.is(Failed) || m.retried() && !m.NodeReady || m.clearing()
}

func (m *member) retried() bool { return m.is(Pending) && m.row.Attempt != "" }

// clearing reports whether a worker is still at work, or in the way of the next.
func (m *member) clearing() bool {
	return m.NodeReady && (m.WorkerRunning || m.Worker != nil && m.row != nil)
}

func (p *planner) isDue(m *member) bool {
	wanted := m.is(Pending) || m.UpgradeNeeded
	if p.spec.Strategy == OnDemand {
		wanted = m.retried() || p.asks(m)
	}
	return wanted && m.Selected && m.NodeReady && m.Worker == nil && !m.NotOwned
}

// isCasualty reports whether the template may be why a node is not Ready. It is not
// for one that is offline and has run it since before: going back finds many such.
func (p *planner) isCasualty(m *member) bool {
	return m.Selected && m.row == nil && m.upgraded() && (!m.ready() || p.restarts(m)) &&
		(m.NodeReady || !m.Pod.CreationTimestamp.Before(p.next.StartTime))
}

// restarts reports whether an upgraded pod may be Ready only between two crashes.
func (p *planner) restarts(m *member) bool { return p.untilCalm(m) > 0 }

// untilCalm returns how much longer an upgraded pod must run for its restarts to be forgotten.
func (p *planner) untilCalm(m *member) time.Duration {
	if !m.upgraded() {
		return 0
	}
	var left time.Duration
	for i := range m.Pod.Status.ContainerStatuses {
		if c := &m.Pod.Status.ContainerStatuses[i]; c.RestartCount > 0 && c.State.Running != nil {
			left = max(left, c.State.Running.StartedAt.Add(restartCalm).Sub(p.Now))
		}
	}
	return left
}

func (p *planner) limit(total int) int {
	switch {
	case p.spec.MaxUnavailable != nil:
		n, _ := amount.Scale(*p.spec.MaxUnavailable, int32(total)) // It was validated.
		return int(n)
	case p.spec.Strategy == OnDemand:
		return maxRows
	}
	return 1
}
