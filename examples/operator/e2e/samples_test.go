//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Not parallel: this operator serves every namespace, as it does by default.
func TestSamplesBecomeReadyAfterOneApply(t *testing.T) {
	const samples = "../samples"
	if files, err := filepath.Glob(samples + "/*.yaml"); err != nil || len(files) == 0 {
		t.Fatalf("found the samples %q, error %v", files, err)
	}
	unused := httptest.NewServer(http.NotFoundHandler()) // A first delivery has no analysis.
	defer unused.Close()
	startOperator(t, "--prometheus-address="+unused.URL)
	timeout := "--timeout=" + patience.String()
	kubectl := func(args ...string) string {
		t.Helper()
		out, err := hub.Kubectl(t.Context(), args...)
		must(t, err)
		return out
	}
	// All at once, so that two which claim the same object fail.
	applied := strings.Fields(kubectl("apply", "--output=name", "--filename="+samples))
	// Clusters and ConfigMaps are only descriptions, and have no status.
	applied = slices.DeleteFunc(applied, func(name string) bool {
		return strings.HasPrefix(name, "cluster.") || strings.HasPrefix(name, "configmap/")
	})
	kubectl(append([]string{"wait", "--for=condition=Ready", timeout}, applied...)...)
	t.Log("\n" + kubectl("get", "--output=wide", "--filename="+samples))
	kubectl("delete", timeout, "--filename="+samples)
}
