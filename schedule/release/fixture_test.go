package release_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

// workload returns a manifest whose image is its name, with the chart's version as the tag.
func workload(kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %[1]s, metadata: {name: %[2]s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: "%[2]s:VERSION"}]}}, %[3]s}}
---
`, kind, name, spec)
}

func job(name, annotations, spec string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %[1]s, annotations: {%[2]s}}, spec: {
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "%[1]s:VERSION"}]}}, %[3]s}}
---
`, name, annotations, spec)
}

func object(kind, name, annotations string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: %s, annotations: {%s}}}\n---\n", kind, name, annotations)
}

var (
	web    = workload("Deployment", "web", "replicas: 2")
	worker = workload("Deployment", "worker", "replicas: 1")
	db     = workload("StatefulSet", "db", "replicas: 3")
)

// resource is all that may change during a test.
type resource struct {
	release.Spec
	Annotations map[string]string
	Deleted     bool
}

type fixture struct {
	sim.Loop[resource, release.Status]
	t          testing.TB
	reconciler *release.Reconciler
	owner      backend.Owner
	clusters   []schedule.Cluster
	// manifests are the chart's, in every version.
	manifests string
	done      bool
}

func newFixture(t testing.TB, w *sim.World, manifests string, clusters ...string) *fixture {
	f := &fixture{t: t, manifests: manifests, owner: backend.Owner{Namespace: "default", Name: "web", UID: "1"}}
	for _, name := range clusters {
		w.Add(name)
		f.clusters = append(f.clusters, schedule.Cluster{Name: name})
	}
	f.reconciler = &release.Reconciler{
		Scheduler: &schedule.Scheduler{Hub: w.Hub(), Charts: schedule.ChartSourceFunc(f.render), Options: w.Options()},
		Rollout:   &rollout.Reconciler{Hub: w.Hub(), Fleet: w, Options: w.Options()},
	}
	f.World, f.Reconcile = w, f.reconcile
	f.Spec.Placement.Names, f.Spec.Chart = clusters, schedule.Chart{Name: "web", Version: "1"}
	return f
}

func (f *fixture) render(_ context.Context, req schedule.RenderRequest) (schedule.Rendered, error) {
	data := strings.ReplaceAll(f.manifests, "VERSION", req.Chart.Version)
	return schedule.Rendered{Pin: schedule.Pin{Version: req.Chart.Version}, Files: []schedule.File{{Name: "all.yaml", Data: []byte(data)}}}, nil
}

func (f *fixture) request(r resource, status release.Status) release.Request {
	return release.Request{Owner: f.owner, Spec: r.Spec, Status: status, Clusters: f.clusters, Commands: release.CommandsFrom(r.Annotations)}
}

func (f *fixture) reconcile(ctx context.Context, r resource, status release.Status) (backend.Result[release.Status], error) {
	if !r.Deleted {
		return f.reconciler.Reconcile(ctx, f.request(r, status))
	}
	res, err := f.reconciler.Finalize(ctx, f.request(r, status))
	f.done = res.Done
	return res, err
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) state() conditions.State { return conditions.GetState(f.Status.Conditions, 0) }

func (f *fixture) await(reason string) {
	f.t.Helper()
	f.must(f.RunUntil(f.t.Context(), func() bool { return f.state().Reason == reason }))
}

func (f *fixture) settle() {
	f.t.Helper()
	f.await("AllReady")
}

func (f *fixture) finalize() {
	f.t.Helper()
	f.Spec.Deleted = true
	f.must(f.RunUntil(f.t.Context(), func() bool { return f.done }))
}

// rolloutRequest schedules the chart, and delivers nothing.
func (f *fixture) rolloutRequest() (rollout.Request, error) {
	f.t.Helper()
	req := f.request(f.Spec, f.Status)
	scheduled, err := f.reconciler.Scheduler.Schedule(f.t.Context(), req.ScheduleRequest())
	f.must(err)
	output, err := f.reconciler.Scheduler.Load(f.t.Context(), f.owner, scheduled.Status.Installation)
	f.must(err)
	req.Status.Schedule = scheduled.Status
	return req.RolloutRequest(output)
}
