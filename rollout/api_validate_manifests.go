package rollout

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	pathvalidation "k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/rollout/internal/native"
)

// The checks in this file are of what Convoy itself relies on. The rest is for the
// clusters to judge, whose version may be newer than ours.

// maxBackendWeight leaves room, under the Gateway API's million, to multiply by 100.
const maxBackendWeight = 10_000

// manifests yields the workloads, the objects, and then the hooks' manifests.
func (s *Spec) manifests(root *field.Path) iter.Seq2[*field.Path, runtime.RawExtension] {
	return func(yield func(*field.Path, runtime.RawExtension) bool) {
		more := true
		emit := func(path *field.Path, raw runtime.RawExtension) { more = more && yield(path, raw) }
		if isSet(s.Workload) {
			emit(root.Child("workload"), s.Workload)
		}
		for i, w := range s.Workloads {
			emit(root.Child("workloads").Index(i).Child("manifest"), w.Manifest)
		}
		for i, raw := range s.Objects {
			emit(root.Child("objects").Index(i), raw)
		}
		for i, hook := range s.Hooks {
			if isSet(hook.Job) {
				emit(root.Child("hooks").Index(i).Child("job"), hook.Job)
			}
			for j, raw := range hook.Objects {
				emit(root.Child("hooks").Index(i).Child("objects").Index(j), raw)
			}
		}
	}
}

// workloadCount includes the main one.
func (s *Spec) workloadCount() int {
	if isSet(s.Workload) {
		return 1 + len(s.Workloads)
	}
	return len(s.Workloads)
}

// workloadPath returns the path of a workload's manifest, by its index among all.
func (s *Spec) workloadPath(i int, root *field.Path) *field.Path {
	if i -= s.workloadCount() - len(s.Workloads); i >= 0 {
		return root.Child("workloads").Index(i).Child("manifest")
	}
	return root.Child("workload")
}

func (s *Spec) manifestBytes() (size int) {
	for _, raw := range s.manifests(specPath) {
		size += len(raw.Raw)
	}
	return size
}

func (s *Spec) validateSize(root *field.Path) field.ErrorList {
	left := maxRevisionBytes
	if s.Large {
		left = maxLargeBytes
	}
	message := fmt.Sprintf("the manifests may have %d bytes in all", left)
	for path, raw := range s.manifests(root) {
		if left -= len(raw.Raw); left < 0 {
			return field.ErrorList{field.Forbidden(path, message)}
		}
	}
	return nil
}

func (s *Spec) validateManifests(root *field.Path) field.ErrorList {
	if s.workloadCount()+len(s.Objects)+len(s.Hooks) == 0 {
		return field.ErrorList{field.Required(root.Child("workload"), "there must be a workload or objects")}
	}
	errs := append(s.validateSize(root), s.validateHookFields(root)...)
	if len(errs) > 0 {
		return errs
	}
	// Several hooks may have the same object, but none may have one of these.
	var delivered []*unstructured.Unstructured
	workloads, index := s.workloadCount(), -1
	for path, raw := range s.manifests(root) {
		index++
		obj, err := decodeManifest(raw, "")
		if err != nil {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, err.Error()))
			continue
		}
		errs = append(errs, validateObject(obj, path)...)
		ofHook := index >= workloads+len(s.Objects)
		getsOwnName := ofHook && manifest.Is(obj, manifest.Job)
		if manifest.Find(delivered, obj) != nil && !getsOwnName {
			errs = append(errs, field.Duplicate(path, obj.GetKind()+" "+obj.GetName()))
		}
		if ofHook {
			continue
		}
		if index >= workloads && manifest.Is(obj, manifest.Job) && peek.Value(obj, "spec", "ttlSecondsAfterFinished") != nil {
			errs = append(errs, field.Forbidden(path.Child("spec", "ttlSecondsAfterFinished"), "a Job that is not the workload would run again when it expires"))
		}
		delivered = append(delivered, obj)
	}
	if len(errs) > 0 {
		return errs
	}
	var main *unstructured.Unstructured
	if isSet(s.Workload) {
		main = delivered[0]
	}
	return append(s.validateUse(main, delivered[workloads:], root), s.validateProductAsWritten(root)...)
}

