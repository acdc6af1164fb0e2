package clientgo

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
)

// A member is the client that a [Fleet] hands out. It passes calls on for as
// long as it is not released and its cluster answers.
type member struct {
	version string
	number  uint64 // in the order that the fleet added them

	life context.Context // ends, with a cause, on release
	end  context.CancelCauseFunc

	idleTimeout time.Duration
	idle        *time.Timer // nil without a timeout

	built    chan struct{} // closed once client is set, or never will be
	client   backend.ClusterClient
	link     link
	breaker  breaker
	watchdog watchdog
}

func newMember(version string, number uint64, idleTimeout, patience time.Duration) *member {
	m := &member{version: version, number: number, idleTimeout: idleTimeout, built: make(chan struct{}), link: newLink()}
	m.watchdog.patience, m.watchdog.link = patience, &m.link
	m.life, m.end = context.WithCancelCause(context.Background())
	if idleTimeout > 0 {
		m.idle = time.AfterFunc(idleTimeout, func() { m.release(released("it was idle")) })
		context.AfterFunc(m.life, func() { m.idle.Stop() })
	}
	return m
}

func (m *member) release(cause error) {
	m.end(cause)
	m.link.conns.CloseAll()
}

// wait returns once the client can be called, or says why it cannot.
func (m *member) wait(ctx context.Context) error {
	select {
	case <-m.built:
	case <-m.life.Done():
	case <-ctx.Done():
		return unreachable(ctx.Err())
	}
	return m.use()
}

// use keeps the member from going idle, and says why it cannot be called, if so.
func (m *member) use() error {
	if cause := context.Cause(m.life); cause != nil {
		return unreachable(cause)
	}
	if m.idle != nil {
		m.idle.Reset(m.idleTimeout)
	}
	return m.breaker.err()
}

// call takes the zero write for a read.
func (m *member) call(ctx context.Context, w write, do func(context.Context) error) error {
	if err := m.use(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil { // says nothing about the cluster
		return err
	}
	bound, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.life, cancel)()
	guarded := &guardedCall{member: m, write: w, cancel: cancel}
	if m.watchdog.patience > 0 {
		bound = context.WithValue(bound, guardedCallKey{}, guarded)
	}

	err := do(bound)
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	// A connection that we closed under the call can fail it in many ways.
	if cause := m.use(); cause != nil {
		return cause
	}
	switch {
	case guarded.stalled.Load() && bound.Err() != nil:
		return w.stalledError()
	case isSilence(err):
		m.breaker.trip(m.life, err, m.watchdog.probe)
		return unreachable(err)
	}
	return err
}

func (m *member) Get(ctx context.Context, key types.NamespacedName, into backend.Object, opts backend.GetOptions) error {
	return m.call(ctx, write{}, func(ctx context.Context) error { return m.client.Get(ctx, key, into, opts) })
}

func (m *member) List(ctx context.Context, into backend.ObjectList, opts backend.ListOptions) error {
	return m.call(ctx, write{}, func(ctx context.Context) error { return m.client.List(ctx, into, opts) })
}

func (m *member) Create(ctx context.Context, obj backend.Object, opts backend.CreateOptions) error {
	return m.call(ctx, writeOf(obj), func(ctx context.Context) error { return m.client.Create(ctx, obj, opts) })
}

func (m *member) Apply(ctx context.Context, obj *unstructured.Unstructured, opts backend.ApplyOptions) error {
	return m.call(ctx, writeOf(obj), func(ctx context.Context) error { return m.client.Apply(ctx, obj, opts) })
}

func (m *member) Patch(ctx context.Context, obj backend.Object, t types.PatchType, data []byte, opts backend.PatchOptions) error {
	return m.call(ctx, writeOf(obj), func(ctx context.Context) error { return m.client.Patch(ctx, obj, t, data, opts) })
}

func (m *member) Delete(ctx context.Context, obj backend.Object, opts backend.DeleteOptions) error {
	w := writeOf(obj)
	w.deletes = true
	return m.call(ctx, w, func(ctx context.Context) error { return m.client.Delete(ctx, obj, opts) })
}

// LastChange implements [backend.ChangeTracker], as far as the member's client does.
func (m *member) LastChange(owner string) (number uint64, known bool) {
	tracker, tracks := m.client.(backend.ChangeTracker)
	if !tracks || m.use() != nil {
		return 0, false
	}
	return tracker.LastChange(owner)
}
