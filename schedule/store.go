package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/apply"
)

// outputsKept lets a release go back to earlier values and find the same output.
const outputsKept = 10

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret")

// A store is an owner's outputs on the hub.
type store struct {
	apply.Cluster
	namespace string
	// cache may be nil.
	cache *Cache
}

func (s *store) secret(name string) *unstructured.Unstructured {
	secret := &unstructured.Unstructured{}
	secret.SetGroupVersionKind(secretKind)
	secret.SetNamespace(s.namespace)
	secret.SetName(name)
	return secret
}

// getSecret returns nil if there is no such Secret, and an error if it is another's.
func (s *store) getSecret(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	secret, err := s.Get(ctx, s.secret(name))
	if secret != nil && !s.Owns(secret) {
		return nil, s.Claimable(secret, false)
	}
	return secret, err
}

// get returns nil if there is no such output, or it has lost a part.
func (s *store) get(ctx context.Context, name string) (*output, error) {
	secret, err := s.getSecret(ctx, name)
	if secret == nil {
		return nil, err
	}
	return s.assemble(ctx, secret)
}

// getOrDiscard is get, but deletes an output that has lost a part. That frees its name
// for a new render.
func (s *store) getOrDiscard(ctx context.Context, name string) (*output, error) {
	secret, err := s.getSecret(ctx, name)
	if secret == nil {
		return nil, err
	}
	out, err := s.assemble(ctx, secret)
	if out == nil && err == nil {
		return nil, s.Delete(ctx, secret)
	}
	return out, err
}

// assemble returns nil if a part is missing.
func (s *store) assemble(ctx context.Context, secret *unstructured.Unstructured) (*output, error) {
	var parts []*unstructured.Unstructured
	for _, name := range partsOf(secret) {
		part, err := s.getSecret(ctx, name)
		if part == nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return unpack(secret, parts)
}

// load returns the output of a target, which must be the very one.
func (s *store) load(ctx context.Context, target InstallationTarget) (*output, error) {
	if target.Secret == "" {
		return nil, errors.New("nothing has been scheduled yet")
	}
	out, err := s.get(ctx, target.Secret)
	if err != nil {
		return nil, err
	}
	if !out.serves(target) {
		return nil, fmt.Errorf("the chart's output in Secret %s/%s is missing, or is not the one that was scheduled", s.namespace, target.Secret)
	}
	return out, nil
}

// lastScheduled returns the target's output. If that or the status was lost, it returns
// the last one that was in use, whose passwords are likely the same, or else nil.
func (s *store) lastScheduled(ctx context.Context, target InstallationTarget) (*output, error) {
	if target.Secret != "" {
		if out, err := s.get(ctx, target.Secret); out != nil || err != nil {
			return out, err
		}
	}
	outputs, _, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	for _, secret := range slices.Backward(outputs) {
		if apply.DecisionOf(secret) == 0 {
			break // It was never in use.
		}
		if out, err := s.assemble(ctx, secret); out != nil || err != nil {
			return out, err
		}
	}
	return nil, nil
}

// list returns the outputs, with the one that was in use longest ago first, and all parts.
func (s *store) list(ctx context.Context) (outputs, parts []*unstructured.Unstructured, err error) {
	secrets, err := s.Owned(ctx, secretKind, s.namespace, true)
	for _, secret := range secrets {
		if isPart(secret) {
			parts = append(parts, secret)
		} else {
			outputs = append(outputs, secret)
		}
	}
	slices.SortStableFunc(outputs, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(apply.DecisionOf(a), apply.DecisionOf(b))
	})
	return outputs, parts, err
}

// commit deletes the outputs that were in use longest ago, and stamps current with
// the decision. If any has a higher one it does neither, and returns that.
func (s *store) commit(ctx context.Context, current *output) (highest int64, err error) {
	if apply.DecisionOf(current.secret) == s.Decision {
		return 0, nil
	}
	outputs, parts, err := s.list(ctx)
	if highest = apply.DecisionOf(outputs...); err != nil || highest > s.Decision {
		return highest, err
	}
	outputs = slices.DeleteFunc(outputs, func(secret *unstructured.Unstructured) bool { return secret.GetName() == current.secret.GetName() })
	surplus := max(0, len(outputs)-outputsKept)

	needed := sets.New(partsOf(current.secret)...)
	for _, kept := range outputs[surplus:] {
		needed.Insert(partsOf(kept)...)
	}
	// A part of this decision or a later one may belong to an output that another pass
	// is still writing.
	parts = slices.DeleteFunc(parts, func(part *unstructured.Unstructured) bool {
		return needed.Has(part.GetName()) || apply.DecisionOf(part) >= s.Decision
	})
	if err := s.deleteAll(ctx, slices.Concat(outputs[:surplus], parts)); err != nil {
		return 0, err
	}
	return 0, s.Patch(ctx, current.secret, map[string]any{})
}

func (s *store) deleteAll(ctx context.Context, secrets []*unstructured.Unstructured) error {
	for _, secret := range secrets {
		if err := s.Delete(ctx, secret); err != nil {
			return err
		}
	}
	return nil
}
