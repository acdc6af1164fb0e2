// Package histories runs a test of random histories: the same few on every run, or with
// the flag -histories, new ones for as long as it says.
package histories

import (
	"flag"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var duration = flag.Duration("histories", 0, "how long to run new random histories for")

// Check runs count histories from a fixed seed, unless -rapid.seed names another.
// With -short, it runs one.
// It sets rapid's flags meanwhile, so its test must not be parallel.
func Check(t *testing.T, count int, history func(*rapid.T)) {
	if testing.Short() {
		count = 1
	}
	setFlag(t, "rapid.checks", strconv.Itoa(count))
	setFlag(t, "rapid.nofailfile", "true")
	if *duration == 0 {
		if flag.Lookup("rapid.seed").Value.String() == "0" {
			setFlag(t, "rapid.seed", "1")
		}
		rapid.Check(t, history)
		return
	}
	ran := 0
	for start := time.Now(); time.Since(start) < *duration && !t.Failed(); ran += count {
		rapid.Check(t, history)
	}
	t.Logf("ran %d histories", ran)
}

// Repeat lets events happen to h, and after each calls run with a time to let pass.
//
// A history has the events named in always, and a random half of the others. With all of
// them, some fault would nearly always be there to explain a breach.
func Repeat[H any](rt *rapid.T, h H, events map[string]func(H, *rapid.T), run func(time.Duration), always ...string) {
	pauses := rapid.SampledFrom([]time.Duration{0, time.Second, 6 * time.Second, 20 * time.Second, 45 * time.Second, 150 * time.Second})
	actions := map[string]func(*rapid.T){}
	for _, name := range slices.Sorted(maps.Keys(events)) {
		if slices.Contains(always, name) || rapid.Bool().Draw(rt, "has "+name) {
			actions[name] = func(rt *rapid.T) {
				events[name](h, rt)
				run(pauses.Draw(rt, "then run for"))
			}
		}
	}
	rt.Repeat(actions)
}

func setFlag(t *testing.T, name, value string) {
	before := flag.Lookup(name).Value.String()
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = flag.Set(name, before) }) // It took that value once already.
}

// TB returns t with its failures going to the history, so that a fixture made for
// ordinary tests lets rapid shrink it.
func TB(t *testing.T, history *rapid.T) testing.TB { return &historyTB{TB: t, history: history} }

type historyTB struct {
	testing.TB
	history *rapid.T
}

func (h *historyTB) Error(args ...any)                 { h.history.Error(args...) }
func (h *historyTB) Errorf(format string, args ...any) { h.history.Errorf(format, args...) }
func (h *historyTB) Fatal(args ...any)                 { h.history.Fatal(args...) }
func (h *historyTB) Fatalf(format string, args ...any) { h.history.Fatalf(format, args...) }
func (h *historyTB) Logf(format string, args ...any)   { h.history.Logf(format, args...) }
func (h *historyTB) Failed() bool                      { return h.history.Failed() }
