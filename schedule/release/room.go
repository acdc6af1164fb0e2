package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/fanout"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/overflow"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// reasonRoomUnknown is that of the event for a cluster whose nodes or pods cannot be read.
const reasonRoomUnknown = "RoomUnknown"

// schedule asks the scheduler, with what the clusters tell of their room.
func (r *Reconciler) schedule(ctx context.Context, req Request) (backend.Result[schedule.Status], error) {
	replicas := ptr.Deref(req.Spec.Replicas, schedule.Replicas{})
	if replicas.Overflow != nil || replicas.ByRoom {
		req.Clusters = slices.Clone(req.Clusters)
	}
	if replicas.Overflow != nil {
		r.markFull(ctx, req)
	}
	first, err := r.Scheduler.Schedule(ctx, req.ScheduleRequest())

	if !replicas.ByRoom || !needsRoom(req.Status.Schedule, first.Status) {
		return first, err
	}
	unknown := r.measureRoom(ctx, req, first.Status)
	second, err := r.Scheduler.Schedule(ctx, req.ScheduleRequest())
	second.Changes = slices.Concat(first.Changes, second.Changes)
	second.Events = append(second.Events, unknown...)
	return second, err
}

// needsRoom reports whether the division may be about to change. Room costs a list of all
// nodes and pods, so it is measured only then.
//
// A cluster that is found full changes the records. It need not change the shares, since no
// other cluster is known to have room until that is measured.
func needsRoom(stored, next schedule.Status) bool {
	return !slices.Equal(stored.Capacity.Clusters, next.Capacity.Clusters) ||
		stored.Rebalanced != next.Rebalanced ||
		!equality.Semantic.DeepEqual(stored.Records, next.Records)
}

// markFull finds the request's clusters in which pods have been unschedulable for too long.
//
// Pods of a revision that is being tried do not count, until it runs in full in some cluster.
// If they fit nowhere, that is for the deadline to find, and must not chase the stable pods
// around the fleet.
func (r *Reconciler) markFull(ctx context.Context, req Request) {
	status := req.Status.Rollout
	promoting := status.Attempt != nil && status.Attempt.Phase == rollout.Promoting && status.StableRevision != ""
	if promoting && !slices.ContainsFunc(status.Clusters, runsNewRevision) {
		return
	}
	unwell := sets.New[string]()
	for _, row := range status.Clusters {
		if row.Stage == "" && row.Health != workload.Healthy && row.Reason != rollout.ReasonUnreachable {
			unwell.Insert(row.Name)
		}
	}
	createdBy := r.now().Add(-overflow.After(req.Spec.Replicas.Overflow.AfterSeconds))
	failures := r.eachCluster(ctx, req, req.Status.Schedule, unwell, func(c *schedule.Cluster, member *apply.Cluster, fit schedule.FitRequest) error {
		var list corev1.PodList
		if err := member.ListInto(ctx, &list, manifest.Pod, backend.ListOptions{Namespace: fit.Template.Namespace, Labels: fit.Selector, Live: true}); err != nil {
			return err
		}
		var pods overflow.Pods
		for i := range list.Items {
			if pod := &list.Items[i]; !labels.Set(pod.Labels).Has(rollout.CanaryLabel) || !overflow.Unschedulable(pod) {
				pods.Add(pod, createdBy)
			}
		}
		if pods.Stuck > 0 {
			c.Full, c.Room = true, &pods.Placed
		}
		return nil
	})
	for _, err := range failures {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot tell whether a cluster is full")
	}
}

func runsNewRevision(row rollout.ClusterStatus) bool {
	return row.Promoted && row.Health == workload.Healthy && row.Replicas > 0 && row.UpdatedReplicas >= row.Replicas
}

