package kruise_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/kruisetest"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
)

var (
	kinds   = []string{"Deployment", "StatefulSet"}
	members = [2]string{"eu", "us"}
)

// app is the part of a request that a user stores.
type app struct {
	rollout.Spec
	Owner    backend.Owner
	Clusters []rollout.Cluster
	Commands rollout.Commands
	Deleted  bool
}

// A fixture is an application with 6 pods in eu and 4 in us. Its steps take 1, 5
// and 10 of them, each to an approval.
type fixture struct {
	sim.Loop[app, rollout.Status]
	t      testing.TB
	kind   string
	r      *rollout.Reconciler
	kruise map[string]*kruisetest.StandIn
	// most has, for some images, the pods that each member may have at any moment.
	most pods
}

// pods has, for each image, its pods in each member.
type pods map[string][2]int

// newFixture returns web:1, delivered to a fleet that has Kruise.
func newFixture(t testing.TB, w *sim.World, engine rollout.Engine, kind string) *fixture {
	f := fixtureWithoutKruise(t, w, engine, kind)
	f.install()
	f.await(rollout.ReasonComplete)
	return f
}

func fixtureWithoutKruise(t testing.TB, w *sim.World, engine rollout.Engine, kind string) *fixture {
	f := &fixture{t: t, kind: kind, kruise: map[string]*kruisetest.StandIn{}}
	f.r = &rollout.Reconciler{Hub: w.Hub(), Fleet: f, Engine: engine, Options: backend.Options{Clock: w.Clock()}}
	f.World, f.MaxPasses = w, 200
	f.Spec.Owner = backend.Owner{APIVersion: "example.com/v1", Kind: "App", Namespace: "default", Name: "web", UID: "uid-1", Generation: 1}
	for i, name := range members {
		c := w.Add(name)
		f.kruise[name] = kruisetest.New(t, c, kind)
		f.Spec.Clusters = append(f.Spec.Clusters, rollout.Cluster{Name: name, Replicas: []int32{6, 4}[i]})
	}
	for _, n := range []int32{1, 5, 10} {
		f.Spec.Steps = append(f.Spec.Steps, rollout.Step{Replicas: intstr.FromInt32(n), Approval: true})
	}
	f.release("web:1")
	f.Reconcile = func(ctx context.Context, a app, status rollout.Status) (backend.Result[rollout.Status], error) {
		req := rollout.Request{Owner: a.Owner, Spec: a.Spec, Status: status, Clusters: a.Clusters, Commands: a.Commands}
		if a.Deleted {
			return f.r.Finalize(ctx, req)
		}
		return f.r.Reconcile(ctx, req)
	}
	w.OnChange(func() {
		now := f.pods()
		for image, most := range f.most {
			if got := now[image]; got[0] > most[0] || got[1] > most[1] {
				t.Errorf("%s has the pods %v, and may have at most %v", image, got, most)
				delete(f.most, image)
			}
		}
	})
	return f
}

// eachKind runs a test of the Kruise engine for each kind of workload.
func eachKind(t *testing.T, test func(*testing.T, *fixture)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, newFixture(t, sim.New(), kruise.Engine{}, kind)) })
	}
}

// Cluster implements backend.Fleet.
func (f *fixture) Cluster(_ context.Context, ref backend.ClusterRef) (backend.ClusterClient, error) {
	return f.kruise[ref.Name], nil
}

func (f *fixture) install() {
	for _, name := range members {
		f.World.Member(name).InstallKind(kruisetest.RolloutKind, true)
	}
}

func (f *fixture) release(image string) {
	// Each sets the fields that Kruise takes over.
	strategy := "paused: false\n  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"
	if f.kind == "StatefulSet" {
		strategy = "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}"
	}
	var err error
	f.Spec.Workload.Raw, err = yaml.YAMLToJSON(fmt.Appendf(nil, `
apiVersion: apps/v1
kind: %s
metadata: {name: web}
spec:
  %s
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: %q}]}
`, f.kind, strategy, image))
	must(f.t, err)
}

