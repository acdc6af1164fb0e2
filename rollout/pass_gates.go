package rollout

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/clip"
)

// gateAnswers are what the gates and checks of one pass said.
type gateAnswers struct {
	// verdict is the first Fail, or else the first Wait.
	verdict GateResult
	checks  []CheckStatus
}

func (g *gateAnswers) add(answer GateResult) {
	if g.verdict.Verdict == Pass || answer.Verdict == Fail && g.verdict.Verdict != Fail {
		g.verdict = answer
	}
}

// askGates returns the answers on the current step. Each gate is asked at most once in a pass.
func (p *pass) askGates(ctx context.Context) gateAnswers {
	attempt, steps := p.plan.status.Attempt, p.req.Spec.steps()
	names, checks := currentStep(attempt, steps).Gates, checksInForce(attempt, steps)
	if len(names)+len(checks) == 0 || attempt.AvailableSince == nil && !p.updatedPodsServe() {
		return gateAnswers{checks: p.plan.status.Checks}
	}
	if p.gates != nil {
		return *p.gates
	}
	status := reassess(p.req, p.revisions, p.plan, p.found, false).status
	p.gates = &gateAnswers{verdict: GateResult{Verdict: Pass}}
	for _, name := range names {
		answer, _ := p.askGate(ctx, name, GateRequest{Status: *status.DeepCopy()})
		answer.Message = fmt.Sprintf("gate %s: %s", name, answer.Message)
		p.gates.add(answer)
		if answer.Verdict == Fail {
			break
		}
	}

	if len(checks) == 0 || len(p.judgedRows()) == 0 { // No pod is asked for, so a check would wait for ever.
		p.gates.checks = status.Checks
		return *p.gates
	}
	pods := sync.OnceValues(func() ([]ClusterPods, error) { return p.listPods(ctx) })
	for _, check := range checks {
		result, verdict := p.askCheck(ctx, check, &status, pods)
		answer := GateResult{Verdict: verdict, Message: fmt.Sprintf("check %s: %s", check.Name, result.Message)}
		if verdict == Pass && result.Time != nil && attempt.AvailableSince != nil && result.Time.Before(attempt.AvailableSince) {
			answer = GateResult{Message: fmt.Sprintf("check %s to look at all the step's pods", check.Name)}
		}
		p.gates.add(answer)
		p.gates.checks = append(p.gates.checks, result)
	}
	return *p.gates
}

// askCheck returns the stored answer for as long as the gate wanted to be left alone.
func (p *pass) askCheck(ctx context.Context, check Check, status *Status, listPods func() ([]ClusterPods, error)) (CheckStatus, Verdict) {
	args, _ := canonical.Decode(check.Args) // They may be left out.
	last := CheckStatus{Name: check.Name, Hash: canonical.Hash([]any{check.Gate, args})}
	if i := slices.IndexFunc(status.Checks, func(c CheckStatus) bool { return c.Name == last.Name && c.Hash == last.Hash }); i >= 0 {
		last = status.Checks[i]
	}
	now := p.found.now.Truncate(time.Second)
	switch {
	case last.NextTime == nil || !now.Before(last.NextTime.Time):
	case last.Passed:
		return last, Pass
	default:
		return last, Wait
	}

	next := CheckStatus{Name: last.Name, Hash: last.Hash, State: last.State}
	pods, unlisted := listPods()
	answer, err := p.askGate(ctx, check.Gate, GateRequest{Status: *status.DeepCopy(), Args: *check.Args.DeepCopy(), State: last.State, Now: now, Pods: pods})
	if unlisted != nil && answer.Verdict != Fail { // The other clusters can fail the check, but not pass it.
		answer.Verdict, answer.Message = Wait, clip.To(unlisted.Error(), maxMessageBytes)
	}
	next.Message = answer.Message
	if err != nil {
		return next, Wait
	}
	next.Passed, next.State = answer.Verdict == Pass, answer.State
	if answer.RetryAfter > 0 {
		next.Time = &metav1.Time{Time: now}
		next.NextTime = &metav1.Time{Time: now.Add(answer.RetryAfter + time.Second - 1).Truncate(time.Second)}
	}
	return next, answer.Verdict
}

// askGate also returns an error as a Wait that tells of it.
func (p *pass) askGate(ctx context.Context, name string, req GateRequest) (GateResult, error) {
	ctx, cancel := context.WithTimeout(ctx, p.opts.Timeout)
	defer cancel()
	req.Owner = p.req.Owner
	answer, err := p.r.Gates[name].Check(ctx, req)
	if err == nil && len(answer.State) > maxCheckStateBytes {
		err = fmt.Errorf("its state has %d bytes, and may have %d", len(answer.State), maxCheckStateBytes)
	}
	if err != nil {
		answer = GateResult{Message: err.Error()}
	}
	answer.Message = clip.To(answer.Message, maxMessageBytes)
	return answer, err
}

// untilNextCheck returns when a check is due, or 0.
func (p *pass) untilNextCheck() (soonest time.Duration) {
	if !stateOf(p.plan.status.Attempt).underWay() {
		return 0
	}
	for _, c := range p.plan.status.Checks {
		if c.NextTime != nil {
			soonest = backend.Soonest(soonest, c.NextTime.Sub(p.found.now))
		}
	}
	return soonest
}

// updatedPodsServe reports whether the attempt's pods are available anywhere. A cluster
// that has gone offline counts if it had some, since they most likely still get requests.
func (p *pass) updatedPodsServe() bool {
	return slices.ContainsFunc(p.plan.status.Clusters, func(row ClusterStatus) bool {
		r := p.found.reports[row.Name]
		if !r.answered() {
			return row.granted() && row.totals().UpdatedReplicas > 0
		}
		return row.granted() && (r.move.Held || r.move.UpdatedAvailable > 0)
	})
}
