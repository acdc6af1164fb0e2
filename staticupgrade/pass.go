package staticupgrade

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// A pass does the reading and writing around a planner. It is a [reconcile.Pass].
type pass struct {
	*Reconciler
	req      Request
	cluster  apply.Cluster
	payloads payloads
	target   *Target

	fence   reconcile.Fence
	planner *planner
	plan    Plan
	// awaitsApproval says that nothing was planned, and nothing may be written.
	awaitsApproval bool
	// watched says that all which the pass waits for will wake the owner.
	watched bool
}

func (r *Reconciler) begin(req Request) *pass {
	p := &pass{Reconciler: r, req: req}
	p.cluster = apply.Cluster{Client: r.Cluster, Owner: req.Owner, Package: packageName, Decision: req.Status.Decision, Options: r.Options.WithDefaults()}
	p.payloads.cluster = &p.cluster
	return p
}

// Decide reads the cluster, and plans. The payloads are read last, so that the pass
// knows of every decision that shaped what it saw. If the target has no
// payload yet, a live pass publishes one.
func (p *pass) Decide(ctx context.Context, live bool) error {
	info, err := p.target.Load(ctx, p.Cluster, LoadOptions{Live: live, Options: p.Options})
	if err != nil {
		return err
	}
	if err := p.payloads.load(ctx, p.target.pod.Namespace, live); err != nil {
		return err
	}
	stored := p.req.Status
	p.fence = reconcile.NewFence(stored.Decision)
	p.fence.See(p.payloads.decision())
	stored.Decision = p.fence.Highest()
	approval := reconcile.PendingApproval(stored.RestoreApproval, p.req.Spec.ApproveRestore, p.req.Commands.Approve)
	if p.fence.Overtaken() && p.req.Spec.ApproveRestore {
		approval = reconcile.RestoreApproval(p.fence.Next())
	}
	p.awaitsApproval = approval != "" && len(info.Needed()) > 0
	if p.awaitsApproval {
		p.plan = p.planToAwait(approval)
		return nil
	}

	stored.RestoreApproval = ""
	p.planner = p.target.newPlanner(PlanRequest{Info: info, Status: stored, Commands: p.req.Commands, Now: p.cluster.Options.Clock.Now()})
	p.planner.plan()
	p.plan = p.planner.result()
	published := p.payloads.current(p.target) != nil
	if published && !p.fence.Overtaken() {
		return nil
	}

	// Only a status that can still be stored has the right to act. A stale one will
	// fail to be, and a restored one carries on.
	p.plan = Plan{Status: p.plan.Status, Decided: true}
	p.plan.Status.Decision = p.fence.Next()
	if live && !p.fence.Overtaken() {
		return p.payloads.publish(ctx, p.target, p.plan.Status.Decision)
	}
	return nil
}

// planToAwait leaves the nodes unplanned, since the time of one that is given its turn starts to run.
func (p *pass) planToAwait(approval string) Plan {
	plan := Plan{Status: p.unchanged(reconcile.AwaitingRestoreApproval(approval)).Status, Decided: p.fence.Overtaken()}
	plan.Status.RestoreApproval = approval
	if plan.Decided {
		plan.Status.Decision = p.fence.Next()
	}
	return plan
}

// Decided reports whether there is a status to store before any node is touched.
func (p *pass) Decided() bool { return p.plan.Decided }

// NeedsLiveRead reports whether there is something to decide or write.
func (p *pass) NeedsLiveRead() bool {
	return p.plan.Decided || p.plan.hasWork() || !p.payloads.committed(p.target)
}

// Act carries out the stored decision.
func (p *pass) Act(ctx context.Context) error {
	if p.awaitsApproval {
		return nil
	}
	if err := p.payloads.commit(ctx, p.target); err != nil {
		return err
	}
	if failures := p.write(ctx, p.plan); len(failures) > 0 {
		p.watched = false // No event says when a write is worth another try.
		for i := range p.planner.members {
			m := &p.planner.members[i]
			m.err = failures[m.Name]
		}
		p.plan.Status = p.planner.describe()
	}
	return nil
}

// write does a plan's work side by side, and returns what failed by node.
func (p *pass) write(ctx context.Context, plan Plan) map[string]error {
	type write struct {
		node string
		do   func(*apply.Cluster) error
	}
	var writes []write
	for _, row := range plan.Start {
		writes = append(writes, write{row.Name, func(c *apply.Cluster) error {
			worker, err := p.target.WorkerPod(p.Worker, row.Name, row.Attempt)
			if err != nil {
				return err
			}
			return create(ctx, c, podKind, worker)
		}})
	}
	each := func(pods []*corev1.Pod, do func(*apply.Cluster, *corev1.Pod) error) {
		for _, pod := range pods {
			writes = append(writes, write{pod.Spec.NodeName, func(c *apply.Cluster) error {
				if err := do(c, pod); !apierrors.IsNotFound(err) {
					return err
				}
				return nil
			}})
		}
	}
	each(plan.Delete, func(c *apply.Cluster, pod *corev1.Pod) error {
		return c.Write(ctx, "delete", backend.Deleted, refOf(podKind, pod), func(ctx context.Context) error {
			return c.Client.Delete(ctx, pod, backend.DeleteOptions{UID: pod.UID})
		})
	})
	each(plan.Offer, func(c *apply.Cluster, pod *corev1.Pod) error {
		return patchCondition(ctx, c, pod, p.target.OfferCondition(p.planner.timestamp()))
	})
	each(plan.Withdraw, func(c *apply.Cluster, pod *corev1.Pod) error { return patchCondition(ctx, c, pod, withdrawal) })

	failures := map[string]error{}
	for i, err := range p.cluster.Each(len(writes), func(i int, c *apply.Cluster) error { return writes[i].do(c) }) {
		if err != nil {
			failures[writes[i].node] = err
		}
	}
	return failures
}

func (p *pass) result() backend.Result[Status] {
	res := backend.Result[Status]{Status: p.plan.Status, Changes: p.cluster.Changes, RequeueAfter: p.pollInterval()}
	switch {
	case p.plan.Decided:
		res.RequeueAfter = backend.Immediately
	case conditions.IsTrue(res.Status.Conditions, conditions.Ready, res.Status.ObservedGeneration):
		res.RequeueAfter = p.cluster.Options.ResyncInterval
	}
	if p.planner != nil {
		res.RequeueAfter = backend.Soonest(res.RequeueAfter, p.planner.untilNextTimer())
	}
	return res
}

func create(ctx context.Context, c *apply.Cluster, kind schema.GroupVersionKind, obj backend.Object) error {
	return c.Write(ctx, "create", backend.Created, refOf(kind, obj), func(ctx context.Context) error {
		return c.Client.Create(ctx, obj, backend.CreateOptions{FieldManager: c.Options.FieldManager})
	})
}

func refOf(kind schema.GroupVersionKind, obj metav1.Object) backend.ObjectRef {
	return backend.ObjectRef{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: obj.GetNamespace(), Name: obj.GetName()}
}
