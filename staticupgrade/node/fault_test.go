package node_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeconvoy/convoy/staticupgrade"
)

// errKilled fails every change from some point on, which to a disk is a kill.
var errKilled = errors.New("killed")

func takesSpace(op string) bool { return op == "mkdir" || op == "write" }

// TestFaultSweep strikes at each file operation of a run, and then reruns it with the
// same hash and with a newer one.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	// A fault gets the number of operations since it struck.
	faults := map[string]func(since int, op string) error{
		"kill": func(int, string) error { return errKilled },
		"one ENOSPC": func(since int, _ string) error {
			if since == 0 {
				return syscall.ENOSPC
			}
			return nil
		},
		"full disk": func(_ int, op string) error {
			if takesSpace(op) {
				return syscall.ENOSPC
			}
			return nil
		},
	}
	scenarios := map[string]func(*machine){
		"healthy":  func(*machine) {},
		"crashing": func(m *machine) { m.pods["h2"] = rejected },
		"crashing over an abandoned upgrade": func(m *machine) {
			m.pods["h1"], m.pods["h2"] = rejected, rejected
			m.abandon("h1")
		},
	}
	for scenario, setUp := range scenarios {
		for fault, fail := range faults {
			for _, rerun := range []string{"h2", "h3"} {
				t.Run(fmt.Sprintf("%s/%s/then %s", scenario, fault, rerun), func(t *testing.T) {
					for at, struck := 0, true; struck && !t.Failed(); at++ {
						onMachine(t, func(t *testing.T, m *machine) {
							setUp(m)
							struck = strike(t, m, at, fail, fault == "full disk")
							rerunAfterFault(t, m, rerun)
						})
					}
				})
			}
		}
	}
}

// strike upgrades to h2 with a fault from one operation on, and reports whether the
// run got that far.
func strike(t *testing.T, m *machine, at int, fail func(int, string) error, mustRestore bool) bool {
	ops, was := 0, m.live()
	m.before = func(op, name string) error {
		m.wantOneWholeManifest()
		if ops++; ops <= at {
			return nil
		}
		if ops == at+1 {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the fault struck at operation %d: %s %s", at, op, name)
				}
			})
		}
		return fail(ops-at-1, op)
	}
	report := m.upgrade("h2")
	m.before = nil
	m.wantOneWholeManifest()

	want := map[staticupgrade.Outcome]string{staticupgrade.Upgraded: "h2", staticupgrade.RolledBack: original, staticupgrade.Refused: was}
	if hash, settled := want[report.Outcome]; settled && m.live() != hash || !settled && mustRestore {
		t.Errorf("got %+v, with manifest %q", report, m.live())
	}
	return ops > at
}

// rerunAfterFault checks that the next worker ends on a manifest that has soaked.
func rerunAfterFault(t *testing.T, m *machine, hash string) {
	m.pods["h3"] = rejected
	soaked := m.pods["h2"] == nil && m.running == "h2"
	report := m.upgrade(hash)
	switch live := m.live(); {
	case m.pods[hash] == nil:
		m.wantReport(report, staticupgrade.Upgraded, "")
		m.wantOnly(hash)
	case live == original, live == "h2" && soaked:
		m.wantReport(report, staticupgrade.RolledBack, "")
		m.wantOnly(live)
	default:
		t.Errorf("got %+v, with manifest %q", report, live)
	}
	if good := m.files("backups")["v1/etcd.yaml/good"]; !strings.HasSuffix(good, manifest(original)) && m.live() != "h2" {
		t.Errorf("the backup is %q", good)
	}
}

func (m *machine) wantOneWholeManifest() {
	m.live()
	entries, err := os.ReadDir(m.path("manifests"))
	m.must(err)
	for _, entry := range entries {
		if name := entry.Name(); name != "etcd.yaml" && !strings.HasPrefix(name, ".") {
			m.t.Errorf("a kubelet would read %s", name)
		}
	}
}

// What a loss of power leaves depends on this order alone.
func TestEachStepIsDurableBeforeTheNext(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		var got []string
		m.before = func(op, name string) error {
			if op == "sync" || op == "rename" || op == "remove" {
				got = append(got, op+" "+name)
			}
			return nil
		}
		m.pods["h1"] = rejected
		m.upgrade("h1")
		want := []string{
			"sync manifests", "sync backups", "sync v1",
			"sync .good.convoy-new", "rename good", "sync etcd.yaml",
			"sync .unverified.convoy-new", "rename unverified", "sync etcd.yaml",
			"sync .etcd.yaml.convoy-old",
			"sync .etcd.yaml.convoy-new", "rename etcd.yaml", "sync manifests",
			"sync .etcd.yaml.convoy-old", "rename etcd.yaml", "sync manifests",
			"sync manifests", "remove unverified", "sync etcd.yaml",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// Nodes keep these files across releases. Do not edit them: add a format.
func TestBackupFormatV1(t *testing.T) {
	const (
		good       = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: etcd\n  namespace: kube-system\nspec: {containers: [{name: etcd, image: etcd}]}\n"
		unverified = "584494c092687a1cb106caff8e3d6b057ddfc28e3b1452941f0b109ea5e31337\n" +
			"78d747c4dea964b7c900b6f04da07442095870abcfd1dcc8c8db4a327c889d8c\n"
	)
	t.Run("written", func(t *testing.T) {
		onMachine(t, func(_ *testing.T, m *machine) {
			m.abandon("h1")
			m.abandon("h2")
			m.wantFiles("backups", map[string]string{
				"v1/etcd.yaml/good":       "-rw------- " + good,
				"v1/etcd.yaml/unverified": "-rw------- " + unverified,
			})
		})
	})
	t.Run("read", func(t *testing.T) {
		onMachine(t, func(_ *testing.T, m *machine) {
			m.write("manifests/etcd.yaml", manifest("h1"))
			m.write("backups/v1/etcd.yaml/good", good)
			m.write("backups/v1/etcd.yaml/unverified", unverified)
			m.pods["h1"] = crashing
			m.wantReport(m.upgrade("h1"), staticupgrade.RolledBack, "")
			m.wantOnly(original)
			m.wantBackup(original)
		})
	})
}
