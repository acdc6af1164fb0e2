package clientgo

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
)

const (
	dialTimeout  = 30 * time.Second
	probeTimeout = 5 * time.Second
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A link is the transport to one cluster, and every connection that it has open.
type link struct {
	conns     *connrotation.ConnectionTracker
	server    *url.URL
	transport http.RoundTripper
}

func newLink() link {
	return link{conns: connrotation.NewConnectionTracker()}
}

// open builds the transport, which dials until life ends, through tunnel unless
// that is nil. It returns a config whose clients all use that transport.
func (l *link) open(life context.Context, cfg *rest.Config, tunnel dialFunc) (_ *rest.Config, err error) {
	switch {
	case cfg == nil || cfg.Host == "":
		return nil, errNoHost
	case cfg.Transport != nil && tunnel != nil:
		return nil, errors.New("the rest.Config has a Transport, which would bypass the fleet's Dial")
	}
	cfg = copyConfig(cfg)
	cfg.UserAgent = cmp.Or(cfg.UserAgent, rest.DefaultKubernetesUserAgent())
	// client-go keeps a transport that has a Proxy out of its global cache.
	switch {
	case cfg.Proxy != nil:
	case tunnel != nil:
		cfg.Proxy = http.ProxyURL(nil)
	default:
		cfg.Proxy = utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment)
	}
	switch {
	case tunnel != nil:
		cfg.Dial = tunnel
	case cfg.Dial == nil:
		cfg.Dial = (&net.Dialer{}).DialContext
	}
	cfg.Dial = l.tracked(life, cfg.Dial)

	if l.server, _, err = rest.DefaultServerUrlFor(cfg); err != nil {
		return nil, err
	}
	if l.transport, err = rest.TransportFor(cfg); err != nil {
		return nil, err
	}
	shared := rest.AnonymousClientConfig(cfg)
	shared.Host, shared.Transport, shared.TLSClientConfig = l.server.String(), l, rest.TLSClientConfig{}
	return shared, nil
}

// copyConfig is rest.CopyConfig, which writes to the ExecProvider that it copies.
func copyConfig(cfg *rest.Config) *rest.Config {
	copied := *cfg
	copied.ExecProvider = cfg.ExecProvider.DeepCopy()
	return &copied
}

func (l *link) tracked(life context.Context, dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if life.Err() != nil {
			return nil, context.Cause(life)
		}
		// net/http lets a dial outlive the request that asked for it.
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		defer context.AfterFunc(life, cancel)()

		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		conn = l.conns.Track(conn)
		if life.Err() != nil { // the release came too early to close it
			conn.Close()
			return nil, context.Cause(life)
		}
		return conn, nil
	}
}

// RoundTrip follows no redirect to another server or to plain HTTP. It would
// take the credentials along, and evade what [Allow] refuses.
func (l *link) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Response != nil && (req.URL.Scheme != l.server.Scheme || req.URL.Host != l.server.Host) {
		return nil, errors.New("refused a redirect to another server")
	}
	end := guardRequest(req.Context())
	reply, err := l.transport.RoundTrip(req)
	// A server that gives up on a webhook says so with a 500, and that write has hung too.
	end(err == nil && reply.StatusCode < http.StatusInternalServerError)
	return reply, err
}

// probe reports whether the API server answers, if only with a refusal. If it is
// silent, the connections are closed: one that is dead can look open for minutes.
func (l *link) probe(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, l.server.JoinPath("readyz").String(), nil)
	if err != nil {
		return false
	}
	reply, err := l.transport.RoundTrip(req)
	if err != nil {
		l.conns.CloseAll()
		return false
	}
	defer reply.Body.Close()
	// Not so from a server that has lost its storage, or a load balancer with no server.
	return reply.StatusCode < http.StatusInternalServerError
}
