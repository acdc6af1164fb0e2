package release_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/internal/histories"
	"github.com/kubeconvoy/convoy/schedule"
)

// TestFailoverDecidesOnceAndInAnyOrder runs the scheduler alone, and so affords placements
// and histories of more kinds than TestChangingFleet.
func TestFailoverDecidesOnceAndInAnyOrder(t *testing.T) {
	histories.Check(t, 30, func(rt *rapid.T) {
		f := newFleet(histories.TB(t, rt), sim.New(), web, 4, members...)
		f.drawPlacement(rt)
		for i := range 20 {
			c := f.cluster(drawMember(rt))
			switch rapid.IntRange(0, 7).Draw(rt, "event") {
			case 0:
				c.Taints = rapid.SampledFrom([][]corev1.Taint{nil, {{Key: "repair", Effect: corev1.TaintEffectNoExecute}}}).Draw(rt, "taints")
			case 1:
				f.Spec.Annotations = map[string]string{schedule.RebalanceAnnotation: fmt.Sprint(i)}
			case 2:
				if f.Spec.Replicas != nil {
					f.Spec.Replicas.Total = rapid.Int32Range(1, 9).Draw(rt, "total")
				}
			default:
				f.setDown(c.Status.Health == schedule.Healthy, c.Name)
			}
			f.World.Advance(rapid.SampledFrom([]time.Duration{time.Second, 100 * time.Second}).Draw(rt, "wait"))

			decided := f.scheduleAlone()
			slices.Reverse(f.clusters)
			if diff := cmp.Diff(decided, f.scheduleAlone()); diff != "" {
				rt.Fatalf("the order of the clusters changed the status:\n%s", diff)
			}
			f.Status.Schedule = decided
			next := f.scheduleAlone()
			if diff := cmp.Diff(decided.Capacity, next.Capacity); diff != "" && decided.Rebalanced == next.Rebalanced { // A rebalance may have waited for this failover.
				rt.Fatalf("the next pass moved replicas again:\n%s\nthe moves are %+v", diff, next.Moves)
			}
			f.Status.Schedule = next
		}
	})
}

func (f *fleet) drawPlacement(rt *rapid.T) {
	f.cluster("d").Region = "us"
	p := &f.Spec.Placement
	p.Failover.ReturnAfterSeconds = rapid.SampledFrom([]*int32{nil, ptr.To[int32](90)}).Draw(rt, "return")
	least := rapid.SampledFrom([]*int32{nil, ptr.To[int32](0)}).Draw(rt, "minClusters")
	p.Regions = []schedule.Region{{Name: "eu", Clusters: ptr.To(rapid.Int32Range(1, 3).Draw(rt, "clusters")), MinClusters: least}}
	switch rapid.IntRange(0, 3).Draw(rt, "placement") {
	case 0:
		p.Regions = append(p.Regions, schedule.Region{Name: "us", MinClusters: least})
	case 1:
		p.Names = []string{"a", "d"}
	case 2:
		p.Regions, p.Selector = nil, &metav1.LabelSelector{}
	}
	f.Spec.Replicas = rapid.SampledFrom([]*schedule.Replicas{
		nil, {Total: 6}, {Total: 6, MinPerCluster: 1}, {Total: 4, MaxPerCluster: ptr.To[int32](4)}, {Total: 6, Overflow: &schedule.Overflow{}},
	}).Draw(rt, "replicas")
}

func (f *fleet) scheduleAlone() schedule.Status {
	res, _ := f.reconciler.Scheduler.Schedule(f.t.Context(), f.request(f.Spec, f.Status).ScheduleRequest()) // An error is in the status too.
	return res.Status
}
