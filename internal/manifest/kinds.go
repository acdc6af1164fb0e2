// Package manifest knows Kubernetes' kinds: which run pods, which hold data, which
// have no namespace, and in what order they are applied.
package manifest

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// The kinds that Convoy treats in a way of their own.
var (
	Deployment            = appsv1.SchemeGroupVersion.WithKind("Deployment")
	StatefulSet           = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	DaemonSet             = appsv1.SchemeGroupVersion.WithKind("DaemonSet")
	ReplicaSet            = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	ControllerRevision    = appsv1.SchemeGroupVersion.WithKind("ControllerRevision")
	Job                   = batchv1.SchemeGroupVersion.WithKind("Job")
	CronJob               = batchv1.SchemeGroupVersion.WithKind("CronJob")
	Pod                   = corev1.SchemeGroupVersion.WithKind("Pod")
	PersistentVolumeClaim = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	Secret                = corev1.SchemeGroupVersion.WithKind("Secret")
	Service               = corev1.SchemeGroupVersion.WithKind("Service")
	PodDisruptionBudget   = policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")
	HTTPRoute             = schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "HTTPRoute"}
)

// kindOf returns "Kind.group", or "Kind" for the core group.
func kindOf(obj *unstructured.Unstructured) string {
	return obj.GroupVersionKind().GroupKind().String()
}

// Is reports whether obj, which may be nil, is of one of the kinds, in any version.
func Is(obj *unstructured.Unstructured, kinds ...schema.GroupVersionKind) bool {
	return obj != nil && slices.ContainsFunc(kinds, func(kind schema.GroupVersionKind) bool {
		return obj.GroupVersionKind().GroupKind() == kind.GroupKind()
	})
}

// Divisible reports whether some of a workload's pods can be updated, and not others.
func Divisible(obj *unstructured.Unstructured) bool {
	return Is(obj, Deployment) && peek.Text(obj, "spec", "strategy", "type") != "Recreate" ||
		Is(obj, StatefulSet) && slices.Contains([]string{"", "RollingUpdate"}, peek.Text(obj, "spec", "updateStrategy", "type"))
}

// HasReplicas reports whether a workload, which may be nil, is given the share.
func HasReplicas(obj *unstructured.Unstructured) bool {
	return Is(obj, Deployment, StatefulSet, ReplicaSet) || obj != nil && peek.Value(obj, "spec", "replicas") != nil
}

// Retained reports whether deleting obj would take data with it. Convoy never does.
func Retained(obj *unstructured.Unstructured) bool {
	return keptByChart(obj) ||
		slices.Contains([]string{"Namespace", "PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition.apiextensions.k8s.io"}, kindOf(obj))
}

// keptByChart reports whether obj asks, as it would ask Helm, never to be deleted.
// What runs pods cannot: canaries and Jobs come and go with every revision.
func keptByChart(obj *unstructured.Unstructured) bool {
	return apply.Annotation(obj, "helm.sh/resource-policy") == "keep" && peek.Value(obj, append(PodSpecPath(obj), "containers")...) == nil
}

// clusterScoped has the built-in kinds without a namespace that people apply.
// Only a cluster can tell about any other.
var clusterScoped = sets.New(
	"Namespace", "Node", "PersistentVolume",
	"APIService.apiregistration.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io",
	"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
	"CSIDriver.storage.k8s.io", "StorageClass.storage.k8s.io", "VolumeAttributesClass.storage.k8s.io",
	"CertificateSigningRequest.certificates.k8s.io", "ClusterTrustBundle.certificates.k8s.io",
	"DeviceClass.resource.k8s.io", "DeviceTaintRule.resource.k8s.io", "StorageVersionMigration.storagemigration.k8s.io",
	"IngressClass.networking.k8s.io", "IPAddress.networking.k8s.io", "ServiceCIDR.networking.k8s.io",
	"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io",
	"FlowSchema.flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io",
	"MutatingAdmissionPolicy.admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding.admissionregistration.k8s.io",
	"ValidatingAdmissionPolicy.admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
	"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
)

// prerequisites are the kinds that are applied before the workload, in order.
// All others come after it: a webhook, say, must not precede its own pods.
var prerequisites = []string{
	"Namespace", "CustomResourceDefinition", "PriorityClass", "RuntimeClass", "StorageClass",
	"NetworkPolicy", "ResourceQuota", "LimitRange",
	"ServiceAccount", "ClusterRole", "Role", "ClusterRoleBinding", "RoleBinding",
	"Secret", "ConfigMap", "PersistentVolume", "PersistentVolumeClaim", "Service",
}

// Rank places obj in the order of applying. The workload's is 0.
func Rank(obj *unstructured.Unstructured) int {
	if obj.GetAnnotations()[HoldsAnnotation] != "" {
		return -1 // So that it is deleted after the workload.
	}
	if i := slices.Index(prerequisites, obj.GetKind()); i >= 0 {
		return i - len(prerequisites)
	}
	if Intercepts(obj) {
		return 2
	}
	return 1
}

// Intercepts reports whether obj puts a workload in the way of the cluster's own API.
func Intercepts(obj *unstructured.Unstructured) bool {
	group := obj.GroupVersionKind().Group
	return group == "admissionregistration.k8s.io" || group == "apiregistration.k8s.io"
}

// Sort puts objects in the order of applying, whatever order they came in.
func Sort(objects []*unstructured.Unstructured) {
	slices.SortFunc(objects, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(Rank(a), Rank(b)), cmp.Compare(kindOf(a), kindOf(b)),
			cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
}

// PodSpecPath returns where an object of obj's kind keeps its pod spec.
func PodSpecPath(obj *unstructured.Unstructured) []string {
	switch {
	case Is(obj, Pod):
		return []string{"spec"}
	case Is(obj, CronJob):
		return []string{"spec", "jobTemplate", "spec", "template", "spec"}
	}
	return []string{"spec", "template", "spec"}
}

// ClusterScoped reports whether obj is sure to be of a kind that has no namespace.
func ClusterScoped(obj *unstructured.Unstructured) bool { return clusterScoped.Has(kindOf(obj)) }

// Namespaced reports whether obj is sure to be of a kind that has namespaces.
func Namespaced(obj *unstructured.Unstructured) bool {
	return slices.Contains([]string{"", "apps", "autoscaling", "batch", "policy"}, obj.GroupVersionKind().Group) && !ClusterScoped(obj)
}
