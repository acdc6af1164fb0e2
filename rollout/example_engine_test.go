package rollout_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
)

// onePodFirst starts one updated pod, and the rest of a step's only once that is available.
func onePodFirst(ctx context.Context, hold rollout.Hold) (rollout.Plan, error) {
	plan, err := rollout.NativeEngine{}.Plan(ctx, hold)
	if err != nil || hold.Promote || hold.Updated <= 1 || plan.Updated > 1 || plan.UpdatedAvailable > 0 {
		return plan, err
	}
	hold.Updated = 1
	first, err := rollout.NativeEngine{}.Plan(ctx, hold)
	// Take only the writes. With first.Held, a step of four pods could pass with one.
	plan.Apply, plan.Patch, plan.Delete = first.Apply, first.Patch, first.Delete
	return plan, err
}

// An engine is asked directly what it would do in a cluster that runs web:1.
func ExampleNewView() {
	ctx, world := context.Background(), sim.New("eu")
	engine := rollout.EngineFunc(onePodFirst)
	r := &rollout.Reconciler{Hub: world.Hub(), Fleet: world, Options: world.Options(), Engine: engine}
	req := rollout.Request{
		Owner:    backend.Owner{Namespace: "default", Name: "web", UID: "1234"},
		Spec:     rollout.Spec{Workload: web("web:1")},
		Clusters: []rollout.Cluster{{Name: "eu", Replicas: 8}},
	}
	for conditions.GetState(req.Status.Conditions, req.Owner.Generation).Reason != rollout.ReasonComplete {
		res, err := r.Reconcile(ctx, req)
		if err != nil {
			log.Fatal(err)
		}
		req.Status = res.Status
		world.Advance(res.RequeueAfter)
	}

	stable, update := object(web("web:1")), object(web("web:2"))
	stable.SetNamespace("default") // A Reconciler would fill this in.
	update.SetNamespace("default")
	view := rollout.NewView(world.Member("eu").Admin(), req.Owner, r.Options)
	live, err := view.Find(ctx, stable)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := engine.Plan(ctx, rollout.Hold{Cluster: view, Live: live, Stable: stable, Update: update, Replicas: 8, Updated: 4})
	if err != nil {
		log.Fatal(err)
	}

	for _, obj := range plan.Apply {
		replicas, _, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
		fmt.Println(obj.GetName(), replicas)
	}
	fmt.Println("held:", plan.Held, "available:", plan.Available)
	// Output:
	// web-canary-f52f1c367a 1
	// web 7
	// held: false available: 8
}
