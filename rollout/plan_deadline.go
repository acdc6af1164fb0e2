package rollout

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/internal/amount"
)

const (
	defaultDeadlineSeconds = 600
	maxLastStretchSeconds  = 30
)

// The deadline is a stopwatch, which each new low of the remaining work sets back to 0.
// Its last stretch runs only from a pass that was there to see it begin. So a controller
// that was down for the whole deadline first makes the writes that were left to it, and
// sees what they bring, before it judges.

// enforceDeadline runs the progress deadline of a step that is not reached. When it is
// up, the late clusters spend the failure budget, or else the attempt is rolled back
// if the spec says so.
func (p *planner) enforceDeadline() {
	var remaining int64
	var answered int32
	var waitsForPods, replacesPods bool
	for row, c := range p.staying() {
		replacesPods = replacesPods || p.replacesPods(row, c)
		if c.answered() {
			answered++
			remaining += int64(c.move.Remaining)
			waitsForPods = waitsForPods || c.standing != atTarget
		}
	}
	a := p.status.Attempt
	if !waitsForPods || p.req.Spec.Paused || p.status.RestoreApproval != "" || p.fleetHookIsOutOfReach() {
		p.stopDeadline()
		return
	}
	a.Deadline.run(amount.Clamp(remaining), answered, p.now)
	if p.workHasGrown() {
		a.Deadline.Remaining = nil
	}
	if !p.inLastStretch() && p.untilLastStretch() <= 0 {
		p.beginLastStretch()
	}

	// A first delivery has nothing to go back to, and may yet come up.
	canGoBack := p.status.StableRevision != "" || replacesPods
	switch {
	case p.deadlineLeft() > 0:
	case p.excuseLateClusters():
		a.Deadline = Deadline{}
	case !p.req.Spec.AutoRollback || !canGoBack:
	case p.deadlineLeft() < -p.req.Spec.lastStretch() && (p.decided() || p.hasUntriedWrites()):
		p.beginLastStretch() // The controller was down for the last stretch too.
	default:
		p.abort(ReasonProgressDeadlineExceeded, describeMissedDeadline(a, &p.req.Spec, p.troubles(observed.isAtTarget)))
	}
}

// workHasGrown reports whether this pass asks for more of the new revision than the last,
// so that lows from before do not compare: a promoted cluster has grown, or a Job may start.
func (p *planner) workHasGrown() bool {
	stored := rowsByName(p.req.Status.Clusters)
	return slices.ContainsFunc(p.status.Clusters, func(row ClusterStatus) bool {
		was := stored[row.Name]
		grown := row.Promoted && !p.req.Spec.Autoscaled && row.size() > was.size()
		return grown || !slices.Equal(row.Jobs, was.Jobs) || !slices.EqualFunc(row.Workloads, was.Workloads, sameWorkloadAssignment)
	})
}

// hasUntriedWrites leaves out the clusters that failed a write in the last pass.
func (p *planner) hasUntriedWrites() bool {
	return slices.ContainsFunc(p.status.Clusters, func(row ClusterStatus) bool {
		return len(p.clusters[row.Name].writes) > 0 && row.Reason != ReasonCallFailed && row.Reason != ReasonUnreachable
	})
}

// excuseLateClusters marks those that are still updating as overdue, if the budget
// covers them all, and reports whether it did.
func (p *planner) excuseLateClusters() bool {
	late, spent := p.withStanding(updating), p.withStanding(failed, unreachable)
	if len(late) == 0 || len(spent)+len(late) > p.failureBudget() {
		return false
	}
	for name := range late {
		p.row(name).Overdue = true
	}
	p.observeStandings()
	return true
}

func (s *Spec) progressDeadline() time.Duration {
	return seconds(cmp.Or(s.ProgressDeadlineSeconds, defaultDeadlineSeconds))
}

func (s *Spec) lastStretch() time.Duration {
	return min(s.progressDeadline()/2, seconds(maxLastStretchSeconds)).Truncate(time.Second)
}

func (s *Spec) beforeLastStretch() time.Duration { return s.progressDeadline() - s.lastStretch() }

func (p *planner) inLastStretch() bool {
	return seconds(p.status.Attempt.Deadline.SpentSeconds) >= p.req.Spec.beforeLastStretch()
}

func (p *planner) untilLastStretch() time.Duration {
	return p.req.Spec.beforeLastStretch() - p.status.Attempt.Deadline.spent(p.now)
}

func (p *planner) beginLastStretch() {
	d := &p.status.Attempt.Deadline
	d.SpentSeconds = wholeSeconds(p.req.Spec.beforeLastStretch())
	d.RunningSince = &metav1.Time{Time: p.now.Truncate(time.Second)}
}

func (p *planner) deadlineLeft() time.Duration {
	left := p.req.Spec.progressDeadline() - p.status.Attempt.Deadline.spent(p.now)
	if p.inLastStretch() {
		return left
	}
	return max(left, p.req.Spec.lastStretch())
}

// deadlineNeedsPassIn returns when a running deadline next needs a pass.
func (p *planner) deadlineNeedsPassIn() time.Duration {
	if p.inLastStretch() {
		return p.deadlineLeft()
	}
	return p.untilLastStretch()
}

func (p *planner) stopDeadline() {
	spent := p.req.Spec.progressDeadline() - p.deadlineLeft()
	d := &p.status.Attempt.Deadline
	d.SpentSeconds, d.RunningSince = wholeSeconds(spent), nil
}

// run starts the stopwatch: from zero if remaining is a new low. Pods that flap
// reach no new low, so they run out of time in the end.
func (d *Deadline) run(remaining, clusters int32, now time.Time) {
	switch {
	case d.Remaining == nil || clusters != d.Clusters: // Sums over different clusters do not compare.
		d.Remaining, d.Clusters = &remaining, clusters
	case remaining < *d.Remaining:
		*d = Deadline{Remaining: &remaining, Clusters: clusters}
	}
	if d.RunningSince == nil {
		d.RunningSince = &metav1.Time{Time: now.Truncate(time.Second)}
	}
}

func (d *Deadline) spent(now time.Time) time.Duration {
	if d.RunningSince == nil {
		return seconds(d.SpentSeconds)
	}
	return seconds(d.SpentSeconds) + max(0, now.Sub(d.RunningSince.Time))
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }

func wholeSeconds(d time.Duration) int32 { return amount.Clamp(int64(d / time.Second)) }
