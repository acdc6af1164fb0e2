package release

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/charthook"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/rollout"
)

// HookScopeAnnotation holds a [rollout.HookScope] on a hook of a chart.
const HookScopeAnnotation = "kubeconvoy.dev/hook-scope"

// eventsOf says when the hooks of each phase run. Argo CD cannot tell an install from an upgrade.
var eventsOf = map[string][]rollout.HookEvent{
	charthook.PreInstall:   {rollout.BeforeInstall},
	charthook.PostInstall:  {rollout.AfterInstall},
	charthook.PreUpgrade:   {rollout.BeforeUpgrade},
	charthook.PostUpgrade:  {rollout.AfterUpgrade},
	charthook.PreRollback:  {rollout.OnRollback},
	charthook.PostRollback: {rollout.OnRollback},
	charthook.PreDelete:    {rollout.BeforeDelete},

	charthook.PreSync:       {rollout.BeforeInstall, rollout.BeforeUpgrade},
	charthook.Sync:          {rollout.BeforeInstall, rollout.BeforeUpgrade},
	charthook.PostSync:      {rollout.AfterInstall, rollout.AfterUpgrade},
	charthook.SyncFail:      {rollout.OnAbort},
	charthook.ArgoPreDelete: {rollout.BeforeDelete},
}

// hooksOf returns a hook for each of objects, unless the chart also has it as an ordinary
// object. Charts do that to have a prerequisite early, which a rollout sees to itself.
func hooksOf(objects, ordinary []*unstructured.Unstructured, namespace string) ([]rollout.Hook, error) {
	delivered := sets.New[charthook.Key]()
	for _, obj := range ordinary {
		delivered.Insert(charthook.KeyOf(obj, namespace))
	}
	var hooks []rollout.Hook
	for _, obj := range objects {
		if delivered.Has(charthook.KeyOf(obj, namespace)) {
			continue
		}
		hook, err := hookOf(obj)
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

func hookOf(obj *unstructured.Unstructured) (rollout.Hook, error) {
	hook := rollout.Hook{Scope: rollout.HookScope(apply.Annotation(obj, HookScopeAnnotation))}
	if !slices.Contains([]rollout.HookScope{"", rollout.ScopeEachCluster, rollout.ScopeFleet}, hook.Scope) {
		return rollout.Hook{}, fmt.Errorf("the annotation %s of %s %s must be %s or %s", HookScopeAnnotation, obj.GetKind(), obj.GetName(), rollout.ScopeEachCluster, rollout.ScopeFleet)
	}

	events := sets.New[rollout.HookEvent]()
	for _, phase := range charthook.Phases(obj) {
		events.Insert(eventsOf[phase]...)
	}
	hook.Events = sets.List(events)

	afterSuccess, afterFailure := charthook.DeletedAfter(obj)
	if afterSuccess {
		hook.DeleteWhen = append(hook.DeleteWhen, rollout.Succeeded)
	}
	if afterFailure {
		hook.DeleteWhen = append(hook.DeleteWhen, rollout.Failed)
	}

	switch {
	case manifest.Is(obj, manifest.Job):
		hook.Job = encode(obj)
	case manifest.Is(obj, manifest.Pod):
		hook.Job = encode(jobFor(obj))
	default:
		hook.Objects = []runtime.RawExtension{encode(obj)}
	}
	return hook, nil
}

// jobFor returns a Job that runs the pod once.
func jobFor(pod *unstructured.Unstructured) *unstructured.Unstructured {
	job := &unstructured.Unstructured{Object: map[string]any{"metadata": pod.Object["metadata"]}}
	job.SetGroupVersionKind(manifest.Job)
	manifest.Set(job, int64(0), "spec", "backoffLimit")
	manifest.Set(job, pod.Object["spec"], "spec", "template", "spec")
	for _, marks := range []string{"labels", "annotations"} {
		if value := peek.Value(pod, "metadata", marks); value != nil {
			manifest.Set(job, value, "spec", "template", "metadata", marks)
		}
	}
	// A Job refuses the default policy, under which a pod never ends.
	if peek.Text(pod, "spec", "restartPolicy") != string(corev1.RestartPolicyOnFailure) {
		manifest.Set(job, string(corev1.RestartPolicyNever), "spec", "template", "spec", "restartPolicy")
	}
	return job
}
