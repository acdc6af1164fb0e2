package sim

import (
	"fmt"
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The reasons of a Deployment's Progressing condition.
const (
	reasonCreated  = "NewReplicaSetCreated"
	reasonFound    = "FoundNewReplicaSet"
	reasonUpdated  = "ReplicaSetUpdated"
	reasonComplete = "NewReplicaSetAvailable"
	reasonTimedOut = "ProgressDeadlineExceeded"
	reasonPaused   = "DeploymentPaused"
	reasonResumed  = "DeploymentResumed"
)

func (s *deploymentSync) countPods() {
	status := &s.status
	status.ObservedGeneration = s.deployment.Generation
	status.Replicas = sum(s.sets, func(rs *appsv1.ReplicaSet) int32 { return rs.Status.Replicas })
	status.ReadyReplicas = sum(s.sets, func(rs *appsv1.ReplicaSet) int32 { return rs.Status.ReadyReplicas })
	status.AvailableReplicas = sum(s.sets, available)
	status.UnavailableReplicas = max(sum(s.sets, size)-status.AvailableReplicas, 0)
	status.UpdatedReplicas = 0
	if current := s.current(); current != nil {
		status.UpdatedReplicas = current.Status.Replicas
	}
	if status.AvailableReplicas >= s.minAvailable {
		s.setCondition(appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		s.setCondition(appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
}

func (s *deploymentSync) isComplete() bool {
	return s.status.Replicas == s.replicas && s.status.UpdatedReplicas == s.replicas && s.status.AvailableReplicas == s.replicas
}

// notePause stops the progress deadline while the Deployment is paused.
func (s *deploymentSync) notePause() {
	switch reason := s.progressing().Reason; {
	case reason == reasonTimedOut:
	case s.deployment.Spec.Paused:
		s.setProgressing(corev1.ConditionUnknown, reasonPaused, "Deployment is paused")
	case reason == reasonPaused:
		s.setProgressing(corev1.ConditionUnknown, reasonResumed, "Deployment is resumed")
	}
}

func (s *deploymentSync) noteProgress() {
	before, after := &s.deployment.Status, &s.status
	subject := fmt.Sprintf("Deployment %q", s.deployment.Name)
	if current := s.current(); current != nil {
		subject = fmt.Sprintf("ReplicaSet %q", current.Name)
	}
	if s.progressing().Reason == "" {
		s.setProgressing(corev1.ConditionTrue, reasonFound, "Found "+subject)
	}

	switch cond := s.progressing(); {
	case cond.Reason == reasonComplete && after.Replicas == after.UpdatedReplicas:
		// A finished rollout has no deadline, even if its pods crash or it is scaled.
	case s.isComplete():
		s.setProgressing(corev1.ConditionTrue, reasonComplete, subject+" has successfully progressed.")
	case after.UpdatedReplicas > before.UpdatedReplicas,
		after.Replicas-after.UpdatedReplicas < before.Replicas-before.UpdatedReplicas,
		after.ReadyReplicas > before.ReadyReplicas,
		after.AvailableReplicas > before.AvailableReplicas:
		s.setProgressing(corev1.ConditionTrue, reasonUpdated, subject+" is progressing.")
	case cond.Reason != reasonComplete && s.reached(cond.LastUpdateTime.Add(seconds(*s.deployment.Spec.ProgressDeadlineSeconds)+time.Second)):
		s.setProgressing(corev1.ConditionFalse, reasonTimedOut, subject+" has timed out progressing.")
	}
}

// progressing returns the Progressing condition, or the zero value.
func (s *deploymentSync) progressing() appsv1.DeploymentCondition {
	for _, cond := range s.status.Conditions {
		if cond.Type == appsv1.DeploymentProgressing {
			return cond
		}
	}
	return appsv1.DeploymentCondition{}
}

func (s *deploymentSync) setProgressing(status corev1.ConditionStatus, reason, message string) {
	// The largest deadline means none, and no condition.
	if *s.deployment.Spec.ProgressDeadlineSeconds != math.MaxInt32 {
		s.setCondition(appsv1.DeploymentProgressing, status, reason, message)
	}
}

func (s *deploymentSync) setCondition(t appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string) {
	now := s.api.timestamp()
	cond := appsv1.DeploymentCondition{Type: t, Status: status, Reason: reason, Message: message, LastUpdateTime: now, LastTransitionTime: now}
	i := slices.IndexFunc(s.status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == t })
	if i < 0 {
		s.status.Conditions = append(s.status.Conditions, cond)
		return
	}
	old := &s.status.Conditions[i]
	if old.Status == status {
		// Only progress restarts the deadline when the reason stays the same.
		if old.Reason == reason && reason != reasonUpdated {
			return
		}
		cond.LastTransitionTime = old.LastTransitionTime
	}
	*old = cond
}

// controllerFields is a short form of what the real controller comes to own.
// Code that takes over other managers' fields has to leave it alone.
const controllerFields = `{"f:metadata":{"f:annotations":{".":{},"f:` + revisionAnnotation + `":{}}},"f:status":{"f:observedGeneration":{}}}`

func (s *deploymentSync) writeStatus() {
	d := s.deployment
	revision := d.Annotations[revisionAnnotation]
	if current := s.current(); current != nil {
		revision = current.Annotations[revisionAnnotation]
	}
	if revision == d.Annotations[revisionAnnotation] && equality.Semantic.DeepEqual(&s.status, &d.Status) {
		return
	}
	update(s.controllers, d, func(d *appsv1.Deployment) {
		if d.Status.ObservedGeneration == 0 && !slices.ContainsFunc(d.ManagedFields, isControllerManager) {
			d.ManagedFields = append(d.ManagedFields, metav1.ManagedFieldsEntry{
				Manager: controllerManager, Operation: metav1.ManagedFieldsOperationUpdate, Subresource: "status",
				APIVersion: d.APIVersion, Time: new(s.api.timestamp()),
				FieldsType: "FieldsV1", FieldsV1: &metav1.FieldsV1{Raw: []byte(controllerFields)},
			})
		}
		if revision != "" {
			metav1.SetMetaDataAnnotation(&d.ObjectMeta, revisionAnnotation, revision)
		}
		d.Status = s.status
	})
}

const controllerManager = "kube-controller-manager"

func isControllerManager(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == controllerManager
}
