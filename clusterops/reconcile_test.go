package clusterops_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
)

func TestOperationsRunOneAtATimeOldestFirst(t *testing.T) {
	f := newFixture(t, sim.New())
	z := f.add("z")
	f.world.Advance(time.Second)
	_, a := f.add("b"), f.add("a")
	f.running(z)
	f.want(a, clusterops.Blocked, clusterops.ReasonQueued)
	entries, err := f.r.Queue(t.Context(), "prod")
	if err != nil || len(entries) != 3 || !entries[0].Holding || entries[2].Owner != "Op/default/b" || a.Status.BlockedBy != "Op/default/z" {
		t.Errorf("queue = %+v, %v; a is behind %s", entries, err, a.Status.BlockedBy)
	}

	late := f.add("late") // It is the oldest, and was the last to be seen.
	late.Owner.CreationTime = time.Time{}
	f.finish()
	f.wantRan("z", "late", "a", "b")
	f.want(z, clusterops.Succeeded, clusterops.ReasonComplete)
	for _, job := range f.jobs() {
		if s := z.Status; job.Name == s.JobName && (!s.StartTime.Equal(job.Status.StartTime) || !s.EndTime.Equal(job.Status.CompletionTime)) {
			t.Errorf("times %v to %v are not the Job's: %+v", s.StartTime, s.EndTime, job.Status)
		}
	}

	before := *z.Status.DeepCopy()
	f.world.ResetCalls()
	f.round()
	if diff := cmp.Diff(before, z.Status); diff != "" || len(f.world.Calls()) > 0 || len(f.copies()) > 0 {
		t.Errorf("%d copies are left, a pass made the calls %v, and the status moved by\n%s", len(f.copies()), f.world.Calls(), diff)
	}
}

func TestWaitingAndRunningWriteNothing(t *testing.T) {
	f := newFixture(t, sim.New())
	a, _ := f.add("a"), f.add("b")
	f.running(a)
	f.world.ResetCalls()
	f.round()
	if writes := slices.DeleteFunc(f.world.Calls(), func(c sim.Call) bool { return !c.IsWrite() }); len(writes) > 0 {
		t.Errorf("writes = %v", writes)
	}
}

func TestOperationsThatFailBlockNobody(t *testing.T) {
	f := newFixture(t, sim.New())
	typo, crash, edited, last := f.add("a"), f.add("b"), f.add("c"), f.add("d")
	typo.Action, crash.Image = clusterops.Step{Playbook: "typo.yml"}, "crash:1"
	f.world.CrashImage("crash:1")
	f.running(crash)
	edited.Cluster = "other"
	f.until(func() bool { return last.Status.Released })
	f.wantRan("b", "d")
	f.want(typo, clusterops.Pending, clusterops.ReasonInvalid)
	f.want(crash, clusterops.Failed, "BackoffLimitExceeded")
	f.want(edited, clusterops.Failed, clusterops.ReasonInvalid)
	if edited.Status.EndTime == nil {
		t.Error("no end time")
	}
}

func TestOnlyAStepsNameIsTakenFromAPod(t *testing.T) {
	for message, want := range map[string]string{"preHooks[1]": "preHooks[1]", "password hunter2": ""} {
		f := newFixture(t, sim.New())
		o := f.add("a")
		f.running(o)
		f.patch(f.onlyPod(), fmt.Sprintf(`{"status":{"phase":"Failed","containerStatuses":[{"name":"x","state":{"terminated":{"exitCode":1,"message":%q}}}]}}`, message), true)
		f.finish()
		if s := o.Status; s.FailedStep != want || !strings.Contains(s.Message, want) || strings.Contains(s.Message, "hunter2") {
			t.Errorf("status = %+v, want the step %q", s, want)
		}
	}
}

