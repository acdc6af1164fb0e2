package rollout

import (
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend/window"
)

// Window says when some clusters may start on a step, or on the promotion. A cluster
// waits until all the windows that select it are open.
//
// +kubebuilder:object:generate=true
type Window struct {
	// Clusters are those that it is for. The default is all.
	// +optional
	Clusters ClusterSelector `json:"clusters,omitzero"`

	window.Spec `json:",inline"`
}

// Windows are all those of a spec.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:MaxItems=100
// +listType=atomic
type Windows []Window

const maxWindows = 100

// Validate returns all that is wrong with the windows, with paths below path.
func (w Windows) Validate(path *field.Path) field.ErrorList {
	errs := atMost(w, maxWindows, path)
	if len(errs) > 0 {
		return errs
	}
	for i := range w {
		errs = append(errs, w[i].Clusters.Validate(path.Index(i).Child("clusters"))...)
		errs = append(errs, w[i].Validate(path.Index(i))...)
	}
	return errs
}

// At returns a function that tells when a cluster may next start, as [window.Opens] does.
// It is not safe for concurrent use.
func (w Windows) At(now time.Time) func(Cluster) (opens time.Time, ok bool) {
	matchers := make([]func(Cluster) bool, len(w))
	for i := range w {
		matchers[i] = w[i].Clusters.Matcher()
	}
	known := map[string]time.Time{} // By the windows that apply, since most clusters are alike.
	return func(c Cluster) (time.Time, bool) {
		var key []byte
		var specs []*window.Spec
		for i, matches := range matchers {
			if matches(c) {
				key, specs = append(key, byte(i)), append(specs, &w[i].Spec)
			}
		}
		if len(specs) == 0 {
			return now, true
		}
		opens, found := known[string(key)]
		if !found {
			opens, _ = window.Opens(now, specs...)
			known[string(key)] = opens
		}
		return opens, !opens.IsZero()
	}
}
