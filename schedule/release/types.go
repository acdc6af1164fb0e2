package release

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// Spec is a chart, where it may run, and how it is upgraded.
//
// +kubebuilder:object:generate=true
type Spec struct {
	schedule.Spec `json:",inline"`

	// Rollout has the steps and policies. A step with no distribution spreads its
	// pods by the clusters' weights. The fields workload, workloads, objects, hooks
	// and autoscaled come from the chart, and may not be set.
	// +kubebuilder:validation:XValidation:rule="!has(self.workload) && !has(self.objects) && !has(self.autoscaled)",message="workload, objects and autoscaled come from the chart"
	// +optional
	Rollout rollout.Spec `json:"rollout,omitzero"`
}

// Status is the targets, and how far they have been carried out.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions summarise those of the schedule and the rollout, and repeat the
	// schedule's HooksDropped and FailoverHeld.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// +optional
	Schedule schedule.Status `json:"schedule,omitzero"`
	// +optional
	Rollout rollout.Status `json:"rollout,omitzero"`

	// ClusterLabels are the chosen clusters' labels, as last seen. A deleted
	// cluster that nothing can replace goes on running the release, and must go on
	// matching the same overrides and steps.
	// +optional
	ClusterLabels map[string]map[string]string `json:"clusterLabels,omitempty"`
}
