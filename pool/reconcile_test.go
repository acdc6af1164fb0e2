package pool_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/pool"
)

func TestPoolsUpdateInOrder(t *testing.T) {
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		f := newFixture(t, "c", "a", "b")
		f.kind = kind
		f.release("web:1")
		f.settle()
		f.wantQuiet()
		first := f.Status.CurrentRevision
		var order []string
		f.World.OnChange(func() {
			for name, images := range f.images() {
				if images["web:2"] > 0 && !slices.Contains(order, name) {
					order = append(order, name)
				}
			}
		})
		f.release("web:2")
		f.until(func() bool { return len(order) == 2 })
		if s := f.Status; s.CurrentRevision != first || s.UpdateRevision == first || f.is(pool.Updated) || !f.is(pool.Provisioned) {
			t.Errorf("mid-update: %+v", s)
		}
		f.settle()
		f.wantPods("a:[web:2:2] b:[web:2:2] c:[web:2:2]")
		if s := f.Status; !slices.Equal(order, []string{"c", "a", "b"}) || s.CurrentRevision != s.UpdateRevision || s.Counts != (pool.Counts{Replicas: 6, ReadyReplicas: 6, AvailableReplicas: 6, UpdatedReplicas: 6}) {
			t.Errorf("%s: order %v, status %+v", kind, order, s)
		}
	}
}

func TestAFailedPoolStopsTheSpreadAndAFixResumesIt(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.settle()
	f.World.CrashImage("web:2")
	f.release("web:2")
	f.until(func() bool { return f.is(pool.Failure) })
	f.Spec.MaxConcurrentPools = 2
	f.Spec.Pools[1].Replicas = amount("3") // A pool that waits still scales.
	f.runFor(time.Minute)
	f.wantPods("a:[web:1:2 web:2:1] b:[web:1:3] c:[web:1:2]")
	if state := conditions.GetState(f.Status.Conditions, 0); state.Phase != conditions.Stuck || state.Reason != "ProgressDeadlineExceeded" {
		t.Errorf("state = %+v", state)
	}
	f.release("web:3")
	f.settle()
	f.wantPods("a:[web:3:2] b:[web:3:3] c:[web:3:2]")
	if _, ok := conditions.Get(f.Status.Conditions, pool.Failure); ok {
		t.Error("the failure outlived its cause")
	}
}

func TestAnOfflinePoolIsPassedOverAndCaughtUp(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	f.setReady("a", "Unknown")
	f.release("web:2")
	f.runFor(2 * time.Minute)
	f.wantPods("a:[web:1:2] b:[web:2:2]")
	if row := f.row("a"); row.Reason != pool.ReasonOffline || f.is(pool.Failure) {
		t.Errorf("row = %+v", row)
	}
	f.wantQuiet()
	f.setReady("a", "True")
	f.settle()
	f.wantPods("a:[web:2:2] b:[web:2:2]")
}

func TestNewPodsComeFirst(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.Spec.Replicas = new(int32(6))
	f.settle()
	f.World.OnChange(func() {
		if available := slices.DeleteFunc(f.World.Hub().Pods(), func(p sim.Pod) bool { return !p.Available }); len(available) < int(*f.Spec.Replicas) {
			t.Errorf("only %d pods are available", len(available))
		}
	})
	f.Spec.Pools[0].Replicas = amount("5")
	f.settle()
	f.wantPods("a:[web:1:5] b:[web:1:1]")

	f.cordon("b", true)
	f.Spec.Pools = f.Spec.Pools[1:]
	f.runFor(5 * time.Minute)
	if row := f.row("a"); row.Reason != pool.ReasonAwaitingSuccessors || f.is(pool.Provisioned) {
		t.Errorf("row = %+v", row)
	}
	f.cordon("b", false)
	f.settle()
	f.wantPods("b:[web:1:6]")
}

func TestPodsRestartOnlyForTheirOwnTemplate(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	same := f.samePods()
	f.edit(`"spec":{`, `"metadata":{"annotations":{"note":"x"}},"spec":{"minReadySeconds":1,`)
	f.settle()
	same()

	f.Spec.Pools[1].Patches = []workload.Patch{
		{Patch: raw(`{spec: {replicas: 3, template: {spec: {containers: [{name: web, image: first}]}}}}`)},
		{Type: workload.JSON, Operations: []workload.Operation{{Op: "replace", Path: "/spec/template/spec/containers/0/image", Value: []byte(`"{{pool}}/web"`)}}},
	}
	f.World.ResetCalls()
	f.settle()
	f.wantPods("a:[web:1:2] b:[b/web:3]")
	if slices.ContainsFunc(f.writes(), func(c sim.Call) bool { return c.Name == f.row("a").Workload }) {
		t.Errorf("writes = %v", f.writes())
	}
	f.wantQuiet()

	f.release("web:1")
	f.settle()
	if note := f.deployments()[0].Annotations["note"]; note != "" {
		t.Error("an annotation outlived the template's")
	}
}

