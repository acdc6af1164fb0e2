package pool_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/fuzzing"
	"github.com/kubeconvoy/convoy/pool"
)

const fuzzedWorkload = `
spec:
  workload:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, labels: {a: b}, annotations: {a: b}}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: web}]
          tolerations: [{operator: Exists}]
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: site, operator: Exists}]}]}}}
`

var specSeeds = []string{
	fuzzedWorkload + `
  replicas: 10
  ordered: false
  overflow: {afterSeconds: 1, forSeconds: 60}
  maxConcurrentPools: 2
  pools:
  - {name: a, replicas: 2, nodeSelectorTerm: {matchExpressions: [{key: site, operator: In, values: [a]}]}}
  - {name: b, replicas: 25%, tolerations: [{key: edge, operator: Equal, value: b, effect: NoSchedule}]}
  - {name: c, weight: 2, minReplicas: 1, maxReplicas: 50%}
  - {name: d, autoscaled: true, replicas: 1}
  - {name: e}`,
	fuzzedWorkload + `
  poolLabel: example.com/pool
  revisionHistoryLimit: 1
  adopt: true
  approveRestore: true
  drift: {reportOnly: true, ignore: [{kind: Deployment, jsonPointers: [/spec/minReadySeconds]}]}
  windows: [{pools: [a], timeZone: Europe/Paris, weekly: [{days: [Wed, Thu], start: "22:00", end: "06:00"}], freezes: [{from: "2025-02-01", to: "2025-02-02T12:00"}]}]
  deletionPolicy: Orphan
  pools: [{name: a, patches: [{patch: {spec: {replicas: 1, template: {spec: {containers: [{name: web, image: "web:{{pool}}"}]}}}}}]}]
  fromNodes:
    label: site
    nodeSelector: {matchExpressions: [{key: site, operator: NotIn, values: [c]}]}
    gracePeriodSeconds: 5
    patches: [{type: JSON, operations: [{op: add, path: /metadata/labels/site, value: "{{pool}}"}]}]`, `
spec:
  workload:
    apiVersion: apps/v1
    kind: StatefulSet
    spec:
      selector: {matchLabels: {app: db}}
      updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
      template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
  replicas: 3
  fromNodes: {label: site, maxReplicas: 2}
status:
  decision: 2
  workloadAPIVersion: apps/v1
  workloadKind: StatefulSet
  currentRevision: old
  updateRevision: old
  pools:
  - {name: a, workload: web-a, wanted: 2, hash: old, updating: true, growing: true, fullUntil: "2025-01-01T00:01:00Z"}
  - {name: gone, workload: web-gone, wanted: 1, derived: true, removing: false, missingSince: "2025-01-01T00:00:00Z"}`,
	// Found by fuzzing: a preview waited for ever for a window.
	fuzzedWorkload + `
  pools: [{name: a}]
  windows: [{timeZone: UTC, weekly: [{days: [Wed], start: "22:00", end: "23:00"}]}]`,
	// Found by fuzzing: the workload had no name.
	`spec: {pools: [{name: a}], workload: {apiVersion: apps/v1, kind: Deployment, metadata: 1,
	  spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}}}`,
}

func FuzzSpec(f *testing.F) {
	type input struct {
		Spec   pool.Spec   `json:"spec"`
		Status pool.Status `json:"status"`
	}
	fuzzing.Run(f, specSeeds, func(t *testing.T, in *input) {
		// Its clock stands still, since a spec may ask for any number of pods.
		fx := newFixture(t, "a", "b")
		fx.unguarded = true
		checkPreview(t, &pool.Set{Owner: fx.owner, Spec: in.Spec}, []corev1.Node{*node("a"), *node("b")})

		valid, status := len(in.Spec.Validate(nil)) == 0, in.Status
		fx.World.ResetCalls()
		for range 3 {
			res, err := fx.r.Reconcile(t.Context(), pool.Request{Owner: fx.owner, Spec: in.Spec, Status: status})
			status = res.Status
			fuzzing.CheckConditions(t, status.Conditions)
			if !valid && (!fuzzing.Refused(t, err) || slices.ContainsFunc(fx.World.Calls(), sim.Call.IsWrite)) {
				t.Fatalf("an invalid spec gave %v, and the writes %v", err, fx.writes())
			}
		}
	})
}

// checkPreview fails unless the pools share out the total, and render as previewed.
func checkPreview(t *testing.T, set *pool.Set, nodes []corev1.Node) {
	t.Helper()
	targets, err := pool.Next(set.Spec, nodes)
	if err != nil {
		// Whether derived pools can hold the total depends on the nodes.
		if set.Spec.FromNodes == nil && len(set.Spec.Validate(nil)) == 0 {
			t.Fatalf("a valid spec has no targets: %v", err)
		}
		t.Log(err)
		return
	}
	previews, err := set.Preview(nodes)
	if fuzzing.Refused(t, err) {
		return
	}
	var sum int64
	for i, preview := range previews {
		obj, err := set.Render(targets[i])
		if err != nil || obj.GetName() != preview.Workload || obj.GetNamespace() != set.Owner.Namespace || preview.Replicas < 0 || preview.Step < 1 {
			t.Fatalf("%+v renders as %v, %v", preview, obj, err)
		}
		if !preview.Autoscaled {
			sum += int64(preview.Replicas)
		}
	}
	if total := set.Spec.Replicas; total != nil && len(previews) > 0 && sum != int64(*total) {
		t.Errorf("%+v do not add up to %d", previews, *total)
	}
}

func TestALabelThatIsNoStringIsRefusedAndCostsNoOtherLabel(t *testing.T) {
	inTemplate, inPatch := newFixture(t, "a"), newFixture(t, "a")
	inTemplate.edit(`"kind"`, `"metadata":{"labels":{"team":"a","version":1}},"kind"`)
	inPatch.Spec.Pools[0].Patches = []workload.Patch{{Patch: raw(`{metadata: {labels: {team: a, version: 1}}}`)}}
	for _, f := range []*fixture{inTemplate, inPatch} {
		_, err := (&pool.Set{Owner: f.owner, Spec: f.Spec.Spec}).Preview(nil)
		if !fuzzing.Refused(t, err) || !strings.Contains(err.Error(), "metadata.labels") {
			t.Errorf("got %v, want an error about the labels", err)
		}
	}
}
