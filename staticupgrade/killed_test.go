package staticupgrade_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/window"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// killWorker waits for a worker to run, and ends it as the kernel would.
func (f *fixture) killWorker() {
	f.t.Helper()
	f.kill(f.runningWorker())
}

func (f *fixture) runningWorker() (name string) {
	f.t.Helper()
	f.r.Options.PollInterval = 2 * time.Second
	f.until(func() bool {
		pods := f.cluster.Pods()
		i := slices.IndexFunc(pods, func(p sim.Pod) bool { return p.Image == worker.Image && p.Phase == corev1.PodRunning })
		if i >= 0 {
			name = pods[i].Name
		}
		return i >= 0
	})
	return name
}

func (f *fixture) kill(name string) {
	f.t.Helper()
	const killed = `{"status": {"phase": "Failed", "containerStatuses": [{"name": "worker", "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}]}}`
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
	f.must(f.cluster.Admin().Patch(f.t.Context(), pod, types.MergePatchType, []byte(killed), backend.PatchOptions{Status: true}))
}

func TestAKilledWorkerIsFollowedByOneThatFinishesOrRestores(t *testing.T) {
	for image, want := range map[string]string{"proxy:2": "2 1", "proxy:bad": "1 1"} {
		f := newFixture(t, 2)
		f.release(image)
		f.killWorker()
		f.Spec.Paused = true // That holds only further nodes.
		f.runFor(3 * time.Minute)
		f.wantTags(want)
		if image == "proxy:bad" {
			f.wantRows("n1 Failed RolledBack")
		} else {
			f.wantRows()
		}
	}
}

func TestAWorkerThatDiedWithItsNodeIsFollowedHoweverLongThatWasDown(t *testing.T) {
	f := newFixture(t, 2)
	f.release("proxy:bad")
	name := f.runningWorker()
	f.cluster.SetNodeReady("n1", false)
	f.World.Advance(time.Hour)
	f.stall()
	f.wantRows("n1 Failed DeadlineExceeded")

	f.kill(name)
	f.cluster.SetNodeReady("n1", true)
	f.runFor(5 * time.Minute)
	f.wantRows("n1 Failed RolledBack")
	f.wantTags("1 1")
}

func TestANodeThatKillsEveryWorkerFails(t *testing.T) {
	f := newFixture(t, 2)
	f.release("proxy:2")
	f.Spec.SoakSeconds = new(int32(120))
	for range 4 {
		f.killWorker()
	}
	f.stall()
	f.wantRows("n1 Failed WorkerFailed")
}

func TestWindowsHoldUpgradesNodeByNode(t *testing.T) {
	f := newFixture(t, 2)
	f.label("n1", "site", "shop")
	f.Spec.Windows = []staticupgrade.Window{{
		Nodes: metav1.LabelSelector{MatchLabels: map[string]string{"site": "shop"}},
		Spec:  window.Spec{Weekly: []window.Weekly{{Start: "00:20", End: "00:21"}}},
	}}
	f.release("proxy:2")
	f.untilReason(staticupgrade.ReasonAwaitingWindow)
	f.wantTags("1 2")
	equal(t, "node n1 waits for its window, which opens at 2025-01-01T00:20:00Z", f.state().Message)
	f.wantQuiet()
	f.settle()
	f.wantTags("2 2")
}

func TestASecondOwnerLeavesTheFirstsOffer(t *testing.T) {
	f := newFixture(t, 1)
	onDemand(f, "proxy:2")
	offer := f.mirror("n1").Status.Conditions

	f.owner.UID, f.Status = "2", staticupgrade.Status{}
	f.release("proxy:3")
	f.untilReason(staticupgrade.ReasonUpgradeAvailable)
	equal(t, offer, f.mirror("n1").Status.Conditions)
	equal(t, true, strings.HasSuffix(f.state().Message, "another owner's offer on node n1"))
}
