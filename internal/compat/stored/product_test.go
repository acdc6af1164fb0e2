package stored_test

import (
	"context"
	"fmt"
	"strings"
	"testing/fstest"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

func worker(image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {replicas: 1, selector: {matchLabels: {app: worker}},
  template: {metadata: {labels: {app: worker}}, spec: {containers: [{name: worker, image: %q,
    envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: key}}]}]}}}}`, image)
}

func job(name, image, annotations string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {%s}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: %q}]}}}}`, name, annotations, image)
}

// beginProduct leaves the migration done, both workloads at a step, and the smoke tests to come.
func beginProduct(f *fixture) {
	put := func(version string) *resource {
		return f.put("Rollout", "web", `
workload: `+workload("Deployment", "web:"+version)+`
workloads: [{manifest: `+worker("worker:"+version)+`}]
objects: [`+service+`, `+strings.Replace(settings, "all", "v"+version, 1)+`, `+secret+`]
versioned: [{kind: ConfigMap, name: settings}, {kind: Secret, name: key}]
hooks:
- {events: [BeforeUpgrade], scope: Fleet, job: `+job("migrate", "migrate:"+version, "")+`}
- {events: [AfterUpgrade], job: `+job("smoke", "smoke:"+version, "")+`}
drift: {ignore: [{kind: Service, jsonPointers: [/spec/type]}]}
fastUndoRevisions: 1
steps: [{replicas: 50%, approval: true}]`)
	}
	put("1")
	f.finish()
	f.untilReason(put("2"), rollout.ReasonAwaitingApproval)
	f.world.Advance(time.Minute)
}

// reconcileWithAnalysis has a provider to which every pod reports 100 requests a look, and one error.
func reconcileWithAnalysis(ctx context.Context, f *fixture, r *resource, spec rollout.Spec, status rollout.Status) (backend.Result[rollout.Status], error) {
	provider := analysis.ProviderFunc(func(_ context.Context, q analysis.Query) (float64, error) {
		return map[string]float64{"bad": 1, "all": 100, "latency": 0.1}[q.Text] * float64(len(q.Pods)), nil
	})
	gates := map[string]rollout.Gate{"analysis": &analysis.Gate{Providers: map[string]analysis.Provider{"metrics": provider}}}
	reconciler := rollout.Reconciler{Hub: f.world.Hub(), Fleet: f.world, Gates: gates, Options: f.options()}
	return reconciler.Reconcile(ctx, rolloutRequest(r, spec, status))
}

// beginAnalysis leaves an approved step behind, and a comparison with part of the traffic that it needs.
func beginAnalysis(f *fixture) {
	const rest = `
windows: [{timeZone: Europe/Paris, freezes: [{from: "1999-12-31", to: "2000-01-01"}]}]
steps:
- {replicas: 1, approval: true}
- replicas: 50%
  maxUnavailable: 1
  checks:
  - {name: errors, gate: analysis, args: {provider: metrics, intervalSeconds: 10, comparison: {bad: bad, all: all, minEvents: 2000}}}
  - {name: latency, gate: analysis, args: {provider: metrics, intervalSeconds: 10, threshold: {query: latency, max: 0.5}}}`
	f.put("Analysed", "web", "workload: "+workload("Deployment", "web:1")+rest)
	f.finish()
	r := f.put("Analysed", "web", "workload: "+workload("Deployment", "web:2")+rest)
	f.untilReason(r, rollout.ReasonAwaitingApproval)
	approve(f)
	r.Annotations[rollout.ApproverAnnotation] = "on-call"
	until := f.world.Clock().Now().Add(time.Minute)
	f.until(func() bool { return f.world.Clock().Now().After(until) })
}

type productSpec struct {
	release.Spec `json:",inline"`
	Clusters     []productCluster `json:"clusters"`
}

type productCluster struct {
	Name   string                 `json:"name"`
	Status schedule.ClusterStatus `json:"status,omitzero"`
}

// chart returns the manifests of the chart "web", or of "large".
func chart(name string) string {
	manifests := []string{workload("Deployment", "web:1"), job("migrate", "migrate:1", "helm.sh/hook: pre-install"), service, secret}
	if name == "large" {
		// These hooks never run. They are so long that the revision is stored packed.
		for _, name := range []string{"drain", "archive"} {
			hook := job(name, "farewell:1", "helm.sh/hook: pre-delete")
			manifests = append(manifests, strings.Replace(hook, "name: job,", "name: job, args: ["+strings.Repeat("a", 700<<10)+"],", 1))
		}
	}
	return strings.Join(manifests, "\n---\n")
}

func beginLargeChart(f *fixture) {
	f.put("Product", "web", `{chart: {name: large}, placement: {names: [eu]}, clusters: [{name: eu}]}`)
	f.finish()
}

func reconcileProduct(ctx context.Context, f *fixture, r *resource, spec productSpec, status release.Status) (backend.Result[release.Status], error) {
	charts := fstest.MapFS{}
	if status.Schedule.Installation.Secret == "" { // From then on, the stored output must do.
		charts[spec.Chart.Name+"/all.yaml"] = &fstest.MapFile{Data: []byte(chart(spec.Chart.Name))}
	}
	req := release.Request{Owner: r.owner(), Spec: spec.Spec, Status: status}
	for _, c := range spec.Clusters {
		req.Clusters = append(req.Clusters, schedule.Cluster{Name: c.Name, ClusterSpec: schedule.ClusterSpec{Region: "world"}, Status: c.Status})
	}
	reconciler := release.Reconciler{
		Scheduler: &schedule.Scheduler{Hub: f.world.Hub(), Charts: schedule.Manifests{FS: charts}, Options: f.options()},
		Rollout:   &rollout.Reconciler{Hub: f.world.Hub(), Fleet: f.world, Options: f.options()},
	}
	return reconciler.Reconcile(ctx, req)
}

// putProduct wants two pods in one cluster, and says how us, its first choice, is from now on.
func putProduct(f *fixture, us schedule.Health) *resource {
	return f.put("Product", "web", fmt.Sprintf(`
chart: {name: web}
placement: {regions: [{name: world}], failover: {afterSeconds: 10, returnAfterSeconds: 10}}
replicas: {total: 2, overflow: {afterSeconds: 60}}
clusters:
- {name: us, status: {health: %s, since: %[2]q}}
- {name: eu, status: {health: Healthy, since: %[2]q}}`, us, f.world.Clock().Now().Format(time.RFC3339)))
}

// beginFailover leaves the pods of us in eu.
func beginFailover(f *fixture) {
	putProduct(f, schedule.Healthy)
	f.finish()
	putProduct(f, schedule.Unhealthy)
	f.until(func() bool { return runsOnlyIn(f, "eu") })
}

func returnCluster(f *fixture) {
	putProduct(f, schedule.Healthy)
	f.until(func() bool { return runsOnlyIn(f, "us") })
}

func runsOnlyIn(f *fixture, cluster string) bool {
	pods := f.clusters[cluster].Pods()
	return f.ready("web:1") == 2 && len(pods) == len(f.pods())
}
