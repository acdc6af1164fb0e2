package clusterops

import "github.com/kubeconvoy/convoy/backend"

// Request is the input of one pass. It is not modified.
type Request struct {
	Owner backend.Owner
	Spec  Spec
	// Status is the status as last stored.
	Status Status
	// Inputs are those of the spec's cluster.
	Inputs Inputs
	// Predecessors has the stored status of each operation in [Spec.After] that exists.
	Predecessors map[string]Status
	Commands     Commands
}

// Commands are what people ask of an operation beside the spec.
type Commands struct {
	// Cancel fails an operation that has not ended, and stops its pods.
	Cancel bool
}

// CancelAnnotation is the annotation that [CommandsFrom] reads. Its value is "true".
const CancelAnnotation = "kubeconvoy.dev/cancel"

// CommandsFrom reads commands from an owner's annotations.
func CommandsFrom(annotations map[string]string) Commands {
	return Commands{Cancel: annotations[CancelAnnotation] == "true"}
}
