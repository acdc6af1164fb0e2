package waves_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/window"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

type resource struct {
	waves.Spec
	Version  string
	Commands rollout.Commands
}

// A fixture's work is a Job in each cluster, whose image is "version:cluster".
type fixture struct {
	sim.Loop[resource, waves.Status]
	t        testing.TB
	r        *waves.Reconciler
	clusters []string
	// started has the images in the order of their pods.
	started []string
}

func newFixture(t testing.TB, w *sim.World, clusters ...string) *fixture {
	f := &fixture{t: t, r: &waves.Reconciler{Options: w.Options()}, clusters: clusters}
	f.World, f.Spec.Version = w, "v1"
	for _, name := range clusters {
		w.Add(name)
	}
	f.Reconcile = func(ctx context.Context, r resource, status waves.Status) (backend.Result[waves.Status], error) {
		req := waves.Request{Owner: owner, Spec: r.Spec, Status: status, Version: r.Version, Commands: r.Commands}
		for _, name := range f.clusters {
			c := waves.Cluster{Name: name, Labels: map[string]string{"ring": name[:1]}, Version: status.VersionOf(name)}
			if c.Version != "" {
				c.State = runJob(ctx, w.Member(name), name, c.Version)
			}
			req.Clusters = append(req.Clusters, c)
		}
		return f.r.Reconcile(ctx, req)
	}
	w.OnChange(f.checkConcurrency)
	return f
}

func runJob(ctx context.Context, c backend.ClusterClient, cluster, version string) conditions.State {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: version}}
	err := c.Get(ctx, types.NamespacedName{Namespace: job.Namespace, Name: job.Name}, job, backend.GetOptions{})
	if apierrors.IsNotFound(err) {
		job.Spec.BackoffLimit = new(int32(0))
		job.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "work", Image: version + ":" + cluster}}}
		err = c.Create(ctx, job, backend.CreateOptions{})
	}
	switch {
	case err != nil:
		return conditions.State{Reason: "CallFailed", Message: err.Error()}
	case job.Status.Succeeded > 0:
		return conditions.State{Phase: conditions.Settled}
	case job.Status.Failed > 0:
		return conditions.State{Phase: conditions.Stuck, Reason: "JobFailed", Message: "its Job failed"}
	}
	return conditions.State{}
}

func (f *fixture) checkConcurrency() {
	atWork := sets.New[string]()
	for _, name := range f.clusters {
		for _, pod := range f.World.Member(name).Pods() {
			if pod.Phase != corev1.PodSucceeded && pod.Phase != corev1.PodFailed {
				atWork.Insert(name)
			}
			if !slices.Contains(f.started, pod.Image) {
				f.started = append(f.started, pod.Image)
			}
		}
	}
	if len(atWork) > max(1, int(f.Spec.MaxConcurrentClusters)) {
		f.t.Errorf("%v are at work at once", sets.List(atWork))
	}
}

func (f *fixture) state() conditions.State { return conditions.GetState(f.Status.Conditions, 0) }

// await runs until the reason is given, and expects what has been started since the last time, in any order.
func (f *fixture) await(reason string, started ...string) {
	f.t.Helper()
	before := len(f.started)
	if err := f.RunUntil(f.t.Context(), func() bool { return f.state().Reason == reason }); err != nil {
		f.t.Fatal(err)
	}
	if got := slices.Sorted(slices.Values(f.started[before:])); !slices.Equal(got, started) {
		f.t.Fatalf("%v started, want %v; the state is %+v", got, started, f.state())
	}
}

// stays expects further passes to start nothing, and to leave the status as it is.
func (f *fixture) stays() {
	f.t.Helper()
	before, started := f.Status.DeepCopy(), len(f.started)
	for range 3 {
		f.World.Advance(5 * time.Second)
		if _, err := f.Pass(f.t.Context()); err != nil || !cmp.Equal(*before, f.Status) || len(f.started) > started {
			f.t.Fatalf("the error is %v, %v have started, and the status moved by:\n%s", err, f.started, cmp.Diff(*before, f.Status))
		}
	}
}

func count(text string) *intstr.IntOrString { return new(intstr.Parse(text)) }

func ring(value string) rollout.ClusterSelector {
	return rollout.ClusterSelector{LabelSelector: metav1.LabelSelector{MatchLabels: map[string]string{"ring": value}}}
}

func TestFaultSweep(t *testing.T) {
	sim.Sweep(t, func(t *testing.T, w *sim.World) {
		f := newFixture(t, w, "a1", "a2", "b1", "b2", "c1")
		f.Spec.MaxConcurrentClusters = 2
		f.Spec.Waves = []waves.Wave{{Clusters: ring("b"), Count: count("1"), Approval: true}, {Count: count("80%")}}
		w.CrashImage("v1:a2")
		f.await(rollout.ReasonAwaitingApproval, "v1:b1")
		f.Spec.Commands.Approve = f.Status.Attempt.Approval
		if err := f.RunUntil(t.Context(), func() bool { return f.state().Reason == waves.ReasonTooManyFailures }); err != nil {
			t.Fatal(err)
		}
		w.Advance(time.Minute)
		if slices.Contains(f.started, "v1:c1") {
			t.Errorf("c1 went out of turn: %v", f.started)
		}
	})
}

