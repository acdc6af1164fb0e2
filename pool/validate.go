package pool

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// Limits, far above real use. The markers on the types repeat them.
const (
	maxPools         = 5000
	maxWorkloadBytes = 1 << 20
)

var specPath = field.NewPath("spec")

// Validate returns all that is wrong with the spec, with paths below path. Patches
// are not checked here: a bad one fails its own pool, and no other.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	switch {
	case len(s.Pools) > maxPools:
		return field.ErrorList{field.TooMany(path.Child("pools"), len(s.Pools), maxPools)}
	case len(s.Workload.Raw) > maxWorkloadBytes:
		return field.ErrorList{field.TooLong(path.Child("workload"), "", maxWorkloadBytes)}
	}
	errs := slices.Concat(
		s.validateWorkload(path.Child("workload")),
		s.validatePools(path),
		nonNegative(ptr.Deref(s.Replicas, 0), path.Child("replicas")),
		nonNegative(s.MaxConcurrentPools, path.Child("maxConcurrentPools")),
		nonNegative(ptr.Deref(s.RevisionHistoryLimit, 0), path.Child("revisionHistoryLimit")),
		s.validateDrift(path.Child("drift")),
		s.DeletionPolicy.Validate(path.Child("deletionPolicy")),
	)
	if s.PoolLabel != "" {
		errs = append(errs, metav1validation.ValidateLabelName(s.PoolLabel, path.Child("poolLabel"))...)
	}
	errs = append(errs, validateWindows(s.Windows, path.Child("windows"))...)
	if o := s.Overflow; o != nil {
		errs = slices.Concat(errs, nonNegative(o.AfterSeconds, path.Child("overflow", "afterSeconds")), nonNegative(o.ForSeconds, path.Child("overflow", "forSeconds")))
	}
	if s.Replicas == nil && (s.Overflow != nil || s.Ordered) {
		errs = append(errs, field.Required(path.Child("replicas"), "ordered and overflow need a total"))
	}
	if len(errs) == 0 && s.FromNodes == nil {
		if _, err := s.allocate(s.Pools, nil); err != nil {
			errs = append(errs, field.Invalid(path.Child("replicas"), *s.Replicas, err.Error()))
		}
	}
	return errs
}

func (s *Spec) validateWorkload(path *field.Path) field.ErrorList {
	manifest, err := decodeWorkload(s)
	switch {
	case err != nil:
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	case manifest.GetKind() == "" || manifest.GroupVersionKind().Version == "":
		return field.ErrorList{field.Required(path, "it needs an apiVersion and a kind")}
	}
	return nil
}

func (s *Spec) validatePools(root *field.Path) (errs field.ErrorList) {
	if len(s.Pools) == 0 && s.FromNodes == nil {
		errs = append(errs, field.Required(root.Child("pools"), "an empty list would remove every workload; to do that, delete the owner"))
	}
	names := sets.New[string]()
	for i, d := range s.Pools {
		path := root.Child("pools").Index(i)
		switch problems := validation.IsValidLabelValue(d.Name); {
		case d.Name == "":
			errs = append(errs, field.Required(path.Child("name"), ""))
		case len(problems) > 0:
			errs = append(errs, field.Invalid(path.Child("name"), d.Name, problems[0]))
		case names.Has(d.Name):
			errs = append(errs, field.Duplicate(path.Child("name"), d.Name))
		}
		names.Insert(d.Name)
		if _, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{d.NodeSelectorTerm}}); err != nil {
			errs = append(errs, field.Invalid(path.Child("nodeSelectorTerm"), field.OmitValueType{}, err.Error()))
		}
		errs = append(errs, d.validate(s.Replicas != nil, path)...)
	}
	if f := s.FromNodes; f != nil {
		path := root.Child("fromNodes")
		errs = slices.Concat(errs, f.validate(s.Replicas != nil, path),
			metav1validation.ValidateLabelName(f.Label, path.Child("label")),
			metav1validation.ValidateLabelSelector(f.NodeSelector, metav1validation.LabelSelectorValidationOptions{}, path.Child("nodeSelector")),
			nonNegative(ptr.Deref(f.GracePeriodSeconds, 0), path.Child("gracePeriodSeconds")))
		if f.Replicas != nil && f.Replicas.Type == intstr.String {
			errs = append(errs, field.Forbidden(path.Child("replicas"), "a percent cannot add up over an unknown number of pools"))
		} else if f.Replicas != nil && s.Replicas != nil && !f.Autoscaled {
			errs = append(errs, field.Forbidden(path.Child("replicas"), "a new node could take the counts past the total; use minReplicas and maxReplicas"))
		}
	}
	return errs
}

func (s *Settings) validate(hasTotal bool, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		amount.Validate(s.Replicas, path.Child("replicas")),
		amount.Validate(s.MinReplicas, path.Child("minReplicas")),
		amount.Validate(s.MaxReplicas, path.Child("maxReplicas")),
		nonNegative(ptr.Deref(s.Weight, 0), path.Child("weight")),
	)
	percent := s.Replicas != nil && s.Replicas.Type == intstr.String
	shares := s.Weight != nil || s.MinReplicas != nil || s.MaxReplicas != nil
	switch {
	case len(errs) > 0:
	case shares && s.Replicas != nil:
		errs = append(errs, field.Forbidden(path.Child("replicas"), "cannot be combined with a weight, minimum or maximum"))
	case (shares || percent) && s.Autoscaled:
		errs = append(errs, field.Forbidden(path.Child("autoscaled"), "an autoscaled pool takes no part of the total"))
	case (shares || percent) && !hasTotal:
		errs = append(errs, field.Forbidden(path, "a percent, weight, minimum or maximum needs the spec's replicas"))
	case s.MinReplicas != nil && s.MaxReplicas != nil && s.MinReplicas.Type == s.MaxReplicas.Type:
		least, _ := amount.Scale(*s.MinReplicas, 100)
		if most, _ := amount.Scale(*s.MaxReplicas, 100); least > most {
			errs = append(errs, field.Invalid(path.Child("minReplicas"), s.MinReplicas.String(), "must not be above maxReplicas"))
		}
	}
	return errs
}

func nonNegative(n int32, path *field.Path) field.ErrorList {
	return apivalidation.ValidateNonnegativeField(int64(n), path)
}

func invalid(path *field.Path, err error) error {
	return &backend.InvalidError{Errors: field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}}
}

func (s *Spec) validateDrift(path *field.Path) field.ErrorList {
	w, err := decodeWorkload(s)
	if errs := s.Drift.Validate(path); len(errs) > 0 || err != nil { // validateWorkload reports that error.
		return errs
	}
	anyPool := *s.Drift.DeepCopy() // A rule may name the workload of any pool.
	for i := range anyPool.Ignore {
		anyPool.Ignore[i].Name = ""
	}
	return manifest.ValidateSteered(anyPool, w, path)
}
