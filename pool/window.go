package pool

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend/window"
)

// Window says when some pools may start an update. A pool waits until all the windows that
// name it are open.
//
// +kubebuilder:object:generate=true
type Window struct {
	// Pools are those that it is for. The default is all.
	// +kubebuilder:validation:MaxItems=5000
	// +listType=atomic
	// +optional
	Pools []string `json:"pools,omitempty"`

	window.Spec `json:",inline"`
}

const maxWindows = 100

func validateWindows(windows []Window, path *field.Path) (errs field.ErrorList) {
	if len(windows) > maxWindows {
		return field.ErrorList{field.TooMany(path, len(windows), maxWindows)}
	}
	for i := range windows {
		errs = append(errs, windows[i].Validate(path.Index(i))...)
	}
	return errs
}

// awaitsWindow reports whether a pool whose turn has come must wait.
func (p *planner) awaitsWindow(m *member) bool {
	var specs []*window.Spec
	for i := range p.req.Spec.Windows {
		if w := &p.req.Spec.Windows[i]; len(w.Pools) == 0 || slices.Contains(w.Pools, m.row.Name) {
			specs = append(specs, &w.Spec)
		}
	}
	return m.closed.HeldBy("it", p.now, specs...)
}
