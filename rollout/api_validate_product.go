package rollout

import (
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// The checks in this file are of several workloads, hooks and versioned configuration.

// These keep the status storable. The bytes are the most that a row's part takes beside
// its names: a Job has three runs, and a cluster those of three revisions' hooks.
const (
	maxRowParts      = 8000
	rowPartsForHooks = 5

	workloadRowBytes = len(`{"kind":"","name":"","sizing":"Autoscaled","replicas":100,"updatedReplicas":100,"availableReplicas":100,"canary":100,"promoted":true},`)
	jobRunsBytes     = jobsRemembered * 190
	hookRunsBytes    = 900
)

// validateStatusSize passes every spec that has neither further workloads nor hooks.
func validateStatusSize(clusters []Cluster, wanted *revision) field.ErrorList {
	r := wanted.render(Cluster{})
	if !r.listsWorkloads && len(r.hooks) == 0 {
		return nil
	}
	parts, rowBytes := len(r.workloads), settledRowBytes+len(`"canary":100,"promoted":true,"workloads":[],`)
	for _, w := range r.workloads {
		rowBytes += workloadRowBytes + len(w.kind) + len(w.name)
		if manifest.Is(w.alone.workload, manifest.Job) {
			rowBytes += jobRunsBytes
		}
	}
	if len(r.hooks) > 0 {
		parts, rowBytes = parts+rowPartsForHooks, rowBytes+hookRunsBytes
	}
	statusBytes := len(clusters) * rowBytes
	for _, c := range clusters {
		statusBytes += len(c.Name)
	}

	var problem string
	switch {
	case len(clusters)*parts > maxRowParts:
		problem = fmt.Sprintf("clusters times workloads may be %d, where any hooks together count as %d workloads; here it is %d times %d",
			maxRowParts, rowPartsForHooks, len(clusters), parts)
	case statusBytes > reconcile.MaxObjectBytes:
		problem = fmt.Sprintf("a status for these clusters, workloads and hooks may need %d KiB, and an object may have %d", statusBytes>>10, reconcile.MaxObjectBytes>>10)
	default:
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("clusters"), problem)}
}

func (s *Spec) validateHookFields(root *field.Path) (errs field.ErrorList) {
	for i, hook := range s.Hooks {
		path := root.Child("hooks").Index(i)
		if len(hook.Events) == 0 {
			errs = append(errs, field.Required(path.Child("events"), ""))
		}
		for j, event := range hook.Events {
			errs = append(errs, exactlyOneOf(event, path.Child("events").Index(j), BeforeInstall, AfterInstall, BeforeUpgrade, AfterUpgrade, OnAbort, OnRollback, BeforeDelete)...)
		}
		for j, outcome := range hook.DeleteWhen {
			errs = append(errs, exactlyOneOf(outcome, path.Child("deleteWhen").Index(j), Succeeded, Failed)...)
		}
		if !isSet(hook.Job) && len(hook.Objects) == 0 {
			errs = append(errs, field.Required(path.Child("job"), "there must be a Job or objects"))
		}
		errs = slices.Concat(errs, oneOf(hook.Scope, path.Child("scope"), ScopeEachCluster, ScopeFleet), atMost(hook.Objects, maxHookObjects, path.Child("objects")))
	}
	return errs
}

func exactlyOneOf[T ~string](value T, path *field.Path, allowed ...T) field.ErrorList {
	if value == "" {
		return field.ErrorList{field.Required(path, "")}
	}
	return oneOf(value, path, allowed...)
}

// validateProductAsWritten is for a spec whose manifests have been decoded.
func (s *Spec) validateProductAsWritten(root *field.Path) field.ErrorList {
	if len(s.Workloads)+len(s.Hooks)+len(s.Versioned) == 0 {
		return nil
	}
	data, _, err := revisionData(*s, "", nil)
	if err != nil {
		return field.ErrorList{field.InternalError(root, err)}
	}
	asWritten := readRevision("", data).copyOfManifests()
	return append(s.validateProduct(asWritten, root), s.validateVersioned(asWritten, root.Child("versioned"))...)
}

