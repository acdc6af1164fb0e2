package controllerruntime

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

// These are few and short, since the owners hear of an outage only after the last try.
const (
	watchTries      = 3
	watchRetryPause = time.Second
)

// An encodedAPI lists and watches the objects of one scope, and leaves them [encoded].
type encodedAPI struct {
	client rest.Interface
	scope  scope
	// resource is looked up by each list, since a kind may have been installed anew.
	resource metav1.APIResource
}

func newRESTClient(cfg *rest.Config) (rest.Interface, error) {
	cfg = new(*cfg)
	cfg.Timeout = 0 // It would cut every watch short.
	cfg.ContentConfig = rest.ContentConfig{
		ContentType:          runtime.ContentTypeJSON,
		AcceptContentTypes:   runtime.ContentTypeJSON,
		NegotiatedSerializer: scheme.Codecs.WithoutConversion(), // It decodes only errors.
	}
	if cfg.QPS == 0 {
		cfg.QPS = -1 // A reflector backs off by itself.
	}
	return rest.UnversionedRESTClientFor(cfg)
}

func (a *encodedAPI) list(ctx context.Context, opts metav1.ListOptions) (*encodedList, error) {
	if err := a.findResource(ctx); err != nil {
		return nil, err
	}
	list := &encodedList{}
	return list, getJSON(ctx, a.request(opts), list)
}

func (a *encodedAPI) watch(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
	opts.Watch = true
	body, err := a.stream(ctx, opts)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(&eventDecoder{body: body, events: json.NewDecoder(body)}, reporter), nil
}

// stream makes up for what [rest.Request.Stream] lacks beside Watch. It is not rate limited,
// and tries again if it loses its connection, or else that would cost a list and wake every owner.
func (a *encodedAPI) stream(ctx context.Context, opts metav1.ListOptions) (io.ReadCloser, error) {
	for try := 1; ; try++ {
		body, err := a.request(opts).Throttle(nil).Stream(ctx)
		if try == watchTries || !utilnet.IsProbableEOF(err) {
			return body, err
		}
		select {
		case <-time.After(watchRetryPause):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (a *encodedAPI) findResource(ctx context.Context) error {
	var served metav1.APIResourceList
	if err := getJSON(ctx, a.getGroupVersion(), &served); err != nil {
		return err
	}
	kind := a.scope.kind
	i := slices.IndexFunc(served.APIResources, func(r metav1.APIResource) bool {
		return r.Kind == kind.Kind && !strings.Contains(r.Name, "/")
	})
	if i < 0 {
		return &meta.NoKindMatchError{GroupKind: kind.GroupKind(), SearchedVersions: []string{kind.Version}}
	}
	a.resource = served.APIResources[i]
	return nil
}

func (a *encodedAPI) getGroupVersion() *rest.Request {
	if a.scope.kind.Group == "" {
		return a.client.Get().AbsPath("api", a.scope.kind.Version)
	}
	return a.client.Get().AbsPath("apis", a.scope.kind.Group, a.scope.kind.Version)
}

func (a *encodedAPI) request(opts metav1.ListOptions) *rest.Request {
	opts.LabelSelector = a.scope.labels
	return a.getGroupVersion().
		NamespaceIfScoped(a.scope.namespace, a.resource.Namespaced && a.scope.namespace != "").
		Resource(a.resource.Name).
		SpecificallyVersionedParams(&opts, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

func getJSON[T any](ctx context.Context, req *rest.Request, into *T) error {
	result := req.Do(ctx)
	if err := result.Error(); err != nil { // Unlike Raw, it decodes the server's Status.
		return err
	}
	data, _ := result.Raw()
	return json.Unmarshal(data, into)
}

// An eventDecoder is a [watch.Decoder] of encoded objects.
type eventDecoder struct {
	body   io.Closer
	events *json.Decoder
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object encoded         `json:"object"`
	}
	if err := d.events.Decode(&event); err != nil {
		return "", nil, err
	}
	if event.Type == watch.Error {
		status := &metav1.Status{}
		return event.Type, status, json.Unmarshal(event.Object.data, status)
	}
	return event.Type, &event.Object, nil
}

func (d *eventDecoder) Close() { d.body.Close() }
