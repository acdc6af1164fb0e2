package stored_test

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// A scenario is a piece of work in two halves, with a snapshot between them.
type scenario struct {
	// begin does the first half. It runs only to record.
	begin func(*fixture)
	// prepare sets up what a snapshot does not hold, such as nodes. It runs first in
	// both halves, and may be nil.
	prepare func(*fixture)
	// proceed does what a person must for the work to go on. It may be nil.
	proceed func(*fixture)
	// starts counts, by image, the pods that the second half needs. One more is a
	// restart or a second run.
	starts map[string]int
}

// scenarios are by the name of their snapshots.
var scenarios = map[string]scenario{
	"rollout-canary":       {begin: beginCanary, proceed: approve, starts: map[string]int{"web:2": 4}},
	"rollout-bluegreen":    {begin: beginBlueGreen, proceed: approve, starts: map[string]int{"web:2": 4}},
	"rollout-traffic":      {begin: beginTraffic, proceed: approve, starts: map[string]int{"web:2": 6}},
	"rollout-statefulset":  {begin: beginStatefulSet, proceed: approve, starts: map[string]int{"web:2": 2}},
	"rollout-job":          {begin: beginJob},
	"pool":                 {begin: beginPools, starts: map[string]int{"web:2": 1}},
	"clusterops":           {begin: beginOperations, starts: map[string]int{"queued:1": 1}},
	"schedule":             {begin: beginRelease},
	"staticupgrade":        {begin: beginUpgrade, starts: map[string]int{"proxy:2": 1, "worker:1": 1}},
	"staticupgrade-failed": {begin: beginFailedUpgrade, proceed: retryNode, starts: map[string]int{"proxy:2": 3, "worker:1": 3}},

	"rollout-daemonset":      {begin: beginDaemonSet, proceed: approve, starts: map[string]int{"web:2": 3}},
	"rollout-kruise":         {begin: beginKruise, proceed: approve, starts: map[string]int{"web:2": 2}},
	"pool-from-nodes":        {prepare: labelSites, begin: beginPoolsFromNodes, starts: map[string]int{"web:2": 1}},
	"staticupgrade-ondemand": {begin: beginOffer, proceed: askForUpgrades, starts: map[string]int{"proxy:2": 3, "worker:1": 3}},

	"rollout-product":      {begin: beginProduct, proceed: approve, starts: map[string]int{"web:2": 4, "worker:2": 2, "smoke:2": 2}},
	"rollout-analysis":     {begin: beginAnalysis, starts: map[string]int{"web:2": 4}},
	"release-failover":     {begin: beginFailover, proceed: returnCluster, starts: map[string]int{"web:1": 2, "migrate:1": 1}},
	"release-packed":       {begin: beginLargeChart},
	"waves":                {begin: beginWaves, proceed: approve},
	"clusterops-retry":     {begin: beginRetriedOperation, starts: map[string]int{"mended:1": 1}},
	"pool-window":          {begin: beginPoolWindow, starts: map[string]int{"web:2": 1}},
	"staticupgrade-window": {begin: beginUpgradeWindow, starts: map[string]int{"proxy:2": 3, "worker:1": 3}},
}

const (
	service  = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`
	settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {hosts.yml: "all: {}"}}`
	secret   = `{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {ssh-privatekey: bm90IGEga2V5}}`
)

func workload(kind, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: %q}]}}}}`, kind, image)
}

// rollOut delivers web:1, and takes web:2 as far as its first approval.
func rollOut(f *fixture, kind, rest string) {
	f.put("Rollout", "web", "workload: "+workload(kind, "web:1")+rest)
	f.finish()
	f.untilReason(f.put("Rollout", "web", "workload: "+workload(kind, "web:2")+rest), rollout.ReasonAwaitingApproval)
	f.world.Advance(time.Minute) // For the pods that were replaced to go.
}

func approve(f *fixture) {
	r := f.get("web")
	attempt := statusOf[struct{ Attempt rollout.Attempt }](f, r).Attempt
	r.Annotations = map[string]string{rollout.ApproveAnnotation: attempt.Approval}
}

func beginCanary(f *fixture) {
	rollOut(f, "Deployment", `
objects: [`+service+`, `+settings+`, `+secret+`]
overrides:
- clusters: {names: [us]}
  patches: [{patch: {spec: {minReadySeconds: 1}}}]
disruptionBudget: {maxUnavailable: 2}
steps: [{replicas: 50%, soakSeconds: 5, approval: true}]`)
}

func beginBlueGreen(f *fixture) {
	rollOut(f, "Deployment", `
objects: [`+service+`]
blueGreen: {activeService: web, scaleDownDelaySeconds: 5}
steps: [{replicas: 100%, approval: true}]`)
}

func beginTraffic(f *fixture) {
	rollOut(f, "Deployment", `
objects:
- `+service+`
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}}
traffic: {httpRoute: web, service: web}
steps: [{replicas: 50%, weight: 10, approval: true}]`)
}

func beginStatefulSet(f *fixture) {
	rollOut(f, "StatefulSet", `
ordinals: {blockSize: 10}
steps: [{replicas: 50%, approval: true}]`)
}

func beginDaemonSet(f *fixture) {
	rollOut(f, "DaemonSet", `
steps: [{replicas: 1, approval: true}]`)
}

func beginJob(f *fixture) {
	f.put("Rollout", "migrate", `