// validateProduct checks a rendering's further workloads and its hooks.
func (s *Spec) validateProduct(r *rendering, root *field.Path) (errs field.ErrorList) {
	keys := sets.New[workloadKey]()
	for i, w := range r.workloads {
		if keys.Has(w.workloadKey) {
			errs = append(errs, field.Duplicate(s.workloadPath(i, root), w.String()))
		}
		keys.Insert(w.workloadKey)
	}
	for i, w := range r.workloads[len(r.workloads)-len(s.Workloads):] {
		errs = append(errs, s.validateFurtherWorkload(s.Workloads[i].Sizing, w.alone.workload, root, root.Child("workloads").Index(i))...)
	}
	for i, hook := range r.hooks {
		path := root.Child("hooks").Index(i)
		if hook.job != nil && !manifest.Is(hook.job, manifest.Job) {
			errs = append(errs, field.NotSupported(path.Child("job", "kind"), hook.job.GetKind(), []string{manifest.Job.Kind}))
		} else {
			errs = append(errs, validateWorkload(hook.job, false, path.Child("job"))...)
		}
		if slices.ContainsFunc(hook.objects, func(obj *unstructured.Unstructured) bool { return manifest.Is(obj, manifest.Job) }) {
			errs = append(errs, field.Forbidden(path.Child("objects"), "each Job needs a hook of its own"))
		}
	}
	return errs
}

func (s *Spec) validateFurtherWorkload(sizing Sizing, obj *unstructured.Unstructured, root, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		oneOf(sizing, path.Child("sizing"), SizingFixed, SizingShare, SizingAutoscaled),
		validateWorkload(obj, sizing == SizingShare, path.Child("manifest")),
		manifest.ValidateSteered(s.Drift, obj, root.Child("drift")),
	)
	switch {
	case sizing != SizingShare && sizing != SizingAutoscaled:
	case !manifest.HasReplicas(obj):
		errs = append(errs, field.Forbidden(path.Child("sizing"), "needs a workload that has replicas"))
	case sizing == SizingShare && s.Autoscaled:
		errs = append(errs, field.Forbidden(path.Child("sizing"), "with autoscaled, a share is only the size that the main workload starts with"))
	}
	if value := peek.Value(obj, "spec", "replicas"); value != nil {
		if n, isNumber := value.(int64); !isNumber || n < 0 || n > math.MaxInt32 {
			errs = append(errs, field.Invalid(path.Child("manifest", "spec", "replicas"), field.OmitValueType{}, "must be a count"))
		}
	}
	if manifest.Is(obj, manifest.StatefulSet) && manifest.Ignores(s.Drift, obj, "/spec/updateStrategy/rollingUpdate/partition") {
		errs = append(errs, field.Forbidden(root.Child("drift"), "the steps set the partition"))
	}
	return errs
}

func (s *Spec) validateVersioned(r *rendering, root *field.Path) (errs field.ErrorList) {
	all := r.withHooks()
	for i, target := range s.Versioned {
		path, version := root.Index(i), storedVersion{Kind: target.Kind, Name: target.Name}
		name := target.Kind + " " + target.Name
		found := slices.DeleteFunc(slices.Clone(r.objects), func(obj *unstructured.Unstructured) bool { return !version.matches(obj) })
		switch {
		case target.Kind != "ConfigMap" && target.Kind != manifest.Secret.Kind:
			errs = append(errs, field.NotSupported(path.Child("kind"), target.Kind, []string{"ConfigMap", manifest.Secret.Kind}))
		case slices.Contains(s.Versioned[:i], target):
			errs = append(errs, field.Duplicate(path, name))
		case len(found) != 1:
			errs = append(errs, field.Invalid(path, name, "must be among the objects, once"))
		case !slices.ContainsFunc(all, func(user *unstructured.Unstructured) bool { return manifest.Names(user, found[0]) }):
			errs = append(errs, field.Invalid(path, name, "no pod template refers to it, and whatever reads it by name would not find its copies"))
		}
	}
	return errs
}
