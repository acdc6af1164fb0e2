package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeconvoy/convoy/backend"
)

// Leader election has a Role of its own, since other namespaces hold the leases of
// the control plane.
//
// +kubebuilder:rbac:namespace=default,groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:namespace=default,groups="",resources=events,verbs=create;patch

// defaultWorkers keeps a pass that waits for a slow member from holding up other resources.
const defaultWorkers = 8

// settings are the flags. controller-runtime adds --kubeconfig, for the hub.
type settings struct {
	members               memberSettings
	namespace             string
	shard                 backend.Shard
	workers               int
	leaderElect           bool
	leaseNamespace        string
	metricsAddr           string
	pprofAddr             string
	prometheusAddress     string
	repositories          []string
	operations            operationSettings
	staticPods            staticPodSettings
	options               backend.Options
	unwatchedPollInterval time.Duration
}

// operationSettings are the flags for ClusterOperations.
type operationSettings struct {
	queueNamespace string
	allowShell     bool
}

func (s *settings) addFlags(flags *flag.FlagSet) {
	s.members.addFlags(flags)
	flags.StringVar(&s.namespace, "namespace", "", "serve one namespace of the hub (default all)")
	flags.TextVar(&s.shard, "shard", backend.Shard{}, "serve only the resources of shard `i/N`, where i counts from 0")
	flags.BoolVar(&s.leaderElect, "leader-elect", false, "act only while holding the shard's lease, so that other copies can stand by")
	flags.StringVar(&s.leaseNamespace, "leader-election-namespace", "default", "keep the leases in this `namespace` of the hub")
	flags.StringVar(&s.metricsAddr, "metrics-bind-address", "", "serve metrics at this `address`, such as 127.0.0.1:8080 (default none)")
	flags.StringVar(&s.pprofAddr, "pprof-bind-address", "", "serve profiles at this `address`, such as 127.0.0.1:6060 (default none)")
	flags.StringVar(&s.prometheusAddress, "prometheus-address", "", "let analyses ask the Prometheus at this `URL` (default none)")
	flags.Func("chart-repository", "let Releases use the chart repository at this `URL`; may be repeated (default none)", func(url string) error {
		s.repositories = append(s.repositories, url)
		return nil
	})
	flags.StringVar(&s.operations.queueNamespace, "queue-namespace", "default", "keep the queues of ClusterOperations in this `namespace` of the hub")
	flags.BoolVar(&s.operations.allowShell, "allow-shell", false, "let ClusterOperations have shell and command steps")
	s.staticPods.addFlags(flags)
	flags.IntVar(&s.workers, "workers", defaultWorkers, "how many `passes` each controller may have in flight")
	flags.IntVar(&s.options.Concurrency, "concurrency", 64, "how many `calls` one pass may have in flight")
	flags.DurationVar(&s.options.PollInterval, "poll-interval", 30*time.Second, "how often a waiting resource looks again if no watch wakes it")
	flags.DurationVar(&s.unwatchedPollInterval, "unwatched-poll-interval", 2*time.Second, "how often a ClusterOperation or StaticPodSet looks again while no watch reports what it waits for")
	flags.DurationVar(&s.options.ResyncInterval, "resync-interval", time.Minute, "how often to look again once all is settled")
}

func (s settings) validate() error {
	errs := []error{
		s.members.validate(),
		s.staticPods.validate(),
		validateNamespace("--queue-namespace", s.operations.queueNamespace),
		validateNamespace("--leader-election-namespace", s.leaseNamespace),
	}
	if s.namespace != "" {
		errs = append(errs, validateNamespace("--namespace", s.namespace))
	}
	if namespace := s.members.profileNamespace; namespace != "" {
		errs = append(errs, validateNamespace("--clusterprofiles", namespace))
	}
	if s.workers < 1 {
		errs = append(errs, errors.New("--workers must be at least 1"))
	}
	if s.options.Concurrency < 1 {
		errs = append(errs, errors.New("--concurrency must be at least 1"))
	}
	return errors.Join(errs...)
}

func validateNamespace(flagName, value string) error {
	if len(validation.IsDNS1123Label(value)) > 0 {
		return fmt.Errorf("%s: %q is not the name of a namespace", flagName, value)
	}
	return nil
}

func (s settings) managerOptions() ctrl.Options {
	opts := ctrl.Options{
		// "0" turns the server off. Left empty, it would listen on every interface.
		Metrics:          metricsserver.Options{BindAddress: cmp.Or(s.metricsAddr, "0")},
		Controller:       config.Controller{MaxConcurrentReconciles: s.workers},
		PprofBindAddress: s.pprofAddr,

		LeaderElection:          s.leaderElect,
		LeaderElectionNamespace: s.leaseNamespace,
		LeaderElectionID:        s.leaseName(),
		// The process ends with the manager, so a standby need not wait out the lease.
		LeaderElectionReleaseOnCancel: true,
	}
	if s.namespace != "" {
		opts.Cache.DefaultNamespaces = map[string]cache.Config{s.namespace: {}}
	}
	opts.Cache.ByObject = map[client.Object]cache.ByObject{}
	if namespace := s.members.secretNamespace; namespace != "" {
		opts.Cache.ByObject[&corev1.Secret{}] = cache.ByObject{Namespaces: map[string]cache.Config{namespace: {}}}
	}
	if namespace := s.members.profileNamespace; namespace != "" {
		opts.Cache.ByObject[s.members.profile()] = cache.ByObject{Namespaces: map[string]cache.Config{namespace: {}}}
		opts.Client.Cache = &client.CacheOptions{Unstructured: true}
	}
	return opts
}

// leaseName is the same for two operators only if they serve the same resources.
func (s settings) leaseName() string {
	name := fmt.Sprintf("convoy-operator-%d-of-%d", s.shard.Index, max(s.shard.Count, 1))
	if s.namespace != "" {
		name += "." + s.namespace
	}
	return name
}
