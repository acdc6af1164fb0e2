// Package waves takes any work across a fleet: a static pod's upgrade, a pool's template,
// a Kubernetes version. It says which clusters may start, and your program does the work.
//
// Embed [Spec] and [Status] in a custom resource. In each pass, give every cluster the
// version that the stored status has for it, and report how that goes:
//
//	for _, name := range names {
//		version := fleet.Status.VersionOf(name)
//		clusters = append(clusters, waves.Cluster{Name: name, Version: version, State: work(name, version)})
//	}
//	res, err := reconciler.Reconcile(ctx, waves.Request{
//		Owner: owner, Spec: fleet.Spec, Status: fleet.Status, Version: wanted, Clusters: clusters,
//	})
//	fleet.Status = res.Status
//
// [Plan] is the same with no I/O. Commands, gates, windows and the attempt are those of package rollout.
package waves
