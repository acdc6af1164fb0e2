package simcrd

import (
	"context"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// schema is a [wire.Schema]. It is never changed, so all clusters share it.
type schema struct {
	structural *structuralschema.Structural
	openAPI    validation.SchemaValidator
	// rules is nil if there are no CEL rules.
	rules     *cel.Validator
	converter managedfields.TypeConverter
}

func (s *schema) TypeConverter() managedfields.TypeConverter { return s.converter }

func (s *schema) Normalize(obj *unstructured.Unstructured) (unknown []string) {
	unknown = pruning.PruneWithOptions(obj.Object, s.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(obj.Object, s.structural)
	// Malformed metadata stays as it is, for Validate to refuse.
	_, inMetadata := objectmeta.CoerceWithOptions(nil, obj.Object, s.structural, true, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	defaulting.Default(obj.Object, s.structural)
	return append(unknown, inMetadata...)
}

func (s *schema) Validate(obj, old *unstructured.Unstructured) field.ErrorList {
	ctx := context.Background()
	errs := s.validateEmbeddedMetadata(ctx, obj)
	if _, _, err := objectmeta.GetObjectMeta(obj.Object, false); err != nil {
		errs = append(errs, field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error()))
	}
	if old == nil || len(s.validateLists(old)) == 0 {
		errs = append(errs, s.validateLists(obj)...)
	}

	var oldSelf any
	var ratcheting []cel.Option
	if old == nil {
		errs = append(errs, validation.ValidateCustomResource(nil, obj.Object, s.openAPI)...)
	} else {
		pair := common.NewCorrelatedObject(obj.Object, old.Object, &model.Structural{Structural: s.structural})
		errs = append(errs, validation.ValidateCustomResourceUpdate(nil, obj.Object, old.Object, s.openAPI, validation.WithRatcheting(pair))...)
		oldSelf = old.Object
		ratcheting = []cel.Option{cel.WithRatcheting(pair)}
	}

	if s.rules == nil {
		return errs
	}
	if slices.ContainsFunc(errs, blocksRules) {
		return append(errs, field.Invalid(nil, nil, "some validation rules were not checked because the object was invalid"))
	}
	broken, _ := s.rules.Validate(ctx, nil, s.structural, obj.Object, oldSelf, celconfig.RuntimeCELCostBudget, ratcheting...)
	return append(errs, broken...)
}

func (s *schema) validateLists(obj *unstructured.Unstructured) field.ErrorList {
	return listtype.ValidateListSetsAndMaps(nil, s.structural, obj.Object)
}

// blocksRules reports whether err is about a type or a size, which CEL rules take for granted.
func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

// validateEmbeddedMetadata calls objectmeta.Validate, which takes a context only in the newer
// of the Kubernetes libraries that Convoy builds with.
func (s *schema) validateEmbeddedMetadata(ctx context.Context, obj *unstructured.Unstructured) field.ErrorList {
	type (
		older = func(*field.Path, any, *structuralschema.Structural, bool) field.ErrorList
		newer = func(context.Context, *field.Path, any, *structuralschema.Structural, bool) field.ErrorList
	)
	validate := any(objectmeta.Validate)
	if validate, ok := validate.(older); ok {
		return validate(nil, obj.Object, s.structural, false)
	}
	return validate.(newer)(ctx, nil, obj.Object, s.structural, false)
}
