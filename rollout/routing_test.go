package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

var routeKind = schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "HTTPRoute"}

// selected returns the available pods that a Service in eu selects, by image.
func (f *fixture) selected(name string) map[string]int {
	var s corev1.Service
	images := map[string]int{}
	if !f.get("eu", name, &s) {
		return images
	}
	for _, pod := range f.World.Member("eu").Pods() {
		if pod.Available && labels.SelectorFromSet(s.Spec.Selector).Matches(labels.Set(pod.Labels)) {
			images[pod.Image]++
		}
	}
	return images
}

func (f *fixture) wantSelected(name string, want map[string]int) {
	f.t.Helper()
	if got := f.selected(name); !maps.Equal(got, want) {
		f.t.Errorf("Service %s selects %v, want %v", name, got, want)
	}
}

// blueGreen delivers web:1 behind the Services active and preview. From then on
// the active one must always select a full set of pods, of one image.
func (f *fixture) blueGreen() {
	f.guard.extra = true
	f.with(service("active"), service("preview"))
	f.Spec.BlueGreen = &rollout.BlueGreen{ActiveService: "active", PreviewService: "preview", ScaleDownDelaySeconds: ptr.To[int32](5)}
	f.prepare()
	f.World.OnChange(func() {
		selected := f.selected("active")
		total := 0
		for _, n := range selected {
			total += n
		}
		// Once the canary is gone too, the only way back is a rolling update.
		if !f.Spec.Deleted && !f.guard.off && (total < int(f.Spec.Clusters[0].Replicas) || len(selected) > 1 && f.hasCanaryPods()) {
			f.t.Errorf("the active Service selects %v", selected)
		}
	})
}

func (f *fixture) hasCanaryPods() bool {
	return slices.ContainsFunc(f.World.Member("eu").Pods(), func(pod sim.Pod) bool { return !pod.Terminating && pod.Labels[rollout.CanaryLabel] != "" })
}

func TestBlueGreenSwitchesOnApprovalAndKeepsTheOldSetAWhile(t *testing.T) {
	f := newFixture(t, 3, 2)
	f.blueGreen()
	*f.Spec.BlueGreen.ScaleDownDelaySeconds = 120
	f.start("web:2", approved("100%"))
	f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})
	f.wantSelected("active", map[string]int{"web:1": 3})
	f.wantSelected("preview", map[string]int{"web:2": 3})
	f.wantQuiet()

	f.approve()
	f.await(rollout.ReasonSoaking)
	f.wantSelected("active", map[string]int{"web:2": 3})
	f.runFor(115 * time.Second)
	f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})

	f.settle()
	f.wantPods(pods{"web:2": {3, 2}})
	f.wantSelected("preview", map[string]int{"web:2": 3})
	f.wantQuiet()
}

func TestBlueGreenCanBeLeftAtAnyMoment(t *testing.T) {
	for _, change := range []string{"abort", "revert", "third"} {
		for passes := 1; ; passes++ {
			f := newFixture(t, 2)
			f.blueGreen()
			f.release("web:2")
			left := 2 * passes
			if f.until(func() bool { left--; return left < 0 }); f.Status.Attempt == nil {
				break
			}
			f.changeMind(change)
			if t.Failed() {
				t.Fatalf("%s after %d passes", change, passes)
			}
		}
	}
}

// changeMind leaves a rollout of web:2, and checks where one cluster ends.
func (f *fixture) changeMind(how string) {
	f.t.Helper()
	f.World.Advance(0) // Let the controllers act on what the last plan allowed.
	image := map[string]string{"abort": "web:1", "revert": "web:1", "third": "web:3"}[how]
	if how == "abort" {
		f.abort()
		f.rolledBack()
	} else {
		f.release(image)
		f.settle()
	}
	f.wantPods(pods{image: {int(f.Spec.Clusters[0].Replicas)}})
}

// weights returns the backends of the first rule of the route in eu.
func (f *fixture) weights() map[string]int64 {
	route := blank(routeKind)
	weights := map[string]int64{}
	if !f.get("eu", "web", route) {
		return weights
	}
	rules, _, _ := unstructured.NestedSlice(route.Object, "spec", "rules")
	for _, ref := range rules[0].(map[string]any)["backendRefs"].([]any) {
		ref := ref.(map[string]any)
		weights[ref["name"].(string)] = ref["weight"].(int64)
	}
	return weights
}

func (f *fixture) wantWeights(want map[string]int64) {
	f.t.Helper()
	if diff := cmp.Diff(want, f.weights()); diff != "" {
		f.t.Errorf("backends (-want +got):\n%s", diff)
	}
}

// traffic delivers web:1 behind a route. From then on every backend that has a
// weight must have an available pod.
func (f *fixture) traffic() {
	f.install(routeKind, true)
	f.with(service("web"), `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web},
  spec: {rules: [{backendRefs: [{name: web, port: 80, weight: 1}]}, {backendRefs: [{name: other, port: 80}]}]}}`)
	f.Spec.Traffic = &rollout.Traffic{HTTPRoute: "web", Service: "web"}
	f.prepare()
	f.World.OnChange(func() {
		for name, weight := range f.weights() {
			if weight > 0 && len(f.selected(name)) == 0 && !f.Spec.Deleted && !f.guard.off {
				f.t.Errorf("backend %s has weight %d and no available pod", name, weight)
			}
		}
	})
}

