package node_test

import (
	"context"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/staticupgrade"
)

func TestASecondWorkerWaitsForTheFirst(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		long := m.task("h1")
		long.SoakSeconds = 3600
		ctx, deleteFirst := context.WithCancel(t.Context())
		first := make(chan staticupgrade.Report, 1)
		go func() { first <- m.run(ctx, long) }()
		time.Sleep(time.Minute) // The clock is a fake one.

		m.wantReport(m.upgrade("h2"), staticupgrade.Refused, "another worker is at work")
		if hash := m.live(); hash != "h1" {
			t.Errorf("the manifest became %q under the first worker", hash)
		}

		time.AfterFunc(30*time.Second, deleteFirst)
		m.wantReport(m.upgrade("h2"), staticupgrade.Upgraded, "")
		if report := <-first; report.Outcome != staticupgrade.RolledBack {
			t.Errorf("the first worker reported %+v", report)
		}
		m.wantOnly("h2")
		m.wantBackup(original)
	})
}
