package rollout

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/steps"
)

// advanceAttempt takes an attempt that is under way as far as the reports allow.
func (p *planner) advanceAttempt() error {
	if !p.state().underWay() {
		return nil
	}
	if name := p.findStableRevision(); name != "" {
		p.recoverStable(name)
		return p.divideJobs()
	}

	if message := p.failedHook(); message != "" {
		p.abort(ReasonHookFailed, message)
		return nil
	}
	if p.gates.Verdict == Fail {
		p.abort(ReasonGateFailed, describePosition(p.status.Attempt, len(p.steps))+" failed "+p.gates.Message)
		return nil
	}

	p.chooseStep()
	grants, err := p.grantStep()
	if err != nil {
		return err
	}
	a := p.status.Attempt
	switch {
	case grants.changed:
		// The reports are about the grants before. Whether the clusters meet the new
		// ones, and how long that takes, is for the next pass to find.
		a.resetTimers()
	case grants.withheld || !p.stepIsReached(grants.asksForPods):
		a.AvailableSince = nil
		p.enforceDeadline()
	case p.state().updatesAllPods() && p.awaitsFleetHooks():
		p.enforceDeadline() // The hook's cluster may be excused, and the hook is not.
	case p.state().updatesAllPods():
		return p.completeWhenDue()
	default:
		return p.passStepWhenDue()
	}
	return nil
}

// chooseStep settles which step the attempt is at, given today's spec and clusters.
func (p *planner) chooseStep() {
	a, lastStep := p.status.Attempt, int32(len(p.steps))
	switch state := stateOf(a); {
	case lastStep == 0 || a.Step == 0 && !p.hasPodsToTryAgainst():
		// Such an attempt stays at step 0, so that a cluster which answers late, and
		// turns out to run something else, still brings the steps back.
		if state.takesSteps() {
			p.promote()
		}
	case a.SkipsSteps && int(a.Step) <= len(p.req.Spec.Steps) && state != promoting:
		p.passOverSteps()
	case state == starting || state == delivering:
		p.enterStep(1)
	case state == stepping && a.Step > lastStep: // Steps were removed from the spec.
		p.enterStep(lastStep)
	}
}

// passOverSteps goes straight to the promotion, or for blue-green to the switch, without
// which requests would go to pods that are being replaced.
func (p *planner) passOverSteps() {
	p.enterStep(int32(len(p.steps)))
	if p.req.Spec.BlueGreen == nil {
		p.promote()
	}
	p.status.Attempt.resetTimers()
}

// hasPodsToTryAgainst is false for a first delivery, and for one that changes no pod.
func (p *planner) hasPodsToTryAgainst() bool {
	for _, c := range p.affectedClusters() {
		if !p.row(c.Name).Promoted {
			return true
		}
	}
	return false
}

// stepIsReached reports whether every cluster that is not excused is at its target.
// The budget excuses clusters, never the revision: if updated pods are asked for,
// then some cluster must have them.
func (p *planner) stepIsReached(asksForPods bool) bool {
	excused := p.excused()
	var someAtTarget, someRunsUpdate bool
	for row, c := range p.staying() {
		asksForPods = asksForPods || row.granted()
		switch {
		case c.standing == atTarget:
			someAtTarget = true
			someRunsUpdate = someRunsUpdate || row.granted()
		case c.standing != gone && !excused.Has(row.Name):
			return false
		}
	}
	if asksForPods {
		return someRunsUpdate
	}
	return someAtTarget
}

// passStepWhenDue is where a step passes: it is reached, and has had its soak, its
// gates and its approval.
func (p *planner) passStepWhenDue() error {
	a := p.status.Attempt
	p.stopDeadline()
	p.notePodsAvailable()
	if p.soakLeft() > 0 || !p.gatesPass() || p.needsApproval() || p.req.Spec.Paused {
		return nil
	}

	a.resetTimers()
	wasApproved := p.step().Approval
	if int(a.Step) < len(p.steps) {
		p.enterStep(a.Step + 1)
	} else {
		p.promote()
	}
	if wasApproved {
		p.noteApproval(Approval{Step: a.Step})
	}
	p.takeAutoscaledSizes()
	p.followAutoscalersDown()
	_, err := p.grantStep()
	return err
}

// notePodsAvailable stores when a step, or a promotion, first had all its pods.
func (p *planner) notePodsAvailable() {
	if a := p.status.Attempt; a.AvailableSince == nil {
		p.gates = GateResult{} // They were asked about some of the pods, and must pass on all.
		a.AvailableSince = steps.SoakStart(p.now)
	}
}

// completeWhenDue ends a promotion that has reached every cluster, once its checks have
// passed on all its pods. While paused it waits, because an abort is possible only until then.
func (p *planner) completeWhenDue() error {
	p.stopDeadline()
	if len(checksInForce(p.status.Attempt, p.steps)) > 0 {
		p.notePodsAvailable()
	}
	if !p.gatesPass() || p.req.Spec.Paused && len(p.affectedClusters()) > 0 {
		return nil
	}
	p.complete()
	return p.divideJobs()
}

// findStableRevision returns, for a status that names none, the revision that all
// clusters run, if the history has it.
func (p *planner) findStableRevision() string {
	if p.status.StableRevision != "" {
		return ""
	}
	running := sets.New[string]()
	for row, c := range p.staying() {
		if row.Promoted || c.runs == runsUpdate || c.runs == runsOther {
			running.Insert(c.revision)
		}
	}
	if len(running) != 1 {
		return ""
	}
	name, _ := running.PopAny()
	if name == p.status.Attempt.Revision || p.revisions.get(name) == nil {
		return ""
	}
	return name
}

func (p *planner) step() Step { return currentStep(p.status.Attempt, p.steps) }

// currentStep returns the zero step if the attempt, which may be nil, is at none.
func currentStep(a *Attempt, steps []Step) Step {
	if stateOf(a) != stepping || a.Step < 1 || int(a.Step) > len(steps) {
		return Step{}
	}
	return steps[a.Step-1]
}

// approvalToken is the value that approves the attempt's current step, and no other.
func (a *Attempt) approvalToken() string { return steps.Approval(a.ID, a.Step) }

func (a *Attempt) resetTimers() { a.AvailableSince, a.Deadline = nil, Deadline{} }

func (p *planner) needsApproval() bool {
	return p.step().Approval && p.req.Commands.Approve != p.status.Attempt.approvalToken()
}

func (p *planner) gatesPass() bool {
	return len(p.step().Gates)+len(checksInForce(p.status.Attempt, p.steps)) == 0 || p.gates.Verdict == Pass
}

// soakLeft returns how much longer a step that is soaking has to.
func (p *planner) soakLeft() time.Duration {
	if p.status.Attempt == nil {
		return 0
	}
	return steps.SoakLeft(p.status.Attempt.AvailableSince, p.step().SoakSeconds, p.now)
}
