package clusterops

// awaitPredecessors reports whether the operation must stay out of the queue, or has failed,
// because of those that it comes after. Inside, it could be ahead of one of them.
func (p *pass) awaitPredecessors() (held bool) {
	for _, name := range p.req.Spec.After {
		if before := p.req.Predecessors[name]; before.Phase == Failed {
			p.status.Cluster = p.req.Spec.Cluster
			p.end(Failed, ReasonPredecessorFailed, "it did not run, since "+name+" failed ("+before.Reason+")")
			return true
		}
	}
	for _, name := range p.req.Spec.After {
		before, exists := p.req.Predecessors[name]
		switch {
		case !exists:
			p.set(Pending, ReasonAwaitingPredecessor, "waiting for "+name+", which does not exist")
		case !before.Released:
			p.set(Pending, ReasonAwaitingPredecessor, "waiting for "+name+" to succeed")
		default:
			continue
		}
		return true
	}
	return false
}
