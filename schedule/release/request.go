package release

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/replica"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// Request is the input of one pass. It is not modified.
type Request struct {
	Owner backend.Owner
	Spec  Spec
	// Status is the status as last stored.
	Status Status
	// Clusters are all that there are to choose from. Finalize needs none.
	Clusters []schedule.Cluster
	Commands Commands
}

// Commands are what people ask of a release beside the spec.
type Commands struct {
	Schedule schedule.Commands
	Rollout  rollout.Commands
}

// CommandsFrom reads commands from an owner's annotations.
func CommandsFrom(annotations map[string]string) Commands {
	return Commands{Schedule: schedule.CommandsFrom(annotations), Rollout: rollout.CommandsFrom(annotations)}
}

// ScheduleRequest returns what a [Reconciler] asks of its scheduler.
func (req Request) ScheduleRequest() schedule.Request {
	return schedule.Request{
		Owner:      req.Owner,
		Spec:       req.Spec.Spec,
		Status:     req.Status.Schedule,
		Clusters:   req.Clusters,
		Commands:   req.Commands.Schedule,
		WholeChart: req.Spec.Workload == nil,
	}
}

// RolloutRequest returns what a [Reconciler] asks of its rollout, given the output of the
// status's installation target. It does no I/O, and so serves [rollout.Preview] too.
func (req Request) RolloutRequest(output schedule.Output) (rollout.Request, error) {
	if errs := req.Spec.forbidManifests(rolloutPath); len(errs) > 0 {
		return rollout.Request{}, &backend.InvalidError{Errors: errs}
	}
	targets := req.Status.Schedule
	r := rollout.Request{Owner: req.Owner, Spec: *req.Spec.Rollout.DeepCopy(), Status: req.Status.Rollout, Commands: req.Commands.Rollout}
	r.Spec.Workload, r.Spec.Objects = output.Workload, output.Objects
	r.Spec.Autoscaled = targets.Capacity.Autoscaled
	r.Spec.Large = true

	labels := req.chosenLabels()
	for _, c := range targets.Capacity.Clusters {
		r.Clusters = append(r.Clusters, rollout.Cluster{Name: c.Name, Labels: labels[c.Name], Replicas: c.Replicas})
	}
	r.FailedOver = req.failedOver()
	spreadByTraffic(r.Spec.Steps, targets.Traffic)

	if targets.Installation.WholeChart {
		if err := setWholeChart(&r, output, targets.Installation.Chart); err != nil {
			return rollout.Request{}, err
		}
	}
	return r, nil
}

// failedOver names the clusters that lost their replicas while they were down, and those
// that went down before they had finished leaving.
func (req Request) failedOver() []string {
	names := sets.New[string]()
	for _, record := range req.Status.Schedule.Records {
		if record.FailedOver {
			names.Insert(record.Name)
		}
	}
	for _, c := range req.Clusters {
		down := c.Status.Health == schedule.Unhealthy || c.Status.Health == schedule.Unreachable
		if down && req.Spec.Placement.Failover != nil {
			names.Insert(c.Name)
		}
	}
	return slices.Sorted(maps.Keys(names.Delete(req.Status.Schedule.Installation.Clusters...)))
}

// spreadByTraffic gives a distribution to the steps that have none.
func spreadByTraffic(steps []rollout.Step, traffic schedule.TrafficTarget) {
	byTraffic := rollout.Distribution{Mode: replica.Weighted, Weights: map[string]int64{}}
	for _, c := range traffic.Clusters {
		byTraffic.Weights[c.Name] = int64(c.Weight)
	}
	for i, step := range steps {
		if step.Distribution.Mode == "" && len(step.Distribution.Weights) == 0 {
			steps[i].Distribution = byTraffic
		}
	}
}

// chosenLabels returns the labels of the chosen clusters. One that is no longer
// among the candidates keeps those that it had.
func (req Request) chosenLabels() map[string]map[string]string {
	known := map[string]map[string]string{}
	for _, c := range req.Clusters {
		known[c.Name] = c.Labels
	}
	var chosen map[string]map[string]string // It stays nil if empty, as when it is read back.
	for _, c := range req.Status.Schedule.Capacity.Clusters {
		labels, ok := known[c.Name]
		if !ok {
			labels = req.Status.ClusterLabels[c.Name]
		}
		if len(labels) == 0 {
			continue
		}
		if chosen == nil {
			chosen = map[string]map[string]string{}
		}
		chosen[c.Name] = labels
	}
	return chosen
}
