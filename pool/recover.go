package pool

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// This file is about what a bad template leaves behind.

// readLastGood returns the template of the last revision that every pool ran, if that is not the spec's.
func (p *pass) readLastGood(wanted string) *template {
	name := p.req.Status.CurrentRevision
	object, found := p.history.Data(name)["workload"].(map[string]any)
	if name == wanted || !found {
		return nil
	}
	lastGood := *p.template
	lastGood.manifest = &unstructured.Unstructured{Object: object}
	if lastGood.manifest.GroupVersionKind() != p.template.manifest.GroupVersionKind() {
		return nil // No pass would find a workload of that kind again.
	}
	return &lastGood
}

// isInDoubt reports whether the spec's template has failed in a pool, or is being tried and
// has worked in none. The second is how it fails in a StatefulSet, which has no deadline, and
// where the cluster refuses it.
func (p *planner) isInDoubt() bool {
	var tried, worked bool
	for _, m := range p.order {
		if m.rendering == nil || m.vacant {
			continue
		}
		tried = tried || m.row.Updating
		if m.live == nil || m.live.hash() != m.hash {
			continue
		}
		if m.row.Updating && m.live.Health.State == workload.Degraded {
			return true
		}
		worked = worked || m.healthy() && m.live.Replicas > 0 && p.isChanged(m)
	}
	return tried && !worked
}

// isChanged is false for a pool whose patches undo the edit, so that it proves nothing.
func (p *planner) isChanged(m *member) bool {
	old, err := p.renderLastGood(m)
	return err != nil || old.hash != m.hash
}

func (p *planner) renderLastGood(m *member) (*rendering, error) {
	target := m.Target
	target.Revision = p.req.Status.CurrentRevision
	return p.memo.render(p.lastGood, target)
}

// fallBack reports whether a pool that is new, or was just made, is to have the last good
// template until its turn. If it has no workload yet, it gets that rendering.
func (p *planner) fallBack(m *member) bool {
	if m.row.Updating || m.adoptee != nil {
		return false
	}
	if m.live != nil {
		return m.live.Revision == p.req.Status.CurrentRevision && m.live.hash() != m.hash && !m.vacant
	}
	old, err := p.renderLastGood(m)
	if err != nil || !sameSelector(old.pods, m.pods) { // Its patches may be for the new template alone.
		return false
	}
	m.lastGood = old
	return true
}

// replaceStuckPods deletes the broken pods of an earlier template that a StatefulSet waits for.
// Its controller never does, so a fix would not reach them. Without the right to, nothing happens.
func (p *pass) replaceStuckPods(ctx context.Context) {
	for _, m := range p.order {
		if m.rendering == nil || m.failure != nil || m.live == nil || m.healthy() || m.offline {
			continue
		}
		set := m.live.Object
		onDelete := peek.Text(set, "spec", "updateStrategy", "type") == string(appsv1.OnDeleteStatefulSetStrategyType)
		if !manifest.Is(set, manifest.StatefulSet) || m.live.hash() != m.hash || !peek.Observed(set) || onDelete {
			continue
		}
		// A pool whose first pods never came up gets a fix without a slot.
		if !m.row.Updating && peek.Text(set, "status", "currentRevision") == peek.Text(set, "status", "updateRevision") {
			continue
		}
		pods, err := p.cluster.List(ctx, manifest.Pod, backend.ListOptions{Namespace: set.GetNamespace(), Labels: m.pods, Live: true})
		for _, pod := range stuckPods(set, pods) {
			if err == nil {
				err = p.cluster.Delete(ctx, pod)
			}
		}
		if err != nil && !apierrors.IsForbidden(err) {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot replace a stuck pod", "pool", m.row.Name)
		}
	}
}

func stuckPods(set *unstructured.Unstructured, pods []*unstructured.Unstructured) []*unstructured.Unstructured {
	broken := slices.DeleteFunc(slices.Clone(pods), func(pod *unstructured.Unstructured) bool {
		return !metav1.IsControlledBy(pod, set) || pod.GetDeletionTimestamp() != nil || workload.Health(pod).State == workload.Healthy
	})
	// A pod that is merely unwell must not be moved to a template that is failing itself.
	isUpdated := func(pod *unstructured.Unstructured) bool {
		return pod.GetLabels()[appsv1.StatefulSetRevisionLabel] == peek.Text(set, "status", "updateRevision")
	}
	if slices.ContainsFunc(broken, isUpdated) {
		return nil
	}
	return slices.DeleteFunc(broken, func(pod *unstructured.Unstructured) bool {
		ordinal, err := strconv.ParseInt(strings.TrimPrefix(pod.GetName(), set.GetName()+"-"), 10, 64)
		return err != nil || ordinal < firstUpdated(set)
	})
}

// firstUpdated returns the lowest ordinal whose pod, once deleted, comes back with the newest
// template. A lower one would come back as it is, and be deleted again before it was Ready.
func firstUpdated(set *unstructured.Unstructured) int64 {
	start := peek.Number(set, "spec", "ordinals", "start")
	if rolling, _, _ := unstructured.NestedFieldNoCopy(set.Object, "spec", "updateStrategy", "rollingUpdate"); rolling == nil {
		// The controller then counts the pods of the current revision, less the deleted one.
		return start + peek.Number(set, "status", "currentReplicas") - 1
	}
	return start + peek.Number(set, "spec", "updateStrategy", "rollingUpdate", "partition")
}
