package pool

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/replace"
)

// A write is one call to make, for a pool or, with a nil member, for a stray.
type write struct {
	member *member
	do     func(context.Context, *apply.Cluster) error
}

// writes returns the calls that would bring the workloads to the plan.
func (p *planner) writes(c *apply.Cluster) (writes []write) {
	for _, m := range p.order {
		do, err := p.writeFor(m, c)
		if err != nil {
			m.fail(ReasonRenderFailed, err)
		} else if do != nil {
			writes = append(writes, write{m, do})
		}
	}
	if !slices.ContainsFunc(p.order, func(m *member) bool { return !m.row.Removing && !m.healthy() }) {
		for _, stray := range p.strays {
			if stray.Object.GetDeletionTimestamp() == nil {
				writes = append(writes, write{do: p.req.Spec.remover(stray.Object)})
			}
		}
	}
	return writes
}

func (p *planner) writeFor(m *member, c *apply.Cluster) (func(context.Context, *apply.Cluster) error, error) {
	switch {
	case m.failure != nil, m.live != nil && m.live.Object.GetDeletionTimestamp() != nil, m.row.Removing && m.next > 0:
		return nil, nil
	case m.row.Removing:
		return p.req.Spec.remover(m.live.Object), nil
	case m.lastGood != nil:
		want, err := m.lastGood.build(m.row.Workload, m.next, nil)
		return func(ctx context.Context, c *apply.Cluster) error { return m.apply(ctx, c, want, nil) }, err
	case m.row.Hash != m.hash, m.needsStart && m.next > 0:
		if m.next == m.live.Replicas {
			return nil, nil
		}
		patch, err := m.scalePatch(m.live.Replicas, m.next)
		return func(ctx context.Context, c *apply.Cluster) error { return c.Patch(ctx, m.live.Object, patch) }, err
	}

	var seen *unstructured.Unstructured
	if m.live != nil {
		seen = m.live.Object
	}
	compared := comparison{seen: seen, rendering: m.rendering, replicas: m.next}
	if p.memo.current[compared] {
		return nil, nil
	}
	want, err := m.build(m.row.Workload, m.next, m.live)
	switch {
	case err != nil:
		return nil, err
	case m.adoptee != nil:
		return func(ctx context.Context, c *apply.Cluster) error { return c.Adopt(ctx, want, m.adoptee.Object) }, nil
	case c.Current(want, seen):
		p.memo.current[compared] = true
		return nil, nil
	}
	if drift := c.DriftOf(want, seen); drift != nil && (drift.Contested || p.req.Spec.Drift.ReportOnly) {
		drift.Contested = !p.req.Spec.Drift.ReportOnly
		m.drift = drift
		return nil, nil
	}
	return func(ctx context.Context, c *apply.Cluster) error { return m.apply(ctx, c, want, seen) }, nil
}

// apply writes a pool's workload. If the cluster refuses its rendering, it is still rescaled.
func (m *member) apply(ctx context.Context, c *apply.Cluster, want, seen *unstructured.Unstructured) error {
	refusal := replace.Apply(ctx, c, want, seen, replace.Allowed(want, seen))
	if refusal == nil || seen == nil || m.next == m.live.Replicas || health.OfError(refusal).State != workload.Degraded {
		return refusal
	}
	patch, err := m.scalePatch(m.live.Replicas, m.next)
	if err == nil {
		err = c.Patch(ctx, seen, patch)
	}
	return errors.Join(refusal, err)
}

// scalePatch rescales a workload that is not to have this rendering yet. Only the
// control knows where the replicas are, so it is the difference between two sizes.
func (r *rendering) scalePatch(from, to int32) (fields map[string]any, err error) {
	var sizes [2][]byte
	for i, replicas := range []int32{from, to} {
		obj, err := r.sized(replicas)
		if err == nil {
			sizes[i], err = json.Marshal(obj.Object)
		}
		if err != nil {
			return nil, err
		}
	}
	patch, err := jsonpatch.CreateMergePatch(sizes[0], sizes[1])
	if err == nil {
		err = utiljson.Unmarshal(patch, &fields)
	}
	return fields, err
}

// remover returns the call that deletes or releases a workload. The pool's label is
// in its selector, and stays.
func (s *Spec) remover(obj *unstructured.Unstructured) func(context.Context, *apply.Cluster) error {
	return func(ctx context.Context, c *apply.Cluster) error {
		if s.DeletionPolicy == backend.Orphan {
			return c.Release(ctx, obj, s.PoolLabel, DefaultPoolLabel)
		}
		return c.Delete(ctx, obj)
	}
}
