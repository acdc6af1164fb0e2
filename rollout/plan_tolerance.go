package rollout

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// A shortfall says how near a cluster is to its target, for [Step.MaxUnavailable].
type shortfall struct {
	// wanted counts the updated pods asked for, and lacking those that are not available.
	wanted, lacking int32
	// bearable says that these pods are all that it lacks, and that each workload has proved
	// the revision with at least one.
	bearable bool
}

func shortfallOf(workloads []*workloadInspection) shortfall {
	sum := shortfall{bearable: true}
	for _, w := range workloads {
		var wanted, available int32
		switch {
		case manifest.Is(w.live, manifest.DaemonSet) && w.row.Promoted:
			wanted = amount.Clamp(peek.Number(w.live, "status", "desiredNumberScheduled"))
			available = wanted - w.move.Remaining
		case manifest.Divisible(w.live) && !w.hold.Promote: // A promotion also has old pods to remove.
			wanted, available = w.hold.Updated, w.move.UpdatedAvailable
		}
		sum.wanted += wanted
		if !w.move.Held {
			sum.lacking += wanted - available
			sum.bearable = sum.bearable && available > 0 && available < wanted
		}
	}
	return sum
}

// observeStandings gives each cluster its standing. Those that lack only a few pods count as
// at their target, the nearest first, as far as the step tolerates.
func (p *planner) observeStandings() {
	p.clusters = withStandings(p.status.Clusters, p.reports)
	a := p.status.Attempt
	if !p.state().underWay() || a.Step < 1 || int(a.Step) > len(p.steps) || p.steps[a.Step-1].MaxUnavailable == nil {
		return
	}
	var wanted int
	var near []string
	for row, c := range p.staying() {
		if c.report == nil || !c.answered() {
			continue
		}
		wanted += int(c.shortfall.wanted)
		if c.standing == updating && c.shortfall.bearable && c.shortfall.lacking > 0 {
			near = append(near, row.Name)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int {
		return cmp.Compare(p.clusters[a].shortfall.lacking, p.clusters[b].shortfall.lacking)
	})
	tolerated, _ := intstr.GetScaledValueFromIntOrPercent(p.steps[a.Step-1].MaxUnavailable, wanted, false) // Validated.
	for _, name := range near {
		c := p.clusters[name]
		tolerated -= int(c.shortfall.lacking)
		if tolerated >= 0 {
			p.clusters[name] = observed{report: c.report, standing: atTarget}
		}
	}
}
