package clientgo_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
)

const (
	patience    = time.Second
	callTimeout = 10 * time.Second
)

func impatientClient(t *testing.T, network *fakeNetwork) backend.ClusterClient {
	t.Helper()
	fleet := fakeFleet(t, network)
	fleet.Patience = patience
	return cluster(t, fleet, eu)
}

type outcome struct {
	took time.Duration
	err  error
}

func timed(t *testing.T, call func(context.Context, backend.Object) error, name string) outcome {
	ctx, cancel := context.WithTimeout(t.Context(), callTimeout)
	defer cancel()
	start := time.Now()
	err := call(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}})
	return outcome{time.Since(start), err}
}

func patch(t *testing.T, c backend.ClusterClient, name string) outcome {
	return timed(t, func(ctx context.Context, obj backend.Object) error {
		return c.Patch(ctx, obj, types.MergePatchType, []byte("{}"), backend.PatchOptions{})
	}, name)
}

// patchSideBySide returns the quickest outcome first.
func patchSideBySide(t *testing.T, c backend.ClusterClient, name string, n int) []outcome {
	outcomes := make([]outcome, n)
	var group sync.WaitGroup
	for i := range outcomes {
		group.Go(func() { outcomes[i] = patch(t, c, name) })
	}
	group.Wait()
	synctest.Wait()
	slices.SortFunc(outcomes, func(a, b outcome) int { return int(a.took - b.took) })
	return outcomes
}

func wantStalled(t *testing.T, got outcome, least, most time.Duration) {
	t.Helper()
	if got.took < least || got.took > most || backend.IsUnreachable(got.err) || !strings.Contains(fmt.Sprint(got.err), "webhook") {
		t.Errorf("got %v after %v, want a webhook blamed after %v to %v", got.err, got.took, least, most)
	}
}

func TestASilentClusterCostsTwiceThePatienceOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{}
		c := impatientClient(t, network)
		network.hangs.Store(true)
		for _, want := range []time.Duration{2 * patience, 0} {
			for _, got := range patchSideBySide(t, c, "web", 4) {
				wantUnreachable(t, got.err, "probe")
				if got.took != want {
					t.Errorf("a call took %v, want %v", got.took, want)
				}
			}
		}

		network.hangs.Store(false)
		time.Sleep(11 * time.Second) // A probe that hangs, and the longest pause.
		must(t, patch(t, c, "web").err)
	})
}

func TestOnlyOneWriteAtATimeWaitsForAWebhookThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := impatientClient(t, &fakeNetwork{})
		first := patchSideBySide(t, c, "hang", 8)
		for _, got := range first[:7] {
			wantStalled(t, got, patience, patience*11/10)
		}
		wantStalled(t, first[7], callTimeout, callTimeout)

		wantStalled(t, patch(t, c, "hang"), patience/10, patience/4)
		must(t, patch(t, c, "web").err)
		must(t, getWithin(t, callTimeout, c, "slow"))
		must(t, timed(t, func(ctx context.Context, obj backend.Object) error {
			return c.Delete(ctx, obj, backend.DeleteOptions{})
		}, "slow").err)

		time.Sleep(time.Minute)
		later := patchSideBySide(t, c, "hang", 2)
		wantStalled(t, later[0], patience/10, patience/4)
		wantStalled(t, later[1], callTimeout, callTimeout)
	})
}

// The objects that hang take every trial, and the healthy one needs more than a tenth of the patience.
func TestObjectsThatHangDoNotStarveAHealthyOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := impatientClient(t, &fakeNetwork{})
		patch(t, c, "hang")
		wantStalled(t, patch(t, c, "hang"), patience/10, patience/4)

		// Of the objects that are not known to hang, only one at a time may hold its caller.
		others := patchSideBySide(t, c, "hang-too", 8)
		wantStalled(t, others[6], patience/10, patience/4)
		wantStalled(t, others[7], patience, patience*12/10)
		wantStalled(t, patch(t, c, "hang-too"), patience/10, patience/4)

		must(t, patch(t, c, "web+300ms").err)
		for _, got := range patchSideBySide(t, c, "db+300ms", 8) {
			must(t, got.err)
		}
	})
}

// A server gives up on a webhook after its timeoutSeconds, which may be less than the call's timeout.
func TestAWebhookThatTheServerGivesUpOnStillHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := impatientClient(t, &fakeNetwork{})
		if got := patch(t, c, "500+5s"); !apierrors.IsInternalError(got.err) {
			t.Errorf("got %v, want the server's own error", got.err)
		}
		for _, got := range patchSideBySide(t, c, "500+5s", 8) {
			wantStalled(t, got, patience/10, patience/4)
		}
	})
}

func TestWritesThatAreOnlySlowGetTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := impatientClient(t, &fakeNetwork{})
		must(t, patchSideBySide(t, c, "slow", 8)[7].err)
		for _, got := range patchSideBySide(t, c, "slow", 8) {
			must(t, got.err)
		}
	})
}

func TestADistantClusterGetsItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := impatientClient(t, &fakeNetwork{latency: 3 * patience})
		wantUnreachable(t, patch(t, c, "web").err, "probe")
		time.Sleep(4 * patience)
		for _, got := range patchSideBySide(t, c, "web", 8) {
			must(t, got.err)
		}
	})
}

func TestAWaitForTheRateLimitIsNotHeldAgainstTheCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{}
		c := impatientClient(t, network)
		must(t, patch(t, c, "web").err)
		outcomes := patchSideBySide(t, c, "web", 300)
		for _, got := range outcomes {
			must(t, got.err)
		}
		if last, probes := outcomes[299].took, network.probes.Load(); last < 2*patience || probes > 0 {
			t.Errorf("the last call took %v, with %d probes; want a long wait, and none", last, probes)
		}
	})
}
