package rollout

import (
	"fmt"
	"strings"
)

// This file has every change of an attempt's ID, revision, phase or step, and of the
// stable revision. docs/rollout.md draws them.

// attemptState is where an attempt stands. The status stores it as a phase and a step.
type attemptState string

const (
	// noAttempt is a fleet that is to run the stable revision.
	noAttempt attemptState = "none"
	// starting attempts have yet to see which clusters the revision changes.
	starting attemptState = "starting"
	// stepping attempts are at one of the spec's steps.
	stepping attemptState = "stepping"
	// delivering attempts update all pods, and have taken no step: there are none, or
	// no cluster has pods to try the revision against.
	delivering attemptState = "delivering"
	// promoting attempts update all pods after their steps.
	promoting attemptState = "promoting"
	aborted   attemptState = "aborted"
)

func stateOf(a *Attempt) attemptState {
	switch {
	case a == nil:
		return noAttempt
	case a.Phase == Aborted:
		return aborted
	case a.Phase == Stepping && a.Step == 0:
		return starting
	case a.Phase == Stepping:
		return stepping
	case a.Step == 0:
		return delivering
	}
	return promoting
}

// takesSteps reports whether the attempt updates only what its steps allow.
func (s attemptState) takesSteps() bool { return s == starting || s == stepping }

// updatesAllPods reports whether the attempt is past its steps, or needs none.
func (s attemptState) updatesAllPods() bool { return s == delivering || s == promoting }

func (s attemptState) underWay() bool { return s.takesSteps() || s.updatesAllPods() }

func (p *planner) state() attemptState { return stateOf(p.status.Attempt) }

// A transition is one change of the attempt, for the pass to log.
type transition struct {
	name     string
	from, to attemptState
	// attempt is as the transition left it or, if it ended, as it was.
	attempt Attempt
	// approval is the one that it took, or nil.
	approval *Approval
}

// replaceAttempt makes a transition to next, which is nil if the attempt ends.
func (p *planner) replaceAttempt(name string, next *Attempt) {
	t := transition{name: name, from: stateOf(p.status.Attempt), to: stateOf(next)}
	if next != nil {
		t.attempt = *next
	} else if p.status.Attempt != nil {
		t.attempt = *p.status.Attempt
	}
	p.transitions = append(p.transitions, t)
	p.status.Attempt = next
}

// start begins an attempt at the spec's revision, in place of any other.
func (p *planner) start() {
	wanted := p.revisions.wanted.name
	undoes := p.status.wasRecentlyStable(wanted, p.req.Spec.FastUndoRevisions)
	p.replaceAttempt("start", &Attempt{ID: p.newAttemptID(), Revision: wanted, Phase: Stepping, SkipsSteps: undoes})
	p.status.Checks = nil
	p.status.revokeGrants()
	p.retryHookRuns()
	for i := range p.status.Clusters {
		// An unreachable cluster keeps its counts, and would show another revision's pods as updated.
		row := &p.status.Clusters[i]
		row.UpdatedReplicas = 0
		for j := range row.Workloads {
			row.Workloads[j].UpdatedReplicas = 0
		}
	}
}

// amend moves the attempt to the spec's revision, which has the same pods. So the
// steps do not start over, and an abort is not lifted.
func (p *planner) amend() {
	next := *p.status.Attempt
	p.carryOverHookRuns(p.revisions.get(next.Revision), p.revisions.wanted)
	next.Revision = p.revisions.wanted.name
	p.replaceAttempt("amend", &next)
}

// enterStep puts the attempt at a step, counted from 1.
func (p *planner) enterStep(step int32) {
	next := *p.status.Attempt
	next.Phase, next.Step = Stepping, step
	p.replaceAttempt("enterStep", &next)
}

