//go:build e2e

package sim_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
	"github.com/kubeconvoy/convoy/internal/testbed"
)

const (
	crashingImage = "app:" + testbed.CrashMarker
	endlessImage  = "app:" + testbed.EndlessMarker

	// A real cluster does not say when it has settled. It is polled until it has shown
	// the simulator's state stablePolls times in a row, which outlasts a pod's start.
	pollInterval = 400 * time.Millisecond
	stablePolls  = 4
	patience     = 40 * time.Second
)

// A step is some changes, made one after another, and the wait for their effects.
type step struct {
	name    string
	changes []change
	// simTime is how long the simulator then runs, by default two minutes. It
	// is short where the real pods are endless, since the simulator's are not.
	simTime time.Duration
	// withTerminating counts terminating pods among the most pods.
	withTerminating bool
	// needs is the first version of Kubernetes that has what the step uses, or "".
	needs string
}

func do(name string, changes ...change) step { return step{name: name, changes: changes} }

func (s step) whileRunning() step {
	s.simTime = 4 * time.Second
	return s
}

func (s step) whileShuttingDown() step {
	s.simTime = 3 * time.Second
	return s
}

func (s step) countingTerminating() step {
	s.withTerminating = true
	return s
}

func (s step) since(version string) step {
	s.needs = version
	return s
}

// A change returns the server's answer, which is compared too.
type change func(*side) error

// side is a namespace of the simulated or of the real cluster.
type side struct {
	*testing.T
	client    backend.ClusterClient
	clientset kubernetes.Interface
	namespace string
	bounds    boundsRecorder
	// noPodGeneration leaves out a field that pods have only since Kubernetes 1.33.
	noPodGeneration bool
}

// TestAgreesWithARealControlPlane runs each script on both, and after every step
// compares the server's answers, the objects, and the bounds that the pods kept.
func TestAgreesWithARealControlPlane(t *testing.T) {
	bed, err := testbed.Start(t.Context(), testbed.Options{
		Names: []string{"real"}, Nodes: []string{"node-1", "node-2", "node-3"},
		PodStartup: time.Second, PodShutdown: 500 * time.Millisecond,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := bed.Stop(); err != nil {
			t.Error(err)
		}
	})
	before := func(t *testing.T, version string) bool {
		older, err := bed.Plane("real").Before(version)
		if err != nil {
			t.Fatal(err)
		}
		return older
	}
	for _, script := range scripts() {
		t.Run(script.name, func(t *testing.T) {
			t.Parallel()
			world := sim.New()
			world.CrashImage(crashingImage)
			simulated, genuine := newSimSide(t, world, script.name), newRealSide(t, bed.Plane("real"), script.name)
			simulated.noPodGeneration = before(t, "1.33")
			for _, step := range script.steps {
				if step.needs != "" && before(t, step.needs) {
					t.Skipf("%s needs Kubernetes %s", step.name, step.needs)
				}
				answers := simulated.perform(step)
				world.Advance(cmp.Or(step.simTime, 2*time.Minute))
				simulated.compare(step, "answers", genuine.perform(step), answers)
				state := simulated.state()
				simulated.compare(step, "objects", genuine.awaitState(state), state)
				simulated.compare(step, "bounds", genuine.bounds.result(), simulated.bounds.result())
			}
		})
	}
}

func newSimSide(t *testing.T, world *sim.World, namespace string) *side {
	hub := world.Hub()
	s := &side{T: t, client: hub.Admin(), clientset: kubernetes.NewForConfigOrDie(simhttp.Config(hub)), namespace: namespace}
	s.must(s.client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, backend.CreateOptions{}))
	world.OnChange(func() { s.bounds.observe(hub.Pods()) })
	return s
}

func newRealSide(t *testing.T, plane *testbed.Plane, namespace string) *side {
	s := &side{T: t, clientset: kubernetes.NewForConfigOrDie(plane.Config()), namespace: namespace}
	client, err := clientgo.New(plane.Config(), clientgo.Options{})
	s.must(err)
	s.client = client
	s.must(client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, backend.CreateOptions{}))
	// No pod is admitted without this account, and the controller manager may be slow to make it.
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}}
	if err := client.Create(t.Context(), account, backend.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		s.must(err)
	}
	pods, err := s.clientset.CoreV1().Pods(namespace).Watch(context.WithoutCancel(t.Context()), metav1.ListOptions{ResourceVersion: "0"})
	s.must(err)
	t.Cleanup(pods.Stop)
	go s.bounds.follow(pods)
	return s
}

