package rollout

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/internal/reconcile"
	"github.com/kubeconvoy/convoy/replica"
)

// Limits, far above real use. The markers on the types repeat them.
const (
	maxSteps    = 50
	maxClusters = 5000
	// maxJobClusters is lower, because each row remembers three runs.
	maxJobClusters  = 2000
	maxObjects      = 500
	maxOverrides    = 1000
	settledRowBytes = len(`{"name":"","replicas":1,"updatedReplicas":1,"availableReplicas":1,"health":"Healthy"},`)
	// maxRevisionBytes leaves room in etcd's 1.5 MiB for a revision's metadata.
	maxRevisionBytes = 1 << 20
	// These take the place of those above for [Spec.Large].
	maxLargeBytes   = 16 << 20
	maxLargeObjects = 2000

	maxWorkloads   = 500
	maxHooks       = 200
	maxHookObjects = 50
)

var specPath = field.NewPath("spec")

// Validate returns all that is wrong with the spec, with paths below path. Whether
// each override fits is checked later, for the clusters that it matches.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	objectLimit := maxObjects
	if s.Large {
		objectLimit = maxLargeObjects
	}
	errs := slices.Concat(
		atMost(s.Workloads, maxWorkloads, path.Child("workloads")),
		atMost(s.Hooks, maxHooks, path.Child("hooks")),
		atMost(s.Versioned, maxObjects, path.Child("versioned")),
		atMost(s.Steps, maxSteps, path.Child("steps")),
		atMost(s.Objects, objectLimit, path.Child("objects")),
		atMost(s.Overrides, maxOverrides, path.Child("overrides")),
		atMost(s.ClusterOrder, maxClusters, path.Child("clusterOrder")),
	)
	if len(errs) > 0 {
		return errs
	}
	errs = s.validateManifests(path)
	for i, step := range s.Steps {
		errs = append(errs, step.validate(s, path.Child("steps").Index(i))...)
	}
	for i, o := range s.Overrides {
		errs = append(errs, o.validate(path.Child("overrides").Index(i))...)
	}
	return slices.Concat(errs,
		nonNegative(s.ProgressDeadlineSeconds, path.Child("progressDeadlineSeconds")),
		nonNegative(ptr.Deref(s.RevisionHistoryLimit, 0), path.Child("revisionHistoryLimit")),
		nonNegative(s.MaxConcurrentClusters, path.Child("maxConcurrentClusters")),
		amount.Validate(&s.MaxFailedClusters, path.Child("maxFailedClusters")),
		s.Windows.Validate(path.Child("windows")),
		nonNegative(s.FastUndoRevisions, path.Child("fastUndoRevisions")),
		s.validateChecks(path),
		s.Drift.Validate(path.Child("drift")),
		s.DeletionPolicy.Validate(path.Child("deletionPolicy")),
	)
}

func atMost[T any](list []T, limit int, path *field.Path) field.ErrorList {
	if len(list) > limit {
		return field.ErrorList{field.TooMany(path, len(list), limit)}
	}
	return nil
}

func (s Step) validate(spec *Spec, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		amount.Validate(&s.Replicas, path.Child("replicas")),
		s.Clusters.Validate(path.Child("clusters")),
		s.Distribution.validate(path.Child("distribution")),
		amount.Validate(s.MaxUnavailable, path.Child("maxUnavailable")),
		nonNegative(s.SoakSeconds, path.Child("soakSeconds")),
	)
	switch {
	case s.Weight == nil:
	case spec.Traffic == nil:
		errs = append(errs, field.Forbidden(path.Child("weight"), "a weight needs traffic to be set"))
	case *s.Weight < 0 || *s.Weight > 100:
		errs = append(errs, field.Invalid(path.Child("weight"), *s.Weight, validation.InclusiveRangeError(0, 100)))
	}
	return errs
}

