package clientgo

import (
	"fmt"
	"reflect"
	"sync"
	"time"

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
	// stalledShare is the part of the patience that a write gets while its kind is stalled.
	stalledShare = 10
)

// A writeKind has deletes apart, since few webhooks see them and an abort needs them.
type writeKind struct {
	kind    string
	deletes bool
}

func writeKindOf(obj backend.Object) writeKind {
	kind := obj.GetObjectKind().GroupVersionKind().Kind
	if kind == "" {
		kind = reflect.TypeOf(obj).Elem().Name()
	}
	return writeKind{kind: kind}
}

// stalledError is not [backend.ErrUnreachable], since the cluster is not.
func (k writeKind) stalledError() error {
	return fmt.Errorf("writes of kind %s get no answer, although the server does answer; an admission webhook may hang", k.kind)
}

// stalls has the last trial of each kind. Its zero value has none.
type stalls struct {
	mu     sync.Mutex
	trials map[writeKind]trial
}

type trial struct {
	underWay, answered bool
	took               time.Duration
	ended              time.Time
}

// patienceFor returns how long a write may go unanswered before it is overdue.
func (s *stalls) patienceFor(kind writeKind, usual time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.trials[kind]
	switch {
	case !last.underWay && time.Since(last.ended) > stallMemory:
		return usual
	case last.answered: // Such writes may be slow, but they work.
		return max(usual, 2*last.took)
	}
	return usual / stalledShare
}

// beginTrial reports whether an overdue write may go on.
func (s *stalls) beginTrial(kind writeKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.trials[kind]
	if last.underWay || !last.answered && time.Since(last.ended) < trialPause {
		return false
	}
	if s.trials == nil {
		s.trials = map[writeKind]trial{}
	}
	s.trials[kind] = trial{underWay: true}
	return true
}

func (s *stalls) endTrial(kind writeKind, took time.Duration, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trials[kind] = trial{answered: answered, took: took, ended: time.Now()}
}
