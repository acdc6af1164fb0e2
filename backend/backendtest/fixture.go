package backendtest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubeconvoy/convoy/backend"
)

// The field managers of the suite.
const (
	us   = "us"
	them = "them"
)

var live = backend.GetOptions{Live: true}

// fixture is one subtest's client and namespace. Its helpers end the subtest
// when a call fails, except those named try.
type fixture struct {
	*testing.T
	client    backend.ClusterClient
	namespace string
}

func newFixture(t *testing.T, c backend.ClusterClient) *fixture {
	t.Helper()
	f := &fixture{T: t, client: c, namespace: "backendtest-" + rand.String(8)}
	f.createNamespace(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}})
	return f
}

func (f *fixture) createNamespace(ns *corev1.Namespace) {
	f.Helper()
	f.create(ns)
	f.Cleanup(func() {
		err := f.client.Delete(context.WithoutCancel(f.Context()), ns, backend.DeleteOptions{})
		if err != nil {
			f.Errorf("delete namespace %s: %v", ns.Name, err)
		}
	})
}

func (f *fixture) key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: f.namespace, Name: name}
}

func (f *fixture) get(name string, into backend.Object) {
	f.Helper()
	f.must("get "+name, f.client.Get(f.Context(), f.key(name), into, live))
}

// stored returns the ConfigMap as the cluster has it.
func (f *fixture) stored(name string) *corev1.ConfigMap {
	f.Helper()
	var cm corev1.ConfigMap
	f.get(name, &cm)
	return &cm
}

func (f *fixture) create(obj backend.Object) {
	f.Helper()
	f.must("create "+obj.GetName(), f.client.Create(f.Context(), obj, backend.CreateOptions{FieldManager: us}))
}

func (f *fixture) tryApply(manager string, obj *unstructured.Unstructured) error {
	return f.client.Apply(f.Context(), obj, backend.ApplyOptions{FieldManager: manager})
}

// apply returns obj, which then holds the reply.
func (f *fixture) apply(manager string, obj *unstructured.Unstructured) *unstructured.Unstructured {
	f.Helper()
	f.must("apply "+obj.GetName(), f.tryApply(manager, obj))
	return obj
}

// tryPatch patches as the manager "them".
func (f *fixture) tryPatch(obj backend.Object, t types.PatchType, patch string) error {
	return f.client.Patch(f.Context(), obj, t, []byte(patch), backend.PatchOptions{FieldManager: them})
}

func (f *fixture) merge(obj backend.Object, patch string) {
	f.Helper()
	f.must("patch "+obj.GetName(), f.tryPatch(obj, types.MergePatchType, patch))
}

func (f *fixture) delete(obj backend.Object) {
	f.Helper()
	f.must("delete "+obj.GetName(), f.client.Delete(f.Context(), obj, backend.DeleteOptions{}))
}

func (f *fixture) must(what string, err error) {
	f.Helper()
	if err != nil {
		f.Fatalf("%s: %v", what, err)
	}
}

func (f *fixture) wantReason(what string, err error, want metav1.StatusReason) {
	f.Helper()
	if got := apierrors.ReasonForError(err); got != want {
		f.Errorf("%s: got error %v (reason %q), want reason %s", what, err, got, want)
	}
}

func (f *fixture) wantAbsent(name string, kind backend.Object) {
	f.Helper()
	f.wantReason("get "+name, f.client.Get(f.Context(), f.key(name), kind, live), metav1.StatusReasonNotFound)
}

func (f *fixture) wantStored(name string, want data) {
	f.Helper()
	wantEqual(f, "stored data of "+name, f.stored(name).Data, want)
}

// wantServerFields checks what the server sets on every new object.
func (f *fixture) wantServerFields(obj backend.Object) {
	f.Helper()
	if created := obj.GetCreationTimestamp(); obj.GetUID() == "" || obj.GetResourceVersion() == "" || created.IsZero() {
		f.Errorf("the reply has UID %q, resourceVersion %q and creation time %v, want all set",
			obj.GetUID(), obj.GetResourceVersion(), created)
	}
}

func wantEqual[T any](f *fixture, what string, got, want T) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// managersOf returns "manager/operation" for each owner of a key in a
// ConfigMap's data.
func managersOf(obj metav1.Object, key string) []string {
	var managers []string
	for _, entry := range obj.GetManagedFields() {
		if fields, _ := json.Marshal(entry.FieldsV1); strings.Contains(string(fields), `"f:`+key+`"`) {
			managers = append(managers, fmt.Sprintf("%s/%s", entry.Manager, entry.Operation))
		}
	}
	slices.Sort(managers)
	return managers
}
