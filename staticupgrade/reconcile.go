package staticupgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// Reconciler upgrades static pods. It keeps nothing between calls, and is safe for
// concurrent use.
type Reconciler struct {
	// Cluster has the nodes. The owner may live in another.
	Cluster backend.ClusterClient
	Worker  Worker
	// AllowNamespace says whether an owner may upgrade a static pod in a namespace
	// other than its own. If nil, none may.
	AllowNamespace func(owner backend.Owner, namespace string) bool
	// UnwatchedPollInterval takes the place of Options.PollInterval, which is its default, after
	// a write to a node has failed, and while no watch reports the pods and nodes. Watches need
	// a Cluster that is a [backend.Notifier].
	UnwatchedPollInterval time.Duration

	Options backend.Options
}

// Reconcile makes one pass. It either makes a decision, which it returns in the
// status to be stored, or acts on the one that was stored before; never both.
//
// A node's failure is reported in its row, with a nil error. An error means that a
// call about all nodes failed, or is a [backend.InvalidError] for a refused request.
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (backend.Result[Status], error) {
	p := r.begin(req)
	if err := p.accept(); err != nil {
		return p.fail(reconcile.Stalling(err))
	}
	p.subscribe(p.target.pod.Namespace, p.target.pod.Name)
	if err := reconcile.Run(ctx, p); err != nil {
		return p.fail(err)
	}
	return p.result(), nil
}

// Finalize deletes the payloads and the workers, which put back the manifest that
// they were replacing, and withdraws the offers. The static pods stay as they are.
// Call it until the result is Done. It also works for a spec that is not valid.
func (r *Reconciler) Finalize(ctx context.Context, req Request) (backend.Result[Status], error) {
	p := r.begin(req)
	if err := p.check(); err != nil {
		return p.fail(reconcile.Stalling(err))
	}
	namespace := req.Status.PodNamespace
	if _, pod, err := decodeTemplate(req.Spec.Template); namespace == "" && err == nil && p.allows(pod.Namespace) {
		namespace = pod.Namespace // The status of a restored owner may not say.
	}
	var left int
	if namespace = cmp.Or(namespace, req.Owner.Namespace); namespace != "" {
		p.subscribe(namespace, req.Status.PodName)
		var err error
		if left, err = p.clear(ctx, namespace); err != nil {
			return p.fail(err)
		}
	}
	res := p.unchanged(working(ReasonProgressing, "nothing is left"))
	if res.Done = left == 0; !res.Done {
		res = p.unchanged(working(ReasonProgressing, fmt.Sprintf("%d workers are being removed", left)))
		res.RequeueAfter = p.pollInterval()
	}
	return res, nil
}

// clear removes all that the owner has in a namespace, and returns how many workers
// may still be running.
func (p *pass) clear(ctx context.Context, namespace string) (int, error) {
	// The payloads go first: without one, no pass that still holds an older status
	// will start a worker.
	if err := p.payloads.load(ctx, namespace, true); err != nil {
		return 0, err
	}
	if err := p.payloads.delete(ctx, p.payloads.items); err != nil {
		return 0, err
	}
	pods, nodes, err := load(ctx, &p.cluster, namespace, true)
	if err != nil {
		return 0, err
	}
	online := map[string]bool{}
	for i := range nodes {
		online[nodes[i].Name] = isOnline(&nodes[i])
	}
	var plan Plan
	var left int
	for i := range pods {
		switch pod := &pods[i]; {
		case isOfferOf(p.req.Owner, condition(pod, UpgradeAvailable)):
			plan.Withdraw = append(plan.Withdraw, pod)
		case !isWorker(pod, p.req.Owner.LabelValues()):
		case pod.DeletionTimestamp == nil:
			plan.Delete = append(plan.Delete, pod)
			left++
		case online[pod.Spec.NodeName] && pod.Status.Phase == corev1.PodRunning:
			// One on an offline node may never go, and nothing more can be done for it.
			left++
		}
	}
	if failures := p.write(ctx, plan); len(failures) > 0 {
		return left, failures[slices.Min(slices.Collect(maps.Keys(failures)))]
	}
	return left, nil
}

func (p *pass) check() error {
	if p.Cluster == nil {
		return errors.New("a staticupgrade.Reconciler needs a Cluster")
	}
	if errs := p.req.Owner.Validate(ownerPath); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	return nil
}

func (p *pass) allows(namespace string) bool {
	return namespace == p.req.Owner.Namespace || p.AllowNamespace != nil && p.AllowNamespace(p.req.Owner, namespace)
}

// accept refuses a bad request, and prepares the target of a good one.
func (p *pass) accept() (err error) {
	if err := p.check(); err != nil {
		return err
	}
	if _, err := p.Worker.withDefaults(); err != nil {
		return err
	}
	if p.target, err = NewTarget(p.req.Owner, p.req.Spec); err != nil {
		return err
	}
	path := specPath.Child("template", "metadata", "namespace")
	switch namespace, was := p.target.pod.Namespace, p.req.Status.PodNamespace; {
	case !p.allows(namespace):
		return invalid(path, "this owner may not upgrade pods in namespace "+namespace)
	case was != "" && was != namespace:
		return invalid(path, "cannot change from "+was)
	}
	return nil
}

// fail returns the stored status, with the error in its conditions.
func (p *pass) fail(err error) (backend.Result[Status], error) {
	return p.unchanged(reconcile.StateOf(err)), err
}

// unchanged returns the stored status, in another state.
func (p *pass) unchanged(state conditions.State) backend.Result[Status] {
	res := backend.Result[Status]{Status: *p.req.Status.DeepCopy(), Changes: p.cluster.Changes}
	res.Status.ObservedGeneration = p.req.Owner.Generation
	conditions.SetState(&res.Status.Conditions, state, p.req.Owner.Generation, p.cluster.Options.Clock.Now())
	return res
}
