// +kubebuilder:object:generate=true
// +groupName=tutorial.example.com
// +versionName=v1
package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeconvoy/convoy/rollout"
)

// WebApp is one image that runs in several clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type WebApp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WebAppSpec `json:"spec"`
	// +optional
	Status rollout.Status `json:"status,omitzero"`
}

// WebAppSpec is what a user writes.
type WebAppSpec struct {
	Image string `json:"image"`
	// Replicas is the number of pods in each cluster, by the cluster's name.
	Replicas map[string]int32 `json:"replicas"`
	// Steps are those that a new image takes.
	Steps []rollout.Step `json:"steps,omitempty"`
}

// WebAppList is a list of WebApps.
//
// +kubebuilder:object:root=true
type WebAppList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WebApp `json:"items"`
}

func newScheme() *runtime.Scheme {
	version := schema.GroupVersion{Group: "tutorial.example.com", Version: "v1"}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(version, &WebApp{}, &WebAppList{})
	metav1.AddToGroupVersion(scheme, version)
	return scheme
}
