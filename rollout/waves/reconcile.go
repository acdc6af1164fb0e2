package waves

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/reconcile"
	"github.com/kubeconvoy/convoy/rollout"
)

// Request is the input of one pass. It is not modified.
type Request struct {
	Owner backend.Owner
	Spec  Spec
	// Status is the status as last stored.
	Status Status
	// Version names the work that is wanted, in up to 128 bytes. Another one starts the waves over.
	Version  string
	Clusters []Cluster
	// Commands approve a wave, or all; abort, which starts no further cluster and takes
	// nothing back; and retry, which gives the failed clusters another turn.
	Commands rollout.Commands
}

// Cluster is one of the fleet, and how its work goes.
type Cluster struct {
	Name   string
	Labels map[string]string
	// Version is the one that State is about, or empty if it has been given none.
	Version string
	// State is Settled when it is done. Stuck spends the failure budget, and anything else holds a slot.
	State conditions.State
}

// Reconciler is [Plan] with a clock and gates. It keeps nothing between calls, and is safe
// for concurrent use.
type Reconciler struct {
	// Gates are the checks that waves may name. Of the request's status, they get the attempt,
	// and a row for each cluster that is Promoted if it has had its turn.
	Gates   map[string]rollout.Gate
	Options backend.Options
}

// Reconcile makes one pass. It calls no cluster. Its only error is a [backend.InvalidError].
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (backend.Result[Status], error) {
	opts := r.Options.WithDefaults()
	now := opts.Clock.Now()
	var errs field.ErrorList
	for i, w := range req.Spec.Waves {
		for j, name := range w.Gates {
			if r.Gates[name] == nil {
				errs = append(errs, field.NotSupported(specPath.Child("waves").Index(i).Child("gates").Index(j), name, slices.Sorted(maps.Keys(r.Gates))))
			}
		}
	}
	if len(errs) > 0 {
		return refuse(req, errs, now)
	}

	res, err := Plan(req, r.askGates(ctx, req, opts.Timeout), now)
	if err != nil {
		return res, err
	}
	interval := opts.PollInterval
	if conditions.IsTrue(res.Status.Conditions, conditions.Ready, req.Owner.Generation) {
		interval = opts.ResyncInterval
	}
	res.RequeueAfter = backend.Soonest(res.RequeueAfter, interval)
	return res, nil
}

// askGates returns the first Fail, or else the first Wait, of the stored wave's gates.
func (r *Reconciler) askGates(ctx context.Context, req Request, timeout time.Duration) rollout.GateResult {
	a := req.Status.Attempt
	status := rollout.Status{Attempt: a}
	var someFinished bool
	for _, row := range req.Status.Clusters {
		status.Clusters = append(status.Clusters, rollout.ClusterStatus{Name: row.Name, Promoted: row.Version == req.Version})
		someFinished = someFinished || row.Version == req.Version && row.Finished
	}
	if a == nil || a.Revision != req.Version || !someFinished && a.AvailableSince == nil {
		return rollout.GateResult{}
	}

	verdict := rollout.GateResult{Verdict: rollout.Pass}
	for _, name := range req.Spec.waveOf(a).Gates {
		asking, cancel := context.WithTimeout(ctx, timeout)
		answer, err := r.Gates[name].Check(asking, rollout.GateRequest{Owner: req.Owner, Status: *status.DeepCopy()})
		cancel()
		if err != nil {
			answer = rollout.GateResult{Message: err.Error()}
		}
		answer.Message = fmt.Sprintf("gate %s: %s", name, clip.To(answer.Message, maxMessageBytes))
		if answer.Verdict == rollout.Fail {
			return answer
		}
		if verdict.Verdict == rollout.Pass {
			verdict = answer
		}
	}
	return verdict
}

func refuse(req Request, errs field.ErrorList, now time.Time) (backend.Result[Status], error) {
	err, status := &backend.InvalidError{Errors: errs}, *req.Status.DeepCopy()
	status.ObservedGeneration = req.Owner.Generation
	conditions.SetState(&status.Conditions, reconcile.StateOf(err), req.Owner.Generation, now)
	return backend.Result[Status]{Status: status}, err
}