func TestTrafficFollowsTheSteps(t *testing.T) {
	f := newFixture(t, 4)
	f.traffic()
	steps := approved("1", "1", "50%")
	steps[0].Weight, steps[1].Weight = ptr.To[int32](0), ptr.To[int32](5)
	f.start("web:2", steps)
	f.wantWeights(map[string]int64{"web": 1})
	f.wantSelected("web", map[string]int{"web:1": 3})
	f.wantSelected("web-canary", map[string]int{"web:2": 1})
	f.next()
	f.wantWeights(map[string]int64{"web": 95, "web-canary": 5})
	f.wantQuiet()
	f.next()
	f.wantWeights(map[string]int64{"web": 50, "web-canary": 50})

	f.approve()
	f.settle()
	f.wantWeights(map[string]int64{"web": 1})
	f.wantSelected("web", map[string]int{"web:2": 4})
	if got := f.names("eu", &corev1.ServiceList{}); !slices.Equal(got, []string{"web"}) {
		t.Errorf("Services = %v", got)
	}
}

func TestACrashingCanaryGetsNoTraffic(t *testing.T) {
	f := newFixture(t, 4)
	f.traffic()
	f.World.CrashImage("web:2")
	f.Spec.Steps = approved("50%")
	f.release("web:2")
	f.runFor(time.Minute)
	f.wantWeights(map[string]int64{"web": 1})
}

// attachRoute gives the route a gateway.
func (f *fixture) attachRoute(gateway string) {
	route := object(f.Spec.Objects[1])
	must(f.t, unstructured.SetNestedSlice(route.Object, []any{map[string]any{"name": gateway}}, "spec", "parentRefs"))
	f.Spec.Objects[1].Raw, _ = route.MarshalJSON()
}

func TestTrafficLeavesBeforePodsDoAndTheGatewayIsWaitedFor(t *testing.T) {
	f := newFixture(t, 4)
	f.traffic()
	f.attachRoute("edge")
	f.settle()
	f.start("web:2", approved("50%"))
	accept := func() {
		route := blank(routeKind)
		f.get("eu", "web", route)
		status := fmt.Sprintf(`{"status":{"parents":[{"parentRef":{"name":"edge"},"conditions":[{"type":"Accepted","status":"True","observedGeneration":%d}]}]}}`, route.GetGeneration())
		must(t, f.World.Member("eu").Admin().Patch(t.Context(), route, types.MergePatchType, []byte(status), backend.PatchOptions{Status: true}))
	}
	accept()
	f.abort()
	f.runFor(time.Minute)
	f.wantWeights(map[string]int64{"web": 1})
	if got := f.pods()["web:2"]; !slices.Equal(got, []int{2}) || f.row("eu").Message != "HTTPRoute web: gateway edge has yet to see the change" {
		t.Errorf("updated pods = %v, row = %+v; want both pods kept for the gateway", got, f.row("eu"))
	}
	accept()
	f.rolledBack()
	f.wantPods(pods{"web:1": {4}})
}

func TestTrafficCanBeLeftAtAnyMoment(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for _, change := range []string{"abort", "revert", "third"} {
		for passes := 1; ; passes++ {
			f := newFixture(t, 3)
			f.traffic()
			f.Spec.Steps = approved("1")
			f.Spec.Steps[0].Approval = false
			f.release("web:2")
			left := 2 * passes
			if f.until(func() bool { left--; return left < 0 }); f.Status.Attempt == nil {
				break
			}
			f.changeMind(change)
			if f.wantWeights(map[string]int64{"web": 1}); t.Failed() {
				t.Fatalf("%s after %d passes", change, passes)
			}
		}
	}
}

func TestRoutingSurvivesASelectorThatNamesTheVersion(t *testing.T) {
	for _, setUp := range []func(*fixture){(*fixture).blueGreen, (*fixture).traffic} {
		f := newFixture(t, 2)
		setUp(f)
		version := func(v string) {
			f.release("web:" + v)
			f.edit(v, "spec", "template", "metadata", "labels", "version")
			svc := object(f.Spec.Objects[0])
			must(t, unstructured.SetNestedField(svc.Object, v, "spec", "selector", "version"))
			f.Spec.Objects[0].Raw, _ = svc.MarshalJSON()
		}
		f.Spec.Steps = []rollout.Step{{Replicas: intstr.FromInt32(1)}}
		for _, v := range []string{"2", "3"} {
			version(v)
			f.settle()
			f.wantSelected(object(f.Spec.Objects[0]).GetName(), map[string]int{"web:" + v: 2})
		}
	}
}

func TestRoutingCanReplaceABrokenStableRevision(t *testing.T) {
	for _, setUp := range []func(*fixture){(*fixture).blueGreen, (*fixture).traffic} {
		f := newFixture(t, 2)
		setUp(f)
		f.guard.off = true
		f.World.CrashImage("web:1")
		f.Spec.Steps = approved("1")
		f.release("web:2")
		f.await(rollout.ReasonAwaitingApproval)
		f.wantSelected("active", map[string]int{}) // Never without approval.
		f.approve()
		f.until(func() bool { return f.Status.Attempt.Step == 2 && f.Status.UpdatedReplicas == 2 })
		f.Spec.Steps[0].Approval = false
		f.changeMind("third")
	}
}
