package clusterops_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/window"
	"github.com/kubeconvoy/convoy/clusterops"
)

func TestAnOperationRunsOnlyAfterItsPredecessorSucceeded(t *testing.T) {
	for _, fails := range []bool{false, true} {
		f := newFixture(t, sim.New())
		last, second := f.add("a-last"), f.add("b-second") // The queue alone would run them backwards.
		last.After, second.After = []string{"b-second"}, []string{"c-first"}
		f.until(func() bool { return strings.Contains(second.Status.Message, "c-first, which does not exist") })
		first := f.add("c-first")
		if fails {
			first.Image = "tools:bad"
			f.world.CrashImage(first.Image)
		}
		f.finish()
		if fails {
			f.wantRan("c-first")
			f.want(last, clusterops.Failed, clusterops.ReasonPredecessorFailed)
		} else {
			f.wantRan("c-first", "b-second", "a-last")
		}
	}
}

func TestAFailedRunKeyRunsAgainOnlyForAHigherTry(t *testing.T) {
	f := newFixture(t, sim.New())
	run := func(name string, try int32) *op {
		o := f.add(name)
		o.RunKey, o.Try = "upgrade", try
		f.finish()
		return o
	}
	f.world.CrashImage("tools:1")
	run("first", 0)
	if restored := run("restored", 0); !strings.Contains(restored.Status.Message, "try: 1") {
		t.Errorf("the message is %q", restored.Status.Message)
	}
	run("retry", 1)
	run("restored-retry", 1)
	f.world.FixImage("tools:1")
	run("second-retry", 2)
	f.want(run("needless", 3), clusterops.Succeeded, clusterops.ReasonAlreadyRan)
	f.wantRan("first", "retry", "second-retry")
}

func TestAMendedOperationIsToldWhichTryItNeeds(t *testing.T) {
	f := newFixture(t, sim.New())
	f.world.CrashImage("tools:1")
	f.add("first").RunKey = "upgrade"
	f.finish()
	mended := f.add("mended")
	mended.RunKey, mended.Image = "upgrade", "tools:2"
	f.finish()
	if !strings.Contains(mended.Status.Message, "try: 1") {
		t.Errorf("the message is %q", mended.Status.Message)
	}
}

func TestAWindowHoldsAnOperationAndNotTheQueue(t *testing.T) {
	f := newFixture(t, sim.New())
	nightly := f.add("a-nightly")
	nightly.Window = &window.Spec{Weekly: []window.Weekly{{Start: "02:00", End: "02:01"}}}
	urgent := f.add("b-urgent")
	f.until(func() bool { return urgent.Status.Released })
	f.want(nightly, clusterops.Pending, clusterops.ReasonAwaitingWindow)
	f.wantRan("b-urgent")

	f.world.Advance(2*time.Hour + 54*time.Second - f.world.Clock().Since(nightly.Owner.CreationTime)) // It will end after the window.
	f.finish()
	f.want(nightly, clusterops.Succeeded, clusterops.ReasonComplete)
}

func TestHopsAreLegalBetweenEveryPairOfVersions(t *testing.T) {
	type release struct{ minor, patch int }
	const unoffered = 27
	var all []release
	var offered []string
	name := func(r release) string { return fmt.Sprintf("v1.%d.%d", r.minor, r.patch) }
	for minor := 22; minor <= 34; minor++ {
		for _, patch := range []int{10, 9} { // As text, 9 would come last.
			if all = append(all, release{minor, patch}); minor != unoffered {
				offered = append(offered, name(release{minor, patch}))
			}
		}
	}
	offered = append(offered, "v1.30.11-rc.1")

	for _, from := range all {
		for _, to := range all {
			for _, nodesStay := range []bool{false, true} {
				req := clusterops.HopsRequest{From: name(from), To: name(to), Offered: offered}
				legal := to.minor*100+to.patch > from.minor*100+from.patch && to.minor != unoffered && (from.minor >= unoffered || to.minor < unoffered)
				if nodesStay {
					req.Kubelet = req.From
					legal = legal && (to.minor <= from.minor+2 || to.minor == from.minor+3 && from.minor >= 25)
				}
				var want []string
				for minor := from.minor + 1; legal && minor < to.minor; minor++ {
					want = append(want, name(release{minor, 10}))
				}
				if legal {
					want = append(want, req.To)
				}
				got, err := clusterops.Hops(req)
				if fmt.Sprint(got) != fmt.Sprint(want) || backend.IsTerminal(err) == (legal || from == to) {
					t.Errorf("from %s to %s with the kubelet %q, got %v and the error %v, want %v", req.From, req.To, req.Kubelet, got, err, want)
				}
			}
		}
	}
}

func ExampleHops() {
	fmt.Println(clusterops.Hops(clusterops.HopsRequest{From: "1.31.2", To: "1.33.1", Offered: []string{"1.32.3", "1.32.9", "1.33.1", "1.33.5"}}))
	fmt.Println(clusterops.Hops(clusterops.HopsRequest{From: "1.31", To: "1.33.1"}))
	// Output:
	// [1.32.9 1.33.1] <nil>
	// [] terminal error: from Kubernetes 1.31 to 1.33.1: "1.31" is not a version such as 1.33.4
}
