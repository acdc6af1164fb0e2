package stored_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
)

// format is the folder for what today's code stores.
const format = "v1"

var record = flag.Bool("record", false, "write the snapshots that are missing")

func TestEveryScenarioIsRecorded(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", format, name+".yaml")
			if _, err := os.Stat(path); err == nil {
				return
			} else if !*record {
				t.Fatalf("%v: run `make baseline`", err)
			}
			f := newFixture(t, s)
			s.begin(f)
			f.catchUp()
			data, err := yaml.Marshal(f.snapshot())
			f.must(err)
			f.must(os.MkdirAll(filepath.Dir(path), 0o755))
			f.must(os.WriteFile(path, append([]byte("# Frozen: users have data like this. Never edit it or record it again.\n"), data...), 0o644))
		})
	}
}

func TestWorkResumesFromEverySnapshot(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*", "*.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(filepath.Base(filepath.Dir(path))+"/"+name, func(t *testing.T) {
			s, ok := scenarios[name]
			if !ok {
				t.Fatal("the snapshot has no scenario")
			}
			f := newFixture(t, s)
			data, err := os.ReadFile(path)
			f.must(err)
			var stored snapshot
			f.must(yaml.UnmarshalStrict(data, &stored))
			f.restore(stored)
			resume(f, s)
		})
	}
}

// resume does the second half of a scenario. Every pass also checks that the spec
// and status decode whole.
func resume(f *fixture, s scenario) {
	revisions, started := f.revisions(), f.countStarts()

	// The release that made the snapshot had nothing left to write at that moment.
	f.catchUp()
	for _, call := range f.world.Calls() {
		if call.IsWrite() {
			f.t.Errorf("%s: what was stored is not taken to be right", call)
		}
	}

	if s.proceed != nil {
		s.proceed(f)
	}
	f.finish()
	if d := cmp.Diff(s.starts, started, cmpopts.EquateEmpty()); d != "" {
		f.t.Errorf("pods started, by image (-want +got):\n%s", d)
	}
	if added := f.revisions().Difference(revisions); len(added) > 0 {
		f.t.Errorf("new revisions: %v", sets.List(added))
	}
}

// revisions returns the names of Convoy's.
func (f *fixture) revisions() sets.Set[string] {
	names := sets.New[string]()
	for _, obj := range f.snapshot().Objects["hub"] {
		if obj.GetKind() == "ControllerRevision" && obj.GetLabels()[backend.PackageLabel] != "" {
			names.Insert(obj.GetName())
		}
	}
	return names
}

// countStarts returns a map that counts, by image, the pods created from now on.
func (f *fixture) countStarts() map[string]int {
	started, seen := map[string]int{}, sets.New[types.UID]()
	for _, pod := range f.pods() {
		seen.Insert(pod.UID)
	}
	f.world.OnChange(func() {
		for _, pod := range f.pods() {
			if !seen.Has(pod.UID) {
				seen.Insert(pod.UID)
				started[pod.Image]++
			}
		}
	})
	return started
}
