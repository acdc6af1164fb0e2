//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/internal/testbed"
	"github.com/kubeconvoy/convoy/rollout"
)

const failingImage = "web:errors"

// prometheus is a real one. It scrapes counters that this process keeps for the
// pods of a namespace, since those run nothing.
type prometheus struct {
	*testbed.Process
	t            *testing.T
	dir, address string
}

func startPrometheus(t *testing.T, namespace string) *prometheus {
	exporter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, m := range members {
			var pods corev1.PodList
			if err := m.cluster().List(r.Context(), &pods, client.InNamespace(namespace)); err != nil {
				return
			}
			for _, pod := range pods.Items {
				requests, errorRate := 200*time.Since(pod.CreationTimestamp.Time).Seconds(), 0.01
				if pod.Spec.Containers[0].Image == failingImage {
					errorRate = 0.3
				}
				const series = "http_requests_total{cluster=%q,namespace=%q,pod=%q,code=%q} %f\n"
				fmt.Fprintf(w, series, m, namespace, pod.Name, "200", requests*(1-errorRate))
				fmt.Fprintf(w, series, m, namespace, pod.Name, "500", requests*errorRate)
			}
		}
	}))
	t.Cleanup(exporter.Close)
	addrs, err := testbed.FreeAddrs(1)
	must(t, err)
	p := &prometheus{t: t, dir: t.TempDir(), address: addrs[0].String()}
	config := fmt.Sprintf("scrape_configs: [{job_name: pods, scrape_interval: 500ms, static_configs: [{targets: [%q]}]}]", exporter.Listener.Addr())
	must(t, os.WriteFile(filepath.Join(p.dir, "config.yaml"), []byte(config), 0o600))
	p.start()
	t.Cleanup(func() { p.Kill() })
	return p
}

func (p *prometheus) start() {
	var err error
	p.Process, err = testbed.StartProcess(filepath.Join(p.dir, "log"), os.Getenv("CONVOY_PROMETHEUS"),
		"--config.file="+filepath.Join(p.dir, "config.yaml"), "--storage.tsdb.path="+p.dir, "--web.listen-address="+p.address)
	must(p.t, err)
}

// sampleCheck returns the comparison of samples/analysis.yaml, made quick.
func (s *scenario) sampleCheck() rollout.Check {
	data, err := os.ReadFile("../samples/analysis.yaml")
	must(s.t, err)
	var app v1alpha1.Application
	must(s.t, yaml.Unmarshal([]byte(strings.Replace(string(data), "maxWaitSeconds: 1800", "intervalSeconds: 3", 1)), &app))
	return app.Spec.Steps[0].Checks[0]
}

// build compiles one of the other examples.
func build(t *testing.T, name string) string {
	binary := filepath.Join(t.TempDir(), name)
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../"+name).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, out)
	}
	return binary
}

// expectRun runs a program, and expects an exit status and some text in its output.
func (s *scenario) expectRun(code int, text string, program string, args ...string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(s.t, err)
	}
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), text) {
		s.t.Fatalf("%v ended with %d, want %d and %q in:\n%s", args, cmd.ProcessState.ExitCode(), code, text, out)
	}
}

func TestPrometheusJudgesAReleaseThatThePlugInSteers(t *testing.T) {
	plugIn := build(t, "kubectl-convoy")
	t.Parallel()
	namespace := newNamespace()
	metrics := startPrometheus(t, namespace)
	s := startScenario(t, namespace, "--prometheus-address=http://"+metrics.address)
	hubFile := writeKubeconfig(t, map[string]*rest.Config{"hub": hub.Config()})
	convoy := func(code int, text string, args ...string) {
		t.Helper()
		s.expectRun(code, text, plugIn, slices.Concat(args, []string{"application/web", "--kubeconfig", hubFile, "--context=hub", "-n", namespace})...)
	}
	watch := []string{"status", "--watch", "--timeout=" + patience.String()}
	s.spec.Steps = []rollout.Step{gate("10%"), gate("50%")}
	s.spec.Steps[0].Checks = []rollout.Check{s.sampleCheck()}
	s.deliver()

	t.Log("Pods that are Ready, and fail requests, are taken back.")
	s.release(failingImage, tenPercent)
	convoy(4, "failed check errors", watch...)
	s.awaitPods(census{v1: shares})

	t.Log("While Prometheus is down, not even an approval lets the step pass.")
	metrics.Kill()
	s.release(v2, tenPercent)
	s.awaitStep(1, rollout.ReasonAwaitingGate)
	convoy(0, "approved step 1", "approve")
	s.awaitStatus("the cause", func(status rollout.Status) bool {
		return len(status.Checks) == 1 && strings.Contains(status.Checks[0].Message, "connection refused")
	})
	convoy(3, "step 1 of 2: waiting for check errors", "status")

	t.Log("A good release passes.")
	s.allow(fiftyPercent)
	metrics.start()
	s.awaitStep(2, rollout.ReasonAwaitingApproval)
	s.allow(s.everything())
	convoy(0, "promoting", "promote")
	convoy(0, "Complete", watch...)
	s.awaitPods(census{v2: shares})
	convoy(0, "step 1 by admin, all by admin", "history")
}

func TestPlanShowsWhatAnEditWouldChangeInTheLiveFleet(t *testing.T) {
	plan := build(t, "plan")
	t.Parallel()
	s := newScenario(t)
	s.deliver()
	contexts := map[string]*rest.Config{}
	for _, m := range members {
		contexts[m.String()] = credentials[m]
	}
	app, file := s.application(), filepath.Join(t.TempDir(), "web.yaml")
	data, err := yaml.Marshal(map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Application", "metadata": s.meta(), "spec": app.Spec})
	must(t, err)
	args := []string{file, operatorCommand[1], "--members=" + writeKubeconfig(t, contexts)}
	before := s.versions(members[:]...)

	must(t, os.WriteFile(file, data, 0o600))
	s.expectRun(0, "In ap, eu, us, nothing changes.", plan, args...)
	must(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(data), v1, v2)), 0o600))
	restarts := shares[eu] + shares[us] + shares[ap]
	s.expectRun(0, fmt.Sprintf("In ap, eu, us, %d pods restart:\n  Updated Deployment web\n    spec.template.spec.containers[0].image: %q -> %q\n", restarts, v1, v2), plan, args...)
	s.expectEqual("the objects' versions", before, s.versions(members[:]...))
}
