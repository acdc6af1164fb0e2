package pool

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
)

// PoolPreview is one pool's part in an update of all pools.
type PoolPreview struct {
	Name string
	// Workload is the name that its workload is created with.
	Workload string
	// Replicas is only what it is created with, if it is Autoscaled.
	Replicas   int32
	Autoscaled bool
	// Step is its turn to be updated, counted from 1.
	Step int
}

// Preview returns the pools in the order of updating, for a new template in which
// every pool becomes healthy, takes as long as any other, and waits for no window.
// It does no I/O, and knows no more of what runs than [Next]. A pool that cannot be
// rendered, which a [Reconciler] would report in its row, is here part of a
// [backend.InvalidError].
func (s *Set) Preview(nodes []corev1.Node) ([]PoolPreview, error) {
	targets, err := Next(s.Spec, nodes)
	if err != nil {
		return nil, err
	}
	t, err := s.template()
	if err != nil {
		return nil, err
	}
	p := &planner{req: Request{Spec: s.Spec}}
	p.req.Spec.Windows = nil // A preview has no time, so a closed window would never open.
	previews := make([]PoolPreview, len(targets))
	var errs field.ErrorList
	for i, target := range targets {
		r, err := t.render(target)
		if err != nil {
			path := specPath.Child("fromNodes")
			if i < len(s.Spec.Pools) {
				path = specPath.Child("pools").Index(i)
			}
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, fmt.Sprintf("pool %s: %v", target.Name, err)))
			continue
		}
		previews[i] = PoolPreview{Name: target.Name, Workload: t.workloadName(target.Name), Replicas: r.replicas, Autoscaled: target.Autoscaled}
		outdated := &Pool{Object: &unstructured.Unstructured{}, Health: workload.Status{State: workload.Healthy}}
		p.order = append(p.order, &member{rendering: r, live: outdated})
	}
	if len(errs) > 0 {
		return nil, &backend.InvalidError{Errors: errs}
	}

	members := slices.Clone(p.order)
	steps := map[*member]int{}
	for step := 1; len(p.order) > 0; step++ {
		p.grantUpdates()
		p.order = slices.DeleteFunc(p.order, func(m *member) bool {
			steps[m] = step
			return m.row.Updating
		})
	}
	for i, m := range members {
		previews[i].Step = steps[m]
	}
	return previews, nil
}
