package rollout

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/names"
)

// A rendering is a revision as one cluster gets it. It is shared, and not changed.
type rendering struct {
	revision string
	// workload is the main one, and may be nil.
	workload *unstructured.Unstructured
	// workloads are all, in the order of the spec.
	workloads []*renderedWorkload
	// objects are in the order of applying.
	objects []*unstructured.Unstructured
	hooks   []renderedHook
	// listsWorkloads says that a row needs a part for each workload: they may move apart
	// from each other, or from the objects.
	listsWorkloads bool
	// digest covers what must go through the steps when it changes, and mainDigest the
	// part of that which is the main workload and the objects.
	digest, mainDigest string
	// err is the override that does not fit. The rest is then as without it.
	err *field.Error
}

// render returns nil if r is.
func (r *revision) render(c Cluster) *rendering {
	if r == nil {
		return nil
	}
	matching := slices.DeleteFunc(slices.Concat(r.byName[c.Name], r.unnamed), func(i int) bool { return !r.matchers[i](c) })
	slices.Sort(matching)
	var key []byte
	for _, i := range matching {
		key = binary.AppendUvarint(key, uint64(i))
	}
	if r.renderings[string(key)] == nil {
		r.renderings[string(key)] = r.renderWith(matching)
	}
	return r.renderings[string(key)]
}

// renderWith takes the indexes of the overrides to apply, in order.
func (r *revision) renderWith(matching []int) *rendering {
	out := r.copyOfManifests()
	manifests := out.withHooks()
	for _, i := range matching {
		if out.err == nil {
			out.err = r.Overrides[i].apply(out.workload, manifests, specPath.Child("overrides").Index(i))
		}
	}
	for _, obj := range manifests {
		apply.Clean(obj)
	}
	nameByContent(r.Versioned, manifests)

	out.mainDigest = canonical.Hash([]any{significantFields(out.workload), manifest.List(out.objects)})
	for _, w := range out.workloads {
		w.finish(out)
	}
	out.digest = out.wholeDigest()
	for _, obj := range manifests {
		apply.Annotate(obj, RevisionAnnotation, r.name)
	}
	return out
}

// copyOfManifests returns a rendering that has the revision's manifests as they are stored.
func (r *revision) copyOfManifests() *rendering {
	out := &rendering{revision: r.name, workload: copyOf(r.Workload), objects: copiesOf(r.Objects)}
	addWorkload := func(obj *unstructured.Unstructured, sizing Sizing) {
		if !manifest.HasReplicas(obj) {
			sizing = SizingFixed
		}
		w := &renderedWorkload{workloadKey: keyOf(obj), main: obj == out.workload, sizing: sizing, alone: out.with(obj)}
		out.workloads = append(out.workloads, w)
	}
	if out.workload != nil {
		addWorkload(out.workload, SizingShare)
	}
	for _, w := range r.Workloads {
		addWorkload(copyOf(w.Manifest), cmp.Or(w.Sizing, SizingFixed))
	}
	for _, h := range r.Hooks {
		hook := renderedHook{events: h.Events, fleet: h.Scope == ScopeFleet, deleteWhen: h.DeleteWhen, job: copyOf(h.Job), objects: copiesOf(h.Objects)}
		hook.name = cmp.Or(hook.job, hook.all()[0]).GetName()
		out.hooks = append(out.hooks, hook)
	}
	out.listsWorkloads = len(r.Workloads) > 0 || slices.ContainsFunc(out.all(), manifest.HasOrder)
	return out
}

// copyOf returns nil for nil.
func copyOf(object map[string]any) *unstructured.Unstructured {
	if object == nil {
		return nil
	}
	return &unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}
}

func copiesOf(objects []map[string]any) []*unstructured.Unstructured {
	copies := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		copies[i] = copyOf(object)
	}
	return copies
}

// finish marks a workload whose manifest has its final content.
func (w *renderedWorkload) finish(of *rendering) {
	obj := w.alone.workload
	w.order, w.alone.err = manifest.OrderOf(obj), of.err
	w.alone.digest = canonical.Hash(significantFields(obj))
	switch {
	case manifest.Is(obj, manifest.Job): // A Job's template is immutable, and each revision is a run.
		if w.main {
			w.alone.digest = of.mainDigest
		}
		apply.Annotate(obj, JobOfAnnotation, obj.GetName())
		obj.SetName(names.Join(obj.GetName(), w.alone.digest, validation.DNS1123LabelMaxLength))
	case manifest.Is(obj, manifest.Deployment, manifest.StatefulSet):
		apply.Annotate(obj, TemplateHashAnnotation, manifest.TemplateHash(obj))
	}
}

func (r *rendering) wholeDigest() string {
	if !r.listsWorkloads && len(r.hooks) == 0 {
		return r.mainDigest
	}
	parts := []any{r.mainDigest}
	for _, w := range r.workloads {
		parts = append(parts, w.alone.digest, w.order)
	}
	for _, h := range r.hooks {
		parts = append(parts, h.events, h.fleet, manifest.List(h.all()))
	}
	return canonical.Hash(parts)
}

// all returns the workloads and the objects.
func (r *rendering) all() []*unstructured.Unstructured {
	var workloads []*unstructured.Unstructured
	if r.workload != nil {
		workloads = append(workloads, r.workload)
	}
	for _, w := range r.workloads {
		if !w.main {
			workloads = append(workloads, w.alone.workload)
		}
	}
	return append(workloads, r.objects...)
}

// withHooks returns all, and the manifests of the hooks.
func (r *rendering) withHooks() []*unstructured.Unstructured {
	all := r.all()
	for _, h := range r.hooks {
		all = append(all, h.all()...)
	}
	return all
}

// significantFields returns the part of an object, or of nil, that decides what it runs.
func significantFields(obj *unstructured.Unstructured) map[string]any {
	if obj == nil {
		return nil
	}
	fields := maps.Clone(obj.Object)
	delete(fields, "status")
	fields["metadata"] = []any{obj.GetNamespace(), obj.GetName()}
	if spec, ok := fields["spec"].(map[string]any); ok {
		spec = maps.Clone(spec)
		maps.DeleteFunc(spec, func(key string, _ any) bool {
			return key == "replicas" ||
				key != "template" && manifest.Is(obj, manifest.Deployment, manifest.StatefulSet) ||
				(key == "suspend" || key == "ttlSecondsAfterFinished") && manifest.Is(obj, manifest.Job)
		})
		fields["spec"] = spec
	}
	return fields
}

// changesPods reports whether going from one revision to the other changes what c runs.
func changesPods(from, to *revision, c Cluster) bool {
	return from.render(c).digest != to.render(c).digest
}

// canMixPods reports whether a cluster can run some pods of each rendering. If not,
// it is updated as a whole. The stable one may be nil.
func canMixPods(stable, update *rendering) bool {
	if !manifest.Divisible(update.workload) {
		return false
	}
	return stable == nil || manifest.Divisible(stable.workload) && manifest.Same(stable.workload, update.workload)
}

// usesShare reports whether a cluster's share says how many pods it runs.
func (r *rendering) usesShare() bool {
	return manifest.HasReplicas(r.workload) || manifest.Is(r.workload, manifest.Job)
}
