package waves

import (
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/internal/amount"
)

// Limits, far above real use. The markers on the types repeat them.
const (
	maxWaves        = 50
	maxClusters     = 5000
	maxVersionBytes = 128
)

var specPath = field.NewPath("spec")

// Validate returns all that is wrong with the spec, with paths below path.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	if len(s.Waves) > maxWaves {
		return field.ErrorList{field.TooMany(path.Child("waves"), len(s.Waves), maxWaves)}
	}
	errs := slices.Concat(
		apivalidation.ValidateNonnegativeField(int64(s.MaxConcurrentClusters), path.Child("maxConcurrentClusters")),
		amount.Validate(&s.MaxFailedClusters, path.Child("maxFailedClusters")),
		s.Windows.Validate(path.Child("windows")),
	)
	for i, w := range s.Waves {
		path := path.Child("waves").Index(i)
		errs = slices.Concat(errs,
			w.Clusters.Validate(path.Child("clusters")),
			amount.Validate(w.Count, path.Child("count")),
			apivalidation.ValidateNonnegativeField(int64(w.SoakSeconds), path.Child("soakSeconds")),
		)
	}
	return errs
}

func (r *Request) validate() field.ErrorList {
	errs, path := r.Spec.Validate(specPath), field.NewPath("clusters")
	switch {
	case r.Version == "":
		errs = append(errs, field.Required(field.NewPath("version"), ""))
	case len(r.Version) > maxVersionBytes:
		errs = append(errs, field.TooLong(field.NewPath("version"), "", maxVersionBytes))
	}
	switch {
	case len(r.Clusters) == 0:
		errs = append(errs, field.Required(path, "an empty list would forget every turn"))
	case len(r.Clusters) > maxClusters:
		return append(errs, field.TooMany(path, len(r.Clusters), maxClusters))
	}
	names := sets.New[string]()
	for i, c := range r.Clusters {
		switch path := path.Index(i).Child("name"); {
		case c.Name == "":
			errs = append(errs, field.Required(path, ""))
		case len(c.Name) > validation.DNS1123SubdomainMaxLength:
			errs = append(errs, field.TooLong(path, "", validation.DNS1123SubdomainMaxLength))
		case names.Has(c.Name):
			errs = append(errs, field.Duplicate(path, c.Name))
		}
		names.Insert(c.Name)
	}
	return errs
}
