package pool_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/histories"
	"github.com/kubeconvoy/convoy/pool"
)

// TestChangingFleet takes a set of pools through random histories of edits and faults.
// Its limits come from the spec and the cluster, never from the status.
func TestChangingFleet(t *testing.T) {
	histories.Check(t, 60, func(rt *rapid.T) {
		h := newHistory(histories.TB(t, rt), rt)
		histories.Repeat(rt, h, events, h.run, "release")
		h.converge()
	})
}

var sites = []string{"a", "b", "c"}

// A history is a fixture, and the test's own record of what was done to it.
type history struct {
	*fixture
	image    string
	releases int
	// copied is a neighbour's workload, that has our labels.
	copied *unstructured.Unstructured
	// floor is the fewest available pods that the pools may be taken to.
	floor int
	// damaging is set while the test itself removes pods.
	damaging     bool
	wasAvailable sets.Set[types.UID]
	// lag is how far cached reads are behind, and damagedAt when the test last deleted a workload.
	lag       time.Duration
	damagedAt time.Time
}

func newHistory(t testing.TB, rt *rapid.T) *history {
	h := &history{fixture: newFixture(t, sites...)}
	h.unguarded, h.r.Options.Concurrency = true, 1
	h.kind = rapid.SampledFrom([]string{"Deployment", "StatefulSet"}).Draw(rt, "kind")
	h.Spec.MaxConcurrentPools = rapid.Int32Range(1, 2).Draw(rt, "maxConcurrentPools")
	h.Spec.Pools = h.Spec.Pools[:rapid.IntRange(1, 3).Draw(rt, "pools")]
	for i := range h.Spec.Pools {
		h.setReplicas(&h.Spec.Pools[i], rapid.IntRange(0, 4).Draw(rt, "replicas"))
	}
	h.publish("web")
	h.settle()
	h.floor = h.total()
	h.World.OnChange(h.checkAfterChange)
	return h
}

// publish releases a new image. A Deployment's own update takes no available pod away.
func (h *history) publish(name string) {
	h.releases++
	h.image = fmt.Sprint(name, ":", h.releases)
	if name == "bad" {
		h.World.CrashImage(h.image)
	}
	h.release(h.image)
	if h.kind == "Deployment" {
		h.edit(`"spec":{`, `"spec":{"strategy":{"rollingUpdate":{"maxSurge":1,"maxUnavailable":0}},`)
	}
}

func (h *history) setReplicas(d *pool.Definition, n int) { d.Replicas = new(intstr.FromInt(n)) }

func (h *history) total() int {
	total := 0
	for _, d := range h.Spec.Pools {
		total += d.Replicas.IntValue()
	}
	return total
}

// available counts the available pods, by pool.
func (h *history) available() map[string]int {
	counts := map[string]int{}
	for _, pod := range h.World.Hub().Pods() {
		if pod.Available {
			counts[pod.Labels[pool.DefaultPoolLabel]]++
		}
	}
	return counts
}

func (h *history) changePools(edit func()) {
	before, listed, safe := h.total(), len(h.Spec.Pools), 0
	for _, d := range h.Spec.Pools {
		safe += min(d.Replicas.IntValue(), h.available()[d.Name])
	}
	edit()
	h.floor = min(h.floor, h.total())
	if fewer := before - h.total(); fewer > 0 && len(h.Spec.Pools) == listed {
		h.floor = min(h.floor, safe-fewer) // A plain scale-down waits for nothing.
	}
}

func (h *history) drawPool(rt *rapid.T) *pool.Definition {
	return &h.Spec.Pools[rapid.IntRange(0, len(h.Spec.Pools)-1).Draw(rt, "pool")]
}

// deletePods deletes the pods that match, as a person would.
func (h *history) deletePods(matches func(sim.Pod) bool) {
	for _, pod := range h.World.Hub().Pods() {
		if matches(pod) {
			h.must(h.admin.Delete(h.t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}, backend.DeleteOptions{}))
		}
	}
}

