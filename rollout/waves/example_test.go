package waves_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/pool"
	"github.com/kubeconvoy/convoy/rollout/waves"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

var owner = backend.Owner{Namespace: "default", Name: "proxy", UID: "1"}

// edge returns 20 clusters with a node each.
func edge() (world *sim.World, names []string) {
	world = sim.New()
	world.CrashImage("proxy:bad")
	for i := range 20 {
		names = append(names, fmt.Sprintf("edge-%02d", i+1))
		world.Add(names[i]).SetNodeReady("node", true)
	}
	return world, names
}

// across takes each image over the fleet, as far as it gets. work is one pass in one cluster.
func across(world *sim.World, names []string, work func(cluster, image string) conditions.State, images ...string) {
	spec := waves.Spec{Waves: []waves.Wave{{Count: new(intstr.FromInt(1)), SoakSeconds: 60}}, MaxConcurrentClusters: 10}
	reconciler := &waves.Reconciler{Options: world.Options()}
	var stored waves.Status
	for _, image := range images {
		for over := false; !over; {
			req, given := waves.Request{Owner: owner, Spec: spec, Status: stored, Version: image}, 0
			for _, name := range names {
				c := waves.Cluster{Name: name, Version: stored.VersionOf(name)}
				if c.Version != "" {
					c.State = work(name, c.Version)
				}
				if c.Version == image {
					given++
				}
				req.Clusters = append(req.Clusters, c)
			}
			res, err := reconciler.Reconcile(context.Background(), req)
			if err != nil {
				log.Fatal(err)
			}
			stored = res.Status
			world.Advance(20 * time.Second)

			state := conditions.GetState(stored.Conditions, 0)
			if over = state.Phase != conditions.Working; over {
				fmt.Printf("%s reached %d of %d clusters: %s\n", image, given, len(names), state.Reason)
			}
		}
	}
}

func Example_staticPod() {
	world, names := edge()
	const pod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "proxy"}, "spec": {"containers": [{"name": "proxy", "image": %q}]}}`
	for _, name := range names {
		world.Member(name).WriteManifest("node", "proxy.yaml", fmt.Appendf(nil, pod, "proxy:1"))
	}
	world.Advance(time.Minute)

	statuses := map[string]staticupgrade.Status{} // A controller stores these too.
	across(world, names, func(cluster, image string) conditions.State {
		upgrades := &staticupgrade.Reconciler{Cluster: world.Member(cluster), Worker: staticupgrade.Worker{Image: "worker:1"}, Options: world.Options()}
		spec := staticupgrade.Spec{Manifest: "proxy.yaml", Template: runtime.RawExtension{Raw: fmt.Appendf(nil, pod, image)}}
		res, _ := upgrades.Reconcile(context.Background(), staticupgrade.Request{Owner: owner, Spec: spec, Status: statuses[cluster]}) // An error is in the state too.
		statuses[cluster] = res.Status
		return conditions.GetState(res.Status.Conditions, 0)
	}, "proxy:2", "proxy:bad")
	// Output:
	// proxy:2 reached 20 of 20 clusters: Complete
	// proxy:bad reached 1 of 20 clusters: TooManyFailures
}

func Example_pool() {
	world, names := edge()
	const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"progressDeadlineSeconds": 60, "selector": {"matchLabels": {"app": "proxy"}},
		"template": {"metadata": {"labels": {"app": "proxy"}}, "spec": {"containers": [{"name": "proxy", "image": %q}]}}}}`

	statuses := map[string]pool.Status{} // A controller stores these too.
	across(world, names, func(cluster, image string) conditions.State {
		pools := &pool.Reconciler{Hub: world.Member(cluster), Options: world.Options()}
		spec := pool.Spec{Pools: []pool.Definition{{Name: "all"}}, Workload: runtime.RawExtension{Raw: fmt.Appendf(nil, deployment, image)}}
		res, _ := pools.Reconcile(context.Background(), pool.Request{Owner: owner, Spec: spec, Status: statuses[cluster]}) // An error is in the state too.
		statuses[cluster] = res.Status
		return conditions.GetState(res.Status.Conditions, 0)
	}, "proxy:2", "proxy:bad", "proxy:3")
	// Output:
	// proxy:2 reached 20 of 20 clusters: Complete
	// proxy:bad reached 1 of 20 clusters: TooManyFailures
	// proxy:3 reached 20 of 20 clusters: Complete
}
