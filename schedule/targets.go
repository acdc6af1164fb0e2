package schedule

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

func refTo(obj *unstructured.Unstructured) WorkloadRef {
	return WorkloadRef{Kind: obj.GetKind(), Name: obj.GetName()}
}

// runsPods reports whether obj is of a built-in workload kind, in any version.
func runsPods(obj *unstructured.Unstructured) bool {
	return slices.Contains([]string{"apps", "batch", "extensions"}, obj.GroupVersionKind().Group) &&
		slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"}, obj.GetKind())
}

// findByRef returns the object that ref names, or nil. A built-in kind goes before
// a custom one of the same name.
func findByRef(objects []*unstructured.Unstructured, ref WorkloadRef) (found *unstructured.Unstructured) {
	for _, obj := range objects {
		if refTo(obj) == ref && (found == nil || runsPods(obj)) {
			found = obj
		}
	}
	return found
}

// mainWorkload returns the workload that the capacity target is for. That of a whole
// chart is zero if each workload is to keep its own count.
func mainWorkload(spec Spec, objects []*unstructured.Unstructured, whole bool) (WorkloadRef, error) {
	only, err := findWorkload(spec.Chart, objects, spec.Workload)
	switch {
	case err == nil:
		return refTo(only), nil
	case !whole || spec.Workload != nil:
		return WorkloadRef{}, err
	case spec.Replicas == nil:
		return WorkloadRef{}, nil
	}
	only, err = findWorkload(spec.Chart, replicated(objects), nil)
	if err != nil {
		return WorkloadRef{}, fmt.Errorf("replicas.total is for one Deployment or StatefulSet: %w", err)
	}
	return refTo(only), nil
}

// replicated returns the Deployments and StatefulSets.
func replicated(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(objects), func(obj *unstructured.Unstructured) bool {
		return !manifest.Is(obj, manifest.Deployment, manifest.StatefulSet)
	})
}

// findWorkload returns the one object that ref, which may be nil, means.
func findWorkload(chart Chart, objects []*unstructured.Unstructured, ref *WorkloadRef) (*unstructured.Unstructured, error) {
	ref = cmp.Or(ref, &WorkloadRef{})
	var found *unstructured.Unstructured
	err := &WrongChartDeploymentsError{Chart: chart}
	for _, obj := range objects {
		if runsPods(obj) {
			err.Workloads = append(err.Workloads, refTo(obj))
		}
		if (ref.Kind == obj.GetKind() || ref.Kind == "" && runsPods(obj)) && (ref.Name == "" || ref.Name == obj.GetName()) {
			found = obj
			err.Count++
		}
	}
	if err.Count != 1 {
		return nil, err
	}
	return found, nil
}

// clusterReplicas returns each cluster's count if the spec has no total. With no main
// workload it is the sum of the chart's counts, and at least 1, since a cluster with no
// replicas gets no traffic.
func clusterReplicas(spec Spec, workload *unstructured.Unstructured, objects []*unstructured.Unstructured) (count int32, autoscaled bool, err error) {
	if workload != nil {
		return chartReplicas(spec, workload, objects)
	}
	var sum int64
	for _, obj := range replicated(objects) {
		n, _, err := chartReplicas(spec, obj, objects)
		if err != nil {
			return 0, false, err
		}
		sum += int64(n)
	}
	return int32(min(max(sum, 1), math.MaxInt32)), false, nil
}

// chartReplicas returns the count that a chart gives its workload, and whether that
// is only a start: because the chart has an autoscaler, or because it leaves the
// count out, for someone else to set, and the spec has no total.
func chartReplicas(spec Spec, workload *unstructured.Unstructured, objects []*unstructured.Unstructured) (count int32, autoscaled bool, err error) {
	value := peek.Value(workload, "spec", "replicas")
	n, isNumber := value.(int64)
	if value == nil {
		n, autoscaled = 1, spec.Replicas == nil && (workload.GetKind() == "Deployment" || workload.GetKind() == "StatefulSet")
	} else if !isNumber || n < 0 || n > math.MaxInt32 {
		return 0, false, &BrokenChartError{Chart: spec.Chart, Err: fmt.Errorf("the replicas of %s %s are not a count", workload.GetKind(), workload.GetName())}
	}
	for _, obj := range objects {
		target, _, _ := unstructured.NestedStringMap(obj.Object, "spec", "scaleTargetRef")
		if obj.GetKind() == "HorizontalPodAutoscaler" && (WorkloadRef{Kind: target["kind"], Name: target["name"]}) == refTo(workload) {
			least, _, _ := unstructured.NestedInt64(obj.Object, "spec", "minReplicas")
			n, autoscaled = max(n, min(least, math.MaxInt32)), true
		}
	}
	return int32(n), autoscaled, nil
}
