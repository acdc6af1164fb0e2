package rollout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/manifest"
	"github.com/kubeconvoy/convoy/internal/reconcile"
	history "github.com/kubeconvoy/convoy/internal/revision"
)

const (
	packageName         = "rollout"
	defaultHistoryLimit = 10
)

// A pass does the reading and writing around the planner. It is a [reconcile.Pass].
type pass struct {
	r       *Reconciler
	req     Request
	opts    backend.Options
	history history.History
	members map[string]*member

	// data is what the spec's revision holds.
	data map[string]any
	// wanted is that revision before it has a name, for checking it.
	wanted *revision
	// secrets are the spec's, with the data that the revision lacks.
	secrets []*unstructured.Unstructured
	// hubSecrets are the versions of Secrets that the hub keeps, and their key.
	hubSecrets []*unstructured.Unstructured
	// hubSecretsCached says that they came from a cache, so that no write may rest on them.
	hubSecretsCached bool
	// allowClusterScope says that the owner may have objects outside any namespace.
	allowClusterScope bool
	// ignore lists the fields that are left to others.
	ignore []workload.IgnoredFields
	// namedObjects returns the manifests of all kept revisions.
	namedObjects func() []*unstructured.Unstructured
	// gates is what the gates said, once they were asked.
	gates *gateAnswers

	// firstLook has the reports of the cached Decide, and firstPlan what they were made under.
	firstLook reports
	firstPlan planResult

	// Decide sets these anew.
	fence       reconcile.Fence
	revisions   *revisions
	assignments map[string]*assignment
	// unchangedSecrets are those that some cluster has reported so.
	unchangedSecrets sets.Set[string]
	found            findings
	plan             planResult
}

// newPass sets up a pass that has read nothing.
func (r *Reconciler) newPass(req Request) *pass {
	p := &pass{r: r, req: req, opts: r.Options.WithDefaults(), members: map[string]*member{}}
	p.namedObjects = sync.OnceValue(p.readNamedObjects)
	hub := p.cluster("")
	hub.Client = r.Hub
	p.history = history.History{Hub: &hub, Namespace: cmp.Or(req.Owner.Namespace, r.Namespace)}
	return p
}

func (p *pass) cluster(name string) apply.Cluster {
	return apply.Cluster{Name: name, Owner: p.req.Owner, Package: packageName, Decision: p.req.Status.Decision, Ignore: p.ignore, Options: p.opts}
}

func (p *pass) now() time.Time { return p.opts.Clock.Now() }

// accept refuses a bad request, and prepares the revision of a good one.
func (p *pass) accept() (err error) {
	if err := p.r.check(p.req.Owner); err != nil {
		return err
	}
	if errs := p.r.validate(p.req); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	p.allowClusterScope = p.r.allows(p.req.Owner, "")
	p.data, p.secrets, err = revisionData(p.req.Spec, p.req.Owner.Namespace, nil)
	if err != nil {
		return err
	}
	p.history.Pack = p.req.Spec.manifestBytes() > maxRevisionBytes
	p.wanted = readRevision("", p.data)
	p.ignore = slices.Concat(p.req.Spec.Drift.Ignore, manifest.AutoscaledAmong(p.wanted.render(Cluster{}).objects))
	if errs := validateRenderings(p.req, p.wanted); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	return nil
}

// loadHistory reads the revisions, which also carry the fence.
func (p *pass) loadHistory(ctx context.Context, live bool) error {
	if err := p.history.Load(ctx, live); err != nil {
		return err
	}
	p.fence.See(p.history.Decision())
	if p.history.Empty() && p.req.Status.knowsWhatRuns() {
		p.fence.SeeRecordsLost()
	}
	return nil
}

