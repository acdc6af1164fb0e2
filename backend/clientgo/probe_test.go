package clientgo_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
)

func TestProbeTellsUnhealthyFromUnreachable(t *testing.T) {
	const closed = 0
	for code, want := range map[int]struct {
		text        string
		unreachable bool
	}{
		http.StatusOK:                  {},
		http.StatusForbidden:           {},
		http.StatusInternalServerError: {text: "not ready; etcd failed"},
		http.StatusUnauthorized:        {"Unauthorized", true},
		http.StatusBadGateway:          {"Bad Gateway", true},
		closed:                         {"refused", true},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(code)
			fmt.Fprint(w, "[+]ping ok\n[-]etcd failed\n")
		}))
		t.Cleanup(server.Close)
		if code == closed {
			server.Close()
		}
		fleet := &clientgo.Fleet{Source: clientgo.SourceFunc(func(context.Context, backend.ClusterRef) (clientgo.Access, error) {
			return clientgo.Access{Config: &rest.Config{Host: server.URL}}, nil
		})}
		err := fleet.Probe(t.Context(), ref("", "eu"))
		fleet.Close()
		if (err == nil) != (want.text == "") || !strings.Contains(fmt.Sprint(err), want.text) || backend.IsUnreachable(err) != want.unreachable {
			t.Errorf("for the code %d the error is %v, want %+v", code, err, want)
		}
	}
}
