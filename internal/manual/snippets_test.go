package manual_test

// This file compiles the code in the Markdown files. Nothing in it runs.

import (
	"context"
	"embed"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/backendtest"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/replica"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/helm"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// What the reader is taken to have.
type (
	App       = v1alpha1.Application
	AppSpec   struct{ Image string }
	AppStatus struct{ ReadyImage string }
	appLoop   = sim.Loop[AppSpec, AppStatus]
	twoParts  struct {
		Generation int64
		Status     struct {
			Conditions         []metav1.Condition
			Frontend, Database rollout.Status
		}
	}
)

func use(...any) {}

// docs/backend.md
func _(cfg *rest.Config) {
	cluster, err := clientgo.New(cfg, clientgo.Options{})
	use(cluster, err)
}

// docs/backend.md
func _(mgr ctrl.Manager) {
	hub := controllerruntime.NewClient(mgr.GetClient(), mgr.GetAPIReader())
	use(hub)
}

// docs/backend.md
func _(scheme *runtime.Scheme) {
	c := fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(&App{}).WithReturnManagedFields().Build()
	use(c)
}

// docs/backend.md
func _(t *testing.T, newClient func(*testing.T) backend.ClusterClient) {
	backendtest.Run(t, newClient(t))
}

// docs/conditions.md
func _(app *App, clock clock.Clock) {
	state := conditions.State{Phase: conditions.Working, Reason: "RollingOut", Message: "step 1 of 3"}
	changed := conditions.SetState(&app.Status.Conditions, state, app.Generation, clock.Now())
	use(changed)
}

// docs/conditions.md
func _(app *twoParts, clock clock.Clock) {
	summary := conditions.Summarize(map[string]conditions.State{
		"frontend": conditions.GetState(app.Status.Frontend.Conditions, app.Generation),
		"database": conditions.GetState(app.Status.Database.Conditions, app.Generation),
	})
	conditions.SetState(&app.Status.Conditions, summary, app.Generation, clock.Now())
	// Ready=False: "1 of 2 ready; database: 2 of 3 pods available"
}

// docs/fleets.md
func _(hub backend.ClusterClient) {
	fleet := &clientgo.Fleet{Source: &clientgo.Secrets{Client: hub, Format: clientgo.FormatClusterAPI}}
	defer fleet.Close()
}

// docs/fleets.md
func _(configOfProfile func(ctx context.Context, namespace, name string) (*rest.Config, string, error)) {
	fleet := &clientgo.Fleet{Source: clientgo.SourceFunc(func(ctx context.Context, ref backend.ClusterRef) (clientgo.Access, error) {
		namespace := ref.Owner.Namespace
		cfg, version, err := configOfProfile(ctx, namespace, ref.Name) // yours
		return clientgo.Access{ID: namespace, Version: version, Config: cfg}, err
	})}
	use(fleet)
}

// docs/fleets.md
func _(clusterNamed func(context.Context, string) (cluster.Cluster, error)) {
	fleet := backend.FleetFunc(func(ctx context.Context, ref backend.ClusterRef) (backend.ClusterClient, error) {
		c, err := clusterNamed(ctx, ref.Name) // a controller-runtime cluster.Cluster, from the manager's GetCluster
		if err != nil {
			return nil, err
		}
		return controllerruntime.NewClient(c.GetClient(), c.GetAPIReader()), nil
	})
	use(fleet)
}

// docs/helm.md
func _(hub backend.ClusterClient, own embed.FS) {
	s := &schedule.Scheduler{Hub: hub, Charts: &helm.Source{
		FS: own,
		Allow: func(_ backend.Owner, repository string) bool {
			return repository == "https://example.com/charts"
		},
	}}
	use(s)
}

// docs/helm.md
func _(hub backend.ClusterClient, own embed.FS) {
	helm.RunChild()

	s := &schedule.Scheduler{Hub: hub, Charts: &helm.Source{
		FS:        own,
		Isolation: &helm.Isolation{Timeout: 10 * time.Second},
	}}
	use(s)
}

// docs/kruise.md
func _(hub backend.ClusterClient, fleet backend.Fleet) {
	r := &rollout.Reconciler{Hub: hub, Fleet: fleet, Engine: kruise.Engine{}}
	use(r)
}

// docs/operations.md
func _(ctx context.Context, mgr ctrl.Manager, members clientgo.Source, hubConfig *rest.Config, reconciler reconcile.Reconciler) {
	watcher := &controllerruntime.Watcher{}
	fleet := &clientgo.Fleet{Source: members, Connect: watcher.Connect}
	hub, err := watcher.Connect(ctx, "", hubConfig)

	err = ctrl.NewControllerManagedBy(mgr).For(&App{}).
		WatchesRawSource(watcher.Source(schema.GroupKind{Group: "example.com", Kind: "App"})).
		Complete(reconciler)
	use(fleet, hub, err)
}

// docs/replica.md
func _() {
	shares, err := replica.Divide(20, []replica.Target{
		{Name: "eu", Weight: 5}, {Name: "us", Weight: 3}, {Name: "ap", Weight: 2},
	}, replica.Options{}) // eu 10, us 6, ap 4
	canary, err := replica.Percent(20, 10)                                     // 2
	assignments, err := replica.Assign(canary, shares, replica.Distribution{}) // eu 1, us 1, ap 0
	use(assignments, err)
}

// docs/testing.md
func _(ctx context.Context, deployment *appsv1.Deployment) {
	w := sim.New("eu", "us")
	err := w.Member("eu").Create(ctx, deployment, backend.CreateOptions{})
	w.Advance(time.Minute)
	pods := w.Member("eu").Pods()
	use(pods, err)
}

// docs/testing.md
func _(ctx context.Context, t *testing.T, w *sim.World, loop *appLoop) {
	w.ResetCalls()
	_, err := loop.Pass(ctx)
	if slices.ContainsFunc(w.Calls(), sim.Call.IsWrite) {
		t.Errorf("a settled pass wrote: %v", w.Calls())
	}
	use(err)
}

// docs/testing.md
func _(ctx context.Context, w *sim.World, reconcileApp func(context.Context, *sim.World, AppSpec, AppStatus) (backend.Result[AppStatus], error)) {
	loop := &sim.Loop[AppSpec, AppStatus]{
		World: w,
		Spec:  AppSpec{Image: "web:1"},
		Reconcile: func(ctx context.Context, spec AppSpec, status AppStatus) (backend.Result[AppStatus], error) {
			return reconcileApp(ctx, w, spec, status)
		},
	}
	err := loop.RunUntil(ctx, func() bool { return loop.Status.ReadyImage == "web:1" })
	use(err)
}

// docs/testing.md
func _(t *testing.T, newLoop func(*sim.World) *appLoop, checkInvariants func(*testing.T, *sim.World)) {
	sim.Sweep(t, func(t *testing.T, w *sim.World) {
		w.Add("eu")
		loop := newLoop(w)
		w.OnChange(func() { checkInvariants(t, w) })
		if err := loop.RunUntil(t.Context(), func() bool { return loop.Status.ReadyImage == "web:1" }); err != nil {
			t.Fatal(err)
		}
	})
}

// examples/upgrade-worker/README.md
func _(client backend.ClusterClient, image string) {
	r := staticupgrade.Reconciler{
		Cluster: client,
		Worker:  staticupgrade.Worker{Image: image, ServiceAccountName: "convoy-upgrade-worker"},
	}
	use(r)
}
