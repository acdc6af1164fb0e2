package clusterops

import (
	"iter"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Limits, far above real use. The markers on the types repeat them.
const (
	maxHooks        = 50
	maxArgs         = 1000
	maxPredecessors = 50
)

var (
	specRoot   = field.NewPath("spec")
	inputsRoot = field.NewPath("inputs")
)

// Validate returns all that is wrong with the spec, with paths below path. It quotes
// no script or argument. Which steps are allowed is for the [Runner] to say.
func (s *Spec) Validate(path *field.Path) (errs field.ErrorList) {
	for i, hooks := range [][]Step{s.PreHooks, s.PostHooks} {
		if len(hooks) > maxHooks {
			return field.ErrorList{field.TooMany(path.Child([]string{"preHooks", "postHooks"}[i]), len(hooks), maxHooks)}
		}
	}
	if len(s.After) > maxPredecessors {
		return field.ErrorList{field.TooMany(path.Child("after"), len(s.After), maxPredecessors)}
	}
	if s.Cluster == "" {
		errs = append(errs, field.Required(path.Child("cluster"), ""))
	}
	if len(s.Cluster) > validation.DNS1123SubdomainMaxLength {
		errs = append(errs, field.TooLong(path.Child("cluster"), "", validation.DNS1123SubdomainMaxLength))
	}
	if err := ValidateImage(s.Image); err != nil {
		errs = append(errs, field.Invalid(path.Child("image"), field.OmitValueType{}, err.Error()))
	}
	for name, step := range s.Steps() {
		errs = append(errs, step.validate(path.Child(name))...)
	}
	return slices.Concat(errs,
		s.Window.Validate(path.Child("window")),
		apivalidation.ValidateNonnegativeField(int64(s.Try), path.Child("try")),
		validateName(s.ServiceAccountName, validation.IsDNS1123Subdomain, path.Child("serviceAccountName")),
		apivalidation.ValidateNonnegativeField(int64(s.DeadlineSeconds), path.Child("deadlineSeconds")),
		apivalidation.ValidateNonnegativeField(int64(s.Retries), path.Child("retries")),
		apivalidation.ValidateNonnegativeField(int64(s.InputTimeoutSeconds), path.Child("inputTimeoutSeconds")),
	)
}

func (s Step) validate(path *field.Path) (errs field.ErrorList) {
	set := []bool{s.Playbook != "", s.PlaybookFrom != nil, s.Shell != "", s.ShellFrom != nil, s.Command != ""}
	if len(slices.DeleteFunc(set, func(is bool) bool { return !is })) != 1 {
		errs = append(errs, field.Invalid(path, field.OmitValueType{}, "needs exactly one of playbook, playbookFrom, shell, shellFrom and command"))
	}
	if s.Shell != "" && strings.TrimSpace(s.Shell) == "" {
		errs = append(errs, field.Invalid(path, field.OmitValueType{}, "its shell script is blank"))
	}
	if source, name := s.source(); source != nil {
		if errs = append(errs, source.validate(path.Child(name))...); source.Key == "" {
			errs = append(errs, field.Required(path.Child(name, "key"), ""))
		}
	}
	if len(s.Args) > maxArgs {
		errs = append(errs, field.TooMany(path.Child("args"), len(s.Args), maxArgs))
	}
	if _, err := SplitArgs(s.ExtraArgs); err != nil {
		errs = append(errs, field.Invalid(path.Child("extraArgs"), field.OmitValueType{}, err.Error()))
	}
	return errs
}

// source returns where the step's text is, or nil, and the name of that field.
func (s Step) source() (*Source, string) {
	if s.PlaybookFrom != nil {
		return s.PlaybookFrom, "playbookFrom"
	}
	return s.ShellFrom, "shellFrom"
}

// Validate returns all that is wrong with the inputs, with paths below path.
func (in *Inputs) Validate(path *field.Path) (errs field.ErrorList) {
	for f := range in.files(path) {
		errs = append(errs, f.validate(f.path)...)
	}
	if in.SSHKey != nil && in.SSHKey.ConfigMap != "" {
		errs = append(errs, field.Forbidden(path.Child("sshKey", "configMap"), "a key belongs in a Secret"))
	}
	return errs
}

func (s Source) validate(path *field.Path) (errs field.ErrorList) {
	if (s.ConfigMap == "") == (s.Secret == "") {
		errs = append(errs, field.Invalid(path, field.OmitValueType{}, "needs exactly one of configMap and secret"))
	}
	return slices.Concat(errs,
		validateName(s.ConfigMap, validation.IsDNS1123Subdomain, path.Child("configMap")),
		validateName(s.Secret, validation.IsDNS1123Subdomain, path.Child("secret")),
		validateName(s.Namespace, validation.IsDNS1123Label, path.Child("namespace")),
		validateName(s.Key, validation.IsConfigMapKey, path.Child("key")),
	)
}

// validateName accepts the empty name.
func validateName(name string, check func(string) []string, path *field.Path) field.ErrorList {
	if problems := check(name); name != "" && len(problems) > 0 {
		return field.ErrorList{field.Invalid(path, name, problems[0])}
	}
	return nil
}

// An input is a source, the key that its copy gets, and the field that names it.
type input struct {
	Source
	file string
	path *field.Path
}

func (in *Inputs) files(path *field.Path) iter.Seq[input] {
	return func(yield func(input) bool) {
		one := func(source *Source, file, name string) bool {
			return source == nil || yield(input{*source, file, path.Child(name)})
		}
		_ = one(in.Inventory, InventoryFile, "inventory") && one(in.Variables, VariablesFile, "variables") && one(in.SSHKey, SSHKeyFile, "sshKey")
	}
}

// inputs returns all that the operation reads.
func (r *Request) inputs() []input {
	all, index := slices.Collect(r.Inputs.files(inputsRoot)), 0
	for name, step := range r.Spec.Steps() {
		if source, child := step.source(); source != nil {
			all = append(all, input{*source, StepFile(index), specRoot.Child(name, child)})
		}
		index++
	}
	return all
}