func validateObject(obj *unstructured.Unstructured, path *field.Path) field.ErrorList {
	var secret corev1.Secret // Its fields are those of any object, and the two that only a Secret has.
	head := obj
	if !manifest.Is(obj, manifest.Secret) {
		head = &unstructured.Unstructured{Object: map[string]any{"metadata": obj.Object["metadata"]}}
	}
	if errs := convert(head, &secret, path); len(errs) > 0 {
		return errs
	}
	validName := func(name string, _ bool) []string { return pathvalidation.IsValidPathSegmentName(name) } //nolint:staticcheck // Its successor needs k8s.io v0.36.
	if group := obj.GroupVersionKind().Group; group == manifest.Deployment.Group || group == manifest.Job.Group {
		validName = apivalidation.NameIsDNSSubdomain
	}
	errs := apivalidation.ValidateObjectMeta(&secret.ObjectMeta, secret.Namespace != "", validName, path.Child("metadata"))
	if _, err := manifest.ParseOrder(obj); err != nil {
		errs = append(errs, field.Invalid(path.Child("metadata", "annotations").Key(OrderAnnotation), secret.Annotations[OrderAnnotation], "must be an integer"))
	}
	switch kind := obj.GroupVersionKind(); {
	case kind.Version == "":
		errs = append(errs, field.Invalid(path.Child("apiVersion"), obj.GetAPIVersion(), `must be "version" or "group/version"`))
	case kind.Kind == "":
		errs = append(errs, field.Required(path.Child("kind"), ""))
	}
	return errs
}

// validateUse checks the workload, which may be nil, and that the spec's features fit it.
func (s *Spec) validateUse(w *unstructured.Unstructured, objects []*unstructured.Unstructured, root *field.Path) field.ErrorList {
	errs := validateWorkload(w, true, root.Child("workload"))
	refuse := func(when bool, name, why string) {
		if when {
			errs = append(errs, field.Forbidden(root.Child(name), why))
		}
	}
	rolling := manifest.Is(w, manifest.Deployment) && manifest.Divisible(w)
	refuse(s.BlueGreen != nil && !rolling, "blueGreen", "needs a Deployment with a rolling update")
	refuse(s.Traffic != nil && !rolling, "traffic", "needs a Deployment with a rolling update")
	refuse(s.Traffic != nil && s.BlueGreen != nil, "traffic", "cannot be combined with blueGreen")
	refuse(s.Autoscaled && !manifest.HasReplicas(w), "autoscaled", "needs a workload that has replicas")
	refuse(manifest.Is(w, manifest.StatefulSet) && manifest.Ignores(s.Drift, w, "/spec/updateStrategy/rollingUpdate/partition"), "drift", "the steps set the partition")
	errs = append(errs, manifest.ValidateSteered(s.Drift, w, root.Child("drift"))...)
	if o := s.Ordinals; o != nil {
		refuse(!manifest.Is(w, manifest.StatefulSet), "ordinals", "needs a StatefulSet")
		refuse(o.Packed && (o.BlockSize != 0 || s.Autoscaled), "ordinals", "packed cannot be combined with blockSize or autoscaled")
		errs = append(errs, nonNegative(o.BlockSize, root.Child("ordinals", "blockSize"))...)
	}
	if b := s.DisruptionBudget; b != nil {
		refuse(!manifest.Is(w, manifest.Deployment, manifest.StatefulSet), "disruptionBudget", "needs a Deployment or a StatefulSet")
		refuse((b.MinAvailable == nil) == (b.MaxUnavailable == nil), "disruptionBudget", "needs exactly one of minAvailable and maxUnavailable")
		refuse(w != nil && manifest.FindNamed(objects, manifest.PodDisruptionBudget, w.GetNamespace(), w.GetName()) != nil, "disruptionBudget", "the objects have a PodDisruptionBudget of the workload's name")
		errs = append(errs, amount.Validate(b.MinAvailable, root.Child("disruptionBudget", "minAvailable"))...)
		errs = append(errs, amount.Validate(b.MaxUnavailable, root.Child("disruptionBudget", "maxUnavailable"))...)
	}
	if len(errs) > 0 {
		return errs
	}
	return s.validateRouting(w, objects, root)
}

