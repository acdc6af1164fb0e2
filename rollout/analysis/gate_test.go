package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
)

const (
	comparison = `{provider: p, comparison: {bad: bad, all: all}}`
	threshold  = `{provider: p, threshold: {query: q, max: 0.5}}`
)

func args(text string) runtime.RawExtension {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return runtime.RawExtension{Raw: data}
}

func podsIn(cluster string) rollout.ClusterPods {
	return rollout.ClusterPods{Cluster: cluster, Namespace: "default", Updated: []string{"canary"}, Stable: []string{"stable"}}
}

// A watch is a check that has begun, in the clusters eu and us.
type watch struct {
	t      *testing.T
	req    rollout.GateRequest
	answer func(analysis.Query) (float64, error)
	last   rollout.GateResult
}

func begin(t *testing.T, spec string) *watch {
	w := &watch{t: t, req: rollout.GateRequest{Args: args(spec), Now: time.Unix(1000, 0), Pods: []rollout.ClusterPods{podsIn("eu"), podsIn("us")}}}
	w.expect(rollout.Wait, "first measurement")
	return w
}

func (w *watch) expect(verdict rollout.Verdict, message string) {
	w.t.Helper()
	provider := analysis.ProviderFunc(func(_ context.Context, q analysis.Query) (float64, error) { return w.answer(q) })
	var err error
	w.last, err = (&analysis.Gate{Providers: map[string]analysis.Provider{"p": provider}}).Check(w.t.Context(), w.req)
	if err != nil || w.last.Verdict != verdict || !strings.Contains(w.last.Message, message) {
		w.t.Fatalf("got %+v and the error %v, want the verdict %d with %q", w.last, err, verdict, message)
	}
	w.req.State, w.req.Now = w.last.State, w.req.Now.Add(w.last.RetryAfter)
}

func (w *watch) gives(value float64, err error) *watch {
	w.answer = func(analysis.Query) (float64, error) { return value, err }
	return w
}

func TestThresholdFailsOnlyOnBreachesInARow(t *testing.T) {
	w := begin(t, threshold)
	w.gives(0.5, nil).expect(rollout.Pass, "within bounds")
	w.gives(0.6, nil).expect(rollout.Wait, "0.6 is above 0.5 (1 of 2")
	w.gives(0.1, nil).expect(rollout.Pass, "")
	w.gives(0.6, nil).expect(rollout.Wait, "")
	w.answer = func(q analysis.Query) (float64, error) {
		if q.Cluster == "eu" {
			return 0, errors.New("no data")
		}
		return 0.7, nil
	}
	w.expect(rollout.Fail, "in us, 0.7")
}

func TestWhatIsNoNumberHoldsAndInTheEndFails(t *testing.T) {
	for _, spec := range []string{threshold, comparison} {
		w := begin(t, strings.Replace(spec, "{", "{maxWaitSeconds: 240, ", 1))
		w.gives(math.NaN(), nil).expect(rollout.Wait, "in eu, the query's result is NaN")
		w.gives(math.Inf(-1), nil).expect(rollout.Wait, "-Inf")
		w.req.Now = w.req.Now.Add(time.Hour) // The controller was down.
		w.gives(0, errors.New("connection refused")).expect(rollout.Wait, "connection refused")
		w.expect(rollout.Fail, "no verdict for 4m0s")
	}
}

func TestComparisonNeedsTrafficAndCountsEachMinuteOnce(t *testing.T) {
	w := begin(t, comparison)
	w.answer = func(q analysis.Query) (float64, error) {
		return map[string]float64{"all": q.Window.Minutes() * 100}[q.Text], nil
	}
	w.expect(rollout.Wait, "200 of the 1000 events")
	stored := w.req.State
	w.expect(rollout.Wait, "400 of")
	w.req.State = stored // That answer was lost.
	w.expect(rollout.Wait, "600 of")
	w.expect(rollout.Wait, "800 of")
	w.expect(rollout.Pass, "0 of 0 bad events")

	w.req.Status.Attempt = &rollout.Attempt{Phase: rollout.Promoting}
	w.gives(0, errors.New("down")).expect(rollout.Pass, "ended with the last step")
}

