package schedule_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/schedule"
)

// newLargeFixture has a chart of so many bytes of noise, which differs with every render.
// The value "small" turns the noise off.
func newLargeFixture(t *testing.T, w *sim.World, size int) *fixture {
	f := newWholeFixture(t, w)
	f.template(func(_ context.Context, req schedule.RenderRequest) string {
		if req.Values["small"] != nil {
			return deployment
		}
		noise := make([]byte, size/4*3)
		_, _ = rand.NewChaCha8([32]byte{byte(f.renders.Load())}).Read(noise)
		return deployment + fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "noise"}, "data": {"a": "%s"}}`, base64.StdEncoding.EncodeToString(noise))
	})
	return f
}

// newSplitFixture has an output of three small Secrets. It needs [schedule.UseSmallParts].
func newSplitFixture(t *testing.T, w *sim.World) *fixture { return newLargeFixture(t, w, 3000) }

func TestAWholeChartMayFillManySecrets(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	const size = 16<<20 - 1000
	f := newLargeFixture(t, sim.New(), size)
	f.owner.Name = strings.Repeat("a.", 126) + "a"
	if got := len(f.output().Objects[0].Raw); got < size || len(f.secrets()) != 13 {
		t.Errorf("loaded %d bytes from %d Secrets", got, len(f.secrets()))
	}
	res, err := f.scheduler.Finalize(t.Context(), schedule.Request{Owner: f.owner})
	if err != nil || !res.Done || len(f.secrets()) > 0 {
		t.Errorf("Finalize gave %v, Done = %v, and left %d Secrets", err, res.Done, len(f.secrets()))
	}
}

func TestOnlyAWholeChartGetsParts(t *testing.T) {
	f := newLargeFixture(t, sim.New(), 1400<<10)
	f.whole = false
	if _, err := f.Pass(t.Context()); !strings.Contains(fmt.Sprint(err), "a Secret holds") {
		t.Errorf("got %v", err)
	}
}

func TestPartsStayAndGoWithTheirOutput(t *testing.T) {
	schedule.UseSmallParts(t)
	f := newSplitFixture(t, sim.New())
	large := f.settle()
	for i := range 11 {
		if _, err := f.scheduler.Load(t.Context(), f.owner, large); err != nil {
			t.Fatalf("after %d more outputs: %v", i, err)
		}
		f.values(fmt.Sprintf(`{"small": %d}`, i))
		f.settle()
	}
	if got := len(f.secrets()); got != 11 {
		t.Errorf("%d Secrets, want the 11 small outputs", got)
	}
}

func TestAnOutputThatLostAPartIsRenderedAgain(t *testing.T) {
	schedule.UseSmallParts(t)
	f := newSplitFixture(t, sim.New())
	lost := f.settle()
	for _, secret := range f.secrets() {
		if secret.Name != lost.Secret {
			f.deleteSecret(secret.Name)
		}
	}
	if _, err := f.scheduler.Load(t.Context(), f.owner, lost); !strings.Contains(fmt.Sprint(err), "missing") {
		t.Errorf("loading gave %v", err)
	}
	f.wantOutput("[web] [] [noise] []")
}

func TestARefusedOutputLeavesNoPartsBehind(t *testing.T) {
	schedule.UseSmallParts(t)
	f := newSplitFixture(t, sim.New())
	creates := 0
	f.World.Intercept(func(call sim.Call) error {
		if call.Verb != "create" {
			return nil
		}
		if creates++; creates%3 == 0 {
			return errors.New("exceeded quota")
		}
		return nil
	})
	for range 3 {
		if _, err := f.Pass(t.Context()); err == nil || len(f.secrets()) > 0 {
			t.Fatalf("got %v, and %d Secrets", err, len(f.secrets()))
		}
	}
}

func TestFaultSweepOfParts(t *testing.T)           { sweepParts(t, false) }
func TestFaultSweepOfPartsWithACache(t *testing.T) { sweepParts(t, true) }

// Whatever fails, one output is ever scheduled, it can always be loaded, and no other part stays.
func sweepParts(t *testing.T, cached bool) {
	schedule.UseSmallParts(t)
	sim.Sweep(t, func(t *testing.T, w *sim.World) {
		f := newSplitFixture(t, w)
		if cached {
			f.scheduler.Cache = &schedule.Cache{}
		}
		digests := map[string]bool{}
		for _, values := range []string{`{}`, `{"small": true}`, `{}`} {
			f.values(values)
			f.must(f.RunUntil(t.Context(), func() bool {
				if target := f.Status.Installation; target.Secret != "" {
					if _, err := f.scheduler.Load(t.Context(), f.owner, target); err != nil {
						t.Error(err)
					}
					digests[target.Digest] = true
				}
				return conditions.IsTrue(f.Status.Conditions, conditions.Ready, 0)
			}))
		}
		if len(digests) != 2 || len(f.secrets()) != 4 {
			t.Errorf("%d outputs were scheduled and %d Secrets stored, want 2 and 4", len(digests), len(f.secrets()))
		}
	})
}
