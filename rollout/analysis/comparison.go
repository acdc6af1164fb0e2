package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/rollout"
)

// If both revisions are alike, each bad event is the canary's with the chance p, its part of all
// events, however the load rises and falls. If its rate is r times the stable pods', the chance
// is r·p / (1 − p + r·p). So with c of n bad events the canary's, the odds for r against 1 are
//
//	r^c / (1 + p·(r − 1))^n
//
// Their mean over several r is the evidence. For a good canary it is a fair bet, so it reaches
// 1/α with a chance of at most α, however often one looks (Ville's inequality).
//
// For example, with p = 0.1 and 36 of 200 errors, the odds for r = 2 are 2^36 / 1.1^200, or 362.

// falseAlarms is α. Half is spent on the fleet as a whole, and half divided among its clusters.
const falseAlarms = 0.01

// worseBy are the values of r.
var worseBy = []float64{1.4, 2, 3, 6, 20}

// clustersKept bounds the state. Those with the least evidence against them are forgotten.
const clustersKept = 200

type comparisonState struct {
	// Events counts all of the canary's.
	Events float64 `json:"events,omitempty"`
	Fleet  tally   `json:"fleet,omitzero"`
	// Clusters are by a hash of their names, which may be long.
	Clusters map[string]tally `json:"clusters,omitempty"`
}

// A tally adds up looks. Its p is their mean, by their bad events. Because the logarithm is
// concave, that can only understate the evidence.
type tally struct {
	// Canary is c, and Bad is n.
	Canary float32 `json:"c"`
	Bad    float32 `json:"n"`
	// Expected is the sum of p·n.
	Expected float32 `json:"e"`
}

func (t tally) plus(other tally) tally {
	return tally{t.Canary + other.Canary, t.Bad + other.Bad, t.Expected + other.Expected}
}

func (t tally) evidence() float64 {
	if t.Bad == 0 {
		return 1
	}
	c, n, p := float64(t.Canary), float64(t.Bad), float64(t.Expected/t.Bad)
	var sum float64
	for _, r := range worseBy {
		sum += math.Exp(c*math.Log(r) - n*math.Log1p(p*(r-1)))
	}
	return sum / float64(len(worseBy))
}

func (t tally) String() string {
	return fmt.Sprintf("the updated pods had %.0f of %.0f bad events, where up to %.0f would be normal", t.Canary, t.Bad, t.Expected)
}

// counts are one cluster's events in one look.
type counts struct{ canaryBad, canaryAll, stableBad, stableAll float64 }

// tally lets a good canary have the tolerated rate, by raising p as that r would.
func (c counts) tally(tolerancePercent int32) tally {
	tolerated := c.canaryAll * (1 + float64(tolerancePercent)/100)
	bad := c.canaryBad + c.stableBad
	return tally{Canary: float32(c.canaryBad), Bad: float32(bad), Expected: float32(bad * tolerated / (tolerated + c.stableAll))}
}

// maxCount keeps the sums finite.
const maxCount = 1e18

func (l *look) count(ctx context.Context, in rollout.ClusterPods) (c counts, err error) {
	ask := func(text string, pods []string) (n float64) {
		if err == nil {
			n, err = l.ask(ctx, text, in, pods)
		}
		if n < 0 || n > maxCount {
			err = fmt.Errorf("in %s, %g is no count", in.Cluster, n)
		}
		return n
	}
	c = counts{
		canaryBad: ask(l.Comparison.Bad, in.Updated), canaryAll: ask(l.Comparison.All, in.Updated),
		stableBad: ask(l.Comparison.Bad, in.Stable), stableAll: ask(l.Comparison.All, in.Stable),
	}
	// A series that has just appeared is extrapolated further than the rest.
	c.canaryAll, c.stableAll = max(c.canaryAll, c.canaryBad), max(c.stableAll, c.stableBad)
	return c, err
}

// judgeComparison returns a verdict, or why there is none.
func (l *look) judgeComparison(ctx context.Context) (rollout.GateResult, error) {
	if a := l.req.Status.Attempt; a != nil && a.Phase == rollout.Promoting {
		return rollout.GateResult{Verdict: rollout.Pass, Message: "it ended with the last step"}, nil
	}
	clusters := l.withUpdatedPods()
	if len(clusters) == 0 {
		return rollout.GateResult{}, errNoPods
	}
	clusters = slices.DeleteFunc(clusters, func(c rollout.ClusterPods) bool { return len(c.Stable) == 0 })
	readings, err := measure(clusters, func(c rollout.ClusterPods) (counts, error) { return l.count(ctx, c) })

	worst := l.add(readings)
	switch minEvents := cmp.Or(l.Comparison.MinEvents, defaultMinEvents); {
	case worst != "":
		return rollout.GateResult{Verdict: rollout.Fail, Message: worst}, nil
	case l.Fleet.evidence() >= 2/falseAlarms:
		return rollout.GateResult{Verdict: rollout.Fail, Message: "over the fleet, " + l.Fleet.String()}, nil
	case err != nil:
		return rollout.GateResult{}, err
	case l.Events >= float64(minEvents):
		return rollout.GateResult{Verdict: rollout.Pass, Message: l.Fleet.String()}, nil
	case len(clusters) == 0:
		return rollout.GateResult{}, errors.New("no cluster has stable pods beside the updated ones, to compare with")
	default:
		return rollout.GateResult{}, fmt.Errorf("the updated pods have had %.0f of the %d events that a pass needs", l.Events, minEvents)
	}
}

// add counts a look, and describes a cluster that is bad by itself, if there is one.
func (l *look) add(readings []reading[counts]) (worst string) {
	if l.Clusters == nil {
		l.Clusters = map[string]tally{}
	}
	limit := 2 * float64(max(len(l.req.Status.Clusters), len(readings))) / falseAlarms
	for _, r := range readings {
		if r.value.canaryAll == 0 || r.value.stableAll == 0 {
			continue // One side got no requests, so there is nothing to compare.
		}
		t, key := r.value.tally(ptr.Deref(l.Comparison.TolerancePercent, defaultTolerancePercent)), canonical.Hash(r.cluster)
		l.Events, l.Fleet = l.Events+r.value.canaryAll, l.Fleet.plus(t)
		if t.Bad == 0 {
			continue
		}
		l.Clusters[key] = l.Clusters[key].plus(t)
		if worst == "" && l.Clusters[key].evidence() >= limit {
			worst = fmt.Sprintf("in %s, %s", r.cluster, l.Clusters[key])
		}
	}

	if len(l.Clusters) > clustersKept {
		keys := slices.SortedFunc(maps.Keys(l.Clusters), func(a, b string) int {
			return cmp.Or(cmp.Compare(l.Clusters[b].evidence(), l.Clusters[a].evidence()), cmp.Compare(a, b))
		})
		for _, key := range keys[clustersKept:] {
			delete(l.Clusters, key)
		}
	}
	return worst
}
