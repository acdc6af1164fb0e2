package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// Reconciler keeps a workload in every pool. It keeps nothing between calls, and
// is safe for concurrent use.
type Reconciler struct {
	// Hub is the cluster that the owner lives in. Revisions are kept there.
	Hub backend.ClusterClient
	// Cluster is the one that has the nodes and the workloads. The default is Hub.
	Cluster backend.ClusterClient
	// Controls add kinds to Deployment and StatefulSet, or replace theirs.
	Controls map[schema.GroupKind]PoolControl
	// Namespace stands in for that of a cluster-scoped owner. Any other owner's
	// workloads are in its own.
	Namespace string

	Options backend.Options
}

// Reconcile makes one pass. It either makes a decision, which it returns in the
// status to be stored, or acts on the one that was stored before; never both.
//
// A pool's failure is reported in its row, with a nil error. An error means that a
// read failed or the replicas cannot be divided, or is a [backend.InvalidError].
func (r *Reconciler) Reconcile(ctx context.Context, req Request) (backend.Result[Status], error) {
	p := r.begin(req)
	if err := p.accept(r); err != nil {
		return p.fail(reconcile.Stalling(err))
	}
	if err := reconcile.Run(ctx, p); err != nil {
		return p.fail(err)
	}
	p.explainPods(ctx)
	return p.result(), nil
}

// Finalize deletes the workloads or, if the spec's policy is Orphan, lets go of
// them. Call it until the result is Done. It also works for a spec that is not valid.
func (r *Reconciler) Finalize(ctx context.Context, req Request) (backend.Result[Status], error) {
	p := r.begin(req)
	err := reconcile.Stalling(p.check())
	if errs := req.Spec.DeletionPolicy.Validate(specPath.Child("deletionPolicy")); err == nil && len(errs) > 0 {
		err = &backend.InvalidError{Errors: errs}
	}
	// The history goes first: without it, no pass that still holds an older
	// status will write again.
	if err == nil {
		err = p.history.Load(ctx, reconcile.Live)
	}
	if err == nil {
		err = p.history.Purge(ctx)
	}
	if err != nil {
		return p.fail(err)
	}

	kind := p.formerKind()
	if manifest, err := decodeWorkload(&req.Spec); kind.Kind == "" && err == nil && r.control(manifest.GroupVersionKind().GroupKind()) != nil {
		kind = manifest.GroupVersionKind() // The status of a restored owner may not say.
	}
	res := backend.Result[Status]{Status: *req.Status.DeepCopy(), Done: true}
	res.Status.APIVersion, res.Status.Kind = kind.ToAPIVersionAndKind()
	state := conditions.State{Phase: conditions.Working, Reason: ReasonProgressing, Message: "nothing is left"}
	if kind.Kind != "" {
		owned, err := p.cluster.Owned(ctx, kind, p.set.namespace(), true)
		_ = p.accept(r) // Only for the template, which a spec that is not valid may lack.
		owned = p.template.withoutCopies(p.cluster, owned, req.Status.Pools)
		writes := make([]write, len(owned))
		for i, obj := range owned {
			writes[i].do = req.Spec.remover(obj)
		}
		if err = cmp.Or(err, p.write(ctx, writes)); err != nil {
			return p.fail(err)
		}
		if len(owned) > 0 {
			res.Done, res.RequeueAfter = false, p.opts.PollInterval
			state.Message = fmt.Sprintf("%d workloads are being removed, among them %s", len(owned), owned[0].GetName())
		}
	}
	if res.Changes = p.changes(); !res.Done && len(p.cluster.Changes) > 0 {
		res.RequeueAfter = backend.Immediately
	}
	p.setState(&res.Status, state)
	return res, nil
}

func (r *Reconciler) control(kind schema.GroupKind) PoolControl {
	if control := r.Controls[kind]; control != nil {
		return control
	}
	if kind.Group == "apps" && slices.Contains([]string{"Deployment", "StatefulSet"}, kind.Kind) {
		return StandardControl{}
	}
	return nil
}

// accept refuses a bad request, and prepares the template of a good one.
func (p *pass) accept(r *Reconciler) error {
	if err := p.check(); err != nil {
		return err
	}
	if errs := p.req.Spec.Validate(specPath); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	path := specPath.Child("workload")
	manifest, err := decodeWorkload(&p.req.Spec)
	if err != nil {
		return err
	}
	kind := manifest.GroupVersionKind().GroupKind()
	if p.set.Control = r.control(kind); p.set.Control == nil {
		return invalid(path.Child("kind"), fmt.Errorf("this controller has no PoolControl for %s", kind))
	}
	if p.template, err = p.set.template(); err != nil {
		return err
	}
	if p.pods, err = p.template.allPods(); err != nil {
		return err
	}

	stored := &p.req.Status
	if stored.Selector != "" && stored.Selector != p.pods.String() && slices.ContainsFunc(stored.Pools, func(row PoolStatus) bool { return row.Hash != "" || row.Replicas > 0 }) {
		return invalid(path.Child("spec", "selector"), errors.New("the selector and the pool label cannot change from "+stored.Selector))
	}
	return nil
}
