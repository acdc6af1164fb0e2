// Package overflow divides replicas among places, pools or clusters, that may fill up.
package overflow

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/replica"
)

const (
	defaultAfterSeconds = 30
	defaultForSeconds   = 300
)

// After returns how long a pod must be unschedulable for its place to count as full.
func After(seconds int32) time.Duration {
	return time.Duration(cmp.Or(seconds, defaultAfterSeconds)) * time.Second
}

// Until returns when a place that is found full now may grow again. Like any stored
// time, it has whole seconds.
func Until(now time.Time, forSeconds int32) time.Time {
	return now.Add(time.Duration(cmp.Or(forSeconds, defaultForSeconds)) * time.Second).Truncate(time.Second)
}

// Pods counts the pods of one place.
type Pods struct {
	// Placed pods have a node, or have not been refused one. Stuck pods have been
	// unschedulable for long enough.
	Placed, Stuck int32
}

// Add counts a pod, which is stuck if it is unschedulable and was created by then.
func (p *Pods) Add(pod *corev1.Pod, createdBy time.Time) {
	switch {
	case pod.DeletionTimestamp != nil || Finished(pod):
	case !Unschedulable(pod):
		p.Placed++
	case !pod.CreationTimestamp.After(createdBy):
		p.Stuck++
	}
}

// Finished reports whether a pod has ended, and so takes no room.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// Unschedulable reports whether the scheduler has found no node for a pod.
func Unschedulable(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}

// A Place can hold replicas. Least and Most are the user's bounds, and win over the others.
type Place struct {
	Name        string
	Weight      int64
	Least, Most int32
	// Held is what it keeps, unless the total falls.
	Held int32
	// Room is what it can take. It gets more only once every place is at its own.
	Room int32
}

// Divide fills the places level by level: to their minimums, to what they hold, to
// their room, and last of all to their maximums.
//
// For example, a has 5 replicas of which 2 are placed, so its Held and Room are 2, and b
// holds 5. Of a total of 10, the second level gives out 7, and the third gives b the other 3.
func Divide(total int32, places []Place, opts replica.Options) ([]replica.Share, error) {
	targets, levels := make([]replica.Target, len(places)), make([][4]int32, len(places))
	for i, p := range places {
		held := max(p.Least, min(p.Held, p.Most))
		levels[i] = [4]int32{p.Least, held, max(held, min(p.Room, p.Most)), p.Most}
		targets[i] = replica.Target{Name: p.Name, Weight: p.Weight}
	}
	for level := range 4 {
		var sum int64
		for i := range targets {
			targets[i].Min, targets[i].Max = ptr.Deref(targets[i].Max, 0), &levels[i][level]
			sum += int64(levels[i][level])
		}
		if sum >= int64(total) {
			break
		}
	}
	return replica.Divide(total, targets, opts)
}
