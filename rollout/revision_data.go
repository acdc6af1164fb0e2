package rollout

import (
	"cmp"
	"encoding/base64"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/peek"
)

// content is what a revision holds: the part of a spec that says what runs, and
// not how it gets there. It is a stored form, so a change to it would give every
// user a new revision.
type content struct {
	Workload  map[string]any   `json:"workload,omitempty"`
	Objects   []map[string]any `json:"objects,omitempty"`
	Overrides []Override       `json:"overrides,omitempty"`
	Workloads []storedWorkload `json:"workloads,omitempty"`
	Hooks     []storedHook     `json:"hooks,omitempty"`
	Versioned []storedVersion  `json:"versioned,omitempty"`
}

type storedWorkload struct {
	Manifest map[string]any `json:"manifest"`
	Sizing   Sizing         `json:"sizing,omitempty"`
}

type storedHook struct {
	Events     []HookEvent      `json:"events"`
	Scope      HookScope        `json:"scope,omitempty"`
	Job        map[string]any   `json:"job,omitempty"`
	Objects    []map[string]any `json:"objects,omitempty"`
	DeleteWhen []Outcome        `json:"deleteWhen,omitempty"`
}

func (c *content) empty() bool {
	return c.Workload == nil && c.Workloads == nil && c.Objects == nil && c.Hooks == nil
}

// revisionData returns the data of a valid spec's revision, and its Secrets, of which
// the revision has all but the data. The key is for [secretHash].
func revisionData(spec Spec, namespace string, key []byte) (data map[string]any, secrets []*unstructured.Unstructured, err error) {
	d := &specDecoder{namespace: namespace}
	c := content{Overrides: spec.Overrides, Workload: d.workload(spec.Workload, SizingShare), Objects: d.objects(spec.Objects)}
	for _, w := range spec.Workloads {
		c.Workloads = append(c.Workloads, storedWorkload{Manifest: d.workload(w.Manifest, w.Sizing), Sizing: w.Sizing})
	}
	for _, h := range spec.Hooks {
		c.Hooks = append(c.Hooks, storedHook{Events: h.Events, Scope: h.Scope, Job: d.workload(h.Job, SizingFixed), Objects: d.objects(h.Objects), DeleteWhen: h.DeleteWhen})
	}
	for _, target := range spec.Versioned {
		version := storedVersion{Kind: target.Kind, Name: target.Name}
		if i := slices.IndexFunc(d.secrets, version.matches); i >= 0 {
			secret := d.secrets[i]
			version.Hash = secretHash(key, secret)
			apply.Annotate(secret, VersionOfAnnotation, version.Name)
			secret.SetName(versionName(version.Name, version.Hash))
		}
		c.Versioned = append(c.Versioned, version)
	}
	if d.err != nil {
		return nil, nil, d.err
	}
	data, err = runtime.DefaultUnstructuredConverter.ToUnstructured(&c)
	return data, d.secrets, err
}

// A specDecoder turns a spec's manifests into a revision's. It keeps the first error,
// and the Secrets that it took the data out of.
type specDecoder struct {
	namespace string
	secrets   []*unstructured.Unstructured
	err       error
}

// workload returns nil for a manifest that is left out.
func (d *specDecoder) workload(raw runtime.RawExtension, sizing Sizing) map[string]any {
	if !isSet(raw) {
		return nil
	}
	obj, err := decodeManifest(raw, d.namespace)
	switch {
	case err != nil:
		d.err = cmp.Or(d.err, err)
		return nil
	case sizing != SizingShare:
	case manifest.Is(obj, manifest.Deployment, manifest.StatefulSet, manifest.ReplicaSet):
		unstructured.RemoveNestedField(obj.Object, "spec", "replicas")
	case peek.Value(obj, "spec", "replicas") != nil: // Only a custom kind needs a sign that it has replicas at all.
		manifest.Set(obj, int64(0), "spec", "replicas")
	}
	return obj.Object
}

// objects returns them in the order of applying.
func (d *specDecoder) objects(manifests []runtime.RawExtension) []map[string]any {
	var objects []*unstructured.Unstructured
	for _, raw := range manifests {
		obj, err := decodeManifest(raw, d.namespace)
		if err != nil {
			d.err = cmp.Or(d.err, err)
			return nil
		}
		objects = append(objects, obj)
	}
	manifest.Sort(objects)
	var stored []map[string]any
	for _, obj := range objects {
		if manifest.Is(obj, manifest.Secret) {
			d.secrets = append(d.secrets, withoutStringData(obj))
			delete(obj.Object, "data")
			delete(obj.Object, "stringData")
		}
		stored = append(stored, obj.Object)
	}
	return stored
}

func isSet(raw runtime.RawExtension) bool { return raw.Raw != nil || raw.Object != nil }

// decodeManifest reads a manifest, and settles its namespace.
func decodeManifest(raw runtime.RawExtension, namespace string) (*unstructured.Unstructured, error) {
	object, err := canonical.Decode(raw)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{Object: object}
	apply.Clean(obj)
	namespace = cmp.Or(obj.GetNamespace(), namespace)
	if manifest.ClusterScoped(obj) {
		namespace = ""
	}
	obj.SetNamespace(namespace)
	return obj, nil
}

// withoutStringData returns a copy of a Secret with all in its data. The server
// moves it there too, after which nobody would own it, and drift would go unseen.
func withoutStringData(secret *unstructured.Unstructured) *unstructured.Unstructured {
	secret = secret.DeepCopy()
	text, _, _ := unstructured.NestedStringMap(secret.Object, "stringData")
	for key, value := range text {
		manifest.Set(secret, base64.StdEncoding.EncodeToString([]byte(value)), "data", key)
	}
	delete(secret.Object, "stringData")
	return secret
}