// Decide works out what the plan should be now.
func (p *pass) Decide(ctx context.Context, live bool) error {
	p.fence = reconcile.NewFence(p.req.Status.Decision)
	if err := p.loadHistory(ctx, live); err != nil || p.fence.Overtaken() {
		return err
	}
	p.revisions = newRevisions(p.history.All())
	stable := p.revisions.get(p.req.Status.StableRevision)
	if errs := validateAgainstStable(p.req, stable, p.wanted); len(errs) > 0 {
		return &backend.InvalidError{Errors: errs}
	}
	name, err := p.ensureRevision(ctx, live)
	if err != nil {
		return err
	}
	p.revisions.want(name, p.data)

	p.plan, err = planFromRequest(p.req, p.revisions)
	if err != nil {
		return err
	}
	requested := p.plan
	switch {
	case !live && restsOnWholeFleet(requested):
		return nil // The clusters are about to be read live.
	case live && p.firstLook != nil && sameDecision(&requested.status, &p.firstPlan.status, false):
		return p.confirm(ctx, requested)
	}
	if err := p.observe(ctx, requested.status.Clusters, live); err != nil || p.fence.Overtaken() {
		return err
	}
	p.firstLook, p.firstPlan = p.found.reports, requested
	return p.planOnFindings(ctx, requested)
}

func (p *pass) planOnFindings(ctx context.Context, requested planResult) (err error) {
	p.plan, p.found.now = requested, p.now()
	answers := p.askGates(ctx)
	p.found.gates, p.found.checks = answers.verdict, answers.checks
	p.plan, err = planFromReports(p.req, p.revisions, requested, p.found)
	return err
}

// confirm reads live what the decision rests on, and makes it again. It may then be
// another, which rests on more.
func (p *pass) confirm(ctx context.Context, requested planResult) (err error) {
	p.assignments, err = assign(p.req, p.revisions, &requested.status)
	if err != nil {
		return err
	}
	for {
		if err := p.planOnFindings(ctx, requested); err != nil || !p.plan.decided {
			return err
		}
		needed := evidenceFor(p.plan, &p.req.Status, &requested.status, p.found.reports)
		unread := slices.DeleteFunc(slices.Clone(requested.status.Clusters), func(row ClusterStatus) bool {
			return p.found.reports[row.Name].live || !needed.wholeFleet && !needed.clusters.Has(row.Name)
		})
		if len(unread) == 0 {
			return nil
		}
		p.inspectLive(ctx, unread)
		if p.fence.Overtaken() {
			return nil
		}
	}
}

// Decided reports whether there is a status to store before anything is written.
func (p *pass) Decided() bool { return p.fence.Overtaken() || p.plan.decided }

// NeedsLiveRead is true for a decision. Writes need no live read of the whole fleet,
// since Act reads each cluster again before it writes there. It does not read the
// hub's Secrets again.
func (p *pass) NeedsLiveRead() bool { return p.Decided() || p.hubSecretsCached && p.hasWrites() }

// hasWrites reports whether Act has anything to do.
func (p *pass) hasWrites() bool {
	return len(p.clustersToWrite())+len(p.unusedSecretVersions()) > 0 || !p.history.Committed(p.revisionsToKeep())
}

// revisionsToKeep returns the spec's revision, those in use, and how many others stay.
func (p *pass) revisionsToKeep() (wanted string, inUse []string, limit int) {
	inUse = []string{p.plan.status.StableRevision}
	if a := p.plan.status.Attempt; a != nil {
		inUse = append(inUse, a.Revision)
	}
	return p.revisions.wanted.name, inUse, int(ptr.Deref(p.req.Spec.RevisionHistoryLimit, defaultHistoryLimit))
}

// Act carries out the stored decision.
func (p *pass) Act(ctx context.Context) (err error) {
	if !p.hasWrites() {
		return nil
	}

	// The decision goes on the history first, so that a pass with an older status stops
	// even where this one leaves no object to carry the number.
	if err := p.loadHistory(ctx, reconcile.Live); err != nil || p.fence.Overtaken() {
		return err
	}
	p.history.Note, err = noteOf(&p.plan.status, p.revisions)
	if err != nil {
		return err
	}
	// These go before the revisions that tell of them.
	if err := p.deleteFromHub(ctx, p.unusedSecretVersions()); err != nil {
		return err
	}
	wanted, inUse, limit := p.revisionsToKeep()
	if err := p.history.Commit(ctx, wanted, inUse, limit); err != nil {
		return err
	}
	p.eachCluster(p.clustersToWrite(), func(m *member) *report { return p.write(ctx, m) })
	p.found.now = p.now()
	p.plan = reassess(p.req, p.revisions, p.plan, p.found, false)
	return nil
}

