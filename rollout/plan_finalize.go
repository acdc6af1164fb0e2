package rollout

import "slices"

// When an owner is finalized, the only revision in play is the spec's, and only if that has
// deletion hooks to run. Otherwise these functions get nil for the revisions.

// assignRemovals returns an assignment for each row of the status, by name.
func assignRemovals(req Request, revs *revisions, status Status) map[string]assignment {
	p := newPlanner(req, revs, planResult{status: status}, findings{})
	p.finalize()
	requested := clustersByName(req.Clusters)
	assignments := map[string]assignment{}
	for _, row := range p.status.Clusters {
		row.Stage = Removing
		a := assignment{spec: &req.Spec, row: row}
		if revs != nil {
			a.update, a.wantedRevision = revs.wanted.render(requested[row.Name]), revs.wanted.name
			a.hooks = p.assignHooks(&row, requested[row.Name])
		}
		assignments[row.Name] = a
	}
	return assignments
}

// planFromRemovals returns the status of an owner that is being finalized. It keeps
// the rows of the clusters that may still hold objects, and waits for those.
func planFromRemovals(req Request, revs *revisions, status Status, found reports) planResult {
	req.FailedOver = nil // A deletion waits for those too.
	p := newPlanner(req, revs, planResult{status: status}, findings{reports: found})
	p.finalize()
	p.recordHookResults()

	var rows []ClusterStatus
	for _, row := range p.status.Clusters {
		c := p.clusters[row.Name]
		if c.standing == atTarget || c.standing == gone {
			continue
		}
		if row.Stage != Joining || revs != nil && c.installed == installedSomething {
			row.Stage = Removing
		}
		row.record(c)
		rows = append(rows, row)
	}
	p.status.Clusters = rows
	if revs != nil {
		p.planDeleteHooks()
	}
	p.status.addUp()
	p.status.Health = ""
	return planResult{status: p.status, decided: !sameHookRuns(&status, &p.status), waitsFor: wait{troubles: p.troubles(observed.isAtTarget)}}
}

func (p *planner) planDeleteHooks() {
	hash := p.revisions.wanted.hookHash()
	var holders []Cluster
	for i := range p.status.Clusters {
		if row := &p.status.Clusters[i]; p.clusters[row.Name].installed == installedSomething {
			row.Hooks = withDeleteRun(row.Hooks, hash)
			p.status.Hooks = withDeleteRun(p.status.Hooks, hash)
			holders = append(holders, Cluster{Name: row.Name})
		}
	}
	p.advanceHookRuns()
	p.applyHookCommands()
	p.advanceHookRuns()
	p.req.Clusters = holders
	p.placeAwaitedFleetHooks()
}

func sameHookRuns(a, b *Status) bool {
	rows := rowsByName(a.Clusters)
	return slices.Equal(a.Hooks, b.Hooks) && !slices.ContainsFunc(b.Clusters, func(row ClusterStatus) bool { return !slices.Equal(row.Hooks, rows[row.Name].Hooks) })
}
