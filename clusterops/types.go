package clusterops

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/backend/window"
)

// Spec is one operation on one cluster. It runs once. Embed it in a custom
// resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Cluster names the queue that the operation joins. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Cluster string `json:"cluster"`

	// PreHooks, Action and PostHooks run in that order, up to the first that fails.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	PreHooks []Step `json:"preHooks,omitempty"`
	Action   Step   `json:"action"`
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	PostHooks []Step `json:"postHooks,omitempty"`

	// Image runs the steps. One with no tag or digest gets [Reconciler.DefaultTag].
	Image string `json:"image"`

	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// ServiceAccountName is the pod's account. Without one the pod gets no token.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// DeadlineSeconds is how long the Job may take. The default is a day.
	// +kubebuilder:validation:Minimum=0
	// +optional
	DeadlineSeconds int32 `json:"deadlineSeconds,omitempty"`

	// Retries is how often a failed pod is started again, from the first step.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Retries int32 `json:"retries,omitempty"`

	// InputTimeoutSeconds is how long a missing input is waited for, once it is the
	// operation's turn. The default is 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	InputTimeoutSeconds int32 `json:"inputTimeoutSeconds,omitempty"`

	// RefuseIfBusy fails the operation if the cluster has another, in place of queueing.
	// +optional
	RefuseIfBusy bool `json:"refuseIfBusy,omitempty"`

	// RunKey, if set, is remembered for the cluster for good. A later operation with
	// the same key does not run, and reports how the first one ended.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	RunKey string `json:"runKey,omitempty"`
	// Try lets a run key be used again, on purpose: if its run did not succeed, and had a lower Try.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Try int32 `json:"try,omitempty"`

	// After names operations that must succeed first. If one fails, this one fails without running.
	// The program looks them up: see [Request.Predecessors].
	// +kubebuilder:validation:MaxItems=50
	// +listType=set
	// +optional
	After []string `json:"after,omitempty"`

	// Window says when the operation may start. While that is closed, others go ahead.
	// +optional
	Window *window.Spec `json:"window,omitempty"`
}

// Step is one process to run. Set exactly one of Playbook, PlaybookFrom, Shell,
// ShellFrom and Command. The [Runner] says which of them are allowed.
//
// +kubebuilder:object:generate=true
type Step struct {
	// Playbook is one that the image has, such as "cluster.yml".
	// +optional
	Playbook string `json:"playbook,omitempty"`
	// PlaybookFrom holds the text of a playbook. It needs a key.
	// +optional
	PlaybookFrom *Source `json:"playbookFrom,omitempty"`
	// Shell is the text of a script.
	// +optional
	Shell string `json:"shell,omitempty"`
	// ShellFrom holds the text of a script. It needs a key.
	// +optional
	ShellFrom *Source `json:"shellFrom,omitempty"`
	// Command is a program in the image.
	// +optional
	Command string `json:"command,omitempty"`

	// Args reach the process exactly as they are.
	// +kubebuilder:validation:MaxItems=1000
	// +listType=atomic
	// +optional
	Args []string `json:"args,omitempty"`
	// ExtraArgs is split into words as a shell would, with nothing expanded or run.
	// They follow Args.
	// +optional
	ExtraArgs string `json:"extraArgs,omitempty"`
}

// Inputs describe a cluster's machines. Embed it in the custom resource that
// stands for the cluster, or beside a [Spec].
//
// +kubebuilder:object:generate=true
type Inputs struct {
	// Inventory has the default key [InventoryFile].
	// +optional
	Inventory *Source `json:"inventory,omitempty"`
	// Variables has the default key [VariablesFile].
	// +optional
	Variables *Source `json:"variables,omitempty"`
	// SSHKey must be a Secret. It has the default key [SSHKeyFile].
	// +optional
	SSHKey *Source `json:"sshKey,omitempty"`
}

// Source is one key of a ConfigMap or a Secret. Set the name of exactly one.
//
// +kubebuilder:object:generate=true
type Source struct {
	// +optional
	ConfigMap string `json:"configMap,omitempty"`
	// +optional
	Secret string `json:"secret,omitempty"`
	// Namespace defaults to the operation's. Another needs [Reconciler.AllowNamespace].
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// +optional
	Key string `json:"key,omitempty"`
}
