package release_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
)

// A count of the halves, "1 of 2 ready", would be taken for one of clusters or pods.
func TestTheMessageIsThatOfTheHalfThatMatters(t *testing.T) {
	f := newFixture(t, sim.New(), web, "a", "b", "c")
	ofRollout := func() string { return conditions.GetState(f.Status.Rollout.Conditions, 0).Message }
	ofSchedule := func() string { return conditions.GetState(f.Status.Schedule.Conditions, 0).Message }
	expect := func(want string) {
		t.Helper()
		if got := f.state().Message; got != want {
			t.Errorf("the message is %q, want %q", got, want)
		}
	}
	f.settle()
	expect(ofRollout())

	f.World.Member("a").SetUnreachable(true)
	f.await(rollout.ReasonUnreachable)
	expect("rollout: " + ofRollout())

	f.Spec.Placement.Names = []string{"a", "b", "c", "unknown"}
	_, err := f.Pass(t.Context())
	f.must(err)
	expect("schedule: " + ofSchedule() + "; rollout: " + ofRollout())
}

// loseTheMigration fails over from cluster a while it runs the fleet's migration.
func loseTheMigration(t *testing.T) *fleet {
	migrate := job("migrate", "helm.sh/hook: pre-upgrade, kubeconvoy.dev/hook-scope: Fleet", "backoffLimit: 100")
	f := newFleet(t, sim.New(), web+migrate, 2, "a", "b", "c")
	f.settle()
	f.World.CrashImage("migrate:2")
	f.Spec.Rollout.Steps = []rollout.Step{{Replicas: intstr.FromInt(2)}}
	f.Spec.Chart.Version = "2"
	f.run(20 * time.Second)
	f.setDown(true, "a")
	f.run(3 * time.Minute)
	return f
}

func TestAHotfixThatALostMigrationHoldsSaysWhatToDo(t *testing.T) {
	f := loseTheMigration(t)
	f.Spec.Chart.Version = "3"
	f.run(aWhile)
	f.expect(pods{}, "web:3")
	if got, want := f.state().Message, "a fleet hook may still be running in a, so no other starts until that cluster answers or is declared gone"; !strings.Contains(got, want) {
		t.Errorf("the message %q lacks %q", got, want)
	}

	f.World.Destroy("a")
	f.settle()
	f.expect(pods{"b": 3, "c": 3}, "web:3")
}

func TestAMigrationInAClusterThatReturnsIsToldOfOnce(t *testing.T) {
	f := loseTheMigration(t)
	f.setDown(false, "a")
	f.run(time.Minute)
	if got := f.state().Message; strings.Count(got, "is running as Job") != 1 {
		t.Errorf("the message is %q", got)
	}
}
