package rollout

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// A step holds every workload that changes to the same fraction, each in its own unit.
// A count is made a fraction by the first of them. For example, "2" of a web tier with
// 20 pods is a tenth: 1 of 8 workers, and 1 of the 3 clusters that run a DaemonSet.
//
// The workloads are placed one after another, and each goes only where those before it
// have gone. So a canary meets the new versions of the others, and few clusters are touched.

// workloadParts are one workload's parts of a step.
type workloadParts struct {
	// workloadKey is zero for the clusters in which only objects or hooks change.
	workloadKey
	main  bool
	order int32
	// wholeClusters is as in stepParts.
	wholeClusters bool
	// units are the clusters in which it changes, with its pods there, or 1.
	units     []Cluster
	byCluster map[string]part
}

// partsOfWorkloads is partsOfStep for rows that list their workloads.
func (p *planner) partsOfWorkloads(affected []Cluster, excused sets.Set[string]) (stepParts, error) {
	changing := p.changingWorkloads(affected)
	sequence := slices.Clone(changing)
	slices.SortStableFunc(sequence, func(a, b *workloadParts) int { return cmp.Compare(a.order, b.order) })

	parts := stepParts{byWorkload: changing, asksForPods: p.stepCanRunNoPod()}
	for i, w := range sequence {
		steps, err := stepsInUnitsOf(w, changing, p.steps[:p.status.Attempt.Step])
		if err != nil {
			return parts, err
		}
		granted := p.grantedUnits(w)
		eligible := slices.DeleteFunc(slices.Clone(w.units), func(c Cluster) bool { return granted[c.Name] == 0 && !w.mayFollow(sequence[:i], c) })
		divided, asked, err := divideAmongAble(steps, eligible, granted, excused)
		if err == nil && !asked { // It has no pods where the others went, and must be tried somewhere.
			divided, asked, err = divideAmongAble(steps, w.units, granted, excused)
		}
		if err != nil {
			return parts, err
		}
		w.byCluster, parts.asksForPods = divided, parts.asksForPods || asked
	}
	return parts, nil
}

// changingWorkloads returns those that would run new pods somewhere, in the order of the spec.
func (p *planner) changingWorkloads(affected []Cluster) []*workloadParts {
	byKey := map[workloadKey]*workloadParts{}
	var changing []*workloadParts
	for _, s := range p.slots(Cluster{}) {
		byKey[s.workloadKey] = &workloadParts{workloadKey: s.workloadKey, main: s.inPlay().main, order: s.inPlay().order}
		changing = append(changing, byKey[s.workloadKey])
	}
	objectsOnly := &workloadParts{wholeClusters: true}
	for _, c := range affected {
		changed := p.changedSlots(c)
		if len(changed) == 0 {
			objectsOnly.units = append(objectsOnly.units, c)
		}
		for _, s := range changed {
			w := byKey[s.workloadKey]
			w.wholeClusters = w.wholeClusters || !p.countsPods(s, c.Name)
			if c.Replicas = p.podsToTry(s, c.Name); c.Replicas > 0 {
				w.units = append(w.units, c)
			}
		}
	}

	changing = slices.DeleteFunc(append(changing, objectsOnly), func(w *workloadParts) bool { return len(w.units) == 0 })
	for _, w := range changing {
		for i := range w.units {
			if w.wholeClusters {
				w.units[i].Replicas = 1
			}
		}
	}
	return changing
}

func (p *planner) changedSlots(c Cluster) []slot {
	return slices.DeleteFunc(p.slots(c), func(s slot) bool { return !p.changesWorkload(s, c.Name) })
}

// countsPods reports whether a cluster can run just some of a workload's new pods. One
// that the attempt adds starts with just those, unless an autoscaler would then keep it small.
func (p *planner) countsPods(s slot, cluster string) bool {
	if s.stable != nil {
		return canMixPods(s.stable.alone, s.update.alone)
	}
	if p.status.StableRevision != "" {
		return manifest.Divisible(s.update.alone.workload) && !s.autoscaled(&p.req.Spec)
	}
	missing := p.clusters[cluster].workloads[s.workloadKey].runs == runsNothing
	return canMixPods(nil, s.update.alone) && !missing
}

