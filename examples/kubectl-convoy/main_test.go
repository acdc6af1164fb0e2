package main

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
	"github.com/kubeconvoy/convoy/rollout"
)

const (
	waiting = `{observedGeneration: 1, attempt: {id: a-1, revision: web-2, phase: Stepping, step: 2, approval: a-1/2},
	  conditions: [{type: Ready, status: "False", reason: AwaitingApproval, message: step 2 of 3, observedGeneration: 1}],
	  clusters: [{name: eu, replicas: 4, updatedReplicas: 1, availableReplicas: 4}],
	  history: [{id: a-0, revision: web-1, startTime: "2026-01-01T00:00:00Z", endTime: "2026-01-01T00:05:00Z", ending: Completed, approvals: [{step: 1, by: lead}]}]}`
	aborted = `{attempt: {id: a-1, revision: web-2, phase: Aborted},
	  conditions: [{type: Stalled, status: "True", reason: Aborted, observedGeneration: 1}]}`
	ready = `{conditions: [{type: Ready, status: "True", reason: Complete, observedGeneration: 1}]}`
)

func TestCommands(t *testing.T) {
	for _, tc := range []struct {
		status, args string
		annotations  map[string]string
		code         int
		output       string
		sent         rollout.Commands
	}{
		{status: waiting, args: "status shop/web", code: exitWorking, output: "eu  █░░░  1 of 4 updated"},
		{status: waiting, args: "status shop/web --watch --timeout=1ms", code: exitWorking, output: "step 2 of 3"},
		{status: ready, args: "status shops.example.com web -w", output: "Complete"},
		{status: strings.Replace(ready, "observedGeneration: 1", "observedGeneration: 0", 1), args: "status shop/web", code: exitWorking},
		{status: aborted, args: "status shop/web", code: exitStalled},
		{status: aborted, annotations: map[string]string{rollout.RetryAnnotation: "a-1"}, args: "status shop/web", code: exitWorking, sent: rollout.Commands{Retry: "a-1"}},
		{status: waiting, args: "history shop/web", output: "5m0s  Completed  step 1 by lead"},
		{status: waiting, args: "approve shop/web", sent: rollout.Commands{Approve: "a-1/2"}},
		{status: waiting, args: "approve shop/web --step=1", code: exitError, output: "not at step 1"},
		{status: "{rollout: " + waiting + "}", args: "promote shop/web", sent: rollout.Commands{Approve: "a-1/all"}},
		{status: "{a: {b: " + waiting + "}}", args: "abort shop/web --status-path=.status.a.b", sent: rollout.Commands{Abort: "a-1"}},
		{status: waiting, args: "retry shop/web", sent: rollout.Commands{Retry: "a-1"}},
		{status: ready, args: "abort shop/web", code: exitError, output: "no rollout is under way"},
		{status: ready, args: "status shop/web --status-path=status.other", code: exitError, output: "nothing at status.other"},
		{status: ready, args: "status shop/web -n other", code: exitError, output: "not found"},
		{status: ready, args: "undo shop/web", code: exitUsage},
	} {
		t.Run(tc.args, func(t *testing.T) {
			hub, shop := sim.New().Hub(), &unstructured.Unstructured{}
			shop.SetGroupVersionKind(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Shop"})
			shop.SetNamespace("default")
			shop.SetName("web")
			hub.InstallKind(shop.GroupVersionKind(), true)
			status, err := yaml.YAMLToJSON([]byte("status: " + tc.status))
			must(t, err)
			shop.SetAnnotations(tc.annotations)
			must(t, hub.Create(t.Context(), shop, backend.CreateOptions{}))
			must(t, hub.Patch(t.Context(), shop, types.MergePatchType, status, backend.PatchOptions{Status: true}))
			server := httptest.NewServer(simhttp.Handler(hub))
			defer server.Close()
			kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
			must(t, os.WriteFile(kubeconfig, nil, 0o600))

			var out bytes.Buffer
			code := run(t.Context(), append(strings.Fields(tc.args), "--kubeconfig", kubeconfig, "--server", server.URL), &out, &out)
			must(t, hub.Get(t.Context(), types.NamespacedName{Namespace: "default", Name: "web"}, shop, backend.GetOptions{}))
			if sent := rollout.CommandsFrom(shop.GetAnnotations()); code != tc.code || sent != tc.sent || !strings.Contains(out.String(), tc.output) {
				t.Errorf("it sent %+v, and ended with %d after:\n%s", sent, code, &out)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