func TestRefusingInPlaceOfQueueing(t *testing.T) {
	f := newFixture(t, sim.New())
	a, b := f.add("a"), f.add("b")
	a.RefuseIfBusy, b.RefuseIfBusy = true, true
	f.finish()
	f.wantRan("b") // Its pass came first.
	f.want(a, clusterops.Failed, clusterops.ReasonClusterBusy)
}

func TestTheClaimOutlastsThePods(t *testing.T) {
	for reason, stop := range map[string]func(*fixture, *op){
		clusterops.ReasonCancelled:       func(_ *fixture, o *op) { o.Cancel = true },
		clusterops.ReasonCancelled + " ": func(_ *fixture, o *op) { o.Deleted = true },
		clusterops.ReasonJobSuspended:    func(f *fixture, o *op) { f.patch(jobOf(o), `{"spec":{"suspend":true}}`, false) },
		clusterops.ReasonJobLost: func(f *fixture, o *op) {
			f.must(f.admin.Delete(f.t.Context(), jobOf(o), backend.DeleteOptions{}))
		},
	} {
		t.Run(reason, func(t *testing.T) {
			f := newFixture(t, sim.New())
			a, b := f.add("a"), f.add("b")
			f.running(a)
			pod := f.onlyPod()
			f.patch(pod, `{"metadata":{"finalizers":["example.com/slow"]}}`, false)
			stop(f, a)
			for range 30 {
				f.round()
			}
			f.want(b, clusterops.Blocked, clusterops.ReasonQueued)
			if state := conditions.GetState(a.Status.Conditions, 0); state.Reason != clusterops.ReasonStopping {
				t.Errorf("state = %+v", state)
			}
			f.patch(pod, `{"metadata":{"finalizers":null}}`, false)
			f.finish()
			f.wantRan("a", "b")
			f.want(a, clusterops.Failed, strings.TrimSpace(reason))
		})
	}
}

func TestNothingThatIsLostMakesItRunAgain(t *testing.T) {
	for name, lose := range map[string]func(*fixture, *op){
		"status": func(_ *fixture, o *op) { o.Status = clusterops.Status{} },
		"status and Job": func(f *fixture, o *op) {
			f.must(f.admin.Delete(f.t.Context(), jobOf(o), backend.DeleteOptions{}))
			o.Status = clusterops.Status{}
		},
		"status, and then an edit": func(_ *fixture, o *op) { o.Status, o.Cluster, o.Image = clusterops.Status{}, "other", "" },
		"status, after the end":    func(f *fixture, o *op) { f.finish(); o.Status = clusterops.Status{} },
		"queue": func(f *fixture, _ *op) {
			var list corev1.ConfigMapList
			f.must(f.admin.List(f.t.Context(), &list, backend.ListOptions{Namespace: "kube-system"}))
			f.must(f.admin.Delete(f.t.Context(), &list.Items[0], backend.DeleteOptions{}))
			holder := f.ops[0] // It is slow to notice, and the other takes the claim.
			f.ops = f.ops[1:]
			f.until(func() bool { return f.ops[0].Status.Phase == clusterops.Running })
			f.round()
			f.ops = append(f.ops, holder)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, sim.New())
			a, _ := f.add("a"), f.add("b")
			f.running(a)
			lose(f, a)
			f.finish()
			f.wantRan("a", "b")
		})
	}
}

func TestARunKeyOutlivesItsOperation(t *testing.T) {
	f := newFixture(t, sim.New())
	first := f.add("op")
	first.RunKey = "upgrade-1.34"
	f.finish()
	first.Deleted = true
	f.until(func() bool { return len(f.jobs()) == 0 })

	again, other := f.add("op"), f.add("other")
	again.Owner.UID, again.RunKey, other.RunKey = "resynced", first.RunKey, "upgrade-1.35"
	different := f.add("different")
	different.RunKey, different.Image = first.RunKey, "tools:2"
	f.finish()
	f.wantRan("op", "other")
	f.want(again, clusterops.Succeeded, clusterops.ReasonAlreadyRan)
	f.want(different, clusterops.Failed, clusterops.ReasonAlreadyRan)
}

