package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// Scheduler turns a spec into targets. It delivers nothing, keeps nothing between
// calls but its Cache, and is safe for concurrent use.
type Scheduler struct {
	// Hub is the cluster that the owner lives in. Charts' output is kept there.
	Hub backend.ClusterClient
	// Charts fetches and renders charts.
	Charts ChartSource
	// Lookup answers the lookups of whole charts, and so decides what a chart may
	// read. If it is nil, they are answered from the release's last output.
	Lookup Lookup
	// Namespace stands in for the namespace of a cluster-scoped owner: its
	// charts are rendered for it, and their output is kept in it.
	Namespace string
	// Cache, unless nil, spares a pass the reading and decoding of the output in use.
	Cache *Cache

	Options backend.Options
}

func (r *Request) application() string { return cmp.Or(r.Application, r.Owner.Name) }

// Schedule makes one pass. Carry out the targets of the status that was stored,
// not those just returned: the result is not Ready until they are the same.
//
// Beside an error, the status has the error in its conditions, and targets that keep the
// last good part in place of the one that failed: the last chart on today's clusters,
// or today's chart and total on the last clusters. Run it again whenever a cluster changes.
func (s *Scheduler) Schedule(ctx context.Context, req Request) (backend.Result[Status], error) {
	opts := s.Options.WithDefaults()
	res := backend.Result[Status]{Status: *req.Status.DeepCopy()}
	awaited := req.rebalanceWaitsFor()
	if len(awaited) > 0 {
		req.Commands.Rebalance = ""
	}
	st, err := s.open(req.Owner, req.Status.Decision)
	if err == nil {
		err = s.schedule(ctx, st, req, &res)
		res.Changes = st.Changes
	}

	state := conditions.State{Phase: conditions.Settled, Reason: ReasonScheduled, Message: res.Status.Installation.describe()}
	if err == nil && req.Spec.Placement.moves() {
		state.Message += describeShortage(req, res.Status.Installation.Clusters)
	}
	if len(awaited) > 0 {
		state.Message += "; the rebalance waits for " + firstFew(awaited, ", ") + " to come back or fail over"
	}
	switch {
	case err != nil:
		state = stateOf(err)
		if !sameTargets(&res.Status, &req.Status) {
			res.RequeueAfter = backend.Immediately
		}
	case !sameTargets(&res.Status, &req.Status):
		state.Phase, state.Reason, res.RequeueAfter = conditions.Working, ReasonRecording, backend.Immediately
	}
	res.Status.ObservedGeneration = req.Owner.Generation
	conditions.SetState(&res.Status.Conditions, state, req.Owner.Generation, opts.Clock.Now())
	return res, err
}

// stateOf gives each of this package's errors its own reason.
func stateOf(err error) conditions.State {
	if errors.Is(err, ErrUnsatisfiable) {
		err = reconcile.Stalling(err)
	}
	state := reconcile.StateOf(err)
	state.Reason = ReasonOf(err)
	if state.Phase == conditions.Stuck {
		state.Message = strings.ReplaceAll(state.Message, "\n", "; ") // Each region has a line.
	}
	return state
}

