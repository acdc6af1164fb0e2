package rollout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/fanout"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// observe gets a report on the cluster of each row, under the current plan.
func (p *pass) observe(ctx context.Context, rows []ClusterStatus, live bool) (err error) {
	p.assignments, err = assign(p.req, p.revisions, &p.plan.status)
	if err != nil {
		return err
	}
	p.found, p.unchangedSecrets = findings{reports: make(reports, len(rows))}, sets.New[string]()
	if live {
		p.inspectLive(ctx, rows)
		return nil
	}
	p.inspectCached(ctx, rows)
	p.fillMissingSecrets(ctx, rows, reconcile.Cached)

	// After an abort, a cache that has not yet seen the canary looks just like
	// success. So a cluster that has become healthy is read live, once.
	var recovered []ClusterStatus
	for _, row := range rows {
		if row.Health != workload.Healthy && !row.leaves() && row.Surplus == 0 && p.found.reports[row.Name].healthy() {
			recovered = append(recovered, row)
		}
	}
	p.eachCluster(recovered, func(m *member) *report { return p.inspect(ctx, m, reconcile.Live, nil) })
	return nil
}

func (p *pass) inspectLive(ctx context.Context, rows []ClusterStatus) {
	p.eachCluster(rows, func(m *member) *report { return p.inspect(ctx, m, reconcile.Live, nil) })
	p.fillMissingSecrets(ctx, rows, reconcile.Live)
}

// fillMissingSecrets looks again at the clusters that lack a Secret, if another has shown
// that the spec's data is the stable revision's.
func (p *pass) fillMissingSecrets(ctx context.Context, rows []ClusterStatus, live bool) {
	for _, r := range p.found.reports {
		p.unchangedSecrets.Insert(r.unchangedSecrets...)
	}
	var lacking []ClusterStatus
	for _, row := range rows {
		if p.unchangedSecrets.HasAny(p.found.reports[row.Name].missingSecrets...) {
			lacking = append(lacking, row)
		}
	}
	p.eachCluster(lacking, func(m *member) *report { return p.inspect(ctx, m, live, nil) })
}

// eachCluster calls visit for the clusters of rows, side by side, and keeps their reports.
func (p *pass) eachCluster(rows []ClusterStatus, visit func(*member) *report) {
	for _, row := range rows {
		if p.members[row.Name] == nil {
			p.members[row.Name] = &member{Cluster: p.cluster(row.Name), fleet: p.r.Fleet, isNamed: p.isNamed}
		}
	}
	found := make([]*report, len(rows))
	fanout.Each(len(rows), p.opts.Concurrency, func(i int) { found[i] = visit(p.members[rows[i].Name]) })
	for i, row := range rows {
		p.found.reports[row.Name] = found[i]
		p.fence.See(found[i].decision)
	}
}

// inspect compares one cluster with its assignment.
func (p *pass) inspect(ctx context.Context, m *member, live bool, refused map[backend.ObjectRef]error) *report {
	return m.read(ctx, live, p.newInspection(*p.assignments[m.Name], refused).run)
}

func (p *pass) newInspection(a assignment, refused map[backend.ObjectRef]error) *inspection {
	in := &inspection{
		assignment:        a,
		engine:            cmp.Or[Engine](p.r.Engine, NativeEngine{}),
		judge:             p.r.Health,
		secrets:           p.secrets,
		hubSecrets:        p.hubSecrets,
		knownUnchanged:    p.unchangedSecrets,
		refused:           refused,
		allowClusterScope: p.allowClusterScope,
	}
	if in.judge == nil {
		in.judge = workload.Health
	}
	return in
}

// isNamed reports whether the spec or a kept revision has an object of obj's kind and
// name, or obj is made from one: a canary, a twin, a run, or a disruption budget.
func (p *pass) isNamed(obj *unstructured.Unstructured) bool {
	named := func(kind schema.GroupVersionKind, name string) bool {
		return manifest.FindNamed(p.namedObjects(), kind, obj.GetNamespace(), name) != nil
	}
	kind, name := obj.GroupVersionKind(), obj.GetName()
	switch {
	case named(kind, name), named(kind, strings.TrimSuffix(name, "-canary")):
		return true
	case versionHash(obj) != "":
		return named(kind, apply.Annotation(obj, VersionOfAnnotation))
	case manifest.Is(obj, manifest.Deployment):
		return strings.Contains(name, "canary-") && named(kind, apply.Annotation(obj, CanaryOfAnnotation))
	case manifest.Is(obj, manifest.Job):
		return named(kind, apply.Annotation(obj, JobOfAnnotation))
	}
	return manifest.Is(obj, manifest.PodDisruptionBudget) && (named(manifest.Deployment, name) || named(manifest.StatefulSet, name))
}

// readNamedObjects is needed only where a labelled object does not look like ours.
func (p *pass) readNamedObjects() []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, data := range append(slices.Collect(maps.Values(p.history.All())), p.data) {
		if r := readRevision("", data); r != nil {
			objects = append(objects, r.copyOfManifests().withHooks()...)
		}
	}
	return objects
}