var events = map[string]func(*history, *rapid.T){
	"release": func(h *history, rt *rapid.T) {
		h.publish(rapid.SampledFrom([]string{"web", "web", "bad"}).Draw(rt, "image"))
	},
	"rescale": func(h *history, rt *rapid.T) {
		h.changePools(func() { h.setReplicas(h.drawPool(rt), rapid.IntRange(0, 5).Draw(rt, "replicas")) })
	},
	"move replicas": func(h *history, rt *rapid.T) {
		from, to := h.drawPool(rt), h.drawPool(rt)
		n := rapid.IntRange(0, from.Replicas.IntValue()).Draw(rt, "pods")
		h.changePools(func() {
			h.setReplicas(from, from.Replicas.IntValue()-n)
			h.setReplicas(to, to.Replicas.IntValue()+n)
		})
	},
	"join or leave": func(h *history, rt *rapid.T) {
		name := rapid.SampledFrom(sites).Draw(rt, "site")
		switch i := slices.IndexFunc(h.Spec.Pools, func(d pool.Definition) bool { return d.Name == name }); {
		case i < 0:
			d := pool.Definition{Name: name, NodeSelectorTerm: site(name)}
			h.setReplicas(&d, rapid.IntRange(0, 4).Draw(rt, "replicas"))
			h.changePools(func() { h.Spec.Pools = append(h.Spec.Pools, d) })
		case len(h.Spec.Pools) > 1:
			h.changePools(func() { h.Spec.Pools = slices.Delete(h.Spec.Pools, i, i+1) })
		}
	},
	"fill up or free": func(h *history, rt *rapid.T) {
		h.cordon(rapid.SampledFrom(sites).Draw(rt, "site"), rapid.Bool().Draw(rt, "full"))
	},
	"offline or back": func(h *history, rt *rapid.T) {
		h.setReady(rapid.SampledFrom(sites).Draw(rt, "site"), rapid.SampledFrom([]string{"True", "Unknown"}).Draw(rt, "ready"))
	},
	"delete a workload": func(h *history, rt *rapid.T) {
		name := h.drawPool(rt).Name
		workloads := h.workloads()[name]
		if len(workloads) == 0 {
			rt.Skip()
		}
		h.floor -= h.available()[name]
		h.damaging = true
		h.must(h.admin.Delete(h.t.Context(), workloads[0], backend.DeleteOptions{}))
		h.World.Advance(0)
		h.damaging, h.damagedAt = false, h.World.Clock().Now()
	},
	"copy labels": func(h *history, rt *rapid.T) {
		workloads := h.workloads()[h.drawPool(rt).Name]
		if len(workloads) == 0 || h.copied != nil {
			rt.Skip()
		}
		h.copied = workloads[0]
		h.copied.SetName("copy")
		h.copied.SetResourceVersion("")
		h.copied.SetManagedFields(nil)
		h.must(unstructured.SetNestedField(h.copied.Object, int64(0), "spec", "replicas"))
		for _, path := range [][]string{{"spec", "selector", "matchLabels"}, {"spec", "template", "metadata", "labels"}} {
			h.must(unstructured.SetNestedStringMap(h.copied.Object, map[string]string{"app": "copy"}, path...))
		}
		h.must(h.admin.Create(h.t.Context(), h.copied, backend.CreateOptions{FieldManager: "flagger"}))
	},
	"refuse writes": func(h *history, rt *rapid.T) {
		prefix := "web-" + rapid.SampledFrom(sites).Draw(rt, "site") + "-"
		err := rapid.SampledFrom([]error{nil, apierrors.NewInternalError(errors.New("no leader")), apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no role"))}).Draw(rt, "error")
		h.World.Intercept(func(c sim.Call) error {
			if c.IsWrite() && c.Kind == h.kind && strings.HasPrefix(c.Name, prefix) {
				return err
			}
			return nil
		})
	},
	"downtime": func(h *history, rt *rapid.T) {
		h.World.Advance(rapid.SampledFrom([]time.Duration{time.Minute, 24 * time.Hour}).Draw(rt, "for"))
	},
	"the cache falls behind": func(h *history, rt *rapid.T) {
		h.setLag(rapid.SampledFrom([]time.Duration{0, 10 * time.Second, time.Minute}).Draw(rt, "by"))
	},
	"lose the status": func(h *history, _ *rapid.T) { h.Status = pool.Status{} },
	"converge":        func(h *history, _ *rapid.T) { h.converge() },
}

func (h *history) setLag(d time.Duration) {
	h.lag = d
	h.World.Hub().SetReadLag(d)
}

// workloads returns each pool's.
func (h *history) workloads() map[string][]*unstructured.Unstructured {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind(h.kind + "List"))
	h.must(h.admin.List(h.t.Context(), &list, backend.ListOptions{}))
	byPool := map[string][]*unstructured.Unstructured{}
	for i := range list.Items {
		name := list.Items[i].GetLabels()[pool.DefaultPoolLabel]
		if list.Items[i].GetName() == "copy" {
			name = "copy"
		}
		byPool[name] = append(byPool[name], &list.Items[i])
	}
	return byPool
}

func (h *history) run(d time.Duration) {
	end := h.World.Clock().Now().Add(d)
	for passes := 0; passes == 0 || h.World.Clock().Now().Before(end); passes++ {
		if passes > 500 {
			h.t.Fatal("the passes never pause")
		}
		res, err := h.Pass(h.t.Context())
		h.must(err)
		h.checkAfterPass()
		h.World.Advance(min(res.RequeueAfter, max(0, end.Sub(h.World.Clock().Now()))))
	}
	h.t.Logf("  pods %v; %s", h.images(), conditions.GetState(h.Status.Conditions, 0).Message)
}

func (h *history) converge() {
	h.World.Intercept(nil)
	h.setLag(0)
	for _, name := range sites {
		h.cordon(name, false)
		h.setReady(name, "True")
	}
	h.publish("web")
	for range 40 {
		h.run(20 * time.Second)
		if h.is(conditions.Ready) {
			h.run(time.Minute)
			h.wantQuiet()
			h.floor = h.total()
			return
		}
		if h.kind == "StatefulSet" { // The manual's way past a pod that its controller waits for.
			h.deletePods(func(pod sim.Pod) bool { return strings.HasPrefix(pod.Image, "bad") && !pod.Terminating })
		}
	}
	h.t.Fatalf("no convergence: %+v", h.Status)
}

func (h *history) checkAfterChange() {
	available := sets.New[types.UID]()
	for _, pod := range h.World.Hub().Pods() {
		if pod.Available {
			available.Insert(pod.UID)
		}
	}
	floor := h.floor
	if h.kind == "StatefulSet" { // Its own update takes one pod at a time.
		floor -= len(sites)
	}
	if len(available) < min(len(h.wasAvailable), floor) && !h.damaging {
		h.t.Errorf("the pools were taken to %d available pods, below %d: %v", len(available), floor, h.images())
	}
	h.wasAvailable = available
}

func (h *history) checkAfterPass() {
	if h.copied != nil && h.workloads()["copy"] == nil {
		h.t.Error("a neighbour's workload was deleted")
	}
	for name, workloads := range h.workloads() {
		if len(workloads) > 1 {
			h.t.Errorf("pool %s has %d workloads", name, len(workloads))
		}
	}
	state := conditions.GetState(h.Status.Conditions, 0)
	if state.Message == "" || strings.HasSuffix(state.Message, ": ") || state.Reason == "Unspecified" {
		h.t.Errorf("the state is %+v", state)
	}
	damageIsUnseen := h.lag > 0 && h.World.Clock().Since(h.damagedAt) <= h.lag
	if state.Phase != conditions.Settled || damageIsUnseen {
		return
	}
	want := map[string]map[string]int{}
	for _, d := range h.Spec.Pools {
		if n := d.Replicas.IntValue(); n > 0 {
			want[d.Name] = map[string]int{h.image: n}
		}
		if got := h.available()[d.Name]; got != d.Replicas.IntValue() {
			h.t.Errorf("Ready, but pool %s has %d available pods, and should have %s", d.Name, got, d.Replicas)
		}
	}
	if diff := cmp.Diff(want, h.images()); diff != "" {
		h.t.Errorf("Ready, but the pods differ (-want +got):\n%s", diff)
	}
}
