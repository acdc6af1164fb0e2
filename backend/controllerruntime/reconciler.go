package controllerruntime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
)

// conflictDelay is the time that a cache gets to catch up after a conflict.
const conflictDelay = 100 * time.Millisecond

// Reconciler is a [reconcile.Reconciler] that runs a Convoy pass for objects of
// type O, a pointer to a struct in the client's scheme, and stores the status
// of type S that the pass returns.
//
// It needs the verbs get and patch on the resource, and update on its status
// subresource. It must not be copied or changed after first use.
type Reconciler[O client.Object, S any] struct {
	// Client reads and writes the object. It may read from a cache.
	Client client.Client
	// Finalizer is added before the first Sync, and removed once Finalize is
	// done. Leave both it and Finalize unset if there is nothing to clean up.
	Finalizer string
	// Status returns the place in obj where the status is kept. Events and metrics
	// read its observedGeneration and conditions, so a status that nests several
	// should sum them up there, with conditions.Summarize.
	Status func(obj O) *S

	// Sync runs one pass for an object that is not being deleted. Edits to obj
	// are discarded.
	//
	// The returned status is stored also beside an error, unless it is the zero
	// value. The error is retried with backoff, unless [backend.IsTerminal]; then only
	// a RequeueAfter, or an event, brings another pass.
	Sync func(ctx context.Context, obj O, owner backend.Owner) (backend.Result[S], error)
	// Finalize takes the place of Sync once the object is being deleted, until
	// it reports Done and no error.
	Finalize func(ctx context.Context, obj O, owner backend.Owner) (backend.Result[S], error)

	// Identify, unless nil, returns the [backend.Owner]'s ID and FormerID. Either may be
	// empty. An ID that outlives the UID, such as the object's namespace and name, lets
	// a hub that is restored from a backup keep its fleet. To switch a running
	// controller to such IDs, return the object's UID as the former one.
	//
	// Do not take either from what the object's author can edit.
	Identify func(obj O) (id, formerID string)

	// Shard limits the reconciler to the objects whose "namespace/name" it owns.
	// Give each shard a leader election of its own.
	Shard backend.Shard

	// Urgent, unless nil, says whether an object's passes go ahead of the others', as those
	// of an abort should. It must not change obj. See also [Reconciler.UrgentFirst].
	Urgent func(obj O) bool

	// Recorder, unless nil, gets an event for each change that a pass made, for each of
	// its Events, and for each new reason of the Ready condition. Past the first ten changes
	// of a pass, one event counts the rest.
	Recorder events.EventRecorder
	// Progress, unless nil, says how many of an object's pods or nodes are up to
	// date, for the metrics.
	Progress func(obj O) (updated, total int32)

	// overwritten maps an object's key to the resourceVersion over which its
	// status was last sent, until a read shows another.
	overwritten sync.Map
}

