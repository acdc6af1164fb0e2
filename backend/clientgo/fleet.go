package clientgo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeconvoy/convoy/backend"
)

const defaultIdleTimeout = 30 * time.Minute

// Fleet is a [backend.Fleet] that keeps a client for each cluster of a [Source].
//
// A client is built on first use, and no cluster waits for another's. It is
// released, and its connections are closed, when its version changes, when the
// source no longer has the cluster, when it is idle, and by [Fleet.Close]. Its
// calls, those in flight too, then fail with [backend.ErrUnreachable].
//
// Once a call times out or cannot connect, the cluster fails at once, with
// [backend.ErrUnreachable] and the cause, until it answers a background probe.
//
// Only Source is required. A Fleet must not be copied or changed after first use.
type Fleet struct {
	// Source finds the clusters.
	Source Source
	// Options tune the clients, unless Connect is set.
	Options Options
	// Connect builds the client of a cluster. The default is [New]. Its context
	// ends when the client is released. The config has the credentials and the
	// dialer in its Transport, so all clients built from it share connections.
	Connect func(ctx context.Context, name string, cfg *rest.Config) (backend.ClusterClient, error)
	// Dial opens the connections to a cluster, for example through a tunnel, in
	// place of the config's dialer and the environment's proxy. TLS runs on top.
	// Where owners share a client, ref is that of the first to ask.
	Dial func(ctx context.Context, ref backend.ClusterRef, network, address string) (net.Conn, error)
	// Gone reports that a cluster will never come back, so that Convoy forgets
	// what it delivered there. It is asked as often as Source, and must say
	// false when in doubt.
	Gone func(ctx context.Context, ref backend.ClusterRef) bool
	// IdleTimeout releases a client that is neither asked for nor called for so
	// long. The default is 30 minutes. A negative value means never.
	IdleTimeout time.Duration
	// Patience keeps a sick cluster from taking the time of others. Once a request has
	// gone unanswered for so long, the cluster is probed. If that takes as long again,
	// the cluster is unreachable. If the probe is answered and the request is a write,
	// only one write of that kind at a time waits for its timeout. One second suits most
	// fleets. By default every call waits for its timeout.
	Patience time.Duration

	mu      sync.Mutex // never held during I/O or a hook
	members map[memberKey]*member
	closed  bool
	added   atomic.Uint64 // how many members there have been
}

type memberKey struct{ name, id string }

// Cluster returns the client of one cluster. Its error is either
// [backend.ErrClusterGone] or [backend.ErrUnreachable].
func (f *Fleet) Cluster(ctx context.Context, ref backend.ClusterRef) (backend.ClusterClient, error) {
	m, err := f.member(ctx, ref)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (f *Fleet) member(ctx context.Context, ref backend.ClusterRef) (*member, error) {
	if f.Source == nil {
		return nil, unreachable(errors.New("the fleet has no Source"))
	}
	asked := f.added.Load()
	access, err := f.Source.Access(ctx, ref)
	key := memberKey{ref.Name, access.ID}
	switch {
	case errors.Is(err, backend.ErrClusterGone), f.Gone != nil && f.Gone(ctx, ref):
		f.release(key, "the cluster is gone")
		return nil, fmt.Errorf("%w: %q", backend.ErrClusterGone, ref.Name)
	case err != nil:
		if ctx.Err() == nil && !backend.IsUnreachable(err) {
			f.release(key, "the source no longer has the cluster")
		}
		return nil, unreachable(err)
	}

	m, err := f.memberFor(key, ref, access, asked)
	if err != nil {
		return nil, err
	}
	if err := m.wait(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// Close releases every client. From then on, every cluster is unreachable.
func (f *Fleet) Close() {
	f.mu.Lock()
	members := f.members
	f.members, f.closed = nil, true
	f.mu.Unlock()
	for _, m := range members {
		m.release(errClosed)
	}
}

var errClosed = errors.New("the fleet is closed")

// memberFor returns the member for access, which was read when the fleet had
// added asked members. One added since then may know better, and stays.
func (f *Fleet) memberFor(key memberKey, ref backend.ClusterRef, access Access, asked uint64) (*member, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, unreachable(errClosed)
	}
	old := f.members[key]
	if old != nil && old.life.Err() == nil && (old.version == access.Version || old.number > asked) {
		return old, nil
	}

	m := newMember(access.Version, f.added.Add(1), cmp.Or(f.IdleTimeout, defaultIdleTimeout), f.Patience)
	if f.members == nil {
		f.members = map[memberKey]*member{}
	}
	f.members[key] = m
	context.AfterFunc(m.life, func() { f.forget(key, m) })
	go func() {
		defer close(m.built)
		if old != nil {
			old.release(released("its credentials or address changed"))
		}
		if err := f.connect(m, ref, access.Config); err != nil {
			m.release(err)
		}
	}()
	return m, nil
}

func (f *Fleet) connect(m *member, ref backend.ClusterRef, cfg *rest.Config) (err error) {
	// The build is shared by all who wait for it, so it has no one caller to panic in.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("build client: panic: %v", value)
		}
	}()
	var tunnel dialFunc
	if f.Dial != nil {
		tunnel = func(ctx context.Context, network, address string) (net.Conn, error) {
			return f.Dial(ctx, ref, network, address)
		}
	}
	if cfg, err = m.link.open(m.life, cfg, tunnel); err != nil {
		return fmt.Errorf("build client: %w", err)
	}
	if f.Connect != nil {
		m.client, err = f.Connect(m.life, ref.Name, cfg)
	} else {
		m.client, err = New(cfg, f.Options)
	}
	return err
}

func (f *Fleet) release(key memberKey, why string) {
	f.mu.Lock()
	m := f.members[key]
	f.mu.Unlock()
	if m != nil {
		m.release(released(why))
	}
}

func (f *Fleet) forget(key memberKey, m *member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.members[key] == m {
		delete(f.members, key)
	}
}

func released(why string) error {
	return fmt.Errorf("the client was released: %s", why)
}

func unreachable(cause error) error {
	if errors.Is(cause, backend.ErrUnreachable) {
		return cause
	}
	return fmt.Errorf("%w: %w", backend.ErrUnreachable, cause)
}
