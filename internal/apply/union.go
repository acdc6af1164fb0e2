package apply

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kubeconvoy/convoy/backend"
)

// An apply removes only fields that are ours alone. So when a manifest moves to another
// arm of a union, an old arm that the server defaulted, or that someone else wrote, would
// stay beside the new one, and the server would refuse the pair. Making the old arm ours
// first changes no value, and lets the one apply make the whole switch.

var handlers = []string{"exec", "httpGet", "tcpSocket", "grpc", "sleep"}

// excluded returns the keys of seen that cannot stand beside want, in the map called name.
func excluded(kind, name string, want, seen map[string]any) []string {
	var arms []string
	switch {
	case name == "strategy" || name == "updateStrategy":
		if want["type"] != nil && want["type"] != "RollingUpdate" && seen["rollingUpdate"] != nil {
			return []string{"rollingUpdate"}
		}
		if want["type"] == nil && want["rollingUpdate"] != nil && seen["type"] != "RollingUpdate" {
			return []string{"type"}
		}
	case strings.HasSuffix(name, "Probe") || name == "postStart" || name == "preStop":
		arms = handlers
	case name == "env":
		arms = []string{"value", "valueFrom"}
	case name == "volumes" || name == "valueFrom":
		arms = slices.DeleteFunc(slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(seen))), func(key string) bool { return key == "name" })
	case name == "spec" && kind == "PodDisruptionBudget":
		arms = []string{"minAvailable", "maxUnavailable"}
	case name == "spec" && kind == "Service" && want["type"] != "LoadBalancer" && want["type"] != nil && seen["loadBalancerSourceRanges"] != nil:
		return []string{"loadBalancerSourceRanges"}
	}
	if !slices.ContainsFunc(arms, func(arm string) bool { return want[arm] != nil }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(arms), func(arm string) bool { return want[arm] != nil || seen[arm] == nil })
}

// findOldArms adds to found the fields of seen, at path and below, that want excludes.
func findOldArms(kind, name string, want, seen any, path fieldpath.Path, found *fieldpath.Set) {
	below := func(element fieldpath.PathElement) fieldpath.Path { return append(slices.Clip(path), element) }
	switch want := want.(type) {
	case map[string]any:
		seen, _ := seen.(map[string]any)
		for _, key := range excluded(kind, name, want, seen) {
			found.Insert(below(fieldpath.PathElement{FieldName: &key}))
		}
		for key, value := range want {
			if seen[key] != nil {
				findOldArms(kind, key, value, seen[key], below(fieldpath.PathElement{FieldName: &key}), found)
			}
		}
	case []any:
		if !slices.Contains([]string{"containers", "initContainers", "volumes", "env"}, name) {
			return
		}
		seen, _ := seen.([]any)
		for _, item := range want {
			key := nameOf(item)
			if i := slices.IndexFunc(seen, func(other any) bool { return nameOf(other) == key }); i >= 0 {
				findOldArms(kind, name, item, seen[i], below(fieldpath.PathElement{Key: fieldpath.KeyByFields("name", key)}), found)
			}
		}
	}
}

func nameOf(item any) string {
	fields, _ := item.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// claimOldArms makes ours the fields of seen that want excludes. It returns the object's
// resourceVersion after that.
func (c *Cluster) claimOldArms(ctx context.Context, want, seen *unstructured.Unstructured) (string, error) {
	oldArms := fieldpath.NewSet()
	if slices.Contains([]string{"", "apps", "batch", "policy"}, want.GroupVersionKind().Group) {
		findOldArms(want.GetKind(), "", want.Object, seen.Object, nil, oldArms)
	}
	if oldArms.Empty() {
		return seen.GetResourceVersion(), nil
	}

	entries := seen.GetManagedFields()
	if !slices.ContainsFunc(entries, c.isOurs) {
		entries = append(entries, metav1.ManagedFieldsEntry{
			Manager: c.Options.FieldManager, Operation: metav1.ManagedFieldsOperationApply,
			APIVersion: want.GetAPIVersion(), FieldsType: "FieldsV1", FieldsV1: fieldsV1([]byte("{}")),
		})
	}
	changed := false
	for i, entry := range entries {
		before := fieldpath.NewSet()
		data, err := json.Marshal(entry.FieldsV1)
		if err == nil {
			err = before.FromJSON(bytes.NewReader(data))
		}
		if err != nil {
			return "", err
		}
		after := before.RecursiveDifference(oldArms)
		if c.isOurs(entry) {
			after = before.Union(oldArms.Difference(withParents(before)))
		}
		data, err = after.ToJSON()
		if err != nil {
			return "", err
		}
		entries[i].FieldsV1 = fieldsV1(data)
		changed = changed || !after.Equals(before)
	}
	if !changed {
		return seen.GetResourceVersion(), nil
	}
	patch := &unstructured.Unstructured{}
	patch.SetManagedFields(entries)
	reply, err := c.patchWithReply(ctx, backend.Updated, seen, patch)
	return reply.GetResourceVersion(), err
}

// withParents adds to a set all that is above its fields. An apply that drops the last of
// our fields in an arm removes the arm too, so such an arm needs no claiming.
func withParents(set *fieldpath.Set) *fieldpath.Set {
	all := fieldpath.NewSet()
	set.Iterate(func(path fieldpath.Path) {
		for i := range path {
			all.Insert(path[:i+1])
		}
	})
	return all
}

// fieldsV1 stands in for metav1.NewFieldsV1, which needs k8s.io v0.36.
func fieldsV1(data []byte) *metav1.FieldsV1 {
	fields := &metav1.FieldsV1{}
	_ = fields.UnmarshalJSON(data) // It only keeps the bytes.
	return fields
}
