package node

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/staticupgrade"
)

const (
	// stopTimeout is how long a run goes on once it is cancelled. It leaves time to
	// report within the 90 seconds of grace that a worker pod has.
	stopTimeout = 80 * time.Second
	// maxReportBytes is where a kubelet cuts a termination message.
	maxReportBytes = 4096
)

// Upgrader replaces a static pod's manifest on the machine that it runs on.
type Upgrader struct {
	// Cluster has the mirror pod. It is asked only to get that pod.
	Cluster backend.ClusterClient

	// fs is nil but in tests.
	fs fileSystem
}

// Run carries out a task, and logs to the context's logger. If another run is at work on
// the same manifest, it waits for up to two minutes, and is then refused.
//
// Cancelling the context rolls an unfinished upgrade back, and Run then returns within
// 80 seconds. The report, as JSON, fits in a termination message.
func (u *Upgrader) Run(ctx context.Context, task staticupgrade.Task) staticupgrade.Report {
	outcome, err := u.run(ctx, task)
	report := staticupgrade.Report{Outcome: outcome}
	if err != nil {
		report.Message = err.Error()
	}
	for {
		if data, _ := json.Marshal(report); len(data) <= maxReportBytes {
			return report
		}
		report.Message = strings.ToValidUTF8(report.Message[:len(report.Message)*3/4], "") + "..."
	}
}

func (u *Upgrader) run(ctx context.Context, task staticupgrade.Task) (staticupgrade.Outcome, error) {
	if u.Cluster == nil {
		return staticupgrade.Refused, errors.New("a node.Upgrader needs a Cluster")
	}
	if err := validate(task); err != nil {
		return staticupgrade.Refused, err
	}
	unlock, err := lock(ctx, filepath.Join(task.ManifestDir, task.Manifest))
	if err != nil {
		return staticupgrade.Refused, err
	}
	defer unlock()
	s, err := newSwap(newDisk(u.fs), task)
	if err != nil {
		return staticupgrade.Refused, err
	}
	m := newMirror(u.Cluster, task)

	err = upgrade(ctx, s, m)
	switch {
	case err == nil:
		tidy(ctx, s)
		return staticupgrade.Upgraded, nil
	case !s.unverified:
		tidy(ctx, s)
		return staticupgrade.Refused, err
	}
	logr.FromContextOrDiscard(ctx).Error(err, "Rolling back")
	if failure := rollBack(ctx, s, m); failure != nil {
		return staticupgrade.RollbackFailed, fmt.Errorf("%w; then %w", err, failure)
	}
	return staticupgrade.RolledBack, err
}

func upgrade(ctx context.Context, s *swap, m *mirror) error {
	// Nothing is begun that could not be judged. But an unverified manifest may be
	// the very reason why the API server is silent.
	if !s.unverified {
		if err := m.awaitAnswer(ctx); err != nil {
			return err
		}
	}
	if err := s.install(); err != nil {
		return err
	}
	logr.FromContextOrDiscard(ctx).Info("The new manifest is in place", "hash", s.next.mark.hash)
	return m.awaitNew(ctx, s.next.mark)
}

func rollBack(ctx context.Context, s *swap, m *mirror) error {
	ctx, cancel := outlive(ctx, stopTimeout)
	defer cancel()
	if err := s.restore(); err != nil {
		return err
	}
	tidy(ctx, s)
	return m.awaitOld(ctx, s.good.mark)
}

// tidy cannot change an outcome. What it leaves behind, the next run removes.
func tidy(ctx context.Context, s *swap) {
	if err := s.finish(); err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Could not tidy up")
	}
}

// outlive returns a context that ends some time after its parent does.
func outlive(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		select {
		case <-time.After(by):
			cancel()
		case <-ctx.Done():
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
