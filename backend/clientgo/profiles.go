package clientgo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/kubeconvoy/convoy/backend"
)

const execExtension = "client.authentication.k8s.io/exec"

// ProfileKind returns the kind ClusterProfile in a version: "v1alpha1", or by default "v1alpha2".
func ProfileKind(version string) schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: "multicluster.x-k8s.io", Version: cmp.Or(version, "v1alpha2"), Kind: "ClusterProfile"}
}

// Profiles is a [Source] that finds each cluster in the ClusterProfile of its name.
//
// A profile gives the address, and is as untrusted as a Secret: see [Allow]. It cannot add
// arguments or variables to a plugin. Whoever writes one still chooses the server that gets
// the plugin's credential. A missing profile makes its cluster unreachable, never gone.
type Profiles struct {
	// Client reads the profiles, as unstructured objects, one for each call. It may be a cache.
	Client backend.ClusterClient
	// Namespace holds the profiles, whose clusters every owner may then reach.
	// The default is the namespace of the owner who asks.
	Namespace string
	// Version is that of [ProfileKind].
	Version string
	// Providers get the credentials. The first that a profile offers is used.
	Providers []AccessProvider
	// Allow permits what is otherwise refused with [ErrNotAllowed].
	Allow Allow
}

// An AccessProvider is the credential plugin for the access providers of one name. It is trusted.
type AccessProvider struct {
	Name       string                  `json:"name"`
	ExecConfig clientcmdapi.ExecConfig `json:"execConfig"`
}

// ReadAccessProviders reads the file that ClusterProfile's consumers share, in JSON or YAML:
//
//	{"providers": [{"name": "token", "execConfig": {"apiVersion": "…", "command": "…"}}]}
func ReadAccessProviders(path string) ([]AccessProvider, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Providers []AccessProvider `json:"providers"`
	}
	if err := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), len(data)).Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading the providers in %s: %w", path, err)
	}
	if len(file.Providers) == 0 {
		return nil, fmt.Errorf("%s lists no providers", path)
	}
	for i, p := range file.Providers {
		if p.Name == "" || p.ExecConfig.Command == "" {
			return nil, fmt.Errorf("%s: providers[%d] needs a name and an execConfig.command", path, i)
		}
	}
	return file.Providers, nil
}

// An offer is one of a profile's access providers.
type offer struct {
	Name    string              `json:"name"`
	Cluster clientcmdv1.Cluster `json:"cluster"`
}

// Access reads the cluster's profile. The ID is its namespace. The version follows the
// access provider alone, so a new condition or property costs the cluster no connection.
func (p *Profiles) Access(ctx context.Context, ref backend.ClusterRef) (Access, error) {
	key := types.NamespacedName{Namespace: cmp.Or(p.Namespace, ref.Owner.Namespace), Name: ref.Name}
	access := Access{ID: key.Namespace}
	offers, err := p.offers(ctx, key)
	if err != nil {
		return access, err
	}
	for _, provider := range p.Providers {
		i := slices.IndexFunc(offers, func(o offer) bool { return o.Name == provider.Name })
		if i < 0 {
			continue
		}
		if access.Config, err = p.config(offers[i].Cluster, provider); err != nil {
			return Access{ID: key.Namespace}, fmt.Errorf("unusable ClusterProfile %s: %w", key, err)
		}
		data, err := json.Marshal(offers[i])
		access.Version = digest(map[string][]byte{"": data})
		return access, err
	}
	return access, fmt.Errorf("the ClusterProfile %s offers none of this program's access providers", key)
}

func (p *Profiles) offers(ctx context.Context, key types.NamespacedName) ([]offer, error) {
	switch {
	case p.Client == nil:
		return nil, errors.New("no Client to read ClusterProfiles with")
	case key.Namespace == "":
		return nil, errors.New("no namespace to read ClusterProfiles in: the owner has none, and none is set")
	case len(validation.IsDNS1123Subdomain(key.Name)) > 0:
		return nil, fmt.Errorf("no ClusterProfile can be named %q", key.Name)
	}
	profile := &unstructured.Unstructured{}
	profile.SetGroupVersionKind(ProfileKind(p.Version))
	switch err := p.Client.Get(ctx, key, profile, backend.GetOptions{}); {
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("there is no ClusterProfile %s", key)
	case err != nil:
		return nil, unreachable(fmt.Errorf("get ClusterProfile %s: %w", key, err)) // which keeps the client
	}

	var read struct {
		Status struct {
			AccessProviders []offer `json:"accessProviders"`
			// CredentialProviders is their older name, in v1alpha1.
			CredentialProviders []offer `json:"credentialProviders"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(profile.Object, &read); err != nil {
		return nil, fmt.Errorf("unusable ClusterProfile %s: %w", key, err)
	}
	return slices.Concat(read.Status.AccessProviders, read.Status.CredentialProviders), nil
}

func (p *Profiles) config(cluster clientcmdv1.Cluster, provider AccessProvider) (*rest.Config, error) {
	proxy, err := parseProxy(cluster.ProxyURL)
	if err != nil {
		return nil, err
	}
	cfg, err := p.Allow.vet(&rest.Config{
		Host: cluster.Server, Proxy: proxy, DisableCompression: cluster.DisableCompression,
		TLSClientConfig: rest.TLSClientConfig{
			Insecure: cluster.InsecureSkipTLSVerify, ServerName: cluster.TLSServerName,
			CAData: cluster.CertificateAuthorityData, CAFile: cluster.CertificateAuthority,
		},
	})
	if err != nil || !rest.IsConfigTransportTLS(*cfg) { // Plain HTTP is sent no credentials.
		return cfg, err
	}
	cfg.ExecProvider = provider.ExecConfig.DeepCopy()
	cfg.ExecProvider.InteractiveMode = clientcmdapi.NeverExecInteractiveMode
	for _, extension := range cluster.Extensions {
		if extension.Name == execExtension {
			cfg.ExecProvider.Config = &runtime.Unknown{Raw: extension.Extension.Raw, ContentType: runtime.ContentTypeJSON}
		}
	}
	return cfg, nil
}
