package rollout

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// A workloadInspection is the part of an inspection that is about one workload. Its
// assignment has no other.
type workloadInspection struct {
	*inspection
	// slot is nil if the row lists no workloads.
	slot  *slot
	order int32
	// live is nil if the cluster lacks the workload.
	live *unstructured.Unstructured
	// target is the rendering that the workload is to have. If it is nil, the workload keeps its template.
	target *rendering
	hold   Hold

	// leftAlone says that there is no revision to give it yet, stopped that an obstacle
	// keeps its new pods from starting, and waitsToBeMade that its order does.
	leftAlone, stopped, waitsToBeMade bool
}

// read finds the workload, and reports what it says about the cluster. It may find that
// adopting comes first.
func (w *workloadInspection) read(ctx context.Context) (err error) {
	subject := cmp.Or(w.current(), w.update)
	if subject.workload != nil {
		var adopting bool
		w.live, adopting, err = w.findOrAdopt(ctx, subject.workload)
		if err != nil || adopting {
			return err
		}
		w.countServing(subject.workload)
	}
	switch {
	case w.live != nil:
		w.revision = apply.Annotation(w.live, RevisionAnnotation)
	case !manifest.Divisible(subject.workload) && w.slot == nil:
		// There may be no workload, or one that each revision names anew, as a Job's does.
		w.revision = revisionOfAny(w.owned)
	}
	if manifest.HasReplicas(w.live) {
		w.size = new(amount.Clamp(peek.Number(w.live, "spec", "replicas")))
	}
	if manifest.Is(w.live, manifest.StatefulSet) {
		w.ordinalStart = new(amount.Clamp(peek.Number(w.live, "spec", "ordinals", "start")))
	}
	if w.stable == nil && !w.row.Promoted {
		w.runs, err = w.compareWithUpdate(ctx)
	}
	return err
}

// revisionOfAny leaves out retained objects, which outlast their revision, and those that
// were made for a hook, which come before it.
func revisionOfAny(objects []*unstructured.Unstructured) string {
	for _, obj := range objects {
		if !manifest.Retained(obj) && !isMadeForHook(obj) {
			return apply.Annotation(obj, RevisionAnnotation)
		}
	}
	return ""
}

// countsTowardsShare leaves out a workload that the attempt adds, which has yet to get the share.
func (w *workloadInspection) countsTowardsShare() bool {
	return w.slot == nil || w.slot.sizing == SizingShare && (w.slot.stable != nil || w.stable == nil)
}

// plan has the workload's next move worked out.
func (w *workloadInspection) plan(ctx context.Context) error {
	w.target = w.current()
	if w.runsThirdRevision() && !w.getsUpdate() {
		w.target = nil
	}
	mixesPods := canMixPods(w.stable, w.update)
	switch {
	case w.target == nil && (w.live == nil || !mixesPods):
		w.leaveAsItIs()
		return nil
	case mixesPods && w.live == nil && w.stable == nil && !w.row.Promoted:
		// A canary needs something to stand beside. A retry takes this cluster for an empty one.
		w.leftAlone = true
		w.move = Plan{Health: health.Progressing("its workload was deleted, and no stable revision is known to make it from; abort and retry")}
		return nil
	}
	w.hold = w.holdFor(w.target)
	return w.inspectWorkload(ctx, w.hold, w.target)
}

// leaveAsItIs reports on a workload for which there is no revision to deliver yet.
func (w *workloadInspection) leaveAsItIs() {
	w.leftAlone = true
	w.move = Plan{Held: true, Health: workload.Status{State: workload.Progressing, Reason: ReasonAwaitingPromotion,
		Message: "it has no pods until the new revision reaches it, since no stable revision is known"}}
	if w.live != nil {
		w.move.Health, w.move.Available = health.Of(w.live, w.judge), availablePods(w.live)
	}
}

