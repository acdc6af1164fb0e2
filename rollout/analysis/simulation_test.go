package analysis_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
)

var releases = flag.Int("releases", 100, "how many releases to simulate for each row")

// A traffic is one release's world: a 10% canary, and about 20 errors a look over the fleet.
type traffic struct {
	clusters int
	// worse multiplies the canary's error rate, in the first few clusters.
	worse    float64
	affected int
	// repeats is the chance that a failed request is tried again, on the same pod, and fails again.
	repeats float64
}

// events are the bad and all events of the canary, and of the stable pods.
type events [2][2]float64

// look draws one minute. The load and the error rate each burst, by a factor with a median
// of about 0.6 and a mean of 1. One time in 50, a side's counters are reset, and lose part of it.
func (w traffic) look(r *rand.Rand) []events {
	burst := func() float64 { return math.Exp(r.NormFloat64() - 0.5) }
	fleetLoad, all := burst(), make([]events, w.clusters)
	for i := range all {
		rate := 0.001 * burst() * (1 - w.repeats)
		for side, share := range []float64{0.1, 0.9} {
			requests := 20_000 / float64(w.clusters) * fleetLoad * share
			if r.IntN(50) == 0 {
				requests *= r.Float64()
			}
			mean, bad := requests*rate, 0.0
			if side == 0 && i < w.affected {
				mean *= w.worse
			}
			for at := r.ExpFloat64(); at < mean; at += r.ExpFloat64() {
				for bad++; r.Float64() < w.repeats; {
					bad++
				}
			}
			all[i][side] = [2]float64{bad, max(bad, math.Round(requests))}
		}
	}
	return all
}

// release reports whether the gate aborts within 60 looks, and whether a one-sided z-test at 1% would.
func (w traffic) release(t *testing.T, seed uint64) (aborted, plainAborted bool) {
	r := rand.New(rand.NewPCG(seed, 1))
	var now []events
	index := map[string]int{}
	gate := &analysis.Gate{Providers: map[string]analysis.Provider{"p": analysis.ProviderFunc(func(_ context.Context, q analysis.Query) (float64, error) {
		side, count := 0, 0
		if q.Pods[0] == "stable" {
			side = 1
		}
		if q.Text == "all" {
			count = 1
		}
		return now[index[q.Cluster]][side][count], nil
	})}}
	req := rollout.GateRequest{Args: args(comparison), Now: time.Unix(0, 0)}
	for i := range w.clusters {
		name := fmt.Sprint("c", i)
		index[name], req.Pods = i, append(req.Pods, podsIn(name))
	}

	var sum events
	for look := range 61 {
		now = w.look(r)
		if !aborted {
			result, err := gate.Check(t.Context(), req)
			if err != nil {
				t.Fatal(err)
			}
			aborted, req.State, req.Now = result.Verdict == rollout.Fail, result.State, req.Now.Add(result.RetryAfter)
		}
		if look == 0 { // It only starts the first window.
			continue
		}
		for _, e := range now {
			sum = events{{sum[0][0] + e[0][0], sum[0][1] + e[0][1]}, {sum[1][0] + e[1][0], sum[1][1] + e[1][1]}}
		}
		p, n := sum[0][1]/(sum[0][1]+sum[1][1]), sum[0][0]+sum[1][0]
		plainAborted = plainAborted || (sum[0][0]-n*p)/math.Sqrt(n*p*(1-p)) > 2.326
	}
	return aborted, plainAborted
}

// TestSimulatedReleases prints the table in docs/analysis.md, with -v -releases 2000.
func TestSimulatedReleases(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for _, row := range []struct {
		name string
		traffic
		// least and most are the percent of releases that may be aborted.
		least, most float64
	}{
		{"good", traffic{clusters: 1}, 0, 1},
		{"good", traffic{clusters: 100}, 0, 1},
		{"doubled", traffic{clusters: 1, worse: 2, affected: 1}, 99, 100},
		{"doubled", traffic{clusters: 100, worse: 2, affected: 100}, 99, 100},
		{"20 times in one cluster", traffic{clusters: 100, worse: 20, affected: 1}, 90, 100},
		{"good, a third of errors repeated", traffic{clusters: 1, repeats: 1.0 / 3}, 0, 10},
	} {
		var aborted, plain float64
		for seed := range *releases {
			a, p := row.release(t, uint64(seed))
			if a {
				aborted += 100 / float64(*releases)
			}
			if p {
				plain += 100 / float64(*releases)
			}
		}
		t.Logf("%s, %d clusters: %.2f%% aborted; by a plain test %.2f%%", row.name, row.clusters, aborted, plain)
		if aborted < row.least-1e-6 || aborted > row.most+1e-6 {
			t.Errorf("want from %g%% to %g%%", row.least, row.most)
		}
	}
}
