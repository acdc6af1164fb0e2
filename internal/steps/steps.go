// Package steps has the rules that a rollout's steps and a fleet's waves share.
package steps

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Approval returns the value that approves one step of one attempt, and no other.
func Approval(attemptID string, step int32) string { return fmt.Sprintf("%s/%d", attemptID, step) }

// SoakStart returns the time to store for a soak that starts now. A stored time has whole
// seconds, and rounding up never cuts a soak short.
func SoakStart(now time.Time) *metav1.Time {
	return &metav1.Time{Time: now.Add(time.Second - 1).Truncate(time.Second)}
}

// SoakLeft returns how much longer a soak lasts, or 0 if it has not started.
func SoakLeft(start *metav1.Time, seconds int32, now time.Time) time.Duration {
	if seconds == 0 || start == nil {
		return 0
	}
	return start.Add(time.Duration(seconds) * time.Second).Sub(now)
}

// InOrder returns the clusters with the named ones first, and the others as they were.
func InOrder[C any](clusters []C, first []string, nameOf func(C) string) []C {
	place := map[string]int{}
	for i, name := range first {
		place[name] = i - len(first)
	}
	clusters = slices.Clone(clusters)
	slices.SortStableFunc(clusters, func(a, b C) int { return cmp.Compare(place[nameOf(a)], place[nameOf(b)]) })
	return clusters
}
