package pool

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
)

// A memo keeps the dear parts of a plan for the next plan of the same pass, which
// differs only in the few pools that were read again.
type memo struct {
	renderings map[renderingKey]*rendering
	// current has the workloads that were found to need no write.
	current map[comparison]bool
}

// A renderingKey is all that can differ between the targets of one pass.
type renderingKey struct {
	pool, revision string
	// replicas is -1 for the template's.
	replicas int32
}

// A comparison is of a workload, as one read returned it, with a rendering at some size.
type comparison struct {
	seen      *unstructured.Unstructured
	rendering *rendering
	replicas  int32
}

func newMemo() *memo {
	return &memo{renderings: map[renderingKey]*rendering{}, current: map[comparison]bool{}}
}

func (m *memo) render(t *template, target Target) (*rendering, error) {
	key := renderingKey{pool: target.Name, revision: target.Revision, replicas: ptr.Deref(target.Replicas, -1)}
	if r := m.renderings[key]; r != nil {
		return r, nil
	}
	r, err := t.render(target)
	m.renderings[key] = r
	return r, err
}
