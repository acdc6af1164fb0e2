package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
)

// fakeEnvironment returns an environment whose hub is controller-runtime's fake
// client, holding the given custom resources, and whose fleet is simulated.
func fakeEnvironment(t *testing.T, world *sim.World, objects ...client.Object) environment {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, clientgoscheme.AddToScheme(scheme))
	must(t, v1alpha1.AddToScheme(scheme))
	hub := fake.NewClientBuilder().
		WithScheme(scheme).
		WithObjects(objects...).
		WithStatusSubresource(objects...).
		WithReturnManagedFields().
		Build()
	charts, err := newChartSource(nil)
	must(t, err)
	return environment{
		client:  hub,
		hub:     controllerruntime.NewClient(hub, nil),
		fleet:   world,
		charts:  charts,
		options: backend.Options{Clock: world.Clock()},
	}
}

// expectPods asserts how many pods of an image each member of the samples runs.
func expectPods(t *testing.T, world *sim.World, image string, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for _, name := range []string{"eu", "us", "ap"} {
		for _, pod := range world.Member(name).Pods() {
			if pod.Image == image && !pod.Terminating {
				got[name]++
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("pods of %s (-want +got):\n%s", image, diff)
	}
}

func expectNoWrites(t *testing.T, world *sim.World) {
	t.Helper()
	for _, call := range world.Calls() {
		if call.IsWrite() {
			t.Errorf("the pass made the call %s", call)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
