package schedule_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/schedule"
)

func fromYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestFit(t *testing.T) {
	const (
		status = `status: {allocatable: {cpu: 2500m, memory: 8Gi, pods: 10}, conditions: [{type: Ready, status: "True"}]}`
		plain  = `[{metadata: {name: n1, labels: {disk: ssd}}, ` + status + `}, {metadata: {name: n2}, ` + status + `}]`
		oneCPU = `containers: [{resources: {requests: {cpu: 1}}}]`
	)
	for name, tc := range map[string]struct {
		spec, nodes, pods, surge string
		want                     int32
	}{
		"node by node, not by the sum": {spec: oneCPU, want: 4},
		"pod slots":                    {spec: `containers: [{}]`, want: 20},
		"a limit stands for a request": {spec: `containers: [{resources: {limits: {memory: 3Gi}}}]`, want: 4},
		"an init container":            {spec: oneCPU + `, initContainers: [{resources: {requests: {cpu: 2}}}]`, want: 2},
		"a resource that no node has":  {spec: `containers: [{resources: {limits: {example.com/gpu: 1}}}]`},
		"a node selector":              {spec: oneCPU + `, nodeSelector: {disk: ssd}`, want: 2},
		"a host port":                  {spec: `containers: [{ports: [{containerPort: 1, hostPort: 80}]}]`, want: 2},
		"others' pods":                 {spec: oneCPU, pods: `[{spec: {nodeName: n1, ` + oneCPU + `}}]`, want: 3},
		"its own pods":                 {spec: oneCPU, pods: `[{metadata: {labels: {app: web}}, spec: {nodeName: n1, ` + oneCPU + `}}]`, want: 4},
		"finished pods":                {spec: oneCPU, pods: `[{spec: {nodeName: n1, ` + oneCPU + `}, status: {phase: Failed}}]`, want: 4},
		"a node that is not ready":     {spec: oneCPU, nodes: `[{status: {allocatable: {cpu: 4, pods: 10}}}]`},
		"a taint":                      {spec: oneCPU, nodes: `[{spec: {taints: [{key: k, effect: NoSchedule}]}, ` + status + `}]`},
		"a tolerated taint":            {spec: oneCPU + `, tolerations: [{operator: Exists}]`, nodes: `[{spec: {taints: [{key: k, effect: NoSchedule}]}, ` + status + `}]`, want: 2},
		"a cordon keeps what is there": {spec: oneCPU, nodes: `[{metadata: {name: n1}, spec: {unschedulable: true}, ` + status + `}]`, pods: `[{metadata: {labels: {app: web}}, spec: {nodeName: n1}}]`, want: 1},
		"a surge in percent":           {spec: `containers: [{}]`, surge: "25%", want: 16},
		"a surge beyond the room":      {spec: oneCPU, surge: "5"},
	} {
		t.Run(name, func(t *testing.T) {
			req := schedule.FitRequest{
				Template: fromYAML[corev1.PodTemplateSpec](t, "spec: {"+tc.spec+"}"), Selector: labels.Set{"app": "web"}.AsSelector(),
				Nodes: fromYAML[[]corev1.Node](t, plain), Pods: fromYAML[[]corev1.Pod](t, tc.pods),
			}
			if tc.nodes != "" {
				req.Nodes = fromYAML[[]corev1.Node](t, tc.nodes)
			}
			if tc.surge != "" {
				req.Surge = intstr.Parse(tc.surge)
			}
			if got, err := schedule.Fit(req); got != tc.want || err != nil {
				t.Errorf("got %d and the error %v, want %d", got, err, tc.want)
			}
		})
	}
	if _, err := schedule.Fit(schedule.FitRequest{Surge: intstr.FromString("many")}); err == nil {
		t.Error("a surge that is no amount was accepted")
	}
}
