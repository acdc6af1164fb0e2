package release_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

var (
	migrate = job("migrate", `helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-succeeded`, "backoffLimit: 0")
	drain   = job("drain", "helm.sh/hook: pre-delete", "backoffLimit: 0")
)

// A podLog has the image of every pod that a cluster has had, in order.
type podLog struct {
	images    []string
	succeeded map[string]bool
}

// logPods also fails the test if a pod of web or worker starts before that version's migration is over.
func (f *fixture) logPods(cluster string) *podLog {
	log := &podLog{succeeded: map[string]bool{}}
	seen := map[types.UID]bool{}
	f.World.OnChange(func() {
		for _, pod := range f.World.Member(cluster).Pods() {
			if pod.Phase == corev1.PodSucceeded {
				log.succeeded[pod.Image] = true
			}
			if seen[pod.UID] {
				continue
			}
			seen[pod.UID] = true
			log.images = append(log.images, pod.Image)
			name, version, _ := strings.Cut(pod.Image, ":")
			if (name == "web" || name == "worker") && strings.Contains(f.manifests, migrate) && !log.succeeded["migrate:"+version] {
				f.t.Errorf("%s started in %s before its migration", pod.Image, cluster)
			}
		}
	})
	return log
}

func (l *podLog) count(image string) (n int) {
	for _, started := range l.images {
		if started == image {
			n++
		}
	}
	return n
}

func (f *fixture) wantRunning(cluster, want string) {
	f.t.Helper()
	var images []string
	for _, pod := range f.World.Member(cluster).Pods() {
		if pod.Ready {
			images = append(images, pod.Image)
		}
	}
	slices.Sort(images)
	if got := strings.Join(images, " "); got != want {
		f.t.Errorf("%s runs %q, want %q", cluster, got, want)
	}
}

func (f *fixture) hubSecrets() []corev1.Secret {
	var list corev1.SecretList
	f.must(f.World.Hub().Admin().List(f.t.Context(), &list, backend.ListOptions{}))
	return list.Items
}

func (f *fixture) wantNoWrites() {
	f.t.Helper()
	f.World.ResetCalls()
	f.settle()
	for _, call := range f.World.Calls() {
		if call.Verb != "get" && call.Verb != "list" {
			f.t.Errorf("a settled release made the call %s", call)
		}
	}
}

func TestAChartsWorkloadsTakeTheStepsTogetherAfterItsHook(t *testing.T) {
	f := newFixture(t, sim.New(), web+workload("Deployment", "worker", "replicas: 4")+migrate, "eu")
	f.Spec.Rollout.Steps = []rollout.Step{{Replicas: intstr.FromString("50%"), Approval: true}}
	f.logPods("eu")
	f.settle()
	f.wantRunning("eu", "web:1 web:1 worker:1 worker:1 worker:1 worker:1")

	f.Spec.Chart.Version = "2"
	f.await(rollout.ReasonAwaitingApproval)
	f.wantRunning("eu", "web:1 web:2 worker:1 worker:1 worker:2 worker:2")
	f.Spec.Annotations = map[string]string{rollout.ApproveAnnotation: f.Status.Rollout.Attempt.Approval}
	f.settle()
	f.wantRunning("eu", "web:2 web:2 worker:2 worker:2 worker:2 worker:2")

	before := f.Status.DeepCopy()
	f.wantNoWrites()
	if diff := cmp.Diff(before, &f.Status); diff != "" {
		t.Errorf("a settled status moved:\n%s", diff)
	}
}

func TestAFleetHookRunsInOneCluster(t *testing.T) {
	f := newFixture(t, sim.New(), web+job("shared", "helm.sh/hook: pre-install, kubeconvoy.dev/hook-scope: Fleet", ""), "eu", "us")
	eu, us := f.logPods("eu"), f.logPods("us")
	f.settle()
	if runs := eu.count("shared:1") + us.count("shared:1"); runs != 1 {
		t.Errorf("it ran %d times", runs)
	}
}

