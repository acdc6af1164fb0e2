package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/schedule"
)

func init() { kinds = append(kinds, &Cluster{}, &ClusterList{}) }

// Cluster offers a member to Releases, under the name that the operator knows it
// by. Deleting it moves them to other clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Region,type=string,JSONPath=`.spec.region`
// +kubebuilder:printcolumn:name=Weight,type=integer,JSONPath=`.spec.weight`
// +kubebuilder:printcolumn:name=Unschedulable,type=boolean,JSONPath=`.spec.unschedulable`
// +kubebuilder:printcolumn:name=Gone,type=boolean,JSONPath=`.spec.gone`
// +kubebuilder:printcolumn:name=Health,type=string,JSONPath=`.status.health`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Capabilities,type=string,priority=1,JSONPath=`.spec.capabilities`
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +optional
	Spec ClusterSpec `json:"spec,omitzero"`
	// Status is set by an operator that probes its members.
	// +optional
	Status schedule.ClusterStatus `json:"status,omitzero"`
}

// ClusterSpec is what Releases choose a cluster by, beside its name and labels.
type ClusterSpec struct {
	schedule.ClusterSpec `json:",inline"`

	// Gone says that the member will never come back. Releases move elsewhere, and
	// they and Applications forget what they delivered there, without deleting it.
	// +optional
	Gone bool `json:"gone,omitempty"`
}

// ClusterList is a list of Clusters.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Cluster `json:"items"`
}
