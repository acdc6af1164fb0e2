//go:build e2e

package sim_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
)

// comparedKinds has the API version of each kind.
var comparedKinds = map[string]string{
	"Pod": "v1", "ConfigMap": "v1", "Service": "v1", "PersistentVolumeClaim": "v1",
	"Deployment": "apps/v1", "ReplicaSet": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "ControllerRevision": "apps/v1",
	"Job": "batch/v1", "PodDisruptionBudget": "policy/v1",
}

// uncompared matches the fields that are left out. All others must be equal.
var uncompared = regexp.MustCompile(strings.Join([]string{
	// These differ between two runs on a real cluster too.
	`^\w+\.metadata\.(name|uid|resourceVersion|managedFields)`,
	`\.(creationTimestamp|message|last\w+Time)$`,
	`^ReplicaSet\.(metadata\.generation|status\.observedGeneration)`,
	// The scheduler and the kubelet are stand-ins on both sides.
	`^Pod\.spec\.nodeName`,
	`^Pod\.status\.(containerStatuses|startTime|qosClass|podIP|hostIP|conditions\[([^R]|R[^e]))`,
	// The simulator has no admission plug-ins, which add these.
	`^Pod\.spec\.(serviceAccount|priority|preemptionPolicy|tolerations|volumes\[kube-api-access|containers\[\w+\]\.volumeMounts)`,
	`^PersistentVolumeClaim\.metadata\.finalizers`,
	// The test bed has no volumes to bind.
	`^PersistentVolumeClaim\.status`,
	// A DaemonSet's count of its templates is deprecated, and not simulated.
	`deprecated\.daemonset\.template\.generation|pod-template-generation`,
	// The simulator keeps these in forms of its own.
	`^ControllerRevision\.data`,
	`^Pod\.spec\.affinity\.nodeAffinity.*matchFields`,
}, "|"))

// placeholders stand for values that have only to be present.
var placeholders = map[*regexp.Regexp]string{
	regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`): "UID",
	regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z`):                   "TIME",
	regexp.MustCompile(`\b10(\.\d+){3}\b`):                          "IP",
}

func (s *side) list(kind string) []unstructured.Unstructured {
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(comparedKinds[kind])
	list.SetKind(kind + "List")
	s.must(s.client.List(s.Context(), list, backend.ListOptions{Namespace: s.namespace, Live: true}))
	return slices.DeleteFunc(list.Items, func(obj unstructured.Unstructured) bool { return obj.GetName() == "kube-root-ca.crt" })
}

// state returns a sorted line for each compared field of each object, such as
//
//	web-(app:1) ReplicaSet.spec.replicas = 3
//
// where the template's image stands for its hash.
func (s *side) state() []string {
	var objects []unstructured.Unstructured
	for kind := range comparedKinds {
		objects = append(objects, s.list(kind)...)
	}
	hashes := hashReplacer(objects)
	var lines []string
	for _, obj := range objects {
		name := obj.GetName()
		if prefix := obj.GetGenerateName(); prefix != "" && obj.GetLabels()[appsv1.StatefulSetPodNameLabel] == "" {
			name = prefix + "*"
		}
		walk(obj.GetKind(), obj.Object, func(path string, value any) {
			// The simulator counts a Job's pods as they end, and needs no finalizer for that.
			if uncompared.MatchString(path) || value == batchv1.JobTrackingFinalizer {
				return
			}
			if s.noPodGeneration && path == "Pod.metadata.generation" {
				return
			}
			line := hashes.Replace(fmt.Sprintf("%s %s = %v", name, path, value))
			for pattern, placeholder := range placeholders {
				line = pattern.ReplaceAllString(line, placeholder)
			}
			lines = append(lines, line)
		})
	}
	slices.Sort(lines)
	return lines
}

var imagePattern = regexp.MustCompile(`"image":"([^"]+)"`)

func hashReplacer(objects []unstructured.Unstructured) *strings.Replacer {
	var pairs []string
	for _, obj := range objects {
		hash := obj.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]
		if obj.GetKind() == "ControllerRevision" {
			hash = obj.GetName()[strings.LastIndex(obj.GetName(), "-")+1:]
		}
		if hash != "" {
			data, _ := json.Marshal(obj.Object) // It was decoded from JSON.
			pairs = append(pairs, hash, "("+string(imagePattern.FindSubmatch(data)[1])+")")
		}
	}
	return strings.NewReplacer(pairs...)
}

// walk visits the leaves of a JSON value. It knows a list's items by their type or name.
func walk(path string, value any, visit func(path string, value any)) {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			walk(path+"."+key, item, visit)
		}
	case []any:
		for _, item := range v {
			fields, _ := item.(map[string]any)
			walk(fmt.Sprintf("%s[%v]", path, cmp.Or[any](fields["type"], fields["name"], "")), item, visit)
		}
	case nil:
	default:
		visit(path, value)
	}
}