func TestAWorkloadThatGainsAndLosesCompanyKeepsItsPods(t *testing.T) {
	fixed := strings.ReplaceAll(web, "VERSION", "1")
	f := newFixture(t, sim.New(), "", "eu")
	log := f.logPods("eu")
	for i, manifests := range []string{fixed, fixed + worker, fixed} {
		f.manifests, f.Spec.Chart.Version = manifests, fmt.Sprint(i)
		f.settle()
	}
	if want := []string{"web:1", "web:1", "worker:1"}; !slices.Equal(log.images, want) {
		t.Errorf("started %v, want %v", log.images, want)
	}
	f.wantRunning("eu", "web:1 web:1")
}

func TestDroppedHooksAreAmongTheReleasesOwnConditions(t *testing.T) {
	f := newFixture(t, sim.New(), web+job("clean", "helm.sh/hook: post-delete", ""), "eu")
	f.settle()
	if dropped, _ := conditions.Get(f.Status.Conditions, schedule.HooksDropped); !strings.Contains(dropped.Message, "Job clean (post-delete)") {
		t.Errorf("got %+v", f.Status.Conditions)
	}
	f.manifests, f.Spec.Chart.Version = web, "2"
	f.settle()
	if dropped, found := conditions.Get(f.Status.Conditions, schedule.HooksDropped); found {
		t.Errorf("%+v stays", dropped)
	}
}

func TestDeletionRunsItsHookDespiteAMistakeInTheSpec(t *testing.T) {
	f := newFixture(t, sim.New(), web+worker+drain, "eu")
	log := f.logPods("eu")
	f.settle()
	f.Spec.Rollout.Ordinals = &rollout.Ordinals{}
	f.await(schedule.ReasonInvalid)
	if state := f.state(); state.Phase != conditions.Stuck {
		t.Errorf("the state is %+v", state)
	}
	f.finalize()
	if !log.succeeded["drain:1"] {
		t.Errorf("started only %v", log.images)
	}
}

func TestAChartThatIsRefusedDoesNotHoldUpDeletion(t *testing.T) {
	forbidden := object("Namespace", "other", "")
	t.Run("from the start", func(t *testing.T) {
		f := newFixture(t, sim.New(), web+drain+object("Namespace", "other", "helm.sh/hook: pre-delete"), "eu")
		f.await(rollout.ReasonInvalid)
		f.finalize()
	})
	t.Run("after an upgrade", func(t *testing.T) {
		f := newFixture(t, sim.New(), web+drain, "eu")
		log := f.logPods("eu")
		f.settle()
		f.manifests, f.Spec.Chart.Version = web+drain+forbidden, "2"
		f.await(rollout.ReasonInvalid)
		f.finalize()
		f.wantRunning("eu", "")
		if !log.succeeded["drain:2"] {
			t.Errorf("started only %v", log.images)
		}
	})
	t.Run("for its hook, which is skipped", func(t *testing.T) {
		f := newFixture(t, sim.New(), web, "eu")
		f.settle()
		f.manifests, f.Spec.Chart.Version = web+object("Namespace", "other", "helm.sh/hook: pre-delete"), "2"
		f.await(rollout.ReasonInvalid)
		f.Spec.Deleted = true
		if _, err := f.Pass(t.Context()); err != nil || f.done || !strings.Contains(f.state().Message, "Namespace other") {
			t.Errorf("got %v and %+v", err, f.state())
		}
		f.Spec.Annotations = map[string]string{rollout.SkipHookAnnotation: "other"}
		f.finalize()
		f.wantRunning("eu", "")
	})
}

