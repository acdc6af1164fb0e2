package pool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/closed"
	"github.com/kubeconvoy/convoy/internal/overflow"
)

const (
	defaultGracePeriodSeconds = 600
)

// A member is one pool during one pass.
type member struct {
	row PoolStatus
	// fresh says that the stored status has no row for it.
	fresh bool
	// live is its workload, or nil.
	live *Pool
	// adoptee is someone's workload that is to become live.
	adoptee *Pool
	// rendering is nil for a pool that is being removed, or cannot be rendered.
	*rendering
	// lastGood, unless nil, is what its missing workload is made from.
	lastGood *rendering
	// closed counts it if it waits for a window.
	closed closed.Waiting
	// failure is why nothing may be written for it, or why a write failed.
	failure *workload.Status
	// drift is someone's change to its workload, that is left in place.
	drift *apply.Drift
	// wanted is the replicas that it should have, and next those after this pass.
	wanted, next int32
	// needsStart says that it is autoscaled, and has yet to be given any replicas.
	needsStart bool
	// offline says that it has nodes and none is Ready; vacant, that it has none.
	offline, vacant bool
}

func failed(reason string, err error) workload.Status {
	return workload.Status{State: workload.Degraded, Reason: reason, Message: err.Error()}
}

func (m *member) fail(reason string, err error) { m.failure = ptr.To(failed(reason, err)) }

func (m *member) healthy() bool { return m.live != nil && m.live.Health.State == workload.Healthy }

// matchWorkloads makes a member of each stored row and each workload. A workload that is
// no pool's, or is the younger of two, is a stray.
func (p *planner) matchWorkloads() {
	p.members = map[string]*member{}
	byWorkload := map[string]string{}
	for _, row := range p.req.Status.DeepCopy().Pools {
		p.members[row.Name], byWorkload[row.Workload] = &member{row: row}, row.Name
	}
	// The stored name goes first, since anyone can edit a label.
	for _, stored := range []bool{true, false} {
		for i := range p.seen.pools {
			live := &p.seen.pools[i]
			name, known := byWorkload[live.Object.GetName()]
			if known != stored {
				continue
			}
			name = cmp.Or(name, live.Name)
			if name == "" || p.member(name).live != nil {
				p.strays = append(p.strays, live)
				continue
			}
			m := p.member(name)
			m.live, m.row.Workload = live, live.Object.GetName()
		}
	}
}

func (p *planner) member(name string) *member {
	if p.members[name] == nil {
		p.members[name] = &member{row: PoolStatus{Name: name}, fresh: true}
	}
	return p.members[name]
}

// syncPools returns the pools that there should be, and marks the others as going.
func (p *planner) syncPools() []Definition {
	spec := &p.req.Spec
	sites, listed := spec.sites(p.seen.nodes.all()), map[string]bool{}
	for _, d := range spec.Pools {
		listed[d.Name] = true
	}
	for name, m := range p.members {
		if spec.FromNodes == nil || sites.Has(name) || listed[name] || !m.row.Derived && !m.fresh {
			m.row.MissingSince = nil
			continue
		}
		// Nodes come and go as a site is rebuilt, and its workload should outlast that.
		m.row.MissingSince = cmp.Or(m.row.MissingSince, p.after(0))
		if p.now.Sub(m.row.MissingSince.Time) < seconds(ptr.Deref(spec.FromNodes.GracePeriodSeconds, defaultGracePeriodSeconds)) {
			sites.Insert(name)
		}
	}

	definitions := spec.definitions(sites)
	for _, d := range definitions {
		m := p.member(d.Name)
		m.row.Removing, m.row.Derived = false, !listed[d.Name]
		p.order = append(p.order, m)
	}
	for _, name := range slices.Sorted(maps.Keys(p.members)) {
		switch m := p.members[name]; {
		case listed[name] || sites.Has(name):
		case m.live == nil:
			delete(p.members, name)
		default:
			m.row.Removing, m.row.Updating, m.row.Growing, m.row.Wanted = true, false, false, 0
			p.order = append(p.order, m)
		}
	}
	return definitions
}

// claim names the workload of a pool that has none: one to adopt, or else a new one.
func (p *planner) claim(m *member) {
	m.row.Workload = cmp.Or(m.row.Workload, p.template.workloadName(m.row.Name))
	for _, other := range p.seen.othersByPool[m.row.Name] {
		if sameSelector(other.Selector, m.pods) && other.Object.GetDeletionTimestamp() == nil && p.claimable(other) == nil {
			m.adoptee, m.row.Workload = other, other.Object.GetName()
			return
		}
	}
	// A twin beside it would fight it for the same pods.
	for _, other := range append(slices.Clip(p.seen.othersByPool[m.row.Name]), p.seen.othersByName[m.row.Workload]) {
		if other != nil && (other.Object.GetName() == m.row.Workload || sameSelector(other.Selector, m.pods)) {
			m.fail(ReasonNotOwned, cmp.Or(p.claimable(other), fmt.Errorf("%s %s has another selector, or is being deleted", other.Object.GetKind(), other.Object.GetName())))
			return
		}
	}
}

// checkNodes finds out whether a pool has a node to run on. A cluster that shows no
// nodes at all says nothing about that.
func (p *planner) checkNodes(m *member) {
	nodes := cmp.Or(p.seen.nodesByPool[m.row.Name], p.seen.nodes)
	if len(nodes.all()) == 0 {
		return
	}
	found, ready := nodes.match(m.NodeSelectorTerm)
	m.offline, m.vacant = found && !ready, !found && m.live != nil && m.live.Counts.AvailableReplicas == 0
}

// holdings marks the pools whose pods cannot be scheduled, and returns what each keeps.
func (p *planner) holdings() map[string]holding {
	policy := p.req.Spec.Overflow
	pods := map[string]overflow.Pods{}
	for i := range p.seen.pods {
		pod := &p.seen.pods[i]
		count := pods[pod.Labels[p.template.label]]
		count.Add(pod, p.now.Add(-overflow.After(policy.AfterSeconds)))
		pods[pod.Labels[p.template.label]] = count
	}

	holdings := map[string]holding{}
	for name, m := range p.members {
		if policy == nil || m.row.FullUntil != nil && !p.now.Before(m.row.FullUntil.Time) {
			m.row.FullUntil = nil
		}
		if policy == nil {
			continue
		}
		held := m.row.Wanted
		if m.fresh && m.live != nil {
			held = m.live.Replicas
		}
		if pods[name].Stuck > 0 {
			held = min(held, pods[name].Placed)
			m.row.FullUntil = cmp.Or(m.row.FullUntil, &metav1.Time{Time: overflow.Until(p.now, policy.ForSeconds)})
		}
		holdings[name] = holding{replicas: held, full: m.row.FullUntil != nil}
	}
	return holdings
}

// after returns a time to store, which has whole seconds.
func (p *planner) after(n int32) *metav1.Time {
	return &metav1.Time{Time: p.now.Add(seconds(n)).Truncate(time.Second)}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
