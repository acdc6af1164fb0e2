package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/controllerruntime"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/schedule"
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
	probeInterval   time.Duration

	profileNamespace, profileVersion, providerFile string
}

func (s *memberSettings) addFlags(flags *flag.FlagSet) {
	flags.StringVar(&s.kubeconfig, "members", "", "a kubeconfig `file` with one context for each member cluster")
	flags.StringVar(&s.secretNamespace, "member-secrets", "", "instead of --members, a `namespace` of the hub with one Secret for each member cluster")
	flags.TextVar(&s.secretFormat, "member-secret-format", clientgo.FormatKubeconfig, "the `format` of those Secrets: kubeconfig, cluster-api, argo-cd or address")
	flags.StringVar(&s.profileNamespace, "clusterprofiles", "", "let Releases choose among the ClusterProfiles in this `namespace` of the hub, in place of Clusters")
	flags.StringVar(&s.profileVersion, "clusterprofile-version", "v1alpha2", "the `version` to read them in: v1alpha1 or v1alpha2")
	flags.StringVar(&s.providerFile, "clusterprofile-provider-file", "", "instead of --members, a `file` of credential plugins for the profiles' access providers")
	flags.DurationVar(&s.probeInterval, "probe-interval", 0, "how often to probe each Cluster's member, for failover (default never)")
	flags.DurationVar(&s.patience, "member-patience", time.Second, "how long a member may leave a request unanswered before it is probed; 0 waits for the timeout")
	// The workers bound the requests in flight. A rate limit would queue an abort's behind the others'.
	flags.Float64Var(&s.qps, "member-qps", -1, "how many `requests` a second each member may get; a negative value sets no limit")
}

func (s memberSettings) validate() error {
	sources := slices.DeleteFunc([]string{s.kubeconfig, s.secretNamespace, s.providerFile}, func(value string) bool { return value == "" })
	switch {
	case len(sources) != 1:
		return errors.New("give exactly one of --members and --member-secrets, or else --clusterprofile-provider-file")
	case s.providerFile != "" && s.profileNamespace == "":
		return errors.New("--clusterprofile-provider-file needs --clusterprofiles")
	case s.profileNamespace != "" && s.profileVersion != "v1alpha1" && s.profileVersion != "v1alpha2":
		return errors.New("--clusterprofile-version must be v1alpha1 or v1alpha2")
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
	if s.providerFile != "" {
		providers, err := clientgo.ReadAccessProviders(s.providerFile)
		if err != nil {
			return nil, fmt.Errorf("reading --clusterprofile-provider-file: %w", err)
		}
		return &clientgo.Profiles{Client: controllerruntime.NewClient(cached, live), Namespace: s.profileNamespace, Version: s.profileVersion, Providers: providers}, nil
	}
	source, err := clientgo.Kubeconfig(s.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("reading --members: %w", err)
	}
	return source, nil
}

// profile returns an empty ClusterProfile.
func (s memberSettings) profile() *unstructured.Unstructured {
	profile := &unstructured.Unstructured{}
	profile.SetGroupVersionKind(clientgo.ProfileKind(s.profileVersion))
	return profile
}

// profileChanges passes over heartbeats, such as the times of properties. Each would wake
// every resource. A new address is found by the next pass.
func (memberSettings) profileChanges() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, _ := schedule.ClusterFromProfile(e.ObjectOld.(*unstructured.Unstructured))
		after, err := schedule.ClusterFromProfile(e.ObjectNew.(*unstructured.Unstructured))
		return err != nil || e.ObjectNew.GetDeletionTimestamp() != nil || !reflect.DeepEqual(before, after)
	}}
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
