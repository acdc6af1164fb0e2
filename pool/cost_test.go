package pool_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/pool"
)

// A meter counts the lists that reach the API server, and the objects in them. A client
// that watches only the owner's objects has no cache for nodes, so theirs always do.
type meter struct {
	backend.ClusterClient
	reads, objects atomic.Int64
}

func (m *meter) List(ctx context.Context, into backend.ObjectList, opts backend.ListOptions) error {
	err := m.ClusterClient.List(ctx, into, opts)
	var watched bool
	if opts.Labels != nil {
		_, watched = opts.Labels.RequiresExactMatch(backend.OwnerLabel)
	}
	if opts.Live || !watched {
		m.reads.Add(1)
		m.objects.Add(int64(meta.LenList(into)))
	}
	return err
}

func (f *fixture) meter() *meter {
	m := &meter{ClusterClient: f.World.Hub()}
	f.r.Hub = m
	return m
}

// manyPools returns settled pools, each with a node and the given replicas.
func manyPools(t testing.TB, n int, replicas string) *fixture {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	f := newFixture(t, names...)
	f.unguarded, f.MaxPasses = true, 20*n
	for i := range f.Spec.Pools {
		f.Spec.Pools[i].Replicas = amount(replicas)
	}
	f.settle()
	return f
}

func TestOnePoolAtATimeCostsLiveReadsInProportionToThePools(t *testing.T) {
	const pools = 20
	for name, change := range map[string]func(*fixture){
		"plain": func(*fixture) {},
		"overflow": func(f *fixture) {
			f.Spec.Replicas, f.Spec.Overflow = new(int32(2*pools)), &pool.Overflow{}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := manyPools(t, pools, "2") // With two pods, some pass finds the pool half updated.
			change(f)
			m := f.meter()
			f.release("web:2")
			f.settle()
			reads, objects := float64(m.reads.Load())/pools, float64(m.objects.Load())/pools
			t.Logf("%.1f live reads and %.1f objects a pool", reads, objects)
			if reads >= 30 || objects >= 30 {
				t.Error("want fewer than 30 of each")
			}
			for _, c := range f.World.Calls() {
				if c.Verb == "get" {
					t.Fatalf("%s needs a permission that users have not given", c)
				}
			}
		})
	}
}

func TestOneChangedShareAmongAThousandCostsFewLiveReads(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	const pools = 1000
	f := manyPools(t, pools, "0")
	for _, step := range []struct {
		replicas   string
		maxObjects int64
	}{
		{"2", 50},
		{"1", 50 + 2*pools}, // Pods go only on a read of every workload and node.
	} {
		m := f.meter()
		f.Spec.Pools[7].Replicas = amount(step.replicas)
		f.settle()
		f.wantPods("p7:[web:1:" + step.replicas + "]")
		t.Logf("to %s replicas: %d live reads of %d objects", step.replicas, m.reads.Load(), m.objects.Load())
		if m.reads.Load() >= 50 || m.objects.Load() >= step.maxObjects {
			t.Errorf("want fewer than 50 and %d", step.maxObjects)
		}
	}
}

// BenchmarkOneAtATime times the passes of a whole release, and not the simulator between them.
func BenchmarkOneAtATime(b *testing.B) {
	for _, pools := range []int{50, 100, 200} {
		b.Run(fmt.Sprint(pools), func(b *testing.B) {
			f := manyPools(b, pools, "1")
			m, reconcile := f.meter(), f.Reconcile
			f.Reconcile = func(ctx context.Context, s poolSet, status pool.Status) (backend.Result[pool.Status], error) {
				b.StartTimer()
				defer b.StopTimer()
				return reconcile(ctx, s, status)
			}
			b.ReportAllocs()
			b.StopTimer()
			b.ResetTimer()
			for i := range b.N {
				f.release(fmt.Sprint("web:", i+2))
				f.settle()
			}
			b.ReportMetric(float64(m.reads.Load())/float64(b.N*pools), "live-reads/pool")
			b.ReportMetric(float64(m.objects.Load())/float64(b.N*pools), "live-objects/pool")
		})
	}
}