// stopAtObstacles plans anew for a workload that cannot start the pods that it was granted.
// It is still repaired and rescaled, at the stable revision or at whatever it runs.
func (w *workloadInspection) stopAtObstacles(ctx context.Context, obstacles []obstacle) (err error) {
	w.obstacles = obstacles
	if w.leftAlone || !w.podsMustWait(w.target) {
		return nil
	}
	w.stopped, w.target = true, nil
	w.row.Canary, w.row.Weight, w.row.Promoted = 0, nil, false
	w.move, w.job = Plan{Held: true, Health: health.Healthy()}, nil
	switch {
	case w.stable != nil && w.stable.workload != nil && !w.podsMustWait(w.stable) && !w.runsThirdRevision():
		w.target = w.stable
		w.live, _, err = w.findOrAdopt(ctx, w.stable.workload) // The new revision may have renamed it.
		if err == nil {
			err = w.inspectWorkload(ctx, w.holdFor(w.stable), w.stable)
		}
	case w.live != nil:
		err = w.rescaleOnly(ctx)
	}
	return err
}

// excuseIfNotAsked is for a workload of which the step asks nothing here. If its health
// could hold the step, a broken stable revision could never be replaced.
func (w *workloadInspection) excuseIfNotAsked() {
	dropped := w.slot != nil && w.slot.update == nil
	switch {
	case dropped, !w.getsUpdate() && !canMixPods(w.stable, w.update):
		w.move.Held, w.move.Updated, w.move.Remaining = true, 0, 0
	case !w.getsUpdate() && w.slot != nil && w.slot.unchanged():
		w.move.Held, w.move.Remaining = true, 0
	}
}

func (w *workloadInspection) runsOneRevision() bool {
	return w.target != nil && !w.leftAlone && (w.hold.Promote || w.hold.Updated == 0)
}

// explainPods adds the pods' own trouble to the verdict on the workload. That costs a
// request, so it is done only for the few rows that had a message after the last pass.
func (w *workloadInspection) explainPods(ctx context.Context) {
	if w.live != nil && w.row.Message != "" && w.move.Health.State != workload.Healthy {
		w.move.Health = health.Explain(ctx, w.view.cluster, w.live, w.move.Health)
	}
}

// holdFor returns what the workload should be held at.
func (w *workloadInspection) holdFor(current *rendering) Hold {
	hold := Hold{
		Cluster:       w.view,
		Live:          w.live,
		Update:        w.workloadOf(w.update),
		Replicas:      w.row.size(),
		Updated:       w.row.Canary,
		Promote:       w.row.Promoted || w.stable == w.update,
		Autoscaled:    w.spec.Autoscaled,
		BlueGreen:     w.spec.BlueGreen,
		Traffic:       w.spec.Traffic,
		Weight:        w.weight(),
		UpdateObjects: w.update.objects,
	}
	if w.stable != nil {
		hold.StableObjects = w.stable.objects
	}
	if !w.runsThirdRevision() {
		hold.Stable = w.workloadOf(w.stable)
	}

	switch {
	case !canMixPods(w.stable, w.update):
		hold.Update = w.workloadOf(current)
		hold.Stable, hold.Promote = hold.Update, true
	case w.getsUpdate() && hold.Stable != nil && manifest.TemplateHash(hold.Stable) == manifest.TemplateHash(hold.Update):
		hold.Promote = true // Only companions change here.
	}
	if hold.Promote {
		hold.Updated = hold.Replicas
	}
	return hold
}

// runsThirdRevision reports whether the workload was promoted by an attempt that this
// one replaced. It stays at that revision until it is promoted again or aborted, since
// a return to the stable one in between would restart its pods for nothing.
func (w *workloadInspection) runsThirdRevision() bool {
	awaitsPromotion := w.attempt.takesSteps() || w.attempt.underWay() && !w.row.Promoted
	if !awaitsPromotion || w.stable == nil || w.live == nil {
		return false
	}
	return w.revision != w.stable.revision && w.revision != w.update.revision
}
