//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// noPolling leaves the operator with nothing but its watches.
var noPolling = []string{"--poll-interval=1h", "--unwatched-poll-interval=1h", "--resync-interval=1h"}

func TestRolloutNeedsNoPolling(t *testing.T) {
	t.Parallel()
	s := startScenario(t, newNamespace(), noPolling...)
	s.spec.Steps = []rollout.Step{{Replicas: intstr.FromString("10%")}, gate("50%")}
	s.deliver()

	s.release(v2, fiftyPercent)
	s.awaitStep(2, rollout.ReasonAwaitingApproval)
	s.expectPods(census{v1: shares.minus(fiftyPercent), v2: fiftyPercent})
	s.approve(s.everything())
	s.awaitReady()
	s.expectPods(census{v2: shares})
	s.expectNoCanary()

	s.allowDowntime()
	s.delete()
	s.awaitFinalized()
	s.awaitNothingLeft()
}

func TestPoolSetNeedsNoPolling(t *testing.T) {
	t.Parallel()
	s := newPoolScenario(t, "Deployment", noPolling...)
	s.create(`{replicas: 2, pools: [{name: north}, {name: south}]}`)

	s.kubectl("scale", "deployment/"+s.row("north").Workload, "--replicas=0")
	s.eventually("the repair", func() error {
		if n := s.kubectl("get", "deployment/"+s.row("north").Workload, "--output=jsonpath={.spec.replicas}"); n != "1" {
			return fmt.Errorf("north has %s replicas", n)
		}
		return nil
	})
	s.awaitPods(v1, byPool{"north": 1, "south": 1})
}

// Not parallel: other scenarios would be in the figure.
func TestReadyPodIsNoticedWithoutPolling(t *testing.T) {
	s := startScenario(t, newNamespace(), noPolling...)
	s.shares = counts{eu: 1, us: 1, ap: 1}
	s.apply()
	s.awaitReady()
	var pods corev1.PodList
	must(t, eu.cluster().List(t.Context(), &pods, client.InNamespace(s.key.Namespace)))

	// setReady returns how long the Application's status took to follow. That
	// includes the member's ReplicaSet and Deployment controllers.
	setReady := func(ready corev1.ConditionStatus, available int32) time.Duration {
		patch := `{"status": {"conditions": [{"type": "Ready", "status": "` + string(ready) + `"}]}}`
		start := time.Now()
		must(t, eu.cluster().Status().Patch(t.Context(), &pods.Items[0], client.RawPatch(types.StrategicMergePatchType, []byte(patch))))
		s.awaitStatus("the pod to be counted", func(status rollout.Status) bool { return status.AvailableReplicas == available })
		return time.Since(start).Round(time.Millisecond)
	}
	delays := make([]time.Duration, 11)
	for i := range delays {
		setReady(corev1.ConditionFalse, 2)
		delays[i] = setReady(corev1.ConditionTrue, 3)
	}
	slices.Sort(delays)
	t.Logf("from a ready pod to the status on the hub: median %v, longest %v", delays[len(delays)/2], delays[len(delays)-1])
}

func TestSettledOperatorOnlyWatches(t *testing.T) {
	t.Parallel()
	s := newSecretScenario(t)
	s.setObjects(service("web"))
	s.deliver()
	s.expectOnlyWatches()
	s.expectEqual("settled owners", 1.0, s.metric("convoy_owners", `phase="Settled"`))
	s.expectEqual("updated pods", 20.0, s.metric("convoy_progress_units", `state="updated"`))
}

// Not parallel: a Release's status is written when another scenario's Clusters change.
func TestSettledReleaseOnlyWatches(t *testing.T) {
	s := newReleaseScenario(t)
	s.charts.publishTemplate("1.0.0", v1, wholeChart+tokenAndItsReader)
	s.addCluster(eu, schedule.ClusterSpec{})
	rel := s.newRelease("", 1)
	rel.Spec.Rollout.Versioned = []rollout.OverrideTarget{{Kind: "Secret", Name: "token"}}
	must(t, hub.Create(t.Context(), rel))
	s.awaitReadyIn(eu)
	s.expectOnlyWatches()

	must(t, hub.Delete(t.Context(), rel))
	s.awaitNothingLeft()
}

const tokenAndItsReader = `
---
{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {token: abc}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reader}
spec:
  replicas: 1
  selector: {matchLabels: {app: reader}}
  template:
    metadata:
      labels: {app: reader}
    spec:
      containers: [{name: main, image: {{ .Values.image | quote }}, envFrom: [{secretRef: {name: token}}]}]
`

// expectOnlyWatches asserts that, once settled, further passes make no request.
func (s *scenario) expectOnlyWatches() {
	s.t.Helper()
	s.expectQuiet()

	const metric = "convoy_requests_total"
	watches := func() float64 { return s.metric(metric, `method="WATCH"`) }
	others := func() float64 { return s.metric(metric, `method="GET"`) + s.writes() }
	before := others()
	if before == 0 || watches() == 0 {
		s.t.Fatalf("delivery counted %v watches and %v other requests, so the counts can show nothing", watches(), before)
	}
	s.awaitPasses()
	s.awaitPasses()
	s.expectEqual("requests of settled passes", 0.0, others()-before)
}

func TestMemberThatIsDownAtStartHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	// Until it is served, a listener takes connections and never answers, which is
	// worse than refusing them.
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	silent := rest.CopyConfig(credentials[us])
	silent.Host = "https://" + listener.Addr().String()
	file := writeKubeconfig(t, map[string]*rest.Config{"eu": credentials[eu], "us": silent, "ap": credentials[ap]})

	s := startScenario(t, newNamespace(), "--members="+file)
	start := time.Now()
	s.apply()
	s.awaitPods(census{v1: shares}, eu, ap)
	t.Logf("the other members had their pods after %v", time.Since(start).Round(time.Second))
	s.awaitRow(us, rollout.ReasonUnreachable)

	go forward(listener, credentials[us].Host[len("https://"):])
	s.awaitReady()
	s.expectPods(census{v1: shares})
}

// forward joins each connection to addr, until the listener is closed.
func forward(listener net.Listener, addr string) {
	pipe := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from) // Either end may hang up.
	}
	for {
		in, err := listener.Accept()
		if err != nil {
			return
		}
		out, err := net.Dial("tcp4", addr)
		if err != nil {
			in.Close()
			continue
		}
		go pipe(in, out)
		go pipe(out, in)
	}
}
