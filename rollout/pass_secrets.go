package rollout

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/names"
	"github.com/kubeconvoy/convoy/internal/peek"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// The data of a versioned Secret must outlast the spec that had it, since a cluster that
// joins, or a repair, may need the stable revision's. So the hub keeps each version in a
// Secret of its own, beside one that holds the key of their hashes. These are stored forms.
const (
	secretVersionType = "kubeconvoy.dev/secret-version"
	secretKeyType     = "kubeconvoy.dev/secret-key"
	// secretHashAnnotation holds the [secretHash] of a version on the hub.
	secretHashAnnotation = "kubeconvoy.dev/secret-hash"
)

// usesSecretVersions is false for an owner that never has, which so needs no access to the hub's Secrets.
func (p *pass) usesSecretVersions() bool {
	isSecret := func(target OverrideTarget) bool { return target.Kind == manifest.Secret.Kind }
	return slices.ContainsFunc(p.req.Spec.Versioned, isSecret) || p.history.AnyHasSecrets()
}

// ensureRevision returns the name of the spec's revision. It adds that, and the versions of
// its Secrets, to the hub if they are missing.
func (p *pass) ensureRevision(ctx context.Context, live bool) (name string, err error) {
	// A cache of Secrets needs the right to watch them, so only a program with a Cache gets one.
	if !live && p.r.Cache != nil && p.usesSecretVersions() {
		name = p.findRevisionWithCachedSecrets(ctx)
	}
	p.hubSecretsCached = name != ""
	if p.hubSecretsCached {
		return name, nil
	}
	if err := p.loadSecretVersions(ctx, true); err != nil {
		return "", err
	}
	return p.history.Ensure(ctx, p.data)
}

// findRevisionWithCachedSecrets returns "" if the hub's cache lacks anything that the pass
// needs. A live read must then follow, which also reports any failure.
func (p *pass) findRevisionWithCachedSecrets(ctx context.Context) string {
	var err error
	p.hubSecrets, err = p.history.Hub.Owned(ctx, manifest.Secret, p.history.Namespace, reconcile.Cached)
	if err != nil {
		return ""
	}
	if p.specHasSecretVersions() && (p.secretKey() == nil || p.hashSecrets() != nil) {
		return ""
	}
	name := p.history.Find(p.data)
	wanted := p.revisions.get(name)
	if wanted == nil {
		return "" // It must not be made with this key, which may have been replaced since.
	}
	needed := []*revision{wanted, p.revisions.get(p.req.Status.StableRevision)}
	if attempt := p.req.Status.Attempt; attempt != nil {
		needed = append(needed, p.revisions.get(attempt.Revision))
	}
	if slices.ContainsFunc(needed, p.lacksSecretVersionOf) {
		return ""
	}
	return name
}

// lacksSecretVersionOf is false for a nil revision.
func (p *pass) lacksSecretVersionOf(r *revision) bool {
	return r != nil && slices.ContainsFunc(r.Versioned, func(v storedVersion) bool {
		return v.Hash != "" && findSecretVersion(p.hubSecrets, v.Hash) == nil
	})
}

func (p *pass) specHasSecretVersions() bool {
	return slices.ContainsFunc(p.secrets, func(secret *unstructured.Unstructured) bool { return versionHash(secret) != "" })
}

// hashSecrets settles the spec's revision, with the key in p.hubSecrets.
func (p *pass) hashSecrets() (err error) {
	p.data, p.secrets, err = revisionData(p.req.Spec, p.req.Owner.Namespace, p.secretKey())
	return err
}

// loadSecretVersions reads them live, and settles the spec's revision, which has
// their hashes. With create, it adds those of the spec that are missing.
func (p *pass) loadSecretVersions(ctx context.Context, create bool) (err error) {
	if !p.usesSecretVersions() {
		return nil
	}
	p.hubSecrets, err = p.history.Hub.Owned(ctx, manifest.Secret, p.history.Namespace, reconcile.Live)
	if err != nil {
		return err
	}
	if !p.specHasSecretVersions() {
		return nil
	}
	p.history.HasSecrets = true
	if p.secretKey() == nil && create {
		key := map[string]any{"key": base64.StdEncoding.EncodeToString([]byte(rand.Text()))}
		if err := p.createHubSecret(ctx, secretKeyType, "", key); err != nil {
			return err
		}
	}
	if err := p.hashSecrets(); err != nil || !create {
		return err
	}
	for _, secret := range p.secrets {
		if hash := versionHash(secret); hash != "" && findSecretVersion(p.hubSecrets, hash) == nil {
			if err := p.createHubSecret(ctx, secretVersionType, hash, peek.Fields(secret, "data")); err != nil {
				return err
			}
		}
	}
	return nil
}

// secretKey returns nil if there is none yet.
func (p *pass) secretKey() []byte {
	if key := p.r.SecretHashKey; key != "" {
		return []byte(key)
	}
	for _, secret := range p.hubSecrets {
		if peek.Text(secret, "type") == secretKeyType {
			return []byte(peek.Text(secret, "data", "key"))
		}
	}
	return nil
}

func findSecretVersion(hubSecrets []*unstructured.Unstructured, hash string) *unstructured.Unstructured {
	for _, secret := range hubSecrets {
		if apply.Annotation(secret, secretHashAnnotation) == hash {
			return secret
		}
	}
	return nil
}

// createHubSecret adds one to p.hubSecrets. If another pass got there first, that one's wins.
func (p *pass) createHubSecret(ctx context.Context, secretType, hash string, data map[string]any) error {
	hub := p.history.Hub
	secret := &unstructured.Unstructured{Object: map[string]any{"type": secretType, "immutable": true}}
	if data != nil {
		secret.Object["data"] = data
	}
	secret.SetGroupVersionKind(manifest.Secret)
	secret.SetNamespace(p.history.Namespace)
	secret.SetName(names.Join(hub.Owner.Name, canonical.Hash([]string{hub.Owner.LabelValue(), secretType, hash}), validation.DNS1123SubdomainMaxLength))
	if hash != "" {
		apply.Annotate(secret, secretHashAnnotation, hash)
	}

	created, err := hub.Create(ctx, secret)
	if apierrors.IsAlreadyExists(err) {
		if existing, _ := hub.Get(ctx, secret); existing != nil && hub.Owns(existing) {
			created, err = existing, nil
		}
	}
	if err == nil {
		p.hubSecrets = append(p.hubSecrets, created)
	}
	return err
}

// unusedSecretVersions returns those that neither the spec nor a revision in play has.
// To return to another revision, a spec must bring its data again.
func (p *pass) unusedSecretVersions() []*unstructured.Unstructured {
	stable, update := p.revisions.inPlay(&p.plan.status)
	return slices.DeleteFunc(slices.Clone(p.hubSecrets), func(secret *unstructured.Unstructured) bool {
		hash := apply.Annotation(secret, secretHashAnnotation)
		uses := func(r *revision) bool {
			isKey := hash == ""
			return r != nil && slices.ContainsFunc(r.Versioned, func(v storedVersion) bool { return v.Hash != "" && (v.Hash == hash || isKey) })
		}
		return uses(stable) || uses(update) || uses(p.revisions.wanted)
	})
}

func (p *pass) deleteFromHub(ctx context.Context, objects []*unstructured.Unstructured) error {
	for _, obj := range objects {
		if err := p.history.Hub.Delete(ctx, obj); err != nil {
			return err
		}
	}
	return nil
}
