package schedule

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// HooksDropped is the type of a condition that is present while the scheduled chart
// has hooks that are not run. Its message names them.
const HooksDropped = "HooksDropped"

// The reasons of [HooksDropped].
const (
	// ReasonNotWholeChart is for an output that runs no hook. See [Request.WholeChart].
	ReasonNotWholeChart = "NotWholeChart"
	// ReasonUnsupportedHook is for a whole chart's hooks of a phase that is never run.
	ReasonUnsupportedHook = "UnsupportedHook"
)

// Status holds the targets. They change together, and are always ones that can be
// carried out.
//
// +kubebuilder:object:generate=true
type Status struct {
	// ObservedGeneration is the owner's generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, and while true Reconciling, Stalled, HooksDropped or FailoverHeld.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Decision rises whenever the installation target gets another output.
	// +optional
	Decision int64 `json:"decision,omitempty"`

	// +optional
	Installation InstallationTarget `json:"installation,omitzero"`
	// +optional
	Capacity CapacityTarget `json:"capacity,omitzero"`
	// +optional
	Traffic TrafficTarget `json:"traffic,omitzero"`

	// Explanations say why clusters were chosen or not: the first twenty of each.
	// [Select] returns all.
	// +listType=map
	// +listMapKey=cluster
	// +kubebuilder:validation:MaxItems=40
	// +optional
	Explanations []Explanation `json:"explanations,omitempty"`

	// Identities are those of the chosen clusters that have one, for their heirs.
	// +listType=set
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Identities []string `json:"identities,omitempty"`

	// Rebalanced is the last [Commands.Rebalance] that was carried out.
	// +optional
	Rebalanced string `json:"rebalanced,omitempty"`

	// Records are of the clusters that failed over, are being drained, or are full.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Records []ClusterRecord `json:"records,omitempty"`

	// Moves are the last ten, the newest last. They are kept for a spec with a failover,
	// minClusters, tolerationSeconds, byRoom or overflow.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Moves []Move `json:"moves,omitempty"`
}

// InstallationTarget says what to install, and where. [Scheduler.Load] returns
// its objects.
//
// +kubebuilder:object:generate=true
type InstallationTarget struct {
	// Clusters are sorted by name.
	// +listType=set
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Clusters []string `json:"clusters,omitempty"`

	// Chart is the spec's reference, and Pin what it resolved to.
	// +optional
	Chart Chart `json:"chart,omitzero"`
	// +optional
	Pin Pin `json:"pin,omitzero"`

	// Secret names the Secret on the hub that holds the chart's output.
	// +optional
	Secret string `json:"secret,omitempty"`
	// Digest is the SHA-256 of that Secret's content.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Workload is the workload among the output that the capacity target is for.
	// A whole chart may have none.
	// +optional
	Workload WorkloadRef `json:"workload,omitzero"`
	// WholeChart says that the output's hooks and further workloads count as such.
	// +optional
	WholeChart bool `json:"wholeChart,omitempty"`
}

// Pin is one exact chart.
//
// +kubebuilder:object:generate=true
type Pin struct {
	// +optional
	Version string `json:"version,omitempty"`
	// Digest identifies its content, as "sha256:…".
	// +optional
	Digest string `json:"digest,omitempty"`
}

// CapacityTarget says how many replicas each cluster runs.
//
// +kubebuilder:object:generate=true
type CapacityTarget struct {
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Clusters []ClusterCapacity `json:"clusters,omitempty"`

	// Autoscaled says that the chart leaves its replicas to an autoscaler, so the
	// counts are only to start with.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`
}

// ClusterCapacity is one cluster's replicas.
type ClusterCapacity struct {
	Name     string `json:"name"`
	Replicas int32  `json:"replicas"`
}

// TrafficTarget says what part of the release's requests each cluster should take.
//
// +kubebuilder:object:generate=true
type TrafficTarget struct {
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Clusters []ClusterTraffic `json:"clusters,omitempty"`
}

// ClusterTraffic is one cluster's weight, against the others'. It is 0 for a
// cluster with no replicas.
type ClusterTraffic struct {
	Name   string `json:"name"`
	Weight int32  `json:"weight"`
}

// Explanation says why a cluster was chosen, or why not.
type Explanation struct {
	Cluster string `json:"cluster"`
	// +optional
	Chosen bool `json:"chosen,omitempty"`
	// Reason is one of the constants that start with Because.
	Reason string `json:"reason"`
	// Detail is the capability, taint, label or outage in question, or the filter's words.
	// +optional
	Detail string `json:"detail,omitempty"`
}

// The reasons of an [Explanation].
const (
	BecauseNamed    = "Named"
	BecauseSelected = "MatchesSelector"
	BecauseKept     = "ChosenBefore"
	BecauseHeir     = "Inherited"
	BecauseRanked   = "RankedInRegion"

	BecauseNotAskedFor   = "NotAskedFor"
	BecauseUnschedulable = "Unschedulable"
	BecauseBadWeight     = "NegativeWeight"
	BecauseIncapable     = "LacksCapability"
	BecauseTainted       = "Tainted"
	BecauseFiltered      = "Filtered"
	BecauseUnlabelled    = "LacksSpreadLabel"
	BecauseSkew          = "WouldSkew"
	BecauseOutranked     = "Outranked"
)

// The reasons of an [Explanation] under a [Failover].
const (
	// A cluster is not chosen while it is down, nor afterwards if it has failed over.
	BecauseDown       = "Down"
	BecauseFailedOver = "FailedOver"

	// A cluster that had failed over is chosen when its time has come, or no other is left.
	BecauseReturned   = "Returned"
	BecauseLastResort = "LastResort"

	// A cluster that is down stays for one of these.
	BecauseAwaitingFailover = "AwaitingFailover"
	BecauseTooManyDown      = "TooManyClustersDown"
	BecauseStateful         = "Stateful"
	BecauseNowhereToGo      = "NowhereToGo"
)
