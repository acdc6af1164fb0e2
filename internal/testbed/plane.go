package testbed

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// Plane is one cluster of a [Bed].
type Plane struct {
	// Name is the plane's entry in [Options.Names].
	Name string

	bed   *Bed
	dir   string
	addr  *net.TCPAddr
	pods  podOptions
	cert  []byte
	token string

	apiServer         *Process
	controllerManager *Process
	kubelet           *kubelet
}

// Before reports whether the API server is older than a version, such as "1.33".
func (p *Plane) Before(minor string) (bool, error) {
	client, err := discovery.NewDiscoveryClientForConfig(p.Config())
	if err != nil {
		return false, err
	}
	info, err := client.ServerVersion()
	if err != nil {
		return false, err
	}
	running, err := version.ParseMajorMinor(info.Major + "." + info.Minor)
	if err != nil {
		return false, err
	}
	return running.LessThan(version.MustParseMajorMinor(minor)), nil
}

// Config returns a new configuration for an administrator, with no rate limit.
func (p *Plane) Config() *rest.Config {
	return &rest.Config{
		Host:            p.url(),
		BearerToken:     p.token,
		TLSClientConfig: rest.TLSClientConfig{CAData: p.cert},
		QPS:             -1,
	}
}

// Kubeconfig returns the path of an administrator's kubeconfig for this plane.
func (p *Plane) Kubeconfig() string { return p.path("kubeconfig") }

// Kubectl runs kubectl as an administrator and returns its standard output.
func (p *Plane) Kubectl(ctx context.Context, args ...string) (string, error) {
	common := []string{"--kubeconfig=" + p.Kubeconfig(), "--cache-dir=" + p.path("kubectl")}
	cmd := exec.CommandContext(ctx, filepath.Join(p.bed.bin, "kubectl"), append(common, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(bytes.TrimSpace(out)), err
}

// StopAPIServer kills the API server. What it stored stays in etcd. It must
// not be called concurrently with [Plane.StartAPIServer].
func (p *Plane) StopAPIServer() {
	p.kubelet.stop()
	p.apiServer.Kill()
	p.kubelet, p.apiServer = nil, nil
}

// StartAPIServer brings a stopped API server back, with the same address and
// credentials, and waits until it is ready. It does nothing to a running one.
func (p *Plane) StartAPIServer(ctx context.Context) (err error) {
	if p.apiServer != nil {
		return nil
	}
	p.apiServer, err = p.run("kube-apiserver",
		"--etcd-servers="+p.bed.etcdURL,
		"--etcd-prefix=/"+p.Name,
		"--bind-address="+p.addr.IP.String(),
		"--advertise-address="+p.addr.IP.String(),
		"--secure-port="+strconv.Itoa(p.addr.Port),
		"--endpoint-reconciler-type=none", // Endpoints may not hold a loopback address.
		"--tls-cert-file="+p.path(certFile),
		"--tls-private-key-file="+p.path(keyFile),
		"--token-auth-file="+p.path(tokenFile),
		"--authorization-mode=RBAC",
		"--service-account-issuer="+p.url(),
		"--service-account-key-file="+p.path(keyFile),
		"--service-account-signing-key-file="+p.path(keyFile),
		"--service-cluster-ip-range=10.0.0.0/24",
		"--allow-privileged",
		"--enable-priority-and-fairness=false", // It costs CPU, and there is nobody to be fair to.
	)
	if err != nil {
		return err
	}
	if err = p.awaitOK(ctx, p.apiServer, "/readyz"); err == nil {
		p.kubelet, err = startKubelet(p.Config(), p.pods)
	}
	if err != nil {
		p.StopAPIServer()
	}
	return err
}

func (p *Plane) start(ctx context.Context, crds []string) error {
	if err := p.writeCredentials(); err != nil {
		return err
	}
	if err := p.StartAPIServer(ctx); err != nil {
		return err
	}
	for _, path := range crds {
		_, err := p.Kubectl(ctx, "apply", "--server-side", "--filename="+path)
		if err == nil {
			err = p.awaitEstablished(ctx, path)
		}
		if err != nil {
			return err
		}
	}
	if err := p.startControllerManager(ctx); err != nil {
		return err
	}
	return p.registerNodes(ctx)
}

// awaitEstablished tries more than once because kubectl fails, and does not
// wait, on a CRD that has no conditions yet.
func (p *Plane) awaitEstablished(ctx context.Context, path string) error {
	return p.apiServer.await(ctx, func(ctx context.Context) error {
		_, err := p.Kubectl(ctx, "wait", "--for=condition=Established", "--filename="+path)
		return err
	})
}

func (p *Plane) startControllerManager(ctx context.Context) (err error) {
	p.controllerManager, err = p.run("kube-controller-manager",
		"--kubeconfig="+p.Kubeconfig(),
		"--leader-elect=false",
		"--secure-port=0",
		"--root-ca-file="+p.path(certFile),
		"--service-account-private-key-file="+p.path(keyFile),
		"--flex-volume-plugin-dir="+p.path("flex"), // The default is a system folder, which it would create.
		"--node-monitor-grace-period=1h",           // Nothing sends heartbeats for a Node that a test creates.
		"--kube-api-qps=200",
		"--kube-api-burst=400",
	)
	if err != nil {
		return err
	}
	// No pod is admitted until the controller manager has made this account.
	return p.awaitOK(ctx, p.controllerManager, "/api/v1/namespaces/default/serviceaccounts/default")
}

func (p *Plane) stop() {
	p.controllerManager.Kill()
	p.StopAPIServer()
}

func (p *Plane) run(program string, args ...string) (*Process, error) {
	return StartProcess(p.path(program+".log"), filepath.Join(p.bed.bin, program), args...)
}

func (p *Plane) awaitOK(ctx context.Context, proc *Process, path string) error {
	client, err := rest.HTTPClientFor(p.Config())
	if err != nil {
		return err
	}
	return proc.await(ctx, httpOK(client, p.url()+path))
}

func (p *Plane) url() string { return "https://" + p.addr.String() }

func (p *Plane) path(file string) string { return filepath.Join(p.dir, file) }
