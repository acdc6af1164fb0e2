package rollout

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/fanout"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// judgedRows returns those of the clusters in which the attempt has asked for something new to run.
func (p *pass) judgedRows() []ClusterStatus {
	return slices.DeleteFunc(slices.Clone(p.plan.status.Clusters), func(row ClusterStatus) bool {
		a := p.assignments[row.Name]
		unchanged := a.stable != nil && a.stable.digest == a.update.digest
		runsPods := row.Replicas > 0 || !a.update.usesShare() || row.hasFixedWorkloads()
		return !row.granted() || row.leaves() || unchanged || !runsPods
	})
}

// listPods reads, live, the pods that checks judge, in the clusters that answer. One that
// does not holds the step by itself, unless it is excused.
// Beside the first error it returns the other clusters' pods.
func (p *pass) listPods(ctx context.Context) ([]ClusterPods, error) {
	rows := slices.DeleteFunc(p.judgedRows(), func(row ClusterStatus) bool { return !p.found.reports[row.Name].answered() })
	found, errs := make([][]ClusterPods, len(rows)), make([]error, len(rows))
	fanout.Each(len(rows), p.opts.Concurrency, func(i int) {
		found[i], errs[i] = p.members[rows[i].Name].podsOf(ctx, p.assignments[rows[i].Name].changedWorkloads())
	})
	return slices.Concat(found...), cmp.Or(errs...)
}

// changedWorkloads returns those whose pods get another template. If only objects change, it returns all.
func (a *assignment) changedWorkloads() []*unstructured.Unstructured {
	var all, changed []*unstructured.Unstructured
	for _, w := range a.update.workloads {
		obj := w.alone.workload
		if !manifest.Is(obj, manifest.Deployment, manifest.StatefulSet, manifest.DaemonSet) {
			continue
		}
		all = append(all, obj)
		if a.stable == nil || a.stable.find(w.workloadKey) == nil || a.stable.find(w.workloadKey).alone.digest != w.alone.digest {
			changed = append(changed, obj)
		}
	}
	if len(changed) == 0 {
		return all
	}
	return changed
}

// podsOf leaves out a namespace until an updated pod there is Ready, since those that have
// yet to start have no metrics. If they never do, that is for the deadline and the failure budget.
func (m *member) podsOf(ctx context.Context, workloads []*unstructured.Unstructured) ([]ClusterPods, error) {
	byNamespace, serving := map[string]ClusterPods{}, sets.New[string]()
	for _, update := range workloads {
		selector, err := manifest.Selector(update)
		if err != nil {
			return nil, err
		}
		opts := backend.ListOptions{Namespace: update.GetNamespace(), Labels: selector, Live: true}
		pods, err := m.List(ctx, manifest.Pod, opts)
		if err != nil {
			return nil, err
		}
		isUpdated, isOwn, err := m.tellPodsApart(ctx, update, opts)
		if err != nil {
			return nil, err
		}
		group := byNamespace[opts.Namespace]
		for _, pod := range pods {
			switch {
			case pod.GetDeletionTimestamp() != nil:
			case isUpdated(pod):
				group.Updated = append(group.Updated, pod.GetName())
				if workload.Health(pod).State == workload.Healthy {
					serving.Insert(opts.Namespace)
				}
			case isOwn(pod) && peek.Text(pod, "status", "phase") == string(corev1.PodRunning):
				group.Stable = append(group.Stable, pod.GetName())
			}
		}
		byNamespace[opts.Namespace] = group
	}

	var groups []ClusterPods
	for _, namespace := range sets.List(serving) {
		g := byNamespace[namespace]
		groups = append(groups, ClusterPods{Cluster: m.Name, Namespace: namespace, Updated: sets.List(sets.New(g.Updated...)), Stable: sets.List(sets.New(g.Stable...))})
	}
	return groups, nil
}

type podTest func(pod *unstructured.Unstructured) bool

// tellPodsApart returns tests of whether a pod has the update's template, and whether it is
// the workload's own: a selector may also match the pods of a hook or of another workload.
// They go by what the workloads' own controllers write, so they hold for any engine.
func (m *member) tellPodsApart(ctx context.Context, update *unstructured.Unstructured, opts backend.ListOptions) (isUpdated, isOwn podTest, err error) {
	live, err := m.Get(ctx, update)
	if err != nil {
		return nil, nil, err
	}
	isChild := func(obj *unstructured.Unstructured) bool { return live != nil && metav1.IsControlledBy(obj, live) }
	if manifest.Is(update, manifest.DaemonSet) {
		written := live != nil && apply.Annotation(live, RevisionAnnotation) == apply.Annotation(update, RevisionAnnotation)
		return func(pod *unstructured.Unstructured) bool {
			return written && isChild(pod) && pod.GetLabels()["pod-template-generation"] == apply.Annotation(live, appsv1.DeprecatedTemplateGeneration)
		}, isChild, nil
	}
	hash := manifest.TemplateHash(update)
	written := live != nil && manifest.TemplateHash(live) == hash
	if manifest.Is(update, manifest.StatefulSet) {
		return func(pod *unstructured.Unstructured) bool {
			return written && peek.Observed(live) && pod.GetLabels()[appsv1.StatefulSetRevisionLabel] == peek.Text(live, "status", "updateRevision")
		}, isChild, nil
	}

	replicaSets, err := m.List(ctx, manifest.ReplicaSet, opts)
	if err != nil {
		return nil, nil, err
	}
	current, own := sets.New[types.UID](), sets.New[types.UID]()
	for _, set := range replicaSets {
		if written && hasTemplateOf(set, live) {
			current.Insert(set.GetUID())
		}
		if isChild(set) {
			own.Insert(set.GetUID())
		}
	}
	isUpdated = func(pod *unstructured.Unstructured) bool {
		return pod.GetLabels()[CanaryLabel] == hash || current.Has(controllerUID(pod))
	}
	return isUpdated, func(pod *unstructured.Unstructured) bool { return own.Has(controllerUID(pod)) }, nil
}

// controllerUID returns "" for a pod that has no controller.
func controllerUID(pod *unstructured.Unstructured) types.UID {
	return ptr.Deref(metav1.GetControllerOfNoCopy(pod), metav1.OwnerReference{}).UID
}

// hasTemplateOf overlooks the labels that controllers add to a ReplicaSet's template.
func hasTemplateOf(replicaSet, deployment *unstructured.Unstructured) bool {
	a := &unstructured.Unstructured{Object: peek.Fields(replicaSet, "spec", "template")}
	b := &unstructured.Unstructured{Object: peek.Fields(deployment, "spec", "template")}
	return reflect.DeepEqual(a.Object["spec"], b.Object["spec"]) && maps.Equal(a.GetAnnotations(), b.GetAnnotations()) &&
		labels.SelectorFromValidatedSet(b.GetLabels()).Matches(labels.Set(a.GetLabels()))
}
