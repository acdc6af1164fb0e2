package controllerruntime_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
)

// A subscriber is an owner with one subscription to a simulated cluster, on synctest's clock.
type subscriber struct {
	backend.Subscription
	t        *testing.T
	world    *sim.World
	notifier backend.Notifier
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]
}

func withSubscriber(t *testing.T, kind string, test func(*subscriber)) {
	// apimachinery spaces its error logs by a real time, which to synctest is years away.
	handlers := utilruntime.ErrorHandlers
	utilruntime.ErrorHandlers = nil
	defer func() { utilruntime.ErrorHandlers = handlers }()

	synctest.Test(t, func(t *testing.T) {
		s := &subscriber{t: t, world: sim.New(), queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())}
		defer s.queue.ShutDown()
		s.Owner = backend.Owner{APIVersion: "example.com/v1", Kind: "App", Namespace: "default", Name: "web", UID: "1"}
		s.Kind = corev1.SchemeGroupVersion.WithKind(kind)
		s.connect(simhttp.Config(s.world.Hub()))
		test(s)
	})
}

func (s *subscriber) connect(cfg *rest.Config) {
	var w controllerruntime.Watcher
	must(s.t, w.Source(schema.GroupKind{Group: "example.com", Kind: "App"}).Start(s.t.Context(), s.queue))
	hub, err := w.Connect(s.t.Context(), "", cfg)
	must(s.t, err)
	s.notifier = hub.(backend.Notifier)
}

func (s *subscriber) subscribe() (watching bool) { return s.notifier.Subscribe(s.Subscription) }

// open starts the watch, and leaves the owner subscribed. The watch opens on a goroutine of
// its own, which may be done before Subscribe returns. Only an owner that was told otherwise
// is owed a wake.
func (s *subscriber) open() {
	s.t.Helper()
	watching := s.subscribe()
	woken := s.woken()
	wantEqual(s.t, "watching at once, or woken when the watch opened", watching || woken, true)
	wantEqual(s.t, "watching", s.subscribe(), true)
}

// woken lets no time pass.
func (s *subscriber) woken() bool {
	synctest.Wait()
	if s.queue.Len() == 0 {
		return false
	}
	got, _ := s.queue.Get()
	s.queue.Done(got)
	wantEqual(s.t, "request", got, request)
	return true
}

// wantWoken then subscribes again, as a pass would.
func (s *subscriber) wantWoken(after string, want bool) {
	s.t.Helper()
	wantEqual(s.t, "woken after "+after, s.woken(), want)
	wantEqual(s.t, "watching after "+after, s.subscribe(), true)
}

func (s *subscriber) create(namespace, name string, marks labels.Set) *corev1.ConfigMap {
	s.t.Helper()
	obj := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: marks}}
	must(s.t, s.world.Hub().Admin().Create(s.t.Context(), obj, backend.CreateOptions{}))
	return obj
}

func (s *subscriber) patch(obj backend.Object, patch string, opts backend.PatchOptions) {
	s.t.Helper()
	must(s.t, s.world.Hub().Admin().Patch(s.t.Context(), obj, types.MergePatchType, []byte(patch), opts))
}

func (s *subscriber) delete(obj backend.Object) {
	s.t.Helper()
	must(s.t, s.world.Hub().Admin().Delete(s.t.Context(), obj, backend.DeleteOptions{}))
}

func TestOnlyWhatConcernsASubscriberWakesIt(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		mine := labels.Set{"watched": "yes", "for": "web"}
		s.Namespace, s.Labels = "default", labels.Set{"watched": "yes"}.AsSelector()
		s.Concerns = func(obj metav1.Object) bool { return obj.GetLabels()["for"] == "web" }
		s.open()

		s.create("kube-system", "a", mine)
		s.wantWoken("a change in another namespace", false)
		s.create("default", "b", labels.Set{"for": "web"})
		s.wantWoken("a change outside the selector", false)
		s.create("default", "c", labels.Set{"watched": "yes"})
		s.wantWoken("a change that concerns others", false)

		obj := s.create("default", "d", mine)
		s.wantWoken("a creation", true)
		s.patch(obj, `{"data": {"a": "b"}}`, backend.PatchOptions{})
		s.wantWoken("an edit", true)
		s.patch(obj, `{"metadata": {"labels": {"for": "db"}}}`, backend.PatchOptions{})
		s.wantWoken("losing the object to another", true)

		obj = s.create("default", "e", mine)
		wantEqual(t, "woken", s.woken(), true)
		s.patch(obj, `{"data": {"a": "b"}}`, backend.PatchOptions{})
		s.wantWoken("a second change, with no new subscription", false)
		s.delete(obj)
		s.wantWoken("a deletion", true)
	})
}

