package clusterops

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/internal/closed"
)

// Status is how far an operation has come. Embed it inline in a custom resource's
// status, and hand it back on the next pass.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the owner's generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, which means succeeded, and while true Reconciling,
	// Stalled and Modified.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Reason says, in a word, why it is in that phase.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full.
	// +optional
	Message string `json:"message,omitempty"`

	// Cluster is the queue that it is, or was, in.
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// BlockedBy is the operation just ahead of a Blocked one, as "Kind.group/namespace/name".
	// +optional
	BlockedBy string `json:"blockedBy,omitempty"`
	// WaitingSince is when an input was first found missing.
	// +optional
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`

	// JobName and JobUID are stored before the Job is allowed to start.
	// +optional
	JobName string `json:"jobName,omitempty"`
	// +optional
	JobUID types.UID `json:"jobUID,omitempty"`
	// Digest is the SHA-256 of the spec and inputs that the Job was built from.
	// +optional
	Digest string `json:"digest,omitempty"`

	// StartTime is the Job's own.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime is the Job's own, or for an operation that ended otherwise, when it did.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// FailedStep is the step that failed, such as "preHooks[0]", if the pod said so.
	// +optional
	FailedStep string `json:"failedStep,omitempty"`

	// Released says that its pods have ended, its copy of the inputs is gone, and it
	// has left the queue.
	// +optional
	Released bool `json:"released,omitempty"`
}

// Phase is how far an operation has come.
//
// +kubebuilder:validation:Enum=Pending;Blocked;Running;Succeeded;Failed
type Phase string

const (
	// Pending operations wait to join the queue, or have their turn and are getting ready.
	Pending Phase = "Pending"
	// Blocked operations wait behind another.
	Blocked Phase = "Blocked"
	// Running operations have a Job.
	Running Phase = "Running"
	// Succeeded is final.
	Succeeded Phase = "Succeeded"
	// Failed is final.
	Failed Phase = "Failed"
)

// Modified is a condition that is present while the spec or the inputs differ from
// those that the operation started with. Such an edit changes nothing.
const Modified = "Modified"

// The reasons of a status. A Job that fails gives its own, such as
// BackoffLimitExceeded or DeadlineExceeded.
const (
	ReasonInvalid      = "Invalid"
	ReasonQueued       = "Queued"
	ReasonClusterBusy  = "ClusterBusy"
	ReasonInputMissing = "InputMissing"
	ReasonCallFailed   = "CallFailed"
	ReasonRunning      = "Running"
	ReasonComplete     = "Complete"
	ReasonAlreadyRan   = "AlreadyRan"
	ReasonCancelled    = "Cancelled"
	ReasonJobLost      = "JobLost"
	ReasonJobSuspended = "JobSuspended"
	ReasonStopping     = "Stopping"
	ReasonEdited       = "Edited"

	ReasonAwaitingWindow      = closed.Reason
	ReasonAwaitingPredecessor = "AwaitingPredecessor"
	ReasonPredecessorFailed   = "PredecessorFailed"
)
