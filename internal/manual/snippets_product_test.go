package manual_test

import (
	"context"
	"slices"

	"github.com/prometheus/client_golang/api"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

// docs/release.md
func _(ctx context.Context, hub backend.ClusterClient, fleet backend.Fleet, charts schedule.ChartSource, owner backend.Owner) (backend.Result[release.Status], error) {
	var product struct {
		metav1.ObjectMeta
		Spec   release.Spec
		Status release.Status
	}
	releases := &release.Reconciler{
		Scheduler: &schedule.Scheduler{Hub: hub, Charts: charts},
		Rollout:   &rollout.Reconciler{Hub: hub, Fleet: fleet},
	}
	return releases.Reconcile(ctx, release.Request{
		Owner:    owner,
		Spec:     product.Spec,
		Status:   product.Status,
		Commands: release.CommandsFrom(product.Annotations),
		Clusters: []schedule.Cluster{
			{Name: "paris", ClusterSpec: schedule.ClusterSpec{Region: "eu"}},
			{Name: "lyon", ClusterSpec: schedule.ClusterSpec{Region: "eu"}},
		},
	})
}

// docs/analysis.md
func _(rollouts *rollout.Reconciler) error {
	prometheus, err := analysis.NewPrometheus(api.Config{Address: "http://prometheus:9090"})
	if err != nil {
		return err
	}
	rollouts.Gates = map[string]rollout.Gate{
		"analysis": &analysis.Gate{Providers: map[string]analysis.Provider{"prometheus": prometheus}},
	}
	return nil
}

// docs/analysis.md
func _(world *sim.World) analysis.Provider {
	provider := analysis.ProviderFunc(func(_ context.Context, q analysis.Query) (float64, error) {
		var all, bad float64
		for _, pod := range world.Member(q.Cluster).Pods() {
			if !slices.Contains(q.Pods, pod.Name) {
				continue
			}
			requests, errorRate := 10*q.Window.Seconds(), 0.01
			if pod.Image == "web:bad" {
				errorRate = 0.05
			}
			all += requests
			bad += requests * errorRate
		}
		if q.Text == "bad" {
			return bad, nil
		}
		return all, nil
	})
	return provider
}
