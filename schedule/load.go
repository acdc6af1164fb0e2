package schedule

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeconvoy/convoy/backend"
)

// Output is a chart's objects, in the form that a rollout's spec takes. It may
// hold Secrets.
type Output struct {
	// Workload is what the capacity target is for. A whole chart may have none.
	Workload runtime.RawExtension
	// Workloads are a whole chart's other Deployments, StatefulSets, DaemonSets, Jobs
	// and CronJobs. Each has its own count.
	Workloads []runtime.RawExtension
	Objects   []runtime.RawExtension
	// Hooks are the objects of a whole chart that are annotated as hooks for Helm or
	// Argo CD, in the order in which they run.
	Hooks []runtime.RawExtension
}

// Load returns the objects of an installation target, after checking its digest.
// If the Secret was deleted, the next [Scheduler.Schedule] renders it again.
func (s *Scheduler) Load(ctx context.Context, owner backend.Owner, target InstallationTarget) (Output, error) {
	st, err := s.open(owner, 0)
	if err != nil {
		return Output{}, err
	}
	out, err := st.loadCached(ctx, target)
	if err != nil {
		return Output{}, err
	}

	var loaded Output
	chart := out.read(target.WholeChart)
	workload := findByRef(chart.Objects, target.Workload)
	for _, obj := range chart.Objects {
		data, err := obj.MarshalJSON()
		if err != nil {
			return Output{}, err
		}
		switch raw := (runtime.RawExtension{Raw: data}); {
		case obj == workload:
			loaded.Workload = raw
		case target.WholeChart && runsPods(obj):
			loaded.Workloads = append(loaded.Workloads, raw)
		default:
			loaded.Objects = append(loaded.Objects, raw)
		}
	}
	for _, hook := range chart.Hooks {
		data, err := hook.MarshalJSON()
		if err != nil {
			return Output{}, err
		}
		loaded.Hooks = append(loaded.Hooks, runtime.RawExtension{Raw: data})
	}
	return loaded, nil
}
