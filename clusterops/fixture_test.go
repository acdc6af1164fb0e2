package clusterops_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
)

// An op is an operation as a user stores it.
type op struct {
	clusterops.Spec
	Owner           backend.Owner
	Inputs          clusterops.Inputs
	Cancel, Deleted bool
	Status          clusterops.Status `json:"-"`
}

// A fixture is operations on one cluster. After every change it checks that no two
// have pods that may be running, and that none gets a second pod.
type fixture struct {
	t     testing.TB
	world *sim.World
	admin backend.ClusterClient
	r     *clusterops.Reconciler
	ops   []*op
	// mu guards the operations' statuses while passes run at once.
	mu sync.Mutex
	// ran has the owners' UIDs in the order of their pods.
	ran  []string
	pods map[types.UID]bool
}

func newFixture(t testing.TB, w *sim.World) *fixture {
	f := &fixture{t: t, world: w, admin: w.Hub().Admin(), pods: map[types.UID]bool{}}
	f.r = &clusterops.Reconciler{Hub: w.Hub(), Runner: clusterops.CommandRunner{AllowShell: true}, Namespace: "kube-system", Options: backend.Options{Clock: w.Clock()}}
	w.OnChange(func() {
		var active []string
		for _, pod := range w.Hub().Pods() {
			owner := pod.Labels[backend.OwnerLabel]
			if pod.Phase != corev1.PodSucceeded && pod.Phase != corev1.PodFailed {
				active = append(active, owner)
			}
			if !f.pods[pod.UID] {
				if slices.Contains(f.ran, owner) {
					t.Errorf("%s ran twice", owner)
				}
				f.pods[pod.UID], f.ran = true, append(f.ran, owner)
			}
		}
		if len(active) > 1 {
			t.Errorf("%v are running at once", active)
		}
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) add(name string) *op {
	o := &op{
		Spec:  clusterops.Spec{Cluster: "prod", Image: "tools:1", Action: clusterops.Step{Command: "true"}},
		Owner: backend.Owner{Kind: "Op", Namespace: "default", Name: name, UID: types.UID(name), CreationTime: f.world.Clock().Now()},
	}
	f.ops = append(f.ops, o)
	return o
}

func (f *fixture) reconcile(ctx context.Context, o op, status clusterops.Status) (backend.Result[clusterops.Status], error) {
	req := clusterops.Request{Owner: o.Owner, Spec: o.Spec, Status: status, Inputs: o.Inputs, Commands: clusterops.Commands{Cancel: o.Cancel}}
	req.Predecessors = f.statuses()
	if o.Deleted {
		return f.r.Finalize(ctx, req)
	}
	return f.r.Reconcile(ctx, req)
}

// statuses returns what is stored now, by the operations' names.
func (f *fixture) statuses() map[string]clusterops.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	statuses := map[string]clusterops.Status{}
	for _, o := range f.ops {
		statuses[o.Owner.Name] = o.Status
	}
	return statuses
}

// round gives each operation a pass, the youngest first, and lets a second go by.
func (f *fixture) round() {
	for _, o := range slices.Backward(f.ops) {
		res, _ := f.reconcile(f.t.Context(), *o, o.Status) // An error is in the conditions too.
		o.Status = res.Status
	}
	f.world.Advance(time.Second)
}

func (f *fixture) until(done func() bool) {
	f.t.Helper()
	for range 500 {
		if f.round(); done() {
			return
		}
	}
	for _, o := range f.ops {
		f.t.Logf("%s: %+v", o.Owner.Name, o.Status)
	}
	f.t.Fatal("the condition never held")
}

func (f *fixture) finish() {
	f.t.Helper()
	f.until(func() bool { return !slices.ContainsFunc(f.ops, func(o *op) bool { return !o.Status.Released }) })
}

func (f *fixture) running(o *op) {
	f.t.Helper()
	f.until(func() bool { return slices.Contains(f.ran, string(o.Owner.UID)) })
}

func (f *fixture) wantRan(want ...string) {
	f.t.Helper()
	if !slices.Equal(f.ran, want) {
		f.t.Errorf("ran %v, want %v", f.ran, want)
	}
}

func (f *fixture) want(o *op, phase clusterops.Phase, reason string) {
	f.t.Helper()
	s := o.Status
	if s.Phase != phase || s.Reason != reason || conditions.IsTrue(s.Conditions, conditions.Ready, 0) != (phase == clusterops.Succeeded) {
		f.t.Errorf("%s is %+v, want %s with %s", o.Owner.Name, s, phase, reason)
	}
}

func jobOf(o *op) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: o.Status.JobName}}
}

func (f *fixture) jobs() []batchv1.Job {
	var list batchv1.JobList
	f.must(f.admin.List(f.t.Context(), &list, backend.ListOptions{}))
	return list.Items
}

// copies returns the Secrets that Convoy made.
func (f *fixture) copies() []corev1.Secret {
	var list corev1.SecretList
	f.must(f.admin.List(f.t.Context(), &list, backend.ListOptions{}))
	return slices.DeleteFunc(list.Items, func(s corev1.Secret) bool { return s.Labels[backend.OwnerLabel] == "" })
}

func (f *fixture) patch(obj backend.Object, patch string, status bool) {
	f.t.Helper()
	f.must(f.admin.Patch(f.t.Context(), obj, types.MergePatchType, []byte(patch), backend.PatchOptions{Status: status}))
}

func (f *fixture) onlyPod() *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: f.world.Hub().Pods()[0].Name}}
}
