// Package controllerruntime joins Convoy to controller-runtime.
//
// [NewClient] makes a [backend.ClusterClient] of any client.Client, the fake
// one included.
//
// [Reconciler] is a reconcile.Reconciler for a custom resource that embeds a
// Convoy spec and status. It looks after the finalizer, the status, events,
// metrics and retries, and leaves two functions to write:
//
//	err := ctrl.NewControllerManagedBy(mgr).
//		For(&App{}).
//		Complete(&controllerruntime.Reconciler[*App, rollout.Status]{
//			Client:    mgr.GetClient(),
//			Finalizer: "example.com/app",
//			Status:    func(app *App) *rollout.Status { return &app.Status },
//			Sync:      sync,
//			Finalize:  finalize,
//		})
//
// A [Watcher] caches Convoy's objects in each cluster of a fleet, and wakes their
// owner's controller when one changes. Its clients are also [backend.Notifier]s, by which
// clusterops and staticupgrade hear of their Jobs, queues, pods and nodes.
//
// Importing the package registers the convoy_ metrics with controller-runtime.
package controllerruntime
