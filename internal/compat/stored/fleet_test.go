package stored_test

import (
	"context"
	"fmt"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/pool"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// reconcileWaves takes the version 2 to four clusters, in each of which it settles at once.
func reconcileWaves(ctx context.Context, f *fixture, r *resource, spec waves.Spec, status waves.Status) (backend.Result[waves.Status], error) {
	req := waves.Request{Owner: r.owner(), Spec: spec, Status: status, Version: "2", Commands: rollout.CommandsFrom(r.Annotations)}
	for _, name := range []string{"a", "b", "c", "d"} {
		req.Clusters = append(req.Clusters, waves.Cluster{Name: name, Version: status.VersionOf(name), State: conditions.State{Phase: conditions.Settled}})
	}
	reconciler := waves.Reconciler{Options: f.options()}
	return reconciler.Reconcile(ctx, req)
}

func beginWaves(f *fixture) {
	r := f.put("Waves", "web", `{clusterOrder: [c], maxFailedClusters: 1, waves: [{count: 1, soakSeconds: 5}, {count: 50%, approval: true}]}`)
	f.untilReason(r, rollout.ReasonAwaitingApproval)
}

// freeze returns the fields of a window that is closed for the next two to three minutes.
func freeze(f *fixture) string {
	const layout = "2006-01-02T15:04"
	now := f.world.Clock().Now().UTC()
	return fmt.Sprintf("timeZone: UTC, freezes: [{from: %q, to: %q}]", now.Format(layout), now.Add(3*time.Minute).Format(layout))
}

// beginRetriedOperation leaves a run key whose first try failed, and whose second waits for its window.
func beginRetriedOperation(f *fixture) {
	f.create(settings)
	f.world.CrashImage("broken:1")
	const rest = `cluster: prod, runKey: upgrade, action: {command: upgrade}, inputs: {inventory: {configMap: settings}}`
	first := f.put("Operation", "first", `{image: "broken:1", `+rest+`}`)
	f.until(func() bool { return f.state(first).Phase == conditions.Stuck })
	f.resources = nil // Its user deletes it. The run key remembers.
	f.untilReason(f.put("Operation", "second", `{image: "mended:1", try: 1, window: {`+freeze(f)+`}, `+rest+`}`), clusterops.ReasonAwaitingWindow)
}

func beginPoolWindow(f *fixture) {
	const pools = `
pools: [{name: east, replicas: 1}, {name: west, replicas: 1}]`
	f.put("Pools", "web", "workload: "+workload("Deployment", "web:1")+pools)
	f.finish()
	r := f.put("Pools", "web", "workload: "+workload("Deployment", "web:2")+pools+"\nwindows: [{pools: [west], "+freeze(f)+"}]")
	f.untilReason(r, pool.ReasonAwaitingWindow)
}

func beginUpgradeWindow(f *fixture) {
	f.untilReason(putStaticPod(f, "windows: [{"+freeze(f)+"}]"), staticupgrade.ReasonAwaitingWindow)
}
