package rollout

import "slices"

// followSpec points the attempt at the spec's revision.
func (p *planner) followSpec() {
	s, wanted := &p.status, p.revisions.wanted
	if s.StableRevision != "" && p.revisions.get(s.StableRevision) == nil {
		p.loseStable()
	}
	var attempted *revision
	if s.Attempt != nil {
		attempted = p.revisions.get(s.Attempt.Revision)
	}
	hasRevisionToStayAt := attempted != nil || s.Attempt == nil && s.StableRevision != ""

	switch {
	case wanted.name == s.StableRevision && s.Attempt != nil:
		p.cancel()
	case wanted.name == s.StableRevision:
		s.revokeGrants() // Without an attempt, only an edited status has any.
	case attempted == wanted:
	case attempted != nil && !p.changesSomePod(attempted, wanted):
		p.amend()
	case p.req.Spec.Paused && hasRevisionToStayAt:
	default:
		p.start()
	}
}

func (p *planner) changesSomePod(from, to *revision) bool {
	return slices.ContainsFunc(p.req.Clusters, func(c Cluster) bool { return changesPods(from, to, c) })
}

// applyCommands carries out an abort, a promotion or a retry that names the attempt.
func (p *planner) applyCommands() {
	a, commands := p.status.Attempt, p.req.Commands
	switch {
	case a == nil:
	case p.state().underWay() && commands.Abort == a.ID:
		p.abort(ReasonAborted, "aborted on request")
	case p.state().underWay() && !a.SkipsSteps && commands.Approve == a.ApprovalOfAll() && commands.Retry != a.ID:
		p.skipSteps()
	case p.state() == aborted && commands.Retry == a.ID:
		// The abort deleted the runs that had not ended.
		p.retryJobRuns(Failed, notEnded)
		p.start()
	case commands.Retry == a.ID:
		p.retryJobRuns(Failed)
		p.renew()
	}
}
