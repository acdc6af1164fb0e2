package schedule

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// A Cache lets a [Scheduler] find the output that is scheduled in the cache of its Hub,
// and keeps that output decoded. With the Hub of a controllerruntime.Watcher that may
// watch Secrets, a pass that changes nothing then makes no request.
//
// Any other output is read live, as is one that the Hub's cache lacks or has with another
// digest. A Cache may be replaced by an empty one at any time. The zero value is empty,
// and it is safe for concurrent use.
type Cache struct {
	once sync.Once
	// outputs has a [decodedOutput] for each owner.
	outputs *cache.Expiring
}

// cacheLifetime is how long an owner that has no pass is remembered. It may have moved to another shard.
const cacheLifetime = time.Hour

// A decodedOutput is shared between passes, and never changed.
type decodedOutput struct {
	*output
	parts []*unstructured.Unstructured
}

func (c *Cache) byOwner() *cache.Expiring {
	c.once.Do(func() { c.outputs = cache.NewExpiring() })
	return c.outputs
}

// unpack decodes an output, unless the owner's last one came from the very same Secrets.
func (c *Cache) unpack(owner string, secret *unstructured.Unstructured, parts []*unstructured.Unstructured) (*output, error) {
	entry, _ := c.byOwner().Get(owner)
	last, found := entry.(decodedOutput)
	if !found || !sameVersion(last.secret, secret) || !slices.EqualFunc(last.parts, parts, sameVersion) {
		out, err := unpack(secret, parts)
		if err != nil {
			return nil, err
		}
		last = decodedOutput{output: out, parts: parts}
	}
	c.byOwner().Set(owner, last, cacheLifetime)
	return last.output, nil
}

func sameVersion(a, b *unstructured.Unstructured) bool {
	return a.GetName() == b.GetName() && a.GetUID() == b.GetUID() && a.GetResourceVersion() == b.GetResourceVersion()
}

// forget does nothing if c is nil.
func (c *Cache) forget(owner string) {
	if c != nil {
		c.byOwner().Delete(owner)
	}
}

// getCached returns the target's output if the hub's cache has all of it. Its digest is the
// target's, so it has the right objects however far the cache lags. Nil proves nothing: the
// caller must then read live, which also reports any failure.
func (s *store) getCached(ctx context.Context, target InstallationTarget) *output {
	if s.cache == nil || target.Secret == "" {
		return nil
	}
	secrets, err := s.Owned(ctx, secretKind, s.namespace, reconcile.Cached)
	if err != nil {
		return nil
	}
	byName := map[string]*unstructured.Unstructured{}
	for _, secret := range secrets {
		byName[secret.GetName()] = secret
	}
	secret := byName[target.Secret]
	if secret == nil {
		return nil
	}
	var parts []*unstructured.Unstructured
	for _, name := range partsOf(secret) {
		if byName[name] == nil {
			return nil
		}
		parts = append(parts, byName[name])
	}
	out, err := s.cache.unpack(s.Owner.LabelValue(), secret, parts)
	if err != nil || !out.serves(target) {
		return nil
	}
	return out
}

// loadCached is load, from the cache if that has the output.
func (s *store) loadCached(ctx context.Context, target InstallationTarget) (*output, error) {
	if out := s.getCached(ctx, target); out != nil {
		return out, nil
	}
	return s.load(ctx, target)
}

// getCommitted is getCached, but only for an output that leaves [store.commit] nothing to write.
func (s *store) getCommitted(ctx context.Context, target InstallationTarget) *output {
	out := s.getCached(ctx, target)
	if out == nil || apply.DecisionOf(out.secret) != s.Decision {
		return nil
	}
	return out
}
