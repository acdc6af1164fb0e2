package waves_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

// A planned fleet has no work behind it: each cluster says what the test last told it to.
type planned struct {
	waves.Request
	t     *testing.T
	gates rollout.GateResult
}

func newPlanned(t *testing.T, spec waves.Spec, clusters ...string) *planned {
	p := &planned{t: t, Request: waves.Request{Spec: spec, Version: "v1"}}
	for _, name := range clusters {
		p.Clusters = append(p.Clusters, waves.Cluster{Name: name, Labels: map[string]string{"ring": name[:1]}})
	}
	return p
}

// report puts clusters in a phase, at the version of their turn.
func (p *planned) report(phase conditions.Phase, clusters ...string) {
	for i := range p.Clusters {
		if c := &p.Clusters[i]; strings.Contains(strings.Join(clusters, " "), c.Name) {
			c.Version, c.State = p.Status.VersionOf(c.Name), conditions.State{Phase: phase, Message: "as told"}
		}
	}
}

func (p *planned) pass() {
	p.t.Helper()
	res, err := waves.Plan(p.Request, p.gates, time.Unix(0, 0))
	if err != nil {
		p.t.Fatal(err)
	}
	p.Status = res.Status
}

// expect makes a few passes, and takes each cluster's version, or "-" for none.
func (p *planned) expect(want string) conditions.State {
	p.t.Helper()
	for range 3 {
		p.pass()
	}
	var got []string
	for _, row := range p.Status.Clusters {
		got = append(got, max(row.Version, "-"))
	}
	state := conditions.GetState(p.Status.Conditions, 0)
	if strings.Join(got, " ") != want {
		p.t.Fatalf("the turns are %v, want %s; the state is %+v", got, want, state)
	}
	return state
}

func TestRetriedClustersWaitForASlotWhileTheyStillReportTheirFailure(t *testing.T) {
	p := newPlanned(t, waves.Spec{MaxFailedClusters: intstr.FromInt(1)}, "a1", "a2", "a3")
	p.expect("v1 - -")
	p.report(conditions.Stuck, "a1")
	p.expect("v1 v1 -")
	p.report(conditions.Stuck, "a2")
	p.expect("v1 v1 -")

	p.Commands.Retry = p.Status.Attempt.ID
	p.pass()
	p.report(conditions.Working, "a1")
	p.expect("v1 - -")
	p.report(conditions.Settled, "a1")
	p.pass()
	p.report(conditions.Working, "a2")
	p.expect("v1 v1 -")
}

func TestARetriedClusterGoesBeforeThoseThatNeverHadTheVersion(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		p := newPlanned(t, waves.Spec{ClusterOrder: []string{"b1"}}, "a1", "b1")
		p.expect("- v1")
		p.report(conditions.Stuck, "b1")
		p.Spec.ClusterOrder, p.Spec.Paused, p.Commands.Retry = nil, true, p.Status.Attempt.ID
		p.expect("- -")
		p.Spec.Paused, p.Version = false, version
		p.Clusters[1].Version = ""
		p.expect("- " + version)
	}
}

func TestAnUntriedVersionGoesToOneUnfinishedClusterAtATime(t *testing.T) {
	p := newPlanned(t, waves.Spec{Waves: []waves.Wave{{Clusters: ring("a")}}, MaxConcurrentClusters: 3}, "a1", "b1", "b2", "b3")
	p.expect("v1 - - -")
	p.report(conditions.Settled, "a1")
	p.expect("v1 v1 v1 v1")
	p.report(conditions.Working, "b1", "b2", "b3")

	p.Version = "v2"
	p.expect("v1 v2 v1 v1")
	p.report(conditions.Settled, "b1")
	p.expect("v2 v2 v2 v2")
}

func TestAGateThatFailsOnceAllClustersHaveTheVersionIsNotComplete(t *testing.T) {
	p := newPlanned(t, waves.Spec{Waves: []waves.Wave{{Gates: []string{"smoke"}}}}, "a1")
	p.expect("v1")
	p.report(conditions.Settled, "a1")
	p.gates.Verdict = rollout.Fail
	if state := p.expect("v1"); state.Phase != conditions.Stuck || state.Reason != rollout.ReasonGateFailed {
		t.Errorf("the state is %+v", state)
	}
}

func TestAWaveWhoseClustersAllFailedWithinTheBudgetNamesThem(t *testing.T) {
	p := newPlanned(t, waves.Spec{Waves: []waves.Wave{{Clusters: ring("a")}}, MaxFailedClusters: intstr.FromInt(1)}, "a1", "b1")
	p.expect("v1 -")
	p.report(conditions.Stuck, "a1")
	if state := p.expect("v1 -"); state.Phase != conditions.Stuck || !strings.Contains(state.Message, "a1: as told") {
		t.Errorf("the state is %+v", state)
	}
}
