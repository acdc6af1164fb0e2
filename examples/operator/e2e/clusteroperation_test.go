//go:build e2e

package e2e

import (
	"errors"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/clusterops"
)

func TestOperationsRunOneAtATimeOldestFirst(t *testing.T) {
	t.Parallel()
	s := newOperationScenario(t, noPolling...)
	s.addOperator(t) // The queue does not depend on a leader.

	// Names break ties within a second. These run against the order of their names.
	s.create("z", runsOn)
	pod := s.awaitPod("z")
	s.create("y", fails)
	created := time.Now()
	s.awaitBlocked("y", "z")
	s.eventually("the next second", func() error {
		if time.Now().Unix() == created.Unix() {
			return errors.New("the clock stands still")
		}
		return nil
	})
	s.create("a", runsOn)
	s.create("b", succeeds)
	s.awaitBlocked("a", "y")
	s.awaitBlocked("b", "a")
	s.expectCopies("z")

	s.kill()
	endPod(t, pod, 0, "")
	s.start()
	status := s.awaitEnd("z", clusterops.Succeeded, clusterops.ReasonComplete)
	var job batchv1.Job
	must(t, hub.Get(t.Context(), client.ObjectKey{Namespace: s.namespace, Name: status.JobName}, &job))
	s.kit.expectEqual("the start time", job.Status.StartTime, status.StartTime)
	s.kit.expectEqual("the end time", job.Status.CompletionTime, status.EndTime)

	// Failures are not retried, and block nothing.
	s.awaitEnd("y", clusterops.Failed, batchv1.JobReasonBackoffLimitExceeded)
	endPod(t, s.awaitPod("a"), 2, "action")
	status = s.awaitEnd("a", clusterops.Failed, batchv1.JobReasonBackoffLimitExceeded)
	s.kit.expectEqual("the step that failed", "action", status.FailedStep)
	s.awaitEnd("b", clusterops.Succeeded, clusterops.ReasonComplete)

	s.expectCopies()
	s.kit.expectEqual("the Jobs that are kept for their logs", 4, len(s.kit.objects(hub, &batchv1.JobList{})))
	s.expectRuns("z", "y", "a", "b")
	s.awaitNothingLeft()
}

func TestStoppedOperationKeepsItsClaimUntilItsPodIsGone(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		stop func(s *operationScenario)
		// reason is empty if the operation itself is gone in the end.
		reason string
	}{
		"cancelled": {
			stop: func(s *operationScenario) {
				s.kubectl("annotate", "clusteroperation/first", clusterops.CancelAnnotation+"=true")
			},
			reason: clusterops.ReasonCancelled,
		},
		"deleted": {
			stop: func(s *operationScenario) { s.kubectl("delete", "clusteroperation/first", "--wait=false") },
		},
		"its Job deleted": {
			stop:   func(s *operationScenario) { s.kubectl("delete", "job", s.status("first").JobName) },
			reason: clusterops.ReasonJobLost,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newOperationScenario(t)
			s.create("first", runsOn)
			s.create("second", succeeds)
			letGo := s.holdPod(s.awaitPod("first"))
			s.awaitBlocked("second", "first")

			test.stop(s)
			s.expectClaimKept("first", "second")
			letGo()
			if test.reason != "" {
				s.awaitEnd("first", clusterops.Failed, test.reason)
			} else {
				s.kubectl("wait", "clusteroperation/first", "--for=delete", "--timeout="+patience.String())
			}
			s.awaitEnd("second", clusterops.Succeeded, clusterops.ReasonComplete)
			s.expectCopies()
			s.expectRuns("first", "second")
			s.awaitNothingLeft()
		})
	}
}

// The pod may be half-way through an upgrade, so it is left to end by itself.
func TestOperationWaitsForAPodThatOutlivesItsJob(t *testing.T) {
	t.Parallel()
	s := newOperationScenario(t)
	s.create("first", runsOn)
	s.create("second", succeeds)
	s.awaitPod("first")
	s.awaitBlocked("second", "first")

	s.kubectl("delete", "job", s.status("first").JobName, "--cascade=orphan")
	s.expectClaimKept("first", "second")
	endPod(t, s.awaitPod("first"), 0, "")
	s.awaitEnd("first", clusterops.Failed, clusterops.ReasonJobLost)
	s.awaitEnd("second", clusterops.Succeeded, clusterops.ReasonComplete)
	s.expectCopies()
	s.expectRuns("first", "second")
}
