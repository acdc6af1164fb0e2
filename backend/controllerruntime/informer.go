package controllerruntime

import (
	"context"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const (
	// maxSilence is how long a watch may say nothing. A server sends a bookmark
	// about once a minute.
	maxSilence = 150 * time.Second
	// maxIdle is how long an informer that nobody asks lives on. Its end wakes the
	// owners, so one that is still needed is started again.
	maxIdle = 30 * time.Minute
)

// A sink is where an informer puts what it hears.
type sink interface {
	cache.ReflectorStore
	// wakeAll wakes every owner that relies on the sink.
	wakeAll()
}

// An informer feeds a sink with the objects of one scope. Unlike a manager's, it knows
// when it has lost its watch.
type informer struct {
	sink
	scope
	api encodedAPI
	// endsIfRefused stops it once the server forbids a request, where it would try again.
	endsIfRefused bool

	stop    context.CancelFunc
	stopped <-chan struct{}
	idle    *time.Timer
	// silence ends the request under way. Only the reflector's goroutine uses it.
	silence *time.Timer
	// open says that there is a watch just now. inSight stays true while one is
	// renewed, which happens every few minutes and is no news to the owners.
	open, inSight atomic.Bool
	// refused says that it stopped because of endsIfRefused.
	refused atomic.Bool
}

// start returns at once, and calls done once the informer has stopped.
func (in *informer) start(ctx context.Context, done func()) {
	ctx, in.stop = context.WithCancel(ctx)
	in.stopped, in.idle = ctx.Done(), time.AfterFunc(maxIdle, in.stop)
	source := &cache.ListWatch{ListWithContextFunc: in.list, WatchFuncWithContext: in.watch}
	reflector := cache.NewNamedReflector(in.kind.Kind, listFirst{source}, &encoded{}, in, 0)
	go func() {
		reflector.RunWithContext(ctx)
		in.idle.Stop()
		done()
		in.setInSight(false) // For the owners to find what comes next.
	}()
}

// listFirst keeps a reflector from streaming its list, so that a watch opens only
// once the sink has all of it.
type listFirst struct{ *cache.ListWatch }

func (listFirst) IsWatchListSemanticsUnSupported() bool { return true }

// current reports whether the sink is being kept up to date.
func (in *informer) current() bool {
	select {
	case <-in.stopped:
		return false
	default:
		in.idle.Reset(maxIdle)
		return in.open.Load()
	}
}

// setInSight tells every owner when the cluster goes out of sight, or comes back.
func (in *informer) setInSight(inSight bool) {
	if in.inSight.Swap(inSight) != inSight {
		in.wakeAll()
	}
}

func (in *informer) list(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
	in.setInSight(false)
	ctx, cancel := context.WithTimeout(ctx, maxSilence)
	defer cancel()
	list, err := in.api.list(ctx, opts)
	if in.isRefusal(err) {
		// A reflector that is stopped during a list does not report its error.
		utilruntime.HandleErrorWithContext(ctx, err, "Failed to list, so the subscribers poll", "kind", in.kind.Kind)
		in.stopAsRefused()
	}
	return list, err
}

func (in *informer) isRefusal(err error) bool { return in.endsIfRefused && apierrors.IsForbidden(err) }

func (in *informer) stopAsRefused() {
	in.refused.Store(true)
	in.stop()
}

func (in *informer) watch(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
	ctx, cancel := context.WithCancel(ctx)
	silence := time.AfterFunc(maxSilence, cancel)
	end := func() {
		in.open.Store(false)
		silence.Stop()
		cancel()
	}
	w, err := in.api.watch(ctx, opts)
	in.open.Store(err == nil)
	in.setInSight(err == nil)
	if err != nil {
		end()
		if in.isRefusal(err) {
			in.stopAsRefused()
		}
		return nil, err
	}
	in.silence = silence
	return &openWatch{Interface: w, end: end}, nil
}

// UpdateResourceVersion is called by the reflector after each event or bookmark.
func (in *informer) UpdateResourceVersion(string) { in.silence.Reset(maxSilence) }

// An openWatch says when the reflector is done with it, for whatever cause.
type openWatch struct {
	watch.Interface
	end func()
}

func (w *openWatch) Stop() {
	w.Interface.Stop()
	w.end()
}
