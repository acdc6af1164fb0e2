package main

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"

	"github.com/kubeconvoy/convoy/internal/testbed"
)

// An operator is the program under measurement.
type operator struct {
	program, log, metrics string
	args                  []string
	process               *testbed.Process
}

func newOperator(f *fleet, dir, program string, args []string) (*operator, error) {
	hub, members := filepath.Join(dir, "hub"), filepath.Join(dir, "members")
	addrs, err := testbed.FreeAddrs(1)
	err = errors.Join(err, testbed.WriteKubeconfig(hub, f.configs(hubName)), testbed.WriteKubeconfig(members, f.configs(f.members...)))
	if err != nil {
		return nil, err
	}
	o := &operator{program: program, log: filepath.Join(dir, "operator.log"), metrics: addrs[0].String()}
	o.args = append([]string{"--kubeconfig=" + hub, "--members=" + members, "--metrics-bind-address=" + o.metrics}, args...)
	return o, nil
}

func (o *operator) start() (err error) {
	o.process, err = testbed.StartProcess(o.log, o.program, o.args...)
	return err
}

func (o *operator) kill() { o.process.Kill() }

// usage returns the processor time and the peak resident memory since the process started.
func (o *operator) usage() (cpu time.Duration, peakBytes uint64, err error) {
	process, err := procfs.NewProc(o.process.PID())
	if err != nil {
		return 0, 0, err
	}
	stat, statErr := process.Stat()
	status, statusErr := process.NewStatus()
	return time.Duration(stat.CPUTime() * float64(time.Second)), status.VmHWM, errors.Join(statErr, statusErr)
}

// passes returns how many the operator has made, and how many are due or under way.
func (o *operator) passes(ctx context.Context) (made, pending int, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+o.metrics+"/metrics", nil)
	if err != nil {
		return 0, 0, err
	}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, 0, err
	}
	defer reply.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(reply.Body)
	sum := func(name string) (total int) {
		for _, series := range families[name].GetMetric() {
			total += int(series.GetCounter().GetValue() + series.GetGauge().GetValue())
		}
		return total
	}
	return sum("controller_runtime_reconcile_total"), sum("workqueue_depth") + sum("controller_runtime_active_workers"), err
}
