package sim

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
)

// revision is the number of changes that a store has seen. An object's
// resourceVersion is the revision that wrote it.
type revision int

const latest revision = math.MaxInt

func (r revision) String() string { return strconv.Itoa(int(r)) }

// change is one step in a store's history. A nil before is a creation, and a
// nil after a removal.
type change struct {
	at            time.Time
	kind          schema.GroupKind
	before, after backend.Object
	byClient      bool
}

// changesKept is how far back a store can be read or watched, at least, unless it is compacted.
const changesKept = 5000

// store holds one cluster's objects, and the last changes that led to them. Stored
// objects are never modified, so they are shared freely: to change one, commit
// a copy.
type store struct {
	mu      sync.RWMutex
	objects map[schema.GroupKind]collection
	// history has the changes after revision oldest.
	history []change
	oldest  revision
	// waiting is closed at the next change. It is nil unless someone waits for that.
	waiting chan struct{}
	// lastChange is from changesInAllStores, so that a cluster that is built anew repeats none.
	lastChange atomic.Uint64
}

var changesInAllStores atomic.Uint64

func (s *store) revision() revision {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.newest()
}

func (s *store) newest() revision { return s.oldest + revision(len(s.history)) }

// check returns the error of a request for a revision that is no longer kept, or has yet to come.
func (s *store) check(at revision) error {
	_, err := s.since(at)
	return err
}

// since returns the changes after a revision.
func (s *store) since(at revision) ([]change, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	switch {
	case at < s.oldest:
		return nil, apierrors.NewResourceExpired(fmt.Sprintf("too old resource version: %d (%d)", at, s.oldest))
	case at > s.newest():
		err := apierrors.NewTimeoutError(fmt.Sprintf("Too large resource version: %d, current: %d", at, s.newest()), 1)
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: metav1.CauseTypeResourceVersionTooLarge}}
		return nil, err
	}
	return slices.Clip(s.history[at-s.oldest:]), nil
}

// news returns a channel that is closed at the next change, or call of notify.
func (s *store) news() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

// notify has the watches look again, because the clock or the network has changed.
func (s *store) notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notifyLocked()
}

func (s *store) notifyLocked() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}

// revisionAt returns the revision that was current at t.
func (s *store) revisionAt(t time.Time) revision {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.oldest + revision(s.changesUntil(t))
}

// changesUntil counts the kept changes that were made no later than t.
func (s *store) changesUntil(t time.Time) int {
	return sort.Search(len(s.history), func(i int) bool { return s.history[i].at.After(t) })
}

// compact forgets the changes that were made no later than t.
func (s *store) compact(t time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(s.changesUntil(t))
}

// forget drops the n oldest changes. The rest are copied, because watchers may still be
// reading the old slice, and because that frees the dropped ones.
func (s *store) forget(n int) {
	s.history, s.oldest = slices.Clone(s.history[n:]), s.oldest+revision(n)
}

// revisionBefore returns the revision before the last change that matches.
func (s *store) revisionBefore(matches func(change) bool) (revision, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for i, c := range slices.Backward(s.history) {
		if matches(c) {
			return s.oldest + revision(i), true
		}
	}
	return 0, false
}

// get returns nil if there is no such object.
func (s *store) get(kind schema.GroupKind, key types.NamespacedName) backend.Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[kind].get(key)
}

// list returns the objects of a kind at a revision, and that revision.
func (s *store) list(kind schema.GroupKind, at revision) (collection, revision) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	at = max(s.oldest, min(at, s.newest()))
	objects := slices.Clone(s.objects[kind])
	for _, c := range slices.Backward(s.history[at-s.oldest:]) {
		if c.kind == kind {
			objects = objects.replace(c.after, c.before)
		}
	}
	return objects, at
}

// filter returns the objects, of any kind, that match. The order is stable.
func (s *store) filter(matches func(backend.Object) bool) []backend.Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var found []backend.Object
	for _, kind := range slices.SortedFunc(maps.Keys(s.objects), compareKinds) {
		for _, obj := range s.objects[kind] {
			if matches(obj) {
				found = append(found, obj)
			}
		}
	}
	return found
}

// commit makes a change, and gives the new object its resourceVersion.
func (s *store) commit(c change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.history) == 2*changesKept {
		s.forget(changesKept)
	}
	s.history = append(s.history, c)
	s.lastChange.Store(changesInAllStores.Add(1))
	s.notifyLocked()
	if c.after != nil {
		c.after.SetResourceVersion(s.newest().String())
	}
	if s.objects == nil {
		s.objects = map[schema.GroupKind]collection{}
	}
	s.objects[c.kind] = s.objects[c.kind].replace(c.before, c.after)
}

func (s *store) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects, s.history, s.oldest = nil, nil, 0
	s.notifyLocked()
}

// stored returns the current objects of a built-in kind, in one namespace or,
// if that is empty, in all.
func stored[T backend.Object](s *store, kind schema.GroupVersionKind, namespace string) []T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	objects := s.objects[kind.GroupKind()]
	typed := make([]T, 0, len(objects))
	for _, obj := range objects {
		if namespace == "" || obj.GetNamespace() == namespace {
			typed = append(typed, obj.(T))
		}
	}
	return typed
}

// collection is the objects of one kind, sorted by namespace and name.
type collection []backend.Object

func (c collection) search(key types.NamespacedName) (int, bool) {
	return slices.BinarySearchFunc(c, key, func(obj backend.Object, key types.NamespacedName) int {
		return cmp.Or(cmp.Compare(obj.GetNamespace(), key.Namespace), cmp.Compare(obj.GetName(), key.Name))
	})
}

func (c collection) get(key types.NamespacedName) backend.Object {
	if i, ok := c.search(key); ok {
		return c[i]
	}
	return nil
}

// replace swaps one version of an object for another. Either may be nil.
func (c collection) replace(before, after backend.Object) collection {
	i, _ := c.search(keyOf(cmp.Or(before, after)))
	switch {
	case before == nil:
		return slices.Insert(c, i, after)
	case after == nil:
		return slices.Delete(c, i, i+1)
	}
	c[i] = after
	return c
}

func keyOf(obj backend.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

func kindOf(obj backend.Object) schema.GroupKind {
	return obj.GetObjectKind().GroupVersionKind().GroupKind()
}

func compareKinds(a, b schema.GroupKind) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
}
