package schedule

import (
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/clip"
)

// Health is how a cluster's control plane does. It is empty if nobody knows.
//
// +kubebuilder:validation:Enum=Healthy;Unhealthy;Unreachable
type Health string

// A cluster that is Unhealthy or Unreachable is down.
const (
	Healthy     Health = "Healthy"
	Unhealthy   Health = "Unhealthy"
	Unreachable Health = "Unreachable"
)

// ClusterStatus says whether a cluster is well, and since when. Embed it in the status
// of the custom resource that describes one. Only a [Failover] acts on it.
//
// +kubebuilder:object:generate=true
type ClusterStatus struct {
	// +optional
	Health Health `json:"health,omitempty"`
	// Since is when the cluster last went down, or came back. It is unset for one that
	// was never seen down. A cluster that is down with no time never fails over.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`
	// Message says why it is down.
	// +optional
	Message string `json:"message,omitempty"`
}

// Observe returns the status after a probe, such as clientgo.Fleet.Probe, that ended in
// err. It differs from s only if the health does, so storing it costs a write for each change.
func (s ClusterStatus) Observe(err error, now time.Time) ClusterStatus {
	next := ClusterStatus{Health: Healthy, Since: s.Since}
	if err != nil {
		next.Health, next.Message = Unhealthy, clip.To(err.Error(), maxDetailBytes)
	}
	if backend.IsUnreachable(err) || errors.Is(err, backend.ErrClusterGone) {
		next.Health = Unreachable
	}
	if next.down() != s.down() || next.down() && s.Since == nil {
		next.Since = storedTime(now)
	}
	if next.Health == s.Health && next.Since == s.Since {
		return s
	}
	return next
}

func (s ClusterStatus) down() bool { return s.Health == Unhealthy || s.Health == Unreachable }

// storedTime rounds up to the whole seconds that a status keeps, so that no wait is cut short.
func storedTime(t time.Time) *metav1.Time {
	return &metav1.Time{Time: t.Add(time.Second - 1).Truncate(time.Second)}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }

// A timer tells which moments have come, and remembers the first that has not.
type timer struct {
	now time.Time
	// next is how long until that moment, or 0.
	next time.Duration
}

func (t *timer) reached(moment time.Time) bool {
	left := moment.Sub(t.now)
	if left > 0 {
		// Immediately would tell the caller that the targets have changed.
		t.next = backend.Soonest(t.next, max(left, 2*backend.Immediately))
	}
	return left <= 0
}