func (s slot) autoscaled(spec *Spec) bool {
	return s.sizing == SizingAutoscaled || s.main && spec.Autoscaled
}

// podsToTry returns a workload's size in a cluster, or 1 for a kind that has none.
func (p *planner) podsToTry(s slot, cluster string) int32 {
	row := p.row(cluster)
	if run := row.jobRun(s.update.alone); run != nil {
		return run.Parallelism
	}
	if !manifest.HasReplicas(s.update.alone.workload) {
		return 1
	}
	return row.replicasOf(row.workload(s.workloadKey))
}

// grantedUnits returns what each cluster has been granted of w so far.
func (p *planner) grantedUnits(w *workloadParts) map[string]int32 {
	granted := map[string]int32{}
	for _, c := range w.units {
		row := p.row(c.Name)
		switch has := row.workload(w.workloadKey); {
		case w.workloadKey == workloadKey{}:
			granted[c.Name] = min(row.Canary, 1)
		case has.Promoted:
			granted[c.Name] = c.Replicas
		case !w.wholeClusters:
			granted[c.Name] = has.Canary
		}
	}
	return granted
}

// mayFollow reports whether the step reaches a cluster with the first workload that was
// placed, and with all that w comes after. One that has nothing to try there does not count.
func (w *workloadParts) mayFollow(placed []*workloadParts, c Cluster) bool {
	for i, other := range placed {
		leads := i == 0 || other.order < w.order
		if leads && other.byCluster[c.Name].updated == 0 && slices.ContainsFunc(other.units, func(u Cluster) bool { return u.Name == c.Name }) {
			return false
		}
	}
	return true
}

// stepsInUnitsOf returns the steps with their sizes as counts of w's units.
func stepsInUnitsOf(w *workloadParts, changing []*workloadParts, steps []Step) ([]Step, error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		own, whole := w.unitsAimedAt(step), int32(0)
		for _, first := range changing {
			whole = cmp.Or(whole, first.unitsAimedAt(step))
		}
		if step.Replicas.Type == intstr.String || whole == 0 {
			whole = own
		}
		n, err := scaled(step.Replicas, whole)
		if err != nil {
			return nil, err
		}
		if whole > 0 {
			roundedUp := (int64(n)*int64(own) + int64(whole) - 1) / int64(whole)
			n = amount.Clamp(roundedUp)
		}
		steps[i].Replicas = intstr.FromInt32(n)
	}
	return steps, nil
}

func (w *workloadParts) unitsAimedAt(step Step) int32 {
	matches := step.Clusters.Matcher()
	var units int64
	for _, c := range w.units {
		if matches(c) {
			units += int64(c.Replicas)
		}
	}
	return amount.Clamp(units)
}

// appliedToWorkloads is appliedTo for a row that lists its workloads.
func (t stepParts) appliedToWorkloads(row ClusterStatus) ClusterStatus {
	row.Workloads = slices.Clone(row.Workloads)
	if t.promoteAll {
		row.Promoted = true
		for i := range row.Workloads {
			row.Workloads[i].Promoted = true
		}
		return row
	}

	row.Weight = nil
	for i := range row.Workloads {
		row.Workloads[i].Canary = 0
	}
	var sum int64
	for _, w := range t.byWorkload {
		part, next := w.byCluster[row.Name], row.workload(w.workloadKey)
		switch {
		case w.workloadKey == workloadKey{}:
			sum += int64(part.updated)
		case w.wholeClusters:
			next.Promoted = next.Promoted || part.updated > 0
		case w.main:
			next.Canary, row.Weight = part.updated, part.weight
		default:
			next.Canary = part.updated
		}
	}
	for _, w := range row.Workloads {
		if w.Promoted {
			sum++
		}
		sum += int64(w.Canary)
	}
	row.Canary = amount.Clamp(sum)
	return row
}
