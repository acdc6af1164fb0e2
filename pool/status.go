package pool

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/closed"
)

// Status is what has been decided, and what was last seen. Embed it inline in a
// custom resource's status, and hand it back on the next pass.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the owner's generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, Provisioned and Updated, and while true Reconciling,
	// Stalled, Failure and Drifted.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Decision numbers the plan in this status. It rises whenever the plan
	// changes, and a plan is acted on only after it has been stored.
	// +optional
	Decision int64 `json:"decision,omitempty"`

	// RestoreApproval is set while a restored owner may change nothing: it is the value
	// that approves. See [Spec.ApproveRestore].
	// +optional
	RestoreApproval string `json:"restoreApproval,omitempty"`

	// APIVersion and Kind are those of the workloads.
	// +optional
	APIVersion string `json:"workloadAPIVersion,omitempty"`
	// +optional
	Kind string `json:"workloadKind,omitempty"`

	// Selector selects the pods of all pools, for the scale subresource.
	// +optional
	Selector string `json:"selector,omitempty"`

	// CurrentRevision is the last that every pool ran, with its pods available.
	// +optional
	CurrentRevision string `json:"currentRevision,omitempty"`
	// UpdateRevision is the template's.
	// +optional
	UpdateRevision string `json:"updateRevision,omitempty"`

	// Counts add up the pools.
	Counts `json:",inline"`

	// Pools has a row for each pool, sorted by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=10000
	// +optional
	Pools []PoolStatus `json:"pools,omitempty"`
}

// Counts are numbers of pods.
type Counts struct {
	// Replicas are all that there are.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// +optional
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// +optional
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// UpdatedReplicas run the newest template.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
}

// PoolStatus is one pool's part of the plan, and what was seen of it.
//
// +kubebuilder:object:generate=true
type PoolStatus struct {
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Workload is the name of its workload.
	// +optional
	Workload string `json:"workload,omitempty"`

	// Wanted is the replicas that it is to have, unless it is autoscaled.
	// +optional
	Wanted int32 `json:"wanted,omitempty"`
	// Hash identifies the rendering that it may be given.
	// +optional
	Hash string `json:"hash,omitempty"`
	// Updating says that it was given a new rendering, and is not yet available.
	// +optional
	Updating bool `json:"updating,omitempty"`
	// Growing says that it lacks available pods, for which pools that shrink must wait.
	// +optional
	Growing bool `json:"growing,omitempty"`
	// Removing says that it is no longer wanted.
	// +optional
	Removing bool `json:"removing,omitempty"`
	// Derived says that it comes from the nodes.
	// +optional
	Derived bool `json:"derived,omitempty"`
	// MissingSince is when a derived pool was first seen to have no node.
	// +optional
	MissingSince *metav1.Time `json:"missingSince,omitempty"`
	// FullUntil is when a pool with unschedulable pods may grow again.
	// +optional
	FullUntil *metav1.Time `json:"fullUntil,omitempty"`

	Counts `json:",inline"`
	// +optional
	Health workload.State `json:"health,omitempty"`
	// Reason says, in a word, why it is not healthy and up to date.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full, for the first few such pools.
	// +optional
	Message string `json:"message,omitempty"`
}

// The conditions that a status has beside those of package conditions.
const (
	// Provisioned is true when every pool has a workload, and there is no other.
	Provisioned = "Provisioned"
	// Updated is true when every pool runs its newest rendering, with its pods available.
	Updated = "Updated"
	// Failure is present while a pool has failed. It names the first few.
	Failure = "Failure"
	// Drifted is present while another manager's change is left in place: because the spec
	// asks only for a report, or because the field is contested.
	Drifted = "Drifted"
)

// The reasons that conditions and rows give. A row may also carry one from its
// [PoolControl].
const (
	ReasonComplete           = "Complete"
	ReasonInvalid            = "Invalid"
	ReasonProgressing        = "Progressing"
	ReasonAwaitingApproval   = "AwaitingApproval"
	ReasonCallFailed         = "CallFailed"
	ReasonNotOwned           = "NotOwned"
	ReasonNoPools            = "NoPools"
	ReasonRenderFailed       = "RenderFailed"
	ReasonContested          = "Contested"
	ReasonDriftReported      = "DriftReported"
	ReasonOffline            = "Offline"
	ReasonAwaitingWindow     = closed.Reason
	ReasonAwaitingTurn       = "AwaitingTurn"
	ReasonAwaitingSuccessors = "AwaitingSuccessors"
)
