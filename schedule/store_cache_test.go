package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/schedule"
)

// newCachedFixture has an output of three Secrets.
func newCachedFixture(t *testing.T) *fixture {
	schedule.UseSmallParts(t)
	f := newSplitFixture(t, sim.New())
	f.scheduler.Cache = &schedule.Cache{}
	return f
}

// freezeCache keeps the hub's cache as it is now, for the next hour.
func (f *fixture) freezeCache() {
	f.World.Hub().SetReadLag(time.Hour)
	f.World.Advance(time.Hour + time.Second)
}

func (f *fixture) load() schedule.Output {
	f.t.Helper()
	out, err := f.scheduler.Load(f.t.Context(), f.owner, f.Status.Installation)
	f.must(err)
	return out
}

func TestWithACacheTheOutputInUseIsNeitherReadLiveNorDecodedAgain(t *testing.T) {
	f := newCachedFixture(t)
	f.settle()
	f.World.ResetCalls()
	f.settle()
	cached := f.load()
	if calls := f.World.Calls(); slices.ContainsFunc(calls, func(c sim.Call) bool { return c.Live || c.Verb != "list" }) {
		t.Errorf("a settled pass made the calls %v", calls)
	}
	warm := testing.AllocsPerRun(3, func() { f.load() })
	cold := testing.AllocsPerRun(3, func() {
		f.scheduler.Cache = &schedule.Cache{}
		f.load()
	})
	if warm > cold-20 {
		t.Errorf("Load allocates %v times, and with an empty cache %v", warm, cold)
	}

	f.scheduler.Cache = nil
	if diff := cmp.Diff(f.load(), cached); diff != "" {
		t.Errorf("the output differs (-live +cached):\n%s", diff)
	}
}

func TestAnOutputThatTheCacheLacksIsNotRenderedAgain(t *testing.T) {
	f := newCachedFixture(t)
	f.freezeCache()
	first := f.settle()
	f.load()
	if diff := cmp.Diff(first, f.settle()); diff != "" || f.renders.Load() != 1 {
		t.Errorf("rendered %d times, and the target moved by\n%s", f.renders.Load(), diff)
	}
}

func TestADeletedOutputInTheCacheDoesNotStandForItsSuccessor(t *testing.T) {
	f := newCachedFixture(t)
	lost := f.settle()
	f.freezeCache()
	lostOutput := f.load()
	f.deleteSecret(lost.Secret)

	cache := f.scheduler.Cache
	f.scheduler.Cache = nil // Another controller finds the loss.
	next := f.settle()
	if next.Secret != lost.Secret || next.Digest == lost.Digest {
		t.Fatalf("want the same name and another digest: %+v, then %+v", lost, next)
	}
	f.scheduler.Cache = cache
	if diff := cmp.Diff(next, f.settle()); diff != "" {
		t.Errorf("the target moved by\n%s", diff)
	}
	if cmp.Equal(lostOutput, f.load()) {
		t.Error("the deleted output was loaded")
	}
}

func TestAnOutputIsMarkedOnALiveRead(t *testing.T) {
	f := newCachedFixture(t)
	f.settle()
	f.freezeCache()
	// The cache has the first output as it was before its second use, and a patch of that would conflict.
	for _, values := range []string{`{"small": 1}`, `{}`, `{"small": 1}`, `{}`} {
		f.values(values)
		for range 3 {
			_, err := f.Pass(t.Context())
			f.must(err)
		}
	}
}

func TestACacheDoesNotHideALostPart(t *testing.T) {
	f := newCachedFixture(t)
	lost := f.settle()
	f.load()
	secrets := f.secrets()
	part := slices.IndexFunc(secrets, func(s corev1.Secret) bool { return s.Name != lost.Secret })
	f.deleteSecret(secrets[part].Name)
	if _, err := f.scheduler.Load(t.Context(), f.owner, lost); !strings.Contains(fmt.Sprint(err), "missing") {
		t.Errorf("loading gave %v", err)
	}
	if f.settle().Digest == lost.Digest {
		t.Error("it was not rendered again")
	}
}

func TestSchedulingGoesOnIfTheHubsCacheIsRefused(t *testing.T) {
	f := newCachedFixture(t)
	f.World.Intercept(func(c sim.Call) error {
		if !c.Live && !c.IsWrite() {
			return apierrors.NewForbidden(corev1.Resource("secrets"), "", nil)
		}
		return nil
	})
	f.settle()
	f.load()
	if got := f.renders.Load(); got != 1 {
		t.Errorf("rendered %d times", got)
	}
}
