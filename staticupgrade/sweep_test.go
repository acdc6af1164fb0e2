package staticupgrade_test

import (
	"testing"

	"github.com/kubeconvoy/convoy/backend/sim"
)

func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for name, scenario := range map[string]func(*fixture){
		"upgrade": func(f *fixture) {
			f.release("proxy:2")
			f.settle()
			f.wantTags("2 2")
			f.finalize()
			equal(f.t, 0, len(f.payloads()))
		},
		"crash and correct": func(f *fixture) {
			f.release("proxy:bad")
			f.stall()
			f.wantTags("1 1")
			f.release("proxy:2")
			f.settle()
			f.wantTags("2 2")
			f.wantReached("bad", "n1")
		},
		"retry": func(f *fixture) {
			f.release("proxy:bad")
			f.stall()
			f.wantReached("bad", "n1")
			f.World.FixImage("proxy:bad")
			f.Spec.Retry = f.Status.Nodes[0].Attempt
			f.settle()
			f.wantTags("bad bad")
		},
		"go back in flight": func(f *fixture) {
			f.release("proxy:2")
			f.start("n1", "2")
			f.release("proxy:1")
			f.settle()
			f.wantTags("1 1")
			f.wantReached("2", "n1")
		},
		"on demand": func(f *fixture) {
			onDemand(f, "proxy:2")
			f.ask("n2", f.Status.Hash)
			f.until(func() bool { return f.Status.UpdatedReadyNodes == 1 && len(f.workers()) == 0 })
			f.wantTags("1 2")
			f.finalize()
			equal(f.t, 0, len(f.offered()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			sim.Sweep(t, func(t *testing.T, w *sim.World) { scenario(fixtureOn(t, w, 2)) })
		})
	}
}
