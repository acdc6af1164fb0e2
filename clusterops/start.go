package clusterops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/closed"
)

const defaultInputTimeoutSeconds = 300

// validate refuses an operation that could never run.
func (p *pass) validate() error {
	req := &p.req
	errs := append(req.Spec.Validate(specRoot), req.Inputs.Validate(inputsRoot)...)
	if len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	if p.status.Cluster != "" && p.status.Cluster != req.Spec.Cluster {
		errs = append(errs, field.Forbidden(specRoot.Child("cluster"), "cannot change from "+p.status.Cluster))
	}
	if slices.Contains(req.Spec.After, req.Owner.Name) {
		errs = append(errs, field.Forbidden(specRoot.Child("after"), "an operation cannot come after itself"))
	}
	if _, err := WithTag(req.Spec.Image, func() (string, error) { return "", errInputMissing }); err != nil && p.r.DefaultTag == nil {
		errs = append(errs, field.Invalid(specRoot.Child("image"), req.Spec.Image, "needs a tag or a digest"))
	}
	for _, in := range req.inputs() {
		if ns := cmp.Or(in.Namespace, p.namespace); ns != p.namespace && (p.r.AllowNamespace == nil || !p.r.AllowNamespace(req.Owner, ns)) {
			errs = append(errs, field.Forbidden(in.path.Child("namespace"), fmt.Sprintf("this controller does not allow reading from namespace %q", ns)))
		}
	}
	if len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	if _, err := p.r.Runner.Build(RunRequest{Spec: *req.Spec.DeepCopy(), Inputs: *req.Inputs.DeepCopy(), Secret: JobName(req.Owner)}); err != nil {
		if !errors.Is(err, backend.ErrTerminal) {
			err = fmt.Errorf("%w: %w", backend.ErrTerminal, err)
		}
		return err
	}
	return nil
}

// wait takes an operation that has no Job through the queue, and at its turn makes one.
func (p *pass) wait(ctx context.Context) error {
	s, invalid := &p.status, p.validate()
	if s.Cluster == "" { // If the status was lost, the Job knows better than a spec that may have been edited.
		live, job, err := p.job(ctx)
		if err != nil {
			return err
		}
		if live != nil {
			s.Cluster = job.Annotations[ClusterAnnotation]
			p.track(job.Name, job.UID)
			return nil
		}
	}
	switch {
	case s.Cluster == "" && p.req.Commands.Cancel:
		s.Cluster = p.req.Spec.Cluster
		fallthrough
	case p.req.Commands.Cancel:
		p.end(Failed, ReasonCancelled, "cancelled on request")
		return nil
	case s.Cluster == "" && invalid != nil: // It is in nobody's way, and can still be corrected.
		p.set(Pending, ReasonInvalid, invalid.Error())
		return invalid
	case s.Cluster == "" && p.awaitPredecessors():
		return nil
	case s.Cluster == "": // The queue is on record before it is joined.
		s.Cluster, p.requeue = p.req.Spec.Cluster, backend.Immediately
		p.set(Pending, ReasonQueued, "joining the queue of cluster "+s.Cluster)
		return nil
	case invalid != nil:
		p.end(Failed, ReasonInvalid, invalid.Error())
		return nil
	}

	me := p.entry()
	var window closed.Waiting
	window.HeldBy("it", p.now, p.req.Spec.Window)
	q, err := p.updateQueue(ctx, func(q *queue) {
		if window.Any() { // It must not keep an urgent operation waiting for days.
			q.Waiting = slices.DeleteFunc(q.Waiting, func(e entry) bool { return e.ID == me.ID })
			return
		}
		refused := q.place(me.ID) < 0 && (len(q.Waiting) >= maxWaiting || p.req.Spec.RefuseIfBusy && q.ahead(me.ID) != nil)
		if q.ended(me) == nil && !refused {
			q.join(me, p.now)
		}
	})
	if err != nil {
		return err
	}
	switch past, ahead := q.ended(me), q.ahead(me.ID); {
	case q.holds(me.ID) && q.Holder.JobUID != "": // The status that knew was lost.
		p.track(q.Holder.JobName, q.Holder.JobUID)
	case q.holds(me.ID):
		return p.bound(p.prepare(ctx))
	case past != nil:
		p.end(past.Outcome, ReasonAlreadyRan, "the queue has it as ended")
	case window.Any():
		p.set(Pending, ReasonAwaitingWindow, window.String())
		p.requeue = backend.Soonest(p.requeue, window.Left(p.now))
	case q.place(me.ID) < 0 || p.req.Spec.RefuseIfBusy && ahead != nil:
		p.end(Failed, ReasonClusterBusy, fmt.Sprintf("cluster %s is busy with %s", s.Cluster, ahead.Owner))
	case ahead != nil:
		p.set(Blocked, ReasonQueued, "waiting behind "+ahead.Owner)
		s.BlockedBy = ahead.Owner
	default:
		p.set(Pending, ReasonQueued, "first in the queue of cluster "+s.Cluster)
		p.requeueBy(q.Waiting[0].Joined.Add(settleTime))
	}
	return nil
}

