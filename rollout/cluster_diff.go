package rollout

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

func differenceOf(action backend.Action, obj *unstructured.Unstructured) ObjectDifference {
	return ObjectDifference{Action: action, Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// getIfServed returns nil for an object that is missing, or whose kind is.
func (c *comparison) getIfServed(ctx context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	live, err := c.Get(ctx, like)
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	return live, err
}

// compare adds what would become of one of the spec's objects.
func (c *comparison) compare(ctx context.Context, rendered *unstructured.Unstructured) error {
	live, err := c.getIfServed(ctx, rendered)
	if err != nil {
		return err
	}
	isRun := apply.Annotation(rendered, JobOfAnnotation) != ""
	if isRun && (live != nil || manifest.Find(c.delivered, rendered) != nil && c.stable != nil) {
		return nil
	}
	d := differenceOf(backend.Updated, rendered)
	switch {
	case live == nil:
		d.Action = backend.Created
	case c.Owns(live):
	case c.spec.Adopt && live.GetLabels()[backend.OwnerLabel] == "":
		d.Action = backend.Adopted
	default:
		d.Refusal = "it exists, and is not this owner's"
		c.Objects = append(c.Objects, d)
		return nil
	}

	after, err := c.DryRun(ctx, c.asApplied(rendered, live))
	switch {
	case backend.IsUnreachable(err):
		return err
	case err != nil && manifest.Is(rendered, manifest.Secret): // An admission rule may quote the data.
		d.Refusal = fmt.Sprintf("the dry run was refused (%s)", apierrors.ReasonForError(err))
	case err != nil: // Without the cluster's name, so that clusters which refuse alike are one group.
		d.Refusal = clip.To(strings.Replace(err.Error(), " in cluster "+c.Name, "", 1), maxMessageBytes)
	case live != nil:
		d.Fields = compareFields("", userFields(live), userFields(after), manifest.Is(live, manifest.Secret))
		c.Restarts += restarts(live, after)
	}
	if d.Action != backend.Updated || d.Refusal != "" || len(d.Fields) > 0 {
		c.Objects = append(c.Objects, d)
	}
	return nil
}

// asApplied adds to a manifest what a revision leaves out: a Secret's data, and a workload's size.
func (c *comparison) asApplied(rendered, live *unstructured.Unstructured) *unstructured.Unstructured {
	obj := rendered.DeepCopy()
	if secret := manifest.Find(c.secrets, obj); secret != nil && secret.Object["data"] != nil {
		obj.Object["data"] = secret.Object["data"]
	}
	i := slices.IndexFunc(c.update.workloads, func(w *renderedWorkload) bool { return w.alone.workload == rendered })
	if i < 0 || !manifest.HasReplicas(obj) {
		return obj
	}
	switch w := c.update.workloads[i]; {
	case live != nil && (w.sizing == Autoscaled || w.main && c.spec.Autoscaled):
		manifest.Set(obj, peek.Number(live, "spec", "replicas"), "spec", "replicas")
	case w.sizing == Share:
		manifest.Set(obj, int64(c.row.Replicas), "spec", "replicas")
	}
	if c.row.OrdinalStart != nil && rendered == c.update.workload {
		manifest.Set(obj, int64(*c.row.OrdinalStart), "spec", "ordinals", "start")
	}
	return obj
}

// restarts returns how many pods a write would replace. A scale-down's go for good.
func restarts(live, after *unstructured.Unstructured) int32 {
	if reflect.DeepEqual(peek.Value(live, "spec", "template"), peek.Value(after, "spec", "template")) {
		return 0
	}
	staying := min(peek.Number(live, "spec", "replicas"), peek.Number(after, "spec", "replicas"))
	return amount.Clamp(staying + peek.Number(live, "status", "currentNumberScheduled"))
}

// userFields leaves out what the server and Convoy write for their own bookkeeping.
func userFields(obj *unstructured.Unstructured) map[string]any {
	fields, metadata := maps.Clone(obj.Object), map[string]any{}
	delete(fields, "status")
	for _, key := range []string{"labels", "annotations"} {
		marks := maps.Clone(peek.Fields(obj, "metadata", key))
		maps.DeleteFunc(marks, func(name string, _ any) bool { return strings.HasPrefix(name, "kubeconvoy.dev/") })
		metadata[key] = marks
	}
	fields["metadata"] = metadata
	return fields
}

// compareFields goes into objects, and into lists that keep their length.
func compareFields(path string, from, to any, hide bool) (differences []FieldDifference) {
	fromFields, fromIsObject := from.(map[string]any)
	toFields, toIsObject := to.(map[string]any)
	fromItems, _ := from.([]any)
	toItems, _ := to.([]any)
	switch {
	case reflect.DeepEqual(from, to):
	case (fromIsObject || from == nil) && (toIsObject || to == nil) && (fromIsObject && toIsObject || len(fromFields)+len(toFields) > 0):
		for _, key := range sets.List(sets.KeySet(fromFields).Union(sets.KeySet(toFields))) {
			differences = append(differences, compareFields(strings.TrimPrefix(path+"."+key, "."), fromFields[key], toFields[key], hide)...)
		}
	case len(fromItems) > 0 && len(fromItems) == len(toItems):
		for i := range fromItems {
			differences = append(differences, compareFields(fmt.Sprintf("%s[%d]", path, i), fromItems[i], toItems[i], hide)...)
		}
	default:
		return []FieldDifference{{Path: path, From: showValue(from, hide), To: showValue(to, hide)}}
	}
	return differences
}

func showValue(value any, hide bool) string {
	switch {
	case value == nil:
		return ""
	case hide:
		return "(hidden)"
	}
	data, _ := json.Marshal(value) // It was decoded from JSON.
	return string(data)
}
