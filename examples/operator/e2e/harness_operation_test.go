//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/internal/testbed"
)

// What an operation's pod does, as the repository of its image. The tag is the
// operation's name, which tells whose a pod is.
const (
	succeeds = "example.com/kubespray"
	fails    = succeeds + "-" + testbed.CrashMarker
	runsOn   = succeeds + "-" + testbed.EndlessMarker
)

// operationScenario is the ClusterOperations of one cluster, with a namespace on
// the hub, a queue and an operator to itself. No pod really runs.
type operationScenario struct {
	*operator
	// kit lends the helpers of a scenario that need no Application.
	kit        *scenario
	namespace  string
	extraFlags []string
	// podEvents start before the first pod, and are read by expectRuns.
	podEvents watch.Interface
}

// newOperationScenario gives the flags to each of its operators.
func newOperationScenario(t *testing.T, flags ...string) *operationScenario {
	t.Helper()
	s := &operationScenario{namespace: newNamespace(), extraFlags: flags}
	must(t, hub.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}}))
	must(t, hub.Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: s.named("inventory"),
		Data:       map[string]string{clusterops.InventoryFile: "all: {hosts: {localhost: {ansible_connection: local}}}"},
	}))
	// From the cache as it is, since the namespace has no pod to miss.
	from := &metav1.ListOptions{ResourceVersion: "0"}
	var err error
	s.podEvents, err = hub.Watch(t.Context(), &corev1.PodList{}, &client.ListOptions{Namespace: s.namespace, Raw: from})
	must(t, err)
	t.Cleanup(s.podEvents.Stop)

	s.operator = s.addOperator(t)
	s.kit = &scenario{operator: s.operator, key: client.ObjectKey{Namespace: s.namespace}}
	t.Cleanup(func() {
		var list v1alpha1.ClusterOperationList
		if t.Failed() && hub.List(context.Background(), &list, client.InNamespace(s.namespace)) == nil {
			for _, op := range list.Items {
				status, _ := yaml.Marshal(op.Status.Status)
				t.Logf("the status of %s:\n%s", op.Name, status)
			}
		}
	})
	return s
}

func (s *operationScenario) addOperator(t *testing.T) *operator {
	t.Helper()
	return startOperator(t, append([]string{"--namespace=" + s.namespace, "--queue-namespace=" + s.namespace}, s.extraFlags...)...)
}

func (s *operationScenario) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s *operationScenario) kubectl(args ...string) {
	s.t.Helper()
	_, err := hub.Kubectl(s.t.Context(), append(args, "--namespace="+s.namespace)...)
	must(s.t, err)
}

func (s *operationScenario) create(name, behaviour string) {
	s.t.Helper()
	must(s.t, hub.Create(s.t.Context(), &v1alpha1.ClusterOperation{
		ObjectMeta: s.named(name),
		Spec: v1alpha1.ClusterOperationSpec{
			// An operation waits for the pods of its cluster in any namespace, so scenarios must not share one.
			Spec:   clusterops.Spec{Cluster: s.namespace, Image: behaviour + ":" + name, Action: clusterops.Step{Playbook: "cluster.yml"}},
			Inputs: clusterops.Inputs{Inventory: &clusterops.Source{ConfigMap: "inventory"}},
		},
	}))
}

func (s *operationScenario) status(name string) clusterops.Status {
	s.t.Helper()
	var op v1alpha1.ClusterOperation
	must(s.t, hub.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: name}, &op))
	return op.Status.Status
}

func (s *operationScenario) await(name, what string, matches func(clusterops.Status) bool) (status clusterops.Status) {
	s.t.Helper()
	s.eventually(name+" to be "+what, func() error {
		if status = s.status(name); !matches(status) {
			return errors.New("the status never said so")
		}
		return nil
	})
	return status
}

func (s *operationScenario) awaitBlocked(name, by string) {
	s.t.Helper()
	s.await(name, "blocked by "+by, func(status clusterops.Status) bool { return s.blockedBy(status, by) })
}

func (s *operationScenario) blockedBy(status clusterops.Status, name string) bool {
	return status.Phase == clusterops.Blocked &&
		status.BlockedBy == "ClusterOperation."+v1alpha1.GroupVersion.Group+"/"+s.namespace+"/"+name
}

// awaitEnd waits until an operation has left the queue, and asserts how it ended.
func (s *operationScenario) awaitEnd(name string, phase clusterops.Phase, reason string) clusterops.Status {
	s.t.Helper()
	status := s.await(name, "released", func(status clusterops.Status) bool { return status.Released })
	s.kit.expectEqual("the phase, reason and readiness of "+name,
		[]any{phase, reason, phase == clusterops.Succeeded},
		[]any{status.Phase, status.Reason, meta.IsStatusConditionTrue(status.Conditions, conditions.Ready)})
	return status
}

// awaitPod returns an operation's pod once it is running.
func (s *operationScenario) awaitPod(name string) (pod *corev1.Pod) {
	s.t.Helper()
	s.eventually("a running pod of "+name, func() error {
		for _, obj := range s.kit.objects(hub, &corev1.PodList{}) {
			if pod = obj.(*corev1.Pod); operationOf(pod) == name && pod.Status.Phase == corev1.PodRunning {
				return nil
			}
		}
		return errors.New("there is none")
	})
	return pod
}

