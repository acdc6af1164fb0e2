package pool

import (
	"fmt"
	"maps"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// These keep the status of many failing pools small.
const (
	rowsWithMessages = 10
	maxMessageBytes  = 512
)

// describe fills a status with the plan, what was seen, and the conditions. All is
// worked out anew, so nothing outlives its cause. The pending pools have a write
// to come or just made, and a plan that is not final is never Ready.
func (p *planner) describe(s *Status, pending map[*member]bool, final bool) {
	s.Pools, s.Counts = nil, Counts{}
	var drifts []apply.Drift
	all, unprovisioned, outdated, failures := map[string]conditions.State{}, map[string]conditions.State{}, map[string]conditions.State{}, map[string]conditions.State{}
	for _, name := range slices.Sorted(maps.Keys(p.members)) {
		m := p.members[name]
		verdict, current := m.verdict(pending[m]), m.live != nil && m.rendering != nil && m.live.hash() == m.hash
		verdict.Message = clip.To(verdict.Message, maxMessageBytes)
		m.row.Counts, m.row.Health, m.row.Reason, m.row.Message = Counts{}, verdict.State, verdict.Reason, ""
		if m.live != nil {
			if m.row.Counts = m.live.Counts; !current {
				m.row.UpdatedReplicas = 0
			}
		}
		if verdict.State != workload.Healthy {
			state := conditions.State{Phase: conditions.Working, Reason: verdict.Reason, Message: verdict.Message}
			if verdict.State == workload.Degraded {
				state.Phase = conditions.Stuck
				failures[name] = state
			}
			if m.live == nil || m.row.Removing {
				unprovisioned[name] = state
			}
			if !m.row.Removing {
				outdated[name] = state
			}
			if all[name] = state; len(all) <= rowsWithMessages {
				m.row.Message = verdict.Message
			}
		}
		if m.drift != nil {
			drifts = append(drifts, *m.drift)
		}
		s.Pools = append(s.Pools, m.row)
		s.add(m.row.Counts)
	}
	for _, stray := range p.strays {
		state := conditions.State{Phase: conditions.Working, Reason: ReasonAwaitingSuccessors, Message: "it is no pool's, and goes once the pools are healthy"}
		all[stray.Object.GetName()], unprovisioned[stray.Object.GetName()] = state, state
	}

	generation := p.req.Owner.Generation
	set := func(kind string, status metav1.ConditionStatus, state conditions.State) {
		conditions.Set(&s.Conditions, conditions.New(kind, status, state.Reason, state.Message), generation, p.now)
	}
	done := conditions.State{Phase: conditions.Settled, Reason: ReasonComplete, Message: fmt.Sprintf("all %d pools", len(p.members))}
	for i, troubles := range []map[string]conditions.State{unprovisioned, outdated} {
		if kind := []string{Provisioned, Updated}[i]; len(troubles) == 0 {
			set(kind, metav1.ConditionTrue, done)
		} else {
			set(kind, metav1.ConditionFalse, summarize(troubles))
		}
	}
	health.SetDrifted(&s.Conditions, drifts, generation, p.now)
	if len(failures) == 0 {
		conditions.Remove(&s.Conditions, Failure)
	} else {
		set(Failure, metav1.ConditionTrue, summarize(failures))
	}

	switch {
	case s.RestoreApproval != "" && len(pending) > 0:
		done = reconcile.AwaitingRestoreApproval(s.RestoreApproval)
	case len(all) > 0:
		done = summarize(all)
	case len(p.members) == 0:
		done = conditions.State{Phase: conditions.Working, Reason: ReasonNoPools, Message: "no node has the label that pools are derived from"}
	case !final:
		done = conditions.State{Phase: conditions.Working, Reason: ReasonProgressing, Message: "the plan is being recorded"}
	default:
		s.CurrentRevision, done.Message = p.revision, done.Message+" run revision "+p.revision
	}
	s.ObservedGeneration = generation
	conditions.SetState(&s.Conditions, done, generation, p.now)
}

// summarize names the pools that hold others up before those that merely wait.
func summarize(states map[string]conditions.State) conditions.State {
	causes := maps.Clone(states)
	maps.DeleteFunc(causes, func(_ string, s conditions.State) bool {
		return s.Reason == ReasonAwaitingTurn || s.Reason == ReasonAwaitingSuccessors
	})
	if len(causes) == 0 {
		causes = states
	}
	return conditions.Summarize(causes)
}

func (m *member) verdict(pending bool) workload.Status {
	waiting := func(reason, message string) workload.Status {
		return workload.Status{State: workload.Progressing, Reason: reason, Message: message}
	}
	switch {
	case m.failure != nil:
		return *m.failure
	case m.offline:
		return workload.Status{State: workload.Unknown, Reason: ReasonOffline, Message: "none of its nodes is Ready"}
	case m.vacant && !m.healthy():
		return waiting(ReasonOffline, "it has no node")
	case m.live == nil:
		return waiting(ReasonProgressing, "its workload is being created")
	case pending:
		return waiting(ReasonProgressing, "its workload is being changed")
	case m.drift != nil && m.drift.Contested:
		return health.OfContest(m.drift)
	case m.drift != nil && m.live.Replicas != m.wanted:
		return waiting(ReasonDriftReported, m.drift.String())
	case m.next > m.wanted:
		return waiting(ReasonAwaitingSuccessors, "it keeps its pods until those in other pools are available")
	case m.row.Removing:
		return waiting(ReasonProgressing, "its workload is being removed")
	case m.closed.Any():
		return waiting(ReasonAwaitingWindow, m.closed.String())
	case m.live.hash() != m.hash:
		return waiting(ReasonAwaitingTurn, "it waits for other pools to be updated")
	}
	return m.live.Health
}

func (c *Counts) add(more Counts) {
	sum := func(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
	*c = Counts{sum(c.Replicas, more.Replicas), sum(c.ReadyReplicas, more.ReadyReplicas), sum(c.AvailableReplicas, more.AvailableReplicas), sum(c.UpdatedReplicas, more.UpdatedReplicas)}
}