workload: {apiVersion: batch/v1, kind: Job, metadata: {name: migrate},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1"}]}}}}`)
	f.until(func() bool { return f.ready("migrate:1") > 0 })
}

// beginPools leaves one pool updated, one updating and one waiting.
func beginPools(f *fixture) {
	const rest = `
replicas: 3
maxConcurrentPools: 1
pools:
- name: east
  nodeSelectorTerm: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}
  patches: [{patch: {metadata: {labels: {tier: edge}}}}]
- {name: north, tolerations: [{key: edge, operator: Exists}]}
- {name: west, replicas: 1}`
	updateOnePool(f, rest)
}

func updateOnePool(f *fixture, rest string) {
	f.put("Pools", "web", "workload: "+workload("Deployment", "web:1")+rest)
	f.finish()
	f.put("Pools", "web", "workload: "+workload("Deployment", "web:2")+rest)
	f.until(func() bool { return f.ready("web:2") == 1 })
	f.world.Advance(2 * time.Second)
}

func labelSites(f *fixture) {
	for _, name := range nodes {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		patch := fmt.Appendf(nil, `{"metadata": {"labels": {"site": "at-%s"}}}`, name)
		f.must(f.world.Hub().Admin().Patch(f.t.Context(), node, types.MergePatchType, patch, backend.PatchOptions{}))
	}
}

// beginPoolsFromNodes leaves one pool updated, one updating and one waiting.
func beginPoolsFromNodes(f *fixture) {
	const rest = `
replicas: 3
maxConcurrentPools: 1
fromNodes:
  label: site
  patches: [{patch: {metadata: {labels: {site: "{{pool}}"}}}}]`
	updateOnePool(f, rest)
}

// beginOperations leaves one ended, one running, and two queued, of which the
// last has the spec and run key of the first.
func beginOperations(f *fixture) {
	f.create(settings)
	f.create(secret)
	put := func(name, image string) *resource {
		defer f.world.Advance(time.Second)
		return f.put("Operation", name, fmt.Sprintf(`{cluster: prod, image: "%[1]s:1", runKey: %[1]s,
  preHooks: [{shell: "true"}], action: {command: upgrade, args: [--all]},
  inputs: {inventory: {configMap: settings}, sshKey: {secret: key}}}`, image))
	}
	put("ended", "ended")
	put("running", "running")
	queued := put("queued", "queued")
	f.until(func() bool { return f.ready("running:1") == 1 })
	put("repeated", "ended")
	f.untilReason(queued, clusterops.ReasonQueued)
}

func beginRelease(f *fixture) {
	f.put("Release", "web", `
chart: {name: web}
placement: {regions: [{name: eu, clusters: 2}], capabilities: [gpu]}
replicas: {total: 7, minPerCluster: 1}
clusters:
  c1: {region: eu, capabilities: [gpu], weight: 200}
  c2: {region: eu, capabilities: [gpu], identity: old-c2}
  c3: {region: eu, capabilities: [gpu]}
  c4: {region: eu, unschedulable: true}`)
	f.finish()
}

func putStaticPod(f *fixture, rest string) *resource {
	for _, node := range nodes {
		f.world.Hub().WriteManifest(node, manifestFile, []byte(`{apiVersion: v1, kind: Pod, metadata: {name: proxy}, spec: {containers: [{name: proxy, image: "proxy:1"}]}}`))
	}
	f.world.Advance(time.Minute)
	return f.put("StaticPod", "proxy", `{manifest: `+manifestFile+`, readyTimeoutSeconds: 20, soakSeconds: 10,
  template: {spec: {containers: [{name: proxy, image: "proxy:2"}]}}, `+rest+`}`)
}

// beginUpgrade leaves one node upgraded, one soaking and one waiting.
func beginUpgrade(f *fixture) {
	putStaticPod(f, "")
	f.until(func() bool { return f.ready("proxy:2") == 2 })
}

// beginFailedUpgrade leaves one node rolled back, and the others held.
func beginFailedUpgrade(f *fixture) {
	f.world.CrashImage("proxy:2")
	r := putStaticPod(f, "")
	f.until(func() bool { return failedAttempt(f, r) != "" })
}

// beginOffer leaves every node with an offer that nobody has taken.
func beginOffer(f *fixture) {
	putStaticPod(f, "strategy: OnDemand")
	f.finish()
}

func askForUpgrades(f *fixture) {
	hash := statusOf[staticupgrade.Status](f, f.get("proxy")).Hash
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"kubeconvoy.dev/upgrade": %q}}}`, hash)
	for _, node := range nodes {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "proxy-" + node}}
		f.must(f.world.Hub().Admin().Patch(f.t.Context(), pod, types.MergePatchType, patch, backend.PatchOptions{}))
	}
	f.until(func() bool { return f.ready("proxy:2") == len(nodes) })
}

func retryNode(f *fixture) {
	r := f.get("proxy")
	r.Annotations = map[string]string{staticupgrade.RetryAnnotation: failedAttempt(f, r)}
}

func failedAttempt(f *fixture, r *resource) string {
	rows := statusOf[staticupgrade.Status](f, r).Nodes
	if i := slices.IndexFunc(rows, func(n staticupgrade.NodeStatus) bool { return n.Phase == staticupgrade.Failed }); i >= 0 {
		return rows[i].Attempt
	}
	return ""
}