// Reconcile runs Sync or Finalize for the object that req names.
//
// Every write is under an optimistic lock on the version that the pass saw. If
// the object has changed since, the result is a prompt requeue, not an error.
func (r *Reconciler[O, S]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if err := r.validate(); err != nil {
		return reconcile.Result{}, reconcile.TerminalError(err)
	}
	if !r.Shard.Owns(req.String()) {
		return reconcile.Result{}, nil
	}
	obj := newObject[O]()
	if err := r.Client.Get(ctx, req.NamespacedName, obj); err != nil {
		if apierrors.IsNotFound(err) {
			r.forget(req.NamespacedName)
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	owner, err := r.ownerOf(obj)
	if err != nil {
		return reconcile.Result{}, err
	}
	if r.Identify != nil {
		id, formerID := r.Identify(obj)
		owner.ID, owner.FormerID = cmp.Or(id, owner.ID), formerID
	}

	pass, deleting := r.Sync, obj.GetDeletionTimestamp() != nil
	if deleting {
		if !controllerutil.ContainsFinalizer(obj, r.Finalizer) {
			return reconcile.Result{}, nil
		}
		pass = r.Finalize
	} else if err := r.editFinalizer(ctx, obj, controllerutil.AddFinalizer); err != nil {
		return afterFailedWrite(ctx, "add finalizer", err)
	}

	res, passErr := pass(ctx, deepCopy(obj), owner)
	r.report(obj, owner, res.Changes)

	// A bare "return Result{}, err" or "Result{Done: true}" must not erase the
	// decisions that the stored status holds.
	if (passErr != nil || res.Done) && reflect.ValueOf(&res.Status).Elem().IsZero() {
		res.Status = *r.Status(obj)
	}
	before := r.stateOf(obj)
	if err := r.storeStatus(ctx, obj, res.Status); err != nil {
		if passErr != nil {
			log.FromContext(ctx).Error(passErr, "Pass failed, and its status was not stored")
		}
		return afterFailedWrite(ctx, "store status", err)
	}
	r.reportState(obj, owner, before)
	r.reportEvents(obj, res.Events)

	switch {
	case backend.IsTerminal(passErr) && res.RequeueAfter > 0:
		// Another part of the object is still at work, and an error would stop its timer.
		log.FromContext(ctx).Error(passErr, "Part of the pass was refused")
		return reconcile.Result{RequeueAfter: res.RequeueAfter}, nil
	case backend.IsTerminal(passErr):
		return reconcile.Result{}, reconcile.TerminalError(passErr)
	case passErr != nil:
		return reconcile.Result{}, passErr
	case deleting && res.Done:
		if err := r.editFinalizer(ctx, obj, controllerutil.RemoveFinalizer); err != nil {
			return afterFailedWrite(ctx, "remove finalizer", err)
		}
		return reconcile.Result{}, nil
	default:
		return reconcile.Result{RequeueAfter: res.RequeueAfter, Priority: r.priorityOf(obj)}, nil
	}
}

func (r *Reconciler[O, S]) validate() error {
	switch t := reflect.TypeFor[O](); {
	case t.Kind() != reflect.Pointer:
		return fmt.Errorf("invalid Reconciler: the object type %v is not a pointer to a struct", t)
	case r.Client == nil || r.Status == nil || r.Sync == nil:
		return errors.New("invalid Reconciler: Client, Status and Sync are required")
	case (r.Finalizer == "") != (r.Finalize == nil):
		return errors.New("invalid Reconciler: set both Finalizer and Finalize, or neither")
	}
	return r.Shard.Validate()
}

// forget drops what is kept about an object that is gone.
func (r *Reconciler[O, S]) forget(key types.NamespacedName) {
	r.overwritten.Delete(key)
	if owner, err := r.ownerOf(newObject[O]()); err == nil {
		owners.delete(ownerKey{kindLabel(owner), key.Namespace, key.Name})
	}
}

func (r *Reconciler[O, S]) ownerOf(obj O) (backend.Owner, error) {
	gvk, err := r.Client.GroupVersionKindFor(obj)
	if err != nil {
		return backend.Owner{}, err
	}
	owner := backend.OwnerOf(obj, gvk)
	if owner.UID == "" { // only with the fake client
		owner.ID = owner.String()
	}
	return owner, nil
}

// editFinalizer stores what edit does to the finalizers of obj, if anything.
func (r *Reconciler[O, S]) editFinalizer(ctx context.Context, obj O, edit func(client.Object, string) bool) error {
	before := deepCopy(obj)
	if r.Finalizer == "" || !edit(obj, r.Finalizer) {
		return nil
	}
	return r.Client.Patch(ctx, obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

func afterFailedWrite(ctx context.Context, what string, err error) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		log.FromContext(ctx).V(1).Info("Object changed during the pass, requeueing", "write", what)
		return reconcile.Result{RequeueAfter: conflictDelay}, nil
	case apierrors.IsNotFound(err):
		return reconcile.Result{}, nil
	default:
		return reconcile.Result{}, fmt.Errorf("%s: %w", what, err)
	}
}

func newObject[O client.Object]() O {
	return reflect.New(reflect.TypeFor[O]().Elem()).Interface().(O)
}

func deepCopy[O client.Object](obj O) O {
	return obj.DeepCopyObject().(O)
}