// Validate returns all that is wrong with the selector, with paths below path.
func (s *ClusterSelector) Validate(path *field.Path) field.ErrorList {
	return metav1validation.ValidateLabelSelector(&s.LabelSelector, metav1validation.LabelSelectorValidationOptions{}, path)
}

func (o *Override) validate(path *field.Path) field.ErrorList {
	errs := o.Clusters.Validate(path.Child("clusters"))
	if o.Target != nil && o.Target.Kind == manifest.Secret.Kind {
		errs = append(errs, field.Forbidden(path.Child("target"), "an override is kept in revisions, which hold no Secret's data"))
	}
	for i, patch := range o.Patches {
		errs = append(errs, patch.Validate(path.Child("patches").Index(i))...)
	}
	return errs
}

func (d Distribution) validate(path *field.Path) field.ErrorList {
	errs := oneOf(d.Mode, path.Child("mode"), replica.Proportional, replica.Equal, replica.Weighted, replica.Sequential)
	weights := path.Child("weights")
	switch {
	case d.Mode == replica.Weighted && len(d.Weights) == 0:
		errs = append(errs, field.Required(weights, "the mode is Weighted"))
	case d.Mode != replica.Weighted && len(d.Weights) > 0:
		errs = append(errs, field.Forbidden(weights, "weights need the mode Weighted"))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Weights)) {
		errs = append(errs, nonNegative(d.Weights[name], weights.Key(name))...)
	}
	return errs
}

// oneOf accepts the allowed values, and the empty one.
func oneOf[T ~string](value T, path *field.Path, allowed ...T) field.ErrorList {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, value, allowed)}
}

func nonNegative[T int32 | int64](value T, path *field.Path) field.ErrorList {
	return apivalidation.ValidateNonnegativeField(int64(value), path)
}

// check finds the mistakes of the embedding program.
func (r *Reconciler) check(owner backend.Owner) error {
	switch {
	case r.Hub == nil || r.Fleet == nil:
		return errors.New("a rollout.Reconciler needs a Hub and a Fleet")
	case owner.Namespace == "" && r.Namespace == "":
		return errors.New("a rollout.Reconciler needs a Namespace for an owner that has no namespace")
	}
	if errs := owner.Validate(field.NewPath("owner")); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	return nil
}

func (r *Reconciler) validate(req Request) field.ErrorList {
	errs := append(req.Spec.Validate(specPath), validateClusters(req.Clusters, field.NewPath("clusters"))...)
	if len(errs) > 0 {
		return errs
	}
	for path, raw := range req.Spec.manifests(specPath) {
		obj, err := decodeManifest(raw, req.Owner.Namespace)
		switch {
		case err != nil: // Validate has decoded it.
		case obj.GetNamespace() == "" && !manifest.ClusterScoped(obj):
			errs = append(errs, field.Required(path.Child("metadata", "namespace"), "the owner has no namespace to default to"))
		case !r.allows(req.Owner, obj.GetNamespace()):
			errs = append(errs, forbiddenReach(obj, obj.GetNamespace(), path))
		}
	}
	for i, step := range req.Spec.Steps {
		for j, name := range step.Gates {
			if r.Gates[name] == nil {
				errs = append(errs, field.NotSupported(specPath.Child("steps").Index(i).Child("gates").Index(j), name, slices.Sorted(maps.Keys(r.Gates))))
			}
		}
		for j, check := range step.Checks {
			errs = append(errs, r.validateCheck(check, specPath.Child("steps").Index(i).Child("checks").Index(j))...)
		}
	}
	return errs
}

// allows reports whether owner may deliver to a namespace, or for "" outside any.
func (r *Reconciler) allows(owner backend.Owner, namespace string) bool {
	return namespace != "" && namespace == owner.Namespace || r.AllowNamespace != nil && r.AllowNamespace(owner, namespace)
}

func forbiddenReach(obj *unstructured.Unstructured, namespace string, path *field.Path) *field.Error {
	if namespace == "" {
		return field.Forbidden(path, fmt.Sprintf("%s %s is cluster-scoped, which this controller does not allow", obj.GetKind(), obj.GetName()))
	}
	return field.Forbidden(path.Child("metadata", "namespace"), fmt.Sprintf("this controller does not allow delivery to namespace %q", namespace))
}

