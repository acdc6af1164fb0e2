package rollout_test

import (
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

// TestFaultSweep runs each scenario once for every fault at every call. The
// fixture checks the invariants after every change.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	for name, scenario := range map[string]func(*testing.T, *sim.World){
		"release": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 2, 1)
			f.start("web:2", approved("1"))
			f.wantPods(pods{"web:1": {1, 1}, "web:2": {1, 0}})
			f.approve()
			f.settle()
			f.wantPods(pods{"web:2": {2, 1}})
		},
		"abort": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 2)
			f.Spec.Steps, f.Spec.ProgressDeadlineSeconds, f.Spec.AutoRollback = approved("1"), 10, true
			f.prepare()
			w.CrashImage("web:2")
			f.release("web:2")
			f.rolledBack()
			f.wantPods(pods{"web:1": {2}})
			f.finalize()
			f.wantPods(pods{})
		},
		"adopt and move": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 1)
			f.preinstall()
			f.Spec.Adopt = true
			f.settle()
			f.leave("eu")
			f.join("us", 1)
			f.settle()
			f.wantPods(pods{"web:1": {0, 1}})
			f.Spec.DeletionPolicy = backend.Orphan
			f.finalize()
			f.wantPods(pods{"web:1": {0, 1}})
		},
		"statefulset": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 2).statefulSet()
			f.Spec.Ordinals = &rollout.Ordinals{}
			f.start("web:2", approved("1"))
			f.wantPods(pods{"web:1": {1}, "web:2": {1}})
			w.CrashImage("web:2")
			f.abort()
			f.rolledBack()
			f.wantPods(pods{"web:1": {2}})
		},
		"blue-green": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 1)
			f.blueGreen()
			f.release("web:2")
			f.settle()
			f.wantPods(pods{"web:2": {1}})
		},
		"traffic": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 2)
			f.traffic()
			f.Spec.Steps = approved("1")
			f.release("web:2")
			f.hold()
			f.wantWeights(map[string]int64{"web": 50, "web-canary": 50})
			f.changeMind("abort")
		},
		"job": func(t *testing.T, w *sim.World) {
			f := fixtureOn(t, w, 1).deliver(job)
			f.edit(int64(1), "spec", "completions")
			runs := f.countRuns()
			f.settle()
			f.runFor(time.Minute)
			f.wantRuns(pods{"web:1": {1, 0, 0}}, runs)
		},
		"product": func(t *testing.T, w *sim.World) {
			p := productOn(t, w, 1)
			release := func(tag string) {
				p.release("web:" + tag)
				p.mount("secretRef", "web")
				p.put(runner("Deployment", "store:"+tag, 1, "order: -1"))
				p.with(secret(tag))
			}
			p.r.SecretHashKey = "so that every run makes the same calls"
			p.Spec.Versioned, p.Spec.Steps = webConfig[1:], approved("1")
			release("1")
			p.prepare()
			release("2")
			p.keepOrder("store:2", "web:2")
			p.hold()
			p.abort()
			p.goneBack()
			p.wantRunning(pods{"web:1": {1}, "store:1": {1}})
		},
		"hooks": func(t *testing.T, w *sim.World) {
			p := productOn(t, w, 1, 0)
			p.hooks(fleetHook("migrate:1", before...), hook("prepare:1", before...))
			p.Spec.Hooks[0].DeleteWhen = []rollout.Outcome{rollout.Succeeded}
			p.keepHooksFirst("web:1", "migrate:1", "prepare:1")
			p.settle()
			wantEqual(t, "migrations", 1, p.ran["migrate:1"][0]+p.ran["migrate:1"][1])
			p.wantRan("prepare:1", 1, 1)
		},
		"failed hook and deletion": func(t *testing.T, w *sim.World) {
			p := productOn(t, w, 1)
			p.prepare()
			w.CrashImage("migrate:2")
			p.release("web:2")
			p.hooks(hook("migrate:2", before...), hook("drain:2", rollout.BeforeDelete))
			p.goneBack()
			p.finalize()
			p.wantRan("migrate:2", 1)
			p.wantRan("drain:2", 1)
			p.wantRan("web:2", 0)
			wantEqual(t, "Jobs", nil, p.names("eu", &batchv1.JobList{}))
		},
	} {
		t.Run(name, func(t *testing.T) { sim.Sweep(t, scenario) })
	}
}
