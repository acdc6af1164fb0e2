//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/internal/testbed"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

const (
	// workerImage keeps a worker running until the test ends it.
	workerImage   = "upgrade-worker:" + testbed.EndlessMarker
	workerAccount = "convoy-upgrade-worker"
	manifestDir   = "/var/lib/kubelet/manifests"
)

// staticPodScenario is one StaticPodSet, with a namespace on the hub, nodes and an
// operator to itself. The test plays the workers, and the kubelets' part in static
// pods; the test bed marks each pod as started.
type staticPodScenario struct {
	*operator
	// kit lends the helpers of a scenario that need no Application.
	kit *scenario
	key client.ObjectKey
}

// newStaticPodScenario adds nodes that each run a static pod of v1. Its operator does not poll.
func newStaticPodScenario(t *testing.T, nodes ...string) *staticPodScenario {
	t.Helper()
	key := client.ObjectKey{Namespace: newNamespace(), Name: "web"}
	must(t, hub.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: key.Namespace}}))
	flags := []string{"--namespace=" + key.Namespace, "--worker-image=" + workerImage, "--manifest-dir=" + manifestDir}
	o := startOperator(t, append(flags, noPolling...)...)
	s := &staticPodScenario{operator: o, kit: &scenario{operator: o, key: key}, key: key}
	s.kubectl("create", "serviceaccount", workerAccount)

	for _, name := range nodes {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: s.nodeName(name)},
			Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
				{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now()},
			}},
		}
		must(t, hub.Create(t.Context(), node))
		t.Cleanup(func() { must(t, hub.Delete(context.Background(), node)) })
		s.mirror(node.Name, podTemplate(v1))
	}
	return s
}

