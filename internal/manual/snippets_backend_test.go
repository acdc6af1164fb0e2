package manual_test

// This file compiles the code in the pages about backends and operations. Nothing in it runs.

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/rollout"
)

func _(reconciler *controllerruntime.Reconciler[*App, rollout.Status]) {
	reconciler.Identify = func(app *App) (id, formerID string) {
		return "prod-hub/App/" + app.Namespace + "/" + app.Name, string(app.UID)
	}
}

func _(hub backend.ClusterClient, cfg *rest.Config) (*rollout.Reconciler, error) {
	eu, err := clientgo.New(cfg, clientgo.Options{})
	if err != nil {
		return nil, err
	}
	r := &rollout.Reconciler{Hub: hub, Fleet: backend.FleetMap{"eu": eu}}
	return r, nil
}

func _(r *rollout.Reconciler) {
	r.Health = func(obj *unstructured.Unstructured) workload.Status {
		if obj.GetKind() == "Dashboard" { // It has no status, so to exist is enough.
			return workload.Status{State: workload.Healthy}
		}
		return workload.Health(obj)
	}
}
