// Command operator is a controller-runtime manager built on Convoy. It watches
// custom resources on a hub, and acts on member clusters that need no add-on.
//
// This file is the wiring. Each resource has one more, with its reconciler.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/helm"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// finalizer holds a resource until what it delivered is cleaned up.
const finalizer = "examples.kubeconvoy.dev/cleanup"

// environment is what reconcilers are built from. Tests fill it with fakes.
type environment struct {
	client     client.Client         // the hub, for custom resources
	hub        backend.ClusterClient // the hub, for Convoy
	fleet      backend.Fleet
	probe      func(context.Context, backend.ClusterRef) error
	members    memberSettings
	shard      backend.Shard
	gates      map[string]rollout.Gate
	charts     schedule.ChartSource
	operations operationSettings
	staticPods staticPodSettings
	options    backend.Options
	recorder   events.EventRecorder

	unwatchedPollInterval time.Duration
}

// controller is a kind of resource and its reconciler.
type controller struct {
	kind       client.Object
	reconciler func(environment) reconcile.Reconciler
	reads      []client.Object     // other kinds, a change to which may concern any resource of this one
	enabled    func(settings) bool // nil for always
	optional   bool                // so that a hub which lacks this CRD still runs the others
}

// controllers has an entry from each reconciler's file.
var controllers []controller

func main() {
	helm.RunChild() // A process that was started to render a chart ends here.

	var s settings
	s.addFlags(flag.CommandLine)
	flag.Parse()

	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(ctrl.SetupSignalHandler(), s); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) error {
	if err := s.validate(); err != nil {
		return err
	}
	charts, err := newChartSource(s.repositories)
	if err != nil {
		return err
	}
	hubConfig, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the hub (see --kubeconfig): %w", err)
	}
	mgr, err := newManager(hubConfig, s.managerOptions())
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}

	members, err := s.members.source(mgr.GetClient(), mgr.GetAPIReader())
	if err != nil {
		return err
	}
	if err := setUp(mgr, s, members, charts); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// setUp adds the controllers to a manager.
func setUp(mgr ctrl.Manager, s settings, members clientgo.Source, charts schedule.ChartSource) error {
	// Neither of these contacts a cluster until a pass needs it.
	watcher := &controllerruntime.Watcher{PerNamespace: s.namespace != "", Options: clientgo.Options{QPS: float32(s.members.qps)}}
	fleet := &clientgo.Fleet{Source: members, Connect: watcher.Connect, Gone: markedGone(mgr.GetClient()), Patience: s.members.patience}
	watching, stopWatching := context.WithCancel(context.Background())
	disconnect := manager.RunnableFunc(func(ctx context.Context) error {
		<-ctx.Done()
		stopWatching()
		fleet.Close()
		return nil
	})
	if err := mgr.Add(disconnect); err != nil {
		return err
	}
	hub, err := watcher.Connect(watching, "", mgr.GetConfig())
	if err != nil {
		return fmt.Errorf("connecting to the hub: %w", err)
	}

	gates, err := newGates(s.prometheusAddress)
	if err != nil {
		return err
	}

	env := environment{
		gates:      gates,
		client:     mgr.GetClient(),
		hub:        hub,
		fleet:      fleet,
		probe:      fleet.Probe,
		members:    s.members,
		shard:      s.shard,
		charts:     charts,
		operations: s.operations,
		staticPods: s.staticPods,
		options:    s.options,
		recorder:   mgr.GetEventRecorder("convoy-operator"),

		unwatchedPollInterval: s.unwatchedPollInterval,
	}
	for _, c := range controllers {
		if c.enabled != nil && !c.enabled(s) {
			continue
		}
		if err := c.setUp(mgr, watcher, env); err != nil {
			return fmt.Errorf("setting up the controller for %T: %w", c.kind, err)
		}
	}
	return nil
}

// newManager returns a manager whose own requests count in Convoy's metrics too.
func newManager(cfg *rest.Config, opts ctrl.Options) (ctrl.Manager, error) {
	if err := v1alpha1.AddToScheme(scheme.Scheme); err != nil {
		return nil, err
	}
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(controllerruntime.MeasureRequests)
	return ctrl.NewManager(cfg, opts)
}

func (c controller) setUp(mgr ctrl.Manager, watcher *controllerruntime.Watcher, env environment) error {
	kind, err := env.client.GroupVersionKindFor(c.kind)
	if err != nil {
		return err
	}
	if _, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind()); c.optional && meta.IsNoMatchError(err) {
		mgr.GetLogger().Info("The hub lacks a CRD, so its controller is off", "kind", kind.Kind)
		return nil
	}
	b := ctrl.NewControllerManagedBy(mgr).For(c.kind).WatchesRawSource(watcher.Source(kind.GroupKind()))
	for _, other := range c.reads {
		b.Watches(other, wakeAll(env.client, kind))
	}
	if env.members.profileNamespace != "" {
		b.Watches(env.members.profile(), wakeAll(env.client, kind), builder.WithPredicates(env.members.profileChanges()))
	}
	if env.members.secretNamespace != "" {
		b.Watches(&corev1.Secret{}, wakeAll(env.client, kind), builder.WithPredicates(predicate.NewPredicateFuncs(env.members.mayUse)))
	}
	reconciler := c.reconciler(env)
	if r, ok := reconciler.(interface{ UrgentFirst() handler.EventHandler }); ok {
		b.Watches(c.kind, r.UrgentFirst())
	}
	return b.Complete(reconciler)
}
