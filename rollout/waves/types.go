package waves

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/rollout"
)

// Spec says in which order, and how fast, clusters get a new version. Embed it in a
// custom resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Waves are taken in order. After the last, or if there are none, the version goes to all
	// remaining clusters.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Waves []Wave `json:"waves,omitempty"`

	// ClusterOrder names the clusters that go first. The others follow in the order of the request.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	ClusterOrder []string `json:"clusterOrder,omitempty"`

	// MaxConcurrentClusters is how many clusters may be at work at once. The default is 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxConcurrentClusters int32 `json:"maxConcurrentClusters,omitempty"`

	// MaxFailedClusters is how many clusters may fail without stopping the others: a count,
	// or a percent, rounded down. The default is 0.
	// +kubebuilder:validation:XIntOrString
	// +optional
	MaxFailedClusters intstr.IntOrString `json:"maxFailedClusters,omitzero"`

	// Windows say when clusters may start.
	// +optional
	Windows rollout.Windows `json:"windows,omitempty"`

	// Paused starts no further cluster. Those that have started finish.
	// +optional
	Paused bool `json:"paused,omitempty"`
}

// Wave is one stage. It passes once its clusters are settled, have stayed so through the
// soak, its gates pass, and it has its approval.
//
// +kubebuilder:object:generate=true
type Wave struct {
	// Clusters are those that it aims at. The default is all.
	// +optional
	Clusters rollout.ClusterSelector `json:"clusters,omitzero"`

	// Count is how many of those have the version by its end, with those of earlier waves: a
	// count, or a percent, rounded up. The default is all.
	// +kubebuilder:validation:XIntOrString
	// +optional
	Count *intstr.IntOrString `json:"count,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +optional
	SoakSeconds int32 `json:"soakSeconds,omitempty"`

	// Gates name checks in [Reconciler.Gates].
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Gates []string `json:"gates,omitempty"`

	// Approval makes the wave wait to be approved, before the next starts.
	// +optional
	Approval bool `json:"approval,omitempty"`
}

// Status has each cluster's turn. Embed it inline in a custom resource's status, and hand
// it back on the next pass.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the owner's generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, and while true Reconciling and Stalled. Their reasons are rollout's,
	// and [ReasonTooManyFailures].
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Decision rises with each turn that is given, and each move of the attempt.
	// +optional
	Decision int64 `json:"decision,omitempty"`

	// Attempt is the last. Its revision is the version, and its step the wave. It stays
	// Promoting once the waves are over, for the clusters that join later.
	// +optional
	Attempt *rollout.Attempt `json:"attempt,omitempty"`

	// Clusters has a row for each, sorted by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Clusters []ClusterStatus `json:"clusters,omitempty"`
}

// ClusterStatus is one cluster's turn, and what was last reported of it.
//
// +kubebuilder:object:generate=true
type ClusterStatus struct {
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Version is the one that it may be given.
	// +optional
	Version string `json:"version,omitempty"`
	// Finished says that it has been settled at that version.
	// +optional
	Finished bool `json:"finished,omitempty"`
	// Retries counts the retry commands that found it stuck. Work that runs only once should
	// run again, at its turn, if it failed under a lower number.
	// +optional
	Retries int32 `json:"retries,omitempty"`

	// Reason says, in a word, why it is not settled at the wanted version.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says it in full, for the first few such clusters.
	// +optional
	Message string `json:"message,omitempty"`
}

// The reasons beside those of package rollout.
const (
	// ReasonTooManyFailures says that more clusters are stuck than [Spec.MaxFailedClusters].
	ReasonTooManyFailures = "TooManyFailures"
	// ReasonAwaitingTurn is that of a cluster's row before its turn.
	ReasonAwaitingTurn = "AwaitingTurn"
)

// VersionOf returns the version that a cluster may be given, or "" if it is to be left
// alone. Ask the status that was stored, never one that a pass has just returned.
func (s *Status) VersionOf(cluster string) string {
	i, found := slices.BinarySearchFunc(s.Clusters, cluster, func(row ClusterStatus, name string) int { return cmp.Compare(row.Name, name) })
	if !found {
		return ""
	}
	return s.Clusters[i].Version
}
