package rollout

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// SpecAt returns the request's spec with the manifests and overrides of a kept revision,
// such as one from [Status.History]. Commit it to go back to that revision. It writes nothing.
//
// Revisions hold no Secret's data, so each Secret gets the data that the request's spec has
// for it. If that lacks one, or the revision is not kept, the error is a [backend.InvalidError].
func (r *Reconciler) SpecAt(ctx context.Context, req Request, revision string) (Spec, error) {
	if err := r.check(req.Owner); err != nil {
		return Spec{}, err
	}
	p := r.newPass(req)
	if err := p.history.Load(ctx, reconcile.Live); err != nil {
		return Spec{}, err
	}
	kept := readRevision(revision, p.history.Data(revision))
	if kept == nil {
		names := slices.Sorted(maps.Keys(p.history.All()))
		return Spec{}, &backend.InvalidError{Errors: field.ErrorList{field.NotSupported(field.NewPath("revision"), revision, names)}}
	}

	e := &specEncoder{namespace: req.Owner.Namespace}
	for _, raw := range req.Spec.manifests(specPath) {
		if obj, err := decodeManifest(raw, e.namespace); err == nil && manifest.Is(obj, manifest.Secret) {
			e.secrets = append(e.secrets, obj)
		}
	}
	spec := *req.Spec.DeepCopy()
	spec.Workload, spec.Objects, spec.Overrides = e.manifest(kept.Workload), e.manifests(kept.Objects), kept.Overrides
	spec.Workloads, spec.Hooks, spec.Versioned = nil, nil, nil
	for _, w := range kept.Workloads {
		spec.Workloads = append(spec.Workloads, Workload{Manifest: e.manifest(w.Manifest), Sizing: w.Sizing})
	}
	for _, h := range kept.Hooks {
		spec.Hooks = append(spec.Hooks, Hook{Events: h.Events, Scope: h.Scope, Job: e.manifest(h.Job), Objects: e.manifests(h.Objects), DeleteWhen: h.DeleteWhen})
	}
	for _, v := range kept.Versioned {
		spec.Versioned = append(spec.Versioned, OverrideTarget{Kind: v.Kind, Name: v.Name})
	}
	if errs := slices.Concat(e.errs, spec.Validate(specPath)); len(errs) > 0 {
		return Spec{}, &backend.InvalidError{Errors: errs}
	}
	return spec, nil
}

// A specEncoder undoes a [specDecoder].
type specEncoder struct {
	namespace string
	// secrets are those of today's spec.
	secrets []*unstructured.Unstructured
	errs    field.ErrorList
}

func (e *specEncoder) manifests(objects []map[string]any) (raws []runtime.RawExtension) {
	for _, object := range objects {
		raws = append(raws, e.manifest(object))
	}
	return raws
}

func (e *specEncoder) manifest(object map[string]any) runtime.RawExtension {
	obj := copyOf(object)
	if obj == nil {
		return runtime.RawExtension{}
	}
	if manifest.Is(obj, manifest.Secret) {
		current := manifest.Find(e.secrets, obj)
		if current == nil {
			detail := fmt.Sprintf("the revision has Secret %s, whose data only a spec can give", obj.GetName())
			e.errs = append(e.errs, field.Required(specPath.Child("objects"), detail))
		}
		for _, key := range []string{"data", "stringData"} {
			if value := cmp.Or(current, obj).Object[key]; value != nil {
				obj.Object[key] = value
			}
		}
	}
	if obj.GetNamespace() == e.namespace {
		obj.SetNamespace("") // It is the default.
	}
	data, _ := json.Marshal(obj.Object) // It was decoded from JSON.
	return runtime.RawExtension{Raw: data}
}
