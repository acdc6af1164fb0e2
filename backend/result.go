package backend

import (
	"path"
	"time"
)

// Immediately is the RequeueAfter of a pass that only recorded a decision, and
// will act on it once the status is stored.
const Immediately = time.Millisecond

// Result is what one pass of a reconciler returns. S is its package's Status.
type Result[S any] struct {
	// Status is the status to store, also when the pass returned an error.
	// Store it under an optimistic lock on the version that the pass was given.
	Status S
	// RequeueAfter is when to run again at the latest. Zero means that only a
	// change to the request calls for another pass.
	RequeueAfter time.Duration
	// Changes lists the writes that the pass made, in a stable order.
	Changes []Change
	// Events are decisions that people should hear of, once the status is stored.
	Events []Event
	// Done is set by Finalize once nothing is left, and the finalizer may go.
	Done bool
}

// Event tells of one decision, such as a failover.
type Event struct {
	// Reason is one word in UpperCamelCase.
	Reason  string
	Message string
}

// Soonest returns the RequeueAfter for several passes: the least that is not zero.
func Soonest(delays ...time.Duration) time.Duration {
	var soonest time.Duration
	for _, d := range delays {
		if d > 0 && (soonest == 0 || d < soonest) {
			soonest = d
		}
	}
	return soonest
}

// Action is what a [Change] did to an object.
type Action string

// The actions.
const (
	Created  Action = "Created"
	Updated  Action = "Updated"
	Deleted  Action = "Deleted"
	Adopted  Action = "Adopted"
	Released Action = "Released"
)

// Change is one write that a pass made.
type Change struct {
	Action Action
	Object ObjectRef
}

// String returns, for example, "Created Deployment default/web in cluster eu".
func (c Change) String() string {
	return string(c.Action) + " " + c.Object.String()
}

// ObjectRef names an object, or with no Name a collection, in a cluster.
type ObjectRef struct {
	// Cluster is the name in the [Fleet]. It is empty for a cluster that the
	// reconciler was given directly, such as the hub.
	Cluster    string
	APIVersion string
	Kind       string
	Namespace  string
	Name       string
}

// String returns, for example, "Deployment default/web in cluster eu".
func (r ObjectRef) String() string {
	s := r.Kind
	if name := path.Join(r.Namespace, r.Name); name != "" {
		s += " " + name
	}
	if r.Cluster != "" {
		s += " in cluster " + r.Cluster
	}
	return s
}