// prepare makes the Job of the operation that has the claim, suspended, and puts its
// UID in the status. Only the Job whose UID was stored is ever started.
func (p *pass) prepare(ctx context.Context) error {
	s := &p.status
	if key := p.req.Spec.RunKey; key != "" {
		past, err := update[run](ctx, p.records, runKeyName(s.Cluster, key), nil)
		if err != nil {
			return err
		}
		if past.bars(p.req.Spec.Try) {
			p.alreadyRan(past, p.req.digest())
			return nil
		}
	}
	secret, err := p.own(ctx, secretKind)
	if secret == nil && err == nil {
		// What is to run is on record first, so that a pass with an older spec copies nothing.
		if digest := p.req.digest(); s.Digest != digest {
			s.Digest, p.requeue = digest, backend.Immediately
			p.set(Pending, ReasonQueued, "it has the claim on cluster "+s.Cluster)
			return nil
		}
		secret, err = p.freeze(ctx)
	}
	if err != nil {
		return err
	}
	job, err := p.own(ctx, jobKind)
	if job == nil && err == nil {
		if job, err = thaw(secret); err == nil {
			job, err = p.hub.Create(ctx, job)
		}
	}
	if err != nil {
		return err
	}
	if job.GetUID() == "" {
		return fmt.Errorf("%w: the hub gave the Job no UID, so it cannot be run just once; a fake client gives none, and package sim does", backend.ErrTerminal)
	}
	// Another pass may have cancelled and cleaned up meanwhile, and will not look again.
	if q, err := p.updateQueue(ctx, nil); err != nil || q.ended(p.entry()) != nil {
		if err == nil {
			err = errors.Join(p.hub.Delete(ctx, job), p.hub.Delete(ctx, secret))
		}
		return err
	}
	s.Digest, s.WaitingSince = apply.Annotation(job, DigestAnnotation), nil
	p.track(job.GetName(), job.GetUID())
	return nil
}

func (p *pass) track(name string, uid types.UID) {
	p.status.JobName, p.status.JobUID, p.requeue = name, uid, backend.Immediately
	p.set(Running, ReasonRunning, "it has Job "+name)
}

// alreadyRan ends an operation whose run key is used. It shares the first one's
// success only if it would have done the same.
func (p *pass) alreadyRan(first run, digest string) {
	outcome, message := cmp.Or(first.Outcome, Failed), first.Owner+" has run under this key"
	if first.Digest != digest {
		outcome, message = Failed, message+", with another spec"
	}
	if first.Outcome != Succeeded {
		message += fmt.Sprintf("; to run it again, create an operation with try: %d", first.Try+1)
	}
	p.end(outcome, ReasonAlreadyRan, message)
}

// bound ends an operation that cannot be prepared, at once or after its timeout: it
// has the claim, and must not keep it for ever.
func (p *pass) bound(err error) error {
	if err == nil || apierrors.IsAlreadyExists(err) {
		return err
	}
	s, reason := &p.status, ReasonCallFailed
	if errors.Is(err, errInputMissing) {
		reason = ReasonInputMissing
	}
	s.WaitingSince = cmp.Or(s.WaitingSince, p.timestamp())
	timeout := time.Duration(cmp.Or(p.req.Spec.InputTimeoutSeconds, defaultInputTimeoutSeconds)) * time.Second
	_, foreign := errors.AsType[*backend.NotOwnedError](err)
	switch {
	case foreign || errors.Is(err, backend.ErrTerminal) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		p.end(Failed, ReasonInvalid, err.Error())
	case p.now.Sub(s.WaitingSince.Time) >= timeout:
		p.end(Failed, reason, fmt.Sprintf("after %s: %v", timeout, err))
	case reason == ReasonInputMissing:
		p.set(Pending, reason, err.Error())
		p.poll()
		p.requeueBy(s.WaitingSince.Add(timeout))
	default:
		return err
	}
	return nil
}