// skipSteps lets an attempt pass over the rest of the spec's steps, on request.
func (p *planner) skipSteps() {
	next := *p.status.Attempt
	next.SkipsSteps = true
	p.replaceAttempt("skipSteps", &next)
	p.noteApproval(Approval{Step: next.Step, All: true})
}

// noteApproval is for the transition that was just made.
func (p *planner) noteApproval(approval Approval) {
	p.transitions[len(p.transitions)-1].approval = &approval
}

// promote lets all pods move to the attempt's revision.
func (p *planner) promote() {
	next := *p.status.Attempt
	next.Phase = Promoting
	p.replaceAttempt("promote", &next)
}

// complete makes the attempt's revision the stable one.
func (p *planner) complete() {
	p.status.StableRevision = p.status.Attempt.Revision
	p.replaceAttempt("complete", nil)
	p.status.Checks = nil
	p.status.revokeGrants()
}

// abort sends every cluster back to the stable revision.
func (p *planner) abort(reason, message string) {
	a := p.status.Attempt
	p.replaceAttempt("abort", &Attempt{ID: a.ID, Revision: a.Revision, Step: a.Step, Phase: Aborted, Reason: reason, Message: message})
	p.status.revokeGrants()
}

// cancel ends the attempt, because the spec is back at the stable revision.
func (p *planner) cancel() {
	p.replaceAttempt("cancel", nil)
	p.status.Checks = nil
	p.status.revokeGrants()
}

// renew gives the attempt a full deadline again. Its ID changes, so that the command
// which asked for that works only once.
func (p *planner) renew() {
	next := *p.status.Attempt
	next.ID, next.Deadline = p.newAttemptID(), Deadline{}
	p.replaceAttempt("renew", &next)
	p.retryHookRuns()
}

// recoverStable names the stable revision of a status that had none.
func (p *planner) recoverStable(name string) {
	p.status.StableRevision = name
	p.replaceAttempt("recoverStable", p.status.Attempt)
}

// loseStable drops the name of a stable revision that the hub no longer has.
func (p *planner) loseStable() {
	p.status.StableRevision = ""
	p.replaceAttempt("loseStable", p.status.Attempt)
}

// forgetRevisions drops all that the status says about revisions, but for an abort:
// to forget that would release the aborted revision again.
func (p *planner) forgetRevisions() {
	p.status.StableRevision = ""
	var kept *Attempt
	if stateOf(p.status.Attempt) == aborted {
		kept = p.status.Attempt
	}
	p.replaceAttempt("forgetRevisions", kept)
	p.status.revokeGrants()
}

// recoverAbort puts back an abort that the status has lost.
func (p *planner) recoverAbort(attempt *Attempt, stableRevision string) {
	p.status.StableRevision = stableRevision
	p.replaceAttempt("recoverAbort", attempt)
}

// finalize drops the revisions of an owner that is being deleted.
func (p *planner) finalize() {
	p.status.StableRevision = ""
	p.replaceAttempt("finalize", nil)
	p.status.revokeGrants()
}

// newAttemptID never repeats for one owner, since decision numbers only rise.
func (p *planner) newAttemptID() string {
	name := p.revisions.wanted.name
	hash := name[strings.LastIndex(name, "-")+1:]
	return fmt.Sprintf("%.5s-%d", hash, p.req.Status.Decision+1)
}

// revokeGrants takes back all that an attempt allowed the clusters.
func (s *Status) revokeGrants() {
	for i := range s.Clusters {
		s.Clusters[i].revokeGrant()
	}
}

func (c *ClusterStatus) revokeGrant() {
	c.Canary, c.Weight, c.Promoted, c.Overdue = 0, nil, false, false
	for i := range c.Workloads {
		c.Workloads[i].Canary, c.Workloads[i].Promoted = 0, false
	}
}

// knowsWhatRuns reports whether the status names a revision that the fleet is to run.
func (s *Status) knowsWhatRuns() bool {
	return s.StableRevision != "" || stateOf(s.Attempt).underWay()
}
