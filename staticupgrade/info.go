package staticupgrade

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
)

var (
	podKind     = corev1.SchemeGroupVersion.WithKind("Pod")
	nodeKind    = corev1.SchemeGroupVersion.WithKind("Node")
	payloadKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
)

// Info has an entry for each node, whether or not it runs the static pod, sorted by
// name. It points into the pods and nodes that it was made from.
type Info []NodeInfo

// NodeInfo is where one node stands.
type NodeInfo struct {
	Name string
	// Node is nil if it was deleted, and left a pod behind.
	Node *corev1.Node
	// Pod is the static pod's mirror, or nil.
	Pod *corev1.Pod
	// Worker is the owner's worker, or nil.
	Worker *corev1.Pod

	// Selected says that the node exists, matches the selector and has not opted out.
	Selected  bool
	NodeReady bool
	PodReady  bool
	// UpgradeNeeded says that there is a pod, and that it is not the template's.
	UpgradeNeeded bool
	// NotOwned says that another owner upgraded it last, and adoption is off.
	NotOwned bool
	// WorkerRunning says that the worker has not ended, though it may be terminating.
	WorkerRunning bool
	// WorkerDeleteNeeded says that the worker succeeded or has another hash, and is
	// not terminating. One that failed at this hash is kept for its log.
	WorkerDeleteNeeded bool
}

func (n *NodeInfo) upgraded() bool { return n.Pod != nil && !n.UpgradeNeeded }
func (n *NodeInfo) ready() bool    { return n.NodeReady && n.PodReady }

// Inspect works out where each node stands. Pods that are neither the static pod nor
// the owner's workers are ignored.
func (t *Target) Inspect(pods []corev1.Pod, nodes []corev1.Node) Info {
	if t.check() != nil {
		return nil
	}
	info, index := make(Info, 0, len(nodes)), make(map[string]int, len(nodes))
	on := func(node string) *NodeInfo {
		i, known := index[node]
		if !known {
			i, index[node] = len(info), len(info)
			info = append(info, NodeInfo{Name: node})
		}
		return &info[i]
	}
	for i := range nodes {
		node := &nodes[i]
		selected := node.Labels[OptOutLabel] != "true" && t.selector.Matches(labels.Set(node.Labels))
		*on(node.Name) = NodeInfo{Name: node.Name, Node: node, Selected: selected, NodeReady: isOnline(node)}
	}

	marks, template := t.owner.LabelValues(), newMatcher(t.pod)
	for i := range pods {
		pod := &pods[i]
		if pod.Namespace != t.pod.Namespace || pod.Spec.NodeName == "" {
			continue
		}
		hash := pod.Annotations[HashAnnotation]
		switch {
		case isMirror(pod, t.pod.Name):
			n, installer := on(pod.Spec.NodeName), pod.Annotations[InstallerAnnotation]
			n.Pod, n.PodReady = pod, condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
			n.UpgradeNeeded = hash != t.hash && (hash != "" || !template.matches(pod))
			n.NotOwned = n.UpgradeNeeded && installer != "" && !slices.Contains(marks, installer) && !t.spec.Adopt
		case isWorker(pod, marks):
			n := on(pod.Spec.NodeName)
			n.Worker, n.WorkerRunning = pod, pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
			n.WorkerDeleteNeeded = pod.DeletionTimestamp == nil && (pod.Status.Phase == corev1.PodSucceeded || hash != t.hash)
		}
	}
	slices.SortFunc(info, func(a, b NodeInfo) int { return cmp.Compare(a.Name, b.Name) })
	return info
}

// LoadOptions modify [Target.Load].
type LoadOptions struct {
	// Live bypasses any cache.
	Live bool
	// Options give the timeout.
	Options backend.Options
}

// Load is [Target.Inspect] of a cluster, in two reads: its nodes, and the pods of
// the static pod's namespace.
func (t *Target) Load(ctx context.Context, client backend.ClusterClient, opts LoadOptions) (Info, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	pods, nodes, err := load(ctx, &apply.Cluster{Client: client, Options: opts.Options.WithDefaults()}, t.pod.Namespace, opts.Live)
	if err != nil {
		return nil, err
	}
	return t.Inspect(pods, nodes), nil
}

func load(ctx context.Context, c *apply.Cluster, namespace string, live bool) ([]corev1.Pod, []corev1.Node, error) {
	var pods corev1.PodList
	if err := c.ListInto(ctx, &pods, podKind, backend.ListOptions{Namespace: namespace, Live: live}); err != nil {
		return nil, nil, err
	}
	var nodes corev1.NodeList
	err := c.ListInto(ctx, &nodes, nodeKind, backend.ListOptions{Live: live})
	return pods.Items, nodes.Items, err
}

// Needed returns the selected nodes whose pod is not the template's.
func (info Info) Needed() []string {
	return info.names(func(n *NodeInfo) bool { return n.UpgradeNeeded })
}

// Upgraded returns the selected nodes whose pod is the template's. A node with no
// pod, as in the middle of an upgrade, is neither needed nor upgraded.
func (info Info) Upgraded() []string { return info.names((*NodeInfo).upgraded) }

// Waiting returns the needed nodes that could start now: they are online, and have
// no worker, not even one that has ended.
func (info Info) Waiting() []string {
	return info.names(func(n *NodeInfo) bool { return n.UpgradeNeeded && !n.NotOwned && n.NodeReady && n.Worker == nil })
}

func (info Info) names(match func(*NodeInfo) bool) []string {
	var names []string
	for i := range info {
		if n := &info[i]; n.Selected && match(n) {
			names = append(names, n.Name)
		}
	}
	return names
}

// Summary adds up an [Info].
type Summary struct {
	// Total counts the selected nodes that have the pod.
	Total int32
	// Ready counts those that are online, with the pod Ready.
	Ready int32
	// Upgraded counts those whose pod is the template's.
	Upgraded int32
	// UpgradedReady counts those that are both.
	UpgradedReady int32
	// WorkersFinished says that no worker is running.
	WorkersFinished bool
	WorkersToDelete []*corev1.Pod
}

// Summary adds up the nodes.
func (info Info) Summary() Summary {
	s := Summary{WorkersFinished: true}
	for i := range info {
		n := &info[i]
		s.WorkersFinished = s.WorkersFinished && !n.WorkerRunning
		if n.WorkerDeleteNeeded {
			s.WorkersToDelete = append(s.WorkersToDelete, n.Worker)
		}
		if !n.Selected || n.Pod == nil {
			continue
		}
		s.Total++
		if n.ready() {
			s.Ready++
		}
		if n.upgraded() {
			s.Upgraded++
		}
		if n.ready() && n.upgraded() {
			s.UpgradedReady++
		}
	}
	return s
}

// isMirror reports whether pod stands for the static pod of that name on its node.
func isMirror(pod *corev1.Pod, name string) bool {
	rest, named := strings.CutPrefix(pod.Name, name)
	node, joined := strings.CutPrefix(rest, "-")
	if !named || !joined || !strings.EqualFold(node, pod.Spec.NodeName) {
		return false
	}
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}

func isWorker(pod *corev1.Pod, marks []string) bool {
	return slices.Contains(marks, pod.Labels[backend.OwnerLabel]) && pod.Labels[backend.PackageLabel] == packageName
}

func isOnline(node *corev1.Node) bool {
	for i := range node.Status.Conditions {
		if c := &node.Status.Conditions[i]; c.Type == corev1.NodeReady {
			return c.Status == corev1.ConditionTrue
		}
	}
	return false
}

// condition returns one condition of a pod, or the zero value.
func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}
