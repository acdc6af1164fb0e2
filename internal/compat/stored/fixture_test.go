package stored_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/kruisetest"
)

const manifestFile = "proxy.yaml"

var (
	nodes     = []string{"node-1", "node-2", "node-3"}
	routeKind = schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "HTTPRoute"}
)

// A fixture is a world, and the resources that are reconciled in it.
type fixture struct {
	t         *testing.T
	world     *sim.World
	clusters  map[string]*sim.Cluster
	resources []*resource
}

func newFixture(t *testing.T, s scenario) *fixture {
	w := sim.New("eu", "us")
	clusters := map[string]*sim.Cluster{"hub": w.Hub(), "eu": w.Member("eu"), "us": w.Member("us")}
	for _, c := range clusters {
		c.InstallKind(routeKind, true)
		c.InstallKind(kruisetest.RolloutKind, true)
	}
	f := &fixture{t: t, world: w, clusters: clusters}
	if s.prepare != nil {
		s.prepare(f)
	}
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// put creates a resource from a spec in YAML, or replaces its spec.
func (f *fixture) put(kind, name, spec string) *resource {
	f.t.Helper()
	r := f.get(name)
	if r == nil {
		r = &resource{
			TypeMeta:   metav1.TypeMeta{APIVersion: "example.com/v1", Kind: kind},
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, UID: types.UID("uid-of-" + name), CreationTimestamp: metav1.NewTime(f.world.Clock().Now())},
		}
		f.resources = append(f.resources, r)
	}
	data, err := yaml.YAMLToJSON([]byte(spec))
	f.must(err)
	r.Spec = data
	r.Generation++
	return r
}

// get returns nil if there is no such resource.
func (f *fixture) get(name string) *resource {
	if i := slices.IndexFunc(f.resources, func(r *resource) bool { return r.Name == name }); i >= 0 {
		return f.resources[i]
	}
	return nil
}

// create puts an object of the user's on the hub.
func (f *fixture) create(manifest string) {
	f.t.Helper()
	var obj unstructured.Unstructured
	f.must(yaml.Unmarshal([]byte(manifest), &obj))
	obj.SetNamespace("default")
	f.must(f.world.Hub().Admin().Create(f.t.Context(), &obj, backend.CreateOptions{}))
}

// catchUp runs enough passes, and no time, for all that can be done now to be done.
func (f *fixture) catchUp() {
	f.t.Helper()
	for range 6 {
		f.world.Advance(0)
		for _, r := range f.resources {
			f.must(controllers[r.Kind](f.t.Context(), f, r))
		}
	}
}

func (f *fixture) until(done func() bool) {
	f.t.Helper()
	for range 300 {
		if f.catchUp(); done() {
			return
		}
		f.world.Advance(time.Second)
	}
	for _, r := range f.resources {
		f.t.Logf("%s: %s", r.Name, r.Status)
	}
	f.t.Fatal("the condition never held")
}

func (f *fixture) untilReason(r *resource, reason string) {
	f.t.Helper()
	f.until(func() bool { return f.state(r).Reason == reason })
}

// finish runs until every resource is Ready.
func (f *fixture) finish() {
	f.t.Helper()
	f.until(func() bool {
		return !slices.ContainsFunc(f.resources, func(r *resource) bool { return f.state(r).Phase != conditions.Settled })
	})
}

func (f *fixture) state(r *resource) conditions.State {
	return conditions.GetState(statusOf[struct{ Conditions []metav1.Condition }](f, r).Conditions, r.Generation)
}

func statusOf[Status any](f *fixture, r *resource) (status Status) {
	f.t.Helper()
	f.must(json.Unmarshal(r.Status, &status))
	return status
}

// pods returns those of all clusters.
func (f *fixture) pods() (pods []sim.Pod) {
	for _, c := range f.clusters {
		pods = append(pods, c.Pods()...)
	}
	return pods
}

// ready counts the Ready pods of an image.
func (f *fixture) ready(image string) int {
	return len(slices.DeleteFunc(f.pods(), func(p sim.Pod) bool { return !p.Ready || p.Image != image }))
}
