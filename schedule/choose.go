package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// These keep the status small.
const (
	explanationsKept = 20
	maxDetailBytes   = 256
)

func (r *Request) rebalances() bool {
	return r.Commands.Rebalance != "" && r.Commands.Rebalance != r.Status.Rebalanced
}

// rebalanceWaitsFor returns the chosen clusters that are down, if a rebalance is asked for
// under a failover. It would choose as if they had never been chosen, and so pass over all
// that holds their replicas.
func (r *Request) rebalanceWaitsFor() []string {
	if !r.rebalances() || r.Spec.Placement.Failover == nil {
		return nil
	}
	down := sets.New[string]()
	for i := range r.Clusters {
		if c := &r.Clusters[i]; c.Status.down() {
			down.Insert(c.Name)
		}
	}
	return sets.List(down.Intersection(sets.New(r.Status.Installation.Clusters...)))
}

// isStateful reports whether the stored output has a StatefulSet or a Job, other than a hook.
// It reads the output only if a move could depend on that. Beside an error it is true.
func isStateful(ctx context.Context, st *store, req Request) (bool, error) {
	target := req.Status.Installation
	troubled := func(c Cluster) bool { return c.Full || req.Spec.Placement.Failover != nil && c.Status.down() }
	if target.Secret == "" || len(req.Status.Records) == 0 && !slices.ContainsFunc(req.Clusters, troubled) {
		return false, nil
	}
	out, err := st.loadCached(ctx, target)
	if err != nil {
		return true, err
	}
	return slices.ContainsFunc(out.read(target.WholeChart).Objects, func(obj *unstructured.Unstructured) bool {
		return manifest.Is(obj, manifest.StatefulSet, manifest.Job)
	}), nil
}

// withoutOverflow is for a stateful release. A smaller StatefulSet loses its last pods,
// which need not be those that are Pending.
func withoutOverflow(clusters []Cluster) []Cluster {
	clusters = slices.Clone(clusters)
	for i := range clusters {
		if c := &clusters[i]; c.Full {
			c.Full, c.Room = false, nil
		}
	}
	return clusters
}

// choose selects clusters that fit in a status.
func choose(req Request, stateful bool, now time.Time) (Selection, error) {
	selecting := SelectRequest{
		Application: req.application(), Placement: req.Spec.Placement, Clusters: req.Clusters, Filter: req.Filter,
		Previous: slices.Concat(req.Status.Installation.Clusters, req.Status.Identities), Records: req.Status.Records,
		Now: now, Stateful: stateful, SharedTotal: req.Spec.Replicas != nil && !req.Status.Capacity.Autoscaled,
	}
	if req.rebalances() {
		selecting.Previous, selecting.Records = nil, recordsOfOutages(req)
	}
	selection, err := selectFitting(selecting, func(choice Selection) bool {
		return !selecting.SharedTotal || newSizer(req, choice).fitsClustersThatAreUp()
	})

	if len(selection.Clusters) > maxChosen {
		err = &backend.InvalidError{Errors: field.ErrorList{field.TooMany(placementPath, len(selection.Clusters), maxChosen)}}
	}
	statusBytes := 0
	for _, name := range selection.Clusters {
		statusBytes += 3*len(name) + len(`"",{"name":"","replicas":1},{"name":"","weight":1},`)
	}
	if err == nil && statusBytes > reconcile.MaxObjectBytes {
		detail := fmt.Sprintf("targets for %d clusters with these names need %d KiB, and an object may have %d", len(selection.Clusters), statusBytes>>10, reconcile.MaxObjectBytes>>10)
		err = &backend.InvalidError{Errors: field.ErrorList{field.Forbidden(placementPath, detail)}}
	}
	return selection, err
}

// recordsOfOutages returns all that a rebalance remembers: which clusters failed over, and
// are still down. Those have yet to be cleaned up.
func recordsOfOutages(req Request) (records []ClusterRecord) {
	stored := recordsByName(req.Status.Records)
	for _, c := range req.Clusters {
		if c.Status.down() && stored[c.Name].FailedOver {
			records = append(records, ClusterRecord{Name: c.Name, FailedOver: true})
		}
	}
	return records
}

// lastChoiceHolds reports whether the stored clusters may get the spec's chart, although
// no choice can be made today. They may not if one lacks a capability that the chart needs.
func lastChoiceHolds(err error, status *Status, explanations []Explanation) bool {
	chosen := sets.New(status.Installation.Clusters...)
	incapable := func(e Explanation) bool { return e.Reason == BecauseIncapable && chosen.Has(e.Cluster) }
	return errors.Is(err, ErrUnsatisfiable) && len(chosen) > 0 && !slices.ContainsFunc(explanations, incapable)
}

// firstExplanations keeps some of the chosen and some of the others, by name, with those
// that are down first and the merely outranked last. It leaves out those that nobody asked
// for, or every new cluster would rewrite every status.
func firstExplanations(all []Explanation) (first []Explanation) {
	all = slices.DeleteFunc(slices.Clone(all), func(e Explanation) bool { return e.Reason == BecauseNotAskedFor })
	dullness := func(e Explanation) int {
		switch e.Reason {
		case BecauseDown, BecauseAwaitingFailover, BecauseTooManyDown, BecauseStateful, BecauseNowhereToGo:
			return 0
		case BecauseOutranked:
			return 2
		}
		return 1
	}
	slices.SortFunc(all, func(a, b Explanation) int {
		return cmp.Or(cmp.Compare(dullness(a), dullness(b)), cmp.Compare(a.Cluster, b.Cluster))
	})
	count := map[bool]int{}
	for _, e := range all {
		if count[e.Chosen]++; count[e.Chosen] <= explanationsKept {
			e.Detail = clip.To(e.Detail, maxDetailBytes)
			first = append(first, e)
		}
	}
	slices.SortFunc(first, func(a, b Explanation) int { return cmp.Compare(a.Cluster, b.Cluster) })
	return first
}
