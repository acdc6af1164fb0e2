package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/clip"
)

// Move is one time that replicas were sent from some clusters to others.
//
// +kubebuilder:object:generate=true
type Move struct {
	Time metav1.Time `json:"time"`
	// Reason is FailedOver, Returned, Drained, Overflowed or Rescheduled.
	Reason string `json:"reason"`
	// Message has the causes, and the replicas before and after.
	Message string `json:"message"`
}

// The reasons of a [Move], and of its event.
const (
	ReasonFailedOver = "FailedOver"
	ReasonReturned   = "Returned"
	ReasonDrained    = "Drained"
	ReasonOverflowed = "Overflowed"
	// ReasonRescheduled is for any other cause: an edit, a rebalance, a cluster that came or went.
	ReasonRescheduled = "Rescheduled"
)

// FailoverHeld is the type of a condition that is present while a [Failover] cannot do
// its work. Its reason is [BecauseTooManyDown], [BecauseStateful], [BecauseNowhereToGo]
// or [ReasonHealthUnknown].
const FailoverHeld = "FailoverHeld"

// ReasonHealthUnknown says that no cluster has a [Health], so that none can fail over.
const ReasonHealthUnknown = "HealthUnknown"

const (
	movesKept     = 10
	clustersNamed = 5
)

// moves reports whether the placement lets time or health move a release.
func (r *Placement) moves() bool {
	return r.Failover != nil ||
		slices.ContainsFunc(r.Regions, func(r Region) bool { return r.MinClusters != nil }) ||
		slices.ContainsFunc(r.Tolerations, func(t corev1.Toleration) bool { return t.TolerationSeconds != nil })
}

// reportMove tells of the move, if any, in the status and in an event.
func reportMove(res *backend.Result[Status], req Request, explanations []Explanation, now time.Time) {
	if !req.Spec.Placement.moves() && !req.Spec.Replicas.steady() {
		return
	}
	move, moved := describeMove(req, &res.Status, explanations)
	if !moved {
		return
	}
	move.Time = metav1.NewTime(now.Truncate(time.Second))
	moves := res.Status.Moves
	res.Status.Moves = slices.Concat(moves[max(0, len(moves)-movesKept+1):], []Move{move})
	res.Events = append(res.Events, backend.Event{Reason: move.Reason, Message: move.Message})
}

// describeMove explains the change from the request's stored targets to those of status.
// There is no move on a first choice, nor if the same clusters all grow or all shrink.
func describeMove(req Request, status *Status, explanations []Explanation) (move Move, moved bool) {
	before, after := replicasByName(req.Status.Capacity), replicasByName(status.Capacity)
	if len(before) == 0 || maps.Equal(before, after) {
		return Move{}, false
	}
	why := map[string]Explanation{}
	for _, e := range explanations {
		why[e.Cluster] = e
	}
	oldRecords, records := recordsByName(req.Status.Records), recordsByName(status.Records)

	var causes, changes []string
	var rose, fell bool
	because := func(reason, cause string) {
		move.Reason, causes = cmp.Or(move.Reason, reason), append(causes, cause)
	}
	for _, name := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		from, was := before[name]
		to, is := after[name]
		if from == to && was == is {
			continue
		}
		changes = append(changes, fmt.Sprintf("%s %d to %d", name, from, to))
		rose, fell = rose || to > from, fell || to < from
		switch e, known := why[name]; {
		case !is && e.Reason == BecauseDown:
			because(ReasonFailedOver, name+" has been "+e.Detail)
		case !is && e.Reason == BecauseTainted:
			because(ReasonDrained, name+" has the taint "+e.Detail)
		case !is && !known:
			because("", name+" has left the inventory")
		case !is:
			because("", name+" is no longer chosen ("+e.Reason+")")
		case !was && oldRecords[name].FailedOver && e.Reason != BecauseLastResort:
			because(ReasonReturned, name+" is well again")
		case to < from && records[name].FullUntil != nil:
			because(ReasonOverflowed, name+" has pods that cannot be scheduled")
		}
	}
	if req.rebalances() {
		move.Reason, causes = "", []string{"a rebalance was asked for"}
	}
	if len(causes) == 0 {
		causes = []string{"the spec or the clusters changed"}
	}
	move.Reason = cmp.Or(move.Reason, ReasonRescheduled)
	move.Message = firstFew(causes, "; ") + ". Replicas: " + firstFew(changes, ", ")
	return move, rose && fell || !sets.KeySet(before).Equal(sets.KeySet(after))
}

