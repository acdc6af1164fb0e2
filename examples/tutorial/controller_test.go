package main

import (
	"context"
	"maps"
	"os"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simmanager"
	"github.com/kubeconvoy/convoy/rollout"
)

func TestCanary(t *testing.T) {
	simmanager.Run(t, simmanager.Test{
		Options: ctrl.Options{Scheme: newScheme()},
		CRDs:    os.DirFS("crds"),
		Quiet:   15 * time.Minute, // Longer than the progress deadline.
		Prepare: func(_ *testing.T, w *sim.World) {
			w.Add("eu")
			w.Add("us")
			w.CrashImage("web:bad")
		},
		Setup: func(mgr ctrl.Manager) error {
			members := clientgo.SourceFunc(func(_ context.Context, ref backend.ClusterRef) (clientgo.Access, error) {
				return clientgo.Access{Config: simmanager.MemberConfig(mgr, ref.Name)}, nil
			})
			return addController(mgr, &clientgo.Fleet{Source: members})
		},
		Scenario: func(t *testing.T, env *simmanager.Env) {
			app := &WebApp{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}, Spec: WebAppSpec{
				Image:    "web:1",
				Replicas: map[string]int32{"eu": 6, "us": 4},
				Steps:    []rollout.Step{{Replicas: intstr.FromString("20%"), Approval: true}},
			}}
			env.Create(app)
			expectPods(t, env, map[string]int{"web:1": 10})

			env.Edit(app, func() { app.Spec.Image = "web:2" })
			expectPods(t, env, map[string]int{"web:1": 8, "web:2": 2})

			env.Edit(app, func() { app.Annotations = map[string]string{rollout.ApproveAnnotation: app.Status.Attempt.Approval} })
			expectPods(t, env, map[string]int{"web:2": 10})

			env.Edit(app, func() { app.Spec.Image = "web:bad" })
			expectPods(t, env, map[string]int{"web:2": 10})
		},
	})
}

// expectPods waits until nothing changes, and counts the fleet's pods by image.
func expectPods(t *testing.T, env *simmanager.Env, want map[string]int) {
	t.Helper()
	env.Settle()
	got := map[string]int{}
	for _, cluster := range []string{"eu", "us"} {
		for _, pod := range env.World.Member(cluster).Pods() {
			got[pod.Image]++
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("pods = %v, want %v", got, want)
	}
}
