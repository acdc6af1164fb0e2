package rollout

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/internal/clip"
)

// AttemptRecord is what happened to one attempt.
//
// +kubebuilder:object:generate=true
type AttemptRecord struct {
	ID       string `json:"id"`
	Revision string `json:"revision"`

	StartTime metav1.Time `json:"startTime"`
	// EndTime and Ending are unset while it is under way.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// +optional
	Ending Ending `json:"ending,omitempty"`
	// Reason and Message say why it was aborted.
	// +optional
	Reason string `json:"reason,omitempty"`
	// +optional
	Message string `json:"message,omitempty"`

	// +kubebuilder:validation:MaxItems=51
	// +listType=atomic
	// +optional
	Approvals []Approval `json:"approvals,omitempty"`
}

// Ending is how an attempt ended.
//
// +kubebuilder:validation:Enum=Completed;Aborted;Superseded
type Ending string

const (
	// EndedCompleted attempts made their revision the stable one.
	EndedCompleted Ending = "Completed"
	// EndedAborted attempts were aborted, on request or because they failed.
	EndedAborted Ending = "Aborted"
	// EndedSuperseded attempts gave way to another spec, or to the stable one.
	EndedSuperseded Ending = "Superseded"
)

// Approval is one that an attempt took.
//
// +kubebuilder:object:generate=true
type Approval struct {
	Step int32 `json:"step"`
	// All says that it was for this and all later steps.
	// +optional
	All bool `json:"all,omitempty"`
	// By is the [Commands.Approver].
	// +optional
	By   string      `json:"by,omitempty"`
	Time metav1.Time `json:"time"`
}

const (
	attemptsKept     = 10
	maxApproverBytes = 128
)

// addToHistory records a pass's transitions. An attempt that began before there was a
// history gets no record, since nobody knows its start.
func (s *Status) addToHistory(transitions []transition, approver string, now time.Time) {
	at := metav1.NewTime(now.Truncate(time.Second))
	for _, t := range transitions {
		if last := len(s.History) - 1; last >= 0 && s.History[last].takes(t) {
			s.History[last].record(t, clip.To(approver, maxApproverBytes), at)
		}
		if t.name == "start" {
			s.History = append(s.History[max(0, len(s.History)-attemptsKept+1):], AttemptRecord{ID: t.attempt.ID, Revision: t.attempt.Revision, StartTime: at})
		}
	}
}

// takes reports whether the record is still open to t. A restored status ends its attempt
// before it learns from the hub that this was aborted.
func (r *AttemptRecord) takes(t transition) bool {
	return r.Ending == "" || r.Ending == EndedSuperseded && t.to == aborted && t.attempt.ID == r.ID
}

func (r *AttemptRecord) record(t transition, approver string, at metav1.Time) {
	if t.approval != nil && len(r.Approvals) <= maxSteps {
		r.Approvals = append(r.Approvals, Approval{Step: t.approval.Step, All: t.approval.All, By: approver, Time: at})
	}
	switch {
	case t.name == "complete":
		r.Ending, r.EndTime = EndedCompleted, &at
	case t.to == aborted:
		r.Ending, r.EndTime = EndedAborted, &at
		r.Reason, r.Message = t.attempt.Reason, clip.To(t.attempt.Message, maxMessageBytes)
	case t.name == "start", t.to == noAttempt:
		r.Ending, r.EndTime = EndedSuperseded, &at
	default:
		r.ID, r.Revision = t.attempt.ID, t.attempt.Revision
	}
}

// wasRecentlyStable reports whether a revision is among the last few before today's stable
// one. One that has been aborted since must prove itself again.
func (s *Status) wasRecentlyStable(revision string, few int32) bool {
	var newer []string
	for _, r := range slices.Backward(s.History) {
		switch {
		case r.Revision == revision && r.Ending == EndedAborted:
			return false
		case r.Ending != EndedCompleted || r.Revision == s.StableRevision || slices.Contains(newer, r.Revision):
		case r.Revision == revision:
			return len(newer) < int(few)
		default:
			newer = append(newer, r.Revision)
		}
	}
	return false
}
