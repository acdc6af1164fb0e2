package pool

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// maxPoolsInSelector keeps a request's URL short. For more pools than that, all are read.
const maxPoolsInSelector = 100

// observe reads what the planner needs, of every pool.
func (p *pass) observe(ctx context.Context, live bool) (seen observation, err error) {
	seen.pools, err = p.template.list(ctx, p.cluster, live, p.req.Status.Pools)
	if err != nil {
		return seen, err
	}
	unwell := sets.New[string]()
	for _, pool := range seen.pools {
		if pool.Health.State != workload.Healthy {
			unwell.Insert(pool.Name)
		}
	}

	if live || p.req.Spec.FromNodes != nil {
		seen.nodes, err = p.listNodes(ctx, labels.Everything(), live)
	} else {
		err = p.observeNodesOf(ctx, &seen, p.mayBeOffline(unwell), live)
	}
	if err != nil {
		return seen, err
	}
	if len(unwell) > 0 && p.req.Spec.Overflow != nil {
		var list corev1.PodList
		selector, _ := p.narrowed(p.pods, unwell)
		opts := backend.ListOptions{Namespace: p.set.namespace(), Labels: selector, Live: true}
		if err := p.cluster.ListInto(ctx, &list, corev1.SchemeGroupVersion.WithKind("Pod"), opts); err != nil {
			return seen, err
		}
		seen.pods = list.Items
	}
	if live {
		err = p.observeOthers(ctx, &seen)
	}
	return seen, err
}

// mayBeOffline returns the terms of the listed pools that are unwell, or were offline.
func (p *pass) mayBeOffline(unwell sets.Set[string]) map[string]corev1.NodeSelectorTerm {
	suspects := unwell.Clone()
	for _, row := range p.req.Status.Pools {
		if row.Reason == ReasonOffline {
			suspects.Insert(row.Name)
		}
	}
	terms := map[string]corev1.NodeSelectorTerm{}
	for _, d := range p.req.Spec.Pools {
		if suspects.Has(d.Name) {
			terms[d.Name] = d.NodeSelectorTerm
		}
	}
	return terms
}

// observeNodesOf reads the nodes of some pools, given each one's term.
func (p *pass) observeNodesOf(ctx context.Context, seen *observation, terms map[string]corev1.NodeSelectorTerm, live bool) (err error) {
	if len(terms) == 0 {
		return nil
	}
	var inOrder []corev1.NodeSelectorTerm
	for _, name := range sets.List(sets.KeySet(terms)) {
		inOrder = append(inOrder, terms[name])
	}
	var nodes *nodeList
	if selector := selectorCovering(inOrder); !selector.Empty() && len(terms) <= maxPoolsInSelector {
		nodes, err = p.listNodes(ctx, selector, live)
	}
	if err == nil && len(nodes.all()) == 0 { // Only a cluster that shows other nodes says that a pool has none.
		nodes, err = p.listNodes(ctx, labels.Everything(), live)
	}
	if seen.nodesByPool == nil {
		seen.nodesByPool = map[string]*nodeList{}
	}
	for name := range terms {
		seen.nodesByPool[name] = nodes
	}
	return err
}

func (p *pass) listNodes(ctx context.Context, selector labels.Selector, live bool) (*nodeList, error) {
	var list corev1.NodeList
	err := p.cluster.ListInto(ctx, &list, corev1.SchemeGroupVersion.WithKind("Node"), backend.ListOptions{Labels: selector, Live: live})
	return &nodeList{items: list.Items}, err
}

// observeOthers reads the workloads that are not ours, if some pool has none.
func (p *pass) observeOthers(ctx context.Context, seen *observation) error {
	have := map[string]bool{}
	for _, pool := range seen.pools {
		have[pool.Name] = true
	}
	if !slices.ContainsFunc(p.req.Spec.definitions(p.req.Spec.sites(seen.nodes.all())), func(d Definition) bool { return !have[d.Name] }) {
		return nil
	}
	objects, err := p.cluster.List(ctx, p.template.manifest.GroupVersionKind(), backend.ListOptions{Namespace: p.set.namespace(), Live: true})
	seen.othersByPool, seen.othersByName = map[string][]*Pool{}, map[string]*Pool{}
	for _, other := range p.template.readAll(slices.DeleteFunc(objects, p.cluster.Owns)) {
		// The selector says whose pods a workload runs, whatever its own labels are.
		if other.Selector != nil {
			if name, exact := other.Selector.RequiresExactMatch(p.template.label); exact {
				seen.othersByPool[name] = append(seen.othersByPool[name], &other)
			}
		}
		seen.othersByName[other.Object.GetName()] = &other
	}
	return err
}

// refresh reads live the workloads and nodes of some members, in place of what was seen of
// them. It reports false if that takes a read of all pools.
//
// It lists by label, since a controller need not have the permission to get. So a workload
// that it does not find may be gone, or may only have lost a label.
func (p *pass) refresh(ctx context.Context, pools sets.Set[string]) (bool, error) {
	owner, err := labels.NewRequirement(backend.OwnerLabel, selection.In, p.req.Owner.LabelValues())
	if err != nil {
		return false, err
	}
	owned := labels.SelectorFromValidatedSet(labels.Set{backend.PackageLabel: p.cluster.Package}).Add(*owner)
	selector, isNarrow := p.narrowed(owned, pools)
	if !isNarrow {
		return false, nil
	}
	objects, err := p.cluster.List(ctx, p.template.manifest.GroupVersionKind(), backend.ListOptions{Namespace: p.set.namespace(), Labels: selector, Live: true})
	if err != nil {
		return false, err
	}
	found := map[string]Pool{}
	for _, obj := range objects {
		found[obj.GetName()] = p.template.read(obj)
	}

	terms := map[string]corev1.NodeSelectorTerm{}
	for name := range pools {
		m := p.members[name]
		now, ok := found[m.row.Workload]
		if !ok || m.live == nil || now.Object.GetUID() != m.live.Object.GetUID() {
			return false, nil
		}
		*m.live = now // It points into the observation.
		if m.rendering != nil {
			terms[name] = m.NodeSelectorTerm
		}
	}
	return true, p.observeNodesOf(ctx, &p.seen, terms, reconcile.Live)
}

// narrowed limits a selector to some pools, and reports whether it could.
func (p *pass) narrowed(selector labels.Selector, pools sets.Set[string]) (labels.Selector, bool) {
	if len(pools) > maxPoolsInSelector {
		return selector, false
	}
	in, err := labels.NewRequirement(p.template.label, selection.In, sets.List(pools))
	if err != nil { // A name may come from an annotation, which anyone can edit.
		return selector, false
	}
	return selector.Add(*in), true
}

// decision returns the highest that any workload was written under.
func (o *observation) decision() (highest int64) {
	for _, pool := range o.pools {
		highest = max(highest, apply.DecisionOf(pool.Object))
	}
	return highest
}
