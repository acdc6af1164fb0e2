// The tutorial's operator rolls each WebApp out over its clusters.
package main

import (
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeconvoy/convoy/backend/clientgo"
)

func main() {
	members := flag.String("members", "members.yaml", "a kubeconfig with one context for each cluster")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(*members); err != nil {
		log.Fatal(err)
	}
}

func run(members string) error {
	source, err := clientgo.Kubeconfig(members)
	if err != nil {
		return err
	}
	fleet := &clientgo.Fleet{Source: source}
	defer fleet.Close()

	noMetrics := server.Options{BindAddress: "0"}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Scheme: newScheme(), Metrics: noMetrics})
	if err != nil {
		return err
	}
	if err := addController(mgr, fleet); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
