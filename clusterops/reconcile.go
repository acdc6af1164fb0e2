package clusterops

import (
	"cmp"
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// Reconciler runs operations. It keeps nothing between calls, and is safe for
// concurrent use, also by several processes. All its reads are live.
type Reconciler struct {
	// Hub has the operations, their inputs and their Jobs.
	Hub    backend.ClusterClient
	Runner Runner
	// Namespace has the queues and run keys. Everyone who runs operations on a
	// cluster must use the same one. A Job runs in its owner's namespace, or for a
	// cluster-scoped owner in this one.
	Namespace string

	// AllowNamespace says whether an owner may read inputs from a namespace other
	// than its Job's. If nil, none may.
	AllowNamespace func(owner backend.Owner, namespace string) bool
	// DefaultTag returns the tag for an image that has none. If nil, such an image is refused.
	DefaultTag func(ctx context.Context, image string) (string, error)
	// HistoryLimit is how many finished Jobs are kept for each cluster, for their
	// logs. The default is 30, and the most 500.
	HistoryLimit int
	// UnwatchedPollInterval takes the place of Options.PollInterval, which is its default, while
	// no watch reports what an operation waits for. Watches need a Hub that is a
	// [backend.Notifier], and never report an input, or another operation's Job or pod.
	UnwatchedPollInterval time.Duration

	Options backend.Options
}

// Reconcile makes one pass. An operation's failure is in its status, with a nil
// error. An error means that a call failed, or that a request which has not joined
// the queue is not valid.
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (backend.Result[Status], error) {
	p, err := r.begin(req)
	// With no queue on record, the pass either asks for the next at once, or waits for an edit.
	if err == nil && !req.Status.Released && req.Status.Cluster != "" {
		p.subscribe()
	}
	switch {
	case err != nil, req.Status.Released:
	case req.Status.ended():
		err = p.release(ctx, false)
	case req.Status.JobUID != "":
		err = p.follow(ctx)
	default:
		err = p.wait(ctx)
	}
	return p.result(err)
}

// Finalize cancels the operation if it has not ended, and deletes its Job. Call it
// until the result is Done, which is when its pods are gone and it has left the queue.
func (r *Reconciler) Finalize(ctx context.Context, req Request) (backend.Result[Status], error) {
	p, err := r.begin(req)
	if err != nil {
		return p.result(err)
	}
	p.status.Cluster = cmp.Or(p.status.Cluster, req.Spec.Cluster)
	p.req.Commands.Cancel = true
	p.subscribe()
	if !p.status.ended() && p.status.JobUID != "" { // It may have just ended by itself.
		err = p.follow(ctx)
	} else if !p.status.ended() {
		p.end(Failed, ReasonCancelled, "deleted before it ran")
	}
	if err == nil && req.Status.ended() {
		err = p.release(ctx, true)
	}
	res, err := p.result(err)
	res.Done = p.status.Released && err == nil
	return res, err
}

// Queue lists a cluster's operations that have not ended, in the order of running.
func (r *Reconciler) Queue(ctx context.Context, cluster string) ([]Entry, error) {
	if r.Hub == nil || r.Namespace == "" {
		return nil, errIncomplete
	}
	hub := &apply.Cluster{Client: r.Hub, Options: r.Options.WithDefaults()}
	q, err := update[queue](ctx, records{hub, r.Namespace}, queueName(cluster), nil)
	return q.entries(), err
}

var errIncomplete = errors.New("a clusterops.Reconciler needs a Hub, a Runner and a Namespace")

func (s *Status) ended() bool { return s.Phase == Succeeded || s.Phase == Failed }

// A pass takes one operation one step further.
type pass struct {
	r       *Reconciler
	req     Request
	opts    backend.Options
	now     time.Time
	hub     *apply.Cluster
	records records
	// namespace is the Job's.
	namespace string

	status  Status
	requeue time.Duration
	// stopping names what must be gone before the claim is given up.
	stopping string
}

func (r *Reconciler) begin(req Request) (*pass, error) {
	opts := r.Options.WithDefaults()
	p := &pass{r: r, req: req, opts: opts, now: opts.Clock.Now(), namespace: cmp.Or(req.Owner.Namespace, r.Namespace), status: *req.Status.DeepCopy()}
	p.poll()
	p.hub = &apply.Cluster{Client: r.Hub, Owner: req.Owner, Package: packageName, Options: opts}
	p.records = records{p.hub, r.Namespace}
	if r.Hub == nil || r.Runner == nil || r.Namespace == "" {
		return p, errIncomplete
	}
	if errs := req.Owner.Validate(field.NewPath("owner")); len(errs) > 0 {
		return p, &backend.InvalidError{Errors: errs}
	}
	return p, nil
}

func (p *pass) entry() entry {
	owner := p.req.Owner
	return entry{ID: owner.LabelValue(), UID: owner.UID, Owner: owner.String(), Created: metav1.NewTime(owner.CreationTime.Truncate(time.Second))}
}

func (p *pass) updateQueue(ctx context.Context, change func(*queue)) (queue, error) {
	return update(ctx, p.records, queueName(p.status.Cluster), change)
}

func (p *pass) set(phase Phase, reason, message string) {
	p.status.Phase, p.status.Reason, p.status.Message, p.status.BlockedBy = phase, reason, message, ""
}

// end decides the outcome. Nothing is cleaned up until that has been stored.
func (p *pass) end(outcome Phase, reason, message string) {
	p.set(outcome, reason, message)
	p.status.EndTime, p.requeue = cmp.Or(p.status.EndTime, p.timestamp()), backend.Immediately
}

func (p *pass) timestamp() *metav1.Time { return &metav1.Time{Time: p.now.Truncate(time.Second)} }

func (p *pass) result(err error) (backend.Result[Status], error) {
	s, generation := &p.status, p.req.Owner.Generation
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) { // Someone else got there first.
		err, p.requeue = nil, min(p.requeue, time.Second)
	}
	state := conditions.State{Phase: conditions.Working, Reason: s.Reason, Message: s.Message}
	switch {
	case err != nil:
		state = reconcile.StateOf(err)
		if state.Phase == conditions.Stuck {
			p.requeue = 0
		}
	case p.stopping != "":
		state.Reason, state.Message = ReasonStopping, s.Message+"; it keeps its claim until "+p.stopping+" is gone"
	case s.Released && s.Phase == Succeeded:
		state.Phase, p.requeue = conditions.Settled, 0
	case s.Released:
		state.Phase, p.requeue = conditions.Stuck, 0
	}
	s.ObservedGeneration = generation
	conditions.SetState(&s.Conditions, state, generation, p.now)

	if s.JobUID != "" && s.Digest != "" && s.Digest != p.req.digest() {
		edited := conditions.New(Modified, metav1.ConditionTrue, ReasonEdited, "the spec or the inputs were edited after the start, which has no effect")
		conditions.Set(&s.Conditions, edited, generation, p.now)
	} else {
		conditions.Remove(&s.Conditions, Modified)
	}
	return backend.Result[Status]{Status: *s, RequeueAfter: p.requeue, Changes: p.hub.Changes}, err
}
