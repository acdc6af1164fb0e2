package rollout_test

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/fuzzing"
	"github.com/kubeconvoy/convoy/rollout"
)

const (
	fuzzedClusters = `
clusters: [{name: eu, replicas: 2, labels: {site: eu}}, {name: us, replicas: 1}]
`
	fuzzedPods       = `selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}`
	fuzzedDeployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}}, ` + fuzzedPods + `}}`
	fuzzedService    = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`
)

const productSeed = fuzzedClusters + `
spec:
  workload: ` + fuzzedDeployment + `
  workloads:
  - sizing: Fixed
    manifest: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, annotations: {kubeconvoy.dev/order: "-1"}}, spec: {replicas: 1, selector: {matchLabels: {app: db}},
      template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1", envFrom: [{configMapRef: {name: web}}, {secretRef: {name: web}}]}]}}}}
  objects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {a: b}}
  - {apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {a: b}}
  versioned: [{kind: ConfigMap, name: web}, {kind: Secret, name: web}]
  hooks:
  - {events: [BeforeUpgrade, OnAbort, BeforeDelete], scope: Fleet, deleteWhen: [Succeeded], objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: hook}}],
    job: {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: "job:1"}]}}}}}
  drift: {reportOnly: false, ignore: [{kind: ConfigMap, name: web, jsonPointers: [/data/a]}]}
  approveRestore: true
  steps: [{replicas: 50%}]
edit: {restoreApproval: a, hooks: [{event: BeforeUpgrade, hash: a, cluster: us, next: 1, outcome: Failed}],
  clusters: [{surplus: 1, workloads: [{kind: StatefulSet, name: db, sizing: Share, replicas: 2, canary: 1, promoted: true}]}, {hooks: [{event: AfterInstall, hash: a, uid: a}]}]}`

var specSeeds = []string{
	fuzzedClusters + `
spec:
  workload: ` + fuzzedDeployment + `
  steps:
  - {replicas: 1, clusters: {names: [eu], matchLabels: {site: eu}}, soakSeconds: 1, gates: [ok]}
  - {replicas: 50%, distribution: {mode: Weighted, weights: {eu: 1, us: 2}}, approval: true}
  overrides:
  - clusters: {matchExpressions: [{key: site, operator: Exists}]}
    containers: [{name: web, args: [a], env: [{name: A, value: b}], resources: {limits: {cpu: "1"}}}]
    patches: [{patch: {spec: {minReadySeconds: 1}}}]
  disruptionBudget: {maxUnavailable: 1}
  clusterOrder: [us]
  maxConcurrentClusters: 1
  maxFailedClusters: 1
  paused: false
  progressDeadlineSeconds: 60
  autoRollback: true
  revisionHistoryLimit: 1
edit: {decision: 7, attempt: {step: 2, phase: Stepping, deadline: {spentSeconds: 1, remaining: 1}}, clusters: [{canary: 1}, {promoted: false}]}`,
	fuzzedClusters + `
spec:
  workload: ` + fuzzedDeployment + `
  objects: [` + fuzzedService + `, {apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {a: b}}]
  blueGreen: {activeService: web, scaleDownDelaySeconds: 1}
  autoscaled: false
  adopt: true
  deletionPolicy: Orphan
edit: {attempt: {phase: Aborted}, clusters: [{weight: 100, replicas: 3}, {stage: Leaving}]}`,
	fuzzedClusters + `
spec:
  workload: ` + fuzzedDeployment + `
  objects:
  - ` + fuzzedService + `
  - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {rules: [{backendRefs: [{name: web, port: 80, weight: 1}]}]}}
  traffic: {httpRoute: web, service: web}
  steps: [{replicas: 1, weight: 10}]
  overrides: [{target: {kind: Service, name: web}, patches: [{type: JSON, operations: [{op: replace, path: /spec/ports/0/port, value: 81}]}]}]
edit: {attempt: {phase: Promoting}, inventory: [{apiVersion: v1, kind: ConfigMap, namespace: default}]}`,
	fuzzedClusters + `
spec:
  workload: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {` + fuzzedPods + `}}
  ordinals: {blockSize: 10, packed: false}
  disruptionBudget: {minAvailable: 50%}
  steps: [{replicas: 1, distribution: {mode: Sequential}}]
edit: {clusters: [{ordinalStart: 0}, {stage: Joining, overdue: true}]}`,
	fuzzedClusters + `
spec:
  workload: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {` + fuzzedPods + `}}
  steps: [{replicas: 50%}]
edit: {stableRevision: gone, attempt: {id: a, revision: gone}}`,
	fuzzedClusters + `
spec:
  workload: {apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {completions: 4, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}}}}
edit: {jobs: [{abandoned: 1}], clusters: [{jobs: [{parallelism: 1, completions: 1, outcome: Failed}]}, {name: gone, stage: Removing}]}`,
	productSeed,
	fuzzedClusters + `
spec:
  workload: ` + fuzzedDeployment + `
  windows: [{clusters: {names: [eu]}, timeZone: Europe/Paris, weekly: [{days: [Wed, Thu], start: "22:00", end: "06:00"}], freezes: [{from: "2025-02-01", to: "2025-02-02T12:00"}]}]
  fastUndoRevisions: 1
  steps: [{replicas: 1, maxUnavailable: 1, approval: true, checks: [{name: errors, gate: ok, args: {a: 1}}]}]
edit: {attempt: {skipsSteps: true}, checks: [{name: errors, hash: a, state: a, passed: true, nextTime: "2025-01-01T00:05:00Z"}],
  history: [{id: a, revision: gone, ending: Completed, startTime: "2025-01-01T00:00:00Z", approvals: [{step: 1, by: a, all: true}]}]}`,
	// Found by fuzzing: a negative step was used as an index.
	fuzzedClusters + `
spec: {workload: ` + fuzzedDeployment + `, steps: [{replicas: 1, approval: true}]}
edit: {attempt: {step: -1}, hooks: [{event: BeforeUpgrade, hash: a, next: -1}]}`,
	// Found by fuzzing: with two rows for one cluster, a hook's result had no run.
	strings.Replace(productSeed, "{surplus: 1", "{name: us, surplus: 1", 1),
}

