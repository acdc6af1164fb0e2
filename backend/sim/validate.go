package sim

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	pathvalidation "k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
)

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
)

// validate checks the metadata of every object, and as much of a workload as
// the controllers rely on.
func validate(k *kind, obj backend.Object) field.ErrorList {
	errs := validation.ValidateObjectMetaAccessor(obj, k.namespaced, nameRule(k), metadataPath)
	switch o := obj.(type) {
	case *appsv1.Deployment:
		return slices.Concat(errs, validateReplicas(o.Spec.Replicas), validateStrategy(&o.Spec),
			validateTemplate(o.Spec.Selector, &o.Spec.Template, corev1.RestartPolicyAlways))
	case *appsv1.ReplicaSet:
		return slices.Concat(errs, validateReplicas(o.Spec.Replicas),
			validateTemplate(o.Spec.Selector, &o.Spec.Template, corev1.RestartPolicyAlways))
	case *appsv1.StatefulSet:
		return slices.Concat(errs, validateReplicas(o.Spec.Replicas), validateOrdinals(&o.Spec),
			validateTemplate(o.Spec.Selector, &o.Spec.Template, corev1.RestartPolicyAlways))
	case *appsv1.DaemonSet:
		if rolling := o.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
			errs = append(errs, validateRollingUpdate(rolling.MaxSurge, rolling.MaxUnavailable, specPath.Child("updateStrategy", "rollingUpdate"))...)
		}
		return append(errs, validateTemplate(o.Spec.Selector, &o.Spec.Template, corev1.RestartPolicyAlways)...)
	case *batchv1.Job:
		return slices.Concat(errs, validateJob(o),
			validateTemplate(o.Spec.Selector, &o.Spec.Template, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever))
	case *policyv1.PodDisruptionBudget:
		if o.Spec.MinAvailable != nil && o.Spec.MaxUnavailable != nil {
			errs = append(errs, field.Invalid(specPath, field.OmitValueType{}, "only one of minAvailable and maxUnavailable may be set"))
		}
	case *corev1.Pod:
		return append(errs, validateContainers(o.Spec.Containers, specPath.Child("containers"))...)
	}
	return errs
}

func nameRule(k *kind) validation.ValidateNameFunc {
	switch {
	case k.gvk.Group == rbacv1.GroupName:
		return func(name string, _ bool) []string { return pathvalidation.IsValidPathSegmentName(name) } //nolint:staticcheck // Its successor needs k8s.io v0.36.
	case k.gvk == namespaceKind, k.gvk == statefulSetKind, k.gvk == corev1.SchemeGroupVersion.WithKind("Service"):
		return validation.NameIsDNSLabel
	}
	return validation.NameIsDNSSubdomain
}

func validateReplicas(replicas *int32) field.ErrorList {
	return validation.ValidateNonnegativeField(int64(*replicas), specPath.Child("replicas"))
}

func validateJob(job *batchv1.Job) field.ErrorList {
	errs := validation.ValidateNonnegativeField(int64(*job.Spec.Parallelism), specPath.Child("parallelism"))
	if isIndexed(job) && job.Spec.Completions == nil {
		errs = append(errs, field.Required(specPath.Child("completions"), "when completion mode is Indexed"))
	}
	return errs
}

func validateStrategy(spec *appsv1.DeploymentSpec) field.ErrorList {
	var errs field.ErrorList
	if *spec.ProgressDeadlineSeconds <= spec.MinReadySeconds {
		errs = append(errs, field.Invalid(specPath.Child("progressDeadlineSeconds"), *spec.ProgressDeadlineSeconds, "must be greater than minReadySeconds"))
	}
	path, rolling := specPath.Child("strategy"), spec.Strategy.RollingUpdate
	switch spec.Strategy.Type {
	case appsv1.RollingUpdateDeploymentStrategyType:
		errs = append(errs, validateRollingUpdate(rolling.MaxSurge, rolling.MaxUnavailable, path.Child("rollingUpdate"))...)
	case appsv1.RecreateDeploymentStrategyType:
		if rolling != nil {
			errs = append(errs, field.Forbidden(path.Child("rollingUpdate"), "may not be specified when strategy `type` is 'Recreate'"))
		}
	default:
		errs = append(errs, field.NotSupported(path.Child("type"), spec.Strategy.Type,
			[]appsv1.DeploymentStrategyType{appsv1.RecreateDeploymentStrategyType, appsv1.RollingUpdateDeploymentStrategyType}))
	}
	return errs
}

