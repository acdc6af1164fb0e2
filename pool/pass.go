package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/reconcile"
	"github.com/kubeconvoy/convoy/internal/revision"
)

const (
	defaultHistoryLimit = 10
	// maxRefreshes bounds the plans of a pass whose cache is wrong about one pool after another.
	maxRefreshes = 4
)

// A pass does the reading and writing around a planner. It is a [reconcile.Pass].
type pass struct {
	planner
	set     Set
	opts    backend.Options
	cluster *apply.Cluster
	history revision.History
	// pods selects those of all pools.
	pods labels.Selector

	fence reconcile.Fence
	due   []write
}

func (r *Reconciler) begin(req Request) *pass {
	p := &pass{opts: r.Options.WithDefaults(), set: Set{Cluster: r.Hub, Owner: req.Owner, Spec: req.Spec, Namespace: r.Namespace, Options: r.Options}}
	p.req, p.memo = req, newMemo()
	p.history = revision.History{Hub: p.set.cluster(), Namespace: p.set.namespace()}
	if r.Cluster != nil {
		p.set.Cluster = r.Cluster
	}
	p.cluster = p.set.cluster()
	p.cluster.Decision, p.history.Hub.Decision = req.Status.Decision, req.Status.Decision
	return p
}

func (p *pass) check() error {
	if p.history.Hub.Client == nil {
		return errors.New("a pool.Reconciler needs a Hub")
	}
	return p.set.check()
}

// Decide reads the world, and works out the plan and the writes that it needs.
func (p *pass) Decide(ctx context.Context, live bool) error {
	if err := p.history.Load(ctx, live); err != nil {
		return err
	}
	if was := p.formerKind(); was.Kind != "" && was.GroupKind() != p.template.manifest.GroupVersionKind().GroupKind() {
		if owned, err := p.cluster.Owned(ctx, was, p.set.namespace(), true); err != nil || len(owned) > 0 {
			return cmp.Or(err, invalid(specPath.Child("workload", "kind"), errors.New("cannot change from "+was.Kind+"; create another owner, and then delete this one")))
		}
	}
	if live && !p.fence.Overtaken() {
		if confirmed, err := p.confirm(ctx); confirmed || err != nil {
			return err
		}
	}
	seen, err := p.observe(ctx, live)
	if err != nil {
		return err
	}
	return p.planOn(ctx, seen)
}

// confirm reads live the pools that the plan rests on, and makes it again. It may then be
// another, which rests on more. confirm reports false if all pools must be read.
func (p *pass) confirm(ctx context.Context) (bool, error) {
	p.setFence(&p.seen)
	if p.fence.Overtaken() || p.history.Find(p.revisionData()) != p.revision {
		return false, nil
	}
	read := sets.New[string]()
	for range maxRefreshes {
		needed := p.evidenceFor(p.due)
		if needed.allPools || p.prunesHistory() {
			return false, nil
		}
		unread := needed.pools.Difference(read)
		if len(unread) == 0 {
			return true, nil
		}
		if ok, err := p.refresh(ctx, unread); !ok || err != nil {
			return false, err
		}
		read = read.Union(unread)
		if err := p.planOn(ctx, p.seen); err != nil || p.fence.Overtaken() {
			return true, err
		}
	}
	return false, nil
}

func (p *pass) setFence(seen *observation) {
	stored := &p.req.Status
	p.fence = reconcile.NewFence(stored.Decision)
	p.fence.See(p.history.Decision())
	p.fence.See(seen.decision())
	if p.history.Empty() && stored.UpdateRevision != "" {
		p.fence.SeeRecordsLost()
	}
}

func (p *pass) revisionData() map[string]any {
	return map[string]any{"workload": p.template.manifest.Object}
}

// planOn works out the plan and its writes from what was read, unless the pass is overtaken.
func (p *pass) planOn(ctx context.Context, seen observation) error {
	p.setFence(&seen)
	if p.fence.Overtaken() {
		return nil
	}
	if err := p.checkSize(p.req.Spec.definitions(p.req.Spec.sites(seen.nodes.all()))); err != nil {
		return err
	}
	name, err := p.history.Ensure(ctx, p.revisionData())
	if err != nil {
		return err
	}
	p.planner = planner{
		req: p.req, template: p.template, revision: name, lastGood: p.readLastGood(name), seen: seen, now: p.opts.Clock.Now(), memo: p.memo,
		claimable:     func(other *Pool) error { return p.cluster.Claimable(other.Object, p.req.Spec.Adopt) },
		neverScaledUp: func(own *Pool) bool { return p.cluster.NeverScaledUp(own.Object) },
	}
	if err := p.plan(); err != nil {
		return reconcile.Stalling(err) // More nodes, or fewer, may cure it.
	}
	p.due = p.writes(p.cluster)
	return nil
}

// explainPods adds the pods' own trouble to their workload's. That costs a request, so it
// is done only for the few rows that had a message after the last pass.
func (p *pass) explainPods(ctx context.Context) {
	if p.fence.Overtaken() {
		return
	}
	for _, m := range p.order {
		if m.row.Message != "" && m.live != nil && !m.healthy() && !m.offline {
			m.live.Health = health.Explain(ctx, p.cluster, m.live.Object, m.live.Health)
		}
	}
}

