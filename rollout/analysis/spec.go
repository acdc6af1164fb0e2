package analysis

import (
	"cmp"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/json"
)

// Spec is the arguments of one check. It has either a threshold or a comparison.
type Spec struct {
	// Provider is a name in [Gate.Providers].
	Provider string `json:"provider"`
	// IntervalSeconds is the time between two looks, each of which covers the time since
	// the last. It should span at least four scrapes. The default is 60.
	IntervalSeconds int32 `json:"intervalSeconds,omitempty"`
	// MaxWaitSeconds fails the attempt once the check has had no verdict for so long: for lack
	// of data, of traffic or of a provider. By default it waits for as long as it takes.
	MaxWaitSeconds int32 `json:"maxWaitSeconds,omitempty"`

	Threshold  *Threshold  `json:"threshold,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Threshold holds a value of the updated pods within bounds, in every cluster that has some.
type Threshold struct {
	Query string `json:"query"`
	// Min and Max are inclusive. Set at least one.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// FailAfter is how many looks in a row must be out of bounds to fail the attempt.
	// Until then they hold the step. The default is 2.
	FailAfter int32 `json:"failAfter,omitempty"`
}

// Comparison fails the attempt if the updated pods have more bad events, for their part of all
// events, than the stable pods beside them: in the fleet as a whole, or in any one cluster.
type Comparison struct {
	// Bad and All count events during [Query.Window]. Each is asked once for the updated
	// pods, and once for the stable ones.
	Bad string `json:"bad"`
	All string `json:"all"`
	// MinEvents is how many the updated pods must have had for a pass. The default is 1000.
	MinEvents int64 `json:"minEvents,omitempty"`
	// TolerancePercent is how much higher their rate of bad events may be. The default is 10.
	TolerancePercent *int32 `json:"tolerancePercent,omitempty"`
}

const (
	defaultIntervalSeconds  = 60
	defaultFailAfter        = 2
	defaultMinEvents        = 1000
	defaultTolerancePercent = 10
)

func (s *Spec) interval() time.Duration {
	return time.Duration(cmp.Or(s.IntervalSeconds, defaultIntervalSeconds)) * time.Second
}

// decodeSpec refuses unknown fields, since no schema has checked the arguments, and a
// misspelt bound would pass every release.
func decodeSpec(args runtime.RawExtension) (spec Spec, err error) {
	data, err := args.MarshalJSON()
	if err != nil {
		return Spec{}, err
	}
	unknown, err := json.UnmarshalStrict(data, &spec)
	return spec, errors.Join(append(unknown, err)...)
}

// queries returns each query by its path.
func (s *Spec) queries(path *field.Path) (texts []string, paths []*field.Path) {
	if s.Threshold != nil {
		return []string{s.Threshold.Query}, []*field.Path{path.Child("threshold", "query")}
	}
	return []string{s.Comparison.Bad, s.Comparison.All}, []*field.Path{path.Child("comparison", "bad"), path.Child("comparison", "all")}
}

func (s *Spec) validate(path *field.Path) (errs field.ErrorList) {
	nonNegative := func(n int64, path *field.Path) {
		if n < 0 {
			errs = append(errs, field.Invalid(path, n, "must not be negative"))
		}
	}
	nonNegative(int64(s.IntervalSeconds), path.Child("intervalSeconds"))
	nonNegative(int64(s.MaxWaitSeconds), path.Child("maxWaitSeconds"))
	switch t, c := s.Threshold, s.Comparison; {
	case (t == nil) == (c == nil):
		errs = append(errs, field.Required(path, "set exactly one of threshold and comparison"))
	case c != nil:
		nonNegative(c.MinEvents, path.Child("comparison", "minEvents"))
		nonNegative(int64(ptr.Deref(c.TolerancePercent, 0)), path.Child("comparison", "tolerancePercent"))
	case t.Min == nil && t.Max == nil:
		errs = append(errs, field.Required(path.Child("threshold"), "set min, max or both"))
	case t.Min != nil && t.Max != nil && *t.Max < *t.Min:
		errs = append(errs, field.Invalid(path.Child("threshold", "max"), *t.Max, "must not be below min"))
	default:
		nonNegative(int64(t.FailAfter), path.Child("threshold", "failAfter"))
	}
	return errs
}
