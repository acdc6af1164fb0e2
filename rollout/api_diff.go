package rollout

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/fanout"
	"github.com/kubeconvoy/convoy/internal/manifest"
)

// Difference is what a spec would change in some clusters, the same in each.
type Difference struct {
	// Clusters are sorted.
	Clusters []string `json:"clusters"`
	// Objects is empty for clusters in which nothing changes.
	Objects []ObjectDifference `json:"objects,omitempty"`
	// Restarts counts the pods that would be replaced, in all these clusters together.
	Restarts int32 `json:"restarts,omitempty"`
	// Error says why the clusters could not be compared.
	Error string `json:"error,omitempty"`
}

// ObjectDifference is what would become of one object.
type ObjectDifference struct {
	// Action is Created, Updated, Adopted or Deleted. An object that is replaced is Deleted, then Created.
	Action    backend.Action `json:"action"`
	Kind      string         `json:"kind"`
	Namespace string         `json:"namespace,omitempty"`
	Name      string         `json:"name"`
	// Fields are those that change in an object that exists.
	Fields []FieldDifference `json:"fields,omitempty"`
	// Refusal is why it cannot be written as it is. A dry run also refuses an object whose
	// namespace or kind is itself yet to be made.
	Refusal string `json:"refusal,omitempty"`
}

// FieldDifference is one field's value, as JSON, before and after. An absent value is
// empty, and any of a Secret's is "(hidden)".
type FieldDifference struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Diff says what the fleet would have, once the request's spec is fully rolled out, that it
// does not have now. It asks each cluster by dry run, so defaults and admission count, and
// it writes nothing. Hooks, Jobs that have run, canaries and disruption budgets are left out.
//
// The groups are in the order of their first clusters.
func (r *Reconciler) Diff(ctx context.Context, req Request) ([]Difference, error) {
	p := r.newPass(req)
	if err := p.loadStoredPlan(ctx); err != nil {
		return nil, err
	}
	p.plan.status.syncClusterRows(req)
	rows, requested := p.plan.status.Clusters, clustersByName(req.Clusters)
	stable, update := p.revisions.inPlay(&p.plan.status)

	// A revision renders on one goroutine only.
	comparisons := make([]comparison, len(rows))
	for i, row := range rows {
		c := Cluster{Name: row.Name, Labels: requested[row.Name].Labels}
		comparisons[i] = comparison{
			member:     &member{Cluster: p.cluster(row.Name), fleet: r.Fleet},
			assignment: assignment{spec: &req.Spec, row: row, stable: stable.render(c), update: p.revisions.wanted.render(c)},
			secrets:    p.secrets,
		}
		for _, old := range []*revision{stable, update} {
			if old != nil {
				comparisons[i].delivered = append(comparisons[i].delivered, old.render(c).all()...)
			}
		}
	}
	each := make([]Difference, len(rows))
	fanout.Each(len(rows), p.opts.Concurrency, func(i int) { each[i] = comparisons[i].run(ctx) })

	var groups []Difference
	index := map[string]int{}
	for i, d := range each {
		key := canonical.Hash([]any{d.Objects, d.Error})
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, Difference{Objects: d.Objects, Error: d.Error})
		}
		group := &groups[index[key]]
		group.Clusters, group.Restarts = append(group.Clusters, rows[i].Name), group.Restarts+d.Restarts
	}
	return groups, nil
}

// A comparison is the diff of one cluster. Its update is the spec's revision.
type comparison struct {
	*member
	assignment
	// delivered are the manifests that the cluster may have been given.
	delivered []*unstructured.Unstructured
	secrets   []*unstructured.Unstructured

	Difference
}

func (c *comparison) run(ctx context.Context) Difference {
	if err := c.compareAll(ctx); err != nil {
		return Difference{Error: err.Error()}
	}
	return c.Difference
}

func (c *comparison) compareAll(ctx context.Context) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	var seen []*unstructured.Unstructured
	if !c.row.leaves() {
		seen = c.update.all()
	}
	for _, want := range seen {
		if err := c.compare(ctx, want); err != nil {
			return err
		}
	}
	for _, old := range c.delivered {
		if manifest.Find(seen, old) != nil {
			continue
		}
		seen = append(slices.Clip(seen), old)
		live, err := c.Get(ctx, old)
		if err != nil {
			return err
		}
		if live != nil && c.Owns(live) && !manifest.Retained(live) {
			c.Objects = append(c.Objects, differenceOf(backend.Deleted, old))
		}
	}
	return nil
}
