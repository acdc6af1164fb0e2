package controllerruntime

import (
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/kubeconvoy/convoy/backend"
)

const byOwner = "owner"

// A store holds objects by owner, and tells the owner after one has changed.
type store struct {
	cache.Indexer
	notify func(owner string)

	mu sync.Mutex
	// lastChanges are by owner label. lastSweeping is that of a change to any owner that has no entry.
	lastChanges  map[string]uint64
	lastSweeping uint64
}

// changes numbers those of all stores, so that a client that is built anew repeats no number.
var changes atomic.Uint64

func newStore(notify func(owner string)) *store {
	return &store{notify: notify, lastChanges: map[string]uint64{}, Indexer: cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{byOwner: func(obj any) ([]string, error) {
		return []string{obj.(metav1.Object).GetLabels()[backend.OwnerLabel]}, nil
	}})}
}

func (s *store) Add(obj any) error { return s.Update(obj) }

func (s *store) Update(obj any) error {
	if before, found, _ := s.Get(obj); found {
		defer s.changed(before) // It may have had another owner.
	}
	defer s.changed(obj)
	return s.Indexer.Update(obj)
}

func (s *store) Delete(obj any) error {
	defer s.changed(obj)
	return s.Indexer.Delete(obj)
}

// Replace tells only of objects that are gone. The watch that follows tells of the rest.
func (s *store) Replace(objects []any, version string) error {
	before := s.List()
	err := s.Indexer.Replace(objects, version)
	s.mu.Lock()
	s.lastChanges, s.lastSweeping = map[string]uint64{}, changes.Add(1)
	s.mu.Unlock()
	for _, obj := range before {
		if _, found, _ := s.Get(obj); !found {
			s.changed(obj)
		}
	}
	return err
}

func (s *store) lastChange(mark string) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(s.lastChanges[mark], s.lastSweeping)
}

// changed counts the change before it tells the owner, whose pass would otherwise find none.
func (s *store) changed(obj any) {
	mark := obj.(metav1.Object).GetLabels()[backend.OwnerLabel]
	s.mu.Lock()
	s.lastChanges[mark] = changes.Add(1)
	if len(s.ownedBy(mark)) == 0 { // The entry would stay for ever.
		s.lastSweeping = s.lastChanges[mark]
		delete(s.lastChanges, mark)
	}
	s.mu.Unlock()
	s.notify(obj.(metav1.Object).GetAnnotations()[backend.OwnerAnnotation])
}

// ownedBy returns shared objects.
func (s *store) ownedBy(mark string) []*encoded {
	items, _ := s.ByIndex(byOwner, mark) // The index exists.
	objects := make([]*encoded, len(items))
	for i, item := range items {
		objects[i] = item.(*encoded)
	}
	return objects
}
