package rollout

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/internal/clip"
	"github.com/kubeconvoy/convoy/internal/health"
	"github.com/kubeconvoy/convoy/internal/reconcile"
)

// describe returns the plan's status with its conditions. It only puts into words
// what the planner found.
func describe(plan planResult, req Request, wantedRevision string, now time.Time) Status {
	status := plan.status
	if undrainable := plan.waitsFor.undrainable; len(undrainable) > 0 {
		named := undrainable[:min(len(undrainable), rowsWithMessages)]
		message := "the disruption budget lets no pod be evicted in: " + clip.List(named, len(undrainable), ", ")
		blocked := conditions.New(DisruptionsBlocked, metav1.ConditionTrue, ReasonNoDisruptionAllowed, message)
		conditions.Set(&status.Conditions, blocked, req.Owner.Generation, now)
	} else {
		conditions.Remove(&status.Conditions, DisruptionsBlocked)
	}
	health.SetDrifted(&status.Conditions, plan.waitsFor.drifts, req.Owner.Generation, now)
	state := describeWait(plan, &req.Spec, wantedRevision, now)
	if status.RestoreApproval != "" && plan.waitsFor.cause != causeRestoreApproval {
		state.Message += "; the status was restored or lost, so any change also needs approval " + status.RestoreApproval
	}
	if silent := plan.waitsFor.silent; len(silent) > 0 && plan.waitsFor.cause == causeWindow {
		state.Message += "; these do not answer: " + clip.List(silent[:min(len(silent), troublesNamed)], len(silent), ", ")
	}
	if cluster := plan.waitsFor.lostHook; cluster != "" {
		state.Message += "; a fleet hook may still be running in " + cluster + ", so no other starts until that cluster answers or is declared gone"
	}
	if down := plan.waitsFor.writtenOff; len(down) > 0 {
		state.Message += "; these failed over, and are cleaned up when they answer: " + clip.List(down[:min(len(down), troublesNamed)], len(down), ", ")
	}
	if pruning := plan.waitsFor.pruning; pruning.cluster != "" {
		state.Message += "; in " + pruning.cluster + ", pruning goes on: " + pruning.message
	}
	if hook := plan.waitsFor.hook; hook.cluster != "" && !strings.Contains(state.Message, hook.cluster+": "+hook.message) {
		state.Message += "; in " + hook.cluster + ", " + hook.message
	}
	status.setState(state, req.Owner, now)
	return status
}

func (s *Status) setState(state conditions.State, owner backend.Owner, now time.Time) {
	s.ObservedGeneration = owner.Generation
	conditions.SetState(&s.Conditions, state, owner.Generation, now)
}

// describeWait says in one line where the rollout stands.
func describeWait(plan planResult, spec *Spec, wantedRevision string, now time.Time) conditions.State {
	a, w := plan.status.Attempt, plan.waitsFor
	working := func(reason, message string) conditions.State {
		if a != nil {
			message = describePosition(a, len(spec.steps())) + ": " + message
		}
		return conditions.State{Phase: conditions.Working, Reason: reason, Message: message}
	}
	stuck := func(reason, message string) conditions.State {
		return conditions.State{Phase: conditions.Stuck, Reason: reason, Message: message}
	}

	switch w.cause {
	case causeRestoreApproval:
		return reconcile.AwaitingRestoreApproval(plan.status.RestoreApproval)
	case causeRollingBack, causeRolledBack:
		return stuck(a.Reason, describeAbort(&plan.status, w))
	case causeDeadlineExceeded:
		return stuck(ReasonProgressDeadlineExceeded, describeMissedDeadline(a, spec, w.troubles))
	case causeNoClusterForStep:
		return stuck(ReasonNoClusterForStep, describePosition(a, len(spec.steps()))+" matches no cluster that has pods to run, and the revision has not been tried in any")
	case causeJobAbandoned:
		return stuck(ReasonJobFailed, fmt.Sprintf("%d clusters left before their part of the Job succeeded; change the Job to run it anew", w.abandoned))
	case causeClusterDegraded:
		return stuck(w.troubles.worst.Reason, w.troubles.String())
	case causePaused:
		return working(ReasonPaused, "the rollout of revision "+wantedRevision+" is paused")
	case causeSoaking:
		return working(ReasonSoaking, "soaking until "+now.Add(w.soakLeft).UTC().Format(time.RFC3339))
	case causeGate:
		return working(ReasonAwaitingGate, "waiting for "+cmp.Or(w.gate, "its gates"))
	case causeApproval:
		return working(ReasonAwaitingApproval, "waiting for approval "+a.Approval)
	case causeWindow:
		return working(ReasonAwaitingWindow, plan.closed.String())
	case causeClusterNotReady:
		return working(w.troubles.worst.Reason, w.troubles.String())
	case causeNone:
		message := "every cluster runs revision " + wantedRevision
		if len(w.unjudged) > 0 {
			message += "; these kinds were applied, and their health cannot be judged: " + strings.Join(w.unjudged, ", ")
		}
		return conditions.State{Phase: conditions.Settled, Reason: ReasonComplete, Message: message}
	}
	return working(ReasonProgressing, "moving to revision "+wantedRevision)
}

// describeAbort says "rolled back" only of a fleet that is.
func describeAbort(s *Status, w wait) string {
	a := s.Attempt
	parts := []string{fmt.Sprintf("revision %s is aborted (%s)", a.Revision, a.Message)}
	switch {
	case w.cause == causeRolledBack:
		parts[0] = fmt.Sprintf("revision %s was rolled back (%s)", a.Revision, a.Message)
	case s.StableRevision == "":
		parts = append(parts, "no stable revision is known, so only its canaries can be taken back")
	}
	if w.cause == causeRollingBack && !w.troubles.none() {
		parts = append(parts, "the way back waits for "+w.troubles.String())
	}
	if secrets := w.abortedSecrets; len(secrets) > 0 {
		named := clip.List(secrets[:min(len(secrets), troublesNamed)], len(secrets), ", ")
		parts = append(parts, "Secret "+named+" keeps its new data until the spec is reverted")
	}
	return strings.Join(append(parts, "change it, or retry attempt "+a.ID), "; ")
}

// describePosition names the point that the attempt has reached.
func describePosition(a *Attempt, steps int) string {
	switch stateOf(a) {
	case stepping:
		return fmt.Sprintf("step %d of %d", a.Step, steps)
	case promoting:
		return "promotion"
	}
	return "delivery"
}

func describeMissedDeadline(a *Attempt, spec *Spec, late troubles) string {
	return fmt.Sprintf("%s made no progress for %s: %s", describePosition(a, len(spec.steps())), spec.progressDeadline(), late)
}

func (t troubles) String() string {
	var named []string
	for _, trouble := range t.first {
		named = append(named, trouble.cluster+": "+trouble.message)
	}
	return clip.List(named, t.count, "; ")
}
