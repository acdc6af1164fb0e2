//go:build e2e

package controllerruntime_test

import (
	"context"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/backendtest"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/internal/testbed"
)

func TestRealServer(t *testing.T) {
	log.SetLogger(logr.Discard())
	bed, err := testbed.Start(t.Context(), testbed.Options{
		Names: []string{"hub"},
		CRDs:  map[string][]string{"hub": {"testdata/app.yaml"}},
	})
	must(t, err)
	t.Cleanup(func() { must(t, bed.Stop()) })

	mgr, err := manager.New(bed.Plane("hub").Config(), manager.Options{
		Scheme:     newScheme(),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	must(t, err)
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { must(t, <-stopped) })
	if !mgr.GetCache().WaitForCacheSync(t.Context()) {
		t.Fatal("the cache did not start")
	}
	c := controllerruntime.NewClient(mgr.GetClient(), mgr.GetAPIReader())

	t.Run("Conformance", func(t *testing.T) { backendtest.Run(t, c) })

	t.Run("CachedList", func(t *testing.T) {
		for _, selector := range []string{"metadata.name=default", "metadata.name=default,status.phase=Active"} {
			var list corev1.NamespaceList
			opts := backend.ListOptions{Namespace: "ignored", Fields: fields.ParseSelectorOrDie(selector)}
			must(t, c.List(t.Context(), &list, opts))
			if len(list.Items) != 1 || list.Continue != "" {
				t.Errorf("%s: got %d items and the token %q, want one and none", selector, len(list.Items), list.Continue)
			}
		}
	})

	t.Run("Reconciler", func(t *testing.T) { testReconciler(t, mgr, bed.Plane("hub")) })

	t.Run("WatcherConformance", func(t *testing.T) {
		c, err := (&controllerruntime.Watcher{}).Connect(t.Context(), "hub", bed.Plane("hub").Config())
		must(t, err)
		backendtest.Run(t, c)
	})
	t.Run("Watcher", func(t *testing.T) { testWatcher(t, bed.Plane("hub")) }) // Last: it stops the server.
}

// Status writes trigger no pass here, so only requeues carry the count upwards,
// each of them racing the cache.
func testReconciler(t *testing.T, mgr manager.Manager, hub *testbed.Plane) {
	const steps = 20
	clusters := []string{"eu", "us"}
	r := newReconciler(mgr.GetClient())
	r.Recorder = mgr.GetEventRecorder("test")
	r.Sync = func(_ context.Context, app *App, _ backend.Owner) (result, error) {
		if app.Status.Step < steps {
			return result{Status: AppStatus{Step: app.Status.Step + 1}, RequeueAfter: backend.Immediately}, nil
		}
		res := result{Status: app.Status}
		for _, cluster := range clusters {
			res.Changes = append(res.Changes, created(cluster))
		}
		return res, nil
	}
	must(t, builder.ControllerManagedBy(mgr).For(&App{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).Complete(r))

	app := newApp()
	must(t, mgr.GetClient().Create(t.Context(), app))
	await(t, "an event for each cluster", func(ctx context.Context) (bool, error) {
		var events eventsv1.EventList
		err := mgr.GetAPIReader().List(ctx, &events, client.InNamespace(app.Namespace))
		notes := sets.New[string]()
		for _, event := range events.Items {
			notes.Insert(event.Note)
		}
		return notes.HasAll(created("eu").String(), created("us").String()), err
	})
	must(t, mgr.GetAPIReader().Get(t.Context(), request.NamespacedName, app))
	if app.Status.Step != steps || len(app.Finalizers) != 1 {
		t.Errorf("got step %d and finalizers %v, want %d and ours", app.Status.Step, app.Finalizers, steps)
	}

	must(t, mgr.GetClient().Delete(t.Context(), app))
	await(t, "the object to go", func(ctx context.Context) (bool, error) {
		return apierrors.IsNotFound(mgr.GetAPIReader().Get(ctx, request.NamespacedName, &App{})), nil
	})

	// A cache that still has the object must not make its absence an error.
	stale := newReconciler(staleClient{Client: mgr.GetClient(), app: app})
	old, err := hub.Before("1.32")
	must(t, err)
	if old { // Such a server answers the write with a conflict, so the pass is repeated.
		wantResult(t, stale, 100*time.Millisecond)
		return
	}
	wantResult(t, stale, 0)
}

func await(t *testing.T, what string, done wait.ConditionWithContextFunc) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, time.Minute, true, done); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}
