package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simmanager"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/examples/operator/crds"
	"github.com/kubeconvoy/convoy/rollout"
)

// wholeManager returns a test of every controller, with its watches and caches, and one
// member. It has no scenario yet.
func wholeManager(t *testing.T) simmanager.Test {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	var defaults settings
	defaults.addFlags(flag.NewFlagSet("operator", flag.PanicOnError))
	defaults.options.ResyncInterval = time.Hour // Passes that find nothing to do would only add faults.
	return simmanager.Test{
		Options: ctrl.Options{Scheme: scheme},
		CRDs:    crds.FS,
		Prepare: func(_ *testing.T, w *sim.World) { w.Add("eu") },
		Setup: func(mgr ctrl.Manager) error {
			members := clientgo.SourceFunc(func(_ context.Context, ref backend.ClusterRef) (clientgo.Access, error) {
				return clientgo.Access{Config: simmanager.MemberConfig(mgr, ref.Name)}, nil
			})
			return setUp(mgr, defaults, members, nil)
		},
	}
}

func webManifest(name, image string) runtime.RawExtension {
	return runtime.RawExtension{Raw: fmt.Appendf(nil, `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": %[1]q},
		"spec": {"selector": {"matchLabels": {"app": %[1]q}}, "template": {"metadata": {"labels": {"app": %[1]q}},
		"spec": {"containers": [{"name": "web", "image": %q}]}}}}`, name, image)}
}

// newWebApplication returns one pod of web:1 for the member.
func newWebApplication(name string, step rollout.Step) *v1alpha1.Application {
	app := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
	app.Spec.Clusters = []v1alpha1.ApplicationCluster{{Name: "eu", Replicas: 1}}
	app.Spec.Workload, app.Spec.Steps = webManifest(name, "web:1"), []rollout.Step{step}
	return app
}

// It sweeps a delivery, a release in one step, and a deletion.
func TestFaultSweepOfTheWholeManager(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	test := wholeManager(t)
	// A cluster that cannot be read is in the status, so a fault may cost a decision.
	// An attempt's ID has the number of the decision that started it.
	test.Excuses = []simmanager.Excuse{
		{Path: "/status/decision"}, {Path: "/metadata/annotations/kubeconvoy.dev~1decision"}, {Path: "/status/history/1/id"},
	}
	test.Scenario = func(t *testing.T, env *simmanager.Env) {
		app := newWebApplication("web", rollout.Step{Replicas: intstr.FromInt32(1)})
		env.Create(app)
		env.Settle()
		env.Edit(app, func() { app.Spec.Workload = webManifest("web", "web:2") })
		env.Settle()
		if pods := env.World.Member("eu").Pods(); len(pods) != 1 || pods[0].Image != "web:2" {
			t.Errorf("pods = %v, want one of web:2", pods)
		}
	}
	simmanager.Sweep(t, test)
}
