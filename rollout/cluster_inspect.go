package rollout

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// An inspection compares one cluster with its assignment, and fills in a report. It
// writes nothing.
type inspection struct {
	assignment
	engine Engine
	judge  workload.HealthFunc
	// secrets are the spec's, with their data.
	secrets []*unstructured.Unstructured
	// hubSecrets have the data of the versioned ones.
	hubSecrets []*unstructured.Unstructured
	// knownUnchanged has the Secrets that another cluster has reported as unchanged.
	knownUnchanged sets.Set[string]
	// refused has the objects whose write this pass has already tried.
	refused           map[backend.ObjectRef]error
	allowClusterScope bool

	view *View
	// owned has the owner's objects in every collection of the inventory.
	owned     []*unstructured.Unstructured
	obstacles []obstacle
	// troubles are the verdicts on whatever is not well, beside the workload.
	troubles []workload.Status
	// stepWaits says that the step waits for something that the engine does not know of.
	stepWaits bool
	// inspected are the workloads, once they are planned.
	inspected []*workloadInspection
	// comesFirst names what a higher order waits for, once there is such a thing.
	comesFirst string

	hookWork
	report
}

func (in *inspection) run(ctx context.Context, v *View) (_ report, err error) {
	in.view = v
	in.owned, err = v.all(ctx, in.inventory)
	if err != nil {
		return report{}, err
	}
	for _, obj := range in.owned {
		in.collections = append(in.collections, collectionOf(obj))
	}
	for collection := range v.unreadable { // It may have objects.
		in.collections = append(in.collections, collection)
	}
	in.followHookJobs(ctx)
	switch in.row.Stage {
	case Removing:
		err = in.inspectRemoving(ctx, slices.DeleteFunc(slices.Clone(in.owned), manifest.Retained), backend.Delete, collectionsOf(cmp.Or(in.stable, in.update)))
	case Leaving:
		err = in.inspectLeaving(ctx)
	default:
		err = in.inspectStaying(ctx)
		in.cleanUpAfterHooks()
	}
	in.addHooksToReport()
	in.addToMove()
	return in.report, err
}

// runForDeletion is run for an owner that is being finalized.
func (in *inspection) runForDeletion(ctx context.Context, v *View, inventory []Collection, named sets.Set[Collection]) (_ report, err error) {
	in.view = v
	in.owned, err = v.all(ctx, inventory)
	if err != nil {
		return report{}, err
	}
	if in.update != nil { // Without deletion hooks, a hook that runs goes with all else.
		in.followHookJobs(ctx)
	}
	err = in.inspectRemoving(ctx, slices.Clone(in.owned), in.spec.DeletionPolicy, named)
	in.addHooksToReport()
	return in.report, err
}

// part returns an inspection of the same cluster that has found nothing yet.
func (in *inspection) part(a assignment) *inspection {
	return &inspection{
		assignment: a, engine: in.engine, judge: in.judge,
		secrets: in.secrets, hubSecrets: in.hubSecrets, knownUnchanged: in.knownUnchanged,
		refused: in.refused, allowClusterScope: in.allowClusterScope,
		view: in.view, owned: in.owned,
	}
}

// absorb takes over the writes and troubles that a part has found since it was last absorbed.
func (in *inspection) absorb(part *inspection) {
	in.writes, part.writes = append(in.writes, part.writes...), nil
	in.troubles, part.troubles = append(in.troubles, part.troubles...), nil
	in.collections, part.collections = append(in.collections, part.collections...), nil
	in.drifts, part.drifts = append(in.drifts, part.drifts...), nil
	in.stepWaits = in.stepWaits || part.stepWaits
}

// addToMove adds to the engine's verdict all that it does not know of.
func (in *inspection) addToMove() {
	m := &in.move
	m.Held = m.Held && !in.stepWaits
	in.shortfall.bearable = in.shortfall.bearable && !in.stepWaits && len(in.writes) == 0
	for _, verdict := range in.troubles {
		m.Health = health.Worse(m.Health, verdict)
	}
	if len(in.writes) > 0 {
		m.Health = health.Worse(m.Health, health.Progressing("changes are being applied"))
	}
	// A write that is still to be made counts, so that making it restarts the deadline.
	// A repair only undoes a rise, and a refused write lowers nothing.
	m.Remaining = amount.Clamp(int64(m.Remaining) + int64(len(in.troubles)+len(in.writes)))
}
