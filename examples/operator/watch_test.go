package main

import (
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simmanager"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// withAndWithoutWatches runs a scenario where only watches can drive it, and again where the
// role forbids them and only --unwatched-poll-interval can.
func withAndWithoutWatches(t *testing.T, scenario func(*testing.T, *simmanager.Env)) {
	run := func(t *testing.T, flags string, intercept func(sim.Call) error) {
		s, err := parse("--members=unused --poll-interval=24h --resync-interval=24h " + flags)
		must(t, err)
		test := wholeManager(t)
		test.Prepare = func(_ *testing.T, w *sim.World) { w.Intercept(intercept) }
		test.Setup = func(mgr ctrl.Manager) error { return setUp(mgr, s, clientgo.SourceFunc(nil), nil) }
		test.Scenario = scenario
		simmanager.Run(t, test)
	}
	t.Run("watching", func(t *testing.T) { run(t, "--unwatched-poll-interval=24h", nil) })
	t.Run("forbidden", func(t *testing.T) {
		run(t, "", func(c sim.Call) error {
			if c.Verb == "watch" && (c.Kind == "Job" || c.Kind == "Pod" || c.Kind == "Node") {
				return apierrors.NewForbidden(schema.GroupResource{Resource: c.Kind}, "", errors.New("no role allows it"))
			}
			return nil
		})
	})
}

func TestOperationsFollowTheirJobsAndTheirQueue(t *testing.T) {
	withAndWithoutWatches(t, func(t *testing.T, env *simmanager.Env) {
		env.Create(&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "inventory"},
			Data:       map[string]string{clusterops.InventoryFile: "all: {}"},
		})
		var ops [2]v1alpha1.ClusterOperation
		for i := range ops {
			op := &ops[i]
			op.Namespace, op.Name = "default", fmt.Sprint("op-", i)
			op.Spec.Spec = clusterops.Spec{Cluster: "lab", Image: "kubespray:1", Action: clusterops.Step{Playbook: "cluster.yml"}}
			op.Spec.Inputs.Inventory = &clusterops.Source{ConfigMap: "inventory"}
			env.Create(op)
		}
		env.Settle()
		for i := range ops {
			if env.Get(&ops[i]); ops[i].Status.Phase != clusterops.Succeeded || !ops[i].Status.Released {
				t.Fatalf("%s is %+v, want it to have succeeded and left the queue", ops[i].Name, ops[i].Status)
			}
		}
		if gap := ops[1].Status.StartTime.Sub(ops[0].Status.EndTime.Time); gap > 5*time.Second {
			t.Errorf("the second started %v after the first had ended", gap)
		}
	})
}

func TestStaticPodSetsFollowTheirPodsAndNodes(t *testing.T) {
	withAndWithoutWatches(t, func(t *testing.T, env *simmanager.Env) {
		const manifest = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [{"name": "web", "image": %q}]}}`
		hub := env.World.Hub()
		for _, node := range []string{"a", "b", "c"} {
			hub.SetNodeReady(node, true)
			hub.WriteManifest(node, "web.yaml", fmt.Appendf(nil, manifest, "web:1"))
		}
		env.Settle()
		hub.SetNodeReady("c", false)

		set := &v1alpha1.StaticPodSet{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}}
		set.Spec.Manifest, set.Spec.Template.Raw = "web.yaml", fmt.Appendf(nil, manifest, "web:2")
		expect := func(reason string, updated int32) {
			t.Helper()
			env.Settle()
			env.Get(set)
			if ready, _ := conditions.Get(set.Status.Conditions, conditions.Ready); ready.Reason != reason || set.Status.UpdatedNodes != updated {
				t.Fatalf("the status is %+v, want %s with %d nodes updated", set.Status, reason, updated)
			}
		}
		env.Create(set)
		expect(staticupgrade.ReasonOffline, 2)
		hub.SetNodeReady("c", true)
		expect(staticupgrade.ReasonComplete, 3)
	})
}