// awaitPasses brings the passes about by annotating the StaticPodSet, since no poll will.
func (s *staticPodScenario) awaitPasses() {
	s.t.Helper()
	const metric, passes = "controller_runtime_reconcile_total", 5
	want := s.metric(metric, "") + passes
	s.eventually("more passes", func() error {
		got := s.metric(metric, "")
		if got >= want {
			return nil
		}
		patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"example.com/passes": "%v"}}}`, got)
		must(s.t, hub.Patch(s.t.Context(), s.set(), client.RawPatch(types.MergePatchType, patch)))
		return fmt.Errorf("%s is %v, want %v", metric, got, want)
	})
}

// nodeName makes a name unique, because all scenarios share the hub's nodes.
func (s *staticPodScenario) nodeName(short string) string { return s.key.Namespace + "-" + short }

func (s *staticPodScenario) nodeOf(pod *corev1.Pod) string {
	return strings.TrimPrefix(pod.Spec.NodeName, s.nodeName(""))
}

func (s *staticPodScenario) kubectl(args ...string) {
	s.t.Helper()
	_, err := hub.Kubectl(s.t.Context(), append(args, "--namespace="+s.key.Namespace)...)
	must(s.t, err)
}

func podTemplate(image string) []byte {
	return fmt.Appendf(nil, `{"spec": {"containers": [{"name": "web", "image": %q}]}}`, image)
}

// apply creates or edits the StaticPodSet.
func (s *staticPodScenario) apply(strategy staticupgrade.Strategy, template []byte) {
	s.t.Helper()
	set := &v1alpha1.StaticPodSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.key.Namespace, Name: s.key.Name}}
	_, err := controllerutil.CreateOrPatch(s.t.Context(), hub, set, func() error {
		set.Spec.Manifest, set.Spec.Strategy, set.Spec.Template.Raw = "web.yaml", strategy, template
		return nil
	})
	must(s.t, err)
}

func (s *staticPodScenario) set() *v1alpha1.StaticPodSet {
	s.t.Helper()
	var set v1alpha1.StaticPodSet
	must(s.t, hub.Get(s.t.Context(), s.key, &set))
	return &set
}

// await waits for a status of the current spec that check accepts.
func (s *staticPodScenario) await(what string, check func(staticupgrade.Status) bool) (status staticupgrade.Status) {
	s.t.Helper()
	s.eventually(what, func() error {
		set := s.set()
		if status = set.Status.Status; status.ObservedGeneration != set.Generation || !check(status) {
			return fmt.Errorf("the status of generation %d is %+v", set.Generation, status)
		}
		return nil
	})
	return status
}

func (s *staticPodScenario) awaitReason(reason string) staticupgrade.Status {
	s.t.Helper()
	return s.await("the reason "+reason, func(status staticupgrade.Status) bool {
		ready, _ := conditions.Get(status.Conditions, conditions.Ready)
		return ready.Reason == reason
	})
}

func (s *staticPodScenario) expectStalled(reason, cause string) {
	s.t.Helper()
	status := s.awaitReason(reason)
	if c, _ := conditions.Get(status.Conditions, conditions.Stalled); !strings.Contains(c.Message, cause) {
		s.t.Errorf("the condition Stalled is %+v, want one that says %q", c, cause)
	}
}

// pods returns the namespace's pods, sorted by node.
func (s *staticPodScenario) pods() (mirrors, workers []*corev1.Pod) {
	s.t.Helper()
	var list corev1.PodList
	must(s.t, hub.List(s.t.Context(), &list, client.InNamespace(s.key.Namespace)))
	for _, pod := range list.Items {
		if metav1.HasAnnotation(pod.ObjectMeta, corev1.MirrorPodAnnotationKey) {
			mirrors = append(mirrors, &pod)
		} else {
			workers = append(workers, &pod)
		}
	}
	return mirrors, workers
}

// mirror does what a kubelet does when it reads a new manifest.
func (s *staticPodScenario) mirror(node string, manifest []byte) {
	s.t.Helper()
	pod := &corev1.Pod{}
	must(s.t, json.Unmarshal(manifest, pod))
	pod.Namespace, pod.Name, pod.Spec.NodeName = s.key.Namespace, s.key.Name+"-"+node, node
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, "mirror")
	s.remove(pod)
	must(s.t, hub.Create(s.t.Context(), pod))
}

// remove deletes a pod as its kubelet does, once the containers have stopped.
func (s *staticPodScenario) remove(pod *corev1.Pod) {
	s.t.Helper()
	must(s.t, client.IgnoreNotFound(hub.Delete(s.t.Context(), pod, client.GracePeriodSeconds(0))))
}

// awaitWorker returns a node's running worker. It asserts that the worker is as the
// flags say, and stays the only one.
func (s *staticPodScenario) awaitWorker(node string) (worker *corev1.Pod) {
	s.t.Helper()
	s.eventually("a worker on "+node, func() error {
		_, workers := s.pods()
		for _, worker = range workers {
			if s.nodeOf(worker) == node && worker.Status.Phase == corev1.PodRunning {
				return nil
			}
		}
		return errors.New("none is running")
	})
	s.kit.expectEqual("the worker's image, account and manifest folder",
		[]string{workerImage, workerAccount, manifestDir},
		[]string{worker.Spec.Containers[0].Image, worker.Spec.ServiceAccountName, volume(worker, "manifests").HostPath.Path})
	s.awaitPasses()
	s.expectWorkers(node)
	return worker
}

func volume(pod *corev1.Pod, name string) corev1.Volume {
	return pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })]
}

// upgrade does the work of a worker that succeeds, with the payload that it mounts.
func (s *staticPodScenario) upgrade(worker *corev1.Pod) {
	s.t.Helper()
	var payload corev1.ConfigMap
	must(s.t, hub.Get(s.t.Context(), client.ObjectKey{Namespace: worker.Namespace, Name: volume(worker, "payload").ConfigMap.Name}, &payload))
	s.mirror(worker.Spec.NodeName, []byte(payload.Data["manifest"]))
	s.endWorker(worker, staticupgrade.Report{Outcome: staticupgrade.Upgraded})
}

// endWorker has a worker exit with a report.
func (s *staticPodScenario) endWorker(worker *corev1.Pod, report staticupgrade.Report) {
	s.t.Helper()
	message, err := json.Marshal(report)
	must(s.t, err)
	var exitCode int32
	if report.Outcome != staticupgrade.Upgraded {
		exitCode = 1
	}
	endPod(s.t, worker, exitCode, string(message))
}

// ask requests an upgrade as a node's owner would.
func (s *staticPodScenario) ask(node, hash string) {
	s.t.Helper()
	s.kubectl("annotate", "pod", s.key.Name+"-"+s.nodeName(node), staticupgrade.UpgradeAnnotation+"="+hash)
}

// awaitOffers waits until just these nodes are offered the current template, with
// every mirror pod still holding its kubelet's condition.
func (s *staticPodScenario) awaitOffers(want ...string) {
	s.t.Helper()
	hash := s.await("the current spec to be seen", func(staticupgrade.Status) bool { return true }).Hash
	s.eventually(fmt.Sprintf("offers to %q", want), func() error {
		var got []string
		mirrors, _ := s.pods()
		for _, pod := range mirrors {
			if !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady }) {
				return fmt.Errorf("pod %s has no condition Ready", pod.Name)
			}
			for _, c := range pod.Status.Conditions {
				switch {
				case c.Type != staticupgrade.UpgradeAvailable:
				case c.Status == corev1.ConditionTrue && strings.HasSuffix(c.Message, hash):
					got = append(got, s.nodeOf(pod))
				default:
					return fmt.Errorf("pod %s has the stale offer %+v", pod.Name, c)
				}
			}
		}
		if !slices.Equal(want, got) {
			return fmt.Errorf("they are to %q", got)
		}
		return nil
	})
}

// expectWorkers asserts which nodes have a worker, whether or not it has ended.
func (s *staticPodScenario) expectWorkers(want ...string) {
	s.t.Helper()
	var got []string
	_, workers := s.pods()
	for _, worker := range workers {
		got = append(got, s.nodeOf(worker))
	}
	s.kit.expectEqual("the nodes with a worker", want, got)
}

// expectImages asserts what each node's static pod runs.
func (s *staticPodScenario) expectImages(want ...string) {
	s.t.Helper()
	var got []string
	mirrors, _ := s.pods()
	for _, pod := range mirrors {
		got = append(got, pod.Spec.Containers[0].Image)
	}
	s.kit.expectEqual("the static pods' images", want, got)
}

func (s *staticPodScenario) expectNoPayloads() {
	s.t.Helper()
	var payloads corev1.ConfigMapList
	must(s.t, hub.List(s.t.Context(), &payloads, client.InNamespace(s.key.Namespace), client.HasLabels{backend.OwnerLabel}))
	s.kit.expectEqual("the number of payloads", 0, len(payloads.Items))
}
