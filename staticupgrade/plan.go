package staticupgrade

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/closed"
)

// PlanRequest is what a [Plan] is made from.
type PlanRequest struct {
	Info Info
	// Status is the status as last stored.
	Status   Status
	Commands Commands
	Now      time.Time
}

// Plan is either a decision, or the work that a stored one calls for; never both.
type Plan struct {
	// Status is the status to store.
	Status Status
	// Decided says that Status has a new decision. Store it under an optimistic
	// lock, and plan again.
	Decided bool

	// Start are the nodes that hold a slot, and need their [Target.WorkerPod].
	Start []NodeStatus
	// Delete are the workers that have served.
	Delete []*corev1.Pod
	// Offer are the mirror pods that need the condition [UpgradeAvailable] set for
	// this hash, and Withdraw those that need it removed.
	Offer, Withdraw []*corev1.Pod
}

func (p *Plan) hasWork() bool { return len(p.Start)+len(p.Delete)+len(p.Offer)+len(p.Withdraw) > 0 }

// Plan works out what to do next. A node gets a worker only once it holds a slot in
// a stored status, so the bound holds however stale the pods and nodes are.
func (t *Target) Plan(req PlanRequest) Plan {
	if err := t.check(); err != nil {
		status := *req.Status.DeepCopy()
		conditions.SetState(&status.Conditions, conditions.State{Phase: conditions.Stuck, Reason: ReasonInvalid, Message: err.Error()}, status.ObservedGeneration, req.Now)
		return Plan{Status: status}
	}
	p := t.newPlanner(req)
	p.plan()
	return p.result()
}

type planner struct {
	*Target
	PlanRequest
	// next is the new status, but for its rows and conditions.
	next    Status
	members []member
	// work is what the new status calls for, once it is stored.
	work   Plan
	closed closed.Waiting
}

// A member is a node that has the pod, a worker or a row.
type member struct {
	*NodeInfo
	row *NodeStatus
	// err is that of a write about the node in this pass.
	err error
}

func (m *member) is(phase NodePhase) bool { return m.row != nil && m.row.Phase == phase }

// worker returns the worker of the row's attempt, or nil.
func (m *member) worker() *corev1.Pod {
	if m.Worker == nil || m.row == nil || m.Worker.Annotations[AttemptAnnotation] != m.row.Attempt {
		return nil
	}
	return m.Worker
}

func (t *Target) newPlanner(req PlanRequest) *planner {
	p := &planner{Target: t, PlanRequest: req, next: *req.Status.DeepCopy(), members: make([]member, 0, len(req.Info))}
	s := &p.next
	if s.Hash != t.hash || s.StartTime == nil {
		s.StartTime = new(p.timestamp())
	}
	rows := map[string]*NodeStatus{}
	if s.PodName == t.pod.Name { // Or else they are about another pod.
		for i := range s.Nodes {
			rows[s.Nodes[i].Name] = &s.Nodes[i]
		}
	}
	s.Hash, s.PodNamespace, s.PodName, s.Manifest, s.Nodes = t.hash, t.pod.Namespace, t.pod.Name, t.spec.Manifest, nil
	for i := range req.Info {
		if n := &req.Info[i]; n.Pod != nil || n.Worker != nil || rows[n.Name] != nil {
			p.members = append(p.members, member{NodeInfo: n, row: rows[n.Name]})
		}
	}
	return p
}

func (p *planner) timestamp() metav1.Time { return metav1.NewTime(p.Now).Rfc3339Copy() }

func (p *planner) plan() {
	retries := strings.FieldsFunc(p.Commands.Retry, func(r rune) bool { return r == ',' || r == ' ' })
	for i := range p.members {
		m := &p.members[i]
		p.release(m, retries)
		p.recover(m)
		p.judge(m)
	}
	if !p.spec.Paused {
		p.admit()
	}
	for i := range p.members {
		p.assign(&p.members[i])
	}
}

// release frees the slot of an attempt that was retried, or whose spec was corrected.
func (p *planner) release(m *member, retries []string) {
	switch {
	case m.row == nil:
	case p.Status.Hash != p.hash:
		m.row.Phase, m.row.Attempt = Pending, ""
	case m.is(Failed) && p.withdrew(m):
		m.row.Phase, m.row.Attempt = Pending, ""
	case p.Status.Manifest != p.spec.Manifest,
		m.is(Failed) && slices.Contains(retries, m.row.Attempt),
		// A pod that is newer than the attempt cannot carry the request that began it.
		m.is(Failed) && p.asks(m) && m.Pod.CreationTimestamp.After(m.row.StartTime.Time):
		m.row.Phase = Pending
	}
}

