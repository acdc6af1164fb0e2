package schedule

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/internal/clip"
)

// These are from the ClusterProfile API.
const (
	profileMemberLabel     = "multicluster.x-k8s.io/inventory-member-id"
	profileHealthCondition = "ControlPlaneHealthy"
)

// ClusterFromProfile returns the candidate that a ClusterProfile describes, in v1alpha1
// or v1alpha2 of multicluster.x-k8s.io.
//
// Its labels are the profile's, and beneath them each property that is a valid label. Its
// region is the label topology.kubernetes.io/region, its identity the inventory's member ID,
// and its health the condition ControlPlaneHealthy, where Unknown is [Unreachable].
func ClusterFromProfile(profile *unstructured.Unstructured) (Cluster, error) {
	var read struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
			Properties []struct {
				Name  string `json:"name"`
				Value string `json:"value"`
			} `json:"properties"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(profile.Object, &read); err != nil {
		return Cluster{}, fmt.Errorf("reading ClusterProfile %s: %w", profile.GetName(), err)
	}

	c := Cluster{Name: profile.GetName(), Labels: map[string]string{}}
	for _, p := range read.Status.Properties {
		if len(validation.IsQualifiedName(p.Name))+len(validation.IsValidLabelValue(p.Value)) == 0 {
			c.Labels[p.Name] = p.Value
		}
	}
	maps.Copy(c.Labels, profile.GetLabels())
	c.Region, c.Identity = c.Labels[corev1.LabelTopologyRegion], c.Labels[profileMemberLabel]

	condition := meta.FindStatusCondition(read.Status.Conditions, profileHealthCondition)
	if condition == nil {
		return c, nil
	}
	c.Status = ClusterStatus{Health: Unreachable, Message: clip.To(condition.Message, maxDetailBytes)}
	switch condition.Status {
	case metav1.ConditionTrue:
		c.Status = ClusterStatus{Health: Healthy}
	case metav1.ConditionFalse:
		c.Status.Health = Unhealthy
	}
	if !condition.LastTransitionTime.IsZero() {
		c.Status.Since = &condition.LastTransitionTime
	}
	return c, nil
}