func TestARestoredOperationTakesThePlaceOfItsFormerSelf(t *testing.T) {
	f := newFixture(t, sim.New())
	a, b := f.add("a"), f.add("b")
	f.running(a)
	for _, o := range []*op{a, b} {
		o.Owner.UID, o.Status = o.Owner.UID+"2", clusterops.Status{}
	}
	f.finish()
	f.wantRan("a", "a2", "b2")
}

func TestHistoryIsPrunedAndTheLongestNamesWork(t *testing.T) {
	f := newFixture(t, sim.New())
	f.r.HistoryLimit = 2
	for i := range 5 {
		o := f.add(fmt.Sprint(i))
		o.Owner.Name, o.Cluster = strings.Repeat("n.", 126)+o.Owner.Name, strings.Repeat("C/", 126)
	}
	f.finish()
	f.wantRan("0", "1", "2", "3", "4")
	var owners []string
	for _, job := range f.jobs() {
		owners = append(owners, job.Labels[backend.OwnerLabel])
	}
	if slices.Sort(owners); !slices.Equal(owners, []string{"3", "4"}) {
		t.Errorf("Jobs of %v are left", owners)
	}
}

func TestInputsAreWaitedForCopiedTogetherAndThenFixed(t *testing.T) {
	f := newFixture(t, sim.New())
	f.r.DefaultTag = func(context.Context, string) (string, error) { return "v2", nil }
	o := f.add("a")
	o.Image, o.Action.Args = "reg:5000/spray", []string{"hunter2"}
	o.PreHooks = []clusterops.Step{{ShellFrom: &clusterops.Source{ConfigMap: "conf", Key: "hook"}}}
	o.Inputs = clusterops.Inputs{Inventory: &clusterops.Source{ConfigMap: "conf"}, SSHKey: &clusterops.Source{Secret: "key"}}
	conf := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "conf"}, BinaryData: map[string][]byte{"hook": {0xff}}}
	f.must(f.admin.Create(t.Context(), conf, backend.CreateOptions{}))
	f.until(func() bool { return o.Status.Reason == clusterops.ReasonInputMissing })
	if want := "input missing: inputs.inventory: ConfigMap default/conf has no key hosts.yml; inputs.sshKey: there is no Secret default/key"; o.Status.Message != want {
		t.Errorf("message = %q", o.Status.Message)
	}

	f.patch(conf, `{"data":{"hosts.yml":"old"}}`, false)
	f.must(f.admin.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "key"}, StringData: map[string]string{"ssh-privatekey": "hunter2"}}, backend.CreateOptions{}))
	f.until(func() bool { return o.Status.JobUID != "" })
	f.patch(conf, `{"data":{"hosts.yml":"new"}}`, false)
	o.Image = "other:1"
	f.running(o)

	copied := f.copies()[0]
	if got := fmt.Sprintf("%s %s %x", copied.Data["hosts.yml"], copied.Data["ssh-privatekey"], copied.Data["step-0"]); got != "old hunter2 ff" || !*copied.Immutable {
		t.Errorf("the copy has %q", got)
	}
	if image := f.world.Hub().Pods()[0].Image; image != "reg:5000/spray:v2" || !conditions.IsTrue(o.Status.Conditions, clusterops.Modified, 0) {
		t.Errorf("image = %s, conditions = %+v", image, o.Status.Conditions)
	}
	var maps corev1.ConfigMapList
	f.must(f.admin.List(t.Context(), &maps, backend.ListOptions{}))
	if public, _ := json.Marshal([]any{maps, f.jobs(), o.Status}); strings.Contains(string(public), "hunter2") {
		t.Errorf("a secret is in %s", public)
	}
	f.finish()
	f.want(o, clusterops.Succeeded, clusterops.ReasonComplete)
}

