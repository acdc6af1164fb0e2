package clusterops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
)

// The annotations on an operation's Job.
const (
	// ClusterAnnotation holds [Status.Cluster].
	ClusterAnnotation = "kubeconvoy.dev/cluster"
	// DigestAnnotation holds [Status.Digest].
	DigestAnnotation = "kubeconvoy.dev/digest"
	// RunKeyAnnotation names the ConfigMap that remembers the run key, if there is one.
	RunKeyAnnotation = "kubeconvoy.dev/run-key"
	// StartedAnnotation is set when the Job is allowed to start, which happens once.
	StartedAnnotation = "kubeconvoy.dev/started"
)

// QueueLabel names, on an operation's Job and pods, the ConfigMap of its queue.
const QueueLabel = "kubeconvoy.dev/queue"

// frozenJobKey is where the copy of the inputs has the Job itself.
const frozenJobKey = "job.json"

var (
	secretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
	configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	podKind       = corev1.SchemeGroupVersion.WithKind("Pod")
	jobKind       = batchv1.SchemeGroupVersion.WithKind("Job")

	errInputMissing = errors.New("input missing")
)

// digest covers every field that the user sets.
func (r *Request) digest() string {
	spec := r.Spec
	spec.Try, spec.After, spec.Window = 0, nil, nil // They say when it runs, and not what.
	data, _ := json.Marshal([]any{spec, r.Inputs})  // Both are plain data.
	var value any
	_ = json.Unmarshal(data, &value) // Through a map, so that the order of Go's fields does not count.
	data, _ = json.Marshal(value)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

func named(kind schema.GroupVersionKind, namespace, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(kind)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}

// own reads the operation's object of a kind, live. It returns nil if there is none.
func (p *pass) own(ctx context.Context, kind schema.GroupVersionKind) (*unstructured.Unstructured, error) {
	obj, err := p.hub.Get(ctx, named(kind, p.namespace, JobName(p.req.Owner)))
	if obj != nil && !p.hub.Owns(obj) {
		return nil, p.hub.Claimable(obj, false)
	}
	return obj, err
}

// freeze copies all the inputs, and the Job that is to use them, into one immutable
// Secret. It is one write, so the operation never has a part from before an edit and
// a part from after.
func (p *pass) freeze(ctx context.Context) (*unstructured.Unstructured, error) {
	files, err := p.readInputs(ctx)
	if err != nil {
		return nil, err
	}
	name, spec := JobName(p.req.Owner), *p.req.Spec.DeepCopy()
	if spec.Image, err = WithTag(spec.Image, func() (string, error) { return p.defaultTag(ctx) }); err != nil {
		return nil, err
	}
	built, err := p.r.Runner.Build(RunRequest{Spec: spec, Inputs: *p.req.Inputs.DeepCopy(), Secret: name})
	if err != nil {
		return nil, err
	}
	job := BuildJob(name, p.namespace, spec, built.Pod)
	marks := labels.Merge(p.hub.Labels(), labels.Set{QueueLabel: queueName(spec.Cluster)})
	job.Labels, job.Spec.Template.Labels = labels.Merge(job.Labels, marks), labels.Merge(job.Spec.Template.Labels, marks)
	job.Annotations = labels.Merge(job.Annotations, labels.Set{ClusterAnnotation: spec.Cluster, DigestAnnotation: p.req.digest()})
	if spec.RunKey != "" {
		job.Annotations[RunKeyAnnotation] = runKeyName(spec.Cluster, spec.RunKey)
	}
	maps.Copy(files, built.Files)
	if files[frozenJobKey], err = json.Marshal(job); err != nil {
		return nil, err
	}

	size := 0
	for _, data := range files {
		size += len(data)
	}
	if size > corev1.MaxSecretSize {
		return nil, fmt.Errorf("%w: the inputs and steps have %d bytes, and a Secret holds %d", backend.ErrTerminal, size, corev1.MaxSecretSize)
	}
	secret := named(secretKind, p.namespace, name)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&corev1.Secret{Data: files})
	if err != nil {
		return nil, err
	}
	secret.Object["data"], secret.Object["immutable"] = fields["data"], true
	return p.hub.Create(ctx, secret)
}

func (p *pass) defaultTag(ctx context.Context) (string, error) {
	if p.r.DefaultTag == nil {
		return "", errors.New("it needs a tag or a digest")
	}
	ctx, cancel := context.WithTimeout(ctx, p.opts.Timeout)
	defer cancel()
	return p.r.DefaultTag(ctx, p.req.Spec.Image)
}

// readInputs reads each object once, so that two keys of one are of the same version.
func (p *pass) readInputs(ctx context.Context) (map[string][]byte, error) {
	files, objects := map[string][]byte{}, map[backend.ObjectRef]*unstructured.Unstructured{}
	var missing []string
	for _, in := range p.req.inputs() {
		like := named(configMapKind, cmp.Or(in.Namespace, p.namespace), in.ConfigMap)
		if in.Secret != "" {
			like = named(secretKind, like.GetNamespace(), in.Secret)
		}
		ref, key := p.hub.Ref(like), cmp.Or(in.Key, in.file)
		if _, read := objects[ref]; !read {
			var err error
			if objects[ref], err = p.hub.Get(ctx, like); err != nil {
				return nil, err
			}
		}
		if objects[ref] == nil {
			missing = append(missing, fmt.Sprintf("%s: there is no %s", in.path, ref))
		} else if data, ok := dataOf(objects[ref], key); !ok {
			missing = append(missing, fmt.Sprintf("%s: %s has no key %s", in.path, ref, key))
		} else {
			files[in.file] = data
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%w: %s", errInputMissing, strings.Join(missing, "; "))
	}
	return files, nil
}

// dataOf returns one key of a ConfigMap or a Secret.
func dataOf(obj *unstructured.Unstructured, key string) ([]byte, bool) {
	text, found, _ := unstructured.NestedString(obj.Object, "data", key)
	if found && obj.GetKind() == configMapKind.Kind {
		return []byte(text), true
	}
	if !found {
		text, found, _ = unstructured.NestedString(obj.Object, "binaryData", key)
	}
	data, err := base64.StdEncoding.DecodeString(text)
	return data, found && err == nil
}

// thaw returns the Job that was frozen with the inputs.
func thaw(secret *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	data, _ := dataOf(secret, frozenJobKey)
	job := &unstructured.Unstructured{}
	if err := job.UnmarshalJSON(data); err != nil || apply.Annotation(job, DigestAnnotation) == "" {
		return nil, fmt.Errorf("%w: Secret %s has no Job", backend.ErrTerminal, secret.GetName())
	}
	return job, nil
}