func TestABadPatchFailsItsPoolAlone(t *testing.T) {
	for _, patch := range []string{
		`{spec: {template: {spec: {containers: [{image: nameless}]}}}}`,
		`{metadata: {name: other}}`,
		`{spec: {selector: {matchLabels: {x: z}}, template: {metadata: {labels: {x: z}}}}}`,
		`{spec: {template: {metadata: {labels: {app: other}}}}}`,
		`{metadata: {labels: {kubeconvoy.dev/pool: b}}}`,
		`{metadata: {labels: {kubeconvoy.dev/owner: other}}}`,
		`{metadata: {ownerReferences: [{uid: other, name: other}]}}`,
	} {
		f := newFixture(t, "a", "b")
		f.Spec.Pools[0].Patches = []workload.Patch{{Patch: raw(patch)}}
		f.runFor(time.Minute)
		f.wantPods("b:[web:1:2]")
		if _, err := f.Pass(t.Context()); err != nil || f.row("a").Reason != pool.ReasonRenderFailed || !f.is(pool.Failure) {
			t.Errorf("%s: got %v and %+v", patch, err, f.row("a"))
		}
	}
}

func TestARefusedWriteFailsItsPoolAlone(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.World.Intercept(func(c sim.Call) error {
		if strings.HasPrefix(c.Name, "web-a-") && c.Kind == "Deployment" {
			return apierrors.NewBadRequest("over quota")
		}
		return nil
	})
	f.runFor(time.Minute)
	f.wantPods("b:[web:1:2]")
	if res, err := f.Pass(t.Context()); err != nil || res.RequeueAfter != 5*time.Second || !strings.Contains(f.row("a").Message, "over quota") {
		t.Errorf("got %v, a requeue after %s, and %+v", err, res.RequeueAfter, f.row("a"))
	}
}

func TestDriftIsRepairedAndAnAutoscalerLeftAlone(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	f.Spec.Pools[1].Autoscaled = true
	f.settle()
	f.tamper("a", `{"metadata":{"annotations":{"kubeconvoy.dev/pool":"b"}},"spec":{"replicas":4,"template":{"spec":{"containers":[{"name":"web","image":"evil"}]}}}}`)
	f.settle()
	f.World.ResetCalls()
	f.tamper("b", `{"spec":{"replicas":7}}`)
	f.settle()
	if len(f.writes()) > 0 {
		t.Errorf("writes = %v", f.writes())
	}
	f.wantPods("a:[web:1:2] b:[web:1:7]")
	f.release("web:2")
	f.settle()
	f.wantPods("a:[web:2:2] b:[web:2:7]")
}

func TestDerivedPoolsComeUnaskedAndGoAfterTheGracePeriod(t *testing.T) {
	f := newFixture(t)
	f.Spec.FromNodes = &pool.FromNodes{Label: "site", GracePeriodSeconds: new(int32(300))}
	f.until(func() bool { return conditions.GetState(f.Status.Conditions, 0).Reason == pool.ReasonNoPools })
	f.addNode("a")
	f.addNode("New_York")
	f.settle()
	f.wantPods("New_York:[web:1:2] a:[web:1:2]")
	if pod := f.World.Hub().Pods()[0]; pod.Node != node(pod.Labels[pool.DefaultPoolLabel]).Name {
		t.Errorf("pod = %+v", pod)
	}

	f.must(f.admin.Delete(t.Context(), node("a"), backend.DeleteOptions{}))
	f.runFor(4 * time.Minute)
	f.wantPods("New_York:[web:1:2] a:[web:1:2]")
	f.runFor(3 * time.Minute)
	f.wantPods("New_York:[web:1:2]")
}

func TestOverflow(t *testing.T) {
	f := newFixture(t, "a", "b", "c", "d")
	f.Spec.Replicas, f.Spec.Ordered, f.Spec.Overflow = new(int32(4)), true, &pool.Overflow{}
	f.Spec.Pools[0].MaxReplicas = amount("2")
	f.cordon("b", true)
	f.cordon("c", true)
	f.runFor(25 * time.Second)
	f.wantPods("a:[web:1:2] b:[web:1:2]")
	f.settle()
	f.wantPods("a:[web:1:2] d:[web:1:2]")
	f.wantQuiet()

	f.cordon("b", false)
	f.runFor(10 * time.Minute)
	f.wantPods("a:[web:1:2] d:[web:1:2]") // Healthy pods are not moved back.
	f.Spec.Replicas = new(int32(8))
	f.settle()
	f.wantPods("a:[web:1:2] b:[web:1:4] d:[web:1:2]")

	f.Spec.Replicas, f.Spec.Pools[3].MinReplicas = new(int32(4)), amount("2")
	f.settle()
	f.wantPods("a:[web:1:2] d:[web:1:2]") // Declared minimums come first.
}

