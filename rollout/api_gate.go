package rollout

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeconvoy/convoy/backend"
)

// A Gate is a check of the embedding program's that a step must pass, such as
// metrics or a freeze window.
//
// It is asked on every pass of its step in which some cluster has an updated pod
// available, so it can [Fail] a step that is never reached. The step passes only
// while it says [Pass], after all the step's pods have become available.
// An error counts as [Wait].
type Gate interface {
	Check(ctx context.Context, req GateRequest) (GateResult, error)
}

// GateFunc is a function that implements [Gate].
type GateFunc func(ctx context.Context, req GateRequest) (GateResult, error)

// Check calls f.
func (f GateFunc) Check(ctx context.Context, req GateRequest) (GateResult, error) { return f(ctx, req) }

// GateRequest is the rollout that a [Gate] is asked about.
type GateRequest struct {
	Owner backend.Owner
	// Status has the attempt, its step, and the clusters with updated pods.
	Status Status

	// The other fields are set only for a [Check].

	Args runtime.RawExtension
	// State is that of the last answer that was stored, or empty at first.
	State string
	// Now has whole seconds.
	Now time.Time
	// Pods has the clusters that answer, and in which an updated pod is Ready. Do not change it.
	Pods []ClusterPods
}

// GateResult is a [Gate]'s answer. The zero value is to wait.
type GateResult struct {
	Verdict Verdict
	// Message goes into the conditions.
	Message string

	// State, of up to 16 KiB, is handed back to a [Check] the next time. An answer may get
	// lost before it is stored; the gate then gets the one before.
	State string
	// RetryAfter is how long this answer of a [Check] stands. By default it is asked on every pass.
	RetryAfter time.Duration
}

// Verdict is what a [Gate] decides.
type Verdict int

const (
	// Wait holds the step, for as long as it takes.
	Wait Verdict = iota
	// Pass lets the step pass.
	Pass
	// Fail aborts the attempt.
	Fail
)
