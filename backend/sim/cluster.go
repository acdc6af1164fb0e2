package sim

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim/internal/wire"
)

// Cluster is one simulated cluster, and the [backend.ClusterClient] to hand to
// the code under test: its calls are counted, and suffer the faults set on it. Only
// a [World] can make one.
//
// It serves the stable built-in kinds, typed or unstructured, and custom kinds
// once they are installed. A typed custom object needs no scheme: it is known
// by its TypeMeta or, if that is empty, by the name of its Go type.
type Cluster struct {
	client

	name        string
	world       *World
	controllers *controllers

	destroyed   atomic.Bool
	unreachable atomic.Bool
	latency     atomic.Int64
	readLag     atomic.Int64
}

var _ backend.ClusterClient = (*Cluster)(nil)

func newCluster(w *World, name string) *Cluster {
	api := newAPIServer(name, w)
	c := &Cluster{name: name, world: w, controllers: newControllers(api)}
	c.client = client{api: api, send: c.transmit}
	return c
}

// Admin returns a client of the same objects whose calls are not counted, and
// suffer no fault. It is for a test to look at objects and tamper with them.
func (c *Cluster) Admin() backend.ClusterClient {
	return client{api: c.api, send: c.serve}
}

// InstallKind makes the cluster serve a custom kind, with a status subresource
// and no schema. Creating a CustomResourceDefinition installs a kind too.
func (c *Cluster) InstallKind(gvk schema.GroupVersionKind, namespaced bool) {
	c.api.kinds.install(customKind(gvk, namespaced, true))
	c.api.store.lastChange.Store(changesInAllStores.Add(1))
}

// SetUnreachable cuts the cluster off, or reconnects it. While it is cut off,
// calls fail with [backend.ErrUnreachable], and its controllers keep running.
func (c *Cluster) SetUnreachable(unreachable bool) {
	c.unreachable.Store(unreachable)
	c.api.store.notify()
}

// SetLatency delays every call by d of real time, or until its context ends.
func (c *Cluster) SetLatency(d time.Duration) { c.latency.Store(int64(d)) }

// SetReadLag makes reads that are not Live see the cluster as it was d ago on
// the world's clock, as a cache that has fallen behind would. Watches lag as much.
func (c *Cluster) SetReadLag(d time.Duration) {
	c.readLag.Store(int64(d))
	c.api.store.notify()
}

// Compact forgets the changes that are at least age old on the world's clock, as an API
// server does every few minutes. A watch or a paged list that has yet to pass them gets
// 410 Gone, and must list again. The objects themselves stay.
func (c *Cluster) Compact(age time.Duration) {
	c.api.store.compact(c.world.clock.Now().Add(-age))
}

// SetPodCapacity lets at most n pods have a node, terminating ones included. Further
// pods stay Pending and Unschedulable, and those that run already stay. A negative n,
// the default, is no limit.
func (c *Cluster) SetPodCapacity(n int) {
	c.world.turn.Lock()
	defer c.world.turn.Unlock()
	c.controllers.options.capacity = n
}

// SetRequireConfig keeps a pod from starting while a ConfigMap or a Secret that it names
// is missing, as a kubelet does. It is off by default, so that a test need not make them.
func (c *Cluster) SetRequireConfig(require bool) {
	c.world.turn.Lock()
	defer c.world.turn.Unlock()
	c.controllers.options.requireConfig = require
}

// LastChange implements [backend.ChangeTracker]. Any change to the cluster counts. While a
// fault may strike a read, it cannot tell.
func (c *Cluster) LastChange(string) (number uint64, known bool) {
	faulty := c.connectionError() != nil || c.latency.Load() > 0 || c.readLag.Load() > 0 || c.world.calls.intercepted() || c.world.trial != nil
	return c.api.store.lastChange.Load(), !faulty
}

// transmit is the network between the code under test and serve.
func (c *Cluster) transmit(ctx context.Context, req *request) error {
	req.Cluster = c.name
	req.Call = c.world.calls.record(req.Call)
	if err := sleep(ctx, c.delay()); err != nil {
		return err
	}
	if lag := time.Duration(c.readLag.Load()); lag > 0 && req.cached() {
		req.asOf = c.api.store.revisionAt(c.world.clock.Now().Add(-lag))
	}

	fault := c.fault(ctx, req)
	if fault != nil && !errors.Is(fault, ErrReplyLost) {
		return fault
	}
	err := c.serve(ctx, req)
	if fault != nil {
		return fault
	}
	return err
}

func (c *Cluster) delay() time.Duration { return time.Duration(c.latency.Load()) }

// connectionError returns nil if the cluster can be reached.
func (c *Cluster) connectionError() error {
	if c.unreachable.Load() || c.destroyed.Load() {
		return fmt.Errorf("%w: connection refused", backend.ErrUnreachable)
	}
	return nil
}

func (c *Cluster) fault(ctx context.Context, req *request) error {
	if err := c.connectionError(); err != nil {
		return err
	}
	if err := c.world.calls.intercept(req.Call); err != nil {
		return err
	}
	if caller := wire.CallerFrom(ctx); caller != nil && caller.Disturb != nil {
		return caller.Disturb(wire.Call{Name: req.String(), Verb: req.Verb, Kind: req.Kind, IsWrite: req.IsWrite()})
	}
	if p := passFrom(ctx); p != nil {
		return p.disturb(req, &c.api.store)
	}
	return nil
}

func (c *Cluster) serve(ctx context.Context, req *request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !req.isRead() {
		c.world.turn.Lock()
		defer c.world.turn.Unlock()
	}
	return c.api.serve(req, wire.CallerFrom(ctx))
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
