package release

import (
	"context"
	"errors"
	"slices"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// Finalize runs the chart's hooks for deletion, removes what was delivered, and then the
// stored outputs. Call it until the result is Done.
func (r *Reconciler) Finalize(ctx context.Context, req Request) (backend.Result[Status], error) {
	res := backend.Result[Status]{Status: *req.Status.DeepCopy()}
	if err := r.check(); err != nil {
		return res, err
	}
	status := &res.Status

	removed, err := r.remove(ctx, req)
	status.Rollout = include(ctx, &res, removed, err)
	state := conditions.GetState(status.Rollout.Conditions, req.Owner.Generation)
	if err == nil && removed.Done {
		purged, err := r.Scheduler.Finalize(ctx, req.ScheduleRequest())
		status.Schedule = include(ctx, &res, purged, err)
		res.Done = err == nil && purged.Done
		if err != nil {
			state = stateOf(err)
		}
	}
	r.setState(status, state, req.Owner)
	return res, nil
}

func (r *Reconciler) remove(ctx context.Context, req Request) (backend.Result[rollout.Status], error) {
	// The output has the hooks, so a read that may yet succeed is waited for. An output
	// that is lost for good must not hold up the deletion.
	output, err := r.Scheduler.Load(ctx, req.Owner, req.Status.Schedule.Installation)
	if _, failed := errors.AsType[*backend.CallError](err); failed {
		return r.failRollout(req, err)
	}

	request, err := req.RolloutRequest(output)
	if err == nil {
		res, err := r.Rollout.Finalize(ctx, request)
		if !backend.IsTerminal(err) {
			return res, err
		}
	}
	return r.removeInvalid(ctx, req, output)
}

// removeInvalid is for a spec or a chart that the rollout refuses. No chart is rendered
// during a deletion, so no edit could mend it. The hooks for deletion are run on their own.
// If even they are refused, they are waited for until a command says to skip them.
func (r *Reconciler) removeInvalid(ctx context.Context, req Request, output schedule.Output) (backend.Result[rollout.Status], error) {
	bare := rollout.Spec{DeletionPolicy: req.Spec.Rollout.DeletionPolicy}
	withoutHooks := rollout.Request{Owner: req.Owner, Spec: bare, Status: req.Status.Rollout, Commands: req.Commands.Rollout}
	if len(req.Status.Rollout.Clusters) == 0 { // Nothing was delivered.
		return r.Rollout.Finalize(ctx, withoutHooks)
	}

	req.Spec.Rollout = bare
	res, err := r.removeWithHooksAlone(ctx, req, output)
	if backend.IsTerminal(err) && req.Commands.Rollout.SkipHook != "" {
		return r.Rollout.Finalize(ctx, withoutHooks)
	}
	return res, err
}

func (r *Reconciler) removeWithHooksAlone(ctx context.Context, req Request, output schedule.Output) (backend.Result[rollout.Status], error) {
	request, err := req.RolloutRequest(output)
	if err != nil {
		return r.failRollout(req, err)
	}
	hooks := slices.DeleteFunc(request.Spec.Hooks, func(h rollout.Hook) bool { return !slices.Contains(h.Events, rollout.BeforeDelete) })
	request.Spec = rollout.Spec{Hooks: hooks, Large: true, DeletionPolicy: request.Spec.DeletionPolicy}
	return r.Rollout.Finalize(ctx, request)
}
