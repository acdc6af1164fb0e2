package analysis

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kubeconvoy/convoy/rollout"
)

// judgeThreshold returns a verdict, or why there is none.
func (l *look) judgeThreshold(ctx context.Context) (rollout.GateResult, error) {
	t, clusters := l.Threshold, l.withUpdatedPods()
	if len(clusters) == 0 {
		return rollout.GateResult{}, errNoPods
	}
	readings, err := measure(clusters, func(c rollout.ClusterPods) (float64, error) { return l.ask(ctx, t.Query, c, c.Updated) })
	for _, r := range readings {
		breach := t.breach(r.value)
		if breach == "" {
			continue
		}
		l.Breaches++
		limit := cmp.Or(t.FailAfter, defaultFailAfter)
		result := rollout.GateResult{Message: fmt.Sprintf("in %s, %.4g is %s (%d of %d looks in a row)", r.cluster, r.value, breach, l.Breaches, limit)}
		if l.Breaches >= limit {
			result.Verdict = rollout.Fail
		}
		return result, nil
	}
	if err != nil {
		return rollout.GateResult{}, err // It does not end a run of breaches.
	}
	l.Breaches = 0
	return rollout.GateResult{Verdict: rollout.Pass, Message: fmt.Sprintf("within bounds in %d clusters; in %s it is %.4g", len(readings), readings[0].cluster, readings[0].value)}, nil
}

func (t *Threshold) breach(value float64) string {
	switch {
	case t.Min != nil && value < *t.Min:
		return fmt.Sprintf("below %g", *t.Min)
	case t.Max != nil && value > *t.Max:
		return fmt.Sprintf("above %g", *t.Max)
	}
	return ""
}
