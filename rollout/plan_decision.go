package rollout

import (
	"slices"

	"k8s.io/utils/ptr"
)

// sameDecision reports whether two statuses ask the same of every cluster. What was
// observed, and timers, are no part of that. TestEveryStatusFieldIsClassified lists
// which field is which.
func sameDecision(a, b *Status, autoscaled bool) bool {
	sameRow := func(a, b ClusterStatus) bool {
		if autoscaled { // Then the size is an observation.
			a.Replicas = b.Replicas
		}
		return sameAssignment(a, b)
	}
	return a.StableRevision == b.StableRevision &&
		a.RestoreApproval == b.RestoreApproval &&
		sameAttempt(a.Attempt, b.Attempt) &&
		slices.Equal(a.Inventory, b.Inventory) &&
		slices.Equal(a.Jobs, b.Jobs) &&
		slices.Equal(a.Hooks, b.Hooks) &&
		slices.EqualFunc(a.Clusters, b.Clusters, sameRow)
}

func sameAttempt(a, b *Attempt) bool {
	x, y := ptr.Deref(a, Attempt{}), ptr.Deref(b, Attempt{})
	return x.ID == y.ID && x.Revision == y.Revision && x.Phase == y.Phase && x.Step == y.Step && x.SkipsSteps == y.SkipsSteps
}

// sameAssignment reports whether two rows ask the same of a cluster.
func sameAssignment(a, b ClusterStatus) bool {
	return a.Name == b.Name &&
		a.Replicas == b.Replicas &&
		a.Surplus == b.Surplus &&
		a.Stage == b.Stage &&
		a.Canary == b.Canary &&
		ptr.Equal(a.Weight, b.Weight) &&
		a.Promoted == b.Promoted &&
		ptr.Equal(a.OrdinalStart, b.OrdinalStart) &&
		slices.Equal(a.Jobs, b.Jobs) &&
		slices.Equal(a.Hooks, b.Hooks) &&
		slices.EqualFunc(a.Workloads, b.Workloads, sameWorkloadAssignment)
}

func sameWorkloadAssignment(a, b WorkloadStatus) bool {
	fixed := a.Sizing == "" // Any other size is the row's, or an observation.
	return a.key() == b.key() &&
		a.Sizing == b.Sizing &&
		(a.Replicas == b.Replicas || !fixed) &&
		a.Canary == b.Canary &&
		a.Promoted == b.Promoted &&
		slices.Equal(a.Jobs, b.Jobs)
}