func validateRollingUpdate(maxSurge, maxUnavailable *intstr.IntOrString, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	check := func(name string, value *intstr.IntOrString) int {
		n, err := intstr.GetScaledValueFromIntOrPercent(value, 100, true)
		if value != nil && (err != nil || n < 0) {
			errs = append(errs, field.Invalid(path.Child(name), value, "must be a number or a percentage, and not negative"))
		}
		return n
	}
	surge, unavailable := check("maxSurge", maxSurge), check("maxUnavailable", maxUnavailable)
	if len(errs) == 0 && surge == 0 && unavailable == 0 {
		errs = append(errs, field.Invalid(path.Child("maxUnavailable"), maxUnavailable, "may not be 0 when `maxSurge` is 0"))
	}
	return errs
}

func validateOrdinals(spec *appsv1.StatefulSetSpec) field.ErrorList {
	var errs field.ErrorList
	if spec.Ordinals != nil {
		errs = validation.ValidateNonnegativeField(int64(spec.Ordinals.Start), specPath.Child("ordinals", "start"))
	}
	path := specPath.Child("updateStrategy", "rollingUpdate")
	switch rolling := spec.UpdateStrategy.RollingUpdate; {
	case rolling == nil:
		return errs
	case spec.UpdateStrategy.Type != appsv1.RollingUpdateStatefulSetStrategyType:
		return append(errs, field.Invalid(path, rolling, "only allowed for updateStrategy 'RollingUpdate'"))
	default:
		return append(errs, validation.ValidateNonnegativeField(int64(*rolling.Partition), path.Child("partition"))...)
	}
}

func validateTemplate(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, restartPolicies ...corev1.RestartPolicy) field.ErrorList {
	path := specPath.Child("template")
	errs := slices.Concat(
		metav1validation.ValidateLabels(template.Labels, path.Child("labels")),
		validation.ValidateAnnotations(template.Annotations, path.Child("annotations")),
		validateContainers(template.Spec.Containers, path.Child("spec", "containers")),
	)
	if !slices.Contains(restartPolicies, template.Spec.RestartPolicy) {
		errs = append(errs, field.NotSupported(path.Child("spec", "restartPolicy"), template.Spec.RestartPolicy, restartPolicies))
	}
	switch parsed, err := metav1.LabelSelectorAsSelector(selector); {
	case selector == nil:
		errs = append(errs, field.Required(specPath.Child("selector"), ""))
	case err != nil:
		errs = append(errs, field.Invalid(specPath.Child("selector"), selector, err.Error()))
	case parsed.Empty():
		errs = append(errs, field.Invalid(specPath.Child("selector"), selector, "empty selector is invalid"))
	case !parsed.Matches(labels.Set(template.Labels)):
		errs = append(errs, field.Invalid(path.Child("metadata", "labels"), template.Labels, "`selector` does not match template `labels`"))
	}
	return errs
}

func validateContainers(containers []corev1.Container, path *field.Path) field.ErrorList {
	if len(containers) == 0 {
		return field.ErrorList{field.Required(path, "")}
	}
	var errs field.ErrorList
	for i := range containers {
		c := &containers[i]
		for _, problem := range validation.NameIsDNSLabel(c.Name, false) {
			errs = append(errs, field.Invalid(path.Index(i).Child("name"), c.Name, problem))
		}
		if c.Image == "" {
			errs = append(errs, field.Required(path.Index(i).Child("image"), ""))
		}
	}
	return errs
}

