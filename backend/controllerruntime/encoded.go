package controllerruntime

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeconvoy/convoy/backend"
)

// An encoded is an object as the server sent it. Decoded into maps, a Deployment takes
// about ten times the memory, and most versions of one are replaced before anybody reads them.
type encoded struct {
	metav1.TypeMeta
	// ObjectMeta has the name, the version, the labels and the owner's annotation.
	metav1.ObjectMeta

	data []byte
}

// UnmarshalJSON keeps a copy of data.
func (e *encoded) UnmarshalJSON(data []byte) error {
	var head struct {
		Metadata struct {
			Name            string            `json:"name"`
			Namespace       string            `json:"namespace"`
			ResourceVersion string            `json:"resourceVersion"`
			Labels          map[string]string `json:"labels"`
			Annotations     map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	m := head.Metadata
	e.ObjectMeta = metav1.ObjectMeta{Name: m.Name, Namespace: m.Namespace, ResourceVersion: m.ResourceVersion, Labels: m.Labels}
	e.Annotations = map[string]string{backend.OwnerAnnotation: m.Annotations[backend.OwnerAnnotation]}
	e.data = slices.Clone(data)
	return nil
}

// DeepCopyObject shares the data, which nothing changes.
func (e *encoded) DeepCopyObject() runtime.Object {
	return &encoded{ObjectMeta: *e.DeepCopy(), data: e.data}
}

// decode takes the kind, which the items of a built-in kind's list do not have.
func (e *encoded) decode(kind schema.GroupVersionKind) (unstructured.Unstructured, error) {
	var obj unstructured.Unstructured
	err := json.Unmarshal(e.data, &obj.Object)
	obj.SetGroupVersionKind(kind)
	return obj, err
}

type encodedList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []*encoded `json:"items"`
}

func (l *encodedList) DeepCopyObject() runtime.Object {
	return &encodedList{ListMeta: *l.DeepCopy(), Items: slices.Clone(l.Items)}
}
