package backend

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Object is a Kubernetes object, typed or unstructured. Any controller-runtime
// client.Object is one.
type Object interface {
	metav1.Object
	runtime.Object
}

// ObjectList is a list of Kubernetes objects, typed or unstructured. An
// unstructured list names its kind with the "List" suffix: "DeploymentList".
type ObjectList interface {
	metav1.ListInterface
	runtime.Object
}

// ClusterClient reads and writes the objects of one cluster. It is safe for
// concurrent use, and a call returns soon after its context ends.
//
// A refusal by the server is one of apimachinery's API errors. A kind that the
// cluster does not serve is an error for which meta.IsNoMatchError is true.
// The namespace of a cluster-scoped object is ignored. Reads replace the
// content of their argument; writes, Delete aside, replace it with the reply.
type ClusterClient interface {
	// Get reads one object.
	Get(ctx context.Context, key types.NamespacedName, into Object, opts GetOptions) error
	// List reads every matching object. Paging is the implementation's job.
	List(ctx context.Context, into ObjectList, opts ListOptions) error
	// Create makes a new object.
	Create(ctx context.Context, obj Object, opts CreateOptions) error
	// Apply is a server-side apply. A UID or resourceVersion in obj is a
	// precondition.
	Apply(ctx context.Context, obj *unstructured.Unstructured, opts ApplyOptions) error
	// Patch sends a JSON, merge or strategic merge patch to the object that obj names.
	Patch(ctx context.Context, obj Object, t types.PatchType, data []byte, opts PatchOptions) error
	// Delete removes the object that obj names.
	Delete(ctx context.Context, obj Object, opts DeleteOptions) error
}

// GetOptions modify [ClusterClient.Get].
type GetOptions struct {
	// Live bypasses any cache.
	Live bool
}

// ListOptions modify [ClusterClient.List]. The zero value lists everything.
type ListOptions struct {
	// Namespace limits the list to one namespace.
	Namespace string
	// Labels, unless nil, selects by label.
	Labels labels.Selector
	// Fields, unless nil, selects by the fields that the API server indexes.
	Fields fields.Selector
	// Live bypasses any cache.
	Live bool
}

// CreateOptions modify [ClusterClient.Create].
type CreateOptions struct {
	// FieldManager is recorded as the owner of the fields written.
	FieldManager string
	// DryRun returns the reply without storing anything.
	DryRun bool
}

// ApplyOptions modify [ClusterClient.Apply].
type ApplyOptions struct {
	// FieldManager is recorded as the owner of the fields applied. It is required.
	FieldManager string
	// Force takes fields from other managers where there would be a conflict.
	Force bool
	// DryRun returns the reply without storing anything.
	DryRun bool
}

// PatchOptions modify [ClusterClient.Patch].
type PatchOptions struct {
	// FieldManager is recorded as the owner of the fields changed.
	FieldManager string
	// Status patches the status subresource in place of the object.
	Status bool
	// DryRun returns the reply without storing anything.
	DryRun bool
}

// DeleteOptions modify [ClusterClient.Delete].
type DeleteOptions struct {
	// UID, if set, makes the call a conflict unless the object has this UID.
	UID types.UID
	// ResourceVersion, if set, makes the call a conflict unless the object is
	// at this version.
	ResourceVersion string
	// Propagation says what becomes of dependents. The default is Background,
	// for every kind.
	Propagation metav1.DeletionPropagation
}

// A ChangeTracker is a [ClusterClient] that can tell, with no request, whether its cached
// lists of an owner's objects have changed.
type ChangeTracker interface {
	// LastChange returns a number that rises whenever a list by that value of [OwnerLabel],
	// if it is not Live, may come to another result. No other client has returned the same
	// number. It returns false if it cannot tell, or if such a list might fail.
	LastChange(owner string) (number uint64, known bool)
}

// A Notifier is a [ClusterClient] that can wake an owner when an object changes, even one
// that is not the owner's, or that the owner reads live.
type Notifier interface {
	// Subscribe asks for one pass of the owner, after the next change to the objects. A pass
	// calls it before it reads them, so that no change falls between the two. It replaces the
	// owner's last subscription with the same Kind, Namespace and Labels, and does not block.
	//
	// If it returns false, a change may go unreported, and the owner must poll. The owner is
	// also woken when the answer changes.
	Subscribe(s Subscription) (watching bool)
}

// A Subscription names the objects that an owner waits for. Any write to one is a change.
// Nodes are the exception, because of their heartbeats: only their labels and readiness
// count, and their coming and going.
type Subscription struct {
	Owner Owner
	Kind  schema.GroupVersionKind
	// Namespace, if set, limits the watch to one namespace.
	Namespace string
	// Labels, unless nil, limits the watch by label. Owners share a watch if they give the same
	// Kind, Namespace and Labels, so leave what is particular to one to Concerns.
	Labels labels.Selector
	// Concerns, unless nil, picks the objects that matter to the owner, before or after their
	// change. It is shown only their namespace, name and labels, and must not block.
	Concerns func(obj metav1.Object) bool
}
