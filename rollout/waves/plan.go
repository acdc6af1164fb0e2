package waves

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/closed"
	"github.com/kubeconvoy/convoy/internal/steps"
	"github.com/kubeconvoy/convoy/rollout"
)

// Plan says which clusters may start now, in the status that it returns. It is a pure function.
// gates is the answer of the gates of the stored attempt's wave, if that has any.
//
// Store the status before acting on it: the result asks to be requeued at once if it gives a turn.
// Its only error is a [backend.InvalidError].
func Plan(req Request, gates rollout.GateResult, now time.Time) (backend.Result[Status], error) {
	if errs := req.validate(); len(errs) > 0 {
		return refuse(req, errs, now)
	}
	p := &planner{Request: req, next: *req.Status.DeepCopy(), gates: gates, now: now}
	p.syncRows()
	p.followRequest()
	if p.attempt().Phase != rollout.Aborted {
		p.advance()
	}
	p.describe()

	res := backend.Result[Status]{Status: p.next, RequeueAfter: backend.Soonest(p.soakLeft(), p.closed.Left(now))}
	if p.decided() {
		res.Status.Decision, res.RequeueAfter = req.Status.Decision+1, backend.Immediately
	}
	return res, nil
}

type planner struct {
	Request
	next Status
	// members are in the order of taking turns.
	members []*member
	gates   rollout.GateResult
	now     time.Time

	closed closed.Waiting
	// provesNothing says that the wave has no cluster to try the version in.
	provesNothing bool
}

// A member is a cluster and its row.
type member struct {
	Cluster
	row ClusterStatus
}

func (m *member) asRolloutCluster() rollout.Cluster {
	return rollout.Cluster{Name: m.Name, Labels: m.Labels}
}

// is reports whether the cluster is in a phase at the version of its turn.
func (m *member) is(phase conditions.Phase) bool {
	return m.Version != "" && m.Version == m.row.Version && m.State.Phase == phase
}

func (p *planner) attempt() *rollout.Attempt { return p.next.Attempt }

func (p *planner) hasTurn(m *member) bool { return m.row.Version == p.Version }
func (p *planner) done(m *member) bool    { return p.hasTurn(m) && m.is(conditions.Settled) }
func (p *planner) failed(m *member) bool  { return p.hasTurn(m) && m.is(conditions.Stuck) }

// atWork is also true of a cluster that has yet to finish an earlier version.
func (p *planner) atWork(m *member) bool {
	return (p.hasTurn(m) || m.unfinished()) && !m.is(conditions.Settled) && !m.is(conditions.Stuck)
}

func (m *member) unfinished() bool  { return m.row.Version != "" && !m.row.Finished }
func (m *member) awaitsRetry() bool { return m.row.Version == "" && m.row.Retries > 0 }

func (p *planner) those(match func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return !match(m) })
}

// syncRows gives each cluster a row. One that has none, as after a lost status, keeps the version that it has.
func (p *planner) syncRows() {
	stored := map[string]ClusterStatus{}
	for _, row := range p.Status.Clusters {
		stored[row.Name] = row
	}
	for _, c := range steps.InOrder(p.Clusters, p.Spec.ClusterOrder, func(c Cluster) string { return c.Name }) {
		m := &member{Cluster: c, row: stored[c.Name]}
		m.row.Name = c.Name
		if !m.awaitsRetry() { // Or else it still reports the turn that was taken from it.
			m.row.Version = cmp.Or(m.row.Version, c.Version)
		}
		m.row.Finished = m.row.Finished || m.is(conditions.Settled)
		p.members = append(p.members, m)
	}
}

// followRequest starts an attempt for a new version, and carries out the commands.
func (p *planner) followRequest() {
	a := p.attempt()
	switch {
	case a == nil || a.Revision != p.Version:
		p.next.Attempt = &rollout.Attempt{ID: p.newAttemptID(), Revision: p.Version, Phase: rollout.Stepping, Step: 1}
		p.gates = rollout.GateResult{}
	case a.Phase != rollout.Aborted && p.Commands.Abort == a.ID:
		p.abort(rollout.ReasonAborted, "aborted on request")
	case p.Commands.Retry == a.ID:
		p.retry()
	case a.Phase == rollout.Stepping && p.Commands.Approve == a.ApprovalOfAll():
		a.Phase, a.SkipsSteps, a.AvailableSince = rollout.Promoting, true, nil
	case p.gates.Verdict == rollout.Fail && len(p.wave().Gates) > 0:
		p.abort(rollout.ReasonGateFailed, p.position()+" failed "+p.gates.Message)
	}
}

func (p *planner) newAttemptID() string {
	return fmt.Sprintf("%.5s-%d", canonical.Hash(p.Version), p.Status.Decision+1)
}

func (p *planner) abort(reason, message string) {
	a := p.attempt()
	a.Phase, a.Reason, a.Message, a.AvailableSince = rollout.Aborted, reason, message, nil
}

// retry goes on from the same wave. Failed clusters lose their turn, so that they wait for a slot again.
func (p *planner) retry() {
	a := p.attempt()
	phase := a.Phase
	if phase == rollout.Aborted {
		phase = rollout.Stepping
	}
	p.next.Attempt = &rollout.Attempt{ID: p.newAttemptID(), Revision: p.Version, Phase: phase, Step: a.Step}
	p.gates = rollout.GateResult{}
	for _, m := range p.those(p.failed) {
		m.row.Version, m.row.Finished = "", false
		m.row.Retries++
	}
}

