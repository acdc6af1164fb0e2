// Package closed keeps track of what waits for a window, and puts that into words.
package closed

import (
	"fmt"
	"time"

	"github.com/kubeconvoy/convoy/backend/window"
)

// Reason is that of a condition while something waits for a window.
const Reason = "AwaitingWindow"

// Waiting is the clusters, pools or nodes that would start but for their windows.
type Waiting struct {
	count int
	// first is the one whose window opens first. If none ever does, opens is zero.
	first string
	opens time.Time
}

// Holds reports whether name must wait, given what [window.Opens] said at now, and if so counts it.
func (w *Waiting) Holds(name string, now, opens time.Time, ok bool) bool {
	if ok && !opens.After(now) {
		return false
	}
	if w.count == 0 || ok && (w.opens.IsZero() || opens.Before(w.opens)) {
		w.first, w.opens = name, opens
	}
	w.count++
	return true
}

// HeldBy is Holds for the windows that apply to name.
func (w *Waiting) HeldBy(name string, now time.Time, specs ...*window.Spec) bool {
	opens, ok := window.Opens(now, specs...)
	return w.Holds(name, now, opens, ok)
}

// Any reports whether something waits.
func (w Waiting) Any() bool { return w.count > 0 }

// Left returns how long it is until the first window opens, or 0.
func (w Waiting) Left(now time.Time) time.Duration {
	if w.opens.IsZero() {
		return 0
	}
	return max(w.opens.Sub(now), time.Second)
}

func (w Waiting) String() string {
	text := w.first + " waits for windows that are never open together"
	if !w.opens.IsZero() {
		text = w.first + " waits for its window, which opens at " + w.opens.UTC().Format(time.RFC3339)
	}
	if w.count > 1 {
		text += fmt.Sprintf(", and %d more for theirs", w.count-1)
	}
	return text
}
