package staticupgrade

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Spec is what a static pod should be, and how to get there. Embed it in a custom
// resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Template is the pod: its metadata and spec, or a whole manifest. Its name and
	// namespace default to the owner's. The namespace cannot change.
	// +kubebuilder:pruning:PreserveUnknownFields
	Template runtime.RawExtension `json:"template"`

	// Manifest is the name of the pod's file on the nodes, such as "etcd.yaml".
	// +kubebuilder:validation:MaxLength=200
	Manifest string `json:"manifest"`

	// Strategy says when a node is upgraded. The default is Rolling.
	// +optional
	Strategy Strategy `json:"strategy,omitempty"`

	// MaxUnavailable bounds the nodes that are being upgraded, have failed, or were
	// upgraded and are not Ready. It is a count, or a percent that is rounded up. The
	// default is 1 for Rolling, and no bound for OnDemand.
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// ReadyTimeoutSeconds is how long a pod has to become Ready once its manifest is
	// in place, the pull of its image included. The default is 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ReadyTimeoutSeconds int32 `json:"readyTimeoutSeconds,omitempty"`

	// SoakSeconds is how long the new pod must then stay Ready. The default is 30.
	// +kubebuilder:validation:Minimum=0
	// +optional
	SoakSeconds *int32 `json:"soakSeconds,omitempty"`

	// DeadlineSeconds bounds a worker's whole life. It must exceed the soak and two
	// ready timeouts, one being for the way back. The default exceeds them by 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	DeadlineSeconds int32 `json:"deadlineSeconds,omitempty"`

	// NodeSelector narrows the nodes that run the pod. See also [OptOutLabel].
	// +optional
	NodeSelector *metav1.LabelSelector `json:"nodeSelector,omitempty"`

	// Windows say when nodes may start. Those that have started finish.
	// +kubebuilder:validation:MaxItems=100
	// +listType=atomic
	// +optional
	Windows []Window `json:"windows,omitempty"`

	// Paused starts no further node. Those that have started finish.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Adopt upgrades also the pods that another owner upgraded last.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// ApproveRestore keeps an owner that was restored from a backup, or has lost its
	// status, from changing any node until [Status.RestoreApproval] is given.
	// +optional
	ApproveRestore bool `json:"approveRestore,omitempty"`
}

// Strategy says when a node is upgraded.
//
// +kubebuilder:validation:Enum=Rolling;OnDemand
type Strategy string

const (
	// Rolling upgrades every node, as fast as MaxUnavailable allows.
	Rolling Strategy = "Rolling"
	// OnDemand gives each outdated pod the condition [UpgradeAvailable], and
	// upgrades it once someone sets [UpgradeAnnotation] on it.
	OnDemand Strategy = "OnDemand"
)

// The marks on nodes and pods.
const (
	// OptOutLabel, set to "true" on a node, keeps every upgrade away from it.
	OptOutLabel = "kubeconvoy.dev/no-static-upgrade"
	// HashAnnotation holds [Target.Hash] on manifests, and so on mirror pods, and on
	// payloads and workers.
	HashAnnotation = "kubeconvoy.dev/static-pod-hash"
	// InstallerAnnotation holds, on manifests, the label value of the owner.
	InstallerAnnotation = "kubeconvoy.dev/installed-by"
	// AttemptAnnotation holds [NodeStatus.Attempt] on a worker.
	AttemptAnnotation = "kubeconvoy.dev/attempt"
	// UpgradeAnnotation, set on a mirror pod to [Status.Hash], asks for that upgrade.
	UpgradeAnnotation = "kubeconvoy.dev/upgrade"
	// UpgradeAvailable is the condition of a mirror pod that may ask for an upgrade.
	UpgradeAvailable = "kubeconvoy.dev/UpgradeAvailable"
)