func (s *Spec) validateRouting(w *unstructured.Unstructured, objects []*unstructured.Unstructured, root *field.Path) (errs field.ErrorList) {
	need := func(kind schema.GroupVersionKind, name string, path *field.Path) *unstructured.Unstructured {
		for _, obj := range objects {
			// A namespace that is left out is the owner's, which is not known here.
			if a, b := obj.GetNamespace(), w.GetNamespace(); manifest.Is(obj, kind) && obj.GetName() == name && (a == b || a == "" || b == "") {
				if kind == manifest.Service && len(peek.Fields(obj, "spec", "selector")) == 0 {
					errs = append(errs, field.Invalid(path, name, "the Service has no selector"))
				}
				if manifest.Ignores(s.Drift, obj, "/spec/selector") || manifest.Ignores(s.Drift, obj, "/spec/rules/*/backendRefs") {
					errs = append(errs, field.Forbidden(root.Child("drift"), fmt.Sprintf("the steps route requests by %s %s, so its selector or backends cannot be ignored", kind.Kind, name)))
				}
				return obj
			}
		}
		errs = append(errs, field.Invalid(path, name, fmt.Sprintf("must be a %s among the objects, in the workload's namespace", kind.Kind)))
		return nil
	}
	if b := s.BlueGreen; b != nil {
		path := root.Child("blueGreen")
		need(manifest.Service, b.ActiveService, path.Child("activeService"))
		if b.PreviewService == b.ActiveService {
			errs = append(errs, field.Duplicate(path.Child("previewService"), b.PreviewService))
		} else if b.PreviewService != "" {
			need(manifest.Service, b.PreviewService, path.Child("previewService"))
		}
		errs = append(errs, nonNegative(ptr.Deref(b.ScaleDownDelaySeconds, 0), path.Child("scaleDownDelaySeconds"))...)
	}
	if t := s.Traffic; t != nil {
		path := root.Child("traffic")
		service, route := need(manifest.Service, t.Service, path.Child("service")), need(manifest.HTTPRoute, t.HTTPRoute, path.Child("httpRoute"))
		if len(errs) > 0 {
			return errs
		}
		if twin := native.CanaryService(service); manifest.Find(objects, twin) != nil {
			errs = append(errs, field.Invalid(path.Child("service"), t.Service, "the name "+twin.GetName()+" is needed for its canary"))
		}
		used := false
		for _, rule := range manifest.Items(route, "spec", "rules") {
			for _, ref := range manifest.Items(rule, "backendRefs") {
				used = used || native.RefersTo(ref, service)
				if peek.Number(ref, "weight") > maxBackendWeight {
					errs = append(errs, field.Invalid(path.Child("httpRoute"), t.HTTPRoute, fmt.Sprintf("its weights may be at most %d", maxBackendWeight)))
				}
			}
		}
		if !used {
			errs = append(errs, field.Invalid(path.Child("httpRoute"), t.HTTPRoute, "no rule has Service "+t.Service+" as a backend"))
		}
	}
	return errs
}