// manyPods matches a number that would keep the simulator busy, as a count of pods.
var manyPods = regexp.MustCompile(`:\d{4,}[,}]|\d{4}%`)

// FuzzSpec delivers a spec, starts a rollout, edits the status in its course, and finalizes.
func FuzzSpec(f *testing.F) {
	type input struct {
		Spec     rollout.Spec      `json:"spec"`
		Clusters []rollout.Cluster `json:"clusters"`
		// Edit is decoded over the status.
		Edit json.RawMessage `json:"edit,omitempty"`
	}
	gates := map[string]rollout.Gate{"ok": rollout.GateFunc(func(context.Context, rollout.GateRequest) (rollout.GateResult, error) {
		return rollout.GateResult{Verdict: rollout.Pass}, nil
	})}
	fuzzing.Run(f, specSeeds, func(t *testing.T, in *input) {
		w := sim.New("eu", "us")
		w.Member("eu").InstallKind(routeKind, true)
		w.Member("us").InstallKind(routeKind, true)
		r := &rollout.Reconciler{Hub: w.Hub(), Fleet: w, Gates: gates, Options: backend.Options{Clock: w.Clock()}}
		req := rollout.Request{Owner: backend.Owner{Namespace: "default", Name: "web", UID: "1"}, Spec: *in.Spec.DeepCopy(), Clusters: in.Clusters}

		previews, err := rollout.Preview(in.Spec, in.Clusters)
		if fuzzing.Refused(t, err) {
			if _, err := r.Reconcile(t.Context(), req); !fuzzing.Refused(t, err) || slices.ContainsFunc(w.Calls(), sim.Call.IsWrite) {
				t.Errorf("what Preview refuses gave %v, and the calls %v", err, w.Calls())
			}
			return
		}
		if in.Spec.Workload.Raw != nil {
			checkPreviews(t, previews, in.Clusters)
		}

		runPods := !manyPods.Match(fuzzing.JSON(t, []any{in.Spec.Workload, in.Spec.Workloads, in.Spec.Hooks, in.Spec.Objects, in.Spec.Overrides, in.Clusters, in.Edit}))
		passes := func(n int, pass func(context.Context, rollout.Request) (backend.Result[rollout.Status], error)) {
			for range n {
				before := fuzzing.JSON(t, req)
				res, err := pass(t.Context(), req)
				if !bytes.Equal(before, fuzzing.JSON(t, req)) {
					t.Fatalf("the request was modified, from %s", before)
				}
				req.Status = res.Status
				fuzzing.CheckConditions(t, req.Status.Conditions)
				t.Log(conditions.GetState(req.Status.Conditions, 0), err)
				if runPods {
					w.Advance(20 * time.Second)
				}
			}
		}
		passes(4, r.Reconcile)
		req.Spec.Workload.Raw = bytes.ReplaceAll(req.Spec.Workload.Raw, []byte("web:1"), []byte("web:2"))
		passes(3, r.Reconcile)
		if json.Unmarshal(in.Edit, &req.Status) == nil {
			passes(3, r.Reconcile)
		}
		passes(1, r.Finalize)
	})
}

// checkPreviews fails if a step gives a cluster more pods of one revision than its share,
// of the main workload.
func checkPreviews(t *testing.T, previews []rollout.StepPreview, clusters []rollout.Cluster) {
	t.Helper()
	for step, preview := range previews {
		if len(preview.Workloads) > 0 {
			preview.Clusters = preview.Workloads[0].Clusters
		}
		for i, c := range preview.Clusters {
			if c.Name != clusters[i].Name || min(c.Updated, c.Stable, c.Weight) < 0 || max(c.Updated, c.Stable) > clusters[i].Replicas || c.Weight > 100 {
				t.Errorf("step %d gives %+v to %+v", step+1, c, clusters[i])
			}
		}
	}
}

func TestAnOverrideMayNotAddALabelThatIsNoString(t *testing.T) {
	f := newFixture(t, 1)
	f.Spec.Objects = append(f.Spec.Objects, manifest(fuzzedService))
	f.Spec.Overrides = []rollout.Override{{
		Target:  &rollout.OverrideTarget{Kind: "Service", Name: "web"},
		Patches: []workload.Patch{{Patch: manifest(`{metadata: {labels: {team: a, version: 1}}}`)}},
	}}
	if _, err := rollout.Preview(f.Spec.Spec, f.Spec.Clusters); !fuzzing.Refused(t, err) || !strings.Contains(err.Error(), "metadata.labels") {
		t.Errorf("got %v, want an error about the labels", err)
	}
}
