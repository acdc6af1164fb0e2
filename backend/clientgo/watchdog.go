package clientgo

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

var errOverdue = errors.New("neither it nor a probe was answered in time")

// A watchdog looks for the cause when a member's request is overdue, so that the caller
// need not wait for its own timeout. A probe tells the two causes apart: a silent server
// leaves that unanswered too, and one whose admission webhook hangs does not.
type watchdog struct {
	// patience is zero if the watchdog is off.
	patience time.Duration
	link     *link
	probes   singleflight.Group
	// roundTrip is how long the last answered probe took.
	roundTrip atomic.Int64
	stalls    stalls
}

// probe reports whether the server answers, and notes how long it took.
func (d *watchdog) probe(ctx context.Context) bool {
	sent := time.Now()
	answered := d.link.probe(ctx)
	if answered {
		d.roundTrip.Store(int64(time.Since(sent)))
	}
	return answered
}

// allowing adds the network's share to a wait, or a distant cluster would always be overdue.
func (d *watchdog) allowing(wait time.Duration) time.Duration {
	return wait + 4*time.Duration(d.roundTrip.Load())
}

// A guardedCall is one call of a member's client, which may make several requests.
type guardedCall struct {
	member *member
	// write is zero for a read.
	write  write
	cancel context.CancelFunc
	// stalled says that the write was overdue while the server answered.
	stalled atomic.Bool
}

type guardedCallKey struct{}

// guardRequest watches over a request that is being sent, if it is a guarded call's. The
// time runs from here, so that a wait for the client's own rate limit does not count.
func guardRequest(ctx context.Context) (end func(answered bool)) {
	call, guarded := ctx.Value(guardedCallKey{}).(*guardedCall)
	if !guarded {
		return func(bool) {}
	}
	dog := &call.member.watchdog
	sent, ended := time.Now(), make(chan bool, 1)
	timer := time.AfterFunc(dog.allowing(dog.stalls.patienceFor(call.write, dog.patience)), func() { call.overdue(sent, ended) })
	return func(answered bool) {
		timer.Stop()
		if answered {
			dog.stalls.noteAnswer(call.write.writeKind, time.Since(sent))
		}
		ended <- answered
	}
}

func (c *guardedCall) overdue(sent time.Time, ended <-chan bool) {
	m, dog := c.member, &c.member.watchdog
	probe := dog.probes.DoChan("", func() (any, error) { return dog.probe(m.life), nil })
	select {
	case <-ended:
		return
	case <-time.After(dog.allowing(dog.patience)):
		m.breaker.trip(m.life, errOverdue, dog.probe)
		c.cancel()
		return
	case result := <-probe:
		if answered := result.Val.(bool); !answered || c.write == (write{}) {
			return // A slow read, or a server that says it is unwell, gets its whole time.
		}
	}

	c.stalled.Store(true)
	isTrial := dog.stalls.beginTrial(c.write.writeKind)
	if time.Since(sent) >= dog.patience {
		dog.stalls.noteHung(c.write)
	}
	if !isTrial {
		c.cancel()
		return
	}
	answered := <-ended
	dog.stalls.endTrial(c.write.writeKind, time.Since(sent), answered)
}
