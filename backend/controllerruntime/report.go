package controllerruntime

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
)

const (
	// maxEvents keeps a pass over a large fleet from flooding the hub.
	maxEvents   = 10
	eventAction = "Reconcile"
	// maxNoteBytes is the most that a server accepts.
	maxNoteBytes = 1024
)

// report counts the changes, and records them as events on obj.
func (r *Reconciler[O, S]) report(obj O, owner backend.Owner, changes []backend.Change) {
	kind := kindLabel(owner)
	for _, change := range changes {
		changesTotal.WithLabelValues(kind, string(change.Action)).Inc()
	}

	if r.Recorder == nil {
		return
	}
	for _, change := range changes[:min(len(changes), maxEvents)] {
		r.Recorder.Eventf(obj, related(change.Object), corev1.EventTypeNormal, string(change.Action), eventAction, "%s", change)
	}
	if rest := len(changes) - maxEvents; rest > 0 {
		r.Recorder.Eventf(obj, nil, corev1.EventTypeNormal, "MoreChanges", eventAction, "Changes not shown: %d of %d", rest, len(changes))
	}
}

// reportState measures the status that obj has just been given, and records an event
// if its reason is another than before.
func (r *Reconciler[O, S]) reportState(obj O, owner backend.Owner, before conditions.State) {
	state := r.stateOf(obj)
	m := measurement{phase: state.Phase}
	if r.Progress != nil {
		m.updated, m.total = r.Progress(obj)
	}
	owners.set(ownerKey{kindLabel(owner), owner.Namespace, owner.Name}, m)

	if r.Recorder == nil || state.Phase == before.Phase && state.Reason == before.Reason {
		return
	}
	kind := corev1.EventTypeNormal
	if state.Phase == conditions.Stuck {
		kind = corev1.EventTypeWarning
	}
	r.Recorder.Eventf(obj, nil, kind, state.Reason, eventAction, "%s", note(state.Message))
}

func (r *Reconciler[O, S]) reportEvents(obj O, events []backend.Event) {
	if r.Recorder == nil {
		return
	}
	for _, e := range events {
		r.Recorder.Eventf(obj, nil, corev1.EventTypeNormal, e.Reason, eventAction, "%s", note(e.Message))
	}
}

func note(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), maxNoteBytes)], "")
}

// stateOf reads the conditions where kstatus and kubectl do, whatever S is.
func (r *Reconciler[O, S]) stateOf(obj O) conditions.State {
	var status struct {
		ObservedGeneration int64              `json:"observedGeneration"`
		Conditions         []metav1.Condition `json:"conditions"`
	}
	if data, err := json.Marshal(r.Status(obj)); err == nil {
		_ = json.Unmarshal(data, &status) // A status of another shape has no state.
	}
	return conditions.GetState(status.Conditions, status.ObservedGeneration)
}

// related refers to the changed object. A recorder folds events that differ
// only in their note into one, so the reference has to name the cluster too.
func related(ref backend.ObjectRef) *corev1.ObjectReference {
	related := &corev1.ObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
	if ref.Cluster != "" {
		related.FieldPath = "clusters{" + ref.Cluster + "}"
	}
	return related
}
