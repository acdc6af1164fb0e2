package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/internal/histories"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
)

// metrics gives each Ready pod 1,000 requests a look, of which those of an image "failing:…" fail half.
type metrics struct {
	world *sim.World
	down  bool
	// failsIn is a cluster in which every image fails.
	failsIn string
}

func (m *metrics) Query(_ context.Context, q analysis.Query) (float64, error) {
	if m.down {
		return 0, errors.New("connection refused")
	}
	var bad, all float64
	for _, pod := range m.world.Member(q.Cluster).Pods() {
		if pod.Ready && slices.Contains(q.Pods, pod.Name) {
			all += 1000
			if strings.HasPrefix(pod.Image, "failing") || q.Cluster == m.failsIn {
				bad += 500
			}
		}
	}
	if all == 0 {
		return 0, errors.New("no data")
	}
	return map[string]float64{"bad": bad, "all": all, "ratio": bad / all}[q.Text], nil
}

const (
	byThreshold  = `{provider: p, intervalSeconds: 10, threshold: {query: ratio, max: 0.1}}`
	byComparison = `{provider: p, intervalSeconds: 10, comparison: {bad: bad, all: all}}`
)

// analyse gives the fixture a first step with a check.
func (f *fixture) analyse(replicas, args string) *metrics {
	m := &metrics{world: f.World}
	f.r.Gates = map[string]rollout.Gate{"analysis": &analysis.Gate{Providers: map[string]analysis.Provider{"p": m}}}
	f.Spec.Steps = []rollout.Step{{Replicas: intstr.Parse(replicas), Checks: []rollout.Check{{Name: "errors", Gate: "analysis", Args: manifest(args)}}}}
	return m
}

func TestAnalysisAbortsPodsThatAreReadyAndFail(t *testing.T) {
	for _, args := range []string{byThreshold, byComparison} {
		for _, f := range []*fixture{newFixture(t, 4, 4), newFixture(t, 4, 4).statefulSet()} {
			m := f.analyse("2", args)
			f.settle()
			f.release("failing:2")
			f.await(rollout.ReasonGateFailed)
			f.wantMessage("step 1 of 1 failed check errors: in eu, ")
			f.rolledBack()

			m.down = true
			f.release("web:3")
			f.runFor(15 * time.Minute)
			f.wantMessage("waiting for check errors: in eu, connection refused")
			f.wantPods(pods{"web:1": {3, 3}, "web:3": {1, 1}})
			m.down = false
			f.settle()
		}
	}
}

func TestACheckIsToldThePodsApartUntilTheAttemptEnds(t *testing.T) {
	for _, f := range []*fixture{newFixture(t, 4), newFixture(t, 4).statefulSet()} {
		phases := sets.New[string]()
		f.r.Gates = map[string]rollout.Gate{"g": rollout.GateFunc(func(_ context.Context, req rollout.GateRequest) (rollout.GateResult, error) {
			phases.Insert(fmt.Sprint(req.Status.Attempt.Phase, req.Status.Attempt.Step))
			for _, pod := range f.World.Member("eu").Pods() {
				updated, stable := slices.Contains(req.Pods[0].Updated, pod.Name), slices.Contains(req.Pods[0].Stable, pod.Name)
				if !pod.Terminating && (updated != (pod.Image == "web:2") || stable == updated) {
					t.Errorf("pod %s has the image %s, and the gate was told %+v", pod.Name, pod.Image, req.Pods)
				}
			}
			return rollout.GateResult{Verdict: rollout.Pass}, nil
		})}
		f.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt(1)}, {Replicas: intstr.FromInt(2), Checks: []rollout.Check{{Name: "c", Gate: "g"}}}, {Replicas: intstr.FromInt(3)}}
		f.settle()
		f.release("web:2")
		f.until(func() bool { return f.Status.Attempt != nil })
		f.settle()
		if got := fmt.Sprint(sets.List(phases)); got != "[Promoting3 Stepping2 Stepping3]" {
			t.Errorf("the check was asked at %s", got)
		}
	}
}

func TestACheckKeepsItsStateAndIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	f := newFixture(t, 4)
	verdict := rollout.Pass
	f.r.Gates = map[string]rollout.Gate{"g": rollout.GateFunc(func(_ context.Context, req rollout.GateRequest) (rollout.GateResult, error) {
		return rollout.GateResult{Verdict: verdict, State: req.State + "x", RetryAfter: time.Minute}, nil
	})}
	f.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt(3), Checks: []rollout.Check{{Name: "c", Gate: "g", Args: manifest("a: 1")}}}}
	f.settle()
	f.release("web:2")
	f.await(rollout.ReasonAwaitingGate)
	f.runFor(10 * time.Second)
	f.wantMessage("check c to look at all the step's pods") // Its Pass was about the first.
	f.wantQuiet()

	verdict = rollout.Wait
	f.runFor(2 * time.Minute)
	if got := f.Status.Checks[0].State; got != "xxx" {
		t.Errorf("the state is %q after three times", got)
	}
	f.Spec.Steps[0].Checks[0].Args = manifest("a: 2")
	f.runFor(time.Second)
	if got := f.Status.Checks[0].State; got != "x" {
		t.Errorf("the state is %q after new arguments", got)
	}
}

