package clientgo_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/backend/sim"
)

// accessOf asks a source about a profile with that status. Nothing is connected to.
func accessOf(t *testing.T, status string) (clientgo.Access, error) {
	t.Helper()
	hub, profile := sim.New().Hub(), &unstructured.Unstructured{}
	hub.InstallKind(clientgo.ProfileKind(""), true)
	if err := yaml.Unmarshal([]byte("{metadata: {name: eu, namespace: default}, status: "+status+"}"), &profile.Object); err != nil {
		t.Fatal(err)
	}
	patch, _ := yaml.YAMLToJSON([]byte("status: " + status))
	profile.SetGroupVersionKind(clientgo.ProfileKind(""))
	if err := errors.Join(
		hub.Create(t.Context(), profile, backend.CreateOptions{}),
		hub.Patch(t.Context(), profile, "application/merge-patch+json", patch, backend.PatchOptions{Status: true}),
	); err != nil {
		t.Fatal(err)
	}
	source := &clientgo.Profiles{Client: hub, Providers: []clientgo.AccessProvider{
		{Name: "first", ExecConfig: clientcmdapi.ExecConfig{Command: "first", Args: []string{"ours"}}},
		{Name: "second", ExecConfig: clientcmdapi.ExecConfig{Command: "second"}},
	}}
	return source.Access(t.Context(), ref("default", "eu"))
}

func TestProfileGetsTheFirstProviderAndCannotAddToIt(t *testing.T) {
	const offers = `[{name: second, cluster: {server: "https://two.invalid"}}, {name: first, cluster: {server: "https://one.invalid", extensions: [
	  {name: client.authentication.k8s.io/exec, extension: {clusterName: eu}},
	  {name: clusterprofiles.multicluster.x-k8s.io/exec/additional-args, extension: [theirs]}]}}]`
	access, err := accessOf(t, "{accessProviders: "+offers+"}")
	if err != nil {
		t.Fatal(err)
	}
	exec := access.Config.ExecProvider
	if access.Config.Host != "https://one.invalid" || exec.Command != "first" || len(exec.Args) != 1 || string(exec.Config.(*runtime.Unknown).Raw) != `{"clusterName":"eu"}` {
		t.Errorf("the host is %s, and the plugin %+v", access.Config.Host, *exec)
	}
	if older, err := accessOf(t, "{version: {kubernetes: v1}, credentialProviders: "+offers+"}"); err != nil || older.Version != access.Version {
		t.Errorf("the same offers under their older name have the version %s and the error %v, want %s", older.Version, err, access.Version)
	}
}

func TestProfileIsDistrusted(t *testing.T) {
	for cluster, want := range map[string]string{
		`server: "https://eu.invalid", insecure-skip-tls-verify: true`:    "Allow.InsecureTLS",
		`server: "https://eu.invalid", proxy-url: "http://proxy.invalid"`: "Allow.Proxy",
		`server: "https://eu.invalid", certificate-authority: ca.crt`:     "Allow.Files",
		`server: "http://eu.invalid"`:                                     "Allow.PlainHTTP",
	} {
		if _, err := accessOf(t, "{accessProviders: [{name: first, cluster: {"+cluster+"}}]}"); !errors.Is(err, clientgo.ErrNotAllowed) || !strings.Contains(err.Error(), want) {
			t.Errorf("for %s the error is %v, want it to name %s", cluster, err, want)
		}
	}
	if _, err := accessOf(t, "{accessProviders: [{name: other}]}"); err == nil || !strings.Contains(err.Error(), "offers none") {
		t.Errorf("for an unknown provider the error is %v", err)
	}
}

func TestReadAccessProviders(t *testing.T) {
	const good = `{"providers": [{"name": "token", "execConfig": {"apiVersion": "client.authentication.k8s.io/v1", "command": "login", "provideClusterInfo": true}}]}`
	for text, want := range map[string]string{
		good: "", "\ufeff" + good + "\r\n": "", strings.Replace(good, "login", `\ud83d\udd11`, 1): "",
		"": "lists no providers", `{"providers": [{"name": "token"}]}`: "providers[0] needs", good[:40]: "reading the providers",
	} {
		path := filepath.Join(t.TempDir(), "providers.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		switch providers, err := clientgo.ReadAccessProviders(path); {
		case want == "" && (err != nil || !providers[0].ExecConfig.ProvideClusterInfo):
			t.Errorf("%q gave %+v and the error %v", text, providers, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%q gave the error %v, want %q", text, err, want)
		}
	}
}
