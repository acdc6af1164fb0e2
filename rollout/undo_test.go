package rollout_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// complete releases an image that needs no approval.
func (f *fixture) complete(image string) {
	f.t.Helper()
	f.release(image)
	f.runFor(time.Second)
	f.settle()
}

func TestHistorySaysWhatHappenedAndWhoApproved(t *testing.T) {
	f := newFixture(t, 4)
	approveAs := func(name, value string) {
		f.Spec.Commands = rollout.CommandsFrom(map[string]string{rollout.ApproveAnnotation: value, rollout.ApproverAnnotation: name})
	}
	f.start("web:2", approved("1", "2", "3"))
	first := f.Status.Attempt.Approval
	approveAs(first+" on call", first)
	f.until(func() bool { return f.Status.Attempt.Step == 2 })
	f.hold()
	approveAs(first+" on call", f.Status.Attempt.Approval)
	f.until(func() bool { return f.Status.Attempt.Step == 3 })
	f.abort()
	f.rolledBack()
	f.release("web:3")
	f.hold()
	f.release("web:4")
	f.runFor(time.Second)
	f.hold()
	f.guard.free["web:4"] = true
	all := f.Status.Attempt.ApprovalOfAll()
	approveAs(all+" lead", all)
	f.settle()
	f.wantPods(pods{"web:4": {4}})

	var got []string
	for _, r := range f.Status.History {
		line := fmt.Sprint(r.Ending, " ", r.Message)
		for _, a := range r.Approvals {
			line += fmt.Sprintf("[%d %t %s]", a.Step, a.All, a.By)
		}
		if got = append(got, line); !r.StartTime.Before(r.EndTime) {
			t.Errorf("attempt %s ran from %v to %v", r.ID, r.StartTime, r.EndTime)
		}
	}
	want := []string{"Completed ", "Aborted aborted on request[1 false on call][2 false ]", "Superseded ", "Completed [1 true lead]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the history (-want +got):\n%s", diff)
	}

	f.Spec.Steps = nil
	for i := range 10 {
		f.complete(fmt.Sprint("more:", i))
	}
	if n := len(f.Status.History); n != 10 {
		t.Errorf("the history has %d attempts", n)
	}
}

func TestPromotingBlueGreenAtOnceStillSwitchesFirst(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.with(service("web"))
	f.Spec.BlueGreen = &rollout.BlueGreen{ActiveService: "web"}
	f.start("web:2", approved("1", "100%"))
	f.Spec.Commands.Approve = f.Status.Attempt.ApprovalOfAll()
	f.await(rollout.ReasonSoaking)
	f.wantPods(pods{"web:1": {2}, "web:2": {2}})
	f.settle()
}

func TestARevisionIsReadBackAndARecentOneSkipsTheSteps(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.with(config("1"), secret("old"))
	f.complete("web:1")
	f.complete("web:2")
	f.with(config("3"), secret("new"))
	f.complete("web:3")
	oldest, recent := f.Status.History[0].Revision, f.Status.History[1].Revision
	f.Spec.Steps, f.Spec.FastUndoRevisions = approved("1"), 1
	specAt := func(revision string) (rollout.Spec, error) {
		return f.r.SpecAt(t.Context(), f.Spec.request(f.Status), revision)
	}

	spec, err := specAt(oldest)
	must(t, err)
	f.Spec.Spec = spec
	f.hold()
	if got := f.Status.Attempt.Revision; got != oldest {
		t.Errorf("the spec of revision %s gave the revision %s", oldest, got)
	}
	f.Spec.Spec, err = specAt(recent)
	must(t, err)
	f.settle()
	f.wantPods(pods{"web:2": {2}})
	var kept corev1.Secret
	if f.get("eu", "web", &kept); !strings.Contains(fmt.Sprintf("%s", kept.Data), "new") {
		t.Errorf("the Secret has %s, want the current spec's data", kept.Data)
	}

	f.with(config("1"))
	for revision, want := range map[string]string{oldest: "has Secret web", "web-other": oldest} {
		if _, err := specAt(revision); !backend.IsTerminal(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("for %s the error is %v, want %q", revision, err, want)
		}
	}
}

