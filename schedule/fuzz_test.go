package schedule_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/internal/fuzzing"
	"github.com/kubeconvoy/convoy/schedule"
)

func FuzzReadManifests(f *testing.F) {
	const object = `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"a":"hunter2"}}`
	for _, seed := range []string{
		deployment + object,
		object + "\n" + object + "[" + object + "]",
		"\ufeff%YAML 1.1\r\n--- # a\r\n" + object + "\r\n...\r\n",
		"\xff\xfe{\x00}\x00",
		"kind: List\nitems:\n- &a {apiVersion: v1, kind: A, metadata: {name: a}, n: [1.5, 0x10, 1e3, ~, !!binary YQ==]}\n- <<: *a\n  b: |\n    hunter2\n",
		"apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  annotations: {helm.sh/hook: test}\n",
		"a: !!int hunter2", "a: *hunter2", "? [hunter2]\n: b", "~: hunter2", "a: .nan", "--- hunter2",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := slices.Clone(data)
		objects, err := schedule.ReadManifests(schedule.File{Name: "all.yaml", Data: data})
		if !bytes.Equal(before, data) {
			t.Errorf("the input was modified, to %q", data)
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "all.yaml") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error must name the file, and quote nothing: %v", err)
			}
			return
		}
		for _, obj := range objects {
			stored := fuzzing.JSON(t, obj.Object)
			again, err := schedule.ReadManifests(schedule.File{Data: stored})
			if err != nil || len(again) != 1 || again[0].GetName() != obj.GetName() || again[0].GroupVersionKind() != obj.GroupVersionKind() {
				t.Errorf("%s reads back as %v, %v", stored, again, err)
			}
		}
	})
}

const fuzzedClusters = `
clusters:
- {name: c1, region: eu, labels: {zone: a}, capabilities: [gpu], weight: 50, identity: first}
- {name: c2, region: eu, labels: {zone: b}, capabilities: [gpu], unschedulable: false}
- {name: c3, region: eu, labels: {zone: b}, weight: 0}
- {name: c4, region: us, labels: {zone: c}, capabilities: [gpu], taints: [{key: new, value: a, effect: NoSchedule}]}
manifests:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}
`

var specSeeds = []string{
	fuzzedClusters + `
spec:
  placement:
    regions: [{name: eu, clusters: 2}, {name: us}]
    capabilities: [gpu]
    tolerations: [{key: new, operator: Equal, value: a, effect: NoSchedule}]
    spread: {label: zone, maxSkew: 1}
  chart: {repository: "https://charts.invalid", name: web, version: 1.x}
  values: {a: {b: null}}
  replicas: {total: 10, minPerCluster: 1, maxPerCluster: 6}`,
	fuzzedClusters + `- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
spec:
  placement: {names: [c3], selector: {matchLabels: {zone: a}, matchExpressions: [{key: zone, operator: In, values: [a, b]}]}}
  chart: {name: web}
  workload: {kind: Deployment, name: web}
status:
  decision: 2
  identities: [first]
  rebalanced: a
  installation: {clusters: [c1, c2], chart: {name: web}, pin: {version: 1.0.0}, secret: web-old, digest: "sha256:00"}`,
	`
clusters:
- {name: c1, region: eu, status: {health: Unreachable, since: "2024-12-31T23:00:00Z", message: a}}
- {name: c2, region: eu, room: 4, full: true, status: {health: Healthy, since: "2024-12-31T23:00:00Z"}}
- {name: c3, region: eu, room: 9, taints: [{key: maintenance, effect: NoExecute, timeAdded: "2024-12-31T23:59:00Z"}]}
manifests:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}
spec:
  placement:
    regions: [{name: eu, clusters: 2, minClusters: 1}]
    failover: {afterSeconds: 60, returnAfterSeconds: 60, maxDownPercent: 50}
    tolerations: [{key: maintenance, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]
  chart: {name: web}
  replicas: {total: 6, byRoom: true, overflow: {afterSeconds: 1, forSeconds: 60}}
status:
  installation: {clusters: [c1, c2], chart: {name: web}}
  records: [{name: c1, failedOver: true, replacement: c3}, {name: c2, fullUntil: "2025-01-01T00:01:00Z", taintedSince: "2024-12-31T23:00:00Z"}]
  moves: [{reason: FailedOver, message: a, time: "2024-12-31T23:01:00Z"}]`,
}

func FuzzSpec(f *testing.F) {
	type input struct {
		Spec      schedule.Spec      `json:"spec"`
		Status    schedule.Status    `json:"status"`
		Clusters  []schedule.Cluster `json:"clusters"`
		Manifests []any              `json:"manifests"`
	}
	fuzzing.Run(f, specSeeds, func(t *testing.T, in *input) {
		checkSelection(t, schedule.SelectRequest{Application: "web", Placement: in.Spec.Placement, Clusters: in.Clusters})

		fx := newFixture(t, sim.New())
		fx.manifests = string(fuzzing.JSON(t, in.Manifests)) + "\n---\n"
		res, err := fx.scheduler.Schedule(t.Context(), schedule.Request{Owner: fx.owner, Spec: in.Spec, Status: in.Status, Clusters: in.Clusters})
		fuzzing.CheckConditions(t, res.Status.Conditions)
		if errs := in.Spec.Validate(nil); len(errs) > 0 && (!errors.Is(err, backend.ErrTerminal) || len(res.Changes) > 0) {
			t.Fatalf("%v, but the pass gave %v and made the changes %v", errs, err, res.Changes)
		}
		if err != nil {
			t.Log(err)
			return
		}
		var sum int64
		for _, c := range res.Status.Capacity.Clusters {
			if sum += int64(c.Replicas); c.Replicas < 0 || !slices.Contains(res.Status.Installation.Clusters, c.Name) {
				t.Errorf("the capacity %+v, with the clusters %v", c, res.Status.Installation.Clusters)
			}
		}
		if r := in.Spec.Replicas; r != nil && sum != int64(r.Total) {
			t.Errorf("%+v does not add up to %d", res.Status.Capacity, r.Total)
		}
		if _, err := fx.scheduler.Load(t.Context(), fx.owner, res.Status.Installation); err != nil {
			t.Error(err)
		}
	})
}

// checkSelection fails if a choice depends on the clusters' order, or does not last.
func checkSelection(t *testing.T, req schedule.SelectRequest) {
	t.Helper()
	first, err := schedule.Select(req)
	if (err == nil) == (len(first.Clusters) == 0) {
		t.Fatalf("chose %v, with the error %v", first.Clusters, err)
	}
	if err != nil {
		return
	}
	req.Clusters = slices.Clone(req.Clusters)
	slices.Reverse(req.Clusters)
	for _, req.Previous = range [][]string{nil, slices.Concat(first.Clusters, first.Identities)} {
		if again := choose(t, req); !slices.Equal(first.Clusters, again) {
			t.Errorf("chose %v, but in reverse, after %v, %v", first.Clusters, req.Previous, again)
		}
	}
}
