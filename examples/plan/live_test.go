package main

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	releases "github.com/kubeconvoy/convoy/schedule/release"
)

// serve returns a kubeconfig file with a context for each cluster.
func serve(t *testing.T, clusters map[string]*sim.Cluster) string {
	config := clientcmdapi.NewConfig()
	for name, cluster := range clusters {
		server := httptest.NewServer(simhttp.Handler(cluster))
		t.Cleanup(server.Close)
		config.Clusters[name] = &clientcmdapi.Cluster{Server: server.URL}
		config.Contexts[name], config.CurrentContext = &clientcmdapi.Context{Cluster: name}, name
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, clientcmd.WriteToFile(*config, path))
	return path
}

// install puts the sample Release on the hub, and delivers it as the operator would.
func install(t *testing.T, world *sim.World) {
	documents := splitFile(file{release, []byte(read(t, release))})
	must(t, decodeAll(documents, "default"))
	charts, err := newChartSource("")
	must(t, err)
	rel, clusters := documents[len(documents)-1].object.(*v1alpha1.Release), newPlanner(documents, charts).clusters
	kind := rel.GroupVersionKind()
	world.Hub().InstallKind(kind, true)
	must(t, world.Hub().Create(t.Context(), rel, backend.CreateOptions{}))

	reconciler := &releases.Reconciler{
		Scheduler: &schedule.Scheduler{Hub: world.Hub(), Charts: charts, Options: world.Options()},
		Rollout:   &rollout.Reconciler{Hub: world.Hub(), Fleet: world, Options: world.Options()},
	}
	loop := &sim.Loop[releases.Spec, releases.Status]{World: world, Spec: rel.Spec,
		Reconcile: func(ctx context.Context, spec releases.Spec, status releases.Status) (backend.Result[releases.Status], error) {
			return reconciler.Reconcile(ctx, releases.Request{Owner: backend.OwnerOf(rel, kind), Spec: spec, Status: status, Clusters: clusters})
		}}
	must(t, loop.RunUntil(t.Context(), func() bool { return ready(loop.Status.Conditions) }))
	patch, err := json.Marshal(map[string]any{"status": loop.Status})
	must(t, err)
	rel.SetGroupVersionKind(kind)
	must(t, world.Hub().Patch(t.Context(), rel, types.MergePatchType, patch, backend.PatchOptions{Status: true}))
}

func TestAReleaseIsComparedWithTheLiveFleet(t *testing.T) {
	world := sim.New()
	members := serve(t, map[string]*sim.Cluster{"eu": world.Add("eu"), "us": world.Add("us"), "ap": world.Add("ap")})
	hub := serve(t, map[string]*sim.Cluster{"hub": world.Hub()})
	install(t, world)
	world.ResetCalls()

	for _, tc := range []struct{ from, to, want string }{
		{"", "", ", nothing changes."},
		{oldImage, newImage, "6 pods restart:\n  Updated Deployment hello\n    spec.template.spec.containers[0].image"},
		{"total: 6", "total: 9", "spec.replicas: 4 -> 6"},
		{"- {name: overseas, clusters: 1}", "", "Deleted Deployment hello"},
		{"name: hello\nspec", "name: other\nspec", "Created Deployment other"},
	} {
		got := invoke(t, strings.Replace(read(t, release), tc.from, tc.to, 1), "-", "--kubeconfig", hub, "--members", members)
		if !strings.Contains(got.Stdout, tc.want) || strings.Contains(got.Stdout, "refused") {
			t.Errorf("with %q, want %q in:\n%s%s", tc.to, tc.want, got.Stdout, got.Stderr)
		}
	}
	for _, call := range world.Calls() {
		if call.IsWrite() {
			t.Errorf("it made the call %s", call)
		}
	}
}
