package main

import (
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/rollout"
)

func addController(mgr ctrl.Manager, fleet backend.Fleet) error {
	hub := controllerruntime.NewClient(mgr.GetClient(), mgr.GetAPIReader())
	rollouts := &rollout.Reconciler{Hub: hub, Fleet: fleet}
	return ctrl.NewControllerManagedBy(mgr).For(&WebApp{}).Complete(&controllerruntime.Reconciler[*WebApp, rollout.Status]{
		Client:    mgr.GetClient(),
		Recorder:  mgr.GetEventRecorder("webapp"),
		Finalizer: "tutorial.example.com/rollout",
		Status:    func(app *WebApp) *rollout.Status { return &app.Status },
		Sync: func(ctx context.Context, app *WebApp, owner backend.Owner) (backend.Result[rollout.Status], error) {
			return rollouts.Reconcile(ctx, request(app, owner))
		},
		Finalize: func(ctx context.Context, app *WebApp, owner backend.Owner) (backend.Result[rollout.Status], error) {
			return rollouts.Finalize(ctx, request(app, owner))
		},
	})
}

// request says what should run where, and hands back the status that was last stored.
func request(app *WebApp, owner backend.Owner) rollout.Request {
	req := rollout.Request{
		Owner:    owner,
		Spec:     rollout.Spec{Workload: runtime.RawExtension{Object: deployment(app)}, Steps: app.Spec.Steps, AutoRollback: true},
		Status:   app.Status,
		Commands: rollout.CommandsFrom(app.Annotations),
	}
	for _, name := range slices.Sorted(maps.Keys(app.Spec.Replicas)) {
		req.Clusters = append(req.Clusters, rollout.Cluster{Name: name, Replicas: app.Spec.Replicas[name]})
	}
	return req
}

func deployment(app *WebApp) *appsv1.Deployment {
	labels := map[string]string{"app": app.Name}
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: app.Name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: app.Spec.Image}}},
			},
		},
	}
}
