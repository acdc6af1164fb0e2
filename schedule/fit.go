package schedule

import (
	"fmt"
	"math"
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/overflow"
)

// FitRequest is the input of [Fit]. It is not modified.
type FitRequest struct {
	// Template is the workload's pod template, with its namespace.
	Template corev1.PodTemplateSpec
	// Selector, unless nil, finds the workload's own pods in that namespace. The room
	// that they take counts as free.
	Selector labels.Selector
	// Surge is how many pods a rollout adds for a time: a count, or a percent of the replicas.
	Surge intstr.IntOrString
	// Nodes and Pods are all of the cluster's.
	Nodes []corev1.Node
	Pods  []corev1.Pod
}

// Fit returns how many replicas of a template a cluster can hold, as [Cluster.Room] wants it.
//
// It counts node by node, by requests, pod slots, host ports, node selectors, required node
// affinity and taints. It knows nothing of quotas, volumes, pod affinity, topology spread or
// preemption, nor of the nodes that an autoscaler would add.
func Fit(req FitRequest) (int32, error) {
	pod := &corev1.Pod{ObjectMeta: req.Template.ObjectMeta, Spec: *req.Template.Spec.DeepCopy()}
	defaultRequests(pod)
	own, others := map[string]int64{}, map[string][]*corev1.Pod{}
	for i := range req.Pods {
		switch p := &req.Pods[i]; {
		case overflow.Finished(p):
		case req.Selector != nil && p.Namespace == pod.Namespace && req.Selector.Matches(labels.Set(p.Labels)):
			own[p.Spec.NodeName]++
		default:
			others[p.Spec.NodeName] = append(others[p.Spec.NodeName], p)
		}
	}

	var slots int64
	affinity := nodeaffinity.GetRequiredNodeAffinity(pod)
	for i := range req.Nodes {
		node := &req.Nodes[i]
		matches, err := affinity.Match(node)
		switch {
		case err != nil:
			return 0, fmt.Errorf("the template's node affinity: %w", err)
		case !matches || !isReady(node):
		case admits(node, pod):
			slots += slotsOn(node, pod, others[node.Name])
		default: // A cordon takes no running pod away.
			slots += min(own[node.Name], slotsOn(node, pod, others[node.Name]))
		}
	}
	return leaveSurge(amount.Clamp(slots), req.Surge)
}

// defaultRequests does what the API server does to a pod, and not to a template.
func defaultRequests(pod *corev1.Pod) {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			resources := &containers[i].Resources
			requests := corev1.ResourceList{}
			for _, list := range []corev1.ResourceList{resources.Limits, resources.Requests} {
				for name, quantity := range list {
					requests[name] = quantity
				}
			}
			resources.Requests = requests
		}
	}
}

func isReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// admits reports whether the pod tolerates all that keeps new pods off the node.
func admits(node *corev1.Node, pod *corev1.Pod) bool {
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		taints = append(slices.Clip(taints), corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return !slices.ContainsFunc(taints, func(taint corev1.Taint) bool {
		_, tolerated := toleratedFor(pod.Spec.Tolerations, &taint)
		return !tolerated && taint.Effect != corev1.TaintEffectPreferNoSchedule
	})
}

// slotsOn returns how many copies of pod fit on a node beside the others.
func slotsOn(node *corev1.Node, pod *corev1.Pod, others []*corev1.Pod) int64 {
	slots := node.Status.Allocatable.Pods().Value() - int64(len(others))
	ports := hostPorts(pod)
	if len(ports) > 0 {
		slots = min(slots, 1)
	}
	free := node.Status.Allocatable.DeepCopy()
	for _, other := range others {
		if slices.ContainsFunc(hostPorts(other), func(port int32) bool { return slices.Contains(ports, port) }) {
			return 0
		}
		for name, taken := range resource.PodRequests(other, resource.PodResourcesOptions{}) {
			if left, has := free[name]; has {
				left.Sub(taken)
				free[name] = left
			}
		}
	}
	for name, needed := range resource.PodRequests(pod, resource.PodResourcesOptions{}) {
		switch left := free[name]; {
		case needed.Sign() <= 0:
		case name == corev1.ResourceCPU:
			slots = min(slots, left.MilliValue()/max(needed.MilliValue(), 1))
		default:
			slots = min(slots, left.Value()/max(needed.Value(), 1))
		}
	}
	return max(0, min(slots, math.MaxInt32))
}

func hostPorts(pod *corev1.Pod) (ports []int32) {
	for i := range pod.Spec.Containers {
		for _, port := range pod.Spec.Containers[i].Ports {
			switch {
			case port.HostPort != 0:
				ports = append(ports, port.HostPort)
			case pod.Spec.HostNetwork:
				ports = append(ports, port.ContainerPort)
			}
		}
	}
	return ports
}

// leaveSurge returns the most replicas that fit the slots together with their surge.
// With 10 slots and 25%, that is 8: 8 + 2 fits, and 9 + 3 does not.
func leaveSurge(slots int32, surge intstr.IntOrString) (int32, error) {
	if n, err := intstr.GetScaledValueFromIntOrPercent(&surge, 100, true); err != nil || n < 0 {
		return 0, fmt.Errorf("the surge %q is neither a count nor a percent", surge.String())
	}
	return int32(sort.Search(int(slots), func(below int) bool {
		replicas := below + 1
		extra, _ := intstr.GetScaledValueFromIntOrPercent(&surge, replicas, true)
		return replicas+extra > int(slots)
	})), nil
}
