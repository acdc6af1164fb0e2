package rollout

import (
	"strings"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
)

// Request is the input of one pass. It is not modified.
type Request struct {
	Owner backend.Owner
	Spec  Spec
	// Status is the status as last stored.
	Status Status
	// Clusters is where the workload should run. An empty list is refused.
	Clusters []Cluster
	// FailedOver names clusters that were taken out of Clusters because they are down.
	// While one does not answer, it keeps the rollout from nothing but "rolled back". When
	// it does, it is cleaned up, as far as clusters that answer have taken its place.
	FailedOver []string
	Commands   Commands
}

// Cluster is one cluster that should run the workload.
type Cluster struct {
	// Name is the cluster's name in the [backend.Fleet].
	Name   string
	Labels map[string]string
	// Replicas is the cluster's share of the pods.
	Replicas int32
}

// Commands are what people ask of a rollout beside the spec. Each names what it
// is meant for and is ignored otherwise, so one that is left in place or
// replayed does no harm.
type Commands struct {
	// Approve lets one step pass: the one whose [Attempt.Approval] it equals.
	// It also takes an [Attempt.ApprovalOfAll], and a [Status.RestoreApproval].
	Approve string
	// Approver is who gave that approval, for [Status.History].
	Approver string
	// Abort returns the fleet to the stable revision if it equals [Attempt.ID].
	Abort string
	// Retry starts an aborted attempt again, or gives an overdue one a new
	// deadline, if it equals [Attempt.ID]. A hook that fails outside an attempt is
	// run again by its [HookRun.UID].
	Retry string
	// SkipHook lets a deletion go on without the [BeforeDelete] hook whose Job has this name.
	SkipHook string
}

// The annotations that [CommandsFrom] reads.
const (
	ApproveAnnotation  = "kubeconvoy.dev/approve"
	AbortAnnotation    = "kubeconvoy.dev/abort"
	RetryAnnotation    = "kubeconvoy.dev/retry"
	SkipHookAnnotation = "kubeconvoy.dev/skip-hook"
	// ApproverAnnotation is an approval, a space and a name. It counts only beside that
	// approval, so one that is left in place gets no credit for the next.
	ApproverAnnotation = "kubeconvoy.dev/approver"
)

// CommandsFrom reads commands from an owner's annotations.
func CommandsFrom(annotations map[string]string) Commands {
	commands := Commands{
		Approve:  annotations[ApproveAnnotation],
		Abort:    annotations[AbortAnnotation],
		Retry:    annotations[RetryAnnotation],
		SkipHook: annotations[SkipHookAnnotation],
	}
	if name, found := strings.CutPrefix(annotations[ApproverAnnotation], commands.Approve+" "); found {
		commands.Approver = name
	}
	return commands
}

// Aborting reports whether a rollout is to be aborted, or is on its way back. People wait for
// that, so its passes should go first. The way back lasts until every cluster is healthy.
func Aborting(status Status, commands Commands) bool {
	if state := stateOf(status.Attempt); state != aborted {
		return state.underWay() && commands.Abort == status.Attempt.ID
	}
	return status.Health != workload.Healthy
}
