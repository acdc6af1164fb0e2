package pool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/names"
)

// maxWorkloadName is the longest name with which a StatefulSet makes pods.
const maxWorkloadName = 52

// A template is a spec's workload, ready to be rendered for any pool.
type template struct {
	manifest *unstructured.Unstructured
	control  PoolControl
	// ownReplicas is the count in the manifest.
	ownReplicas int32
	// selector is the manifest's own, and label is the key that narrows it to a pool.
	selector labels.Selector
	label    string
	// part tells the names of one owner's specs apart.
	part string
}

func decodeWorkload(spec *Spec) (*unstructured.Unstructured, error) {
	object, err := canonical.Decode(spec.Workload)
	if err != nil {
		return nil, err
	}
	manifest := &unstructured.Unstructured{Object: object}
	apply.Clean(manifest)
	return manifest, apply.CheckMetadata(manifest)
}

func newTemplate(spec *Spec, owner backend.Owner, namespace string, control PoolControl) (*template, error) {
	manifest, err := decodeWorkload(spec)
	if err != nil {
		return nil, err
	}
	if cmp.Or(manifest.GetNamespace(), namespace) != namespace {
		return nil, fmt.Errorf("metadata.namespace must be %q, or be left out", namespace)
	}
	manifest.SetNamespace(namespace)
	manifest.SetName(cmp.Or(manifest.GetName(), owner.Name))
	read, err := control.Read(manifest)
	if err != nil {
		return nil, err
	}
	if read.Selector == nil || read.Selector.Empty() {
		return nil, errors.New("it needs a selector")
	}
	return &template{manifest: manifest, control: control, ownReplicas: read.Replicas, selector: read.Selector, label: cmp.Or(spec.PoolLabel, DefaultPoolLabel), part: owner.Part}, nil
}

// allPods selects the pods of every pool.
func (t *template) allPods() (labels.Selector, error) {
	inPool, err := labels.NewRequirement(t.label, selection.Exists, nil)
	if err != nil {
		return nil, err
	}
	return t.selector.Add(*inPool), nil
}

// workloadName has a hash, since set a-b with pool c is not set a with pool b-c.
func (t *template) workloadName(pool string) string {
	return names.Label(t.manifest.GetName()+"-"+pool, canonical.Hash([]string{t.manifest.GetName(), t.part, pool}), maxWorkloadName)
}

// A rendering is one pool's workload, but for its name and replicas.
type rendering struct {
	Target
	*template
	patched *unstructured.Unstructured
	// replicas is the target's count, or else the patched template's.
	replicas int32
	// pods is the workload's selector.
	pods labels.Selector
	hash string
}

// render patches the template first, and places the pods last, so that no patch
// can take them out of their pool.
func (t *template) render(target Target) (*rendering, error) {
	patched, replicas, err := t.patch(target.Patches)
	if err != nil {
		return nil, err
	}
	r := &rendering{Target: target, template: t, patched: patched, replicas: ptr.Deref(target.Replicas, replicas)}
	bare, err := r.sized(0)
	if err != nil {
		return nil, err
	}
	read, err := t.control.Read(bare)
	if err != nil {
		return nil, err
	}
	r.pods, r.hash = read.Selector, canonical.Hash(bare.Object)
	return r, nil
}

// patch returns the manifest with a pool's patches, and its replicas. Pools that have
// none share the manifest itself, so the caller must not modify it.
func (t *template) patch(patches []workload.Patch) (*unstructured.Unstructured, int32, error) {
	if len(patches) == 0 {
		return t.manifest, t.ownReplicas, nil
	}
	patched := t.manifest.DeepCopy()
	for i, patch := range patches {
		var err error
		patched, err = patch.Apply(patched)
		if err == nil {
			err = apply.CheckMetadata(patched)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("patch %d: %w", i, err)
		}
	}
	read, err := t.control.Read(patched)
	if err != nil {
		return nil, 0, fmt.Errorf("after its patches: %w", err)
	}
	cleaned := patched.DeepCopy()
	apply.Clean(cleaned)
	switch {
	case !sameSelector(read.Selector, t.selector):
		return nil, 0, errors.New("a patch may not change the selector")
	case patched.GetLabels()[t.label] != t.manifest.GetLabels()[t.label]:
		return nil, 0, fmt.Errorf("a patch may not change the label %s", t.label)
	case len(patched.GetOwnerReferences()) > 0 || !reflect.DeepEqual(labels.Merge(cleaned.GetLabels(), nil), labels.Merge(patched.GetLabels(), nil)):
		return nil, 0, errors.New("a patch may not change the owner")
	}
	return cleaned, read.Replicas, nil
}

func (r *rendering) sized(replicas int32) (*unstructured.Unstructured, error) {
	obj, own := r.patched.DeepCopy(), labels.Set{r.label: r.Name}
	obj.SetLabels(labels.Merge(obj.GetLabels(), own))
	return r.control.Render(RenderRequest{Template: obj, Replicas: replicas, Labels: own, NodeSelectorTerm: r.NodeSelectorTerm, Tolerations: r.Tolerations})
}

// build returns the workload to apply over live, which may be nil. Its marks are on
// the workload alone: on the pods they would restart them.
func (r *rendering) build(name string, replicas int32, live *Pool) (*unstructured.Unstructured, error) {
	keep := r.Autoscaled && live != nil
	if keep {
		replicas = live.Replicas
	}
	obj, err := r.sized(replicas)
	if err != nil {
		return nil, err
	}
	if keep { // Left out, they keep their value, and scaling is no drift.
		unstructured.RemoveNestedField(obj.Object, "spec", "replicas")
	}
	obj.SetName(name)
	marks := labels.Set{NameAnnotation: r.Name, HashAnnotation: r.hash}
	if r.Revision != "" {
		marks[RevisionAnnotation] = r.Revision
	}
	if len(r.Patches) > 0 {
		data, err := json.Marshal(r.Patches)
		if err != nil {
			return nil, err
		}
		marks[PatchesAnnotation] = string(data)
	}
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), marks))
	return obj, nil
}

// read returns an object as a pool. If the control cannot read it, that is its health.
func (t *template) read(obj *unstructured.Unstructured) Pool {
	p, err := t.control.Read(obj)
	if err != nil {
		p = Pool{Health: failed(ReasonInvalid, err)}
	}
	p.Object, p.Name = obj, cmp.Or(apply.Annotation(obj, NameAnnotation), obj.GetLabels()[t.label])
	p.Revision = apply.Annotation(obj, RevisionAnnotation)
	if text := apply.Annotation(obj, PatchesAnnotation); text != "" {
		_ = json.Unmarshal([]byte(text), &p.Patches) // If someone spoilt it, the next apply puts it back.
	}
	return p
}

func (p *Pool) hash() string { return apply.Annotation(p.Object, HashAnnotation) }

func sameSelector(a, b labels.Selector) bool { return a != nil && b != nil && a.String() == b.String() }
