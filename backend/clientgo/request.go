package clientgo

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
)

func (c *client) kindOf(obj runtime.Object) (schema.GroupVersionKind, error) {
	if gvk := obj.GetObjectKind().GroupVersionKind(); gvk.Version != "" && gvk.Kind != "" {
		return gvk, nil
	}
	kinds, _, err := c.scheme.ObjectKinds(obj)
	if err != nil {
		return schema.GroupVersionKind{}, err
	}
	if len(kinds) > 1 {
		return schema.GroupVersionKind{}, fmt.Errorf("the scheme has %T as each of %q: set its apiVersion and kind", obj, kinds)
	}
	return kinds[0], nil
}

// send makes one request to the resource of a kind, after finish has added to
// it. On success the reply replaces into, unless that is nil.
func (c *client) send(ctx context.Context, method string, gvk schema.GroupVersionKind, namespace string, into runtime.Object, finish func(*rest.Request)) error {
	resource, err := c.discovery.resourceFor(ctx, gvk)
	if err != nil {
		return err
	}
	req := c.api.Verb(method).
		AbsPath(apiPath(gvk.GroupVersion())).
		NamespaceIfScoped(namespace, resource.Namespaced).
		Resource(resource.Name)
	finish(req)

	reply, err := do(ctx, req)
	if isUnknownPath(err) {
		// The kind may have been uninstalled, which is not a missing object.
		if _, err := c.discovery.refresh(ctx, gvk); err != nil {
			return err
		}
	}
	if err != nil || into == nil {
		return err
	}
	// Decoding merges into maps, so it needs an empty object.
	decoded := newLike(into)
	if err := decode(reply, gvk, decoded); err != nil {
		return fmt.Errorf("decode %s: %w", gvk.Kind, err)
	}
	replace(into, decoded)
	return nil
}

// decode reads an unstructured reply in one pass. The UnmarshalJSON of a list makes three.
func decode(reply []byte, kind schema.GroupVersionKind, into runtime.Object) error {
	untyped, isUntyped := into.(runtime.Unstructured)
	if !isUntyped {
		return json.Unmarshal(reply, into)
	}
	var content map[string]any
	if err := json.Unmarshal(reply, &content); err != nil {
		return err
	}
	if content["kind"] == nil {
		return errors.New("the reply has no kind")
	}
	untyped.SetUnstructuredContent(content)
	if list, isList := into.(*unstructured.UnstructuredList); isList {
		delete(list.Object, "items")
		for i := range list.Items {
			list.Items[i].SetGroupVersionKind(kind) // The items of a built-in kind's list have none.
		}
	}
	return nil
}

func do(ctx context.Context, req *rest.Request) ([]byte, error) {
	result := req.Do(ctx)
	if err := result.Error(); err != nil { // unlike Raw, it decodes the server's Status
		return nil, err
	}
	return result.Raw()
}

// isUnknownPath reports whether err is a 404 in which the server names no object.
func isUnknownPath(err error) bool {
	var status apierrors.APIStatus
	if !apierrors.IsNotFound(err) || !errors.As(err, &status) {
		return false
	}
	details := status.Status().Details
	return details == nil || details.Name == "" || apierrors.IsUnexpectedServerError(err)
}

func setQuery(req *rest.Request, opts runtime.Object) {
	req.SpecificallyVersionedParams(opts, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// newLike returns an empty object of the same Go type as obj.
func newLike(obj runtime.Object) runtime.Object {
	return reflect.New(reflect.TypeOf(obj).Elem()).Interface().(runtime.Object)
}

func replace(dst, src runtime.Object) {
	reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem())
}