func TestWavesSelectSoakAndAskTheirGates(t *testing.T) {
	f := newFixture(t, sim.New(), "a1", "a2", "b1", "b2", "c1")
	verdict := rollout.Wait
	f.r.Gates = map[string]rollout.Gate{"smoke": rollout.GateFunc(func(context.Context, rollout.GateRequest) (rollout.GateResult, error) {
		return rollout.GateResult{Verdict: verdict, Message: "as set"}, nil
	})}
	f.Spec.MaxConcurrentClusters, f.Spec.ClusterOrder = 2, []string{"b2"}
	f.Spec.Waves = []waves.Wave{
		{Clusters: rollout.ClusterSelector{Names: []string{"c1"}}, SoakSeconds: 600},
		{Clusters: ring("b"), Count: count("50%"), Gates: []string{"smoke"}},
		{Count: count("3"), Approval: true},
	}
	f.await(rollout.ReasonSoaking, "v1:c1")
	f.stays()
	f.await(rollout.ReasonAwaitingGate, "v1:b2")
	verdict = rollout.Fail
	f.await(rollout.ReasonGateFailed)
	verdict = rollout.Pass
	f.stays()
	f.Spec.Commands.Retry = f.Status.Attempt.ID
	f.await(rollout.ReasonAwaitingApproval, "v1:a1")
	f.stays()
	f.Spec.Commands.Approve = f.Status.Attempt.Approval
	f.await(rollout.ReasonComplete, "v1:a2", "v1:b1")
	f.stays()

	f.World.Add("d1")
	f.clusters = append(f.clusters, "d1")
	f.await(rollout.ReasonComplete, "v1:d1")
}

func TestFailuresSpendTheBudgetAndGetTheFixFirst(t *testing.T) {
	f := newFixture(t, sim.New(), "a1", "b1", "b2", "c1")
	f.Spec.MaxFailedClusters = intstr.FromInt(1)
	f.Spec.Waves = []waves.Wave{{Count: count("1")}}
	f.World.CrashImage("v1:b1")
	f.World.CrashImage("v1:b2")
	f.await(waves.ReasonTooManyFailures, "v1:a1", "v1:b1", "v1:b2")
	f.stays()
	if !strings.Contains(f.state().Message, "b1: its Job failed; b2: its Job failed") {
		t.Errorf("the message is %q", f.state().Message)
	}

	f.Spec.Version = "v2"
	f.World.CrashImage("v2:c1")
	f.await("JobFailed", "v2:a1", "v2:b1", "v2:b2", "v2:c1")
	if got := fmt.Sprint(f.started[3:]); got != "[v2:b1 v2:b2 v2:a1 v2:c1]" {
		t.Errorf("the fix went to %s", got)
	}
}

func TestPauseWindowsAndAbortStartNothing(t *testing.T) {
	f := newFixture(t, sim.New(), "a1", "b1", "c1")
	today := f.World.Clock().Now().UTC().Format(time.DateOnly)
	f.Spec.Windows = rollout.Windows{{Clusters: ring("a"), Spec: window.Spec{Freezes: []window.Freeze{{From: today, To: today}}}}}
	f.Spec.Paused = true
	f.await(rollout.ReasonPaused)
	f.Spec.Paused = false
	f.await(rollout.ReasonAwaitingWindow, "v1:b1", "v1:c1")
	f.stays()

	f.Spec.Commands.Abort = f.Status.Attempt.ID
	f.await(rollout.ReasonAborted)
	f.World.Advance(24 * time.Hour)
	f.stays()
	f.Spec.Commands.Retry = f.Status.Attempt.ID
	f.await(rollout.ReasonComplete, "v1:a1")
}

func TestAWaveThatMatchesNothingProvesNothing(t *testing.T) {
	f := newFixture(t, sim.New(), "a1", "a2")
	f.Spec.Waves = []waves.Wave{{Clusters: ring("misspelt")}}
	f.await(rollout.ReasonNoClusterForStep)
	f.Spec.Commands.Approve = f.Status.Attempt.ApprovalOfAll()
	f.await(rollout.ReasonComplete, "v1:a1", "v1:a2")
}

func TestALostStatusKeepsTheTurnsThatClustersReport(t *testing.T) {
	res, err := waves.Plan(waves.Request{Version: "v2", Clusters: []waves.Cluster{{Name: "a"}, {Name: "b", Version: "v2"}}}, rollout.GateResult{}, time.Unix(0, 0))
	if a, b := res.Status.VersionOf("a"), res.Status.VersionOf("b"); err != nil || a != "" || b != "v2" {
		t.Errorf("a has %q and b %q, with the error %v; want b to hold the only slot", a, b, err)
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for want, edit := range map[string]func(*fixture){
		"spec.waves[0].count":    func(f *fixture) { f.Spec.Waves = []waves.Wave{{Count: count("120%")}} },
		"spec.waves[0].gates[0]": func(f *fixture) { f.Spec.Waves = []waves.Wave{{Gates: []string{"none"}}} },
		"version: Required":      func(f *fixture) { f.Spec.Version = "" },
		"clusters[1].name":       func(f *fixture) { f.clusters = []string{"a1", "a1"} },
	} {
		f := newFixture(t, sim.New(), "a1")
		edit(f)
		if _, err := f.Pass(t.Context()); !backend.IsTerminal(err) || !strings.Contains(err.Error(), want) || f.state().Phase != conditions.Stuck {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