func TestANodesHeartbeatWakesNobody(t *testing.T) {
	withSubscriber(t, "Node", func(s *subscriber) {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
		report := func(ready string, second int) {
			const patch = `{"status": {"conditions": [{"type": "Ready", "status": %q, "lastHeartbeatTime": "2030-01-01T00:00:%02dZ"}]}}`
			s.patch(node, fmt.Sprintf(patch, ready, second), backend.PatchOptions{Status: true})
		}
		s.world.Hub().SetNodeReady("a", true)
		s.open()

		report("True", 1)
		s.wantWoken("a heartbeat", false)
		report("Unknown", 1)
		s.wantWoken("going offline", true)
		s.patch(node, `{"metadata": {"labels": {"zone": "1"}}}`, backend.PatchOptions{})
		s.wantWoken("a new label", true)
		s.delete(node)
		s.wantWoken("leaving", true)
		s.world.Hub().SetNodeReady("b", false)
		s.wantWoken("joining", true)
	})
}

func TestEndlessChangesWakeASubscriberOnceASecond(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		s.open()
		time.Sleep(time.Minute)
		wakes := 0
		for i := range 45 {
			s.create("default", fmt.Sprint("c", i), nil)
			time.Sleep(100 * time.Millisecond)
			if s.woken() {
				wakes++
			}
			s.subscribe()
		}
		wantEqual(t, "wakes in 4.5 seconds", wakes, 10+4)
		time.Sleep(time.Second)
		s.wantWoken("the last change", true)
	})
}

func TestASubscriberHearsOfAnOutageAndOfItsEnd(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		s.open()
		s.world.Hub().SetUnreachable(true)
		time.Sleep(5 * time.Second)
		wantEqual(t, "woken by the outage", s.woken(), true)
		wantEqual(t, "watching", s.subscribe(), false)

		s.world.Hub().SetUnreachable(false)
		time.Sleep(time.Minute)
		s.wantWoken("the outage's end", true)
	})
}

func TestAForbiddenSubscriptionIsSeldomTriedAgain(t *testing.T) {
	for _, verb := range []string{"list", "watch"} {
		t.Run(verb, func(t *testing.T) {
			withSubscriber(t, "ConfigMap", func(s *subscriber) {
				var refusals, logged atomic.Int32
				utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{func(context.Context, error, string, ...any) { logged.Add(1) }}
				s.world.Intercept(func(c sim.Call) error {
					if c.Verb != verb {
						return nil
					}
					refusals.Add(1)
					return apierrors.NewForbidden(corev1.Resource("configmaps"), "", errors.New("no role allows it"))
				})
				for range 25 * 6 {
					wantEqual(s.t, "watching", s.subscribe(), false)
					time.Sleep(10 * time.Second)
				}
				wantEqual(s.t, "refusals in 25 minutes", refusals.Load(), 3)
				wantEqual(s.t, "lines in the log", logged.Load(), 3)

				s.world.Intercept(nil)
				time.Sleep(10 * time.Minute)
				s.open()
			})
		})
	}
}

func TestASubscriptionToNothingWatchesNothing(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		s.Labels = labels.Nothing()
		s.subscribe()
		s.create("default", "a", nil)
		s.wantWoken("a change outside the selector", false)
	})
}

func TestAWatchDoesNotWaitForTheRateLimit(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		cfg := simhttp.Config(s.world.Hub())
		cfg.QPS, cfg.Burst = 0.1, 2 // Enough for the discovery and the list.
		s.connect(cfg)
		s.open()
	})
}

func TestAnOwnerThatNoControllerListensForMustPoll(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		s.open()
		s.Owner.Kind = "Other"
		wantEqual(t, "watching", s.subscribe(), false)
	})
}

func TestASubscriptionThatIsNotRenewedLapses(t *testing.T) {
	withSubscriber(t, "ConfigMap", func(s *subscriber) {
		s.Concerns = func(metav1.Object) bool { return false }
		s.open()
		other := s.Subscription
		other.Owner.Name = "other"
		for range 31 { // The other keeps the watch in use.
			time.Sleep(time.Minute)
			s.notifier.Subscribe(other)
		}
		wantEqual(t, "woken by time alone", s.woken(), false)
		s.create("default", "a", nil)
		s.wantWoken("the lapse", true)
	})
}
