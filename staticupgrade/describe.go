package staticupgrade

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/clip"
)

const (
	// maxMessages is how many rows have a message.
	maxMessages     = 10
	maxMessageBytes = 1000
)

// waitsFor says what stands between a node's attempt and its success.
func (m *member) waitsFor() (reason, message string) {
	w := m.worker()
	switch {
	case m.err != nil:
		return ReasonCallFailed, m.err.Error()
	case !m.NodeReady:
		return ReasonOffline, "the node is offline"
	case m.Worker != nil && (w == nil || m.is(Pending)):
		return ReasonProgressing, "the last worker is being removed"
	case w != nil && waitOf(w) != "":
		return ReasonProgressing, "the worker has not started: " + waitOf(w)
	case m.Pod == nil:
		return ReasonPodMissing, "there is no mirror pod"
	case m.is(Pending):
		return ReasonProgressing, "it waits for a slot"
	case w == nil:
		return ReasonProgressing, "the worker is being created"
	case m.upgraded() && !m.PodReady:
		return ReasonPodNotReady, "the new pod is not Ready"
	case w.Status.Phase == corev1.PodSucceeded:
		return ReasonProgressing, "the worker succeeded, but the mirror pod is still the old one"
	}
	return ReasonProgressing, "worker " + w.Name + " has not ended"
}

// describe returns the new status.
func (p *planner) describe() Status {
	s, sum := *p.next.DeepCopy(), p.Info.Summary()
	s.TotalNodes, s.ReadyNodes, s.UpdatedNodes, s.UpdatedReadyNodes = sum.Total, sum.Ready, sum.Upgraded, sum.UpgradedReady
	for i := range p.members {
		m := &p.members[i]
		if m.row == nil {
			continue
		}
		if m.Pod == nil && m.Selected {
			s.TotalNodes++
		}
		row := *m.row
		if row.Phase != Failed {
			row.Reason, row.Message = m.waitsFor()
		}
		s.Nodes = append(s.Nodes, row)
	}
	p.conclude(&s)
	return s
}

// conclude sets the conditions from the rows, and then cuts the rows' messages down.
func (p *planner) conclude(s *Status) {
	s.ObservedGeneration = p.owner.Generation
	state := p.state(s)
	conditions.SetState(&s.Conditions, state, s.ObservedGeneration, p.Now)
	updated := conditions.New(Updated, metav1.ConditionFalse, state.Reason, fmt.Sprintf("%d of %d nodes run %s and are Ready", s.UpdatedReadyNodes, s.TotalNodes, s.Hash))
	if s.UpdatedReadyNodes == s.TotalNodes && len(s.Nodes) == 0 {
		updated.Status = metav1.ConditionTrue
	}
	conditions.Set(&s.Conditions, updated, s.ObservedGeneration, p.Now)

	for i := range s.Nodes {
		message := &s.Nodes[i].Message
		if *message = clip.To(*message, maxMessageBytes); i >= maxMessages {
			*message = ""
		}
	}
}

// state names the gravest thing that is wrong, or else what the upgrade waits for.
func (p *planner) state(s *Status) conditions.State {
	first := map[NodePhase]*NodeStatus{}
	for i := range s.Nodes {
		if row := &s.Nodes[i]; first[row.Phase] == nil {
			first[row.Phase] = row
		}
	}
	if row := first[Failed]; row != nil {
		state := conditions.State{Phase: conditions.Stuck, Reason: row.Reason, Message: fmt.Sprintf(
			"node %s failed: %s; correct the template, or retry attempt %s", row.Name, clip.To(row.Message, maxMessageBytes), row.Attempt)}
		if first[Upgrading] != nil {
			state.Phase = conditions.Working
		}
		return state
	}
	if i := slices.IndexFunc(p.members, func(m member) bool { return m.err != nil }); i >= 0 {
		return working(ReasonCallFailed, fmt.Sprintf("node %s: %v", p.members[i].Name, p.members[i].err))
	}
	if row := first[Upgrading]; row != nil {
		return working(row.Reason, fmt.Sprintf("upgrading node %s: %s", row.Name, clip.To(row.Message, maxMessageBytes)))
	}

	outdated := func(m *member) bool { return m.UpgradeNeeded || m.row != nil }
	onDemand := p.spec.Strategy == OnDemand
	if nodes := p.list(outdated); nodes != "" && p.spec.Paused {
		return working(ReasonPaused, "paused before "+nodes)
	}
	if nodes := p.list((*member).clearing); nodes != "" {
		return working(ReasonProgressing, "the last worker is being removed from "+nodes)
	}
	if nodes := p.list(func(m *member) bool { return m.NodeReady && !m.PodReady }); nodes != "" {
		return working(ReasonPodNotReady, "the pod is not Ready on "+nodes)
	}
	if nodes := p.list(func(m *member) bool { return m.NotOwned }); nodes != "" {
		return conditions.State{Phase: conditions.Stuck, Reason: ReasonNotOwned, Message: "adoption is off, and another owner last upgraded " + nodes}
	}
	if nodes := p.list(func(m *member) bool { return !m.NodeReady && (p.isCasualty(m) || outdated(m) && !onDemand) }); nodes != "" {
		return working(ReasonOffline, "waiting for offline "+nodes)
	}
	switch nodes := p.list(outdated); {
	case p.closed.Any():
		return working(ReasonAwaitingWindow, "node "+p.closed.String())
	case nodes != "" && !onDemand && p.list(p.restarts) != "":
		return working(ReasonPodNotReady, "the pod has lately restarted on "+p.list(p.restarts))
	case nodes != "" && !onDemand:
		return working(ReasonProgressing, "about to upgrade "+nodes)
	case len(p.work.Delete) > 0:
		return working(ReasonProgressing, "the last worker is being removed from "+nodesOf(p.work.Delete))
	case len(p.work.Offer)+len(p.work.Withdraw) > 0:
		return working(ReasonProgressing, "the offer is being changed on "+nodesOf(slices.Concat(p.work.Offer, p.work.Withdraw)))
	case p.Status.Hash != p.hash: // The last one's payload goes in the next pass.
		return working(ReasonProgressing, "template "+p.hash+" is being recorded")
	case nodes != "":
		return conditions.State{Phase: conditions.Settled, Reason: ReasonUpgradeAvailable, Message: "an upgrade is available to " + nodes + p.describeOthersOffers()}
	case s.TotalNodes == 0:
		return conditions.State{Phase: conditions.Settled, Reason: ReasonNoNodes, Message: fmt.Sprintf("no selected node runs a static pod %s/%s", s.PodNamespace, s.PodName)}
	}
	return conditions.State{Phase: conditions.Settled, Reason: ReasonComplete, Message: fmt.Sprintf("all %d nodes run %s", s.TotalNodes, s.Hash)}
}

func working(reason, message string) conditions.State {
	return conditions.State{Phase: conditions.Working, Reason: reason, Message: message}
}

// list names the first of the selected members that match, and counts the others.
func (p *planner) list(match func(*member) bool) string {
	var first string
	var n int
	for i := range p.members {
		if m := &p.members[i]; m.Selected && (m.Pod != nil || m.row != nil) && match(m) {
			if n++; n == 1 {
				first = m.Name
			}
		}
	}
	return someNodes(first, n)
}

// nodesOf names the node of the first of one or more pods, and counts the others.
func nodesOf(pods []*corev1.Pod) string { return someNodes(pods[0].Spec.NodeName, len(pods)) }

func someNodes(first string, n int) string {
	if n == 0 {
		return ""
	}
	return "node " + clip.List([]string{first}, n, " ")
}
