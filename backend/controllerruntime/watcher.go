package controllerruntime

import (
	"context"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
)

// Watcher makes clients that cache Convoy's own objects, and tells controllers when
// one of those changes, or an object that an owner has subscribed to. The zero value
// works. It must not be copied after first use.
type Watcher struct {
	// Options tune the clients.
	Options clientgo.Options
	// PerNamespace watches each namespace by itself, so that a Role is enough. The
	// default is one watch for each kind, which needs a ClusterRole. A subscription
	// is always watched in the namespace that it names.
	PerNamespace bool

	mu sync.RWMutex
	// queues are by the kind of owner, as [backend.OwnerAnnotation] spells it.
	queues map[string][]queue
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Connect returns a client of one cluster, whose watches end with ctx. It is the
// Connect hook of a [clientgo.Fleet], and serves for the hub too.
//
// It contacts no cluster. The first unstructured list of an owner's objects starts a
// watch of that kind, limited to objects that have [backend.OwnerLabel]. Such lists
// come from memory for as long as the watch works. At any other time they go to the
// server, as do all other calls. A watch that has been silent for 150 seconds, with
// not even a bookmark, counts as broken.
//
// The client is a [backend.Notifier] for the kinds of owner that have a [Watcher.Source].
func (w *Watcher) Connect(ctx context.Context, name string, cfg *rest.Config) (backend.ClusterClient, error) {
	if cfg != nil {
		cfg = new(*cfg) // rest.CopyConfig would write to the caller's ExecProvider.
		cfg.Wrap(MeasureRequests)
	}
	live, err := clientgo.New(cfg, w.Options)
	if err != nil {
		return nil, err
	}
	return newCachedClient(ctx, w, name, cfg, live), nil
}

// Source returns what a controller of that kind of owner watches, to hear of a change
// to an owner's object in any cluster, and of losing sight of one. It waits for no
// cluster.
func (w *Watcher) Source(owner schema.GroupKind) source.Source {
	return source.Func(func(_ context.Context, q queue) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.queues == nil {
			w.queues = map[string][]queue{}
		}
		w.queues[owner.String()] = append(w.queues[owner.String()], q)
		return nil
	})
}

// canWake reports whether any controller listens for that kind of owner.
func (w *Watcher) canWake(owner backend.Owner) bool {
	kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
	w.mu.RLock()
	defer w.mu.RUnlock()
	return len(w.queues[kind.String()]) > 0
}

// notify takes a value of [backend.OwnerAnnotation].
func (w *Watcher) notify(owner string) { w.notifyAfter(owner, 0) }

func (w *Watcher) notifyAfter(owner string, delay time.Duration) {
	parts := strings.SplitN(owner, "/", 3)
	if len(parts) != 3 {
		return
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, q := range w.queues[parts[0]] {
		q.AddAfter(reconcile.Request{NamespacedName: types.NamespacedName{Namespace: parts[1], Name: parts[2]}}, delay)
	}
}
