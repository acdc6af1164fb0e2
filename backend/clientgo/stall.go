package clientgo

import (
	"fmt"
	"maps"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
)

// A cluster may answer all but some writes, as when an admission webhook hangs. Were each
// to wait for its timeout, a few owners would hold every worker. So one overdue write at a
// time is a trial, which gets its whole time, and the others of its kind are cut short.
// All are still sent, because the webhook may hang for some objects only.

const (
	// trialPause keeps a pass with many objects from making one trial after another.
	trialPause = 15 * time.Second
	// stallMemory is how long what a trial showed is taken to hold.
	stallMemory = 10 * time.Minute
	// stalledShare is the least part of the patience that a write gets while its kind is stalled.
	stalledShare = 10
)

// A writeKind has deletes apart, since few webhooks see them and an abort needs them.
type writeKind struct {
	kind    string
	deletes bool
}

// A write is of one object. The zero value stands for a read.
type write struct {
	writeKind
	object types.NamespacedName
}

func writeOf(obj backend.Object) write {
	kind := obj.GetObjectKind().GroupVersionKind().Kind
	if kind == "" {
		kind = reflect.TypeOf(obj).Elem().Name()
	}
	return write{writeKind{kind: kind}, types.NamespacedName{Namespace: obj.GetNamespace(), Name: obj.GetName()}}
}

// stalledError is not [backend.ErrUnreachable], since the cluster is not.
func (k writeKind) stalledError() error {
	return fmt.Errorf("writes of kind %s get no answer, although the server does answer; an admission webhook may hang", k.kind)
}

// stalls has what is known of each kind whose writes have been overdue. Its zero value has none.
type stalls struct {
	mu    sync.Mutex
	kinds map[writeKind]*stall
}

type stall struct {
	last trial
	// hung has the objects whose write outlasted the usual patience, and when.
	hung map[types.NamespacedName]time.Time
	// nextChance is when another object that is not in hung may have the usual patience.
	nextChance time.Time
	// slowest is the longest that an answered write has taken during the stall.
	slowest time.Duration
}

type trial struct {
	underWay, answered bool
	took               time.Duration
	ended              time.Time
}

// patienceFor returns how long a write may go unanswered before it is overdue.
func (s *stalls) patienceFor(w write, usual time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	known, now := s.kinds[w.writeKind], time.Now()
	switch {
	case known == nil:
		return usual
	case !known.last.underWay && now.Sub(known.last.ended) > stallMemory:
		delete(s.kinds, w.writeKind)
		return usual
	case known.last.answered: // Such writes may be slow, but they work.
		return max(usual, 2*known.last.took)
	case now.Sub(known.hung[w.object]) > stallMemory && !now.Before(known.nextChance):
		// Objects that hang can take every trial. Without this chance, a healthy one whose
		// writes need more than the short patience would never be written.
		known.nextChance = now.Add(usual)
		return usual
	}
	return min(max(usual/stalledShare, 2*known.slowest), usual)
}

// noteAnswer learns how long the healthy writes of a stalled kind take.
func (s *stalls) noteAnswer(kind writeKind, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.kinds[kind]; known != nil {
		known.slowest = max(known.slowest, took)
	}
}

// noteHung keeps an object from taking the chances of others. It follows beginTrial.
func (s *stalls) noteHung(w write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.kinds[w.writeKind]; known != nil {
		known.hung[w.object] = time.Now()
	}
}

// beginTrial reports whether an overdue write may go on.
func (s *stalls) beginTrial(kind writeKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.kinds[kind]
	switch {
	case known == nil || known.last.answered: // A new stall begins.
		known = &stall{hung: map[types.NamespacedName]time.Time{}}
	case known.last.underWay || time.Since(known.last.ended) < trialPause:
		return false
	}
	maps.DeleteFunc(known.hung, func(_ types.NamespacedName, at time.Time) bool { return time.Since(at) > stallMemory })
	known.last = trial{underWay: true}
	if s.kinds == nil {
		s.kinds = map[writeKind]*stall{}
	}
	s.kinds[kind] = known
	return true
}

// endTrial finds the kind's entry, since none is dropped while its trial is under way.
func (s *stalls) endTrial(kind writeKind, took time.Duration, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kinds[kind].last = trial{answered: answered, took: took, ended: time.Now()}
}