func TestOneBadClusterAmongThousandsIsCaughtWithASmallState(t *testing.T) {
	w := begin(t, comparison)
	for i := range 3000 {
		w.req.Pods = append(w.req.Pods, podsIn(fmt.Sprint(strings.Repeat("c", 240), i)))
	}
	w.answer = func(q analysis.Query) (float64, error) {
		switch {
		case q.Text == "all":
			return 1e6, nil
		case q.Cluster == "us" && q.Pods[0] == "canary":
			return 2.1234567e2, nil
		}
		return 1.1234567e2, nil
	}
	w.expect(rollout.Pass, "")
	w.expect(rollout.Fail, "in us")
	if size := len(w.last.State); size > 16<<10 {
		t.Errorf("the state has %d bytes", size)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	prometheus, _ := analysis.NewPrometheus(api.Config{Address: "http://prometheus.invalid"}) // It is not contacted.
	gate := &analysis.Gate{Providers: map[string]analysis.Provider{"p": prometheus}}
	for spec, want := range map[string]string{
		`{provider: p, threshold: {query: q, maximum: 1}}`:              `unknown field "threshold.maximum"`,
		`{provider: p, threshold: {query: q}}`:                          "args.threshold: Required",
		`{provider: p}`:                                                 "exactly one",
		`{provider: other, threshold: {query: q, max: 1}}`:              "args.provider: Unsupported",
		`{provider: p, comparison: {bad: q}}`:                           "args.comparison.all: Required",
		`{provider: p, threshold: {max: 1, query: 'up{pod=~"$pods"}'}}`: "$pods is in quotes",
		`{provider: p, threshold: {max: 1, query: 'up{pod=~$pod}'}}`:    "$pod is none of",
	} {
		if errs := gate.ValidateArgs(args(spec), field.NewPath("args")); len(errs) != 1 || !strings.Contains(errs[0].Error(), want) {
			t.Errorf("%s gave %v, want %q", spec, errs, want)
		}
	}
}

func TestPrometheusQuotesNamesAndTakesOneSeries(t *testing.T) {
	var asked, result string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = r.FormValue("query")
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "vector", "result": [%s]}}`, result)
	}))
	defer server.Close()
	prometheus, err := analysis.NewPrometheus(api.Config{Address: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	q := analysis.Query{Text: `f(x{c=$cluster, pod=~$pods, pod!~$stablePods}[$window], "$1")`, Cluster: `e"} or $pods`, Pods: []string{"a.b", "c"}, Window: time.Minute}
	const series = `{"metric": {}, "value": [1, "7"]}`
	for _, tc := range [][2]string{{series, "7 <nil>"}, {"", "no data"}, {series + "," + series, "2 series"}} {
		result = tc[0]
		if got := fmt.Sprint(prometheus.Query(t.Context(), q)); !strings.Contains(got, tc[1]) {
			t.Errorf("got %s, want %s", got, tc[1])
		}
	}
	if want := `f(x{c="e\"} or $pods", pod=~"a\\.b|c", pod!~"a^"}[60s], "$1")`; asked != want {
		t.Errorf("the query is %s, want %s", asked, want)
	}
}

// Jobs, CronJobs and custom kinds have no pods that an analysis measures.
func TestAHealthyFleetWithNoPodsToMeasureSaysSoAndRunsOutOfTime(t *testing.T) {
	w := begin(t, `{provider: p, maxWaitSeconds: 120, threshold: {query: q, max: 0.5}}`)
	w.req.Pods, w.req.Status.Health = nil, workload.Healthy
	w.expect(rollout.Wait, "updates no pod of a Deployment")
	w.expect(rollout.Fail, "no verdict for 2m0s")
}