func validateClusters(clusters []Cluster, path *field.Path) field.ErrorList {
	switch {
	case len(clusters) == 0:
		return field.ErrorList{field.Required(path, "an empty list would remove the workload everywhere; to do that, delete the owner")}
	case len(clusters) > maxClusters:
		return field.ErrorList{field.TooMany(path, len(clusters), maxClusters)}
	}
	var errs field.ErrorList
	var total int64
	var statusBytes int
	names := make(sets.Set[string], len(clusters))
	for i, c := range clusters {
		switch {
		case c.Name == "":
			errs = append(errs, field.Required(path.Index(i).Child("name"), ""))
		case len(c.Name) > validation.DNS1123SubdomainMaxLength:
			errs = append(errs, field.TooLong(path.Index(i).Child("name"), c.Name, validation.DNS1123SubdomainMaxLength))
		case names.Has(c.Name):
			errs = append(errs, field.Duplicate(path.Index(i).Child("name"), c.Name))
		case c.Replicas < 0:
			errs = append(errs, nonNegative(c.Replicas, path.Index(i).Child("replicas"))...)
		}
		names.Insert(c.Name)
		total += int64(c.Replicas)
		statusBytes += len(c.Name) + settledRowBytes
	}
	if statusBytes > reconcile.MaxObjectBytes {
		errs = append(errs, field.Forbidden(path, fmt.Sprintf("a status for %d clusters with these names needs %d KiB, and an object may have %d",
			len(clusters), statusBytes>>10, reconcile.MaxObjectBytes>>10)))
	}
	if total > math.MaxInt32 {
		errs = append(errs, field.Invalid(path, total, "the replicas add up to more than an int32 holds"))
	}
	return errs
}

// validateRenderings checks the manifests as the overrides leave them.
func validateRenderings(req Request, wanted *revision) field.ErrorList {
	if len(req.Clusters) > maxJobClusters && wanted.jobHash() != "" {
		return field.ErrorList{field.TooMany(field.NewPath("clusters"), len(req.Clusters), maxJobClusters)}
	}
	if errs := validateStatusSize(req.Clusters, wanted); len(errs) > 0 {
		return errs
	}
	checked := sets.New[*rendering]()
	for _, c := range req.Clusters {
		r := wanted.render(c)
		if len(req.Spec.Overrides) == 0 || checked.Has(r) {
			continue
		}
		checked.Insert(r)
		errs := field.ErrorList{r.err}
		if r.err == nil {
			errs = append(req.Spec.validateUse(r.workload, r.objects, specPath), req.Spec.validateProduct(r, specPath)...)
		}
		for _, err := range errs {
			err.Detail = strings.TrimSpace(fmt.Sprintf("%s (with the overrides for cluster %s)", err.Detail, c.Name))
		}
		if len(errs) > 0 {
			return errs
		}
	}
	return nil
}

// validateAgainstStable refuses the edit that no cluster would accept. The stable
// revision may be nil.
func validateAgainstStable(req Request, stable, wanted *revision) field.ErrorList {
	if stable == nil {
		return nil
	}
	for _, c := range req.Clusters {
		for i, w := range wanted.render(c).workloads {
			was := stable.render(c).find(w.workloadKey)
			if was == nil {
				continue
			}
			from, to := was.alone.workload, w.alone.workload
			if !manifest.Same(from, to) || to.GroupVersionKind().Group != manifest.Deployment.Group {
				continue
			}
			if !reflect.DeepEqual(peek.Value(from, "spec", "selector"), peek.Value(to, "spec", "selector")) {
				return field.ErrorList{field.Forbidden(req.Spec.workloadPath(i, specPath).Child("spec", "selector"), "the selector of a running workload cannot change; rename the workload too")}
			}
		}
	}
	return nil
}
