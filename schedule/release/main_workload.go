package release

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/rollout"
)

// A strategy is a field of a rollout's spec that is about its main workload alone.
type strategy struct {
	field string
	// needs describes the workloads that it fits.
	needs string
	fits  func(*unstructured.Unstructured) bool
}

func (c *chart) strategiesOf(spec rollout.Spec) (strategies []strategy) {
	if spec.BlueGreen != nil {
		strategies = append(strategies, c.routedBy("blueGreen", spec.BlueGreen.ActiveService))
	}
	if spec.Traffic != nil {
		strategies = append(strategies, c.routedBy("traffic", spec.Traffic.Service))
	}
	if spec.Ordinals != nil {
		fits := func(w *unstructured.Unstructured) bool { return manifest.Is(w, manifest.StatefulSet) }
		strategies = append(strategies, strategy{"ordinals", "StatefulSet", fits})
	}
	if spec.DisruptionBudget != nil {
		fits := func(w *unstructured.Unstructured) bool {
			return manifest.Is(w, manifest.Deployment, manifest.StatefulSet)
		}
		strategies = append(strategies, strategy{"disruptionBudget", "Deployment or StatefulSet", fits})
	}
	return strategies
}

func (c *chart) routedBy(field, service string) strategy {
	fits := func(w *unstructured.Unstructured) bool {
		return manifest.Is(w, manifest.Deployment) && slices.ContainsFunc(c.objects, func(obj *unstructured.Unstructured) bool {
			return manifest.Is(obj, manifest.Service) && obj.GetName() == service && selects(obj, w)
		})
	}
	return strategy{field, fmt.Sprintf("Deployment that Service %s selects", service), fits}
}

func selects(service, workload *unstructured.Unstructured) bool {
	selector := peek.Fields(service, "spec", "selector")
	for key := range selector {
		if peek.Value(workload, "spec", "template", "metadata", "labels", key) != peek.Text(service, "spec", "selector", key) {
			return false
		}
	}
	return len(selector) > 0
}

// chooseMain finds the one workload that the spec's strategies can mean, if it has any.
// That workload keeps the chart's count, which becomes each cluster's share.
func (c *chart) chooseMain(r *rollout.Request) error {
	strategies := c.strategiesOf(r.Spec)
	if len(strategies) == 0 {
		return nil
	}
	candidates := slices.Clone(c.workloads)
	for _, s := range strategies {
		candidates = slices.DeleteFunc(candidates, func(w *unstructured.Unstructured) bool { return !s.fits(w) })
	}
	if len(candidates) != 1 {
		s := strategies[0]
		detail := fmt.Sprintf("it needs exactly one %s, and %d of the chart's workloads fit the spec; name one as spec.workload", s.needs, len(candidates))
		return &backend.InvalidError{Errors: field.ErrorList{field.Forbidden(rolloutPath.Child(s.field), detail)}}
	}

	c.main = candidates[0]
	c.workloads = slices.DeleteFunc(c.workloads, func(w *unstructured.Unstructured) bool { return w == c.main })
	r.Spec.Autoscaled = c.sizing(c.main) == rollout.SizingAutoscaled
	count := int32(1)
	if peek.Value(c.main, "spec", "replicas") != nil {
		count = int32(peek.Number(c.main, "spec", "replicas")) // The scheduler has checked its range.
	}
	for i := range r.Clusters {
		r.Clusters[i].Replicas = count
	}
	return nil
}