// measureRoom sets the room of the request's clusters that the targets have, unless it is known.
func (r *Reconciler) measureRoom(ctx context.Context, req Request, targets schedule.Status) (unknown []backend.Event) {
	chosen := sets.New(targets.Installation.Clusters...)
	failures := r.eachCluster(ctx, req, targets, chosen, func(c *schedule.Cluster, member *apply.Cluster, fit schedule.FitRequest) error {
		if c.Room != nil {
			return nil
		}
		var nodes corev1.NodeList
		if err := member.ListInto(ctx, &nodes, corev1.SchemeGroupVersion.WithKind("Node"), backend.ListOptions{Live: true}); err != nil {
			return err
		}
		var pods corev1.PodList
		if err := member.ListInto(ctx, &pods, manifest.Pod, backend.ListOptions{Live: true}); err != nil {
			return err
		}
		fit.Nodes, fit.Pods = nodes.Items, pods.Items
		room, err := schedule.Fit(fit)
		if err == nil {
			c.Room = &room
		}
		return err
	})
	if len(failures) == 0 {
		return nil
	}
	message := fmt.Sprintf("%d clusters grow last, since their room is unknown; the first: %v", len(failures), failures[0])
	return []backend.Event{{Reason: reasonRoomUnknown, Message: message}}
}

// A look reads one cluster, and may change c. The fit has no nodes or pods yet.
type look func(c *schedule.Cluster, member *apply.Cluster, fit schedule.FitRequest) error

// eachCluster looks at those of the request's clusters that have one of the names.
func (r *Reconciler) eachCluster(ctx context.Context, req Request, targets schedule.Status, names sets.Set[string], look look) []error {
	if len(names) == 0 || r.Rollout.Fleet == nil {
		return nil
	}
	fit, err := r.fitRequest(ctx, req, targets)
	if err != nil {
		return []error{err}
	}
	opts := r.Rollout.Options.WithDefaults()
	errs := make([]error, len(req.Clusters))
	fanout.Each(len(req.Clusters), opts.Concurrency, func(i int) {
		c := &req.Clusters[i]
		if !names.Has(c.Name) {
			return
		}
		connecting, cancel := context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
		client, err := r.Rollout.Fleet.Cluster(connecting, backend.ClusterRef{Name: c.Name, Owner: req.Owner})
		if err != nil {
			errs[i] = fmt.Errorf("cluster %s: %w", c.Name, err)
			return
		}
		errs[i] = look(c, &apply.Cluster{Name: c.Name, Client: client, Owner: req.Owner, Options: opts}, fit)
	})
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// fitRequest describes the pods of the workload that the total is for.
func (r *Reconciler) fitRequest(ctx context.Context, req Request, targets schedule.Status) (fit schedule.FitRequest, err error) {
	output, err := r.Scheduler.Load(ctx, req.Owner, targets.Installation)
	if err != nil {
		return fit, err
	}
	c, err := decodeChart(schedule.Output{Workload: output.Workload})
	if err != nil || c.main == nil || !manifest.Is(c.main, manifest.Deployment, manifest.StatefulSet) {
		return fit, cmp.Or(err, fmt.Errorf("chart %s has no Deployment or StatefulSet to measure", targets.Installation.Chart))
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(peek.Fields(c.main, "spec", "template"), &fit.Template); err != nil {
		return fit, fmt.Errorf("the pod template of %s: %w", c.main.GetName(), err)
	}
	fit.Template.Namespace = cmp.Or(c.main.GetNamespace(), req.Owner.Namespace, r.Scheduler.Namespace)

	switch maxSurge := peek.Value(c.main, "spec", "strategy", "rollingUpdate", "maxSurge"); {
	case manifest.Is(c.main, manifest.StatefulSet):
	case req.Spec.Rollout.BlueGreen != nil || req.Spec.Rollout.Traffic != nil || targets.Capacity.Autoscaled:
		fit.Surge = intstr.FromString("100%") // The canary grows to a full set beside the stable pods.
	case maxSurge != nil:
		fit.Surge = intstr.Parse(fmt.Sprint(maxSurge))
	default:
		fit.Surge = intstr.FromString("25%")
	}
	fit.Selector, err = manifest.Selector(c.main)
	return fit, err
}
