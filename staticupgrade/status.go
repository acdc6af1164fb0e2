package staticupgrade

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

	// Conditions are Ready and Updated, and while true Reconciling and Stalled.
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

	// Hash identifies the template.
	// +optional
	Hash string `json:"hash,omitempty"`
	// StartTime is when the template got this hash.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// PodNamespace is the static pod's namespace, which has the workers too.
	// +optional
	PodNamespace string `json:"podNamespace,omitempty"`
	// PodName is the static pod's name, without that of a node.
	// +optional
	PodName string `json:"podName,omitempty"`
	// Manifest is the name of its file.
	// +optional
	Manifest string `json:"manifest,omitempty"`

	// TotalNodes are the selected nodes that run the pod, or lost it in an upgrade.
	// +optional
	TotalNodes int32 `json:"totalNodes"`
	// ReadyNodes are online, and their pod is Ready.
	// +optional
	ReadyNodes int32 `json:"readyNodes"`
	// UpdatedNodes run the template.
	// +optional
	UpdatedNodes int32 `json:"updatedNodes"`
	// UpdatedReadyNodes are both.
	// +optional
	UpdatedReadyNodes int32 `json:"updatedReadyNodes"`

	// Nodes has a row for each node whose upgrade has started and not succeeded,
	// sorted by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	Nodes []NodeStatus `json:"nodes,omitempty"`
}

// NodeStatus is a node whose upgrade has started and not succeeded.
//
// +kubebuilder:object:generate=true
type NodeStatus struct {
	// +kubebuilder:validation:MaxLength=253
	Name  string    `json:"name"`
	Phase NodePhase `json:"phase"`
	// Attempt identifies this try on this node, for [Commands.Retry]. It is empty
	// once the template has changed.
	// +optional
	Attempt string `json:"attempt,omitempty"`
	// Restarts counts the workers of this try that were killed outright, and followed by another.
	// +optional
	Restarts int32 `json:"restarts,omitempty"`
	// StartTime is when the attempt got its slot.
	// +optional
	StartTime metav1.Time `json:"startTime,omitzero"`
	// Reason says, in a word, what it waits for or why it failed. It may be an [Outcome].
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full, for the first few nodes.
	// +optional
	Message string `json:"message,omitempty"`
}

// NodePhase is where a node's upgrade stands.
type NodePhase string

const (
	// Upgrading holds a slot, and has a worker or is about to.
	Upgrading NodePhase = "Upgrading"
	// Failed keeps its slot until it is retried or the template changes.
	Failed NodePhase = "Failed"
	// Pending was retried, or overtaken by a new template, and goes next.
	Pending NodePhase = "Pending"
)

// Updated is the condition that every selected node runs the template, and is Ready.
const Updated = "Updated"

// The reasons that conditions and rows give, beside each [Outcome].
const (
	ReasonComplete         = "Complete"
	ReasonInvalid          = "Invalid"
	ReasonProgressing      = "Progressing"
	ReasonAwaitingApproval = "AwaitingApproval"
	ReasonAwaitingWindow   = closed.Reason
	ReasonCallFailed       = "CallFailed"
	ReasonNotOwned         = "NotOwned"
	ReasonNoNodes          = "NoNodes"
	ReasonOffline          = "Offline"
	ReasonPaused           = "Paused"
	ReasonPodMissing       = "PodMissing"
	ReasonPodNotReady      = "PodNotReady"
	ReasonUpgradeAvailable = "UpgradeAvailable"
	ReasonWorkerFailed     = "WorkerFailed"
	ReasonDeadlineExceeded = "DeadlineExceeded"
)
