package schedule

import (
	"cmp"
	"container/heap"
	"slices"

	"k8s.io/utils/ptr"
)

// A region is one that is asked for, and what it has to offer.
type region struct {
	Region
	// schedulable counts the eligible clusters, and those that only lack a capability.
	schedulable int
	eligible    []*candidate
	fallback    fallback
}

// A domain is a region's clusters that share a value of the spread label. With no
// spread, the whole region is one.
type domain struct {
	chosen  int32
	waiting queue
}

// fill chooses the clusters that the region lacks, and explains all of them.
func (r *region) fill(s *selector) error {
	req, why := &s.Placement, s.why
	required, least := int(ptr.Deref(r.Clusters, 1)), s.minClusters(r.Region)
	domains, chosen := r.divide(req.Spread, why)
	maxSkew := max(ptr.Deref(req.Spread, Spread{}).MaxSkew, 1)
	for range required {
		// Those chosen by name or selector spare us new clusters, but evict none.
		d := next(domains, maxSkew)
		if d == nil || chosen >= required && d.waiting[0].tier >= heir {
			break
		}
		c := heap.Pop(&d.waiting).(*candidate)
		chosen++
		d.chosen++
		why[c.index].Chosen, why[c.index].Reason = true, c.tier.reason()
	}

	fewest := fewestChosen(domains)
	for _, d := range domains {
		for _, c := range d.waiting {
			why[c.index].Reason = BecauseOutranked
			if d.chosen-fewest >= maxSkew {
				why[c.index].Reason, why[c.index].Detail = BecauseSkew, req.Spread.Label+"="+c.Labels[req.Spread.Label]
			}
		}
	}
	for _, c := range r.fallback.candidates {
		if why[c.index].Chosen { // By name or selector.
			chosen++
		}
	}
	chosen = r.fallback.fill(chosen, least, required, s)

	switch capable := len(r.eligible) + len(r.fallback.candidates); {
	case chosen >= least:
		return nil
	case r.schedulable < least:
		return &NotEnoughClustersInRegionError{Region: r.Name, Required: least, Available: r.schedulable}
	case capable < least:
		return &NotEnoughCapableClustersInRegionError{Region: r.Name, Capabilities: slices.Clone(req.Capabilities), Required: least, Available: capable}
	}
	return &SpreadError{Region: r.Name, Label: req.Spread.Label, Required: least, Available: chosen}
}

// divide sorts the eligible clusters into domains, and counts those that are
// already chosen, by name or selector.
func (r *region) divide(spread *Spread, why []Explanation) (domains []*domain, chosen int) {
	byValue := map[string]*domain{}
	for _, c := range r.eligible {
		e, value := &why[c.index], ""
		if spread != nil {
			var labelled bool
			if value, labelled = c.Labels[spread.Label]; !labelled {
				// One that was chosen before stays, outside every domain.
				if !e.Chosen && c.tier >= fresh {
					e.Reason, e.Detail = BecauseUnlabelled, spread.Label
					continue
				}
				value = outside
			}
		}
		d := byValue[value]
		if d == nil {
			d = &domain{}
			byValue[value], domains = d, append(domains, d)
		}
		if e.Chosen {
			chosen++
			d.chosen++
		} else {
			d.waiting = append(d.waiting, c)
		}
	}
	for _, d := range domains {
		heap.Init(&d.waiting)
	}
	if d := byValue[outside]; d != nil {
		d.chosen += maxClusters // So that it is never the one with the fewest.
	}
	return domains, chosen
}

// outside is no label's value.
const outside = "\x00"

// next returns the domain with the best cluster that may be chosen, or nil. A
// cluster that was chosen before is kept whatever the skew.
func next(domains []*domain, maxSkew int32) (best *domain) {
	fewest := fewestChosen(domains)
	for _, d := range domains {
		if len(d.waiting) > 0 && (d.waiting[0].tier < fresh || d.chosen-fewest < maxSkew) && (best == nil || d.precedes(best)) {
			best = d
		}
	}
	return best
}

// precedes reports whether d's best cluster goes before other's. When fewer are
// wanted than were chosen before, those to keep are taken evenly.
func (d *domain) precedes(other *domain) bool {
	a, b := d.waiting[0], other.waiting[0]
	if a.tier == b.tier && a.tier < fresh && d.chosen != other.chosen {
		return d.chosen < other.chosen
	}
	return a.before(b)
}

func fewestChosen(domains []*domain) int32 {
	if len(domains) == 0 {
		return 0
	}
	return slices.MinFunc(domains, func(a, b *domain) int { return cmp.Compare(a.chosen, b.chosen) }).chosen
}