func TestAnOperationThatCannotStartGivesUpItsTurn(t *testing.T) {
	f := newFixture(t, sim.New())
	f.r.DefaultTag = func(context.Context, string) (string, error) { return "", context.DeadlineExceeded }
	missing, untagged, _ := f.add("a"), f.add("b"), f.add("c")
	missing.Inputs.Variables, untagged.Image = &clusterops.Source{Secret: "vars"}, "tools"
	missing.InputTimeoutSeconds, untagged.InputTimeoutSeconds = 10, 10
	f.finish()
	f.wantRan("c")
	f.want(missing, clusterops.Failed, clusterops.ReasonInputMissing)
	f.want(untagged, clusterops.Failed, clusterops.ReasonCallFailed)
}

func TestTheDigestCoversEveryField(t *testing.T) {
	digests := map[string]bool{}
	hook := []clusterops.Step{{Command: "true"}}
	changes := []func(*op){
		func(*op) {}, func(o *op) { o.PreHooks = hook }, func(o *op) { o.PostHooks = hook }, func(o *op) { o.Action.ExtraArgs = "-e node=n1" },
		func(o *op) { o.Resources.Claims = []corev1.ResourceClaim{{Name: "a"}} }, func(o *op) { o.Inputs.SSHKey = &clusterops.Source{Secret: "a"} },
	}
	for _, change := range changes {
		f := newFixture(t, sim.New())
		o := f.add("a")
		change(o)
		f.until(func() bool { return o.Status.Digest != "" })
		digests[o.Status.Digest] = true
	}
	// The first is stored by users. If it changes, their operations read as Modified.
	if len(digests) != len(changes) || !digests["sha256:af52ea76351e6e81f38c7c9c1cf4fef4dfa295c6ad49eb7a79e1cbec1fbf08a4"] {
		t.Errorf("digests = %v", digests)
	}
}

func TestBadOperationsAreRefusedBeforeAnyWrite(t *testing.T) {
	for want, spoil := range map[string]func(*op){
		"spec.cluster: Required":             func(o *op) { o.Cluster = "" },
		"spec.image: Invalid":                func(o *op) { o.Image = "a//b" },
		"needs a tag or a digest":            func(o *op) { o.Image = "reg:5000/spray" },
		"spec.postHooks[0]: Invalid":         func(o *op) { o.PostHooks = []clusterops.Step{{Shell: " \n"}} },
		"spec.action.extraArgs: Invalid":     func(o *op) { o.Action.ExtraArgs = `"hunter2` },
		"spec.action.shellFrom.key":          func(o *op) { o.Action = clusterops.Step{ShellFrom: &clusterops.Source{ConfigMap: "a"}} },
		"inputs.sshKey.configMap: Forbidden": func(o *op) { o.Inputs.SSHKey = &clusterops.Source{ConfigMap: "a"} },
		"inputs.sshKey.namespace: Forbidden": func(o *op) { o.Inputs.SSHKey = &clusterops.Source{Secret: "a", Namespace: "kube-system"} },
	} {
		f := newFixture(t, sim.New())
		o := f.add("a")
		spoil(o)
		_, err := f.reconcile(t.Context(), *o, o.Status)
		if !errors.Is(err, backend.ErrTerminal) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || slices.ContainsFunc(f.world.Calls(), sim.Call.IsWrite) {
			t.Errorf("got %v and the calls %v, want %q", err, f.world.Calls(), want)
		}
	}
}

