package release

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/reconcile"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// retryDelay is how soon a part that failed is tried again, at the latest.
const retryDelay = 10 * time.Second

// Reconciler schedules a release, and rolls out its targets. It keeps nothing between
// calls but the caches of its parts, and is safe for concurrent use.
//
// If one of the two fails, the other goes on. The failure is then in the conditions and
// the log, with a time to retry, and the error is nil.
type Reconciler struct {
	Scheduler *schedule.Scheduler
	Rollout   *rollout.Reconciler
}

// Reconcile makes one pass. Run it again whenever a cluster changes.
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (backend.Result[Status], error) {
	res := backend.Result[Status]{Status: *req.Status.DeepCopy()}
	if err := r.check(); err != nil {
		return res, err
	}
	status := &res.Status

	scheduled, err := r.schedule(ctx, req)
	status.Schedule = include(ctx, &res, scheduled, err)
	req.Status.Schedule = status.Schedule
	status.ClusterLabels = req.chosenLabels()
	parts := map[string]conditions.State{"schedule": conditions.GetState(status.Schedule.Conditions, req.Owner.Generation)}

	// New targets are acted on only once they are stored, and the old ones may not fit
	// the rest of an edit. Stored ones are carried out even if scheduling failed.
	stored := scheduled.RequeueAfter != backend.Immediately
	if stored && len(status.Schedule.Installation.Clusters) > 0 {
		rolled, err := r.rollOut(ctx, req)
		status.Rollout = include(ctx, &res, rolled, err)
		parts["rollout"] = conditions.GetState(status.Rollout.Conditions, req.Owner.Generation)
	}
	r.setState(status, summarize(parts), req.Owner)
	return res, nil
}

// summarize leaves out the count with which a summary starts. Beside clusters and pods,
// "1 of 2 ready" would be read as being about those, and not about the two halves.
func summarize(parts map[string]conditions.State) conditions.State {
	state := conditions.Summarize(parts)
	if state.Phase == conditions.Settled {
		state.Message = parts["rollout"].Message
	} else {
		_, state.Message, _ = strings.Cut(state.Message, "; ")
	}
	return state
}

func (r *Reconciler) rollOut(ctx context.Context, req Request) (backend.Result[rollout.Status], error) {
	var request rollout.Request
	output, err := r.Scheduler.Load(ctx, req.Owner, req.Status.Schedule.Installation)
	if err == nil {
		request, err = req.RolloutRequest(output)
	}
	if err != nil {
		return r.failRollout(req, err)
	}
	return r.Rollout.Reconcile(ctx, request)
}

// failRollout reports an error that kept the rollout from being asked.
func (r *Reconciler) failRollout(req Request, err error) (backend.Result[rollout.Status], error) {
	status := *req.Status.Rollout.DeepCopy()
	conditions.SetState(&status.Conditions, stateOf(err), req.Owner.Generation, r.now())
	return backend.Result[rollout.Status]{Status: status}, err
}

func (r *Reconciler) check() error {
	if r.Scheduler == nil || r.Rollout == nil {
		return errors.New("a release.Reconciler needs a Scheduler and a Rollout")
	}
	return nil
}

// include adds one part's result to the whole, and returns the part's status.
//
// The error goes no further than the log: beside an error, controller-runtime would drop
// the other part's RequeueAfter, and beside a terminal one it would not come back at all.
func include[S any](ctx context.Context, whole *backend.Result[Status], part backend.Result[S], err error) S {
	whole.RequeueAfter = backend.Soonest(whole.RequeueAfter, part.RequeueAfter)
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Part of the pass failed")
		if !backend.IsTerminal(err) {
			whole.RequeueAfter = backend.Soonest(whole.RequeueAfter, retryDelay)
		}
	}
	whole.Changes = append(whole.Changes, part.Changes...)
	whole.Events = append(whole.Events, part.Events...)
	return part.Status
}

// stateOf describes an error that neither part has put in its status.
func stateOf(err error) conditions.State {
	state := reconcile.StateOf(err)
	state.Reason = schedule.ReasonOf(err)
	return state
}

func (r *Reconciler) setState(status *Status, state conditions.State, owner backend.Owner) {
	status.ObservedGeneration = owner.Generation
	conditions.SetState(&status.Conditions, state, owner.Generation, r.now())
	for _, repeated := range []string{schedule.HooksDropped, schedule.FailoverHeld} {
		if condition, found := conditions.Get(status.Schedule.Conditions, repeated); found {
			conditions.Set(&status.Conditions, condition, owner.Generation, r.now())
		} else {
			conditions.Remove(&status.Conditions, repeated)
		}
	}
}

func (r *Reconciler) now() time.Time { return r.Scheduler.Options.WithDefaults().Clock.Now() }
