package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/fanout"
	"github.com/kubeconvoy/convoy/rollout"
)

// Gate is a [rollout.Gate] for checks whose arguments are a [Spec]. It keeps nothing between
// calls, and is safe for concurrent use.
//
// Whoever writes a spec can send any query to these providers, and see a number in reply.
type Gate struct {
	// Providers are the servers that a spec may name.
	Providers map[string]Provider
}

const (
	queriesInFlight = 16
	// maxIntervals bounds the window after a controller was down, and so the cost of its query.
	maxIntervals = 10
)

// A state is what a check remembers. It is a stored form.
type state struct {
	// Until is the end of the last window, in Unix seconds.
	Until int64 `json:"until"`
	// Undecided counts the looks in a row that gave no verdict. A clock would also count a
	// controller's downtime.
	Undecided int32 `json:"undecided,omitempty"`
	// Breaches counts the looks in a row that were out of a threshold's bounds.
	Breaches int32 `json:"breaches,omitempty"`
	comparisonState
}

// ValidateArgs implements [rollout.ArgsValidator].
func (g *Gate) ValidateArgs(args runtime.RawExtension, path *field.Path) field.ErrorList {
	spec, err := decodeSpec(args)
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	errs := spec.validate(path)
	if len(errs) > 0 {
		return errs
	}
	provider := g.Providers[spec.Provider]
	if provider == nil {
		errs = append(errs, field.NotSupported(path.Child("provider"), spec.Provider, slices.Sorted(maps.Keys(g.Providers))))
	}
	validator, validates := provider.(QueryValidator)
	texts, paths := spec.queries(path)
	for i, text := range texts {
		if text == "" {
			errs = append(errs, field.Required(paths[i], ""))
		} else if validates {
			if err := validator.ValidateQuery(text); err != nil {
				errs = append(errs, field.Invalid(paths[i], field.OmitValueType{}, err.Error()))
			}
		}
	}
	return errs
}

// Check implements [rollout.Gate]. It takes one look, at the time since the last.
func (g *Gate) Check(ctx context.Context, req rollout.GateRequest) (rollout.GateResult, error) {
	if req.Now.IsZero() {
		return rollout.GateResult{}, errors.New("an analysis belongs among a step's checks, not its gates")
	}
	if errs := g.ValidateArgs(req.Args, field.NewPath("args")); len(errs) > 0 {
		return rollout.GateResult{}, errs.ToAggregate()
	}
	spec, _ := decodeSpec(req.Args)
	l := &look{Spec: spec, req: req, provider: g.Providers[spec.Provider]}

	result := rollout.GateResult{Message: "the first measurement is under way"}
	if json.Unmarshal([]byte(req.State), &l.state) == nil && l.Until < req.Now.Unix() {
		l.window = min(req.Now.Sub(time.Unix(l.Until, 0)), maxIntervals*spec.interval())
		result = l.judge(ctx)
	}
	l.Until = max(l.Until, req.Now.Unix())
	data, err := json.Marshal(l.state)
	result.State, result.RetryAfter = string(data), spec.interval()
	return result, err
}

// A look is one measurement of a check.
type look struct {
	Spec
	state
	req      rollout.GateRequest
	provider Provider
	window   time.Duration
}

func (l *look) judge(ctx context.Context) rollout.GateResult {
	judge := l.judgeThreshold
	if l.Comparison != nil {
		judge = l.judgeComparison
	}
	result, undecided := judge(ctx)
	if undecided == nil {
		l.Undecided = 0
		return result
	}
	if errors.Is(undecided, errNoPods) && l.req.Status.Health == workload.Healthy {
		undecided = errNothingToMeasure
	}
	if errors.Is(undecided, errNoPods) || l.rolloutIsHeld() {
		return rollout.GateResult{Message: undecided.Error()}
	}
	l.Undecided++
	limit := time.Duration(l.MaxWaitSeconds) * time.Second
	if limit > 0 && time.Duration(l.Undecided)*l.interval() >= limit {
		return rollout.GateResult{Verdict: rollout.Fail, Message: fmt.Sprintf("no verdict for %s: %v", limit, undecided)}
	}
	return rollout.GateResult{Message: undecided.Error()}
}

// rolloutIsHeld reports whether the pods that would bring enough traffic may not start.
func (l *look) rolloutIsHeld() bool {
	ready, _ := conditions.Get(l.req.Status.Conditions, conditions.Ready)
	return ready.Reason == rollout.ReasonAwaitingWindow || ready.Reason == rollout.ReasonPaused
}

// errNoPods does not count towards [Spec.MaxWaitSeconds], since an outage fails no release.
var errNoPods = errors.New("no cluster that answers has an updated pod")

// errNothingToMeasure is errNoPods on a healthy fleet, where no pod is about to come.
var errNothingToMeasure = errors.New("the step updates no pod of a Deployment, StatefulSet or DaemonSet")

// ask returns a finite number.
func (l *look) ask(ctx context.Context, text string, in rollout.ClusterPods, pods []string) (float64, error) {
	value, err := l.provider.Query(ctx, Query{
		Text: text, Cluster: in.Cluster, Namespace: in.Namespace, Pods: pods, StablePods: in.Stable, Time: l.req.Now, Window: l.window,
	})
	if err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
		err = fmt.Errorf("the query's result is %v", value)
	}
	if err != nil {
		return 0, fmt.Errorf("in %s, %w", in.Cluster, err)
	}
	return value, nil
}

// A reading is what was measured in one cluster.
type reading[T any] struct {
	cluster string
	value   T
}

// measure reads the clusters side by side. Beside the first error it returns the other
// clusters' readings, since one without data must not hide another that is bad.
func measure[T any](clusters []rollout.ClusterPods, read func(rollout.ClusterPods) (T, error)) ([]reading[T], error) {
	values, errs := make([]T, len(clusters)), make([]error, len(clusters))
	fanout.Each(len(clusters), queriesInFlight, func(i int) { values[i], errs[i] = read(clusters[i]) })
	var readings []reading[T]
	for i, c := range clusters {
		if errs[i] == nil {
			readings = append(readings, reading[T]{c.Cluster, values[i]})
		}
	}
	return readings, cmp.Or(errs...)
}

// withUpdatedPods returns the clusters that there is something to judge in.
func (l *look) withUpdatedPods() []rollout.ClusterPods {
	return slices.DeleteFunc(slices.Clone(l.req.Pods), func(c rollout.ClusterPods) bool { return len(c.Updated) == 0 })
}
