package rollout_test

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

func cachedVersioned(t *testing.T) *product {
	p := versioned(t, 2)
	p.r.Cache = &rollout.Cache{}
	p.runFor(time.Minute)
	return p
}

// freezeHubCache keeps the hub's cache as it is now, for the next hour.
func (p *product) freezeHubCache() {
	p.World.Hub().SetReadLag(time.Hour)
	p.World.Advance(time.Hour + time.Second)
}

func isOfHubSecrets(c sim.Call) bool { return c.Cluster == "" && c.Kind == "Secret" }

// readsHubSecretsLive makes one pass.
func (p *product) readsHubSecretsLive() bool {
	p.World.ResetCalls()
	p.once()
	return slices.ContainsFunc(p.World.Calls(), func(c sim.Call) bool { return isOfHubSecrets(c) && c.Live })
}

func (p *product) deleteSecrets(cluster *sim.Cluster) {
	var list corev1.SecretList
	must(p.t, cluster.Admin().List(p.t.Context(), &list, backend.ListOptions{}))
	for i := range list.Items {
		must(p.t, cluster.Admin().Delete(p.t.Context(), &list.Items[i], backend.DeleteOptions{}))
	}
}

func TestOnlyAPassThatWritesReadsTheHubsSecretsLive(t *testing.T) {
	p := cachedVersioned(t)
	wantEqual(t, "when settled", false, p.readsHubSecretsLive())

	p.with(config("c1"), secret("password-2"))
	p.hold()
	p.runFor(time.Minute)
	wantEqual(t, "at a step", false, p.readsHubSecretsLive())

	p.deleteSecrets(p.World.Member("eu"))
	wantEqual(t, "for a repair", true, p.readsHubSecretsLive())

	p.runFor(time.Minute)
	p.r.Cache = nil
	wantEqual(t, "without a Cache", true, p.readsHubSecretsLive())
}

func TestSecretsThatTheHubsCacheLacksAreNotMadeAgain(t *testing.T) {
	p := newProduct(t, 1)
	p.r.Cache = &rollout.Cache{}
	p.deliver(configured)
	p.Spec.Versioned = webConfig
	p.freezeHubCache()
	creates := 0
	p.World.Intercept(func(c sim.Call) error {
		if isOfHubSecrets(c) && c.Verb == "create" {
			creates++
		}
		return nil
	})
	for _, password := range []string{"password-1", "password-2"} {
		p.with(config("c1"), secret(password))
		p.settle()
	}
	wantEqual(t, "the key and two versions", 3, creates)
	wantEqual(t, "revisions", 2, len(p.revisions()))
}

func TestNoRevisionIsMadeFromAKeyThatOnlyTheCacheHas(t *testing.T) {
	p := cachedVersioned(t)
	p.freezeHubCache()
	p.deleteSecrets(p.World.Hub())
	p.with(config("c2"), secret("password-1"))
	p.hold()
	wantEqual(t, "revisions", 2, len(p.revisions()))
	wantEqual(t, "at the step", map[string]int{"c1 password-1": 1, "c2 password-1": 1}, p.seen("eu"))
}

func TestAVersionThatIsLostFromTheHubIsPutBack(t *testing.T) {
	p := cachedVersioned(t)
	var list corev1.SecretList
	hub := p.World.Hub().Admin()
	must(t, hub.List(t.Context(), &list, backend.ListOptions{}))
	version := slices.IndexFunc(list.Items, func(s corev1.Secret) bool { return s.Data["v"] != nil })
	must(t, hub.Delete(t.Context(), &list.Items[version], backend.DeleteOptions{}))
	p.once()
	wantEqual(t, "the hub's key and version", 2, p.hubSecrets())
}

func TestARolloutGoesOnIfTheHubsCacheOfSecretsIsRefused(t *testing.T) {
	p := cachedVersioned(t)
	p.World.Intercept(func(c sim.Call) error {
		if isOfHubSecrets(c) && !c.Live && !c.IsWrite() {
			return apierrors.NewForbidden(corev1.Resource("secrets"), "", nil)
		}
		return nil
	})
	p.with(config("c1"), secret("password-2"))
	p.hold()
	wantEqual(t, "at the step", map[string]int{"c1 password-1": 1, "c1 password-2": 1}, p.seen("eu"))
}
