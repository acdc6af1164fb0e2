package release_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/internal/histories"
	"github.com/kubeconvoy/convoy/schedule"
)

// TestChangingFleet takes a release through outages, flapping, full clusters and a hub
// that is cut off. Its limits come from the spec and the clusters, never from the status.
func TestChangingFleet(t *testing.T) {
	histories.Check(t, 12, func(rt *rapid.T) {
		h := newHistory(histories.TB(t, rt), rt)
		histories.Repeat(rt, h, events, h.run, "outage")
		h.converge()
	})
}

var members = []string{"a", "b", "c", "d"}

type history struct {
	*fleet
	down    map[string]bool
	version int
	// before has the available pods after the last change.
	before pods
}

func newHistory(t testing.TB, rt *rapid.T) *history {
	wanted := rapid.Int32Range(1, 4).Draw(rt, "clusters")
	h := &history{fleet: newFleet(t, sim.New(), workload("Deployment", "web", "strategy: {rollingUpdate: {maxUnavailable: 0}}"), wanted, members...), down: map[string]bool{}, version: 1}
	h.Spec.Placement.Failover.ReturnAfterSeconds = rapid.SampledFrom([]*int32{nil, ptr.To[int32](90)}).Draw(rt, "return")
	h.Spec.Placement.Tolerations = []corev1.Toleration{{Key: "repair", Effect: corev1.TaintEffectNoExecute, TolerationSeconds: ptr.To[int64](30)}}
	if rapid.Bool().Draw(rt, "overflow") {
		h.Spec.Replicas.Overflow = &schedule.Overflow{}
	}
	h.settle()
	h.before = h.available()
	h.World.OnChange(h.checkAfterChange)
	return h
}

var events = map[string]func(*history, *rapid.T){
	"outage": func(h *history, rt *rapid.T) {
		name := drawMember(rt)
		h.set(!h.down[name], name)
	},
	"flapping": func(h *history, rt *rapid.T) {
		name := drawMember(rt)
		if len(h.downNow()) > 0 {
			return
		}
		failovers := h.count(schedule.ReasonFailedOver)
		for range 4 {
			h.set(true, name)
			h.run(70 * time.Second)
			h.set(false, name)
			h.run(20 * time.Second)
		}
		// It may be chosen once more if a drain leaves no other, and those take 30 seconds.
		if n := h.count(schedule.ReasonFailedOver) - failovers; n > 1 && !h.someAreTainted() {
			h.t.Fatalf("%s flapped, and failed over %d times", name, n)
		}
	},
	"hub is cut off": func(h *history, _ *rapid.T) {
		wereDown := h.downNow()
		h.set(true, members...)
		failovers := h.count(schedule.ReasonFailedOver)
		h.run(5 * time.Minute)
		for _, name := range members {
			h.set(slices.Contains(wereDown, name), name)
			h.run(3 * time.Second)
		}
		if len(wereDown) == 0 && h.count(schedule.ReasonFailedOver) > failovers {
			h.t.Fatalf("a cluster failed over while the hub was cut off: %+v", h.Status.Schedule.Moves)
		}
	},
	"full": func(h *history, rt *rapid.T) {
		h.World.Member(drawMember(rt)).SetPodCapacity(rapid.SampledFrom([]int{1, 3, 100}).Draw(rt, "capacity"))
	},
	"drain": func(h *history, rt *rapid.T) {
		c := h.cluster(drawMember(rt))
		c.Taints = rapid.SampledFrom([][]corev1.Taint{nil, {{Key: "repair", Effect: corev1.TaintEffectNoExecute}}}).Draw(rt, "taints")
	},
	"release": func(h *history, _ *rapid.T) {
		h.version++
		h.Spec.Chart.Version = fmt.Sprint(h.version)
	},
}

func drawMember(rt *rapid.T) string { return rapid.SampledFrom(members).Draw(rt, "cluster") }

func (h *history) set(down bool, names ...string) {
	for _, name := range names {
		h.down[name] = down
	}
	h.setDown(down, names...)
}

func (h *history) downNow() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.down)), func(name string) bool { return !h.down[name] })
}

func (h *history) someAreTainted() bool {
	return slices.ContainsFunc(h.clusters, func(c schedule.Cluster) bool { return len(c.Taints) > 0 && c.Taints[0].Key == "repair" })
}

func (h *history) count(reason string) int {
	return len(slices.DeleteFunc(slices.Clone(h.events), func(r string) bool { return r != reason }))
}

// checkAfterChange holds that new pods come first. Those in a cluster that is down still run.
func (h *history) checkAfterChange() {
	sum := func(p pods) (n int) {
		for _, count := range p {
			n += count
		}
		return n
	}
	now := h.available()
	if sum(now) < sum(h.before) && sum(now) < int(h.Spec.Replicas.Total) {
		h.t.Fatalf("the available pods went from %v to %v; the moves are %+v", h.before, now, h.Status.Schedule.Moves)
	}
	h.before = now
}

// converge ends all trouble, and expects the total at the last version, and nothing else.
func (h *history) converge() {
	h.set(false, members...)
	for _, name := range members {
		h.cluster(name).Taints = nil
		h.World.Member(name).SetPodCapacity(100)
	}
	h.run(aWhile)
	h.settle()
	total := 0
	for _, n := range h.available() {
		total += n
	}
	if total != int(h.Spec.Replicas.Total) {
		h.t.Fatalf("the fleet has settled with %v", h.available())
	}
	h.expect(h.available(), fmt.Sprint("web:", h.version))
}
