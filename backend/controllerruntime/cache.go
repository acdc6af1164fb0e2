package controllerruntime

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kubeconvoy/convoy/backend"
)

// A cachedClient answers lists of an owner's objects from memory, when it can.
type cachedClient struct {
	backend.ClusterClient
	watcher *Watcher
	// start connects an informer to the cluster, and starts it.
	start func(in *informer, done func()) error

	mu        sync.Mutex
	informers map[scope]*cachedKind
	// lastStartOrStop is the number, among all changes, of the last to the set of informers.
	lastStartOrStop uint64
	// topics serve subscriptions. They answer no list, so LastChange does not depend on them.
	topics map[scope]*topic
}

// A cachedKind is Convoy's objects in one scope, and the informer that keeps them current.
type cachedKind struct {
	*store
	informer *informer
}

func (k *cachedKind) wakeAll() {
	for _, obj := range k.List() {
		k.changed(obj)
	}
}

var _ backend.ChangeTracker = (*cachedClient)(nil)

// LastChange implements [backend.ChangeTracker]. It can tell while every watch is open.
func (c *cachedClient) LastChange(owner string) (number uint64, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	number = c.lastStartOrStop
	for _, cached := range c.informers {
		// A broken informer is not asked, so that it ends once nobody lists its kind.
		if !cached.informer.open.Load() || !cached.informer.current() {
			return 0, false
		}
		number = max(number, cached.lastChange(owner))
	}
	return number, len(c.informers) > 0
}

// A scope is the objects of a kind that match a label selector, in one namespace or, for "", in all.
type scope struct {
	kind      schema.GroupVersionKind
	namespace string
	labels    string
}

func newCachedClient(ctx context.Context, w *Watcher, name string, cfg *rest.Config, live backend.ClusterClient) *cachedClient {
	ctx = log.IntoContext(ctx, log.Log.WithName("convoy").WithValues("cluster", name))
	api := sync.OnceValues(func() (rest.Interface, error) { return newRESTClient(cfg) })
	return &cachedClient{
		ClusterClient: live, watcher: w, informers: map[scope]*cachedKind{}, topics: map[scope]*topic{},
		start: func(in *informer, done func()) error {
			client, err := api()
			if err != nil {
				return err
			}
			in.api = encodedAPI{client: client, scope: in.scope}
			in.start(ctx, done)
			return nil
		},
	}
}

func (c *cachedClient) List(ctx context.Context, into backend.ObjectList, opts backend.ListOptions) (err error) {
	list, isUnstructured := into.(*unstructured.UnstructuredList)
	mark, isOwners := cmp.Or(opts.Labels, labels.Everything()).RequiresExactMatch(backend.OwnerLabel)
	if !isUnstructured || !isOwners || opts.Live || opts.Fields != nil || ctx.Err() != nil {
		return c.ClusterClient.List(ctx, into, opts)
	}
	s := scope{kind: list.GroupVersionKind(), labels: backend.OwnerLabel}
	s.kind.Kind = strings.TrimSuffix(s.kind.Kind, "List")
	if c.watcher.PerNamespace {
		s.namespace = opts.Namespace
	}

	c.mu.Lock()
	cached := c.informers[s]
	c.mu.Unlock()
	if cached != nil && cached.informer.current() {
		list.Items, err = selected(cached.ownedBy(mark), s.kind, opts)
		return err
	}
	// Only a kind that the cluster serves, and lets us read, is worth a watch.
	if err := c.ClusterClient.List(ctx, into, opts); err != nil {
		return err
	}
	return c.watch(s)
}

func (c *cachedClient) watch(s scope) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.informers[s] != nil {
		return nil
	}
	cached := &cachedKind{store: newStore(c.watcher.notify)}
	cached.informer = &informer{sink: cached, scope: s}
	err := c.start(cached.informer, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.informers, s)
		c.lastStartOrStop = changes.Add(1)
	})
	if err != nil {
		return err
	}
	c.informers[s], c.lastStartOrStop = cached, changes.Add(1)
	return nil
}

// selected decodes the objects that match, in the order that a server would list them.
func selected(objects []*encoded, kind schema.GroupVersionKind, opts backend.ListOptions) ([]unstructured.Unstructured, error) {
	slices.SortFunc(objects, func(a, b *encoded) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	var items []unstructured.Unstructured
	for _, obj := range objects {
		inScope := opts.Namespace == "" || obj.Namespace == "" || obj.Namespace == opts.Namespace
		if !inScope || !opts.Labels.Matches(labels.Set(obj.Labels)) {
			continue
		}
		item, err := obj.decode(kind)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}