func TestRevisionsAreReusedAndPruned(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.Spec.RevisionHistoryLimit = new(int32(0))
	revisions := func() (names []string) {
		var list appsv1.ControllerRevisionList
		f.must(f.admin.List(t.Context(), &list, backend.ListOptions{}))
		for _, r := range list.Items {
			names = append(names, r.Name)
		}
		return names
	}
	f.settle()
	first := f.Status.CurrentRevision
	f.World.CrashImage("web:2")
	f.release("web:2")
	f.runFor(time.Minute)
	if got := revisions(); len(got) != 2 {
		t.Errorf("revisions in use = %v", got)
	}
	f.release("web:1")
	f.settle()
	f.wantQuiet()
	// These are stored by users. If one changes, an upgrade of Convoy makes new workloads.
	if got, want := fmt.Sprint(revisions(), " ", f.row("a").Workload, " ", f.row("a").Hash), "[web-37c47aec7d] web-a-94b9f04ae1 41e1bac82f"; got != want || f.Status.CurrentRevision != first {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOrphanAndAdopt(t *testing.T) {
	f := newFixture(t, "a")
	f.settle()
	same, name := f.samePods(), f.row("a").Workload
	f.Spec.DeletionPolicy = backend.Orphan
	f.finalize()

	f.Spec.Deleted, f.Status, f.owner = false, pool.Status{}, backend.Owner{Namespace: "default", Name: "other", UID: "2"}
	f.runFor(time.Minute)
	if row := f.row("a"); row.Reason != pool.ReasonNotOwned {
		t.Errorf("row = %+v", row)
	}
	f.Spec.Adopt, f.Spec.DeletionPolicy = true, backend.Delete
	f.settle()
	same()
	if got := f.row("a").Workload; got != name {
		t.Errorf("the workload is %s, want %s", got, name)
	}

	f.tamper("a", `{"metadata":{"labels":{"kubeconvoy.dev/owner":null}}}`)
	f.settle()
	f.finalize()
	f.wantPods("")
}

func TestAWorkloadOfNoPoolOrAnotherNamespaceIsLeftAlone(t *testing.T) {
	f := newFixture(t, "a")
	f.unguarded, f.Spec.Adopt = true, true
	other := pool.Set{Owner: backend.Owner{Namespace: "kube-system", Name: "x", UID: "9"}, Spec: f.Spec.Spec}
	elsewhere, err := other.Render(pool.Target{Name: "a"})
	f.must(err)
	f.must(f.admin.Create(t.Context(), elsewhere, backend.CreateOptions{}))
	other.Owner.Namespace, other.Spec.PoolLabel = "default", "unrelated"
	poolless, err := other.Render(pool.Target{Name: "a"})
	f.must(err)
	f.must(f.admin.Create(t.Context(), poolless, backend.CreateOptions{}))
	f.settle()
	f.finalize()
	if got := len(f.deployments()); got != 2 {
		t.Errorf("%d Deployments are left, want 2", got)
	}
}

func TestAChangeOfKindOrSelectorIsRefused(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		"cannot change from Deployment": func(f *fixture) { f.edit("Deployment", "StatefulSet") },
		"no PoolControl for DaemonSet":  func(f *fixture) { f.edit("Deployment", "DaemonSet") },
		"cannot change from app=web":    func(f *fixture) { f.edit(`"app"`, `"name"`); f.edit(`"app"`, `"name"`) },
		"the pool label cannot change":  func(f *fixture) { f.Spec.PoolLabel = "site" },
		"metadata.namespace must be":    func(f *fixture) { f.edit(`"spec"`, `"metadata":{"namespace":"kube-system"},"spec"`) },
	} {
		f := newFixture(t, "a")
		f.settle()
		change(f)
		f.World.ResetCalls()
		if _, err := f.Pass(t.Context()); !errors.Is(err, backend.ErrTerminal) || !strings.Contains(err.Error(), want) || len(f.writes()) > 0 {
			t.Errorf("got %v and the writes %v, want %q", err, f.writes(), want)
		}
		f.finalize()
		f.wantPods("")
	}
}

func TestNamesAreShortLegalAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, pair := range [][2]string{{"a-b", "c"}, {"a", "b-c"}, {strings.Repeat("x.", 120) + "x", "A_1"}, {strings.Repeat("x.", 120) + "x", "a.1"}} {
		set := pool.Set{Owner: backend.Owner{Namespace: "default", Name: pair[0], UID: "1"}, Spec: newFixture(t).Spec.Spec}
		obj, err := set.Render(pool.Target{Name: pair[1]})
		if err != nil || seen[obj.GetName()] || len(obj.GetName()) > 52 || len(validation.IsDNS1123Label(obj.GetName())) > 0 {
			t.Fatalf("%v gave %v, %v", pair, obj, err)
		}
		seen[obj.GetName()] = true
	}
}

