package clientgo

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
)

// discoveryTimeout bounds a lookup whose context has no earlier deadline.
const discoveryTimeout = 30 * time.Second

// discovery maps kinds to resources. It asks for one group version at a time,
// so a broken aggregated API affects only its own kinds, and it holds no lock
// while it asks, so no call waits on another's request.
type discovery struct {
	api   rest.Interface
	known sync.Map // schema.GroupVersion to []metav1.APIResource
}

// resourceFor answers from memory if it can. That a kind is missing is never
// remembered, since it may be installed at any time.
func (d *discovery) resourceFor(ctx context.Context, gvk schema.GroupVersionKind) (metav1.APIResource, error) {
	if known, ok := d.known.Load(gvk.GroupVersion()); ok {
		if resource, err := find(known.([]metav1.APIResource), gvk); err == nil {
			return resource, nil
		}
	}
	return d.refresh(ctx, gvk)
}

// refresh asks the server.
func (d *discovery) refresh(ctx context.Context, gvk schema.GroupVersionKind) (metav1.APIResource, error) {
	// The apiVersion comes from a manifest, and is about to become a URL path.
	if len(rest.IsValidPathSegmentName(gvk.Group)) > 0 || len(rest.IsValidPathSegmentName(gvk.Version)) > 0 {
		return metav1.APIResource{}, noMatch(gvk)
	}
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()

	var list metav1.APIResourceList
	reply, err := do(ctx, d.api.Get().AbsPath(apiPath(gvk.GroupVersion())))
	if err == nil {
		err = json.Unmarshal(reply, &list)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, fmt.Errorf("discover %s: %w", gvk.GroupVersion(), err)
	}
	d.known.Store(gvk.GroupVersion(), list.APIResources)
	return find(list.APIResources, gvk)
}

func find(resources []metav1.APIResource, gvk schema.GroupVersionKind) (metav1.APIResource, error) {
	for _, resource := range resources {
		if isSubresource := strings.Contains(resource.Name, "/"); !isSubresource && resource.Kind == gvk.Kind {
			return resource, nil
		}
	}
	return metav1.APIResource{}, noMatch(gvk)
}

func noMatch(gvk schema.GroupVersionKind) error {
	return &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
}

func apiPath(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}
