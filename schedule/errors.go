package schedule

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kubeconvoy/convoy/backend"
)

// Error is what the error types of this package implement. One that is not Retryable also
// matches [backend.ErrTerminal]. A failed API call is a [backend.CallError], and a
// spec that is otherwise wrong a [backend.InvalidError].
type Error interface {
	error
	// Reason is the reason for a condition.
	Reason() string
	// Retryable reports whether anything but an edit of the owner can help.
	Retryable() bool
}

// The reasons of conditions, beside those of each [Error].
const (
	ReasonScheduled  = "Scheduled"
	ReasonRecording  = "Recording"
	ReasonInvalid    = "Invalid"
	ReasonCallFailed = "CallFailed"
)

// ReasonOf returns the condition reason for any error of [Select] or a [Scheduler].
func ReasonOf(err error) string {
	if e, ok := errors.AsType[Error](err); ok {
		return e.Reason()
	}
	if errors.Is(err, backend.ErrTerminal) {
		return ReasonInvalid
	}
	return ReasonCallFailed
}

// terminal and retryable give an error with no cause of its own its class.
type (
	terminal  struct{}
	retryable struct{}
)

// Retryable returns false.
func (terminal) Retryable() bool { return false }

// Unwrap returns [backend.ErrTerminal].
func (terminal) Unwrap() error { return backend.ErrTerminal }

// Retryable returns true: a change to the clusters can help.
func (retryable) Retryable() bool { return true }

// Unwrap returns [ErrUnsatisfiable].
func (retryable) Unwrap() error { return ErrUnsatisfiable }

// ErrUnsatisfiable matches the errors of a [Placement] that today's clusters cannot meet.
var ErrUnsatisfiable = errors.New("the clusters cannot meet the requirements")

// NoRegionsSpecifiedError is a [Placement] with no region, name or selector.
type NoRegionsSpecifiedError struct{ terminal }

func (*NoRegionsSpecifiedError) Error() string {
	return "the placement has no regions, names or selector"
}

// Reason implements [Error].
func (*NoRegionsSpecifiedError) Reason() string { return "NoRegionsSpecified" }

// DuplicateCapabilityRequirementError is a capability that is required twice.
type DuplicateCapabilityRequirementError struct {
	terminal
	Capability string
}

func (e *DuplicateCapabilityRequirementError) Error() string {
	return fmt.Sprintf("capability %q is required more than once", e.Capability)
}

// Reason implements [Error].
func (*DuplicateCapabilityRequirementError) Reason() string { return "DuplicateCapabilityRequirement" }

// InvalidReleaseOwnerRefsError is a release that has not exactly one owner.
type InvalidReleaseOwnerRefsError struct {
	terminal
	Count int
}

func (e *InvalidReleaseOwnerRefsError) Error() string {
	return fmt.Sprintf("a release needs exactly one owner reference, and has %d", e.Count)
}

// Reason implements [Error].
func (*InvalidReleaseOwnerRefsError) Reason() string { return "InvalidReleaseOwnerRefs" }

// NotEnoughClustersInRegionError is a region with too few clusters that are
// schedulable, tolerated and let through by the filter.
type NotEnoughClustersInRegionError struct {
	retryable
	Region              string
	Required, Available int
}

func (e *NotEnoughClustersInRegionError) Error() string {
	return fmt.Sprintf("region %q needs %d clusters, and has %d that are schedulable", e.Region, e.Required, e.Available)
}

// Reason implements [Error].
func (*NotEnoughClustersInRegionError) Reason() string { return "NotEnoughClustersInRegion" }

// NotEnoughCapableClustersInRegionError is a region with enough schedulable
// clusters, too few of which have the capabilities.
type NotEnoughCapableClustersInRegionError struct {
	retryable
	Region              string
	Capabilities        []string
	Required, Available int
}

func (e *NotEnoughCapableClustersInRegionError) Error() string {
	return fmt.Sprintf("region %q needs %d clusters with %s, and has %d", e.Region, e.Required, strings.Join(e.Capabilities, ", "), e.Available)
}

// Reason implements [Error].
func (*NotEnoughCapableClustersInRegionError) Reason() string {
	return "NotEnoughCapableClustersInRegion"
}

// SpreadError is a region with enough eligible clusters, too few of which fit the spread.
type SpreadError struct {
	retryable
	Region, Label       string
	Required, Available int
}

func (e *SpreadError) Error() string {
	return fmt.Sprintf("region %q needs %d clusters, and only %d can be spread over label %s", e.Region, e.Required, e.Available, e.Label)
}

// Reason implements [Error].
func (*SpreadError) Reason() string { return "SpreadUnsatisfiable" }

// ClusterUnavailableError is a cluster that is named, and cannot be chosen.
type ClusterUnavailableError struct {
	retryable
	Cluster string
	// Because is the reason of its [Explanation], or empty if there is no such cluster.
	Because string
}

func (e *ClusterUnavailableError) Error() string {
	if e.Because == "" {
		return fmt.Sprintf("there is no cluster %q", e.Cluster)
	}
	return fmt.Sprintf("cluster %q cannot be chosen: %s", e.Cluster, e.Because)
}

// Reason implements [Error].
func (*ClusterUnavailableError) Reason() string { return "ClusterUnavailable" }

// NoClusterSelectedError is a selector that matches no eligible cluster, when
// nothing else is asked for.
type NoClusterSelectedError struct{ retryable }

func (*NoClusterSelectedError) Error() string { return "the selector matches no eligible cluster" }

// Reason implements [Error].
func (*NoClusterSelectedError) Reason() string { return "NoClusterSelected" }

// NoHealthyClusterError is a choice that would leave a cluster that is up for ones that are all down.
type NoHealthyClusterError struct{ retryable }

func (*NoHealthyClusterError) Error() string { return "every cluster that could be chosen is down" }

// Reason implements [Error].
func (*NoHealthyClusterError) Reason() string { return "NoHealthyCluster" }

// NotEnoughCapacityError is a total of replicas that the chosen clusters may not hold.
type NotEnoughCapacityError struct {
	retryable
	Total, Clusters, MaxPerCluster int32
}

func (e *NotEnoughCapacityError) Error() string {
	return fmt.Sprintf("%d replicas do not fit %d clusters of at most %d each", e.Total, e.Clusters, e.MaxPerCluster)
}

// Reason implements [Error].
func (*NotEnoughCapacityError) Reason() string { return "NotEnoughCapacity" }
