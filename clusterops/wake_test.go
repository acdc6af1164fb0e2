package clusterops_test

import (
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/clusterops"
)

// A notifier says that it watches every kind but one.
type notifier struct {
	backend.ClusterClient
	unwatched string
}

func (n notifier) Subscribe(s backend.Subscription) bool { return s.Kind.Kind != n.unwatched }

func newWatchedFixture(t *testing.T) *fixture {
	f := newFixture(t, sim.New())
	f.r.Hub = notifier{ClusterClient: f.r.Hub}
	f.r.Options.PollInterval, f.r.UnwatchedPollInterval = time.Hour, time.Minute
	return f
}

func (f *fixture) wantRequeue(o *op, want time.Duration) {
	f.t.Helper()
	res, err := f.reconcile(f.t.Context(), *o, o.Status)
	f.must(err)
	if o.Status = res.Status; res.RequeueAfter != want {
		f.t.Errorf("%s, with the message %q, asks for a pass after %v, want %v", o.Owner.Name, o.Status.Message, res.RequeueAfter, want)
	}
}

func TestAnOperationPollsOnlyWhileAWatchIsMissing(t *testing.T) {
	f := newWatchedFixture(t)
	first, second := f.add("a"), f.add("b")
	f.running(first)
	f.wantRequeue(first, time.Hour)
	f.wantRequeue(second, time.Hour)

	for _, kind := range []string{"Job", "Pod", "ConfigMap"} {
		f.r.Hub = notifier{ClusterClient: f.world.Hub(), unwatched: kind}
		f.wantRequeue(first, time.Minute)
	}
	f.r.Hub = f.world.Hub()
	f.wantRequeue(first, time.Minute)
	f.r.UnwatchedPollInterval = 0
	f.wantRequeue(first, time.Hour)
}

func TestAnOperationsTimersNeedNoEvent(t *testing.T) {
	f := newWatchedFixture(t)
	o := f.add("a")
	o.Inputs.Inventory, o.InputTimeoutSeconds = &clusterops.Source{ConfigMap: "missing"}, 100
	f.wantRequeue(o, backend.Immediately)
	f.wantRequeue(o, 2*time.Second)
	f.world.Advance(1500 * time.Millisecond)
	f.wantRequeue(o, 500*time.Millisecond)
	f.world.Advance(500 * time.Millisecond)
	f.wantRequeue(o, backend.Immediately)

	f.wantRequeue(o, time.Minute) // No watch reports an input.
	f.world.Advance(time.Minute)
	f.wantRequeue(o, 40*time.Second)
	f.world.Advance(40 * time.Second)
	f.wantRequeue(o, backend.Immediately)
	f.want(o, clusterops.Failed, clusterops.ReasonInputMissing)
}
