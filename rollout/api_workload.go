package rollout

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeconvoy/convoy/internal/apply"
)

// Workload is one of several that are released together.
//
// +kubebuilder:object:generate=true
type Workload struct {
	// Manifest is of any kind that [Spec.Workload] takes.
	// +kubebuilder:pruning:PreserveUnknownFields
	Manifest runtime.RawExtension `json:"manifest"`

	// Sizing says how many replicas it has in a cluster. The default is Fixed.
	// +optional
	Sizing Sizing `json:"sizing,omitempty"`
}

// Sizing says where the replicas of a [Workload] come from.
//
// +kubebuilder:validation:Enum=Fixed;Share;Autoscaled
type Sizing string

const (
	// SizingFixed workloads have their manifest's count in every cluster. Like a share, a
	// new count applies at once, and an abort does not take it back.
	SizingFixed Sizing = "Fixed"
	// SizingShare workloads have each cluster's share, as [Spec.Workload] has.
	SizingShare Sizing = "Share"
	// SizingAutoscaled workloads start with their manifest's count, and are then left to an autoscaler.
	SizingAutoscaled Sizing = "Autoscaled"
)

// OrderAnnotation holds an integer on a workload or an object of a spec. The default
// is 0. In each cluster, a manifest moves once all of a lower order are available, and
// is deleted before them. An abort waits for no order.
const OrderAnnotation = apply.OrderAnnotation // "kubeconvoy.dev/order"

// WorkloadStatus is one workload's part of a cluster's row.
//
// +kubebuilder:object:generate=true
type WorkloadStatus struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Sizing is left out if it is Fixed.
	// +optional
	Sizing Sizing `json:"sizing,omitempty"`

	// Replicas is the number of pods wanted. It is 0 for a kind that has no replicas.
	// +optional
	Replicas int32 `json:"replicas,omitempty"`
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// +optional
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`

	// Canary is the number of updated pods that it may have so far.
	// +optional
	Canary int32 `json:"canary,omitempty"`
	// Promoted says that all its pods move to the attempt's revision.
	// +optional
	Promoted bool `json:"promoted,omitempty"`

	// Jobs are the last few runs of a Job among [Spec.Workloads], the newest last.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3
	// +optional
	Jobs []JobRun `json:"jobs,omitempty"`
}
