package rollout

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/replica"
)

// Step is one stage of a rollout. It passes once its pods are available, have
// stayed so through the soak, its gates pass, and it has its approval.
//
// +kubebuilder:object:generate=true
type Step struct {
	// Replicas is how many pods run the new revision, in all the step's clusters
	// together: a count, or a percent such as "10%", rounded up. For a workload
	// that is updated cluster by cluster, it counts clusters. A step never takes
	// back what an earlier one updated.
	// +kubebuilder:validation:XIntOrString
	Replicas intstr.IntOrString `json:"replicas"`

	// Clusters are those that the step aims at. The others stay as earlier steps
	// left them. The default is all.
	// +optional
	Clusters ClusterSelector `json:"clusters,omitzero"`

	// Distribution spreads the pods over those clusters.
	// +optional
	Distribution Distribution `json:"distribution,omitzero"`

	// Weight is the percent of requests that the updated pods get in each of those
	// clusters. It needs [Spec.Traffic]. The default is their percent of the pods.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// MaxUnavailable is how many of the updated pods may be unavailable when the step
	// passes: a count, or a percent, rounded down. Each cluster needs at least one that is
	// available. That of the last step also holds for a DaemonSet's promotion.
	// +kubebuilder:validation:XIntOrString
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// SoakSeconds is how long the step's pods must stay available.
	// +kubebuilder:validation:Minimum=0
	// +optional
	SoakSeconds int32 `json:"soakSeconds,omitempty"`

	// Gates name checks in [Reconciler.Gates].
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Gates []string `json:"gates,omitempty"`

	// Checks begin with this step, and go on until the attempt ends. A spec may have 16.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=name
	// +optional
	Checks []Check `json:"checks,omitempty"`

	// Approval makes the step wait to be approved.
	// +optional
	Approval bool `json:"approval,omitempty"`
}

// ClusterSelector matches the clusters that meet all that it sets. The zero
// value matches every cluster.
//
// +kubebuilder:object:generate=true
type ClusterSelector struct {
	// Names, unless empty, must have the cluster's name.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	Names []string `json:"names,omitempty"`

	metav1.LabelSelector `json:",inline"`
}

// Matcher compiles the selector. One that is not valid matches nothing.
func (s *ClusterSelector) Matcher() func(Cluster) bool {
	selector, err := metav1.LabelSelectorAsSelector(&s.LabelSelector)
	return func(c Cluster) bool {
		return err == nil && (len(s.Names) == 0 || slices.Contains(s.Names, c.Name)) && selector.Matches(labels.Set(c.Labels))
	}
}

// Distribution says how a step's pods are spread over the clusters.
//
// +kubebuilder:object:generate=true
type Distribution struct {
	// Mode is Proportional to the shares (the default), Equal, Weighted, or
	// Sequential, which fills one cluster after another in the order listed.
	// +kubebuilder:validation:Enum=Proportional;Equal;Weighted;Sequential
	// +optional
	Mode replica.Mode `json:"mode,omitempty"`

	// Weights, by cluster name, are for the Weighted mode. A cluster with no
	// weight gets only what the others cannot hold.
	// +kubebuilder:validation:MaxProperties=5000
	// +optional
	Weights map[string]int64 `json:"weights,omitempty"`
}

// BlueGreen names Services among [Spec.Objects] that select a Deployment's pods.
//
// +kubebuilder:object:generate=true
type BlueGreen struct {
	// ActiveService selects only the stable pods until the last step has passed,
	// and then only the updated ones.
	ActiveService string `json:"activeService"`

	// PreviewService selects only the updated pods during a rollout.
	// +optional
	PreviewService string `json:"previewService,omitempty"`

	// ScaleDownDelaySeconds is how long the stable pods stay after the switch,
	// which is how long an abort is instant. The default is 30.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
}

// Traffic names a route and a Service among [Spec.Objects].
//
// +kubebuilder:object:generate=true
type Traffic struct {
	// HTTPRoute is a Gateway API route that has the Service as a backend.
	HTTPRoute string `json:"httpRoute"`
	// Service selects the Deployment's pods; during a rollout, only the stable ones.
	Service string `json:"service"`
}

const defaultScaleDownDelaySeconds = 30

// steps returns the steps that an attempt takes. Routing is no other kind of
// rollout, only one more step: all pods, and all requests.
func (s *Spec) steps() []Step {
	all := Step{Replicas: intstr.FromString("100%")}
	last := Step{Replicas: all.Replicas, Weight: ptr.To[int32](100)}
	switch {
	case s.BlueGreen != nil:
		last.SoakSeconds = ptr.Deref(s.BlueGreen.ScaleDownDelaySeconds, defaultScaleDownDelaySeconds)
		if len(s.Steps) == 0 {
			return []Step{all, last}
		}
	case s.Traffic == nil || len(s.Steps) == 0:
		return s.Steps
	}
	return append(slices.Clip(s.Steps), last)
}
