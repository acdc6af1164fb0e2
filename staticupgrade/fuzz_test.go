package staticupgrade_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/internal/fuzzing"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

const fuzzedCluster = `
nodes:
- {metadata: {name: n1, labels: {role: edge}}, status: {conditions: [{type: Ready, status: "True"}]}}
- {metadata: {name: n2, labels: {role: edge}}, status: {conditions: [{type: Ready, status: "True"}]}}
pods:
- metadata: {name: proxy-n1, namespace: default, annotations: {kubernetes.io/config.mirror: a, kubernetes.io/config.source: file}}
  spec: {nodeName: n1, containers: [{name: proxy, image: "proxy:1"}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: proxy, restartCount: 0}]}
- metadata: {name: proxy-n2, namespace: default, annotations: {kubernetes.io/config.mirror: a, kubeconvoy.dev/static-pod-hash: old}}
  spec: {nodeName: n2, containers: [{name: proxy, image: "proxy:1"}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
`

var specSeeds = []string{
	fuzzedCluster + `spec: {manifest: proxy.yaml, template: {spec: {containers: [{name: proxy, image: "proxy:2"}]}}}`,
	fuzzedCluster + `
spec:
  manifest: proxy.yaml
  strategy: Rolling
  maxUnavailable: 50%
  readyTimeoutSeconds: 30
  soakSeconds: 5
  deadlineSeconds: 100
  nodeSelector: {matchLabels: {role: edge}, matchExpressions: [{key: role, operator: NotIn, values: [core]}]}
  paused: false
  adopt: true
  approveRestore: true
  windows: [{nodes: {matchLabels: {role: edge}}, timeZone: Europe/Paris, weekly: [{days: [Wed, Thu], start: "22:00", end: "06:00"}], freezes: [{from: "2025-02-01", to: "2025-02-02T12:00"}]}]
  template:
    apiVersion: v1
    kind: Pod
    metadata: {name: proxy, namespace: default, uid: a, labels: {app: proxy}, annotations: {kubernetes.io/config.hash: a, note: b}}
    spec:
      hostNetwork: true
      initContainers: [{name: init, image: init}]
      containers:
      - name: proxy
        image: proxy:1
        env: [{name: A, value: b}]
        ports: [{containerPort: 80}]
        resources: {limits: {cpu: 100m}}
        volumeMounts: [{name: etc, mountPath: /etc/proxy}]
      volumes: [{name: etc, hostPath: {path: /etc/proxy}}]`,
	fuzzedCluster + `
spec: {manifest: proxy.yaml, strategy: OnDemand, maxUnavailable: 2, template: {spec: {containers: [{name: proxy, image: "proxy:2"}]}}}
retry: a
stored:
  decision: 3
  hash: old
  podName: proxy
  podNamespace: default
  manifest: proxy.yaml
  nodes: [{name: n1, phase: Failed, attempt: a, reason: RolledBack}, {name: n2, phase: Upgrading, attempt: b, restarts: 1, startTime: "2025-01-01T00:00:00Z"}]`,
	// Found by fuzzing: a node that was given twice got two rows, and no plan was the last.
	strings.Replace(fuzzedCluster, "name: n1", "name: n2", 1) + `
spec: {manifest: proxy.yaml, template: {spec: {containers: [{name: proxy, image: "proxy:2"}]}}}
stored: {hash: old, podName: proxy, nodes: [{name: n2, phase: Upgrading, attempt: b, startTime: "2025-01-01T00:00:00Z"}]}`,
}

func FuzzSpec(f *testing.F) {
	type input struct {
		Spec   staticupgrade.Spec   `json:"spec"`
		Status staticupgrade.Status `json:"stored"` // As "status" it would be given pods' conditions.
		Retry  string               `json:"retry"`
		Nodes  []corev1.Node        `json:"nodes"`
		Pods   []corev1.Pod         `json:"pods"`
	}
	fuzzing.Run(f, specSeeds, func(t *testing.T, in *input) {
		target, err := staticupgrade.NewTarget(owner, in.Spec)
		if errs := in.Spec.Validate(nil); fuzzing.Refused(t, err) != (len(errs) > 0) {
			t.Fatalf("Validate says %v, and NewTarget %v", errs, err)
		}
		if err != nil {
			return
		}
		var pod corev1.Pod
		if err := json.Unmarshal(target.Manifest(), &pod); err != nil || pod.UID != "" || pod.Annotations[staticupgrade.HashAnnotation] != target.Hash() {
			t.Fatalf("%v, in the manifest %s", err, target.Manifest())
		}
		workerPod, err := target.WorkerPod(worker, "n1", "a")
		if err != nil {
			t.Fatal(err)
		}
		for _, meta := range []*metav1.ObjectMeta{&pod.ObjectMeta, &workerPod.ObjectMeta, &target.Payload().ObjectMeta} {
			if errs := apivalidation.ValidateObjectMeta(meta, true, apivalidation.NameIsDNSSubdomain, nil); len(errs) > 0 {
				t.Errorf("%s: %v", meta.Name, errs)
			}
		}

		req := staticupgrade.PlanRequest{
			Info: target.Inspect(in.Pods, in.Nodes), Status: in.Status, Commands: staticupgrade.Commands{Retry: in.Retry},
			Now: time.Date(2025, 1, 1, 0, 0, 10, 0, time.UTC),
		}
		for range 5 {
			plan := target.Plan(req)
			fuzzing.CheckConditions(t, plan.Status.Conditions)
			if s := plan.Status; s.UpdatedReadyNodes > min(s.UpdatedNodes, s.ReadyNodes) || max(s.UpdatedNodes, s.ReadyNodes) > s.TotalNodes {
				t.Fatalf("the counts do not add up: %+v", s)
			}
			if !plan.Decided {
				return
			}
			if len(plan.Start)+len(plan.Delete) > 0 {
				t.Fatalf("it acts on a decision that is not stored: %+v", plan)
			}
			req.Status = plan.Status
		}
		t.Errorf("it decides without end, though nothing changes: %+v", req.Status)
	})
}
