package release

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/charthook"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// A chart is a whole chart's output, decoded.
type chart struct {
	// main may be nil.
	main                      *unstructured.Unstructured
	workloads, objects, hooks []*unstructured.Unstructured
}

// setWholeChart puts a whole chart's manifests in the request's spec.
func setWholeChart(r *rollout.Request, output schedule.Output, ref schedule.Chart) error {
	c, err := decodeChart(output)
	if err != nil {
		return &schedule.BrokenChartError{Chart: ref, Err: err}
	}
	ordinary := c.ordinary()
	for _, obj := range ordinary {
		orderByWave(obj)
	}
	r.Spec.Hooks, err = hooksOf(c.hooks, ordinary, r.Owner.Namespace)
	if err != nil {
		return &schedule.BrokenChartError{Chart: ref, Err: err}
	}
	if c.main == nil {
		if err := c.chooseMain(r); err != nil {
			return err
		}
	}

	if c.main != nil {
		r.Spec.Workload = encode(c.main)
	}
	r.Spec.Objects = nil
	for _, obj := range c.objects {
		r.Spec.Objects = append(r.Spec.Objects, encode(obj))
	}
	for _, obj := range c.workloads {
		if isPlainJob(obj) {
			r.Spec.Objects = append(r.Spec.Objects, encode(obj))
		} else {
			r.Spec.Workloads = append(r.Spec.Workloads, rollout.Workload{Manifest: encode(obj), Sizing: c.sizing(obj)})
		}
	}
	return nil
}

// ordinary returns all but the hooks.
func (c *chart) ordinary() []*unstructured.Unstructured {
	all := slices.Concat(c.workloads, c.objects)
	if c.main != nil {
		all = append(all, c.main)
	}
	return all
}

// isPlainJob reports whether obj can keep its name, for which the chart's pods may wait.
// A Job that expires cannot: as an object, it would be put back and run again.
func isPlainJob(obj *unstructured.Unstructured) bool {
	return manifest.Is(obj, manifest.Job) && peek.Value(obj, "spec", "ttlSecondsAfterFinished") == nil
}

// sizing leaves the count to others if the chart leaves it out, or has an autoscaler for it.
func (c *chart) sizing(workload *unstructured.Unstructured) rollout.Sizing {
	scales := func(obj *unstructured.Unstructured) bool {
		kind := peek.Text(obj, "spec", "scaleTargetRef", "kind")
		sameKind := kind == workload.GetKind() || kind == "" && manifest.Is(workload, manifest.Deployment) // KEDA's default.
		return sameKind && peek.Text(obj, "spec", "scaleTargetRef", "name") == workload.GetName()
	}
	hasCount := peek.Value(workload, "spec", "replicas") != nil
	if manifest.HasReplicas(workload) && (!hasCount || slices.ContainsFunc(c.objects, scales)) {
		return rollout.SizingAutoscaled
	}
	return rollout.SizingFixed
}

// orderByWave makes Argo CD's sync wave the order of an object that has none.
func orderByWave(obj *unstructured.Unstructured) {
	wave, found := charthook.Wave(obj)
	if found && apply.Annotation(obj, rollout.OrderAnnotation) == "" {
		manifest.Set(obj, strconv.Itoa(wave), "metadata", "annotations", rollout.OrderAnnotation)
	}
}

func decodeChart(output schedule.Output) (*chart, error) {
	var err error
	decode := func(raws ...runtime.RawExtension) (objects []*unstructured.Unstructured) {
		for _, raw := range raws {
			obj := &unstructured.Unstructured{}
			if utiljson.Unmarshal(raw.Raw, &obj.Object) != nil || obj.Object == nil {
				err = errors.New("a manifest of the output is not a JSON object")
			}
			objects = append(objects, obj)
		}
		return objects
	}
	c := &chart{workloads: decode(output.Workloads...), objects: decode(output.Objects...), hooks: decode(output.Hooks...)}
	if isSet(output.Workload) {
		c.main = decode(output.Workload)[0]
	}
	return c, err
}

func encode(obj *unstructured.Unstructured) runtime.RawExtension {
	data, _ := json.Marshal(obj.Object) // It was decoded from JSON.
	return runtime.RawExtension{Raw: data}
}

func isSet(raw runtime.RawExtension) bool { return len(raw.Raw) > 0 || raw.Object != nil }
