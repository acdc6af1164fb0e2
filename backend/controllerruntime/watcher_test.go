package controllerruntime_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
)

// A member is an API server with one ConfigMap, in memory, and a watching client of
// it. The tests run on synctest's clock.
type member struct {
	t      *testing.T
	client backend.ClusterClient
	queue  workqueue.TypedRateLimitingInterface[reconcile.Request]
	// fault is "", "frozen", "closed" or "no watch". With "dropped", the next request for a watch
	// loses its connection, and with "expired" the next watch says that its version is too old.
	fault    atomic.Value
	requests atomic.Int64
}

var replies = map[string]string{
	"/api":    `{"kind":"APIVersions","versions":["v1"]}`,
	"/apis":   `{"kind":"APIGroupList","groups":[]}`,
	"/api/v1": `{"kind":"APIResourceList","groupVersion":"v1","resources":[{"name":"configmaps","namespaced":true,"kind":"ConfigMap"}]}`,
	"configmaps": fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMapList","metadata":{"resourceVersion":"5"},"items":[{"metadata":
  {"name":"a","namespace":"default","labels":{%q:"1"},"annotations":{%q:"App.example.com/default/web"}}}]}`, backend.OwnerLabel, backend.OwnerAnnotation),
}

const expiredEvent = `{"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure","reason":"Expired","code":410}}`

func (m *member) RoundTrip(req *http.Request) (*http.Response, error) {
	m.requests.Add(1)
	reply := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: http.NoBody}
	switch fault, watch := m.fault.Load(), req.URL.Query().Has("watch"); {
	case fault == "frozen":
		<-req.Context().Done()
		return nil, req.Context().Err()
	case fault == "closed":
		return nil, io.EOF
	case watch && fault == "no watch":
		reply.StatusCode = http.StatusForbidden
	case watch && m.fault.CompareAndSwap("dropped", ""):
		return nil, io.EOF
	case watch && m.fault.CompareAndSwap("expired", ""):
		reply.Body = io.NopCloser(strings.NewReader(expiredEvent))
	case watch:
		reply.Body = m.bookmarks(req.Context())
	case strings.HasSuffix(req.URL.Path, "configmaps"):
		reply.Body = io.NopCloser(strings.NewReader(replies["configmaps"]))
	default:
		reply.Body = io.NopCloser(strings.NewReader(replies[req.URL.Path]))
	}
	return reply, nil
}

// bookmarks sends one a minute, and ends after five, as a server would.
func (m *member) bookmarks(ctx context.Context) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		defer func() { w.CloseWithError(ctx.Err()) }()
		for sent := 0; sent < 5 && m.fault.Load() != "closed"; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Minute):
			}
			if fault := m.fault.Load(); fault != "frozen" && fault != "closed" {
				fmt.Fprintln(w, `{"type":"BOOKMARK","object":{"apiVersion":"v1","kind":"ConfigMap","metadata":{"resourceVersion":"6"}}}`)
				sent++
			}
		}
	}()
	return r
}

func withMember(t *testing.T, fault string, test func(*member)) {
	// apimachinery spaces its error logs by a real time, which to synctest is years away.
	handlers := utilruntime.ErrorHandlers
	utilruntime.ErrorHandlers = nil
	defer func() { utilruntime.ErrorHandlers = handlers }()

	synctest.Test(t, func(t *testing.T) {
		m := &member{t: t, queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())}
		defer m.queue.ShutDown()
		m.fault.Store(fault)
		var w controllerruntime.Watcher
		must(t, w.Source(schema.GroupKind{Group: "example.com", Kind: "App"}).Start(t.Context(), m.queue))
		var err error
		m.client, err = w.Connect(t.Context(), "eu", &rest.Config{Host: "https://eu.invalid", Transport: m})
		must(t, err)
		wantEqual(t, "the first list", m.list(), "live")
		test(m)
	})
}

// list says where a list was answered from.
func (m *member) list() string {
	ctx, cancel := context.WithTimeout(m.t.Context(), time.Millisecond)
	defer cancel()
	before, list := m.requests.Load(), &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMapList"}}
	err := m.client.List(ctx, list, backend.ListOptions{Namespace: "default", Labels: labels.Set{backend.OwnerLabel: "1"}.AsSelector()})
	switch {
	case backend.IsUnreachable(err):
		return "unreachable"
	case err != nil || len(list.Items) != 1:
		return fmt.Sprint(list.Items, err)
	case m.requests.Load() == before:
		return "cache"
	}
	return "live"
}

// after lets time pass, and checks whether that woke the owner, and what it then reads.
func (m *member) after(d time.Duration, woken bool, from string) {
	m.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	wantEqual(m.t, "woken", m.queue.Len() > 0, woken)
	if m.queue.Len() > 0 {
		got, _ := m.queue.Get()
		m.queue.Done(got)
		wantEqual(m.t, "request", got, request)
	}
	wantEqual(m.t, "list", m.list(), from)
}

func TestARenewedWatchWakesNobody(t *testing.T) {
	withMember(t, "", func(m *member) {
		m.after(time.Second, true, "cache")
		m.after(20*time.Minute, false, "cache")
	})
}

func TestAWatchThatLosesItsConnectionAsItIsRenewedWakesNobody(t *testing.T) {
	withMember(t, "", func(m *member) {
		m.after(time.Second, true, "cache")
		m.fault.Store("dropped")
		m.after(6*time.Minute, false, "cache")
		wantEqual(t, "fault left", m.fault.Load(), any(""))
	})
}

func TestAnExpiredWatchStartsAgainFromAList(t *testing.T) {
	withMember(t, "", func(m *member) {
		m.after(time.Second, true, "cache")
		m.fault.Store("expired")
		m.after(6*time.Minute, true, "cache")
	})
}

func TestOwnersHearOfAnOutageAndOfItsEnd(t *testing.T) {
	for _, fault := range []string{"frozen", "closed"} {
		t.Run(fault, func(t *testing.T) {
			withMember(t, "", func(m *member) {
				m.after(time.Second, true, "cache")
				m.fault.Store(fault)
				m.after(160*time.Second, true, "unreachable")
				m.after(10*time.Minute, false, "unreachable")
				m.fault.Store("")
				m.after(4*time.Minute, true, "cache")
			})
		})
	}
}

func TestWithoutTheRightToWatchListsAreLive(t *testing.T) {
	withMember(t, "no watch", func(m *member) { m.after(10*time.Minute, false, "live") })
}

func TestAWatchThatNobodyNeedsEnds(t *testing.T) {
	withMember(t, "", func(m *member) {
		m.after(time.Second, true, "cache")
		time.Sleep(31 * time.Minute)
		before := m.requests.Load()
		time.Sleep(time.Hour)
		wantEqual(t, "requests", m.requests.Load(), before)
		m.after(0, true, "live")
		m.after(time.Second, true, "cache")
	})
}

func TestConnectLeavesTheConfigAlone(t *testing.T) {
	extension := &runtime.Unknown{}
	plugin := &clientcmdapi.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: "never-run", Config: extension}
	cfg := &rest.Config{Host: "https://127.0.0.1:1", ExecProvider: plugin}
	if _, err := new(controllerruntime.Watcher).Connect(t.Context(), "eu", cfg); err != nil {
		t.Fatal(err)
	}
	if plugin.Config != extension || cfg.WrapTransport != nil {
		t.Error("Connect wrote to a config that its caller may share")
	}
}
