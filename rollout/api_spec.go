package rollout

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/workload"
)

// Spec says what to deliver, and how to move a fleet to a new revision of it.
// Embed it in a custom resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Workload is the manifest of what runs pods: a Deployment, StatefulSet,
	// DaemonSet, Job, CronJob or custom resource. Its namespace defaults to the
	// owner's. Its replicas are ignored: each cluster gets its share. It may be
	// left out if there are Workloads or Objects.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Workload runtime.RawExtension `json:"workload,omitzero"`

	// Workloads go out with Workload, as one revision: each step holds every one that
	// changes to the same fraction, and a failure in one takes all back. Autoscaled,
	// Ordinals, DisruptionBudget, BlueGreen and Traffic are about Workload alone.
	// +kubebuilder:validation:MaxItems=500
	// +listType=atomic
	// +optional
	Workloads []Workload `json:"workloads,omitempty"`

	// Objects are manifests that go with the workload, and belong to its revision.
	// +kubebuilder:validation:MaxItems=500
	// +listType=atomic
	// +optional
	Objects []runtime.RawExtension `json:"objects,omitempty"`

	// Hooks are Jobs that run before and after a release, on abort, or before deletion.
	// +kubebuilder:validation:MaxItems=200
	// +listType=atomic
	// +optional
	Hooks []Hook `json:"hooks,omitempty"`

	// Versioned names ConfigMaps and Secrets among Objects that go with their pods. Each
	// is delivered under a name that is made from its content, and the pod templates'
	// references follow it. So a change to one is a canary, which stable pods never see.
	// +kubebuilder:validation:MaxItems=500
	// +listType=atomic
	// +optional
	Versioned []OverrideTarget `json:"versioned,omitempty"`

	// Large is for a program that fills in the manifests itself, as from a chart. They
	// may then have 16 MiB in place of 1, and there may be 2,000 Objects.
	Large bool `json:"-"`

	// Overrides change the manifests for some clusters, in order.
	// +kubebuilder:validation:MaxItems=1000
	// +listType=atomic
	// +optional
	Overrides []Override `json:"overrides,omitempty"`

	// Autoscaled leaves the workload's replicas to an autoscaler in each cluster.
	// A share is then only the size that it starts with, once that is above 0, and a
	// Deployment's canary is extra pods.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`

	// Ordinals makes a StatefulSet's ordinals unique across the fleet.
	// +optional
	Ordinals *Ordinals `json:"ordinals,omitempty"`

	// DisruptionBudget is divided into a PodDisruptionBudget for each cluster.
	// +optional
	DisruptionBudget *DisruptionBudget `json:"disruptionBudget,omitempty"`

	// Steps are taken in order by each new revision. After the last, or if there
	// are none, the revision goes to all remaining pods.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Steps []Step `json:"steps,omitempty"`

	// BlueGreen runs updated pods beside a full set of stable ones, and switches
	// a Service to them after the last step.
	// +optional
	BlueGreen *BlueGreen `json:"blueGreen,omitempty"`

	// Traffic sends updated pods a weighted part of an HTTPRoute's requests.
	// +optional
	Traffic *Traffic `json:"traffic,omitempty"`

	// ClusterOrder names the clusters that go first. The others follow in the
	// order of the request.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	ClusterOrder []string `json:"clusterOrder,omitempty"`

	// MaxConcurrentClusters is how many clusters may be updating at once. The
	// default is 1 for a StatefulSet, and otherwise no limit.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxConcurrentClusters int32 `json:"maxConcurrentClusters,omitempty"`

	// MaxFailedClusters is how many clusters may be offline or failed without
	// holding the rollout: a count, or a percent, rounded down. The default is 0.
	// +kubebuilder:validation:XIntOrString
	// +optional
	MaxFailedClusters intstr.IntOrString `json:"maxFailedClusters,omitzero"`

	// Windows say when clusters may start on a step. What has started goes on, and a first
	// delivery, an abort, a repair and a rescale never wait.
	// +optional
	Windows Windows `json:"windows,omitempty"`

	// FastUndoRevisions lets a return to one of the last so many stable revisions skip
	// the steps, as far back as [Status.History] goes. The default is 0.
	// +kubebuilder:validation:Minimum=0
	// +optional
	FastUndoRevisions int32 `json:"fastUndoRevisions,omitempty"`

	// Paused holds a rollout at its step, and keeps a new one from starting.
	// Rescaling, repair, abort and a return to the stable revision go ahead.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// ProgressDeadlineSeconds is how long a step may wait for pods without
	// getting closer, before the rollout is Stalled. Time spent paused, soaking,
	// or waiting for approval or an unreachable cluster does not count.
	// The default is 600.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ProgressDeadlineSeconds int32 `json:"progressDeadlineSeconds,omitempty"`

	// AutoRollback aborts a rollout that misses its deadline.
	// +optional
	AutoRollback bool `json:"autoRollback,omitempty"`

	// RevisionHistoryLimit is how many revisions to keep on the hub, beside
	// those in use. The default is 10.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`

	// Adopt takes over an object of the same name that has no owner. Without it
	// such an object is reported and left alone.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// Drift says what becomes of other managers' changes to the delivered objects.
	// +optional
	Drift workload.Drift `json:"drift,omitzero"`

	// ApproveRestore keeps a hub that was restored from a backup, or has lost its
	// status, from changing the fleet until [Status.RestoreApproval] is given.
	// +optional
	ApproveRestore bool `json:"approveRestore,omitempty"`

	// DeletionPolicy says what finalizing does with the delivered objects. The
	// default is Delete.
	// +optional
	DeletionPolicy backend.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// Ordinals gives each cluster's StatefulSet a range of ordinals of its own, so
// that pod names are unique across the fleet. A range is stored when it is given,
// and never moves.
//
// +kubebuilder:object:generate=true
type Ordinals struct {
	// BlockSize is the distance between ranges, and so the most replicas that a
	// cluster can have. The default is 1000.
	// +kubebuilder:validation:Minimum=0
	// +optional
	BlockSize int32 `json:"blockSize,omitempty"`

	// Packed leaves no gaps: 0-1, 2-3, 4-5. Only the last range can then grow.
	// +optional
	Packed bool `json:"packed,omitempty"`
}

// DisruptionBudget is a budget for the whole fleet. Set one field, to a count or
// to a percent of the fleet, which is rounded up.
//
// +kubebuilder:object:generate=true
type DisruptionBudget struct {
	// +optional
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}
