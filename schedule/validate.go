package schedule

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
)

// Limits, far above real use. The markers on the types repeat them.
const (
	// maxClusters bounds the candidates, and maxChosen those in the targets.
	maxClusters = 100_000
	maxChosen   = 5000
	maxRegions  = 1000
	maxTerms    = 100
)

var (
	specPath      = field.NewPath("spec")
	placementPath = specPath.Child("placement")
)

// Validate returns all that is wrong with the spec, with paths below path.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	errs := s.Placement.validate(path.Child("placement"))
	if s.Chart.Name == "" {
		errs = append(errs, field.Required(path.Child("chart", "name"), ""))
	}
	// The value is not repeated, since it may hold a password.
	if u, err := url.Parse(s.Chart.Repository); s.Chart.Repository != "" && (err != nil || u.Scheme == "" || u.Host == "" || u.User != nil || u.RawQuery != "") {
		errs = append(errs, field.Invalid(path.Child("chart", "repository"), field.OmitValueType{}, "must be a URL with a host, and no credentials or query"))
	}
	if _, err := decodeValues(s.Values); err != nil {
		errs = append(errs, field.Invalid(path.Child("values"), field.OmitValueType{}, err.Error()))
	}
	if r := s.Replicas; r != nil {
		path := path.Child("replicas")
		errs = append(errs, nonNegative(r.Total, path.Child("total"))...)
		errs = append(errs, nonNegative(r.MinPerCluster, path.Child("minPerCluster"))...)
		if r.MaxPerCluster != nil && *r.MaxPerCluster < r.MinPerCluster {
			errs = append(errs, field.Invalid(path.Child("maxPerCluster"), *r.MaxPerCluster, "must not be below minPerCluster"))
		}
		if o := r.Overflow; o != nil {
			errs = slices.Concat(errs, nonNegative(o.AfterSeconds, path.Child("overflow", "afterSeconds")), nonNegative(o.ForSeconds, path.Child("overflow", "forSeconds")))
		}
	}
	return errs
}

// decodeValues keeps nulls, with which a value unsets a chart's default.
func decodeValues(raw runtime.RawExtension) (map[string]any, error) {
	var values map[string]any
	if data, err := raw.MarshalJSON(); err != nil || len(data) > 0 && json.Unmarshal(data, &values) != nil {
		return nil, errors.New("must be a JSON object")
	}
	if values == nil {
		values = map[string]any{}
	}
	return values, nil
}

// check returns the error that has a type of its own, if any, or else all of validate's.
func (r *Placement) check(path *field.Path) error {
	errs := r.validate(path)
	switch i := firstRepeat(r.Capabilities); {
	case len(errs) == 0:
		return nil
	case r.empty():
		return &NoRegionsSpecifiedError{}
	case i >= 0:
		return &DuplicateCapabilityRequirementError{Capability: r.Capabilities[i]}
	}
	return &backend.InvalidError{Errors: errs}
}

func (r *Placement) empty() bool {
	return len(r.Regions) == 0 && len(r.Names) == 0 && r.Selector == nil
}

