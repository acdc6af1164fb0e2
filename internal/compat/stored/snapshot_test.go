package stored_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
)

// A snapshot is all that is stored at one moment.
type snapshot struct {
	Time      time.Time   `json:"time"`
	Resources []*resource `json:"resources"`
	// Objects are by cluster.
	Objects map[string][]*unstructured.Unstructured `json:"objects"`
	// Manifests are by node of the hub.
	Manifests map[string]string `json:"manifests,omitempty"`
	// Offers are the conditions that Convoy has put on mirror pods, by pod.
	Offers map[string]corev1.PodCondition `json:"offers,omitempty"`
}

// kinds are those that the scenarios lead to.
var kinds = []struct{ apiVersion, kind string }{
	{"v1", "ConfigMap"}, {"v1", "Secret"}, {"v1", "Service"}, {"policy/v1", "PodDisruptionBudget"},
	{"apps/v1", "ControllerRevision"}, {"apps/v1", "Deployment"}, {"apps/v1", "ReplicaSet"}, {"apps/v1", "StatefulSet"},
	{"batch/v1", "Job"}, {"v1", "Pod"}, {routeKind.GroupVersion().String(), routeKind.Kind},
	{"apps/v1", "DaemonSet"}, {"rollouts.kruise.io/v1beta1", "Rollout"},
}

func (f *fixture) snapshot() snapshot {
	f.t.Helper()
	s := snapshot{Time: f.world.Clock().Now(), Resources: f.resources, Objects: map[string][]*unstructured.Unstructured{}, Manifests: map[string]string{}}
	for name, cluster := range f.clusters {
		for _, k := range kinds {
			list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": k.apiVersion, "kind": k.kind + "List"}}
			f.must(cluster.Admin().List(f.t.Context(), list, backend.ListOptions{}))
			for _, obj := range list.Items {
				// A kubelet makes mirror pods from the manifests.
				if obj.GetAnnotations()[corev1.MirrorPodAnnotationKey] == "" {
					obj.SetResourceVersion("")
					s.Objects[name] = append(s.Objects[name], &obj)
				}
			}
		}
	}
	for _, node := range nodes {
		if data := f.world.Hub().Manifest(node, manifestFile); data != nil {
			s.Manifests[node] = string(data)
		}
	}
	s.Offers = f.offers()
	return s
}

func (f *fixture) offers() map[string]corev1.PodCondition {
	var pods corev1.PodList
	f.must(f.world.Hub().Admin().List(f.t.Context(), &pods, backend.ListOptions{}))
	offers := map[string]corev1.PodCondition{}
	for _, pod := range pods.Items {
		for _, condition := range pod.Status.Conditions {
			if strings.HasPrefix(string(condition.Type), "kubeconvoy.dev/") {
				offers[pod.Name] = condition
			}
		}
	}
	return offers
}

// restore puts a snapshot in a new fixture. A server chooses UIDs, so each is
// replaced wherever it is mentioned, and an object waits for those that it mentions.
func (f *fixture) restore(s snapshot) {
	f.t.Helper()
	for node, data := range s.Manifests {
		f.world.Hub().WriteManifest(node, manifestFile, []byte(data))
	}
	f.world.Advance(s.Time.Sub(f.world.Clock().Now()))

	for name, offer := range s.Offers {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
		patch := fmt.Appendf(nil, `[{"op": "add", "path": "/status/conditions/-", "value": %s}]`, f.encode(offer))
		f.must(f.world.Hub().Admin().Patch(f.t.Context(), pod, types.JSONPatchType, patch, backend.PatchOptions{Status: true}))
	}

	uids := uidMap{}
	for _, cluster := range slices.Sorted(maps.Keys(s.Objects)) {
		for pending := slices.Clone(s.Objects[cluster]); len(pending) > 0; {
			i := slices.IndexFunc(pending, func(obj *unstructured.Unstructured) bool { return !f.mentions(obj, pending) })
			if i < 0 {
				f.t.Fatalf("objects in %s mention each other's UIDs", cluster)
			}
			f.restoreObject(f.clusters[cluster].Admin(), pending[i], uids)
			pending = slices.Delete(pending, i, i+1)
		}
	}
	f.must(json.Unmarshal(uids.replace(f.encode(s.Resources)), &f.resources))
}

func (f *fixture) restoreObject(c backend.ClusterClient, recorded *unstructured.Unstructured, uids uidMap) {
	f.t.Helper()
	obj := &unstructured.Unstructured{}
	f.must(obj.UnmarshalJSON(uids.replace(f.encode(recorded))))
	if obj.GetKind() == "Job" { // The server derives these from the UID.
		unstructured.RemoveNestedField(obj.Object, "spec", "selector")
		for _, label := range []string{"controller-uid", "batch.kubernetes.io/controller-uid"} {
			unstructured.RemoveNestedField(obj.Object, "metadata", "labels", label)
			unstructured.RemoveNestedField(obj.Object, "spec", "template", "metadata", "labels", label)
		}
	}
	status, managers := obj.Object["status"], obj.GetManagedFields()
	f.must(c.Create(f.t.Context(), obj, backend.CreateOptions{}))
	uids[recorded.GetUID()] = obj.GetUID()

	// Creating drops the status, and takes every field from its manager.
	if status != nil {
		f.must(c.Patch(f.t.Context(), obj, types.MergePatchType, f.encode(map[string]any{"status": status}), backend.PatchOptions{Status: true}))
	}
	if managers != nil {
		f.must(c.Patch(f.t.Context(), obj, types.MergePatchType, f.encode(map[string]any{"metadata": map[string]any{"managedFields": managers}}), backend.PatchOptions{}))
	}
}

// mentions reports whether obj holds the UID of one of the others.
func (f *fixture) mentions(obj *unstructured.Unstructured, others []*unstructured.Unstructured) bool {
	data := f.encode(obj)
	return slices.ContainsFunc(others, func(other *unstructured.Unstructured) bool {
		return other != obj && bytes.Contains(data, []byte(other.GetUID()))
	})
}

func (f *fixture) encode(v any) []byte {
	f.t.Helper()
	data, err := json.Marshal(v)
	f.must(err)
	return data
}

// A uidMap leads from recorded UIDs to those of the restored objects.
type uidMap map[types.UID]types.UID

func (m uidMap) replace(data []byte) []byte {
	var pairs []string
	for recorded, restored := range m {
		pairs = append(pairs, string(recorded), string(restored))
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(data)))
}
