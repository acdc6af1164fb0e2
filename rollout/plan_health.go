package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/health"
)

// These keep the status of a large, failing fleet small.
const (
	rowsWithMessages = 10
	troublesNamed    = 3
	maxMessageBytes  = 512
)

// record fills in the part of a row that is observed. A cluster that gave no answer
// keeps the counts that were last seen, since its pods most likely still run.
func (c *ClusterStatus) record(seen observed) {
	if seen.answered() || seen.standing == gone {
		c.UpdatedReplicas, c.AvailableReplicas = seen.move.Updated, seen.move.Available
		c.recordWorkloads(seen.workloads)
	}
	verdict := healthOfRow(c, seen.report)
	c.Health, c.Reason, c.Message = verdict.State, verdict.Reason, verdict.Message
}

func (c *ClusterStatus) recordWorkloads(seen map[workloadKey]workloadReport) {
	c.Workloads = slices.Clone(c.Workloads)
	for i := range c.Workloads {
		w := &c.Workloads[i]
		w.Replicas = c.replicasOf(w)
		w.UpdatedReplicas, w.AvailableReplicas = seen[w.key()].updated, seen[w.key()].available
	}
}

func healthOfRow(row *ClusterStatus, r *report) workload.Status {
	verdict := r.move.Health
	switch {
	case r.err != nil:
		verdict = health.OfError(r.err)
	case len(r.writes) > 0 && !r.written && row.Reason == ReasonCallFailed && row.Message != "":
		// Until the writes have been tried again, their last failure is the better account.
		verdict = workload.Status{State: row.Health, Reason: row.Reason, Message: row.Message}
	case row.Stage == Removing && r.healthy():
		verdict = workload.Status{State: workload.Progressing, Reason: ReasonRemoving, Message: "objects are about to be removed"}
	case row.awaitsSuccessors() && r.healthy():
		verdict = workload.Status{State: workload.Progressing, Reason: ReasonAwaitingSuccessors, Message: "it keeps its pods until the other clusters are healthy"}
		if row.Surplus > 0 {
			verdict.Message = fmt.Sprintf("it keeps %d pods beyond its share until other clusters have replaced them", row.Surplus)
		}
	case verdict.State == "":
		verdict = workload.Status{State: workload.Unknown, Reason: ReasonProgressing, Message: "it has not been judged yet"}
	case verdict.State == workload.Healthy && !r.move.Held:
		verdict = health.Progressing("its pods are not yet as the plan has them")
	}
	verdict.Message = clip.To(verdict.Message, maxMessageBytes)
	return verdict
}

func (c *ClusterStatus) awaitsSuccessors() bool { return c.Stage == Leaving || c.Surplus > 0 }

// addUp sets the summary from the rows, and leaves a message in only the first few.
func (s *Status) addUp() {
	s.Summary = Summary{Health: workload.Healthy}
	messages := 0
	for i := range s.Clusters {
		row := &s.Clusters[i]
		if row.Message != "" {
			messages++
		}
		if messages > rowsWithMessages {
			row.Message = ""
		}
		if row.leaves() {
			continue
		}
		s.add(row.totals())
		s.Health = health.Worse(workload.Status{State: s.Health}, workload.Status{State: cmp.Or(row.Health, workload.Unknown)}).State
	}
}

// withdrawGoodReports is for clusters whose row has just changed. They were healthy
// at what it asked before, which says nothing about what it asks now.
func (p *planner) withdrawGoodReports() {
	if p.status.Attempt == nil {
		return
	}
	stored := rowsByName(p.req.Status.Clusters)
	for row, c := range p.staying() {
		outdated := c.healthy() || c.move.Health.Reason == ReasonAwaitingPromotion && row.Promoted
		if outdated && !sameAssignment(*row, stored[row.Name]) {
			withdrawn := *c.report
			withdrawn.move.Health = health.Progressing("changes are about to be applied")
			p.clusters[row.Name] = observed{report: &withdrawn, standing: c.standing}
		}
	}
}

// troubles are the clusters that something waits for.
type troubles struct {
	count int
	// first has the first few, by name.
	first []trouble
	worst workload.Status
}

type trouble struct{ cluster, message string }

func (t troubles) none() bool { return t.count == 0 }

// troubles returns the clusters that are not fine, and after them those that only wait
// for these to replace their pods.
func (p *planner) troubles(fine func(observed) bool) troubles {
	var causes, waiting []*ClusterStatus
	for i := range p.status.Clusters {
		switch row := &p.status.Clusters[i]; {
		case p.isWrittenOff(row):
		case !fine(p.clusters[row.Name]):
			causes = append(causes, row)
		case row.leaves() || row.Surplus > 0:
			waiting = append(waiting, row)
		}
	}

	t := troubles{count: len(causes) + len(waiting), worst: health.Healthy()}
	for _, row := range slices.Concat(causes, waiting) {
		verdict := healthOfRow(row, p.clusters[row.Name].report)
		t.worst = health.Worse(t.worst, verdict)
		if len(t.first) < troublesNamed {
			t.first = append(t.first, trouble{cluster: row.Name, message: verdict.Message})
		}
	}
	return t
}

func (c observed) isAtTarget() bool { return c.standing == atTarget }

func (c observed) isSilent() bool { return !c.answered() && c.standing != gone }

func (p *planner) hasFailedOver(row *ClusterStatus) bool {
	return row.leaves() && slices.Contains(p.req.FailedOver, row.Name)
}

// isWrittenOff reports whether nothing waits for a cluster. After an abort it may still
// run the aborted revision, so the way back does.
func (p *planner) isWrittenOff(row *ClusterStatus) bool {
	return p.hasFailedOver(row) && !p.clusters[row.Name].answered() && p.state() != aborted
}
