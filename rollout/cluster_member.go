package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/replace"
)

// A member is the connection to one cluster of the fleet during one pass.
type member struct {
	apply.Cluster
	fleet   backend.Fleet
	isNamed func(*unstructured.Unstructured) bool
	// down is why the cluster gave no answer. It is not asked again in this
	// pass, so that it costs one timeout.
	down error
	// cached is what the Reconciler's cache is to have of it, or nil.
	cached *cachedReport
}

// read runs one inspection of the cluster.
func (m *member) read(ctx context.Context, live bool, inspect func(context.Context, *View) (report, error)) *report {
	m.ensureConnected(ctx)
	if m.down != nil {
		return &report{err: m.down, live: live}
	}
	view := newView(&m.Cluster, live, m.isNamed)
	r, err := inspect(ctx, view)
	if err != nil {
		r = report{err: err}
	}
	if backend.IsUnreachable(err) {
		m.down = err
	}
	r.decision, r.live, r.partlyUnreadable = view.decision(), live, len(view.unreadable) > 0
	return &r
}

func (m *member) ensureConnected(ctx context.Context) {
	if m.Client == nil && m.down == nil {
		m.down = m.connect(ctx)
	}
}

// connect gets the cluster's client. Unless the fleet says that the cluster is gone,
// a failure means that it is unreachable: its pods may well be running.
func (m *member) connect(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, m.Options.Timeout)
	defer cancel()
	m.Client, err = m.fleet.Cluster(ctx, backend.ClusterRef{Name: m.Name, Owner: m.Owner})
	if err == nil && m.Client == nil {
		err = errors.New("the fleet returned no client")
	}
	if err == nil || errors.Is(err, backend.ErrUnreachable) || errors.Is(err, backend.ErrClusterGone) {
		return err
	}
	return fmt.Errorf("%w: %w", backend.ErrUnreachable, err)
}

// write makes the report's writes in order, and notes the worst failure in it. A failure
// stops only the writes that need that one. It returns the prerequisites and
// workloads that the cluster refused, since there may be a way to go on without them.
func (m *member) write(ctx context.Context, r *report) (refused map[backend.ObjectRef]error) {
	r.written = true
	refused = map[backend.ObjectRef]error{}
	failure := health.Healthy()
	var failedRoles role
	for i, w := range r.writes {
		if w.needs&failedRoles != 0 {
			failedRoles |= w.role
			continue
		}
		err := m.call(ctx, w)
		if err == nil {
			continue
		}
		failure = health.Worse(failure, health.OfError(err))
		r.move.Health = failure
		if backend.IsUnreachable(err) || apierrors.IsConflict(err) {
			// Further writes might each cost a timeout, or rest on a report that is out of
			// date. If the fault is this object's alone, a second look gets past it.
			for _, untried := range r.writes[i:] {
				if untried.role == prerequisite && untried.want != nil {
					refused[m.Ref(untried.want)] = err
				}
			}
			return refused
		}
		failedRoles |= w.role
		// To plan without the workload undoes a step's start, so a passing failure is no cause.
		lasting := health.OfError(err).State == workload.Degraded
		if w.want != nil && (w.role == prerequisite || w.role == workloadObject && lasting) {
			refused[m.Ref(w.want)] = err
		}
	}
	return refused
}

func (m *member) call(ctx context.Context, w write) error {
	switch w.verb {
	case patchObject:
		return m.Patch(ctx, w.seen, w.fields)
	case deleteObject:
		if w.awaitPods {
			return m.DeleteWith(ctx, w.seen, metav1.DeletePropagationForeground)
		}
		return m.Delete(ctx, w.seen)
	case adoptObject:
		return m.Adopt(ctx, w.want, w.seen)
	case orphanObject:
		if apply.Annotation(w.seen, CanaryOfAnnotation) != "" {
			// Whoever adopts the Deployment must be able to tell its canaries.
			return m.Release(ctx, w.seen, CanaryLabel, CanaryOfAnnotation, TemplateHashAnnotation)
		}
		return m.Release(ctx, w.seen)
	}

	if w.mustBeNamespaced {
		reply, err := m.DryRun(ctx, w.want)
		if err != nil {
			return err
		}
		if err := requireNamespace(reply); err != nil {
			return err
		}
	}
	err := replace.Apply(ctx, &m.Cluster, w.want, w.seen, w.mayReplace)
	if w.keepFixedFields && replace.IsImmutable(err) {
		// The rest goes on, and the error still says what could not.
		if rest := manifest.WithFixedFieldsOf(w.want, w.seen); !m.Current(rest, w.seen) {
			return cmp.Or(m.Apply(ctx, rest, w.seen), err)
		}
	}
	return err
}
