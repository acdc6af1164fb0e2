package rollout

import (
	"maps"
	"sync"
	"time"
)

// A Cache lets a [Reconciler] pass over the clusters in which nothing has changed since it
// last found them healthy. That needs clients which implement [backend.ChangeTracker], as
// those of a controllerruntime.Watcher do.
//
// With one, the versions of Secrets are also looked for in the Hub's cache first, which
// should then have the right to watch Secrets.
//
// It stands in only for reads from a client's cache, never for live ones, and may be replaced
// by an empty one at any time. With one, an [Engine] or a health function must judge by the
// objects alone, and not by the time. The zero value is empty, and it is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	owners  map[string]*cachedOwner
	sweptAt time.Time
}

// cacheLifetime is how long an owner that has no pass is remembered. It may have moved to another shard.
const cacheLifetime = time.Hour

// A cachedOwner is replaced as a whole, and never changed.
type cachedOwner struct {
	// inputs is a hash of all that its clusters' assignments have in common.
	inputs   string
	clusters map[string]*cachedReport
	storedAt time.Time
}

// get returns nothing if it has the owner with other inputs.
func (c *Cache) get(owner, inputs string) map[string]*cachedReport {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cached := c.owners[owner]; cached != nil && cached.inputs == inputs {
		return cached.clusters
	}
	return nil
}

func (c *Cache) put(owner string, cached *cachedOwner) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owners == nil {
		c.owners = map[string]*cachedOwner{}
	}
	c.owners[owner] = cached
	if now := cached.storedAt; now.Sub(c.sweptAt) > cacheLifetime {
		maps.DeleteFunc(c.owners, func(_ string, other *cachedOwner) bool { return now.Sub(other.storedAt) > cacheLifetime })
		c.sweptAt = now
	}
}

// forget does nothing if c is nil.
func (c *Cache) forget(owner string) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.owners, owner)
	}
}
