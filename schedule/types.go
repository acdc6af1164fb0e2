package schedule

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Spec says what to release, and where. Embed it in a custom resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Placement says which clusters to choose.
	Placement Placement `json:"placement"`

	// Chart is what to install in them.
	Chart Chart `json:"chart"`

	// Values are the chart's values.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Values runtime.RawExtension `json:"values,omitzero"`

	// Workload picks the workload, if the chart has several. The others are then
	// delivered as its companions.
	// +optional
	Workload *WorkloadRef `json:"workload,omitempty"`

	// Replicas divides a total among the clusters. Without it each gets the
	// chart's count.
	// +optional
	Replicas *Replicas `json:"replicas,omitempty"`
}

// Placement chooses clusters: those that are named, those that match the
// selector, and as many more as each region lacks. The other fields narrow all three.
//
// +kubebuilder:object:generate=true
type Placement struct {
	// Regions each ask for a number of clusters.
	// +kubebuilder:validation:MaxItems=1000
	// +listType=map
	// +listMapKey=name
	// +optional
	Regions []Region `json:"regions,omitempty"`

	// Names are clusters that must all be chosen.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	Names []string `json:"names,omitempty"`

	// Selector chooses every eligible cluster that it matches, later ones too.
	// An empty one matches all.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// Capabilities must all be among a cluster's.
	// +kubebuilder:validation:MaxItems=100
	// +listType=atomic
	// +optional
	Capabilities []string `json:"capabilities,omitempty"`

	// Tolerations let tainted clusters be chosen. They take the operators Equal and
	// Exists. With tolerationSeconds, a NoExecute taint drains a cluster after that time.
	// +kubebuilder:validation:MaxItems=100
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// Spread balances each region's clusters over the values of a label.
	// +optional
	Spread *Spread `json:"spread,omitempty"`

	// Failover moves replicas away from clusters that are down.
	// +optional
	Failover *Failover `json:"failover,omitempty"`
}

// Region asks for clusters in one region.
//
// +kubebuilder:object:generate=true
type Region struct {
	Name string `json:"name"`
	// Clusters is how many. The default is 1.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Clusters *int32 `json:"clusters,omitempty"`
	// MinClusters is how few the region can live with, while no more are eligible. The
	// default is all that it asks for; with a failover and a total of replicas it is 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MinClusters *int32 `json:"minClusters,omitempty"`
}

// Spread limits how unevenly a region's clusters fall over the values of a label.
// A region does not choose a cluster that lacks the label.
//
// +kubebuilder:object:generate=true
type Spread struct {
	Label string `json:"label"`
	// MaxSkew is how many more clusters one value may get than the one with the
	// fewest. The default is 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxSkew int32 `json:"maxSkew,omitempty"`
}

// Chart names a chart to a [ChartSource].
//
// +kubebuilder:object:generate=true
type Chart struct {
	// Repository is where the chart is, such as https://example.com/charts or
	// oci://example.com/charts. It is empty for one that the program has itself.
	// It may hold no credentials.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	Repository string `json:"repository,omitempty"`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Version is a version or a range. The default is the newest stable one.
	// Whichever it resolves to is kept until this reference changes.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Version string `json:"version,omitempty"`
}

// WorkloadRef names an object among a chart's. Either field may be left out.
//
// +kubebuilder:object:generate=true
type WorkloadRef struct {
	// +optional
	Kind string `json:"kind,omitempty"`
	// +optional
	Name string `json:"name,omitempty"`
}

// Replicas is a total, to be divided by the clusters' weights.
//
// +kubebuilder:object:generate=true
type Replicas struct {
	// +kubebuilder:validation:Minimum=0
	Total int32 `json:"total"`
	// MinPerCluster is served first, as far as the total goes.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MinPerCluster int32 `json:"minPerCluster,omitempty"`
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxPerCluster *int32 `json:"maxPerCluster,omitempty"`

	// ByRoom divides by each cluster's room in place of its weight. Replicas then stay
	// where they are, until the total changes, a cluster is added, or on a rebalance.
	// +optional
	ByRoom bool `json:"byRoom,omitempty"`
	// Overflow moves replicas away from a cluster whose pods cannot be scheduled.
	// +optional
	Overflow *Overflow `json:"overflow,omitempty"`
}

// Overflow lets the chosen clusters stand in for each other. Replicas then stay where
// they are, as with [Replicas.ByRoom].
//
// +kubebuilder:object:generate=true
type Overflow struct {
	// AfterSeconds is how long a pod must be unschedulable for its cluster to count as
	// full. The default is 30.
	// +kubebuilder:validation:Minimum=0
	// +optional
	AfterSeconds int32 `json:"afterSeconds,omitempty"`

	// ForSeconds is how long the cluster then gets no more. The default is 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ForSeconds int32 `json:"forSeconds,omitempty"`
}

// Cluster is a candidate.
type Cluster struct {
	Name   string
	Labels map[string]string
	ClusterSpec
	Status ClusterStatus

	// Room, unless nil, is how many replicas of this release the cluster can hold, those
	// that it runs included. It gets more only if the total fits nowhere else. See [Fit].
	Room *int32
	// Full says that the release has pods there that cannot be scheduled. Room is then
	// the number that could. It is for [Replicas.Overflow].
	Full bool
}

// ClusterSpec is what scheduling needs to know of a cluster. Embed it in the spec
// of the custom resource that describes one.
//
// +kubebuilder:object:generate=true
type ClusterSpec struct {
	// +optional
	Region string `json:"region,omitempty"`

	// +kubebuilder:validation:MaxItems=1000
	// +listType=atomic
	// +optional
	Capabilities []string `json:"capabilities,omitempty"`

	// Unschedulable keeps new releases away. Those that are there stay.
	// +optional
	Unschedulable bool `json:"unschedulable,omitempty"`

	// Weight is the cluster's part of applications, replicas and traffic, against
	// the others'. At 0 it is chosen last. The default is 100.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// Identity is what applications rank the cluster by. Give a replacement that of
	// the cluster it replaces, and it inherits the applications. The default is
	// the name.
	// +optional
	Identity string `json:"identity,omitempty"`

	// Taints keep away releases that do not tolerate them: NoSchedule new ones,
	// NoExecute all. With PreferNoSchedule the cluster is chosen last.
	// +kubebuilder:validation:MaxItems=100
	// +listType=atomic
	// +optional
	Taints []corev1.Taint `json:"taints,omitempty"`
}