// schedule sets the explanations, the time for the next pass, and the targets as far as they can be made.
func (s *Scheduler) schedule(ctx context.Context, st *store, req Request, res *backend.Result[Status]) error {
	if s.Charts == nil {
		return errors.New("a schedule.Scheduler needs Charts")
	}
	if err := req.Spec.Placement.check(placementPath); err != nil {
		return err
	}
	if errs := req.Spec.Validate(specPath); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	status, now := &res.Status, st.Options.Clock.Now()
	stateful, err := isStateful(ctx, st, req)
	if err != nil {
		res.RequeueAfter = st.Options.PollInterval // The output may be rendered again below.
	}
	if stateful {
		req.Clusters = withoutOverflow(req.Clusters)
	}

	// Clusters that fall short must not keep a fix from those that were chosen before.
	selection, placeErr := choose(req, stateful, now)
	status.Explanations = firstExplanations(selection.Explanations)
	res.RequeueAfter = backend.Soonest(res.RequeueAfter, selection.RequeueAfter)
	if placeErr == nil {
		_, placeErr = newSizer(req, selection).shares(0)
	}
	reportHolds(status, req, selection.Explanations, placeErr != nil, now)
	rebalanced := cmp.Or(req.Commands.Rebalance, status.Rebalanced)
	if placeErr != nil {
		if !lastChoiceHolds(placeErr, status, selection.Explanations) {
			return placeErr // Before anything is rendered for it.
		}
		selection.Clusters, selection.Identities, rebalanced = status.Installation.Clusters, status.Identities, status.Rebalanced
		selection.Records, req.Commands.Rebalance = status.Records, ""
	}

	// A chart that fails must not keep the last good one on a cluster that is lost.
	target, out, chartErr := s.install(ctx, st, req)
	if chartErr != nil {
		if _, typed := errors.AsType[Error](chartErr); !typed {
			return chartErr
		}
		target = status.Installation
		if out, err = st.load(ctx, target); err != nil {
			return chartErr
		}
	}
	chart := out.read(target.WholeChart)
	workload := findByRef(chart.Objects, target.Workload)
	if workload == nil {
		req.Spec.Replicas = nil // A total that was refused must not resize the last good output.
	}
	count, autoscaled, err := clusterReplicas(req.Spec, workload, chart.Objects)
	if err != nil {
		return err
	}
	sizer, full := newSizer(req, selection), timer{now: now}
	records := sizer.recordFull(&full)
	capacity, traffic, err := sizer.targets(count)
	if placeErr != nil && errors.Is(err, ErrUnsatisfiable) {
		capacity, traffic, err = status.Capacity, status.Traffic, nil // The new total does not fit, and the last one stays.
	}
	if err != nil {
		return err
	}
	capacity.Autoscaled, target.Clusters = autoscaled, selection.Clusters

	if target.Secret != status.Installation.Secret {
		status.Decision++
	} else if highest, err := st.commit(ctx, out); err != nil {
		return err
	} else if highest > status.Decision { // The status is stale, and will not be stored; or it was restored.
		status.Decision = highest + 1
	}
	status.Installation, status.Capacity, status.Traffic = target, capacity, traffic
	status.Identities, status.Rebalanced, status.Records = selection.Identities, rebalanced, records
	res.RequeueAfter = backend.Soonest(res.RequeueAfter, full.next)
	reportMove(res, req, selection.Explanations, now)
	reportDroppedHooks(status, cmp.Or(describeHooks(chart.Dropped), out.droppedHooks()), req.Owner.Generation, now)
	return cmp.Or(placeErr, chartErr)
}

func sameTargets(a, b *Status) bool {
	return a.Decision == b.Decision && reflect.DeepEqual([]any{a.Installation, a.Capacity, a.Traffic}, []any{b.Installation, b.Capacity, b.Traffic})
}

func (t *InstallationTarget) describe() string {
	return fmt.Sprintf("chart %s goes to %d clusters", Chart{Name: t.Chart.Name, Version: t.Pin.Version}, len(t.Clusters))
}

// Finalize deletes the owner's stored outputs. Call it until the result is Done.
func (s *Scheduler) Finalize(ctx context.Context, req Request) (backend.Result[Status], error) {
	res := backend.Result[Status]{Status: *req.Status.DeepCopy()}
	st, err := s.open(req.Owner, req.Status.Decision)
	if err != nil {
		return res, err
	}
	s.Cache.forget(req.Owner.LabelValue())
	secrets, err := st.Owned(ctx, secretKind, st.namespace, true)
	if err == nil {
		err = st.deleteAll(ctx, secrets)
	}
	res.Changes, res.Done = st.Changes, err == nil
	return res, err
}

func (s *Scheduler) open(owner backend.Owner, decision int64) (*store, error) {
	namespace := cmp.Or(owner.Namespace, s.Namespace)
	switch errs := owner.Validate(field.NewPath("owner")); {
	case s.Hub == nil:
		return nil, errors.New("a schedule.Scheduler needs a Hub")
	case namespace == "":
		return nil, errors.New("a schedule.Scheduler needs a Namespace for an owner that has no namespace")
	case len(errs) > 0:
		return nil, &backend.InvalidError{Errors: errs}
	}
	return &store{namespace: namespace, cache: s.Cache, Cluster: apply.Cluster{Client: s.Hub, Owner: owner, Package: "schedule", Decision: decision, Options: s.Options.WithDefaults()}}, nil
}