func (p *planner) asks(m *member) bool {
	return m.UpgradeNeeded && m.Pod.Annotations[UpgradeAnnotation] == p.hash
}

// withdrew reports whether the very pod that asked for the attempt no longer does.
func (p *planner) withdrew(m *member) bool {
	return p.spec.Strategy == OnDemand && m.NodeReady && m.UpgradeNeeded && !p.asks(m) && !m.Pod.CreationTimestamp.After(m.row.StartTime.Time)
}

// recover gives a worker its row back, if the status that had it was lost.
func (p *planner) recover(m *member) {
	if w := m.Worker; m.row == nil && m.Selected && w != nil && w.DeletionTimestamp == nil && w.Annotations[HashAnnotation] == p.hash {
		m.row = &NodeStatus{Name: m.Name, Phase: Upgrading, Attempt: w.Annotations[AttemptAnnotation], StartTime: w.CreationTimestamp}
	}
}

// maxRestarts ends the series on a node that kills every worker.
const maxRestarts = 3

// judge ends an attempt that has succeeded or failed, and drops a row that has served.
func (p *planner) judge(m *member) {
	w, well := m.worker(), m.upgraded() && m.ready()
	switch {
	case m.row == nil:
	case m.Node == nil, !m.Selected && (m.is(Pending) || m.is(Upgrading) && w == nil):
		m.row = nil
	case m.is(Pending):
		// The row remembers a retry, who goes first, and a node that has no pod to be
		// known by. A retry ends only with a worker, which marks the manifest as good.
		if m.Worker == nil && m.row.Attempt == "" && (well || m.Pod != nil && p.spec.Strategy == OnDemand) {
			m.row = nil
		}
	case w == nil:
	case w.Status.Phase == corev1.PodSucceeded && well:
		m.row = nil
	case (m.is(Upgrading) || m.row.Reason == ReasonDeadlineExceeded) && wasKilled(w) && m.row.Restarts < maxRestarts:
		// The new manifest may be in place with nobody watching it. The next worker has the
		// same slot, and waits for no pause or window. A node that was down for long reports
		// its killed worker only after the deadline.
		m.row.Phase, m.row.Reason, m.row.Message = Upgrading, "", ""
		m.row.Attempt = canonical.Hash([]string{m.row.Attempt, string(w.UID)})
		m.row.Restarts++
	case w.Status.Phase == corev1.PodFailed:
		m.row.Phase = Failed
		m.row.Reason, m.row.Message = failureOf(w)
	case p.Now.After(deadlineOf(w)):
		m.row.Phase, m.row.Reason = Failed, ReasonDeadlineExceeded
		_, waiting := m.waitsFor()
		m.row.Message = "the deadline has passed, and " + waiting
	}
}

// deadlineOf returns when a worker should have ended, even if it had to be stopped.
func deadlineOf(worker *corev1.Pod) time.Time {
	seconds := ptr.Deref(worker.Spec.ActiveDeadlineSeconds, maxSeconds) + stopSeconds
	return worker.CreationTimestamp.Add(time.Duration(seconds) * time.Second)
}

// assign adds the writes that a node needs to the work.
func (p *planner) assign(m *member) {
	switch {
	case m.Worker == nil && m.is(Upgrading):
		p.work.Start = append(p.work.Start, *m.row)
	case m.Worker != nil && m.Worker.DeletionTimestamp == nil && (m.worker() == nil || m.is(Pending)):
		p.work.Delete = append(p.work.Delete, m.Worker)
	}
	if m.Pod == nil {
		return
	}
	offer := p.spec.Strategy == OnDemand && !p.spec.Paused && m.Selected && m.UpgradeNeeded && !m.NotOwned
	switch offered := condition(m.Pod, UpgradeAvailable); {
	case p.hasOthersOffer(m):
	case offer && (offered.Status != corev1.ConditionTrue || offered.Message != p.offerMessage()):
		p.work.Offer = append(p.work.Offer, m.Pod)
	case !offer && isOfferOf(p.owner, offered):
		p.work.Withdraw = append(p.work.Withdraw, m.Pod)
	}
}

func (p *planner) result() Plan {
	was, is := p.Status, p.describe()
	sameAttempt := func(a, b NodeStatus) bool { return a.Name == b.Name && a.Phase == b.Phase && a.Attempt == b.Attempt }
	if was.Hash != is.Hash || was.Manifest != is.Manifest || !slices.EqualFunc(was.Nodes, is.Nodes, sameAttempt) {
		is.Decision++
		return Plan{Status: is, Decided: true}
	}
	plan := p.work
	plan.Status = is
	return plan
}
