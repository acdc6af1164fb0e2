package staticupgrade

import (
	"cmp"
	"fmt"
	"regexp"

	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/amount"
)

const (
	maxTemplateBytes = 256 << 10
	maxSeconds       = 30 * 24 * 60 * 60
)

// plainName is a file that a kubelet reads, and that is no path, option or variable.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}$`)

// Validate returns what is wrong with the spec, which stands at path.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	errs := s.validateTemplate(path.Child("template"))
	if !plainName.MatchString(s.Manifest) {
		errs = append(errs, field.Invalid(path.Child("manifest"), s.Manifest,
			`must be one file name, such as "etcd.yaml": up to 200 letters, digits, "_", "-" and ".", and no "." or "-" first`))
	}
	if s.Strategy != "" && s.Strategy != Rolling && s.Strategy != OnDemand {
		errs = append(errs, field.NotSupported(path.Child("strategy"), s.Strategy, []Strategy{Rolling, OnDemand}))
	}
	if s.MaxUnavailable != nil {
		if n, err := amount.Scale(*s.MaxUnavailable, 1); err != nil || n == 0 || n > maxRows {
			errs = append(errs, field.Invalid(path.Child("maxUnavailable"), s.MaxUnavailable.String(),
				fmt.Sprintf(`must be a count from 1 to %d, or a percent from "1%%" to "100%%"; to stop, set paused`, maxRows)))
		}
	}
	errs = append(errs, metav1validation.ValidateLabelSelector(s.NodeSelector, metav1validation.LabelSelectorValidationOptions{}, path.Child("nodeSelector"))...)
	errs = append(errs, validateWindows(s.Windows, path.Child("windows"))...)
	return append(errs, s.validateTimes(path)...)
}

func (s *Spec) validateTemplate(path *field.Path) field.ErrorList {
	if len(s.Template.Raw) == 0 && s.Template.Object == nil {
		return field.ErrorList{field.Required(path, "")}
	}
	if len(s.Template.Raw) > maxTemplateBytes {
		return field.ErrorList{field.TooLong(path, "", maxTemplateBytes)}
	}
	_, pod, err := decodeTemplate(s.Template)
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return validatePod(pod, path)
}

func (s *Spec) validateTimes(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	check := func(name string, seconds int32) {
		if seconds < 0 || seconds > maxSeconds {
			errs = append(errs, field.Invalid(path.Child(name), seconds, fmt.Sprintf("must be from 0 to %d", maxSeconds)))
		}
	}
	check("readyTimeoutSeconds", s.ReadyTimeoutSeconds)
	check("soakSeconds", s.soak())
	check("deadlineSeconds", s.DeadlineSeconds)
	if len(errs) == 0 && s.deadline() <= s.longestRun() {
		errs = append(errs, field.Invalid(path.Child("deadlineSeconds"), s.DeadlineSeconds,
			fmt.Sprintf("must exceed %d, the soak and two ready timeouts, or a worker may be stopped on its way back", s.longestRun())))
	}
	return errs
}

func (s *Spec) readyTimeout() int32 { return cmp.Or(s.ReadyTimeoutSeconds, 300) }
func (s *Spec) soak() int32         { return ptr.Deref(s.SoakSeconds, 30) }
func (s *Spec) longestRun() int32   { return 2*s.readyTimeout() + s.soak() }
func (s *Spec) deadline() int32     { return cmp.Or(s.DeadlineSeconds, s.longestRun()+300) }
