package rollout

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/internal/canonical"
)

// Check is a [Gate] with arguments and a memory. It is asked from its step's first
// available pod until the attempt ends, so every later step and the promotion need
// its Pass too.
//
// +kubebuilder:object:generate=true
type Check struct {
	// Name is unique among the spec's checks.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Gate is a name in [Reconciler.Gates].
	Gate string `json:"gate"`
	// Args are for the gate. A change to them starts the check afresh.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Args runtime.RawExtension `json:"args,omitzero"`
}

// An ArgsValidator is a [Gate] that can refuse a [Check]'s arguments, before anything is written.
type ArgsValidator interface {
	ValidateArgs(args runtime.RawExtension, path *field.Path) field.ErrorList
}

// CheckStatus is the last answer of a [Check].
//
// +kubebuilder:object:generate=true
type CheckStatus struct {
	Name string `json:"name"`
	// Hash identifies the gate and the arguments that it is about.
	Hash string `json:"hash"`
	// Passed says that the verdict was Pass.
	// +optional
	Passed bool `json:"passed,omitempty"`
	// +optional
	Message string `json:"message,omitempty"`
	// State is the gate's own.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	State string `json:"state,omitempty"`
	// Time is when the gate was asked, and NextTime when it will be again. They are unset
	// for a gate that is asked on every pass.
	// +optional
	Time *metav1.Time `json:"time,omitempty"`
	// +optional
	NextTime *metav1.Time `json:"nextTime,omitempty"`
}

// ClusterPods names the pods of the workloads that an attempt changes, in one cluster
// and namespace. Both lists are sorted.
type ClusterPods struct {
	Cluster, Namespace string
	Updated, Stable    []string
}

const (
	maxChecks          = 16
	maxCheckStateBytes = 16 << 10
)

// checksInForce returns those of the steps that the attempt, which may be nil, has entered.
func checksInForce(a *Attempt, steps []Step) (checks []Check) {
	if !stateOf(a).underWay() || a.SkipsSteps {
		return nil
	}
	for _, step := range steps[:min(int(max(a.Step, 0)), len(steps))] {
		checks = append(checks, step.Checks...)
	}
	return checks
}

func (s *Spec) validateChecks(path *field.Path) (errs field.ErrorList) {
	names := sets.New[string]()
	for i, step := range s.Steps {
		for j, check := range step.Checks {
			path := path.Child("steps").Index(i).Child("checks").Index(j)
			switch {
			case len(names) == maxChecks:
				return append(errs, field.Forbidden(path, fmt.Sprintf("a spec may have %d checks", maxChecks)))
			case names.Has(check.Name):
				errs = append(errs, field.Duplicate(path.Child("name"), check.Name))
			case len(validation.IsDNS1123Label(check.Name)) > 0:
				errs = append(errs, field.Invalid(path.Child("name"), check.Name, "must be a DNS label, such as error-rate"))
			}
			names.Insert(check.Name)
			if _, err := canonical.Decode(check.Args); isSet(check.Args) && err != nil {
				errs = append(errs, field.Invalid(path.Child("args"), field.OmitValueType{}, "must be a JSON object"))
			}
		}
	}
	return errs
}

func (r *Reconciler) validateCheck(check Check, path *field.Path) field.ErrorList {
	switch gate := r.Gates[check.Gate].(type) {
	case nil:
		return field.ErrorList{field.NotSupported(path.Child("gate"), check.Gate, slices.Sorted(maps.Keys(r.Gates)))}
	case ArgsValidator:
		return gate.ValidateArgs(check.Args, path.Child("args"))
	}
	return nil
}
