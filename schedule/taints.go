package schedule

import (
	"cmp"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/internal/amount"
)

// forever is how long a toleration with no tolerationSeconds lasts.
const forever = time.Duration(math.MaxInt64)

// toleratedFor returns how long the most lenient of the tolerations bears a taint.
func toleratedFor(tolerations []corev1.Toleration, taint *corev1.Taint) (longest time.Duration, tolerated bool) {
	for _, t := range tolerations {
		switch {
		case !tolerates(t, taint):
		case t.TolerationSeconds == nil:
			return forever, true
		default:
			longest, tolerated = max(longest, seconds(amount.Clamp(*t.TolerationSeconds))), true
		}
	}
	return longest, tolerated
}

func tolerates(t corev1.Toleration, taint *corev1.Taint) bool {
	return (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
		(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value)
}

// effectOf returns what a taint does to the release now. While its
// tolerationSeconds last, a NoExecute taint only keeps the cluster from being newly chosen.
func (s *selector) effectOf(c *Cluster, taint *corev1.Taint) (effect corev1.TaintEffect, harmless bool) {
	grace, tolerated := toleratedFor(s.Placement.Tolerations, taint)
	switch {
	case !tolerated:
		return taint.Effect, false
	case grace == forever:
		return "", true
	case !s.previous.Has(c.Name):
		return corev1.TaintEffectNoSchedule, false
	}
	since := taint.TimeAdded
	if since == nil {
		since = cmp.Or(s.records[c.Name].TaintedSince, storedTime(s.Now))
		s.taintedSince[c.Name] = since
	}
	if s.timer.reached(since.Add(grace)) {
		return corev1.TaintEffectNoExecute, false
	}
	return corev1.TaintEffectNoSchedule, false
}
