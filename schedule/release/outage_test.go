package release_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

type pods = map[string]int

// A fleet is a release of 6 replicas in one region, whose clusters are probed as they
// go down and come back. The first ones are chosen, and the others are spare.
type fleet struct {
	*fixture
	events []string
}

func newFleet(t testing.TB, w *sim.World, manifests string, wanted int32, names ...string) *fleet {
	f := &fleet{fixture: newFixture(t, w, manifests, names...)}
	for i := range f.clusters {
		c := &f.clusters[i]
		c.Region, c.Status.Health = "eu", schedule.Healthy
		if i >= int(wanted) {
			c.Taints = spare
		}
	}
	f.Spec.Placement = schedule.Placement{
		Regions:  []schedule.Region{{Name: "eu", Clusters: &wanted}},
		Failover: &schedule.Failover{AfterSeconds: 60},
	}
	f.Spec.Replicas = &schedule.Replicas{Total: 6}
	f.Reconcile = func(ctx context.Context, r resource, status release.Status) (backend.Result[release.Status], error) {
		res, err := f.reconcile(ctx, r, status)
		for _, e := range res.Events {
			f.events = append(f.events, e.Reason)
		}
		return res, err
	}
	return f
}

func (f *fleet) cluster(name string) *schedule.Cluster {
	return &f.clusters[slices.IndexFunc(f.clusters, func(c schedule.Cluster) bool { return c.Name == name })]
}

func (f *fleet) now() time.Time { return f.World.Clock().Now() }

func (f *fleet) setDown(down bool, names ...string) {
	var err error
	if down {
		err = backend.ErrUnreachable
	}
	for _, name := range names {
		f.World.Member(name).SetUnreachable(down)
		f.cluster(name).Status = f.cluster(name).Status.Observe(err, f.now())
	}
}

// run makes passes, at the times that they ask for, until d has gone by.
func (f *fleet) run(d time.Duration) {
	f.t.Helper()
	for end := f.now().Add(d); f.now().Before(end); {
		res, err := f.Pass(f.t.Context())
		f.must(err)
		f.World.Advance(backend.Soonest(res.RequeueAfter, end.Sub(f.now())))
	}
}

// available counts the pods in each cluster, reachable or not, that have one of the images, if any is given.
func (f *fleet) available(images ...string) pods {
	count := pods{}
	for _, c := range f.clusters {
		for _, pod := range f.World.Member(c.Name).Pods() {
			if pod.Available && (len(images) == 0 || slices.Contains(images, pod.Image)) {
				count[c.Name]++
			}
		}
	}
	return count
}

func (f *fleet) expect(want pods, images ...string) {
	f.t.Helper()
	if diff := cmp.Diff(want, f.available(images...)); diff != "" {
		f.t.Fatalf("available pods (-want +got):\n%s\nthe state is %+v", diff, f.state())
	}
}

func (f *fleet) expectMoves(want ...string) {
	f.t.Helper()
	var stored []string
	for _, move := range f.Status.Schedule.Moves {
		stored = append(stored, move.Reason)
	}
	if !slices.Equal(want, stored) || !slices.Equal(want, f.events) {
		f.t.Errorf("the moves are %+v and the events %v, want %v", f.Status.Schedule.Moves, f.events, want)
	}
}

func (f *fleet) expectHeld(reason string) {
	f.t.Helper()
	if held, _ := conditions.Get(f.Status.Conditions, schedule.FailoverHeld); held.Reason != reason {
		f.t.Errorf("FailoverHeld is %+v, want the reason %q", held, reason)
	}
}
