package rollout

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/clip"
)

// A wait is what stands between a rollout and Ready.
type wait struct {
	cause cause
	// troubles are the clusters that are not healthy, whatever the cause.
	troubles troubles
	// soakLeft is positive during a soak, and deadlineCheck while the deadline runs:
	// it is when that next needs a pass.
	soakLeft, deadlineCheck time.Duration
	// abortedSecrets have kept the data of an aborted attempt.
	abortedSecrets []string
	// gate is what the gate that holds the step said.
	gate string
	// abandoned counts the parts of the spec's Job that will never be done.
	abandoned int32
	// unjudged has the kinds of companion whose health nothing could tell.
	unjudged []string
	// pruning is the first cluster in which an unwanted object is slow to go.
	pruning trouble
	// hook is the first cluster with a hook that holds nothing, and is not done.
	hook trouble
	// drifts are left in place, in the order of the rows.
	drifts []apply.Drift
	// undrainable has the clusters in which the disruption budget allows no eviction.
	undrainable []string
	// writtenOff has the clusters that failed over, and are yet to be cleaned up.
	writtenOff []string
	// silent has the other clusters that do not answer, and are not gone.
	silent []string
	// lostHook is a cluster that does not answer, and was running a fleet hook.
	lostHook string
}

// cause is the one thing that the conditions tell. Where several hold, it is the
// first in this list.
type cause int

const (
	causeRestoreApproval cause = iota + 1
	causeRollingBack
	causeRolledBack
	causeDeadlineExceeded
	causeNoClusterForStep
	causeJobAbandoned
	causeClusterDegraded
	causePaused
	causeSoaking
	causeGate
	causeApproval
	causeWindow
	causeClusterNotReady
	causeNextPass
	causeNone
)

// assess puts the reports into the rows, and finds what the rollout waits for. An
// outdated plan is about to be replaced, so it always waits for another pass.
func (p *planner) assess(outdated bool) planResult {
	for i := range p.status.Clusters {
		row := &p.status.Clusters[i]
		row.record(p.clusters[row.Name])
	}
	p.status.addUp()

	w := wait{
		troubles:       p.troubles(observed.healthy),
		soakLeft:       p.soakLeft(),
		gate:           p.gates.Message,
		abandoned:      p.abandonedJobRuns(),
		abortedSecrets: p.abortedSecrets(),
		unjudged:       p.unjudgedKinds(),
		undrainable:    p.undrainableClusters(),
	}
	for _, row := range p.status.Clusters {
		c := p.clusters[row.Name]
		w.drifts = append(w.drifts, c.drifts...)
		if p.isWrittenOff(&row) {
			w.writtenOff = append(w.writtenOff, row.Name)
		} else if c.isSilent() {
			w.silent = append(w.silent, row.Name)
		}
		runsHere := func(run HookRun) bool { return run.running() && run.Cluster == row.Name }
		if c.isSilent() && slices.ContainsFunc(p.status.Hooks, runsHere) {
			w.lostHook = row.Name
		}
		if w.hook.cluster == "" && c.hookNote != "" {
			w.hook = trouble{cluster: row.Name, message: clip.To(c.hookNote, maxMessageBytes)}
		}
		if w.pruning.cluster == "" && c.pruningAwaits != "" {
			w.pruning = trouble{cluster: row.Name, message: clip.To(c.pruningAwaits, maxMessageBytes)}
		}
	}
	if a := p.status.Attempt; a != nil {
		a.Approval = ""
		if p.needsApproval() {
			a.Approval = a.approvalToken()
		}
		if a.Deadline.RunningSince != nil {
			w.deadlineCheck = p.deadlineNeedsPassIn()
		}
	}
	w.cause = p.causeOf(w, outdated)

	result := p.result()
	result.waitsFor = w
	return result
}

func (p *planner) causeOf(w wait, outdated bool) cause {
	a := p.status.Attempt
	underWay := a != nil
	podsAvailable := underWay && a.AvailableSince != nil
	atWantedRevision := p.status.StableRevision == p.revisions.wanted.name
	// A first delivery goes ahead while paused, so its troubles are what it waits for.
	heldByPause := p.req.Spec.Paused && !atWantedRevision && (!underWay || a.Step > 0 || w.troubles.none())

	switch {
	case p.status.RestoreApproval != "" && p.hasWrites():
		return causeRestoreApproval
	case p.state() == aborted && !p.isRolledBack():
		return causeRollingBack
	case p.state() == aborted:
		return causeRolledBack
	case underWay && a.Deadline.RunningSince != nil && p.deadlineLeft() <= 0:
		return causeDeadlineExceeded
	case underWay && !podsAvailable && !p.someClusterIsGranted() && p.stepCanRunNoPod():
		return causeNoClusterForStep
	case !underWay && w.abandoned > 0:
		return causeJobAbandoned
	case w.troubles.worst.State == workload.Degraded && (!underWay || len(p.excused()) == 0):
		return causeClusterDegraded
	case heldByPause:
		return causePaused
	case w.soakLeft > 0:
		return causeSoaking
	case podsAvailable && !p.gatesPass():
		return causeGate
	case podsAvailable && p.needsApproval():
		return causeApproval
	case p.closed.Any() && len(p.withStanding(updating)) == 0:
		return causeWindow
	case !w.troubles.none():
		return causeClusterNotReady
	case !atWantedRevision || outdated:
		return causeNextPass
	}
	return causeNone
}

// isRolledBack reports whether every cluster that is left is healthy at the stable revision.
func (p *planner) isRolledBack() bool {
	for _, row := range p.status.Clusters {
		if c := p.clusters[row.Name]; !c.healthy() && c.standing != gone {
			return false
		}
	}
	return p.status.StableRevision != ""
}

func (p *planner) someClusterIsGranted() bool {
	for row, c := range p.staying() {
		if row.granted() && c.standing != gone {
			return true
		}
	}
	return false
}

func (p *planner) abortedSecrets() []string {
	updated, unchanged := sets.New[string](), sets.New[string]()
	for _, c := range p.clusters {
		updated.Insert(c.updatedSecrets...)
		unchanged.Insert(c.unchangedSecrets...)
	}
	return sets.List(updated.Difference(unchanged))
}

func (p *planner) unjudgedKinds() []string {
	kinds := sets.New[string]()
	for _, c := range p.clusters {
		kinds.Insert(c.unjudged...)
	}
	return sets.List(kinds)
}