// validateUpdate refuses changes to immutable fields.
func validateUpdate(obj, live backend.Object) field.ErrorList {
	errs := validation.ValidateObjectMetaAccessorUpdate(obj, live, metadataPath)
	// The error leaves out the value, which may be a secret.
	immutable := func(path *field.Path, value, old any) {
		if !equality.Semantic.DeepEqual(value, old) {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, validation.FieldImmutableErrorMsg))
		}
	}
	selectorPath := specPath.Child("selector")
	switch o := obj.(type) {
	case *appsv1.Deployment:
		immutable(selectorPath, o.Spec.Selector, live.(*appsv1.Deployment).Spec.Selector)
	case *appsv1.ReplicaSet:
		immutable(selectorPath, o.Spec.Selector, live.(*appsv1.ReplicaSet).Spec.Selector)
	case *appsv1.DaemonSet:
		immutable(selectorPath, o.Spec.Selector, live.(*appsv1.DaemonSet).Spec.Selector)
	case *appsv1.StatefulSet:
		old := live.(*appsv1.StatefulSet)
		immutable(selectorPath, o.Spec.Selector, old.Spec.Selector)
		immutable(specPath.Child("serviceName"), o.Spec.ServiceName, old.Spec.ServiceName)
		immutable(specPath.Child("podManagementPolicy"), o.Spec.PodManagementPolicy, old.Spec.PodManagementPolicy)
		immutable(specPath.Child("volumeClaimTemplates"), o.Spec.VolumeClaimTemplates, old.Spec.VolumeClaimTemplates)
	case *appsv1.ControllerRevision:
		immutable(field.NewPath("data"), o.Data, live.(*appsv1.ControllerRevision).Data)
	case *batchv1.Job:
		old := live.(*batchv1.Job)
		immutable(selectorPath, o.Spec.Selector, old.Spec.Selector)
		// An Indexed Job can be resized, if all its pods run at once.
		if !isIndexed(o) || !ptr.Equal(o.Spec.Completions, o.Spec.Parallelism) {
			immutable(specPath.Child("completions"), o.Spec.Completions, old.Spec.Completions)
		}
		immutable(specPath.Child("completionMode"), o.Spec.CompletionMode, old.Spec.CompletionMode)
		immutable(specPath.Child("managedBy"), o.Spec.ManagedBy, old.Spec.ManagedBy)
		immutable(specPath.Child("template"), fixedPart(o.Spec.Template, old), fixedPart(old.Spec.Template, old))
	case *corev1.Service:
		if old := live.(*corev1.Service); o.Spec.ClusterIP != "" && old.Spec.ClusterIP != "" {
			immutable(specPath.Child("clusterIP"), o.Spec.ClusterIP, old.Spec.ClusterIP)
		}
	case *corev1.PersistentVolumeClaim:
		old := live.(*corev1.PersistentVolumeClaim)
		if o.Spec.Resources.Requests.Storage().Cmp(*old.Spec.Resources.Requests.Storage()) < 0 {
			errs = append(errs, field.Forbidden(specPath.Child("resources", "requests", "storage"), "field can not be less than previous value"))
		}
	case *corev1.ConfigMap:
		if old := live.(*corev1.ConfigMap); ptr.Deref(old.Immutable, false) {
			immutable(field.NewPath("immutable"), o.Immutable, old.Immutable)
			immutable(field.NewPath("data"), o.Data, old.Data)
			immutable(field.NewPath("binaryData"), o.BinaryData, old.BinaryData)
		}
	case *corev1.Secret:
		old := live.(*corev1.Secret)
		immutable(field.NewPath("type"), o.Type, old.Type)
		if ptr.Deref(old.Immutable, false) {
			immutable(field.NewPath("immutable"), o.Immutable, old.Immutable)
			immutable(field.NewPath("data"), o.Data, old.Data)
		}
	}
	return errs
}

// fixedPart returns what may not change in a Job's template: all of it, except
// that a suspended Job that never ran can still be told where to run.
func fixedPart(template corev1.PodTemplateSpec, job *batchv1.Job) corev1.PodTemplateSpec {
	if *job.Spec.Suspend && job.Status.StartTime == nil {
		template.Labels, template.Annotations = nil, nil
		affinity := ptr.Deref(template.Spec.Affinity, corev1.Affinity{})
		affinity.NodeAffinity = nil
		template.Spec.NodeSelector, template.Spec.Affinity = nil, &affinity
		template.Spec.Tolerations, template.Spec.SchedulingGates = nil, nil
	}
	return template
}
