package kruise_test

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/kruise"
)

// suite is what every engine must do, for every kind of workload.
var suite = map[string]func(*fixture){
	"steps are exact, and the promotion leaves nothing": func(f *fixture) {
		f.wantPods(pods{"web:1": {6, 4}})
		f.most = pods{"web:2": {1, 0}}
		f.start("web:2", 1)
		f.wantPods(pods{"web:1": {5, 4}, "web:2": {1, 0}})
		f.most = pods{"web:2": {3, 2}}
		f.next()
		f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})
		f.most = nil
		f.next()
		f.wantPods(pods{"web:2": {6, 4}})
		f.promote()
		f.wantPods(pods{"web:2": {6, 4}})
		f.wantNoRollouts()
	},
	"a cluster at 0 is not given the template": func(f *fixture) {
		f.start("web:2", 1)
		if got := f.kruise["us"].Image(); got != "web:1" {
			f.t.Errorf("the template in us has %s", got)
		}
	},
	"the release after a promotion is held too": func(f *fixture) {
		f.Spec.Steps = f.Spec.Steps[:1]
		f.start("web:2", 1)
		f.promote()
		f.most = pods{"web:3": {1, 0}}
		f.start("web:3", 1)
		f.wantPods(pods{"web:2": {5, 4}, "web:3": {1, 0}})
	},
	"abort and retry": func(f *fixture) {
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.abort()
		f.wantPods(pods{"web:1": {6, 4}})
		f.wantNoRollouts()
		f.most, f.Spec.Commands.Retry = pods{"web:2": {1, 0}}, f.Status.Attempt.ID
		f.await(rollout.ReasonAwaitingApproval)
		f.wantPods(pods{"web:1": {5, 4}, "web:2": {1, 0}})
	},
	"abort with every pod updated": func(f *fixture) {
		f.start("web:2", 3)
		f.abort()
		f.wantPods(pods{"web:1": {6, 4}})
	},
	"abort gets past a pod that crashes": func(f *fixture) {
		f.World.CrashImage("web:2")
		f.most = pods{"web:2": {1, 0}}
		f.release("web:2")
		f.runFor(2 * time.Minute)
		if f.ready().Reason != rollout.ReasonProgressing || f.pods()["web:2"][0] != 1 {
			f.t.Fatalf("Ready is %v, with the pods %v", f.ready(), f.pods())
		}
		f.abort()
		f.wantPods(pods{"web:1": {6, 4}})
	},
	"a fix with no steps gets past a pod that crashes": func(f *fixture) {
		f.World.CrashImage("web:2")
		f.release("web:2")
		f.runFor(2 * time.Minute)
		f.Spec.Steps = nil
		f.release("web:3")
		f.await(rollout.ReasonComplete)
		f.wantPods(pods{"web:3": {6, 4}})
	},
	"writes that fail or lose their reply": func(f *fixture) {
		writes := map[string]*atomic.Int32{"eu": {}, "us": {}}
		f.World.Intercept(func(call sim.Call) error {
			if !call.IsWrite() || call.Cluster == "" {
				return nil
			}
			return []error{nil, errors.New("refused"), sim.ErrReplyLost}[writes[call.Cluster].Add(1)%3]
		})
		f.most = pods{"web:2": {3, 2}, "web:3": {1, 0}}
		f.start("web:2", 2)
		f.start("web:3", 1)
		f.abort()
		f.wantPods(pods{"web:1": {6, 4}})
	},
	"abort after an adoption": func(f *fixture) {
		f.disown()
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.abort()
		f.wantPods(pods{"web:1": {6, 4}})
	},
	"a third revision starts over": func(f *fixture) {
		f.most = pods{"web:2": {3, 2}, "web:3": {1, 0}}
		f.start("web:2", 2)
		f.start("web:3", 1)
		f.wantPods(pods{"web:1": {5, 4}, "web:3": {1, 0}})
	},
	"a third revision with no steps does not promote the second": func(f *fixture) {
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.Spec.Steps = nil
		f.release("web:3")
		f.await(rollout.ReasonComplete)
		f.wantPods(pods{"web:3": {6, 4}})
	},
	"a rescale during a step": func(f *fixture) {
		f.start("web:2", 1)
		f.Spec.Clusters[0].Replicas, f.Spec.Clusters[1].Replicas = 5, 2
		f.runFor(3 * time.Minute)
		f.wantPods(pods{"web:1": {4, 2}, "web:2": {1, 0}})
		f.await(rollout.ReasonAwaitingApproval)
	},
	"a cluster that leaves is not promoted": func(f *fixture) {
		f.start("web:2", 2)
		f.most, f.Spec.Clusters = pods{"web:2": {6, 2}}, f.Spec.Clusters[:1]
		f.until(func() bool { return len(f.Status.Clusters) == 1 })
		f.runFor(time.Minute)
		f.wantPods(pods{"web:1": {1, 0}, "web:2": {5, 0}})
	},
	"deleting does not promote": func(f *fixture) {
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.finalize(backend.Delete)
		f.wantPods(pods{})
		f.wantNoRollouts()
	},
	"orphaning does not promote": func(f *fixture) {
		f.most = pods{"web:2": {3, 2}}
		f.start("web:2", 2)
		f.finalize(backend.Orphan)
		f.wantPods(pods{"web:1": {3, 2}, "web:2": {3, 2}})
	},
}

func TestEngineSuite(t *testing.T) {
	for engineName, engine := range map[string]rollout.Engine{"native": rollout.NativeEngine{}, "kruise": kruise.Engine{}} {
		for _, kind := range kinds {
			for name, test := range suite {
				t.Run(engineName+"/"+kind+"/"+name, func(t *testing.T) {
					t.Parallel()
					test(newFixture(t, sim.New(), engine, kind))
				})
			}
		}
	}
}
