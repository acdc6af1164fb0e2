package main

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/backend/sim/simhttp"
	"github.com/kubeconvoy/convoy/examples/operator/crds"
)

const (
	hubName = "hub"
	// controllerPause is the least time between two runs of a cluster's controllers.
	controllerPause = 100 * time.Millisecond
	// speedUp is how much faster the clusters' clocks run. A simulated pod takes seconds to
	// start, which would hide the operator's part of a wait.
	speedUp = 30
	// historyKept bounds the clusters' memory. It is longer than the minute between bookmarks,
	// so that a watch can always resume.
	historyKept = 75 * time.Second
)

// A fleet is a hub and its members. One server has them all, each under a path of its own.
// The operator still opens a connection to each, with TLS and HTTP/2.
type fleet struct {
	server  *httptest.Server
	hub     backend.ClusterClient
	members []string

	reads, writes atomic.Int64
	// webhookHangs keeps the first member from answering writes of Deployments.
	webhookHangs atomic.Bool
}

func serveFleet(ctx context.Context, size int) (*fleet, error) {
	f := &fleet{}
	for i := range size {
		f.members = append(f.members, fmt.Sprintf("cluster-%04d", i))
	}
	// The clusters of one world take turns, which real ones do not. So each has its own.
	var worlds []*sim.World
	mux := http.NewServeMux()
	for _, name := range append([]string{hubName}, f.members...) {
		w := sim.New()
		worlds = append(worlds, w)
		mux.Handle("/"+name+"/", http.StripPrefix("/"+name, f.observed(name, simhttp.Handler(w.Hub()))))
	}
	f.hub = worlds[0].Hub().Admin()
	if err := installCRDs(ctx, f.hub); err != nil {
		return nil, fmt.Errorf("installing the CRDs: %w", err)
	}
	go runControllers(ctx, worlds)
	go runCompactor(ctx, worlds)

	f.server = httptest.NewUnstartedServer(mux)
	f.server.EnableHTTP2 = true
	f.server.Config.ErrorLog = log.New(io.Discard, "", 0) // A killed operator breaks every connection.
	f.server.StartTLS()
	return f, nil
}

// runControllers goes round the clusters. On a busy machine a round takes longer and finds
// more to do in each, which leaves more of the processors to the operator.
func runControllers(ctx context.Context, worlds []*sim.World) {
	for last := time.Now(); ctx.Err() == nil; time.Sleep(controllerPause) {
		elapsed := time.Since(last)
		last = time.Now()
		for _, w := range worlds {
			w.Advance(speedUp * elapsed)
			w.ResetCalls()
		}
	}
}

func runCompactor(ctx context.Context, worlds []*sim.World) {
	for ; ctx.Err() == nil; time.Sleep(historyKept / 10) {
		for _, w := range worlds {
			w.Hub().Compact(speedUp * historyKept)
		}
	}
}

func (f *fleet) observed(name string, api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			f.reads.Add(1)
			api.ServeHTTP(w, r)
			return
		}
		f.writes.Add(1)
		if f.webhookHangs.Load() && name == f.members[0] && strings.Contains(r.URL.Path, "/deployments") {
			<-r.Context().Done()
			return
		}
		api.ServeHTTP(w, r)
	})
}

func (f *fleet) configs(names ...string) map[string]*rest.Config {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.server.Certificate().Raw})
	configs := map[string]*rest.Config{}
	for _, name := range names {
		configs[name] = &rest.Config{Host: f.server.URL + "/" + name, TLSClientConfig: rest.TLSClientConfig{CAData: authority}}
	}
	return configs
}

func installCRDs(ctx context.Context, hub backend.ClusterClient) error {
	files, err := fs.Glob(crds.FS, "*.yaml")
	if err != nil {
		return err
	}
	for _, file := range files {
		data, err := fs.ReadFile(crds.FS, file)
		if err != nil {
			return err
		}
		var crd unstructured.Unstructured
		if err := yaml.Unmarshal(data, &crd); err != nil {
			return err
		}
		if err := hub.Create(ctx, &crd, backend.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
