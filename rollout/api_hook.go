package rollout

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Hook is a Job that runs once for a revision, with the objects that it needs. The
// hooks of an event run one at a time, in the order of the spec.
//
// +kubebuilder:object:generate=true
type Hook struct {
	// Events say when it runs.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	Events []HookEvent `json:"events"`

	// Scope says where it runs. The default is EachCluster.
	// +optional
	Scope HookScope `json:"scope,omitempty"`

	// Job is the manifest of a Job. It may be left out if there are Objects.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Job runtime.RawExtension `json:"job,omitzero"`

	// Objects are applied before the Job, and stay for the later hooks of the event.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Objects []runtime.RawExtension `json:"objects,omitempty"`

	// DeleteWhen has Succeeded to delete the Job and the Objects once the event is
	// over, and Failed to delete them, with the Job's log, if the Job fails. Otherwise
	// the Jobs of three revisions are kept, and the Objects stay as long as the owner.
	// +kubebuilder:validation:MaxItems=2
	// +listType=set
	// +optional
	DeleteWhen []Outcome `json:"deleteWhen,omitempty"`
}

func (s *Spec) hasHookOn(event HookEvent) bool {
	return slices.ContainsFunc(s.Hooks, func(h Hook) bool { return slices.Contains(h.Events, event) })
}

// HookEvent is a moment at which hooks run.
//
// +kubebuilder:validation:Enum=BeforeInstall;AfterInstall;BeforeUpgrade;AfterUpgrade;OnAbort;OnRollback;BeforeDelete
type HookEvent string

const (
	// BeforeInstall hooks succeed before any pod starts in a cluster that ran nothing.
	BeforeInstall HookEvent = "BeforeInstall"
	// AfterInstall hooks run there once all workloads are available.
	AfterInstall HookEvent = "AfterInstall"
	// BeforeUpgrade hooks succeed before any pod of a new revision starts in a cluster.
	BeforeUpgrade HookEvent = "BeforeUpgrade"
	// AfterUpgrade hooks run there once all workloads are promoted and available. The
	// revision becomes stable only after them.
	AfterUpgrade HookEvent = "AfterUpgrade"
	// OnAbort hooks are the aborted revision's. They run where it had begun, beside the way back.
	OnAbort HookEvent = "OnAbort"
	// OnRollback hooks follow those, and are the stable revision's, as Helm's rollback hooks are.
	OnRollback HookEvent = "OnRollback"
	// BeforeDelete hooks succeed before a cluster loses its objects, because it has left
	// or the owner is being deleted.
	BeforeDelete HookEvent = "BeforeDelete"
)

// HookScope says how often a [Hook] runs.
//
// +kubebuilder:validation:Enum=EachCluster;Fleet
type HookScope string

const (
	// ScopeEachCluster hooks run in every cluster, also in one that joins later.
	ScopeEachCluster HookScope = "EachCluster"
	// ScopeFleet hooks run in one cluster for all, as the migration of a shared database must.
	ScopeFleet HookScope = "Fleet"
)

// HookRun is how far a cluster, or the fleet, has come through the hooks of one event.
// It outlives their Jobs, so that none runs twice.
//
// +kubebuilder:object:generate=true
type HookRun struct {
	Event HookEvent `json:"event"`
	// Hash identifies the revision by what it runs.
	Hash string `json:"hash"`
	// Next is the index of the first hook that may have yet to run.
	// +optional
	Next int32 `json:"next,omitempty"`
	// Cluster is where the fleet's next hook runs. It is stored before the hook is made.
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// UID is that of the next hook's Job. It is stored before the Job is allowed to start.
	// +optional
	UID types.UID `json:"uid,omitempty"`
	// Outcome is Succeeded once all hooks have, and Failed or Retrying if the next one is.
	// +optional
	Outcome Outcome `json:"outcome,omitempty"`
}
