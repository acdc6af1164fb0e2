package rollout

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// An assignment is all that the plan says about one cluster.
type assignment struct {
	spec   *Spec
	row    ClusterStatus
	labels map[string]string
	// share is the request's. Under an autoscaler, the row has the live size instead.
	share int32
	// stable is nil if the stable revision is not known. With no attempt, it is update.
	stable, update *rendering
	// slots are the workloads that the row lists.
	slots []slot
	// hasSiblings says that the assignment is narrowed to one of those.
	hasSiblings bool
	hooks       hookAssignment
	// disruptionsAllowed is the cluster's part of the disruption budget.
	disruptionsAllowed int32

	inventory []Collection
	attempt   attemptState
	// dependsOnLabels says that some override selects clusters by their labels.
	dependsOnLabels bool
	// wantedRevision names the spec's revision, to which its Secrets' data belongs.
	wantedRevision string
}

// assign returns an assignment for each row of the status, by name.
func assign(req Request, revs *revisions, status *Status) (map[string]*assignment, error) {
	disruptions, err := divideDisruptions(req.Spec.DisruptionBudget, status.Clusters)
	if err != nil {
		return nil, err
	}
	p := &planner{req: req, revisions: revs, status: *status}
	requested := clustersByName(req.Clusters)
	stable, update := revs.inPlay(status)
	dependsOnLabels := stable.selectsByLabels() || update.selectsByLabels()
	assignments := make(map[string]*assignment, len(status.Clusters))
	for _, row := range status.Clusters {
		c := Cluster{Name: row.Name, Labels: requested[row.Name].Labels}
		hooks := p.assignHooks(&row, c)
		if hooks.holdGrant {
			row.Workloads = slices.Clone(row.Workloads)
			row.revokeGrant()
		}
		assignments[row.Name] = &assignment{
			labels:             c.Labels,
			slots:              p.slots(c),
			hooks:              hooks,
			spec:               &req.Spec,
			row:                row,
			share:              requested[row.Name].Replicas,
			stable:             stable.render(c),
			update:             update.render(c),
			disruptionsAllowed: disruptions[row.Name],
			inventory:          status.Inventory,
			attempt:            p.state(),
			dependsOnLabels:    dependsOnLabels,
			wantedRevision:     revs.wanted.name,
		}
	}
	return assignments, nil
}

// getsUpdate reports whether the cluster is to have the update's objects.
func (a *assignment) getsUpdate() bool { return a.row.granted() || a.stable == a.update }

// current returns the rendering whose objects the cluster is to have. If it is nil, the
// cluster keeps those that it has.
func (a *assignment) current() *rendering {
	if a.getsUpdate() {
		return a.update
	}
	return a.stable
}

// isFullyPromoted reports whether all the cluster's workloads move to the update.
func (a *assignment) isFullyPromoted() bool {
	waits := func(w WorkloadStatus) bool { return !w.Promoted }
	return a.stable == a.update || a.row.Promoted && !slices.ContainsFunc(a.row.Workloads, waits)
}

// narrowedTo returns the assignment as if the spec had only one workload.
func (a assignment) narrowedTo(s slot) assignment {
	part, reached := a.row.workload(s.workloadKey), a.getsUpdate()
	spec := *a.spec
	spec.Autoscaled = s.autoscaled(a.spec)
	if !s.inPlay().main {
		spec.BlueGreen, spec.Traffic = nil, nil
		a.row.Weight, a.row.OrdinalStart = nil, nil
	}
	a.spec, a.slots, a.hasSiblings = &spec, nil, true
	a.row.Jobs = slices.Concat(a.row.Jobs, part.Jobs)
	if s.sizing != SizingShare {
		a.row.Replicas, a.row.Surplus, a.share = part.Replicas, 0, s.count()
	}
	a.row.Canary, a.row.Promoted = min(part.Canary, a.row.size()), part.Promoted

	switch {
	case s.update == nil: // It stays as it is, for as long as an abort may need it.
		a.stable, a.update = s.stable.alone, s.stable.alone
	case s.stable != nil:
		a.stable, a.update = s.stable.alone, s.update.alone
		a.row.Promoted = a.row.Promoted || reached && s.unchanged()
	case a.stable != nil:
		a.stable, a.update = a.stable.with(nil), s.update.alone
		if a.row.Canary > 0 && !a.row.Promoted { // It has no stable pods, so its canary is all of it.
			a.row.Replicas, a.row.Surplus, a.row.Promoted = a.row.Canary, 0, true
		}
	default:
		a.update = s.update.alone
	}
	return a
}

func clustersByName(clusters []Cluster) map[string]Cluster {
	byName := make(map[string]Cluster, len(clusters))
	for _, c := range clusters {
		byName[c.Name] = c
	}
	return byName
}

// workloadOf returns the workload of r, or of nil, as this cluster is to have it.
func (a *assignment) workloadOf(r *rendering) *unstructured.Unstructured {
	if r == nil {
		return nil
	}
	if a.row.OrdinalStart == nil || !manifest.Is(r.workload, manifest.StatefulSet) {
		return r.workload
	}
	obj := r.workload.DeepCopy()
	manifest.Set(obj, int64(*a.row.OrdinalStart), "spec", "ordinals", "start")
	return obj
}

// weight returns the percent of requests that the updated pods are to get.
func (a *assignment) weight() int32 {
	switch {
	case a.row.Weight != nil:
		return *a.row.Weight
	case a.spec.Traffic != nil && a.row.size() > 0:
		return amount.Clamp(100 * int64(a.row.Canary) / int64(a.row.size()))
	}
	return 0
}

func (a *assignment) routesRequests() bool { return a.spec.BlueGreen != nil || a.spec.Traffic != nil }