func TestARestoredStatusDoesNotLetAFailureSpread(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	f.World.CrashImage("web:2")
	f.release("web:2")
	f.runFor(time.Minute)
	f.Status = pool.Status{}
	f.runFor(time.Minute)
	f.wantPods("a:[web:1:2 web:2:1] b:[web:1:2]")
}

func TestAPoolThatGoesOfflineMidUpdateKeepsItsSlot(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.settle()
	f.World.CrashImage("web:2")
	f.release("web:2")
	f.runFor(time.Minute)
	f.setReady("a", "Unknown")
	f.runFor(time.Minute)
	f.wantPods("a:[web:1:2 web:2:1] b:[web:1:2]")
	f.unguarded = true // The dark pool still has pods of two images.
	f.release("web:3")
	f.runFor(time.Minute)
	f.wantPods("a:[web:1:2 web:2:1] b:[web:3:2]")
}

func TestAStuckPoolHoldsUpNoPlainScaleDown(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.cordon("b", true)
	f.runFor(time.Minute)
	f.Spec.Pools[0].Replicas = amount("0")
	f.runFor(time.Minute)
	f.wantPods("b:[web:1:2]")
}

func TestALostStatusAllowsNoChangeOfKind(t *testing.T) {
	f := newFixture(t, "a")
	f.settle()
	f.Status = pool.Status{}
	f.edit("Deployment", "StatefulSet")
	if _, err := f.Pass(t.Context()); !errors.Is(err, backend.ErrTerminal) {
		t.Errorf("got %v", err)
	}
	f.finalize()
	f.wantPods("")
}

func TestASettledPassOverAThousandPoolsReadsTwice(t *testing.T) {
	f := newFixture(t)
	f.unguarded = true
	for i := range 1000 {
		f.Spec.Pools = append(f.Spec.Pools, pool.Definition{Name: fmt.Sprint("p", i), Settings: pool.Settings{Replicas: amount("0")}})
	}
	f.settle()
	f.wantQuiet()
	if calls := f.World.Calls(); len(calls) != 2 {
		t.Errorf("calls = %v, want a list of revisions and one of workloads", calls)
	}
}

// The fixture checks, after every change, that no pool has two workloads and that
// no more pools are updating than allowed.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	sim.Sweep(t, func(t *testing.T, w *sim.World) {
		f := fixtureOn(t, w, "a", "b")
		f.Spec.Replicas = new(int32(2))
		f.settle()
		f.release("web:2")
		f.settle()
		f.wantPods("a:[web:2:1] b:[web:2:1]")
		f.Spec.Pools = f.Spec.Pools[1:]
		f.settle()
		f.wantPods("b:[web:2:2]")
		f.finalize()
		f.wantPods("")
	})
}

func TestOnlyAWriteThatCannotSucceedStalls(t *testing.T) {
	for name, test := range map[string]struct {
		err  error
		want conditions.Phase
	}{
		"server error": {apierrors.NewInternalError(errors.New("etcd has no leader")), conditions.Working},
		"throttled":    {apierrors.NewTooManyRequests("slow down", 1), conditions.Working},
		"forbidden":    {apierrors.NewForbidden(appsv1.Resource("deployments"), "web", errors.New("no role")), conditions.Stuck},
		"bad request":  {apierrors.NewBadRequest("no such field"), conditions.Stuck},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a")
			f.World.Intercept(func(c sim.Call) error {
				if c.IsWrite() && c.Kind == "Deployment" {
					return test.err
				}
				return nil
			})
			f.until(func() bool { return f.row("a").Reason == pool.ReasonCallFailed })
			if got := conditions.GetState(f.Status.Conditions, 0); got.Phase != test.want || !strings.Contains(got.Message, test.err.Error()) {
				t.Errorf("state = %+v, want %s, with the error", got, test.want)
			}
		})
	}
}
