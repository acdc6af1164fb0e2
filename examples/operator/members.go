package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=list;watch
// +kubebuilder:rbac:groups=examples.kubeconvoy.dev,resources=clusters,verbs=list;watch

// memberSettings are the flags that say how the members are reached.
type memberSettings struct {
	kubeconfig      string
	secretNamespace string
	secretFormat    clientgo.Format
	patience        time.Duration
	qps             float64
}

func (s *memberSettings) addFlags(flags *flag.FlagSet) {
	flags.StringVar(&s.kubeconfig, "members", "", "a kubeconfig `file` with one context for each member cluster")
	flags.StringVar(&s.secretNamespace, "member-secrets", "", "instead of --members, a `namespace` of the hub with one Secret for each member cluster")
	flags.TextVar(&s.secretFormat, "member-secret-format", clientgo.FormatKubeconfig, "the `format` of those Secrets: kubeconfig, cluster-api, argo-cd or address")
	flags.DurationVar(&s.patience, "member-patience", time.Second, "how long a member may leave a request unanswered before it is probed; 0 waits for the timeout")
	// The workers bound the requests in flight. A rate limit would queue an abort's behind the others'.
	flags.Float64Var(&s.qps, "member-qps", -1, "how many `requests` a second each member may get; a negative value sets no limit")
}

func (s memberSettings) validate() error {
	switch {
	case (s.kubeconfig == "") == (s.secretNamespace == ""):
		return errors.New("give exactly one of --members and --member-secrets")
	case s.secretNamespace != "":
		return validateNamespace("--member-secrets", s.secretNamespace)
	case s.secretFormat != clientgo.FormatKubeconfig:
		return errors.New("--member-secret-format needs --member-secrets")
	}
	return nil
}

// source takes a cached client, since every pass reads the Secret of each of its members.
func (s memberSettings) source(cached client.Client, live client.Reader) (clientgo.Source, error) {
	if s.secretNamespace != "" {
		return &clientgo.Secrets{Client: controllerruntime.NewClient(cached, live), Namespace: s.secretNamespace, Format: s.secretFormat}, nil
	}
	source, err := clientgo.Kubeconfig(s.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("reading --members: %w", err)
	}
	return source, nil
}

// mayUse reports whether a Secret can hold a member's credentials. Convoy's own, such as a
// chart's output, do not.
func (s memberSettings) mayUse(secret client.Object) bool {
	return secret.GetNamespace() == s.secretNamespace && secret.GetLabels()[backend.OwnerLabel] == ""
}

// markedGone takes a member for gone only on the word of its Cluster. Nothing that
// is merely missing counts, or one lost object would abandon running pods.
func markedGone(hub client.Reader) func(context.Context, backend.ClusterRef) bool {
	return func(ctx context.Context, ref backend.ClusterRef) bool {
		var cluster v1alpha1.Cluster
		return hub.Get(ctx, client.ObjectKey{Name: ref.Name}, &cluster) == nil && cluster.Spec.Gone
	}
}