// until runs passes, and Kruise between them, until done.
func (f *fixture) until(done func() bool) {
	f.t.Helper()
	must(f.t, f.RunUntil(f.t.Context(), func() bool {
		if done() {
			return true
		}
		for _, name := range members {
			f.kruise[name].Sync()
		}
		return false
	}))
}

func (f *fixture) runFor(d time.Duration) {
	f.t.Helper()
	start := f.World.Clock().Now()
	f.until(func() bool { return f.World.Clock().Since(start) >= d })
}

func (f *fixture) ready() metav1.Condition {
	c, _ := conditions.Get(f.Status.Conditions, conditions.Ready)
	return c
}

// await runs until every cluster is healthy, and the Ready condition has the reason.
func (f *fixture) await(reason string) {
	f.t.Helper()
	f.until(func() bool { return f.ready().Reason == reason && f.Status.Health == "Healthy" })
}

// awaitTrouble runs until the row of eu has the reason, and Ready says all of parts.
func (f *fixture) awaitTrouble(reason string, parts ...string) {
	f.t.Helper()
	f.until(func() bool {
		return f.Status.Clusters[0].Reason == reason &&
			!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(f.ready().Message, part) })
	})
}

// start takes a new image through the given number of steps, to the approval of the last.
func (f *fixture) start(image string, steps int) {
	f.t.Helper()
	f.release(image)
	f.await(rollout.ReasonAwaitingApproval)
	for range steps - 1 {
		f.next()
	}
}

func (f *fixture) next() {
	f.t.Helper()
	step := f.Status.Attempt.Step
	f.approve()
	f.until(func() bool { return f.Status.Attempt.Step > step })
	f.await(rollout.ReasonAwaitingApproval)
}

func (f *fixture) approve() { f.Spec.Commands.Approve = f.Status.Attempt.Approval }

func (f *fixture) promote() { f.t.Helper(); f.approve(); f.await(rollout.ReasonComplete) }

func (f *fixture) abort() {
	f.t.Helper()
	f.Spec.Commands.Abort = f.Status.Attempt.ID
	f.await(rollout.ReasonAborted)
}

func (f *fixture) finalize(policy backend.DeletionPolicy) {
	f.t.Helper()
	f.Spec.Deleted, f.Spec.DeletionPolicy = true, policy
	f.until(func() bool { return len(f.Status.Clusters) == 0 })
	f.runFor(time.Minute)
}

// disown leaves the workload to a new owner, who does not know its stable revision.
func (f *fixture) disown() {
	f.t.Helper()
	f.finalize(backend.Orphan)
	f.Spec.Deleted, f.Spec.Adopt, f.Spec.Owner.UID, f.Status = false, true, "uid-2", rollout.Status{}
}

func (f *fixture) pods() pods {
	all := pods{}
	for i, name := range members {
		for _, pod := range f.World.Member(name).Pods() {
			if counts := all[pod.Image]; !pod.Terminating {
				counts[i]++
				all[pod.Image] = counts
			}
		}
	}
	return all
}

// wantPods checks the pods, and that further passes write nothing to a member.
func (f *fixture) wantPods(want pods) {
	f.t.Helper()
	f.World.ResetCalls()
	f.runFor(20 * time.Second)
	if diff := cmp.Diff(want, f.pods()); diff != "" {
		f.t.Fatalf("pods (-want +got):\n%s\nReady: %s", diff, f.ready().Message)
	}
	if i := slices.IndexFunc(f.World.Calls(), func(c sim.Call) bool { return c.IsWrite() && c.Cluster != "" }); i >= 0 {
		f.t.Fatalf("not quiet: %v", f.World.Calls()[i])
	}
}

func (f *fixture) wantNoRollouts() {
	f.t.Helper()
	for name, k := range f.kruise {
		if k.Rollout() != nil {
			f.t.Errorf("%s has a Rollout", name)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
