package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

func init() { kinds = append(kinds, &FleetUpgrade{}, &FleetUpgradeList{}) }

// FleetUpgrade takes clusters to a Kubernetes version, in waves. Each cluster gets a
// ClusterOperation for each hop.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name=Wave,type=integer,JSONPath=`.status.attempt.step`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type FleetUpgrade struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec FleetUpgradeSpec `json:"spec"`
	// +optional
	Status waves.Status `json:"status,omitzero"`
}

// FleetUpgradeSpec is where to go, and how.
type FleetUpgradeSpec struct {
	// Version is the target. It must be among those offered.
	Version string `json:"version"`

	// Offered are the versions that can be installed.
	// +kubebuilder:validation:MaxItems=100
	// +listType=map
	// +listMapKey=version
	Offered []OfferedVersion `json:"offered"`

	// Action is what each hop runs, with "-e kube_version=…" added. The default is the
	// playbook upgrade-cluster.yml.
	// +optional
	Action *clusterops.Step `json:"action,omitempty"`

	// +kubebuilder:validation:MaxItems=1000
	// +listType=map
	// +listMapKey=name
	Clusters []UpgradedCluster `json:"clusters"`

	waves.Spec `json:",inline"`
}

// OfferedVersion is a Kubernetes version, and the Kubespray image that installs it.
type OfferedVersion struct {
	Version string `json:"version"`
	Image   string `json:"image"`
}

// UpgradedCluster is one cluster of a FleetUpgrade.
type UpgradedCluster struct {
	Name string `json:"name"`
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Version is the one that it had before this resource upgraded it.
	Version string `json:"version"`
	// +optional
	Inputs clusterops.Inputs `json:"inputs,omitzero"`
}

// FleetUpgradeList is a list of FleetUpgrades.
//
// +kubebuilder:object:root=true
type FleetUpgradeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []FleetUpgrade `json:"items"`
}
