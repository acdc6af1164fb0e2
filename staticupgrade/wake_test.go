package staticupgrade_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// A notifier says that it watches every kind but one.
type notifier struct {
	backend.ClusterClient
	unwatched string
}

func (n notifier) Subscribe(s backend.Subscription) bool { return s.Kind.Kind != n.unwatched }

func (f *fixture) watch() {
	f.r.Cluster = notifier{ClusterClient: f.cluster}
	f.r.Options.PollInterval, f.r.UnwatchedPollInterval = 24*time.Hour, time.Second
}

// requeue makes passes until one has not just decided, and returns its RequeueAfter.
func (f *fixture) requeue() time.Duration {
	f.t.Helper()
	for range 10 {
		res, err := f.Pass(f.t.Context())
		if f.must(err); res.RequeueAfter != backend.Immediately {
			return res.RequeueAfter
		}
	}
	f.t.Fatal("every pass asks for the next at once")
	return 0
}

func TestAnUpgradePollsOnlyForWhatNoWatchReports(t *testing.T) {
	f := newFixture(t, 1)
	f.watch()
	f.release("proxy:2")
	f.Spec.Paused = true
	equal(t, 24*time.Hour, f.requeue())
	for _, kind := range []string{"Pod", "Node"} {
		f.r.Cluster = notifier{ClusterClient: f.cluster, unwatched: kind}
		equal(t, time.Second, f.requeue())
	}

	f.watch()
	f.Spec.Paused = false
	f.World.Intercept(func(c sim.Call) error {
		if c.Verb == "create" && c.Kind == "Pod" {
			return errors.New("a webhook is down")
		}
		return nil
	})
	equal(t, time.Second, f.requeue())
	f.wantRows("n1 Upgrading " + staticupgrade.ReasonCallFailed)
}

func TestAWorkersDeadlineNeedsNoEvent(t *testing.T) {
	f := newFixture(t, 1)
	f.release("proxy:2")
	f.start("n1", "2")
	f.cluster.SetNodeReady("n1", false)
	f.watch()

	f.World.Advance(f.requeue() - time.Second)
	equal(t, time.Second, f.requeue())
	f.wantRows("n1 Upgrading " + staticupgrade.ReasonOffline)
	f.World.Advance(time.Second)
	equal(t, 24*time.Hour, f.requeue())
	f.wantRows("n1 Failed DeadlineExceeded")
}

func TestTheCalmAfterARestartNeedsNoEvent(t *testing.T) {
	f := newFixture(t, 1)
	f.settle()
	f.watch()
	f.r.Options.ResyncInterval = time.Hour

	const restarted = `{"status": {"containerStatuses": [{"name": "proxy", "restartCount": 1, "state": {"running": {"startedAt": %q}}}]}}`
	now := f.World.Clock().Now()
	started := now.Add(-time.Minute).Truncate(time.Second)
	patch := fmt.Appendf(nil, restarted, started.Format(time.RFC3339))
	f.must(f.cluster.Admin().Patch(t.Context(), f.mirror("n1"), types.MergePatchType, patch, backend.PatchOptions{Status: true}))
	equal(t, started.Add(5*time.Minute).Sub(now), f.requeue())
}