// Two processes reconcile every operation at once, each in its own order, and only
// one of two statuses from the same version is stored.
func TestTwoReconcilersRaceOverFiftyOperations(t *testing.T) {
	f := newFixture(t, sim.New())
	var want []string
	for i := range 50 {
		want = append(want, f.add(fmt.Sprintf("op%02d", i)).Owner.Name)
	}
	versions := make([]int, len(f.ops))
	for round := 0; slices.ContainsFunc(f.ops, func(o *op) bool { return !o.Status.Released }); round++ {
		if round > 1000 {
			t.Fatalf("only %v ran", f.ran)
		}
		var processes sync.WaitGroup
		for range 2 {
			processes.Go(func() {
				for _, i := range rand.Perm(len(f.ops)) {
					f.mu.Lock()
					o, version := *f.ops[i], versions[i]
					f.mu.Unlock()
					// The far end of the queue only needs to join it.
					if o.Status.Phase == clusterops.Blocked && i > len(f.ran)+3 {
						continue
					}
					res, err := f.reconcile(t.Context(), o, o.Status)
					if err != nil {
						t.Error(err)
					}
					f.mu.Lock()
					if versions[i] == version {
						f.ops[i].Status, versions[i] = res.Status, version+1
					}
					f.mu.Unlock()
				}
			})
		}
		processes.Wait()
		if round > 2 { // Creating them took under a second, and so does seeing them.
			f.world.Advance(5 * time.Second)
		}
	}
	f.wantRan(want...)
}

// One operation suffers each fault, while another waits for the same cluster.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for _, cancel := range []bool{false, true} {
		t.Run(fmt.Sprint("cancel=", cancel), func(t *testing.T) {
			sim.Sweep(t, func(t *testing.T, w *sim.World) {
				f := newFixture(t, w)
				loop := &sim.Loop[op, clusterops.Status]{World: w, Spec: *f.add("a"), Reconcile: f.reconcile}
				loop.Spec.RunKey, f.ops = "once", nil
				f.must(loop.RunUntil(t.Context(), func() bool { return loop.Status.JobUID != "" }))
				f.add("b")
				until := func(done func() bool) { f.must(loop.RunUntil(t.Context(), func() bool { f.round(); return done() })) }
				until(func() bool { return len(f.ran) > 0 })
				loop.Spec.Cancel = cancel
				until(func() bool { return loop.Status.Released })
				if !cancel && loop.Status.Phase != clusterops.Succeeded {
					t.Errorf("status = %+v", loop.Status)
				}
				loop.Spec.Deleted = true
				until(func() bool { return loop.Status.Released })
				f.finish()
				f.wantRan("a", "b")
				if entries, err := f.r.Queue(t.Context(), "prod"); err != nil || len(entries) > 0 || len(f.copies()) > 0 || len(f.jobs()) != 1 {
					t.Errorf("left the queue %v (%v), %d copies and %d Jobs", entries, err, len(f.copies()), len(f.jobs()))
				}
			})
		})
	}
}

func ExampleReconciler() {
	world := sim.New()
	r := &clusterops.Reconciler{Hub: world.Hub(), Runner: clusterops.CommandRunner{}, Namespace: "kube-system", Options: backend.Options{Clock: world.Clock()}}
	req := clusterops.Request{
		Owner: backend.Owner{Namespace: "default", Name: "check", UID: "1234"},
		Spec:  clusterops.Spec{Cluster: "prod", Image: "tools:1", Action: clusterops.Step{Command: "check", Args: []string{"--all"}}},
	}
	for !req.Status.Released {
		res, err := r.Reconcile(context.Background(), req)
		if err != nil {
			panic(err)
		}
		if res.Status.Phase != req.Status.Phase {
			fmt.Println(res.Status.Phase)
		}
		req.Status = res.Status // A controller stores it in its custom resource.
		world.Advance(res.RequeueAfter)
	}
	// Output:
	// Pending
	// Running
	// Succeeded
}

func TestARefusedOperationIsNotPolled(t *testing.T) {
	f := newFixture(t, sim.New())
	o := f.add("typo")
	o.Image = "a//b"
	if res, err := f.reconcile(t.Context(), *o, o.Status); !backend.IsTerminal(err) || res.RequeueAfter != 0 {
		t.Errorf("got %v and a requeue after %v, want a terminal error and none", err, res.RequeueAfter)
	}
}
