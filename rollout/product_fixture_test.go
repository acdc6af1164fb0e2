package rollout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// A product is a fixture with several workloads and hooks. Each has an image of its own
// name, so the pods tell what ran.
type product struct {
	*fixture
	// started lists each image, as "cluster image", when a cluster first gets a pod of it.
	started []string
	// ran counts the pods that each image ever had in each member.
	ran pods
}

// newProduct returns web:1 with the shares, and nothing else yet.
func newProduct(t testing.TB, shares ...int32) *product { return productOn(t, sim.New(), shares...) }

func productOn(t testing.TB, w *sim.World, shares ...int32) *product {
	p := &product{fixture: unguardedFixture(t, w, shares...)}
	p.ran = p.countRuns()
	for _, name := range p.members {
		w.Member(name).SetRequireConfig(true)
	}
	w.OnChange(func() {
		for _, name := range p.members {
			for _, pod := range w.Member(name).Pods() {
				if start := name + " " + pod.Image; !slices.Contains(p.started, start) {
					p.started = append(p.started, start)
				}
			}
		}
	})
	return p
}

// runner returns the manifest of a workload that is named after its image. Each of more is
// a field of its container, or else the order.
func runner(kind, image string, replicas int, more ...string) runtime.RawExtension {
	name, _, _ := strings.Cut(image, ":")
	var annotations, container string
	for _, field := range more {
		if order, isOrder := strings.CutPrefix(field, "order: "); isOrder {
			annotations = fmt.Sprintf("%s: %q", rollout.OrderAnnotation, order)
		} else {
			container += ", " + field
		}
	}
	spec := fmt.Sprintf("replicas: %d, selector: {matchLabels: {app: %s}}", replicas, name)
	apiVersion, restart := "apps/v1", "Always"
	switch kind {
	case "DaemonSet":
		spec = fmt.Sprintf("selector: {matchLabels: {app: %s}}", name)
	case "Job":
		apiVersion, restart, spec = "batch/v1", "Never", "backoffLimit: 0"
	}
	return manifest(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}, spec: {%s,
  template: {metadata: {labels: {app: %[3]s}}, spec: {restartPolicy: %[6]s, containers: [{name: main, image: %q%s}]}}}}`,
		apiVersion, kind, name, annotations, spec, restart, image, container))
}

// put adds a workload, or replaces the manifest of the one of its name.
func (p *product) put(raw runtime.RawExtension) *rollout.Workload {
	for i, w := range p.Spec.Workloads {
		if object(w.Manifest).GetName() == object(raw).GetName() {
			p.Spec.Workloads[i].Manifest = raw
			return &p.Spec.Workloads[i]
		}
	}
	p.Spec.Workloads = append(p.Spec.Workloads, rollout.Workload{Manifest: raw})
	return &p.Spec.Workloads[len(p.Spec.Workloads)-1]
}

var (
	before = []rollout.HookEvent{rollout.BeforeInstall, rollout.BeforeUpgrade}
	after  = []rollout.HookEvent{rollout.AfterInstall, rollout.AfterUpgrade}
)

func hook(image string, events ...rollout.HookEvent) rollout.Hook {
	return rollout.Hook{Events: events, Job: runner("Job", image, 0)}
}

func fleetHook(image string, events ...rollout.HookEvent) rollout.Hook {
	h := hook(image, events...)
	h.Scope = rollout.ScopeFleet
	return h
}

func (p *product) hooks(hooks ...rollout.Hook) { p.Spec.Hooks = hooks }

// wantRunning is wantPods without the pods of Jobs that have ended.
func (p *product) wantRunning(want pods) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.running()); diff != "" {
		p.t.Fatalf("pods in %v (-want +got):\n%s\nReady: %s", p.members, diff, p.ready().Message)
	}
}

func (p *product) running() pods {
	counts := pods{}
	for i, name := range p.members {
		for _, pod := range p.World.Member(name).Pods() {
			if pod.Terminating || pod.Phase == corev1.PodSucceeded || pod.Phase == corev1.PodFailed {
				continue
			}
			if counts[pod.Image] == nil {
				counts[pod.Image] = make([]int, len(p.members))
			}
			counts[pod.Image][i]++
		}
	}
	return counts
}

func (p *product) wantRan(image string, want ...int) {
	p.t.Helper()
	got := append(slices.Clone(p.ran[image]), 0, 0, 0)[:len(want)]
	if !slices.Equal(want, got) {
		p.t.Errorf("%s has had %v pods in %v, want %v; Ready: %s", image, got, p.members, want, p.ready().Message)
	}
}

// wantStartedInOrder takes starts as "cluster image".
func (p *product) wantStartedInOrder(starts ...string) {
	p.t.Helper()
	got := slices.DeleteFunc(slices.Clone(p.started), func(start string) bool { return !slices.Contains(starts, start) })
	if diff := cmp.Diff(starts, got); diff != "" {
		p.t.Errorf("first pods (-want +got):\n%s", diff)
	}
}

// count returns how many of an image's pods in a cluster match.
func (p *product) count(cluster, image string, matches func(sim.Pod) bool) int {
	return len(slices.DeleteFunc(p.World.Member(cluster).Pods(), func(pod sim.Pod) bool { return pod.Image != image || !matches(pod) }))
}

func anyPod(sim.Pod) bool          { return true }
func isAvailable(pod sim.Pod) bool { return pod.Available }
func hasSucceeded(pod sim.Pod) bool {
	return pod.Phase == corev1.PodSucceeded
}

// jobs returns the names in the spec of a cluster's Jobs.
func (p *product) jobs(cluster string) []string {
	var list batchv1.JobList
	p.names(cluster, &list)
	names := sets.New[string]()
	for _, job := range list.Items {
		names.Insert(job.Annotations[rollout.JobOfAnnotation])
	}
	return sets.List(names)
}

// try takes a new image, with whatever else was edited, to the first approval.
func (p *product) try(image string, steps []rollout.Step) {
	p.t.Helper()
	p.Spec.Steps = steps
	p.release(image)
	p.hold()
}

// goneBack runs until the status says that the fleet was rolled back.
func (p *product) goneBack() {
	p.t.Helper()
	p.until(func() bool { return strings.Contains(p.ready().Message, "was rolled back") })
}

func (p *product) retry() { p.Spec.Commands.Retry = p.Status.Attempt.ID }

func wantEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
