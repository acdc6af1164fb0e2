package staticupgrade

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/names"
)

const (
	packageName = "staticupgrade"
	// payloadKey names the manifest in its payload.
	payloadKey = "manifest"
)

var specPath, ownerPath = field.NewPath("spec"), field.NewPath("owner")

// Target is a valid spec of one owner, and all that follows from it. Make one with
// [NewTarget]. It never changes, and is safe for concurrent use.
//
// The zero value gives an error from Load and WorkerPod, a stalled Plan, and otherwise nothing.
type Target struct {
	owner    backend.Owner
	spec     Spec
	selector labels.Selector
	hash     string
	manifest []byte
	// pod is the template, with its name and namespace.
	pod *corev1.Pod
}

// NewTarget prepares an owner's spec. Its error is a [backend.InvalidError].
func NewTarget(owner backend.Owner, spec Spec) (*Target, error) {
	if errs := slices.Concat(owner.Validate(ownerPath), spec.Validate(specPath)); len(errs) > 0 {
		return nil, &backend.InvalidError{Errors: errs}
	}
	path := specPath.Child("template")
	manifest, pod, err := decodeTemplate(spec.Template)
	if err != nil {
		return nil, invalid(path, err.Error())
	}
	pod.Name, pod.Namespace = cmp.Or(pod.Name, owner.Name), cmp.Or(pod.Namespace, owner.Namespace)
	if pod.Namespace == "" {
		return nil, invalid(path.Child("metadata", "namespace"), "required, because the owner has none")
	}
	if len(validation.IsDNS1123Subdomain(pod.Name)) > 0 {
		return nil, invalid(path.Child("metadata", "name"), "required, because the owner's is not a pod's name")
	}
	manifest.SetName(pod.Name)
	manifest.SetNamespace(pod.Namespace)

	t := &Target{owner: owner, spec: *spec.DeepCopy(), selector: labels.Everything(), hash: canonical.Hash(manifest.Object), pod: pod}
	if spec.NodeSelector != nil {
		if t.selector, err = metav1.LabelSelectorAsSelector(spec.NodeSelector); err != nil {
			return nil, invalid(specPath.Child("nodeSelector"), err.Error())
		}
	}
	apply.Annotate(manifest, HashAnnotation, t.hash)
	apply.Annotate(manifest, InstallerAnnotation, owner.LabelValue())
	if t.manifest, err = json.MarshalIndent(manifest.Object, "", "  "); err != nil {
		return nil, invalid(path, err.Error())
	}
	t.manifest = append(t.manifest, '\n')
	return t, nil
}

func (t *Target) check() error {
	if t == nil || t.pod == nil {
		return errors.New("a staticupgrade.Target must be made by NewTarget")
	}
	return nil
}

// Hash identifies the template. It depends on nothing but the template's JSON, and
// the name and namespace that it takes from the owner.
func (t *Target) Hash() string { return t.hash }

// Manifest returns the file that nodes get. It is JSON, which a kubelet reads
// whatever the file is called.
func (t *Target) Manifest() []byte { return slices.Clone(t.manifest) }

// Payload returns the immutable ConfigMap that takes the manifest to the workers.
// Each hash has one of its own.
func (t *Target) Payload() *corev1.ConfigMap {
	if t.check() != nil {
		return &corev1.ConfigMap{}
	}
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: t.objectMeta(t.payloadName(), nil),
		Immutable:  new(true),
		Data:       map[string]string{payloadKey: string(t.manifest)},
	}
}

func (t *Target) payloadName() string {
	return names.Join(t.pod.Name, canonical.Hash([]string{t.owner.LabelValue(), t.hash}), validation.DNS1123SubdomainMaxLength)
}

// objectMeta has no owner reference, because the owner may be in another cluster.
func (t *Target) objectMeta(name string, more map[string]string) metav1.ObjectMeta {
	annotations := map[string]string{backend.OwnerAnnotation: t.owner.String(), HashAnnotation: t.hash}
	maps.Copy(annotations, more)
	return metav1.ObjectMeta{Namespace: t.pod.Namespace, Name: name, Labels: ownerLabels(t.owner), Annotations: annotations}
}

func ownerLabels(owner backend.Owner) labels.Set {
	return labels.Set{backend.OwnerLabel: owner.LabelValue(), backend.PackageLabel: packageName}
}

func invalid(path *field.Path, detail string) error {
	return &backend.InvalidError{Errors: field.ErrorList{field.Invalid(path, field.OmitValueType{}, detail)}}
}

// kubeletPrefix starts the annotations that a kubelet adds to a static pod.
const kubeletPrefix = "kubernetes.io/config."

// clean removes what only a server, a kubelet or Convoy may set. A UID above all:
// a kubelet would keep it, and not restart the pod when the rest changes.
func clean(manifest *unstructured.Unstructured) {
	for key := range manifest.GetAnnotations() {
		if isKubelets(key) {
			unstructured.RemoveNestedField(manifest.Object, "metadata", "annotations", key)
		}
	}
	apply.Clean(manifest)
}
