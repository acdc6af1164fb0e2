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
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/internal/replace"
)

func differenceOf(action backend.Action, obj *unstructured.Unstructured) ObjectDifference {
	return ObjectDifference{Action: action, Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// compare adds what would become of one of the spec's objects.
func (c *comparison) compare(ctx context.Context, rendered *unstructured.Unstructured) error {
	live, err := c.Get(ctx, rendered)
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
	case c.Claimable(live, c.spec.Adopt) == nil:
		d.Action = backend.Adopted
	default:
		d.Refusal = "it exists, and is not this owner's"
		c.Objects = append(c.Objects, d)
		return nil
	}

	want := c.asApplied(rendered, live)
	if c.spec.Drift.ReportOnly && c.DriftOf(want, live) != nil {
		return nil
	}
	after, err := c.tryApply(ctx, want, live)
	switch {
	case backend.IsUnreachable(err):
		return err
	case replace.IsImmutable(err) && mayBeReplaced(want, live):
		c.Objects = append(c.Objects, differenceOf(backend.Deleted, rendered))
		d.Action = backend.Created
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

func mayBeReplaced(want, live *unstructured.Unstructured) bool {
	return live != nil && !manifest.Retained(live) && (manifest.Is(want, manifest.Job) || replace.Allowed(want, live))
}

// tryApply returns what a pass's own apply would leave. Unlike a plain dry run of want, that
// keeps the fields which are left to others.
func (c *comparison) tryApply(ctx context.Context, want, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	cluster, client := c.Cluster, &dryRunClient{ClusterClient: c.Client}
	cluster.Client = client
	err := cluster.Apply(ctx, want, live)
	return client.reply, err
}

// A dryRunClient keeps the writes of [apply.Cluster.Apply] from taking effect.
type dryRunClient struct {
	backend.ClusterClient
	reply *unstructured.Unstructured
}

func (c *dryRunClient) Apply(ctx context.Context, obj *unstructured.Unstructured, opts backend.ApplyOptions) error {
	obj.SetResourceVersion("") // A new status since it was read is no cause for a refusal.
	c.reply, opts.DryRun = obj, true
	return c.ClusterClient.Apply(ctx, obj, opts)
}

func (*dryRunClient) Patch(context.Context, backend.Object, types.PatchType, []byte, backend.PatchOptions) error {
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
	case live != nil && (w.sizing == SizingAutoscaled || w.main && c.spec.Autoscaled):
		manifest.Set(obj, peek.Number(live, "spec", "replicas"), "spec", "replicas")
	case w.sizing == SizingShare:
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