func TestDiffGroupsClustersHidesSecretsAndWritesNothing(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2, 3, 1)
	f.with(config("1"), secret("old"))
	f.settle()
	diff := func() []rollout.Difference {
		f.World.ResetCalls()
		before := f.podUIDs()
		groups, err := f.r.Diff(t.Context(), f.Spec.request(f.Status))
		must(t, err)
		f.World.Advance(time.Minute)
		if len(f.written()) > 0 || !cmp.Equal(before, f.podUIDs()) {
			t.Errorf("it wrote to %v", f.written())
		}
		return groups
	}
	if d := cmp.Diff([]rollout.Difference{{Clusters: []string{"ap", "eu", "us"}}}, diff()); d != "" {
		t.Errorf("with no change (-want +got):\n%s", d)
	}

	f.release("web:2")
	f.with(secret("new"), service("web"))
	f.World.Member("ap").SetUnreachable(true)
	got := diff()
	if len(got) != 2 || got[0].Error == "" {
		t.Fatalf("got %+v, want ap apart, with an error", got)
	}
	object := func(action backend.Action, kind string, fields ...rollout.FieldDifference) rollout.ObjectDifference {
		return rollout.ObjectDifference{Action: action, Kind: kind, Namespace: "default", Name: "web", Fields: fields}
	}
	want := rollout.Difference{Clusters: []string{"eu", "us"}, Restarts: 5, Objects: []rollout.ObjectDifference{
		object(backend.Updated, "Deployment", rollout.FieldDifference{Path: "spec.template.spec.containers[0].image", From: `"web:1"`, To: `"web:2"`}),
		object(backend.Updated, "Secret", rollout.FieldDifference{Path: "data.v", From: "(hidden)", To: "(hidden)"}),
		object(backend.Created, "Service"),
		object(backend.Deleted, "ConfigMap"),
	}}
	if d := cmp.Diff(want, got[1]); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestAStepToleratesAFewUnavailablePods(t *testing.T) {
	for _, tolerated := range []string{"0", "1", "20%"} {
		f := unguardedFixture(t, sim.New(), 1, 1).deliver(daemonSet)
		for _, cluster := range []string{"eu", "us"} {
			for _, name := range []string{"n1", "n2", "n3"} {
				must(t, f.World.Member(cluster).Admin().Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, backend.CreateOptions{}))
				f.World.Member(cluster).SetNodeReady(name, true)
			}
		}
		f.edit("100%", "spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
		f.settle()
		// As on a node that has gone silent, this pod never finishes terminating.
		f.tamper("us", &corev1.Pod{}, f.World.Member("us").Pods()[0].Name, `{"metadata":{"finalizers":["example.com/stay"]}}`)
		f.Spec.Steps = []rollout.Step{{Replicas: intstr.FromString("100%"), MaxUnavailable: new(intstr.Parse(tolerated))}}
		f.release("web:2")
		f.edit("100%", "spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
		f.runFor(5 * time.Minute)
		if completed := f.Status.Attempt == nil; completed != (tolerated != "0") {
			t.Errorf("with %s tolerated, the attempt is %+v: %s", tolerated, f.Status.Attempt, f.ready().Message)
		}
	}
}

func TestAToleranceNeverPassesAClusterWithNoUpdatedPod(t *testing.T) {
	for capacity, passes := range map[int]bool{4: false, 5: true} {
		f := unguardedFixture(t, sim.New(), 4)
		f.Spec.Autoscaled, f.Spec.Steps = true, approved("2") // Its canary is extra pods.
		f.Spec.Steps[0].MaxUnavailable = new(intstr.FromInt(2))
		f.settle()
		f.World.Member("eu").SetPodCapacity(capacity)
		f.release("web:2")
		f.runFor(2 * time.Minute)
		if reason := f.ready().Reason; (reason == rollout.ReasonAwaitingApproval) != passes {
			t.Errorf("with room for %d pods, the reason is %s", capacity, reason)
		}
	}
}

func TestHistoryKeepsAnAbortThatARestoredStatusHadLost(t *testing.T) {
	f := unguardedFixture(t, sim.New(), 2)
	f.start("web:2", approved("1"))
	backup := *f.Status.DeepCopy()
	f.abort()
	f.rolledBack()
	f.Status, f.Spec.Commands = backup, rollout.Commands{}
	f.runFor(time.Minute)
	if last := f.Status.History[len(f.Status.History)-1]; last.Ending != rollout.EndedAborted {
		t.Errorf("the last record is %+v, while %s", last, f.ready().Message)
	}
}