// validateWorkload checks w, which may be nil. A divided one gets its size from the shares.
func validateWorkload(w *unstructured.Unstructured, divided bool, path *field.Path) field.ErrorList {
	spec := path.Child("spec")
	switch {
	case manifest.Is(w, manifest.Secret):
		return field.ErrorList{field.Forbidden(path, "a Secret belongs among the objects")}
	case manifest.Is(w, manifest.Deployment, manifest.StatefulSet) && w.GetAPIVersion() != appsv1.SchemeGroupVersion.String():
		return field.ErrorList{field.NotSupported(path.Child("apiVersion"), w.GetAPIVersion(), []string{appsv1.SchemeGroupVersion.String()})}
	case manifest.Is(w, manifest.Deployment):
		var d appsv1.Deployment
		if errs := convert(w, &d, path); len(errs) > 0 {
			return errs
		}
		return append(validatePods(d.Spec.Selector, d.Spec.Template, spec), validateDeployment(d.Spec, spec)...)
	case manifest.Is(w, manifest.StatefulSet):
		var s appsv1.StatefulSet
		if errs := convert(w, &s, path); len(errs) > 0 {
			return errs
		}
		return append(validatePods(s.Spec.Selector, s.Spec.Template, spec), validateStatefulSet(w, divided, spec)...)
	case manifest.Is(w, manifest.Job):
		errs := convert(w, &batchv1.Job{}, path)
		if divided && peek.Text(w, "spec", "completionMode") == string(batchv1.IndexedCompletion) {
			errs = append(errs, field.Forbidden(spec.Child("completionMode"), "an Indexed Job cannot be divided: every cluster would start at index 0"))
		}
		for _, name := range []string{"completions", "parallelism"} {
			if peek.Value(w, "spec", name) != nil && peek.Number(w, "spec", name) < 1 {
				errs = append(errs, field.Invalid(spec.Child(name), peek.Number(w, "spec", name), "must be at least 1"))
			}
		}
		return errs
	}
	return nil
}

func validateDeployment(d appsv1.DeploymentSpec, path *field.Path) (errs field.ErrorList) {
	if d.Paused {
		errs = append(errs, field.Forbidden(path.Child("paused"), "pause the rollout instead"))
	}
	if rolling := d.Strategy.RollingUpdate; rolling != nil {
		path := path.Child("strategy", "rollingUpdate")
		errs = append(errs, validateLimit(rolling.MaxSurge, path.Child("maxSurge"))...)
		errs = append(errs, validateLimit(rolling.MaxUnavailable, path.Child("maxUnavailable"))...)
	}
	return errs
}

func validateStatefulSet(s *unstructured.Unstructured, divided bool, path *field.Path) (errs field.ErrorList) {
	if peek.Number(s, "spec", "updateStrategy", "rollingUpdate", "partition") != 0 {
		errs = append(errs, field.Forbidden(path.Child("updateStrategy", "rollingUpdate", "partition"), "the steps set the partition"))
	}
	for _, when := range []string{"whenDeleted", "whenScaled"} {
		if divided && peek.Text(s, "spec", "persistentVolumeClaimRetentionPolicy", when) == "Delete" {
			errs = append(errs, field.Forbidden(path.Child("persistentVolumeClaimRetentionPolicy", when), "moving replicas between clusters must not delete their volumes"))
		}
	}
	return errs
}

// convert fills a typed object, and names the field that has the wrong type.
func convert(obj *unstructured.Unstructured, into any, path *field.Path) field.ErrorList {
	data, err := json.Marshal(obj.Object)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return field.ErrorList{field.TypeInvalid(path.Child(wrong.Field), field.OmitValueType{}, "must be of type "+wrong.Type.String())}
	}
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return nil
}

func validatePods(selector *metav1.LabelSelector, template corev1.PodTemplateSpec, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	switch matcher, err := metav1.LabelSelectorAsSelector(selector); {
	case err != nil:
		errs = append(errs, field.Invalid(path.Child("selector"), field.OmitValueType{}, err.Error()))
	case selector == nil || matcher.Empty():
		errs = append(errs, field.Required(path.Child("selector"), ""))
	case !matcher.Matches(labels.Set(template.Labels)):
		errs = append(errs, field.Invalid(path.Child("template", "metadata", "labels"), template.Labels, "the selector does not match these labels"))
	}
	if _, ok := template.Labels[CanaryLabel]; ok {
		errs = append(errs, field.Forbidden(path.Child("template", "metadata", "labels").Key(CanaryLabel), "this label is reserved"))
	}
	if len(template.Spec.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("template", "spec", "containers"), ""))
	}
	return errs
}

func validateLimit(limit *intstr.IntOrString, path *field.Path) field.ErrorList {
	if limit == nil {
		return nil
	}
	if n, err := intstr.GetScaledValueFromIntOrPercent(limit, 100, true); err != nil || n < 0 {
		return field.ErrorList{field.Invalid(path, limit.String(), "must be a count or a percent, of 0 or more")}
	}
	return nil
}