func operationOf(pod *corev1.Pod) string {
	_, tag, _ := strings.Cut(pod.Spec.Containers[0].Image, ":")
	return tag
}

// endPod does what a kubelet does when the container exits.
func endPod(t *testing.T, pod *corev1.Pod, exitCode int32, message string) {
	t.Helper()
	patch := client.MergeFrom(pod.DeepCopy())
	pod.Status.Phase, pod.Status.Conditions = corev1.PodSucceeded, nil
	if exitCode != 0 {
		pod.Status.Phase = corev1.PodFailed
	}
	container := &pod.Status.ContainerStatuses[0]
	container.Ready = false
	container.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: exitCode, Message: message, FinishedAt: metav1.Now()}}
	must(t, hub.Status().Patch(t.Context(), pod, patch))
}

// holdPod keeps a deleted pod terminating, as a process that is slow to stop would.
func (s *operationScenario) holdPod(pod *corev1.Pod) (letGo func()) {
	s.t.Helper()
	// Strategic, because the Job controller has a finalizer in the same list.
	patch := func(field string) {
		s.t.Helper()
		data := fmt.Appendf(nil, `{"metadata": {%q: ["example.com/hold"]}}`, field)
		must(s.t, hub.Patch(s.t.Context(), pod, client.RawPatch(types.StrategicMergePatchType, data)))
	}
	patch("finalizers")
	return func() { patch("$deleteFromPrimitiveList/finalizers") }
}

// expectClaimKept asserts that an operation which has failed still keeps the next
// one waiting, and its inputs in place, for longer than a turn takes to come.
func (s *operationScenario) expectClaimKept(holder, next string) {
	s.t.Helper()
	s.await(holder, "stopping", func(status clusterops.Status) bool {
		ready := meta.FindStatusCondition(status.Conditions, conditions.Ready)
		return status.Phase == clusterops.Failed && ready != nil && ready.Reason == clusterops.ReasonStopping
	})
	for range 3 {
		s.awaitPasses()
	}
	if status := s.status(next); !s.blockedBy(status, holder) {
		s.t.Errorf("%s is %s (%s), want it blocked by %s", next, status.Phase, status.Message, holder)
	}
	s.expectCopies(holder)
}

// expectCopies asserts which operations have a copy of their inputs.
func (s *operationScenario) expectCopies(names ...string) {
	s.t.Helper()
	var want, got []string
	for _, name := range names {
		want = append(want, s.status(name).JobName)
	}
	for _, secret := range s.kit.objects(hub, &corev1.SecretList{}) {
		got = append(got, secret.GetName())
	}
	s.kit.expectEqual("the Secrets", want, got)
}

// awaitNothingLeft deletes the operations, and waits for them and all that they made to go.
func (s *operationScenario) awaitNothingLeft() {
	s.t.Helper()
	must(s.t, hub.DeleteAllOf(s.t.Context(), &v1alpha1.ClusterOperation{}, client.InNamespace(s.namespace)))
	s.eventually("nothing to be left", func() error {
		left := s.kit.objects(hub, &v1alpha1.ClusterOperationList{}, &batchv1.JobList{}, &corev1.PodList{}, &corev1.SecretList{})
		if len(left) > 0 {
			return fmt.Errorf("found %v", slices.Sorted(maps.Keys(left)))
		}
		return nil
	})
}

// expectRuns asserts that the namespace has ever had just one pod for each of these
// operations, in this order, and that each had ended or was gone before the next
// existed. It replays every change to a pod, so no overlap is too brief. Call it once.
func (s *operationScenario) expectRuns(want ...string) {
	s.t.Helper()
	defer time.AfterFunc(patience, s.podEvents.Stop).Stop()
	// This pod marks the end of the replay.
	last := &corev1.Pod{ObjectMeta: s.named("last"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "last", Image: v1}}}}
	must(s.t, hub.Create(s.t.Context(), last))
	defer func() { must(s.t, hub.Delete(s.t.Context(), last)) }()

	var runs []string
	live := map[string]bool{}
	for event := range s.podEvents.ResultChan() {
		pod, ok := event.Object.(*corev1.Pod)
		switch {
		case !ok:
			s.t.Fatalf("the watch on pods failed: %v", event.Object)
		case pod.UID == last.UID:
			s.kit.expectEqual("the runs", want, runs)
			return
		case event.Type == watch.Added:
			if len(live) > 0 {
				s.t.Errorf("pod %s was created beside %v", pod.Name, slices.Sorted(maps.Keys(live)))
			}
			live[pod.Name], runs = true, append(runs, operationOf(pod))
		case event.Type == watch.Deleted,
			// With no node, a terminating pod is marked Failed whether it has stopped or not.
			pod.DeletionTimestamp == nil && (pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed):
			delete(live, pod.Name)
		}
	}
	s.t.Fatal("the watch on pods ended early")
}