func replicasByName(capacity CapacityTarget) map[string]int32 {
	byName := make(map[string]int32, len(capacity.Clusters))
	for _, c := range capacity.Clusters {
		byName[c.Name] = c.Replicas
	}
	return byName
}

func firstFew(items []string, separator string) string {
	return clip.List(items[:min(len(items), clustersNamed)], len(items), separator)
}

// reportHolds sets or removes the condition [FailoverHeld]. If the placement is unmet, the
// last choice stays, whatever the explanations say.
func reportHolds(status *Status, req Request, explanations []Explanation, unmet bool, now time.Time) {
	reason, message := describeHolds(req, explanations)
	if unmet && reason == "" {
		reason, message = describeUnmetFailover(req, explanations)
	}
	if reason == "" {
		conditions.Remove(&status.Conditions, FailoverHeld)
		return
	}
	conditions.Set(&status.Conditions, conditions.New(FailoverHeld, metav1.ConditionTrue, reason, message), req.Owner.Generation, now)
}

func describeHolds(req Request, explanations []Explanation) (reason, message string) {
	if req.Spec.Placement.Failover == nil {
		return "", ""
	}
	if !slices.ContainsFunc(req.Clusters, func(c Cluster) bool { return c.Status.Health != "" }) {
		return ReasonHealthUnknown, "nothing reports the health of any cluster"
	}
	var held []string
	var detail string
	for _, e := range explanations {
		if e.Reason == BecauseTooManyDown || e.Reason == BecauseStateful || e.Reason == BecauseNowhereToGo {
			reason, detail, held = e.Reason, e.Detail, append(held, e.Cluster) // One pass has only one of the three.
		}
	}
	slices.Sort(held)
	return reason, "replicas stay in " + firstFew(held, ", ") + ": " + map[string]string{
		BecauseTooManyDown: detail + ", so the hub is the likelier fault",
		BecauseStateful:    "a StatefulSet or a Job moves only from a cluster that is declared gone",
		BecauseNowhereToGo: "no cluster that is up can take them",
	}[reason]
}

// describeUnmetFailover names the chosen clusters that would fail over, if the placement could be met.
func describeUnmetFailover(req Request, explanations []Explanation) (reason, message string) {
	chosen, held := sets.New(req.Status.Installation.Clusters...), sets.New[string]()
	for _, e := range explanations {
		if e.Reason == BecauseDown && chosen.Has(e.Cluster) {
			held.Insert(e.Cluster)
		}
	}
	if len(held) == 0 {
		return "", ""
	}
	return BecauseNowhereToGo, "replicas stay in " + firstFew(sets.List(held), ", ") + ": the rest of the placement cannot be met"
}

// describeShortage names the regions that make do with fewer clusters than they ask for.
func describeShortage(req Request, chosen []string) string {
	isChosen, count := sets.New(chosen...), map[string]int32{}
	for i := range req.Clusters {
		if c := &req.Clusters[i]; isChosen.Has(c.Name) {
			count[c.Region]++
		}
	}
	var text strings.Builder
	for _, r := range req.Spec.Placement.Regions {
		if asked := ptr.Deref(r.Clusters, 1); count[r.Name] < asked {
			fmt.Fprintf(&text, "; region %s has %d of the %d that it asks for", r.Name, count[r.Name], asked)
		}
	}
	return text.String()
}