func (p *pass) pendingApproval() string {
	return reconcile.PendingApproval(p.req.Status.RestoreApproval, p.req.Spec.ApproveRestore, p.req.Commands.Approve)
}

// formerKind returns the kind of the workloads so far: the status's or, if that was
// lost, the history's.
func (p *pass) formerKind() schema.GroupVersionKind {
	if s := p.req.Status; s.Kind != "" {
		return schema.FromAPIVersionAndKind(s.APIVersion, s.Kind)
	}
	manifest, _ := p.history.Newest()["workload"].(map[string]any)
	return (&unstructured.Unstructured{Object: manifest}).GroupVersionKind()
}

// Decided reports whether there is a status to store before anything is written.
func (p *pass) Decided() bool { return p.fence.Overtaken() || p.decides() }

// NeedsLiveRead reports whether there is something to decide or write, or good news to check.
func (p *pass) NeedsLiveRead() bool {
	if p.Decided() || len(p.due) > 0 || !p.history.Committed(p.revision, p.inUse(), p.historyLimit()) {
		return true
	}
	return p.completes(p.due) || slices.ContainsFunc(p.order, (*member).recovers)
}

// prunesHistory reports whether Act would delete a revision, which any pool may still be using.
func (p *pass) prunesHistory() bool {
	unused := sets.KeySet(p.history.All()).Delete(p.revision).Delete(p.inUse()...)
	return len(unused) > p.historyLimit()
}

func (p *pass) inUse() []string {
	names := []string{p.req.Status.CurrentRevision}
	for _, pool := range p.seen.pools {
		names = append(names, pool.Revision)
	}
	return slices.Compact(names)
}

func (p *pass) historyLimit() int {
	return int(ptr.Deref(p.req.Spec.RevisionHistoryLimit, defaultHistoryLimit))
}

// Act carries out the stored decision, after stamping it on the history.
func (p *pass) Act(ctx context.Context) error {
	if err := p.history.Commit(ctx, p.revision, p.inUse(), p.historyLimit()); err != nil {
		return err
	}
	if p.pendingApproval() != "" {
		return nil
	}
	p.replaceStuckPods(ctx)
	return p.write(ctx, p.due)
}

// write makes the calls side by side. A failure is its pool's, and is returned
// only if it has none.
func (p *pass) write(ctx context.Context, writes []write) error {
	errs := p.cluster.Each(len(writes), func(i int, c *apply.Cluster) error { return writes[i].do(ctx, c) })
	for i, w := range writes {
		if err := errs[i]; err != nil && w.member != nil {
			w.member.failure = &workload.Status{State: workload.Unknown, Reason: ReasonCallFailed, Message: err.Error()}
			if health.OfError(err).State == workload.Degraded {
				w.member.failure.State = workload.Degraded
			}
			errs[i] = nil
		}
	}
	return errors.Join(errs...)
}

func (p *pass) result() backend.Result[Status] {
	res := backend.Result[Status]{Status: *p.req.Status.DeepCopy(), Changes: p.changes(), RequeueAfter: backend.Immediately}
	s := &res.Status
	if p.fence.Overtaken() {
		// A stale status will fail to be stored. A restored one starts again from
		// what the workloads say.
		s.Decision, s.UpdateRevision = p.fence.Next(), ""
		if p.req.Spec.ApproveRestore {
			s.RestoreApproval = reconcile.RestoreApproval(s.Decision)
		}
		s.APIVersion, s.Kind, s.Pools = p.template.manifest.GetAPIVersion(), p.template.manifest.GetKind(), nil
		p.setState(s, conditions.State{Phase: conditions.Working, Reason: ReasonProgressing, Message: "the status is behind the workloads; finding out what they run"})
		return res
	}

	pending := map[*member]bool{}
	for _, w := range p.due {
		pending[w.member] = true
	}
	decided := p.Decided()
	s.APIVersion, s.Kind, s.Selector, s.UpdateRevision = p.template.manifest.GetAPIVersion(), p.template.manifest.GetKind(), p.pods.String(), p.revision
	s.RestoreApproval = p.pendingApproval()
	p.describe(s, pending, !decided)
	if conditions.IsTrue(s.Conditions, conditions.Ready, p.req.Owner.Generation) {
		s.RestoreApproval = "" // The restored spec is what runs, so there is nothing to approve.
	}
	switch {
	case decided:
		s.Decision++
	case conditions.IsTrue(s.Conditions, conditions.Ready, p.req.Owner.Generation):
		res.RequeueAfter = p.opts.ResyncInterval
	default:
		res.RequeueAfter = p.opts.PollInterval
		for _, m := range p.order {
			res.RequeueAfter = backend.Soonest(res.RequeueAfter, m.closed.Left(p.now))
		}
	}
	return res
}

// fail returns the stored status, with the error in its conditions.
func (p *pass) fail(err error) (backend.Result[Status], error) {
	res := backend.Result[Status]{Status: *p.req.Status.DeepCopy(), Changes: p.changes()}
	p.setState(&res.Status, reconcile.StateOf(err))
	return res, err
}

func (p *pass) setState(s *Status, state conditions.State) {
	s.ObservedGeneration = p.req.Owner.Generation
	conditions.SetState(&s.Conditions, state, p.req.Owner.Generation, p.opts.Clock.Now())
}

func (p *pass) changes() []backend.Change {
	return slices.Concat(p.history.Hub.Changes, p.cluster.Changes)
}
