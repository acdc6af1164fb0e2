package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubeconvoy/convoy/internal/closed"
)

// The files named plan*.go are the planner. It reads no cluster and no clock, and
// changes none of its arguments: a pass calls planFromRequest, looks at the clusters
// under that plan, and calls planFromReports with what it found. The revisions
// remember what they have decoded and rendered, so they belong to one goroutine.

// findings are what a pass found out about the world.
type findings struct {
	// reports has one for every row of the status.
	reports reports
	// gates is the answer of the current step's gates. It is Wait if they were not asked.
	gates GateResult
	// checks are the last answers of those in force.
	checks []CheckStatus
	now    time.Time
}

// A planResult is the planner's answer.
type planResult struct {
	// status is complete, but for its conditions and the number of its decision.
	status Status
	// decided says that the status asks something else of a cluster than the stored
	// one, and so must be stored before anything is written.
	decided bool
	// waitsFor is known only once there are reports.
	waitsFor    wait
	transitions []transition
	// closed are the clusters that wait for a window.
	closed closed.Waiting
}

// A planner is the working state of one call of the planner.
type planner struct {
	req       Request
	revisions *revisions
	// steps are those that an attempt takes.
	steps []Step

	findings
	// clusters has each report with its standing, by name.
	clusters map[string]observed

	status      Status
	transitions []transition
	closed      closed.Waiting
}

// storedPlan returns the plan that the request's status holds.
func storedPlan(req Request) planResult {
	status := *req.Status.DeepCopy()
	slices.SortFunc(status.Clusters, compareRows)
	return planResult{status: status}
}

func newPlanner(req Request, revs *revisions, from planResult, found findings) *planner {
	p := &planner{
		req:         req,
		revisions:   revs,
		steps:       req.Spec.steps(),
		findings:    found,
		status:      *from.status.DeepCopy(),
		transitions: slices.Clone(from.transitions),
		closed:      from.closed,
	}
	p.observeStandings()
	return p
}

func (p *planner) result() planResult {
	return planResult{status: p.status, decided: p.decided(), transitions: p.transitions, closed: p.closed}
}

func (p *planner) decided() bool {
	return !sameDecision(&p.status, &p.req.Status, p.req.Spec.Autoscaled)
}

// planFromRequest makes the decisions that follow from the request alone, so that an
// abort or a new spec never waits for a cluster.
func planFromRequest(req Request, revs *revisions) (planResult, error) {
	p := newPlanner(req, revs, planResult{status: req.Status}, findings{})
	if a := p.status.Attempt; a != nil && a.Step < 0 { // Only an edit gives that, and it is used as an index.
		a.Step = 0
	}
	p.status.syncClusterRows(req)
	p.keepReplacedPods()
	p.forgetUndoneInstalls()
	p.applyRestoreApproval()
	p.followSpec()
	p.applyCommands()
	p.applyHookCommands()
	p.syncWorkloadRows()
	err := p.divideJobs()
	return p.result(), err
}

// planFromReports makes the decisions that follow from what was found under the plan
// that planFromRequest returned.
func planFromReports(req Request, revs *revisions, from planResult, found findings) (planResult, error) {
	p := newPlanner(req, revs, from, found)
	p.status.Checks = found.checks
	p.updateInventory()
	hooksMoved := p.recordHookResults()
	if hooksMoved && p.state().underWay() {
		p.status.Attempt.Deadline = Deadline{}
	}
	p.advanceHookRuns()
	p.releaseSurplus()
	p.moveClustersInAndOut()
	p.recordJobRuns()
	if p.state() != stepping {
		// Within a step the shares hold still, or its pods would be a moving target.
		p.takeAutoscaledSizes()
	}
	if err := p.assignOrdinals(); err != nil {
		return planResult{}, err
	}
	if err := p.advanceAttempt(); err != nil {
		return planResult{}, err
	}
	p.planHooks()
	if hooksMoved && p.state().underWay() {
		// The reports are of the wait for the hook, and do not count the pods that follow it.
		p.status.Attempt.Deadline.Remaining = nil
	}
	p.dropNeedlessRestoreApproval()

	decided := p.decided()
	if decided {
		p.withdrawGoodReports()
	}
	return p.assess(decided), nil
}

// reassess returns the same plan with the counts, health and wait of newer findings.
// It decides nothing. If outdated is set, the request asks for another plan, and this
// one is not called complete.
func reassess(req Request, revs *revisions, from planResult, found findings, outdated bool) planResult {
	return newPlanner(req, revs, from, found).assess(outdated)
}

// inPlay returns the stable revision, or nil, and the one that updated pods run.
func (p *planner) inPlay() (stable, update *revision) { return p.revisions.inPlay(&p.status) }

func (r *revisions) inPlay(s *Status) (stable, update *revision) {
	stable = r.get(s.StableRevision)
	if s.Attempt != nil {
		update = r.get(s.Attempt.Revision)
	}
	return stable, cmp.Or(update, stable, r.wanted)
}
