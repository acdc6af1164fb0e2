package staticupgrade

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend/window"
)

// Window says when some nodes may start. A node waits until all the windows that select it are open.
//
// +kubebuilder:object:generate=true
type Window struct {
	// Nodes are those that it is for. The default is all.
	// +optional
	Nodes metav1.LabelSelector `json:"nodes,omitzero"`

	window.Spec `json:",inline"`
}

const maxWindows = 100

func validateWindows(windows []Window, path *field.Path) (errs field.ErrorList) {
	if len(windows) > maxWindows {
		return field.ErrorList{field.TooMany(path, len(windows), maxWindows)}
	}
	for i := range windows {
		w, path := &windows[i], path.Index(i)
		errs = append(errs, metav1validation.ValidateLabelSelector(&w.Nodes, metav1validation.LabelSelectorValidationOptions{}, path.Child("nodes"))...)
		errs = append(errs, w.Validate(path)...)
	}
	return errs
}

// awaitsWindow reports whether a node that is due must wait. One that an earlier try left
// with no Ready pod is being repaired, and never does.
func (p *planner) awaitsWindow(m *member) bool {
	if m.row != nil && !m.PodReady {
		return false
	}
	var specs []*window.Spec
	for i := range p.spec.Windows {
		w := &p.spec.Windows[i]
		if selector, _ := metav1.LabelSelectorAsSelector(&w.Nodes); selector.Matches(labels.Set(m.Node.Labels)) { // Validated.
			specs = append(specs, &w.Spec)
		}
	}
	return p.closed.HeldBy(m.Name, p.Now, specs...)
}