// waveOf returns the attempt's wave. Past the waves, that is the zero one, which takes all clusters.
func (s *Spec) waveOf(a *rollout.Attempt) Wave {
	if a.Phase != rollout.Stepping || a.Step < 1 || int(a.Step) > len(s.Waves) {
		return Wave{}
	}
	return s.Waves[a.Step-1]
}

func (p *planner) wave() Wave { return p.Spec.waveOf(p.attempt()) }

func (p *planner) overBudget() bool {
	budget, _ := intstr.GetScaledValueFromIntOrPercent(&p.Spec.MaxFailedClusters, len(p.members), false) // Validated.
	return len(p.those(p.failed)) > budget
}

// advance passes the wave if it is due, and gives out the turns that are.
func (p *planner) advance() {
	a := p.attempt()
	if a.Phase == rollout.Stepping && int(a.Step) > len(p.Spec.Waves) {
		a.Phase, a.AvailableSince = rollout.Promoting, nil
	}
	lacking, candidates := p.lacking()
	if lacking > 0 || len(p.those(p.atWork)) > 0 || p.overBudget() || len(p.those(p.isLeftOver)) > 0 {
		a.AvailableSince = nil
		p.giveTurns(lacking, candidates)
		return
	}
	if a.Phase == rollout.Stepping && p.mayPass() {
		a.Step, a.AvailableSince = a.Step+1, nil
		p.gates = rollout.GateResult{}
		p.advance()
	}
}

// lacking returns how many more clusters the wave needs, and those that it can take. Failed
// clusters do not count, so others take their place.
func (p *planner) lacking() (lacking int, candidates []*member) {
	wave := p.wave()
	aimsAt := wave.Clusters.Matcher()
	selected := p.those(func(m *member) bool { return aimsAt(m.asRolloutCluster()) })
	count, _ := amount.Scale(ptr.Deref(wave.Count, intstr.FromString("100%")), int32(len(selected))) // Validated.
	lacking = int(count)
	for _, m := range selected {
		switch {
		case !p.hasTurn(m):
			candidates = append(candidates, m)
		case !p.failed(m):
			lacking--
		}
	}
	return min(lacking, len(candidates)), candidates
}

// isLeftOver reports whether a cluster had an earlier turn, and never finished it.
func (p *planner) isLeftOver(m *member) bool {
	return !p.hasTurn(m) && (m.unfinished() || m.awaitsRetry())
}

func (p *planner) giveTurns(lacking int, candidates []*member) {
	if p.Spec.Paused || p.overBudget() {
		return
	}
	opens := p.Spec.Windows.At(p.now)
	isClosed := func(m *member) bool {
		at, ok := opens(m.asRolloutCluster())
		return p.closed.Holds(m.Name, p.now, at, ok)
	}
	freeSlots := max(int(p.Spec.MaxConcurrentClusters), 1) - len(p.those(p.atWork))

	// Clusters that are left over go first, whatever their wave: the new version may be their
	// cure, and if it is bad too, it spreads no further. One that is at work has its slot.
	if leftOver := p.those(p.isLeftOver); len(leftOver) > 0 {
		lacking, candidates = len(leftOver), leftOver
		if p.attempt().Phase == rollout.Stepping && len(p.those(p.done)) == 0 {
			// They are outside the waves, so one must prove the version before the others get it.
			lacking = 1 - len(p.those(func(m *member) bool { return p.hasTurn(m) && p.atWork(m) }))
		}
	}
	for _, m := range candidates {
		needsSlot := !p.atWork(m)
		switch {
		case lacking <= 0 || needsSlot && freeSlots <= 0:
			continue
		case !isClosed(m):
			m.row.Version, m.row.Finished = p.Version, false
		case !slices.Contains(p.Spec.ClusterOrder, m.Name):
			continue // Others go ahead of it, unless the spec puts it first.
		}
		lacking--
		if needsSlot {
			freeSlots--
		}
	}
}

// mayPass is asked of a wave that is reached. It starts the soak.
func (p *planner) mayPass() bool {
	a, wave := p.attempt(), p.wave()
	asksForNone := wave.Count != nil && (wave.Count.String() == "0" || wave.Count.String() == "0%")
	if len(p.those(p.done)) == 0 && !asksForNone {
		p.provesNothing, a.AvailableSince = true, nil
		return false
	}
	if a.AvailableSince == nil {
		a.AvailableSince = steps.SoakStart(p.now)
		p.gates = rollout.GateResult{} // They were asked about some of its clusters, and must pass on all.
	}
	return p.soakLeft() <= 0 && p.gatesPass() && !p.needsApproval() && !p.Spec.Paused
}

func (p *planner) soakLeft() time.Duration {
	return steps.SoakLeft(p.attempt().AvailableSince, p.wave().SoakSeconds, p.now)
}

func (p *planner) gatesPass() bool {
	return len(p.wave().Gates) == 0 || p.gates.Verdict == rollout.Pass
}

func (p *planner) needsApproval() bool {
	return p.wave().Approval && p.Commands.Approve != steps.Approval(p.attempt().ID, p.attempt().Step)
}

func (p *planner) decided() bool {
	was, is := ptr.Deref(p.Status.Attempt, rollout.Attempt{}), p.attempt()
	sameTurn := func(a, b ClusterStatus) bool { return a.Name == b.Name && a.Version == b.Version }
	return was.ID != is.ID || was.Phase != is.Phase || was.Step != is.Step || !slices.EqualFunc(p.Status.Clusters, p.next.Clusters, sameTurn)
}
