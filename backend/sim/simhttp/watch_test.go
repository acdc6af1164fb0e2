package simhttp_test

import (
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
)

func (f *fixture) watch(opts metav1.ListOptions) watch.Interface {
	f.t.Helper()
	w, err := f.maps.Watch(f.t.Context(), opts)
	must(f.t, err)
	f.t.Cleanup(w.Stop)
	return w
}

func describe(event watch.Event, open bool) string {
	switch obj := event.Object.(type) {
	case *metav1.Status:
		return fmt.Sprint(event.Type, " ", obj.Code)
	case metav1.Object:
		if event.Type == watch.Bookmark {
			return fmt.Sprint(event.Type, " ", obj.GetResourceVersion(), " ", obj.GetAnnotations())
		}
		return fmt.Sprint(event.Type, " ", obj.GetName())
	}
	if !open {
		return "end"
	}
	return fmt.Sprint(event)
}

func nextEvent(w watch.Interface) string {
	event, open := <-w.ResultChan()
	return describe(event, open)
}

// wantEvents takes all that have been sent. It must be called in a bubble.
func wantEvents(t *testing.T, w watch.Interface, want ...string) {
	t.Helper()
	var got []string
	for more := true; more; {
		synctest.Wait()
		select {
		case event, open := <-w.ResultChan():
			got, more = append(got, describe(event, open)), open
		default:
			more = false
		}
	}
	wantEqual(t, "events", got, want)
}

func inBubble(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) { test(t, newFixture(t)) })
}

func TestAWatchStartsWithWhatExistsOrResumes(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		version := f.create("a")
		f.create("b")
		f.delete("a")
		fresh, resumed := f.watch(metav1.ListOptions{}), f.watch(metav1.ListOptions{ResourceVersion: version})
		f.label("b", "red")
		wantEvents(t, fresh, "ADDED b", "MODIFIED b")
		wantEvents(t, resumed, "ADDED b", "DELETED a", "MODIFIED b")
	})
}

func TestObjectsEnterAndLeaveAWatchsSelectors(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		w := f.watch(metav1.ListOptions{LabelSelector: "colour=red", FieldSelector: "metadata.name!=b"})
		for _, name := range []string{"a", "b"} {
			f.create(name)
			f.label(name, "red")
			f.label(name, "blue")
		}
		wantEvents(t, w, "ADDED a", "DELETED a")
	})
}

func TestBookmarksMoveAnIdleWatchOnUntilItsTimeout(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		opts := metav1.ListOptions{LabelSelector: "colour", TimeoutSeconds: new(int64(90))}
		without := f.watch(opts)
		opts.AllowWatchBookmarks = true
		with := f.watch(opts)
		version := f.create("a")
		time.Sleep(time.Hour)
		wantEvents(t, with, "BOOKMARK "+version+" map[]", "end")
		wantEvents(t, without, "end")
	})
}

func TestAStreamingListEndsWithABookmark(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		first, last := f.create("a"), f.create("b")
		w := f.watch(metav1.ListOptions{
			SendInitialEvents: new(true), AllowWatchBookmarks: true, ResourceVersion: first, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan,
		})
		f.create("c")
		wantEvents(t, w, "ADDED a", "ADDED b", "BOOKMARK "+last+" map[k8s.io/initial-events-end:true]", "ADDED c")
	})
}

func TestWhatIsNoLongerKeptIsGone(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		version := f.create("a")
		f.create("b")
		_, next := f.list(metav1.ListOptions{Limit: 1})
		for i := range 10_000 {
			f.label("a", strconv.Itoa(i))
		}
		wantEvents(t, f.watch(metav1.ListOptions{ResourceVersion: version}), "ERROR 410", "end")
		_, err := f.maps.List(t.Context(), metav1.ListOptions{Limit: 1, Continue: next})
		wantEqual(t, "reason", apierrors.ReasonForError(err), metav1.StatusReasonExpired)
	})
}

func TestCompactingEndsOnlyTheWatchesThatAreBehind(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		behind := f.create("a")
		caughtUp := f.create("b")
		f.world.Advance(time.Minute)
		f.create("c")
		open := f.watch(metav1.ListOptions{})
		wantEvents(t, open, "ADDED a", "ADDED b", "ADDED c")

		f.world.Hub().Compact(time.Minute)
		f.create("d")
		wantEvents(t, f.watch(metav1.ListOptions{ResourceVersion: behind}), "ERROR 410", "end")
		wantEvents(t, f.watch(metav1.ListOptions{ResourceVersion: caughtUp}), "ADDED c", "ADDED d")
		wantEvents(t, f.watch(metav1.ListOptions{}), "ADDED a", "ADDED b", "ADDED c", "ADDED d")
		wantEvents(t, open, "ADDED d")
	})
}

func TestAWatchEndsWithItsCRD(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := newWorldWithWidgets(t)
		widgets := schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}
		w, err := dynamic.NewForConfigOrDie(simhttp.Config(world.Hub())).Resource(widgets).Watch(t.Context(), metav1.ListOptions{})
		must(t, err)
		defer w.Stop()
		crd := &unstructured.Unstructured{}
		readWidgetCRD(t, crd)
		go world.Run(t.Context())
		must(t, world.Hub().Delete(t.Context(), crd, backend.DeleteOptions{}))
		time.Sleep(time.Minute)
		wantEvents(t, w, "end")
	})
}

func TestAnInformerFollowsAWorldThatRunsByItself(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		start := f.world.Clock().Now()
		go f.world.Run(t.Context())
		clientset := kubernetes.NewForConfigOrDie(f.config)
		factory := informers.NewSharedInformerFactory(clientset, 0)
		cached := factory.Apps().V1().Deployments().Lister()
		factory.Start(t.Context().Done())
		t.Cleanup(factory.Shutdown)

		_, err := clientset.AppsV1().Deployments("default").Create(t.Context(), webDeployment(), metav1.CreateOptions{})
		must(t, err)
		time.Sleep(time.Hour)
		web, err := cached.Deployments("default").Get("web")
		must(t, err)
		wantEqual(t, "available", web.Status.AvailableReplicas, 1)
		wantEqual(t, "time passed", f.world.Clock().Since(start), time.Hour)
	})
}
