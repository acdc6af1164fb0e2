package stored_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/pool"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// A resource is a user's custom resource, which embeds a Spec and a Status.
type resource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              json.RawMessage `json:"spec"`
	Status            json.RawMessage `json:"status,omitempty"`
}

func (r *resource) owner() backend.Owner { return backend.OwnerOf(r, r.GroupVersionKind()) }

// A controller makes one pass over a resource, and stores the status in it.
type controller func(context.Context, *fixture, *resource) error

// controllers are by kind.
var controllers = map[string]controller{
	"Rollout":   typed(reconcileRollout),
	"Pools":     typed(reconcilePools),
	"Operation": typed(reconcileOperation),
	"Release":   typed(reconcileRelease),
	"StaticPod": typed(reconcileStaticPod),

	"KruiseRollout": typed(reconcileWithKruise),
	"Analysed":      typed(reconcileWithAnalysis),
	"Product":       typed(reconcileProduct),
	"Waves":         typed(reconcileWaves),
}

func typed[Spec, Status any](reconcile func(context.Context, *fixture, *resource, Spec, Status) (backend.Result[Status], error)) controller {
	return func(ctx context.Context, f *fixture, r *resource) error {
		var spec Spec
		var status Status
		if err := errors.Join(decodeWhole(r.Spec, &spec), decodeWhole(r.Status, &status)); err != nil {
			return err
		}
		res, err := reconcile(ctx, f, r, spec, status)
		if err != nil {
			return err
		}
		r.Status, err = json.Marshal(res.Status)
		return err
	}
}

// decodeWhole decodes strictly, and fails unless the result encodes to the same JSON.
func decodeWhole(data []byte, into any) error {
	if data == nil {
		return nil
	}
	strictErrs, err := kjson.UnmarshalStrict(data, into)
	if err := errors.Join(append(strictErrs, err)...); err != nil {
		return fmt.Errorf("decoding %T: %w", into, err)
	}
	encoded, err := json.Marshal(into)
	var want, got any
	if err := errors.Join(err, json.Unmarshal(data, &want), json.Unmarshal(encoded, &got)); err != nil {
		return err
	}
	if d := cmp.Diff(want, got); d != "" {
		return fmt.Errorf("%T does not encode as it was stored (-stored +encoded):\n%s", into, d)
	}
	return nil
}

func (f *fixture) options() backend.Options {
	return backend.Options{Clock: f.world.Clock(), PollInterval: time.Second}
}

func reconcileRollout(ctx context.Context, f *fixture, r *resource, spec rollout.Spec, status rollout.Status) (backend.Result[rollout.Status], error) {
	reconciler := rollout.Reconciler{Hub: f.world.Hub(), Fleet: f.world, Options: f.options()}
	return reconciler.Reconcile(ctx, rolloutRequest(r, spec, status))
}

func rolloutRequest(r *resource, spec rollout.Spec, status rollout.Status) rollout.Request {
	return rollout.Request{
		Owner: r.owner(), Spec: spec, Status: status, Commands: rollout.CommandsFrom(r.Annotations),
		Clusters: []rollout.Cluster{{Name: "eu", Replicas: 2}, {Name: "us", Replicas: 2}},
	}
}

func reconcilePools(ctx context.Context, f *fixture, r *resource, spec pool.Spec, status pool.Status) (backend.Result[pool.Status], error) {
	reconciler := pool.Reconciler{Hub: f.world.Hub(), Options: f.options()}
	return reconciler.Reconcile(ctx, pool.Request{Owner: r.owner(), Spec: spec, Status: status})
}

type operationSpec struct {
	clusterops.Spec `json:",inline"`
	Inputs          clusterops.Inputs `json:"inputs"`
}

func reconcileOperation(ctx context.Context, f *fixture, r *resource, spec operationSpec, status clusterops.Status) (backend.Result[clusterops.Status], error) {
	reconciler := clusterops.Reconciler{Hub: f.world.Hub(), Runner: clusterops.CommandRunner{AllowShell: true}, Namespace: "kube-system", Options: f.options()}
	return reconciler.Reconcile(ctx, clusterops.Request{Owner: r.owner(), Spec: spec.Spec, Status: status, Inputs: spec.Inputs})
}

type releaseSpec struct {
	schedule.Spec `json:",inline"`
	Clusters      map[string]schedule.ClusterSpec `json:"clusters"`
}

func reconcileRelease(ctx context.Context, f *fixture, r *resource, spec releaseSpec, status schedule.Status) (backend.Result[schedule.Status], error) {
	charts := fstest.MapFS{}
	if status.Installation.Secret == "" { // From then on, the stored output must do.
		charts["web/all.yaml"] = &fstest.MapFile{Data: []byte(workload("Deployment", "web:1") + "\n---\n" + service)}
	}
	req := schedule.Request{Owner: r.owner(), Spec: spec.Spec, Status: status}
	for name, cluster := range spec.Clusters {
		req.Clusters = append(req.Clusters, schedule.Cluster{Name: name, ClusterSpec: cluster})
	}
	scheduler := schedule.Scheduler{Hub: f.world.Hub(), Charts: schedule.Manifests{FS: charts}, Options: f.options()}
	res, err := scheduler.Schedule(ctx, req)
	if err == nil {
		_, err = scheduler.Load(ctx, req.Owner, res.Status.Installation)
	}
	return res, err
}

func reconcileStaticPod(ctx context.Context, f *fixture, r *resource, spec staticupgrade.Spec, status staticupgrade.Status) (backend.Result[staticupgrade.Status], error) {
	reconciler := staticupgrade.Reconciler{Cluster: f.world.Hub(), Worker: staticupgrade.Worker{Image: "worker:1"}, Options: f.options()}
	return reconciler.Reconcile(ctx, staticupgrade.Request{Owner: r.owner(), Spec: spec, Status: status, Commands: staticupgrade.CommandsFrom(r.Annotations)})
}
