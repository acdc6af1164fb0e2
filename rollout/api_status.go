package rollout

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/closed"
)

// Status is what a rollout has decided, and what it last saw. Embed it inline
// in a custom resource's status, and hand it back on the next pass.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the owner's generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, and while true Reconciling, Stalled, Drifted and DisruptionsBlocked.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Decision numbers the plan in this status. It rises whenever the plan
	// changes, and a plan is acted on only after it has been stored.
	// +optional
	Decision int64 `json:"decision,omitempty"`

	// StableRevision names the ControllerRevision that the fleet returns to on
	// abort. It is empty while the fleet runs something whose revision is not
	// known, after an adoption or a restore.
	// +optional
	StableRevision string `json:"stableRevision,omitempty"`

	// RestoreApproval is set while a restored hub may write nothing to the fleet: it
	// is the value that approves. See [Spec.ApproveRestore].
	// +optional
	RestoreApproval string `json:"restoreApproval,omitempty"`

	// Attempt is the rollout that is under way, or was aborted.
	// +optional
	Attempt *Attempt `json:"attempt,omitempty"`

	// Checks are the last answers of the attempt's checks.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Checks []CheckStatus `json:"checks,omitempty"`

	// History has the last ten attempts, the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	// +optional
	History []AttemptRecord `json:"history,omitempty"`

	// Summary adds up the clusters that are to stay.
	Summary `json:",inline"`

	// Clusters has a row for each cluster that may hold objects, sorted by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=10000
	// +optional
	Clusters []ClusterStatus `json:"clusters,omitempty"`

	// Jobs are the last few Jobs whose work was handed out, the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3
	// +optional
	Jobs []FleetJob `json:"jobs,omitempty"`

	// Hooks are the fleet's, for the last few revisions, the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +optional
	Hooks []HookRun `json:"hooks,omitempty"`

	// Inventory says where delivered objects may be, so that none is forgotten.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	Inventory []Collection `json:"inventory,omitempty"`
}

// Summary counts and judges the pods of a cluster or a fleet. The counts of an
// unreachable cluster are the last that were seen.
//
// +kubebuilder:object:generate=true
type Summary struct {
	// Replicas is the number of pods wanted: the share or, under an autoscaler, its
	// highest choice at the start of a step of this attempt.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// UpdatedReplicas is the number of pods of the newest revision.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// AvailableReplicas is the number of available pods of any revision.
	// +optional
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// Health is Healthy when all that is wanted for now runs and is available.
	// +optional
	Health workload.State `json:"health,omitempty"`
}

// ClusterStatus is one cluster's part of the plan, and what was seen there.
//
// +kubebuilder:object:generate=true
type ClusterStatus struct {
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	Summary `json:",inline"`

	// Surplus is how many pods the cluster keeps beyond its share, until other
	// clusters have available pods to replace them.
	// +optional
	Surplus int32 `json:"surplus,omitempty"`

	// Canary is the number of updated pods that the steps allow here so far.
	// +optional
	Canary int32 `json:"canary,omitempty"`
	// Weight is the percent of requests that they are to get, if a step set it.
	// +optional
	Weight *int32 `json:"weight,omitempty"`
	// Promoted says that all pods here move to the attempt's revision.
	// +optional
	Promoted bool `json:"promoted,omitempty"`
	// Stage is set while the cluster joins or leaves the fleet.
	// +optional
	Stage Stage `json:"stage,omitempty"`

	// Overdue says that the cluster missed a deadline, and was passed over.
	// +optional
	Overdue bool `json:"overdue,omitempty"`
	// OrdinalStart is the first of the cluster's ordinals.
	// +optional
	OrdinalStart *int32 `json:"ordinalStart,omitempty"`
	// Jobs are the cluster's parts of [Status.Jobs], the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3
	// +optional
	Jobs []JobRun `json:"jobs,omitempty"`

	// Workloads has every workload, if a revision has several, or an order. The
	// row's own counts are then those of the share, and its Canary is the sum that the
	// step wants here, to which each workload comes in its turn.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1002
	// +optional
	Workloads []WorkloadStatus `json:"workloads,omitempty"`
	// Hooks are the cluster's, for the last few revisions, the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +optional
	Hooks []HookRun `json:"hooks,omitempty"`

	// Reason says, in a word, why the cluster is not healthy.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full, for the first few such clusters.
	// +optional
	Message string `json:"message,omitempty"`
}

// FleetJob is a Job whose work was divided among the clusters of the time.
//
// +kubebuilder:object:generate=true
type FleetJob struct {
	// Hash identifies the Job, with its companions and overrides.
	Hash string `json:"hash"`
	// Abandoned counts the clusters that left before their part was seen to succeed.
	// +optional
	Abandoned int32 `json:"abandoned,omitempty"`
}

// JobRun is one cluster's part of a Job. It outlives the Job, so that the Job
// never runs twice.
//
// +kubebuilder:object:generate=true
type JobRun struct {
	Name string `json:"name"`
	// Parallelism is 0 in a cluster that has no part.
	// +optional
	Parallelism int32 `json:"parallelism,omitempty"`
	// +optional
	Completions int32 `json:"completions,omitempty"`
	// UID is stored before the Job is allowed to start.
	// +optional
	UID types.UID `json:"uid,omitempty"`
	// Outcome is empty until the Job has ended.
	// +optional
	Outcome Outcome `json:"outcome,omitempty"`
}

// Outcome is how a Job ended.
//
// +kubebuilder:validation:Enum=Succeeded;Failed;Retrying
type Outcome string

