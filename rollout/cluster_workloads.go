package rollout

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// workloadInspections returns one for each workload that the cluster is to have, the
// lowest order first. If the row lists none there is one, whose workload may be nil.
func (in *inspection) workloadInspections() []*workloadInspection {
	if len(in.slots) == 0 {
		return []*workloadInspection{{inspection: in.part(in.assignment)}}
	}
	var workloads []*workloadInspection
	for _, s := range in.slots {
		if s.update != nil || !in.isFullyPromoted() {
			workloads = append(workloads, &workloadInspection{inspection: in.part(in.narrowedTo(s)), slot: &s, order: s.inPlay().order})
		}
	}
	slices.SortStableFunc(workloads, func(a, b *workloadInspection) int { return cmp.Compare(a.order, b.order) })
	return workloads
}

// readWorkloads finds the workloads, and reports what they say about the cluster. It may
// find that adopting comes first.
func (in *inspection) readWorkloads(ctx context.Context, workloads []*workloadInspection) (err error) {
	for _, w := range workloads {
		if err := w.read(ctx); err != nil {
			return err
		}
		in.absorb(w.inspection)
		if w.slot == nil || w.slot.inPlay().main {
			in.size, in.ordinalStart = w.size, w.ordinalStart
		}
	}
	in.serving = servingOfShare(workloads)
	if len(in.writes) > 0 {
		return nil
	}

	in.revision = in.revisionOf(workloads)
	if len(in.slots) == 0 {
		in.runs = workloads[0].runs
	} else if in.stable == nil && !in.row.Promoted {
		in.runs, err = in.compareAllWithUpdate(ctx, workloads)
	}
	exists := func(w *workloadInspection) bool { return w.live != nil }
	switch {
	case len(in.writes) > 0:
	case slices.ContainsFunc(workloads, exists), in.runs == runsUpdate, in.runs == runsOther, in.ownsSomethingInstalled():
		in.installed = installedSomething
	default:
		in.installed = installedNothing
	}
	return err
}

// servingOfShare returns the least that any workload with the share serves of it.
func servingOfShare(workloads []*workloadInspection) int32 {
	var serving []int32
	for _, w := range workloads {
		if w.countsTowardsShare() {
			serving = append(serving, w.serving)
		}
	}
	if len(serving) == 0 {
		return 0
	}
	return slices.Min(serving)
}

// ownsSomethingInstalled leaves out what outlasts an uninstall, and what was made for hooks.
func (in *inspection) ownsSomethingInstalled() bool {
	return slices.ContainsFunc(in.owned, func(obj *unstructured.Unstructured) bool { return !manifest.Retained(obj) && !isMadeForHook(obj) })
}

// revisionOf returns the revision that the workloads run, or "" if they have none in common.
// Those that an attempt has reached run the update, and so say nothing about the rest.
func (in *inspection) revisionOf(workloads []*workloadInspection) string {
	var revisions []string
	for _, w := range workloads {
		if w.revision != "" && !slices.Contains(revisions, w.revision) {
			revisions = append(revisions, w.revision)
		}
	}
	if len(revisions) > 1 {
		revisions = slices.DeleteFunc(revisions, func(name string) bool { return name == in.update.revision })
	}
	if len(revisions) != 1 {
		return ""
	}
	return revisions[0]
}

// compareAllWithUpdate is compareWithUpdate for a row that lists its workloads.
func (in *inspection) compareAllWithUpdate(ctx context.Context, workloads []*workloadInspection) (running, error) {
	count := map[running]int{}
	for _, w := range workloads {
		count[w.runs]++
	}
	switch {
	case len(workloads) > 0 && count[runsNothing] == len(workloads):
		return runsNothing, nil
	case count[runsUpdate] < len(workloads):
		return runsOther, nil
	}
	objects, err := in.compareObjects(ctx, in.update.objects)
	if objects == runsNothing {
		return runsUpdate, err
	}
	return objects, err
}

// addUpWorkloads sets the cluster's move from those of its workloads.
func (in *inspection) addUpWorkloads(workloads []*workloadInspection) {
	in.inspected, in.shortfall = workloads, shortfallOf(workloads)
	if len(in.slots) == 0 {
		in.move, in.job = workloads[0].move, workloads[0].job
		return
	}
	in.move, in.workloads = Plan{Held: true, Health: health.Healthy()}, map[workloadKey]workloadReport{}
	sum, first := &in.move, true
	for _, w := range workloads {
		in.workloads[w.slot.workloadKey] = workloadReport{runs: w.runs, size: w.size, job: w.job, updated: w.move.Updated, available: w.move.Available}
		if w.slot.inPlay().main && w.job != nil {
			in.job = w.job
		}
		sum.Apply = append(sum.Apply, w.move.Apply...)
		sum.Held = sum.Held && w.move.Held
		sum.Health = health.Worse(sum.Health, w.move.Health)
		sum.Remaining = amount.Clamp(int64(sum.Remaining) + int64(w.move.Remaining))
		if !w.slot.unchanged() && w.row.granted() {
			sum.UpdatedAvailable = amount.Clamp(int64(sum.UpdatedAvailable) + int64(w.move.UpdatedAvailable))
		}
		// Several workloads may have the share. It is served as far as the weakest serves it.
		switch {
		case !w.countsTowardsShare():
		case first:
			sum.Updated, sum.Available, first = w.move.Updated, w.move.Available, false
		default:
			sum.Updated, sum.Available = min(sum.Updated, w.move.Updated), min(sum.Available, w.move.Available)
		}
	}
}
