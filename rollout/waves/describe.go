package waves

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/steps"
	"github.com/kubeconvoy/convoy/rollout"
)

// These keep the status of a large, failing fleet small.
const (
	rowsWithMessages = 10
	clustersNamed    = 3
	maxMessageBytes  = 512
)

// describe fills in the rows and the conditions.
func (p *planner) describe() {
	a := p.attempt()
	a.Approval = ""
	if p.needsApproval() {
		a.Approval = steps.Approval(a.ID, a.Step)
	}

	p.next.Clusters = nil
	messages := 0
	for _, m := range p.members {
		m.row.Reason, m.row.Message = p.explain(m)
		row := m.row
		if row.Message != "" {
			messages++
		}
		if messages > rowsWithMessages {
			row.Message = ""
		}
		p.next.Clusters = append(p.next.Clusters, row)
	}
	slices.SortFunc(p.next.Clusters, func(a, b ClusterStatus) int { return cmp.Compare(a.Name, b.Name) })

	p.next.ObservedGeneration = p.Owner.Generation
	conditions.SetState(&p.next.Conditions, p.state(), p.Owner.Generation, p.now)
}

func (p *planner) explain(m *member) (reason, message string) {
	switch {
	case p.done(m):
		return "", ""
	case !p.hasTurn(m) && !m.unfinished():
		return ReasonAwaitingTurn, ""
	case m.Version != m.row.Version:
		return rollout.ReasonProgressing, "it is about to start"
	}
	return cmp.Or(m.State.Reason, rollout.ReasonProgressing), clip.To(cmp.Or(m.State.Message, "it has not settled"), maxMessageBytes)
}

// state says in one line where the fleet stands.
func (p *planner) state() conditions.State {
	a, failed, atWork, done := p.attempt(), p.those(p.failed), p.those(p.atWork), len(p.those(p.done))
	working := func(reason, message string) conditions.State {
		return conditions.State{Phase: conditions.Working, Reason: reason, Message: p.position() + ": " + message}
	}
	stuck := func(reason, message string) conditions.State {
		return conditions.State{Phase: conditions.Stuck, Reason: reason, Message: message}
	}
	advice := "; change the version, or retry attempt " + a.ID

	switch {
	case a.Phase == rollout.Aborted && (done < len(p.members) || a.Reason == rollout.ReasonGateFailed):
		return stuck(a.Reason, fmt.Sprintf("%s is aborted (%s), and stays in the %d clusters that got it", p.Version, a.Message, len(p.those(p.hasTurn)))+advice)
	case done == len(p.members) && a.Phase != rollout.Stepping:
		return conditions.State{Phase: conditions.Settled, Reason: rollout.ReasonComplete, Message: fmt.Sprintf("all %d clusters have %s", done, p.Version)}
	case p.overBudget():
		return stuck(ReasonTooManyFailures, p.position()+" has stopped: "+name(failed)+advice)
	case p.provesNothing && len(failed) > 0:
		return stuck(rollout.ReasonNoClusterForStep, p.position()+" has no cluster left to try: "+name(failed)+advice)
	case p.provesNothing:
		return stuck(rollout.ReasonNoClusterForStep, p.position()+" matches no cluster that can settle, and the version has not been tried in any")
	case len(atWork) > 0:
		return working(rollout.ReasonProgressing, name(atWork))
	case done+len(failed) == len(p.members) && a.Phase != rollout.Stepping:
		return stuck(failed[0].row.Reason, "all others are done: "+name(failed)+advice)
	case p.Spec.Paused:
		return working(rollout.ReasonPaused, "it is paused")
	case p.closed.Any():
		return working(rollout.ReasonAwaitingWindow, p.closed.String())
	case p.soakLeft() > 0:
		return working(rollout.ReasonSoaking, "soaking until "+p.now.Add(p.soakLeft()).UTC().Format(time.RFC3339))
	case a.AvailableSince != nil && !p.gatesPass():
		return working(rollout.ReasonAwaitingGate, "waiting for "+cmp.Or(p.gates.Message, "its gates"))
	case a.AvailableSince != nil && p.needsApproval():
		return working(rollout.ReasonAwaitingApproval, "waiting for approval "+a.Approval)
	}
	return working(rollout.ReasonProgressing, "moving to "+p.Version)
}

func (p *planner) position() string {
	if a := p.attempt(); a.Phase == rollout.Stepping {
		return fmt.Sprintf("wave %d of %d", a.Step, len(p.Spec.Waves))
	}
	return "promotion"
}

func name(members []*member) string {
	var first []string
	for _, m := range members[:min(len(members), clustersNamed)] {
		first = append(first, m.Name+": "+m.row.Message)
	}
	return clip.List(first, len(members), "; ")
}