func (s *side) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *side) compare(step step, what string, genuine, simulated any) {
	s.Helper()
	if diff := gocmp.Diff(genuine, simulated); diff != "" {
		s.Fatalf("%s: the %s differ (-real +sim):\n%s", step.name, what, diff)
	}
	if what != "objects" {
		s.Logf("%s: %s %+v", step.name, what, genuine)
	}
}

// perform makes the step's changes. Only those marked as refusable may fail, or
// else a mistake in a script would pass as agreement.
func (s *side) perform(step step) []string {
	s.bounds.reset(step.withTerminating)
	var answers []string
	for _, change := range step.changes {
		switch err := change(s).(type) { //nolint:errorlint // A refusal is never wrapped.
		case nil:
			answers = append(answers, "ok")
		case refusal:
			answers = append(answers, string(err))
		default:
			s.Fatalf("%s: %v", step.name, err)
		}
	}
	return answers
}

// awaitState returns want once the cluster stays in it, or else the last state.
func (s *side) awaitState(want []string) []string {
	deadline := time.Now().Add(patience)
	var state []string
	for matches := 0; matches < stablePolls && time.Now().Before(deadline); {
		time.Sleep(pollInterval)
		state = s.state()
		matches++
		if !gocmp.Equal(state, want) {
			matches = 0
		}
	}
	return state
}

// refusal is the code and the reason of an error that a script expects.
type refusal string

func (r refusal) Error() string { return string(r) }

func refused(c change) change {
	return func(s *side) error {
		err := c(s)
		if err == nil {
			return errors.New("a change that should be refused was accepted")
		}
		return refusal(fmt.Sprintf("%s, by a budget: %t", apierrors.ReasonForError(err), apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause)))
	}
}

// object returns an empty object for a reference such as "Job/task".
func (s *side) object(ref string) *unstructured.Unstructured {
	kind, name, _ := strings.Cut(ref, "/")
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion(comparedKinds[kind])
	obj.SetKind(kind)
	obj.SetNamespace(s.namespace)
	obj.SetName(name)
	return obj
}

// create takes the object's fields as YAML, without the outer braces.
func create(ref, fields string) change {
	return func(s *side) error {
		obj := s.object(ref)
		var content map[string]any
		s.must(yaml.Unmarshal([]byte("{"+fields+"}"), &content))
		for field, value := range content {
			obj.Object[field] = value
		}
		return s.client.Create(s.Context(), obj, backend.CreateOptions{})
	}
}

func patch(ref, fields string) change {
	return func(s *side) error {
		data, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
		s.must(err)
		return s.client.Patch(s.Context(), s.object(ref), types.MergePatchType, data, backend.PatchOptions{})
	}
}

func remove(ref string, propagation metav1.DeletionPropagation) change {
	return func(s *side) error {
		return s.client.Delete(s.Context(), s.object(ref), backend.DeleteOptions{Propagation: propagation})
	}
}

// own makes owners the owners of dependent, and has it block their deletion.
func own(dependent string, owners ...string) change {
	return func(s *side) error {
		var refs []string
		for _, ref := range owners {
			owner := s.object(ref)
			s.must(s.client.Get(s.Context(), keyOf(owner), owner, backend.GetOptions{Live: true}))
			refs = append(refs, fmt.Sprintf("{apiVersion: %s, kind: %s, name: %s, uid: %q, blockOwnerDeletion: true}",
				owner.GetAPIVersion(), owner.GetKind(), owner.GetName(), owner.GetUID()))
		}
		return patch(dependent, "metadata: {ownerReferences: ["+strings.Join(refs, ",")+"]}")(s)
	}
}

// onAPod makes a change to any one pod that is not terminating.
func onAPod(change func(ref string) change) change {
	return func(s *side) error {
		for _, pod := range s.list("Pod") {
			if pod.GetDeletionTimestamp() == nil {
				return change("Pod/" + pod.GetName())(s)
			}
		}
		return fmt.Errorf("namespace %s has no pod", s.namespace)
	}
}

func evict(ref string) change { return evictWith(ref, metav1.DeleteOptions{}) }

func evictWith(ref string, opts metav1.DeleteOptions) change {
	return func(s *side) error {
		eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: s.object(ref).GetName()}, DeleteOptions: &opts}
		return s.clientset.CoreV1().Pods(s.namespace).EvictV1(s.Context(), eviction)
	}
}
