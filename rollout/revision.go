package rollout

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/internal/packed"
)

// revisions are the hub's history, and the spec's own revision.
type revisions struct {
	// wanted is the spec's.
	wanted *revision
	// stored has the history's data by name. Most passes need few of them, so each is
	// decoded when it is first asked for.
	stored  map[string]map[string]any
	decoded map[string]*revision
}

func newRevisions(stored map[string]map[string]any) *revisions {
	return &revisions{stored: stored, decoded: map[string]*revision{}}
}

// want sets the spec's revision.
func (r *revisions) want(name string, data map[string]any) {
	r.wanted = readRevision(name, data)
	r.decoded[name] = r.wanted
}

// get returns nil for a revision that is lost.
func (r *revisions) get(name string) *revision {
	if r.decoded[name] == nil && r.stored[name] != nil {
		r.decoded[name] = readRevision(name, r.stored[name])
	}
	return r.decoded[name]
}

// A revision is one version of what a spec delivers, ready to be rendered for any cluster.
type revision struct {
	name string
	content
	matchers []func(Cluster) bool
	// These have the indexes of the overrides that name each cluster, and of those that name
	// none. So a cluster is matched against few of them.
	byName  map[string][]int
	unnamed []int
	// renderings are by the overrides that match, since most clusters are alike.
	renderings     map[string]*rendering
	cachedHookHash string
}

// readRevision returns nil for data that holds no revision.
func readRevision(name string, data map[string]any) *revision {
	r := &revision{name: name, renderings: map[string]*rendering{}}
	data, err := packed.Open(data)
	if err != nil {
		return nil
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(data, &r.content); err != nil || r.empty() {
		return nil
	}
	r.byName = map[string][]int{}
	for i := range r.Overrides {
		selector := r.Overrides[i].Clusters
		for name := range sets.New(selector.Names...) {
			r.byName[name] = append(r.byName[name], i)
		}
		if len(selector.Names) == 0 {
			r.unnamed = append(r.unnamed, i)
		}
		selector.Names = nil
		r.matchers = append(r.matchers, selector.Matcher())
	}
	return r
}

// selectsByLabels reports whether r, which may be nil, needs a cluster's labels to be rendered.
func (r *revision) selectsByLabels() bool {
	return r != nil && slices.ContainsFunc(r.Overrides, func(o Override) bool {
		return len(o.Clusters.MatchLabels)+len(o.Clusters.MatchExpressions) > 0
	})
}