func TestAThresholdCanAbortAPromotion(t *testing.T) {
	f := newFixture(t, 30)
	f.analyse("1", byThreshold)
	f.settle()
	f.release("web:2")
	f.until(func() bool { return f.Status.Attempt != nil && f.Status.Attempt.Phase == rollout.Promoting })
	f.Spec.Steps[0].Checks[0].Args = manifest(`{provider: p, intervalSeconds: 10, threshold: {query: ratio, min: 1}}`)
	f.await(rollout.ReasonGateFailed)
	f.wantMessage("promotion failed check errors")
}

func TestBadChecksAreRefused(t *testing.T) {
	for want, edit := range map[string]func(*rollout.Step){
		"checks[0].gate: Unsupported": func(s *rollout.Step) { s.Checks[0].Gate = "other" },
		"checks[1].name: Duplicate":   func(s *rollout.Step) { s.Checks = append(s.Checks, s.Checks[0]) },
		"checks[0].args.provider":     func(s *rollout.Step) { s.Checks[0].Args = manifest("threshold: {query: q, max: 1}") },
	} {
		f := newFixture(t, 1)
		f.analyse("1", byThreshold)
		edit(&f.Spec.Steps[0])
		if _, err := f.Pass(t.Context()); !backend.IsTerminal(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

// TestChangingFleetUnderWindowsAndAnalyses holds that a failing release gets no further
// than its step, and that no release reaches a cluster that has been frozen since it was made.
func TestChangingFleetUnderWindowsAndAnalyses(t *testing.T) {
	type history struct {
		*fixture
		metrics *metrics
		// frozen has when each cluster thaws, and barred until when each image may not run in each.
		frozen map[string]time.Time
		barred map[[2]string]time.Time
	}
	release := func(h *history, prefix string) {
		image := fmt.Sprint(prefix, len(h.barred))
		for _, name := range sites {
			h.barred[[2]string{image, name}] = h.frozen[name]
		}
		h.release(image)
	}
	events := map[string]func(*history, *rapid.T){
		"release": func(h *history, rt *rapid.T) {
			release(h, rapid.SampledFrom([]string{"good:", "failing:"}).Draw(rt, "image"))
		},
		"freeze": func(h *history, rt *rapid.T) {
			name := rapid.SampledFrom(sites).Draw(rt, "cluster")
			h.frozen[name] = h.freeze(3*time.Minute, name)
		},
		"provider down or up": func(h *history, _ *rapid.T) { h.metrics.down = !h.metrics.down },
		"outage": func(h *history, rt *rapid.T) {
			h.World.Member(rapid.SampledFrom(sites).Draw(rt, "cluster")).SetUnreachable(rapid.Bool().Draw(rt, "down"))
		},
		"downtime": func(h *history, _ *rapid.T) { h.World.Advance(20 * time.Minute) },
		"status not stored": func(h *history, _ *rapid.T) {
			_, err := h.Reconcile(h.t.Context(), h.Spec, h.Status)
			must(h.t, err)
		},
	}
	histories.Check(t, 10, func(rt *rapid.T) {
		h := &history{fixture: unguardedFixture(histories.TB(t, rt), sim.New(), 2, 2, 2), frozen: map[string]time.Time{}, barred: map[[2]string]time.Time{}}
		h.metrics = h.analyse("3", rapid.SampledFrom([]string{byThreshold, byComparison}).Draw(rt, "check"))
		h.settle()
		h.World.OnChange(func() {
			for image, counts := range h.pods() {
				for i, n := range counts {
					if n > 1 && strings.HasPrefix(image, "failing") || n > 0 && h.World.Clock().Now().Before(h.barred[[2]string{image, sites[i]}]) {
						h.t.Fatalf("%s has %d pods of %s", sites[i], n, image)
					}
				}
			}
		})
		histories.Repeat(rt, h, events, h.runFor, "release")

		h.metrics.down = false
		for _, name := range sites {
			h.World.Member(name).SetUnreachable(false)
		}
		h.release("good:last")
		h.runFor(time.Second)
		h.settle()
		h.wantPods(pods{"good:last": {2, 2, 2}})
	})
}