const (
	// Succeeded Jobs completed.
	Succeeded Outcome = "Succeeded"
	// Failed Jobs failed, or were deleted before they ended.
	Failed Outcome = "Failed"
	// Retrying Jobs are being deleted, to run again because someone asked.
	Retrying Outcome = "Retrying"
)

// Stage is where a cluster stands on its way into or out of the fleet.
//
// +kubebuilder:validation:Enum=Joining;Leaving;Removing
type Stage string

const (
	// Joining clusters have not answered yet, and nothing was written to them.
	Joining Stage = "Joining"
	// Leaving clusters are no longer wanted. They keep their pods until the
	// others have replaced them.
	Leaving Stage = "Leaving"
	// Removing clusters are losing their objects.
	Removing Stage = "Removing"
)

// Attempt is one try at taking the fleet to a revision.
//
// +kubebuilder:object:generate=true
type Attempt struct {
	// ID names the attempt in an abort or a retry. A retry gets a new one.
	ID string `json:"id"`
	// Revision names the ControllerRevision being rolled out.
	Revision string `json:"revision"`
	// Phase is Stepping, Promoting or Aborted.
	Phase Phase `json:"phase"`
	// Step is the current step, or the last one reached, counted from 1.
	// +optional
	Step int32 `json:"step,omitempty"`
	// SkipsSteps says that it was promoted on request, or returns to a recently stable revision.
	// +optional
	SkipsSteps bool `json:"skipsSteps,omitempty"`
	// Approval is set while the current step needs an approval: it is the value
	// that gives it.
	// +optional
	Approval string `json:"approval,omitempty"`

	// AvailableSince is when the step's pods last became available. The soak
	// is counted from it.
	// +optional
	AvailableSince *metav1.Time `json:"availableSince,omitempty"`
	// Deadline is the state of the progress deadline.
	// +optional
	Deadline Deadline `json:"deadline,omitzero"`

	// Reason says, in a word, why the attempt was aborted.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full.
	// +optional
	Message string `json:"message,omitempty"`
}

// ApprovalOfAll returns the value of [Commands.Approve] that promotes the attempt at once,
// past its remaining steps, gates and checks. Windows and hooks still apply.
func (a *Attempt) ApprovalOfAll() string { return a.ID + "/all" }

// Phase is how far an [Attempt] has come.
//
// +kubebuilder:validation:Enum=Stepping;Promoting;Aborted
type Phase string

const (
	// Stepping attempts are taking the spec's steps.
	Stepping Phase = "Stepping"
	// Promoting attempts have passed every step, and are updating all pods.
	Promoting Phase = "Promoting"
	// Aborted attempts are back, or going back, at the stable revision. They
	// stay so until they are retried or the spec changes.
	Aborted Phase = "Aborted"
)

// Deadline is a stopwatch that runs while a step waits for pods, and is set
// back whenever the step gets closer than it has been.
//
// +kubebuilder:object:generate=true
type Deadline struct {
	// RunningSince is when the stopwatch last started. It is unset while stopped.
	// +optional
	RunningSince *metav1.Time `json:"runningSince,omitempty"`
	// SpentSeconds is the time counted before that.
	// +optional
	SpentSeconds int32 `json:"spentSeconds,omitempty"`
	// Remaining is the fewest pods that the step has been short of.
	// +optional
	Remaining *int32 `json:"remaining,omitempty"`
	// Clusters is how many clusters answered when that was counted.
	// +optional
	Clusters int32 `json:"clusters,omitempty"`
}

// Collection is the objects of one kind in one namespace.
//
// +kubebuilder:object:generate=true
type Collection struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// DisruptionsBlocked is a condition that is present while the divided
// [DisruptionBudget] lets no pod be evicted in some cluster. It names them.
const DisruptionsBlocked = "DisruptionsBlocked"

// Drifted is a condition that is present while another manager's change is left in
// place: because the spec asks only for a report, or because the field is contested.
const Drifted = "Drifted"

// The reasons that conditions, rows and attempts give. A row may also carry a
// reason from [workload.Health] or from the [Engine].
const (
	ReasonComplete                 = "Complete"
	ReasonInvalid                  = "Invalid"
	ReasonProgressing              = "Progressing"
	ReasonSoaking                  = "Soaking"
	ReasonAwaitingApproval         = "AwaitingApproval"
	ReasonPaused                   = "Paused"
	ReasonProgressDeadlineExceeded = "ProgressDeadlineExceeded"
	ReasonAwaitingGate             = "AwaitingGate"
	ReasonAwaitingWindow           = closed.Reason
	ReasonGateFailed               = "GateFailed"
	ReasonSecretMissing            = "SecretMissing"
	ReasonNoClusterForStep         = "NoClusterForStep"
	ReasonJobFailed                = "JobFailed"
	ReasonHookFailed               = "HookFailed"
	ReasonAwaitingHook             = "AwaitingHook"
	ReasonNoDisruptionAllowed      = "NoDisruptionAllowed"
	ReasonAborted                  = "Aborted"
	ReasonUnreachable              = "Unreachable"
	ReasonClusterGone              = "ClusterGone"
	ReasonNotOwned                 = "NotOwned"
	ReasonCallFailed               = "CallFailed"
	ReasonAwaitingPromotion        = "AwaitingPromotion"
	ReasonAwaitingSuccessors       = "AwaitingSuccessors"
	ReasonContested                = "Contested"
	ReasonDriftReported            = "DriftReported"
	ReasonRemoving                 = "Removing"
)
