package rollout_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// liveReads counts those of the members since the calls were reset.
func (f *fixture) liveReads() int {
	return len(slices.DeleteFunc(f.World.Calls(), func(c sim.Call) bool { return !c.Live || c.Cluster == "" }))
}

func withCache(f *fixture) { f.r.Cache = &rollout.Cache{} }

// checkCache fails the test if a cache changes what is seen. At times it drops the cache, by
// the clock, so that a history's seed replays.
func (f *fixture) checkCache() {
	if f.r.Cache == nil || f.World.Clock().Now().Unix()%7 == 0 {
		withCache(f)
	}
	without := *f.r
	without.Cache = nil
	want, wantErr := without.Observe(f.t.Context(), f.Spec.request(f.Status))
	got, gotErr := f.r.Observe(f.t.Context(), f.Spec.request(f.Status))
	must(f.t, errors.Join(wantErr, gotErr))
	wantEqual(f.t, "the status by the cache", want, got)
}

func TestOneClusterAtATimeCostsLiveReadsInProportionToTheFleet(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	const clusters = 200
	f := largeFleet(t, clusters, withCache)
	f.Spec.MaxConcurrentClusters, f.MaxPasses = 1, 20*clusters
	f.release("web:2")
	f.settle()
	t.Logf("%.1f live reads a cluster", float64(f.liveReads())/clusters)
	if f.liveReads() >= 30*clusters {
		t.Error("want fewer than 30")
	}
}

func TestAChangeOfSharesIsReadLiveOnlyWhereItIs(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for name, shares := range map[string][]int32{"one grows": {3}, "one shrinks": {1}} {
		t.Run(name, func(t *testing.T) {
			f := largeFleet(t, 1000)
			f.rescale(shares...)
			f.settle()
			t.Logf("%d live reads", f.liveReads())
			for _, c := range f.World.Calls() {
				if c.Live && c.Cluster != "" && !slices.Contains(f.members[:len(shares)], c.Cluster) {
					t.Fatalf("read live: %s", c)
				}
			}
			if f.liveReads() >= 50 {
				t.Error("want fewer than 50")
			}
		})
	}
}

// The cluster that loses its pods is no party to the change, and its cache does not show the loss.
func TestPodsAreRemovedOnlyOnALiveReadOfThoseThatStay(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"a cluster leaves": func(f *fixture) { f.leave(f.members[0]) },
		"a share moves":    func(f *fixture) { f.rescale(0, 2, 4) },
	} {
		t.Run(name, func(t *testing.T) {
			f := largeFleet(t, 3)
			f.World.Advance(time.Hour)
			giver, loser := f.World.Member(f.members[0]), f.World.Member(f.members[1])
			loser.SetReadLag(time.Minute)
			loser.SetPodCapacity(0)
			f.tamper(f.members[1], &appsv1.Deployment{}, "web", `{"spec":{"replicas":0}}`)
			change(f)
			for range 8 {
				f.World.Advance(5 * time.Second)
				f.Status = f.once()
			}
			f.World.Advance(10 * time.Second)
			wantEqual(t, "pods that stand in for the lost ones", 2, len(giver.Pods()))
		})
	}
}

func TestAnAbortReadsLiveOnlyTheClustersThatTheRevisionHadReached(t *testing.T) {
	f := largeFleet(t, 20)
	f.start("web:2", approved("1"))
	f.World.ResetCalls()
	f.abort()
	f.rolledBack()
	read := map[string]bool{}
	for _, c := range f.World.Calls() {
		if c.Live && c.Cluster != "" {
			read[c.Cluster] = true
		}
	}
	wantEqual(t, "clusters read live", 1, len(read))
}

func TestAStepPassesOnlyOnALiveReadOfEveryCluster(t *testing.T) {
	f := largeFleet(t, 3, withCache)
	f.start("web:2", approved("100%"))
	f.World.Advance(time.Hour)
	f.World.Member(f.members[2]).SetReadLag(time.Minute)
	f.tamper(f.members[2], &appsv1.Deployment{}, f.deployments(f.members[2])[1], `{"spec":{"replicas":0}}`)
	f.approve()
	if a := f.once().Attempt; a.Phase != rollout.Stepping {
		t.Errorf("the attempt is %s, although a cluster has lost its canary", a.Phase)
	}
}

func TestWithACacheAPassLooksOnlyAtTheClusterThatChanged(t *testing.T) {
	f := largeFleet(t, 5, withCache)
	f.once()
	f.tamper(f.members[3], &appsv1.Deployment{}, "web", `{"spec":{"replicas":1}}`)
	f.World.Advance(time.Minute)
	f.World.ResetCalls()
	f.once()
	for _, c := range f.World.Calls() {
		if c.Cluster != "" && c.Cluster != f.members[3] {
			t.Errorf("called %s", c)
		}
	}
	wantEqual(t, "clusters written to", []string{f.members[3]}, f.written())
}

// One cluster of a thousand has had an event that changes nothing.
func BenchmarkPassAfterOneEvent(b *testing.B) {
	f := largeFleet(b, 1000)
	for name, cache := range map[string]*rollout.Cache{"no cache": nil, "cache": {}} {
		b.Run(name, func(b *testing.B) {
			f.r.Cache = cache
			f.once()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				f.tamper(f.members[0], &appsv1.Deployment{}, "web", fmt.Sprintf(`{"metadata":{"labels":{"touched":"%d"}}}`, i))
				f.once()
			}
		})
	}
}

// Each cluster has an override of its own.
func BenchmarkOverridesByName(b *testing.B) {
	for _, clusters := range []int{100, 1000} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) {
			f := newFixture(b)
			f.Spec.Steps, f.Spec.Clusters = approved("50%"), manyClusters(clusters)
			for _, c := range f.Spec.Clusters {
				f.Spec.Overrides = append(f.Spec.Overrides, rollout.Override{Clusters: only(c.Name), Containers: []rollout.ContainerOverride{{Name: "web", Image: c.Name}}})
			}
			b.ReportAllocs()
			for b.Loop() {
				_, err := rollout.Preview(f.Spec.Spec, f.Spec.Clusters)
				must(b, err)
			}
		})
	}
}