func TestDeletionCanSkipAHookThatFails(t *testing.T) {
	f := newFixture(t, sim.New(), web+drain, "eu")
	f.World.CrashImage("drain:1")
	f.settle()
	f.Spec.Deleted, f.MaxPasses = true, 50
	if f.RunUntil(t.Context(), func() bool { return f.done }) == nil {
		t.Fatal("the deletion did not wait for its hook")
	}
	f.wantRunning("eu", "web:1 web:1")
	f.Spec.Annotations = map[string]string{rollout.SkipHookAnnotation: "drain"}
	f.finalize()
}

func TestAnOutputOfTheFirstReleaseRestartsNothing(t *testing.T) {
	var stored struct {
		Secret   corev1.Secret
		Schedule schedule.Status
		Revision string
	}
	f := newFixture(t, sim.New(), "", "eu", "us")
	data, err := os.ReadFile("testdata/stored.yaml")
	f.must(err)
	f.must(yaml.UnmarshalStrict(data, &stored))
	f.must(f.World.Hub().Create(t.Context(), &stored.Secret, backend.CreateOptions{}))
	f.reconciler.Scheduler.Charts = schedule.Manifests{FS: os.DirFS("testdata")}
	f.Spec.Chart.Version, f.Status.Schedule = "", stored.Schedule

	// It is delivered as the first release's operator asked for it.
	output, err := f.reconciler.Scheduler.Load(t.Context(), f.owner, stored.Schedule.Installation)
	f.must(err)
	old := rollout.Request{
		Owner:    f.owner,
		Spec:     rollout.Spec{Workload: output.Workload, Objects: output.Objects},
		Clusters: []rollout.Cluster{{Name: "eu", Replicas: 2}, {Name: "us", Replicas: 2}},
	}
	for !conditions.IsTrue(old.Status.Conditions, conditions.Ready, 0) {
		res, err := f.reconciler.Rollout.Reconcile(t.Context(), old)
		f.must(err)
		old.Status = res.Status
		f.World.Advance(res.RequeueAfter)
	}
	f.Status.Rollout = old.Status

	f.wantNoWrites()
	if got := f.Status.Rollout.StableRevision; got != stored.Revision {
		t.Errorf("the revision is %s, and was %s", got, stored.Revision)
	}

	log := f.logPods("eu")
	f.Spec.Chart.Name = "web/all.yaml"
	f.settle()
	if !log.succeeded["migrate:1"] {
		t.Errorf("the next render started only %v", log.images)
	}
}

func TestAReconcilerNeedsBothParts(t *testing.T) {
	var r release.Reconciler
	_, err := r.Reconcile(t.Context(), release.Request{})
	_, finalizeErr := r.Finalize(t.Context(), release.Request{})
	if err == nil || finalizeErr == nil {
		t.Errorf("got %v and %v", err, finalizeErr)
	}
}

// installUnswept delivers the chart outside the loop, whose passes are those that a sweep disturbs.
func (f *fixture) installUnswept() {
	for f.state().Phase != conditions.Settled {
		res, err := f.reconcile(f.t.Context(), f.Spec, f.Status)
		f.must(err)
		f.Status = res.Status
		f.World.Advance(res.RequeueAfter)
	}
}

// Whatever fails in an upgrade or a deletion, each hook runs once and in time, and nothing is left.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	sim.Sweep(t, func(t *testing.T, w *sim.World) {
		f := newFixture(t, w, workload("Deployment", "web", "replicas: 1")+worker+migrate+drain, "eu")
		log := f.logPods("eu")
		f.installUnswept()
		f.Spec.Chart.Version = "2"
		f.settle()
		f.wantRunning("eu", "web:2 worker:2")
		f.finalize()
		w.Advance(time.Second) // The garbage collector takes the pods.
		f.wantRunning("eu", "")
		for _, image := range []string{"migrate:1", "migrate:2", "drain:2"} {
			if runs := log.count(image); runs != 1 {
				t.Errorf("%s ran %d times", image, runs)
			}
		}
		if left := f.hubSecrets(); len(left) > 0 {
			t.Errorf("%d Secrets are left on the hub", len(left))
		}
	})
}
