package rollout

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
)

// View is an [Engine]'s read-only view of one cluster, valid during one call of
// Plan. The objects that it returns are shared: copy one before changing it.
type View struct {
	cluster *apply.Cluster
	live    bool
	lists   map[Collection][]*unstructured.Unstructured
	// isNamed says whether a kept revision has an object, or it is a canary of one.
	isNamed func(*unstructured.Unstructured) bool
	// unreadable has the error of each collection that could not be listed.
	unreadable map[Collection]error
}

var errNoView = errors.New("a rollout.View comes from a Reconciler, or from NewView")

// NewView returns a view of the owner's objects in one cluster, with which a test can call
// an [Engine] directly. Let a [Reconciler] with the same options deliver those objects.
// A View remembers what it has read, so take a new one for each call of Plan.
func NewView(client backend.ClusterClient, owner backend.Owner, opts backend.Options) *View {
	cluster := &apply.Cluster{Client: client, Owner: owner, Package: packageName, Options: opts.WithDefaults()}
	return newView(cluster, true, func(*unstructured.Unstructured) bool { return false })
}

func newView(cluster *apply.Cluster, live bool, isNamed func(*unstructured.Unstructured) bool) *View {
	return &View{
		cluster: cluster, live: live, isNamed: isNamed,
		lists: map[Collection][]*unstructured.Unstructured{}, unreadable: map[Collection]error{},
	}
}

// Owned returns the owner's objects of one kind, without those that another controller
// has merely copied its labels to. Asking again costs no request.
func (v *View) Owned(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	if v == nil || v.cluster == nil {
		return nil, errNoView
	}
	key := Collection{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: namespace}
	if list, ok := v.lists[key]; ok {
		return list, nil
	}
	if err := v.unreadable[key]; err != nil {
		return nil, err
	}
	list, err := v.cluster.Owned(ctx, kind, namespace, v.live)
	if err != nil {
		v.unreadable[key] = err
		return nil, err
	}
	for _, obj := range list {
		obj.SetNamespace(namespace) // A custom kind may turn out to be cluster-scoped.
	}
	list = slices.DeleteFunc(list, func(obj *unstructured.Unstructured) bool { return v.cluster.LooksCopied(obj) && !v.isNamed(obj) })
	v.lists[key] = list
	return list, nil
}

// Find returns the owner's object that has the kind and name of like, or nil.
func (v *View) Find(ctx context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	list, err := v.Owned(ctx, like.GroupVersionKind(), like.GetNamespace())
	for _, obj := range list {
		if obj.GetName() == like.GetName() {
			return obj, nil
		}
	}
	return nil, err
}

// List reads, live, objects of any owner. It costs a request each time, so ask
// only while a rollout needs it.
func (v *View) List(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) ([]*unstructured.Unstructured, error) {
	if v == nil || v.cluster == nil {
		return nil, errNoView
	}
	return v.cluster.List(ctx, kind, backend.ListOptions{Namespace: namespace, Labels: selector, Live: true})
}

// Current reports whether obj is the owner's, and applying it would change nothing.
func (v *View) Current(ctx context.Context, obj *unstructured.Unstructured) (bool, error) {
	seen, err := v.Find(ctx, obj)
	return err == nil && v.cluster.Current(obj, seen), err
}

// DryRun returns what applying obj would leave in the cluster.
func (v *View) DryRun(ctx context.Context, obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if v == nil || v.cluster == nil {
		return nil, errNoView
	}
	return v.cluster.DryRun(ctx, obj)
}

// all returns the owner's objects in those of the collections that can be read. It
// fails only if the cluster gives no answer, or lets none be read.
func (v *View) all(ctx context.Context, collections []Collection) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, c := range collections {
		list, err := v.Owned(ctx, schema.FromAPIVersionAndKind(c.APIVersion, c.Kind), c.Namespace)
		if backend.IsUnreachable(err) {
			return nil, err
		}
		all = append(all, list...)
	}
	if len(collections) > 0 && len(v.lists) == 0 {
		return nil, v.unreadable[collections[0]]
	}
	return all, nil
}

// decision returns the highest decision on any object read so far.
func (v *View) decision() int64 {
	var highest int64
	for _, list := range v.lists {
		highest = max(highest, apply.DecisionOf(list...))
	}
	return highest
}

func collectionOf(obj *unstructured.Unstructured) Collection {
	return Collection{APIVersion: obj.GetAPIVersion(), Kind: obj.GetKind(), Namespace: obj.GetNamespace()}
}
