// Package embeddable is a custom resource with every type that users embed in
// theirs. It exists for controller-gen to make a schema of.
//
// +groupName=compat.kubeconvoy.dev
// +versionName=v1
package embeddable

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/pool"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

// All needs no field for a type that is part of another.
type All struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	ClusterOpsInputs      clusterops.Inputs      `json:"clusterops.Inputs,omitempty"`
	ClusterOpsSpec        clusterops.Spec        `json:"clusterops.Spec,omitempty"`
	ClusterOpsStatus      clusterops.Status      `json:"clusterops.Status,omitempty"`
	PoolSpec              pool.Spec              `json:"pool.Spec,omitempty"`
	PoolStatus            pool.Status            `json:"pool.Status,omitempty"`
	ReleaseSpec           release.Spec           `json:"release.Spec,omitempty"`
	ReleaseStatus         release.Status         `json:"release.Status,omitempty"`
	RolloutSpec           rollout.Spec           `json:"rollout.Spec,omitempty"`
	RolloutStatus         rollout.Status         `json:"rollout.Status,omitempty"`
	ScheduleClusterSpec   schedule.ClusterSpec   `json:"schedule.ClusterSpec,omitempty"`
	ScheduleClusterStatus schedule.ClusterStatus `json:"schedule.ClusterStatus,omitempty"`
	ScheduleSpec          schedule.Spec          `json:"schedule.Spec,omitempty"`
	ScheduleStatus        schedule.Status        `json:"schedule.Status,omitempty"`
	WavesSpec             waves.Spec             `json:"waves.Spec,omitempty"`
	WavesStatus           waves.Status           `json:"waves.Status,omitempty"`
	StaticUpgradeSpec     staticupgrade.Spec     `json:"staticupgrade.Spec,omitempty"`
	StaticUpgradeStatus   staticupgrade.Status   `json:"staticupgrade.Status,omitempty"`
}
