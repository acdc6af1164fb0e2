package pool

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// A nodeList is the answer to one read of nodes.
type nodeList struct {
	items []corev1.Node
	// byLabel has them by a label's key and value, so that each pool need not try every node.
	byLabel map[string]map[string][]*corev1.Node
}

// all returns none for a list that was not read.
func (l *nodeList) all() []corev1.Node {
	if l == nil {
		return nil
	}
	return l.items
}

// match reports whether any node meets the term, and whether one of those is Ready.
func (l *nodeList) match(term corev1.NodeSelectorTerm) (found, ready bool) {
	anywhere := len(term.MatchExpressions)+len(term.MatchFields) == 0
	selector := nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	try := func(node *corev1.Node) {
		if matches, _ := selector.Match(node); matches || anywhere { // Validated.
			found, ready = true, ready || isReady(node)
		}
	}

	first := slices.IndexFunc(term.MatchExpressions, isIn)
	if first < 0 {
		for i := 0; i < len(l.items) && !ready; i++ {
			try(&l.items[i])
		}
		return found, ready
	}
	in := term.MatchExpressions[first]
	for _, value := range in.Values {
		nodes := l.withLabel(in.Key, value)
		for i := 0; i < len(nodes) && !ready; i++ {
			try(nodes[i])
		}
	}
	return found, ready
}

func (l *nodeList) withLabel(key, value string) []*corev1.Node {
	if l.byLabel == nil {
		l.byLabel = map[string]map[string][]*corev1.Node{}
	}
	if l.byLabel[key] == nil {
		byValue := map[string][]*corev1.Node{}
		for i := range l.items {
			node := &l.items[i]
			byValue[node.Labels[key]] = append(byValue[node.Labels[key]], node)
		}
		l.byLabel[key] = byValue
	}
	return l.byLabel[key][value]
}

func isIn(r corev1.NodeSelectorRequirement) bool { return r.Operator == corev1.NodeSelectorOpIn }

func isReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// selectorCovering returns a selector for at least the nodes that meet any of the terms, of
// which there must be some. It has the labels whose values they all list: "site in (a), tier
// in (core)" and "site in (b)" give "site in (a,b)". With no such label it is empty.
func selectorCovering(terms []corev1.NodeSelectorTerm) labels.Selector {
	selector := labels.NewSelector()
	for _, r := range terms[0].MatchExpressions {
		if in, err := labels.NewRequirement(r.Key, selection.In, valuesListedByAll(terms, r.Key)); err == nil {
			selector = selector.Add(*in)
		}
	}
	return selector
}

// valuesListedByAll returns the values that the terms list for a label, or nil if one lists none.
func valuesListedByAll(terms []corev1.NodeSelectorTerm, key string) []string {
	var values []string
	for _, term := range terms {
		i := slices.IndexFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key && isIn(r) })
		if i < 0 {
			return nil
		}
		values = append(values, term.MatchExpressions[i].Values...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}