func (r *Placement) validate(path *field.Path) (errs field.ErrorList) {
	for _, list := range []struct {
		name       string
		has, limit int
	}{
		{"regions", len(r.Regions), maxRegions}, {"names", len(r.Names), maxChosen},
		{"capabilities", len(r.Capabilities), maxTerms}, {"tolerations", len(r.Tolerations), maxTerms},
	} {
		if list.has > list.limit {
			return field.ErrorList{field.TooMany(path.Child(list.name), list.has, list.limit)}
		}
	}
	if r.empty() {
		errs = append(errs, field.Required(path, "there must be regions, names or a selector"))
	}
	regions := make([]string, len(r.Regions))
	for i, region := range r.Regions {
		regions[i] = region.Name
		if n := ptr.Deref(region.Clusters, 1); n < 1 {
			errs = append(errs, field.Invalid(path.Child("regions").Index(i).Child("clusters"), n, "must be at least 1"))
		}
		if n := region.MinClusters; n != nil && (*n < 0 || *n > ptr.Deref(region.Clusters, 1)) {
			errs = append(errs, field.Invalid(path.Child("regions").Index(i).Child("minClusters"), *n, "must be from 0 to the region's clusters"))
		}
	}
	errs = slices.Concat(errs, r.Failover.validate(path.Child("failover")),
		validateNames(regions, path.Child("regions")), validateNames(r.Names, path.Child("names")), validateNames(r.Capabilities, path.Child("capabilities")),
		metav1validation.ValidateLabelSelector(r.Selector, metav1validation.LabelSelectorValidationOptions{}, path.Child("selector")))
	for i, t := range r.Tolerations {
		errs = append(errs, validateToleration(t, path.Child("tolerations").Index(i))...)
	}
	if s := r.Spread; s != nil {
		errs = append(errs, metav1validation.ValidateLabelName(s.Label, path.Child("spread", "label"))...)
		errs = append(errs, nonNegative(s.MaxSkew, path.Child("spread", "maxSkew"))...)
		if len(r.Regions) == 0 {
			errs = append(errs, field.Forbidden(path.Child("spread"), "it balances the clusters of regions, and there are none"))
		}
	}
	return errs
}

func validateNames(names []string, path *field.Path) (errs field.ErrorList) {
	if i := slices.Index(names, ""); i >= 0 {
		errs = append(errs, field.Required(path.Index(i), "a name may not be empty"))
	}
	if i := firstRepeat(names); i >= 0 {
		errs = append(errs, field.Duplicate(path.Index(i), names[i]))
	}
	return errs
}

func firstRepeat(names []string) int {
	seen := make(sets.Set[string], len(names))
	for i, name := range names {
		if seen.Insert(name); len(seen) <= i {
			return i
		}
	}
	return -1
}

var effects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

func validateToleration(t corev1.Toleration, path *field.Path) (errs field.ErrorList) {
	switch exists := t.Operator == corev1.TolerationOpExists; {
	case !exists && t.Operator != "" && t.Operator != corev1.TolerationOpEqual:
		errs = append(errs, field.NotSupported(path.Child("operator"), t.Operator, []corev1.TolerationOperator{corev1.TolerationOpEqual, corev1.TolerationOpExists}))
	case !exists && t.Key == "":
		errs = append(errs, field.Required(path.Child("key"), "only the operator Exists may go without"))
	}
	if t.Effect != "" && !slices.Contains(effects, t.Effect) {
		errs = append(errs, field.NotSupported(path.Child("effect"), t.Effect, effects))
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		errs = append(errs, field.Forbidden(path.Child("tolerationSeconds"), "it needs the effect NoExecute"))
	}
	return errs
}

func (f *Failover) validate(path *field.Path) field.ErrorList {
	if f == nil {
		return nil
	}
	errs := slices.Concat(
		nonNegative(f.AfterSeconds, path.Child("afterSeconds")),
		nonNegative(ptr.Deref(f.ReturnAfterSeconds, 0), path.Child("returnAfterSeconds")))
	if f.MaxDownPercent < 0 || f.MaxDownPercent > 100 {
		errs = append(errs, field.Invalid(path.Child("maxDownPercent"), f.MaxDownPercent, "must be from 0 to 100"))
	}
	return errs
}

func nonNegative(n int32, path *field.Path) field.ErrorList {
	return apivalidation.ValidateNonnegativeField(int64(n), path)
}

func validateClusters(clusters []Cluster, path *field.Path) field.ErrorList {
	if len(clusters) > maxClusters {
		return field.ErrorList{field.TooMany(path, len(clusters), maxClusters)}
	}
	names := make([]string, len(clusters))
	for i := range clusters {
		names[i] = clusters[i].Name
	}
	return validateNames(names, path)
}