// clustersToWrite returns the rows of the clusters that have writes to make now.
func (p *pass) clustersToWrite() []ClusterStatus {
	if p.plan.status.RestoreApproval != "" {
		return nil
	}
	var due []ClusterStatus
	for _, row := range p.plan.status.Clusters {
		// The row of a joining cluster may be dropped without a look, and its objects forgotten.
		if len(p.found.reports[row.Name].writes) > 0 && row.Stage != Joining {
			due = append(due, row)
		}
	}
	return due
}

// write reads a cluster live, and makes its writes. If it refuses a prerequisite, a
// second look finds what can be done without that.
func (p *pass) write(ctx context.Context, m *member) *report {
	r := p.inspect(ctx, m, reconcile.Live, nil)
	if !p.mayWrite(r) {
		return r
	}
	refused := m.write(ctx, r)
	if len(refused) == 0 {
		return r
	}
	r = p.inspect(ctx, m, reconcile.Live, refused)
	if p.mayWrite(r) {
		m.write(ctx, r)
	}
	return r
}

// mayWrite is the last check before a cluster is written to, on its live report.
func (p *pass) mayWrite(r *report) bool {
	if r.decision > p.req.Status.Decision {
		return false // A pass with a newer status has been here.
	}
	// An object of a kind that the stored inventory lacks might never be found again.
	return !slices.ContainsFunc(r.collections, func(c Collection) bool { return !slices.Contains(p.req.Status.Inventory, c) })
}

// result returns what the pass has come to, and logs its transitions.
func (p *pass) result(ctx context.Context) backend.Result[Status] {
	res := backend.Result[Status]{Changes: p.changes(), RequeueAfter: backend.Immediately}
	if p.fence.Overtaken() {
		var note string
		if newest := p.history.Decision(); newest > p.req.Status.Decision && newest == p.fence.Highest() {
			note = p.history.LastNote()
		}
		p.plan = planAfterOvertake(p.req, note, p.fence.Next())
		res.Status = p.plan.status
		res.Status.setState(conditions.State{Phase: conditions.Working, Reason: ReasonProgressing,
			Message: "the status is behind the fleet; finding out what the clusters run"}, p.req.Owner, p.now())
	} else {
		res.Status = describe(p.plan, p.req, p.revisions.wanted.name, p.found.now)
	}
	res.Status.addToHistory(p.plan.transitions, p.req.Commands.Approver, p.now())
	if p.plan.decided {
		res.Status.Decision = p.fence.Next()
	} else {
		res.RequeueAfter = backend.Soonest(p.requeueAfter(), p.untilNextCheck(), p.plan.closed.Left(p.now()))
	}

	log := logr.FromContextOrDiscard(ctx)
	for _, t := range p.plan.transitions {
		log.Info("Rollout transition", "transition", t.name, "from", t.from, "to", t.to,
			"attempt", t.attempt.ID, "revision", t.attempt.Revision, "step", t.attempt.Step, "decision", res.Status.Decision)
	}
	return res
}

// requeueAfter returns when the next pass is due.
func (p *pass) requeueAfter() time.Duration {
	w, state := p.plan.waitsFor, stateOf(p.plan.status.Attempt)
	switch {
	case w.soakLeft > 0:
		return min(p.opts.PollInterval, w.soakLeft)
	case w.deadlineCheck > 0:
		return min(p.opts.PollInterval, w.deadlineCheck)
	case !state.underWay() && w.troubles.none() && w.hook.cluster == "":
		return p.opts.ResyncInterval
	}
	return p.opts.PollInterval
}

// fail returns the stored status, with the error in its conditions.
func (p *pass) fail(err error) (backend.Result[Status], error) {
	status := *p.req.Status.DeepCopy()
	status.setState(reconcile.StateOf(err), p.req.Owner, p.now())
	return backend.Result[Status]{Status: status, Changes: p.changes()}, err
}

func (p *pass) changes() []backend.Change {
	changes := slices.Clone(p.history.Hub.Changes)
	for _, name := range slices.Sorted(maps.Keys(p.members)) {
		changes = append(changes, p.members[name].Changes...)
	}
	return changes
}
