package clientgo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Format is a way of keeping a cluster in a Secret. It suits flag.TextVar. The
// zero value means [FormatKubeconfig].
type Format string

const (
	// FormatKubeconfig is a Secret with the cluster's name, and a kubeconfig under
	// "kubeconfig", "value", "value.yaml" or "config".
	FormatKubeconfig Format = "kubeconfig"
	// FormatClusterAPI is a Secret named "<cluster>-kubeconfig", with a kubeconfig
	// under "value".
	FormatClusterAPI Format = "cluster-api"
	// FormatArgoCD is a Secret labelled argocd.argoproj.io/secret-type=cluster,
	// with the cluster's name under "name", and "server" and "config".
	FormatArgoCD Format = "argo-cd"
	// FormatAddress is a Secret with the cluster's name, and "server", "token" or
	// "tls.crt" and "tls.key", and "ca.crt" unless the system's roots will do.
	FormatAddress Format = "address"
)

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(cmp.Or(f, FormatKubeconfig)), nil }

// UnmarshalText reads the name of a known format.
func (f *Format) UnmarshalText(text []byte) error {
	if err := Format(text).validate(); err != nil {
		return err
	}
	*f = Format(text)
	return nil
}

func (f Format) validate() error {
	known := []Format{FormatKubeconfig, FormatClusterAPI, FormatArgoCD, FormatAddress}
	if f != "" && !slices.Contains(known, f) {
		return fmt.Errorf("unknown Secret format %q: want one of %q", f, known)
	}
	return nil
}

// parse returns a config that is yet to be vetted. It does no I/O. Its errors
// leave out those of parsers, which quote their input.
func (f Format) parse(data map[string][]byte) (*rest.Config, error) {
	switch f {
	case FormatArgoCD:
		return parseArgo(data)
	case FormatAddress:
		return parseAddress(data)
	case FormatClusterAPI:
		return parseKubeconfig(data, "value")
	default:
		return parseKubeconfig(data, "kubeconfig", "value", "value.yaml", "config")
	}
}

func parseAddress(data map[string][]byte) (*rest.Config, error) {
	cfg := &rest.Config{
		Host:            text(data["server"]),
		BearerToken:     text(data["token"]),
		TLSClientConfig: rest.TLSClientConfig{CAData: trim(data["ca.crt"]), CertData: trim(data["tls.crt"]), KeyData: trim(data["tls.key"])},
	}
	switch {
	case cfg.Host == "":
		return nil, errors.New(`nothing under "server"`)
	case cfg.BearerToken == "" && len(cfg.CertData) == 0:
		return nil, errors.New(`nothing under "token" or "tls.crt"`)
	}
	return cfg, nil
}

// parseKubeconfig reads the first of keys that has a value. It copies the fields
// itself, because clientcmd opens the files that a kubeconfig names as it converts.
func parseKubeconfig(data map[string][]byte, keys ...string) (*rest.Config, error) {
	i := slices.IndexFunc(keys, func(key string) bool { return len(data[key]) > 0 })
	if i < 0 {
		return nil, fmt.Errorf("nothing under %q", keys)
	}
	file, err := clientcmd.Load(data[keys[i]])
	if err != nil {
		return nil, fmt.Errorf("the value of %q is not a well-formed kubeconfig", keys[i])
	}
	name := file.CurrentContext
	if name == "" && len(file.Contexts) == 1 {
		for name = range file.Contexts {
			break
		}
	}
	if file.Contexts[name] == nil {
		return nil, errors.New("the kubeconfig needs a current-context that it defines, or just one context")
	}
	cluster, user, err := resolve(file, name)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig's context: %w", err)
	}

	cfg := &rest.Config{
		Host:               cluster.Server,
		DisableCompression: cluster.DisableCompression,
		TLSClientConfig: rest.TLSClientConfig{
			Insecure: cluster.InsecureSkipTLSVerify, ServerName: cluster.TLSServerName,
			CAData: cluster.CertificateAuthorityData, CAFile: cluster.CertificateAuthority,
			CertData: user.ClientCertificateData, CertFile: user.ClientCertificate,
			KeyData: user.ClientKeyData, KeyFile: user.ClientKey,
		},
		BearerToken: strings.TrimSpace(user.Token), BearerTokenFile: user.TokenFile,
		Username: user.Username, Password: user.Password,
		AuthProvider: user.AuthProvider,
		ExecProvider: user.Exec,
		Impersonate: rest.ImpersonationConfig{
			UserName: user.Impersonate, UID: user.ImpersonateUID,
			Groups: user.ImpersonateGroups, Extra: user.ImpersonateUserExtra,
		},
	}
	if exec := cfg.ExecProvider; exec != nil {
		exec.Config = cluster.Extensions[execExtension]
		exec.InteractiveMode = clientcmdapi.NeverExecInteractiveMode
		exec.InstallHint = "" // client-go would quote it in errors
	}
	cfg.Proxy, err = parseProxy(cluster.ProxyURL)
	return cfg, err
}

func parseProxy(address string) (func(*http.Request) (*url.URL, error), error) {
	if address == "" {
		return nil, nil
	}
	proxy, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
		return nil, errors.New("the proxy is not an http, https or socks5 URL")
	}
	return http.ProxyURL(proxy), nil
}

// trim drops what an editor or a shell leaves around a value.
func trim(value []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\ufeff")))
}

func text(value []byte) string { return string(trim(value)) }
