package pool

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
)

// Spec is one workload template, and the pools that each get a workload from it.
// Embed it in a custom resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Workload is the manifest of a Deployment, a StatefulSet, or a kind that has a
	// [PoolControl]. Its name, by default the owner's, starts the workloads' names.
	// Its kind and selector cannot change.
	// +kubebuilder:pruning:PreserveUnknownFields
	Workload runtime.RawExtension `json:"workload"`

	// Pools are filled and updated in this order.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=map
	// +listMapKey=name
	// +optional
	Pools []Definition `json:"pools,omitempty"`

	// FromNodes adds a pool for each value of a node label. They follow the listed
	// ones, by name, and a listed pool of the same name takes the place of one.
	// +optional
	FromNodes *FromNodes `json:"fromNodes,omitempty"`

	// Replicas is a total to divide among the pools, the autoscaled ones aside.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Ordered fills the pools that share the rest of the total one after another,
	// each to its maximum, and not by weight.
	// +optional
	Ordered bool `json:"ordered,omitempty"`

	// Overflow moves replicas away from a pool whose pods cannot be scheduled.
	// +optional
	Overflow *Overflow `json:"overflow,omitempty"`

	// MaxConcurrentPools is how many pools are updated at once. The default is 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxConcurrentPools int32 `json:"maxConcurrentPools,omitempty"`

	// Windows say when pools may start an update. Rescaling, repair and a fix for a pool
	// that is being updated never wait.
	// +kubebuilder:validation:MaxItems=100
	// +listType=atomic
	// +optional
	Windows []Window `json:"windows,omitempty"`

	// PoolLabel is the label that names the pool on workloads and pods, and in
	// selectors. The default is [DefaultPoolLabel]; set another to adopt workloads
	// that have one. It cannot change.
	// +optional
	PoolLabel string `json:"poolLabel,omitempty"`

	// RevisionHistoryLimit is how many revisions to keep, beside those in use.
	// The default is 10.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`

	// Adopt takes over a workload that has no owner, if it has the very selector
	// that a pool's would have.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// Drift says what becomes of other managers' changes to the workloads.
	// +optional
	Drift workload.Drift `json:"drift,omitzero"`

	// ApproveRestore keeps an owner that was restored from a backup, or has lost its
	// status, from changing any workload until [Status.RestoreApproval] is given.
	// +optional
	ApproveRestore bool `json:"approveRestore,omitempty"`

	// DeletionPolicy says what becomes of a workload when its pool or its owner
	// goes. The default is Delete.
	// +optional
	DeletionPolicy backend.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// Definition is one pool.
//
// +kubebuilder:object:generate=true
type Definition struct {
	// Name is a label value.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// NodeSelectorTerm must hold for the pool's nodes, as well as the template's
	// own node affinity. An empty one adds nothing.
	// +optional
	NodeSelectorTerm corev1.NodeSelectorTerm `json:"nodeSelectorTerm,omitzero"`

	Settings `json:",inline"`
}

// Settings are what a pool has beside its name and nodes.
//
// +kubebuilder:object:generate=true
type Settings struct {
	// Tolerations are added to the template's.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// Replicas is a count, or a percent of the spec's total. Without it the pool
	// shares the rest of the total or, if there is none, has the template's count.
	// +optional
	Replicas *intstr.IntOrString `json:"replicas,omitempty"`

	// Weight is the pool's part of that rest, against the others'. The default is 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Weight *int32 `json:"weight,omitempty"`

	// MinReplicas and MaxReplicas bound that part. Each is a count, or a percent of
	// the total, rounded up.
	// +optional
	MinReplicas *intstr.IntOrString `json:"minReplicas,omitempty"`
	// +optional
	MaxReplicas *intstr.IntOrString `json:"maxReplicas,omitempty"`

	// Autoscaled leaves the pool's replicas to an autoscaler. A count is then only
	// what it is created with.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`

	// Patches change the template for this pool, in order. In them, [NamePlaceholder]
	// stands for the pool's name. They cannot change the name, selector or owner.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Patches []workload.Patch `json:"patches,omitempty"`
}

// FromNodes derives pools from the nodes.
//
// +kubebuilder:object:generate=true
type FromNodes struct {
	// Label is the node label whose values name the pools.
	Label string `json:"label"`

	// NodeSelector limits the nodes that count, and that the pods run on.
	// +optional
	NodeSelector *metav1.LabelSelector `json:"nodeSelector,omitempty"`

	// GracePeriodSeconds is how long a pool outlives its last node. The default is 600.
	// +kubebuilder:validation:Minimum=0
	// +optional
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`

	// Settings are those of every such pool. Their replicas cannot be a percent, nor
	// a count beside a total.
	Settings `json:",inline"`
}

// Overflow lets the pools that share the rest of the total stand in for each other.
// Replicas then stay where they are, until the total falls or their pool is full.
//
// +kubebuilder:object:generate=true
type Overflow struct {
	// AfterSeconds is how long a pod must be unschedulable for its pool to count as
	// full. The default is 30.
	// +kubebuilder:validation:Minimum=0
	// +optional
	AfterSeconds int32 `json:"afterSeconds,omitempty"`

	// ForSeconds is how long the pool then gets no more. The default is 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ForSeconds int32 `json:"forSeconds,omitempty"`
}

const (
	// DefaultPoolLabel is the default of [Spec.PoolLabel].
	DefaultPoolLabel = "kubeconvoy.dev/pool"
	// NamePlaceholder stands for the pool's name in a patch.
	NamePlaceholder = "{{pool}}"
)

// The annotations on a pool's workload, beside those of package backend.
const (
	// NameAnnotation holds the pool's name.
	NameAnnotation = "kubeconvoy.dev/pool"
	// RevisionAnnotation names the revision that it was rendered from.
	RevisionAnnotation = "kubeconvoy.dev/revision"
	// HashAnnotation holds a hash of what was rendered, but for the replicas.
	HashAnnotation = "kubeconvoy.dev/pool-hash"
	// PatchesAnnotation holds the pool's patches as JSON, if it has any.
	PatchesAnnotation = "kubeconvoy.dev/patches"
)
