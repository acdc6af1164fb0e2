package rollout_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/rollout"
)

// shop has 10 web pods in each cluster, 4 workers, and a store of 2.
func shop(t testing.TB) *product {
	p := newProduct(t, 10, 10)
	p.put(runner("Deployment", "worker:1", 4))
	p.put(runner("StatefulSet", "store:1", 2))
	p.settle()
	return p
}

func TestEveryWorkloadThatChangesIsHeldToTheStepsFraction(t *testing.T) {
	p := shop(t)
	p.put(runner("Deployment", "worker:2", 4))
	p.put(runner("StatefulSet", "store:2", 2))
	p.try("web:2", approved("25%", "50%"))
	p.wantRunning(pods{"web:1": {7, 8}, "web:2": {3, 2}, "worker:1": {3, 3}, "worker:2": {1, 1}, "store:1": {1, 2}, "store:2": {1, 0}})
	p.wantQuiet()
	p.next()
	p.wantRunning(pods{"web:1": {5, 5}, "web:2": {5, 5}, "worker:1": {2, 2}, "worker:2": {2, 2}, "store:1": {1, 1}, "store:2": {1, 1}})
	wantEqual(t, "the fleet's pods", rollout.Summary{Replicas: 32, UpdatedReplicas: 16, AvailableReplicas: 32, Health: "Healthy"}, p.Status.Summary)
	p.approve()
	p.settle()
	p.wantRunning(pods{"web:2": {10, 10}, "worker:2": {4, 4}, "store:2": {2, 2}})
	p.wantQuiet()
}

func TestACountIsOfTheFirstWorkloadThatChangesAndTheOthersStayInItsClusters(t *testing.T) {
	p := shop(t)
	p.put(runner("Deployment", "worker:2", 4))
	p.put(runner("StatefulSet", "store:2", 2))
	p.Spec.Steps = approved("4")
	p.Spec.Steps[0].Distribution.Mode = "Sequential"
	p.hold()
	p.wantRunning(pods{"web:1": {10, 10}, "worker:1": {0, 4}, "worker:2": {4, 0}, "store:1": {0, 2}, "store:2": {2, 0}})
}

func TestOtherWorkloadsGoOnlyWhereTheFirstHasGone(t *testing.T) {
	p := newProduct(t, 1, 1, 1)
	p.put(runner("Deployment", "worker:1", 10))
	p.put(runner("DaemonSet", "agent:1", 0))
	p.settle()
	p.put(runner("Deployment", "worker:2", 10))
	p.put(runner("DaemonSet", "agent:2", 0))
	p.try("web:2", approved("10%"))
	p.wantRunning(pods{"web:1": {1, 1, 0}, "web:2": {0, 0, 1}, "worker:1": {10, 10, 7}, "worker:2": {0, 0, 3}, "agent:1": {3, 3, 0}, "agent:2": {0, 0, 3}})
}

func TestAWorkloadThatDoesNotChangeRestartsNoPod(t *testing.T) {
	p := shop(t)
	p.try("web:2", approved("50%"))
	p.abort()
	p.goneBack()
	p.retry()
	p.hold()
	p.approve()
	p.settle()
	p.wantRan("worker:1", 4, 4)
	p.wantRan("store:1", 2, 2)
}

func TestAWorkloadMovesBetweenTheFieldsWithoutARestart(t *testing.T) {
	p := newProduct(t, 2, 2)
	p.Spec.Workload = runner("Deployment", "web:1", 2)
	p.settle()
	p.Spec.Workloads, p.Spec.Workload = []rollout.Workload{{Manifest: p.Spec.Workload}}, runtime.RawExtension{}
	p.put(runner("Deployment", "worker:1", 1))
	p.settle()
	p.Spec.Workload, p.Spec.Workloads = p.Spec.Workloads[0].Manifest, nil
	p.settle()
	p.wantRunning(pods{"web:1": {2, 2}})
	p.wantRan("web:1", 2, 2)
	wantEqual(t, "the row's workloads", nil, p.row("eu").Workloads)
}

func TestAWorkloadHasItsCountAShareOrAnAutoscaler(t *testing.T) {
	p := newProduct(t, 3, 0)
	p.put(runner("Deployment", "fixed:1", 2))
	p.put(runner("Deployment", "shared:1", 9)).Sizing = rollout.SizingShare
	p.put(runner("Deployment", "scaled:1", 1)).Sizing = rollout.SizingAutoscaled
	p.settle()
	p.wantRunning(pods{"web:1": {3, 0}, "fixed:1": {2, 2}, "shared:1": {3, 0}, "scaled:1": {1, 1}})

	p.tamper("eu", &appsv1.Deployment{}, "scaled", `{"spec":{"replicas":7}}`)
	p.runFor(time.Minute)
	p.put(runner("Deployment", "scaled:2", 1))
	p.Spec.Steps = approved("50%")
	p.hold()
	p.wantRunning(pods{"web:1": {3, 0}, "fixed:1": {2, 2}, "shared:1": {3, 0}, "scaled:1": {7, 1}, "scaled:2": {3, 1}})

	// A count is no part of a release: it waits neither for a step nor for a pause.
	p.Spec.Paused = true
	p.put(runner("Deployment", "fixed:1", 5))
	p.runFor(time.Minute)
	p.wantRunning(pods{"web:1": {3, 0}, "fixed:1": {5, 5}, "shared:1": {3, 0}, "scaled:1": {7, 1}, "scaled:2": {3, 1}})
	wantEqual(t, "the step", 1, p.Status.Attempt.Step)
}

func TestAFailureInOneWorkloadTakesAllBack(t *testing.T) {
	p := shop(t)
	p.Spec.AutoRollback, p.Spec.ProgressDeadlineSeconds = true, 60
	p.World.CrashImage("store:2")
	p.release("web:2")
	p.put(runner("StatefulSet", "store:2", 2))
	p.put(runner("Deployment", "mailer:2", 1))
	p.Spec.Workloads = p.Spec.Workloads[1:]
	p.goneBack()
	p.wantMessage("StatefulSet store")
	p.wantRunning(pods{"web:1": {10, 10}, "worker:1": {4, 4}, "store:1": {2, 2}})
	p.wantQuiet()
}

func TestAnAddedWorkloadIsHeldToTheStepAndADroppedOneStaysUntilThePromotion(t *testing.T) {
	p := shop(t)
	p.Spec.Workloads = p.Spec.Workloads[1:]
	p.put(runner("Deployment", "mailer:1", 4))
	p.Spec.Steps = approved("25%")
	p.hold()
	p.wantRunning(pods{"web:1": {10, 10}, "worker:1": {4, 4}, "store:1": {2, 2}, "mailer:1": {1, 1}})
	p.approve()
	p.settle()
	p.wantRunning(pods{"web:1": {10, 10}, "store:1": {2, 2}, "mailer:1": {4, 4}})
}

func TestAnAbortStopsAnAddedWorkloadWhileTheStableOnesAreNotWell(t *testing.T) {
	p := shop(t)
	p.put(runner("Deployment", "mailer:1", 4))
	p.Spec.Steps = approved("50%")
	p.hold()
	p.World.CrashImage("worker:1")
	p.abort()
	p.runFor(time.Minute)
	wantEqual(t, "the added pods", nil, p.running()["mailer:1"])
}

// ordered has web come after its store, and a worker after both.
func ordered(p *product, tag string) {
	p.release("web:" + tag)
	p.put(runner("StatefulSet", "store:"+tag, 2, "order: -1"))
	p.put(runner("Deployment", "worker:"+tag, 2, "order: 1"))
}

// keepOrder fails the test if a cluster gets its first pod of one image before it has an available one of another.
func (p *product) keepOrder(first, second string) {
	started := map[string]bool{}
	p.World.OnChange(func() {
		for _, name := range p.members {
			if !started[name] && p.count(name, second, anyPod) > 0 {
				started[name] = true
				if p.count(name, first, isAvailable) == 0 {
					p.t.Errorf("in %s, %s has started before %s is available", name, second, first)
				}
			}
		}
	})
}

func TestAWorkloadMovesOnceThoseBeforeItAreAvailable(t *testing.T) {
	p := newProduct(t, 2, 2)
	for _, tag := range []string{"1", "2"} {
		p.keepOrder("store:"+tag, "web:"+tag)
		p.keepOrder("web:"+tag, "worker:"+tag)
	}
	ordered(p, "1")
	p.Spec.Steps = approved("25%")
	p.settle()

	ordered(p, "2")
	p.World.CrashImage("store:2")
	p.runFor(time.Minute)
	p.wantMessage("eu: StatefulSet store")
	p.wantRan("web:2", 0, 0)
	p.World.FixImage("store:2")
	p.hold()
	p.wantRunning(pods{"store:1": {1, 2}, "store:2": {1, 0}, "web:1": {1, 2}, "web:2": {1, 0}, "worker:1": {1, 2}, "worker:2": {1, 0}})

	// What has moved stays, and is still rescaled, while what it came after is unwell.
	p.World.CrashImage("store:2")
	p.rescale(3, 2)
	p.runFor(time.Minute)
	wantEqual(t, "web pods", 3, p.running()["web:1"][0]+p.running()["web:2"][0])
	p.World.FixImage("store:2")
	p.hold()
	p.approve()
	p.join("ap", 1)
	p.settle()
	p.wantRunning(pods{"store:2": {2, 2, 2}, "web:2": {3, 2, 1}, "worker:2": {2, 2, 2}})
}

func TestAnAbortWaitsForNoOrder(t *testing.T) {
	p := newProduct(t, 2)
	ordered(p, "1")
	p.settle()
	ordered(p, "2")
	p.Spec.Steps = approved("100%")
	p.hold()
	p.World.CrashImage("store:1")
	p.abort()
	p.runFor(time.Minute)
	wantEqual(t, "web and worker pods", [][]int{{2}, {2}}, [][]int{p.running()["web:1"], p.running()["worker:1"]})
}

func TestAnObjectCanHaveAnOrderToo(t *testing.T) {
	p := newProduct(t, 1)
	p.with(string(runner("Job", "seed:1", 0, "order: -1").Raw), string(runner("Job", "warm:1", 0, "order: 1").Raw))
	p.World.OnChange(func() {
		if p.count("eu", "web:1", anyPod) > 0 && p.count("eu", "seed:1", hasSucceeded) == 0 {
			t.Error("web has started before the seed is done")
		}
	})
	p.keepOrder("web:1", "warm:1")
	p.settle()
	p.wantRan("warm:1", 1)
}

func TestDeletionGoesInReverseOrder(t *testing.T) {
	p := newProduct(t, 2)
	ordered(p, "1")
	p.settle()
	p.World.OnChange(func() {
		if p.count("eu", "store:1", isAvailable) < 2 && p.count("eu", "web:1", anyPod) > 0 ||
			p.count("eu", "web:1", isAvailable) < 2 && p.count("eu", "worker:1", anyPod) > 0 {
			t.Errorf("pods = %v", p.World.Member("eu").Pods())
		}
	})
	p.finalize()
	p.wantPods(pods{})
}

func TestAClusterLeavesOnlyOnceEveryWorkloadIsReplaced(t *testing.T) {
	p := newProduct(t, 2)
	p.put(runner("Deployment", "worker:1", 3))
	p.settle()
	p.leave("eu")
	p.join("us", 2)
	p.World.Member("us").SetPodCapacity(4)
	p.runFor(2 * time.Minute)
	wantEqual(t, "workers in eu", 3, p.count("eu", "worker:1", isAvailable))
	p.World.Member("us").SetPodCapacity(-1)
	p.settle()
	p.wantRunning(pods{"web:1": {0, 2}, "worker:1": {0, 3}})
}

func TestSharesMoveAsFastAsTheSlowestWorkloadThatHasThem(t *testing.T) {
	p := newProduct(t, 3, 0)
	p.put(runner("Deployment", "worker:1", 0, "envFrom: [{configMapRef: {name: local}}]")).Sizing = rollout.SizingShare
	must(t, p.World.Member("eu").Admin().Create(t.Context(), configMapNamed("local"), backend.CreateOptions{}))
	p.settle()
	p.rescale(0, 3)
	p.runFor(2 * time.Minute)
	wantEqual(t, "workers in eu", 3, p.count("eu", "worker:1", isAvailable))
	must(t, p.World.Member("us").Admin().Create(t.Context(), configMapNamed("local"), backend.CreateOptions{}))
	p.settle()
	p.wantRunning(pods{"web:1": {0, 3}, "worker:1": {0, 3}})
}

func configMapNamed(name string) *corev1.ConfigMap {
	c := &corev1.ConfigMap{}
	c.Namespace, c.Name = "default", name
	return c
}

func TestAJobAmongTheWorkloadsRunsOnceInEachClusterForEachOfItsVersions(t *testing.T) {
	p := newProduct(t, 1, 1)
	p.put(runner("Job", "index:1", 0))
	p.put(runner("Job", "report:1", 0))
	p.settle()
	p.put(runner("Job", "index:2", 0))
	p.try("web:2", approved("50%"))
	p.wantRan("index:2", 1, 0)
	p.approve()
	p.settle()
	p.wantRan("index:1", 1, 1)
	p.wantRan("index:2", 1, 1)
	p.wantRan("report:1", 1, 1)
	p.wantQuiet()
}

func TestOneClusterAtATimeHoldsForAllItsWorkloads(t *testing.T) {
	p := newProduct(t, 1, 1)
	ordered(p, "1")
	p.settle()
	ordered(p, "2")
	p.settle()
	p.wantStartedInOrder("eu store:2", "eu web:2", "eu worker:2", "us store:2", "us web:2", "us worker:2")
}

func TestBlueGreenIsForTheMainWorkloadAlone(t *testing.T) {
	p := newProduct(t, 2)
	p.put(runner("Deployment", "worker:1", 2))
	p.with(service("web"))
	p.Spec.BlueGreen = &rollout.BlueGreen{ActiveService: "web"}
	p.settle()
	p.put(runner("Deployment", "worker:2", 2))
	p.try("web:2", approved("50%"))
	p.wantRunning(pods{"web:1": {2}, "web:2": {1}, "worker:1": {1}, "worker:2": {1}})
	p.approve()
	p.settle()
	p.wantRunning(pods{"web:2": {2}, "worker:2": {2}})
}

func TestALostStatusRestartsNoWorkload(t *testing.T) {
	p := shop(t)
	p.Spec.Steps = approved("50%")
	p.Status = rollout.Status{}
	p.settle()
	p.wantRan("web:1", 10, 10)

	p.Status = rollout.Status{}
	p.put(runner("Deployment", "worker:2", 4))
	p.hold()
	p.wantRunning(pods{"web:1": {10, 10}, "worker:1": {2, 2}, "worker:2": {2, 2}, "store:1": {2, 2}})
	p.wantRan("store:1", 2, 2)
}

func TestPreviewShowsEachWorkload(t *testing.T) {
	p := newProduct(t, 10, 10)
	p.put(runner("Deployment", "worker:1", 4))
	p.put(runner("DaemonSet", "agent:1", 0))
	p.Spec.Steps = approved("25%")
	steps, err := rollout.Preview(p.Spec.Spec, p.Spec.Clusters)
	must(t, err)
	row := func(name string, updated, stable int32) rollout.ClusterPreview {
		return rollout.ClusterPreview{Name: name, Reached: true, Updated: updated, Stable: stable}
	}
	wantEqual(t, "workloads", []rollout.WorkloadPreview{
		{Kind: "Deployment", Name: "web", Clusters: []rollout.ClusterPreview{row("eu", 3, 7), row("us", 2, 8)}},
		{Kind: "Deployment", Name: "worker", Clusters: []rollout.ClusterPreview{row("eu", 1, 3), row("us", 1, 3)}},
		{Kind: "DaemonSet", Name: "agent", Clusters: []rollout.ClusterPreview{row("eu", 0, 0), {Name: "us"}}},
	}, steps[0].Workloads)
	wantEqual(t, "sums", []rollout.ClusterPreview{row("eu", 4, 10), row("us", 3, 11)}, steps[0].Clusters)
}

func TestPreviewTakesAFleetWithNoPods(t *testing.T) {
	p := newProduct(t, 0)
	p.Spec.Steps = approved("25%")
	steps, err := rollout.Preview(p.Spec.Spec, p.Spec.Clusters)
	must(t, err)
	wantEqual(t, "clusters", []rollout.ClusterPreview{{Name: "eu"}}, steps[0].Clusters)
}

func TestABadProductIsRefusedWithTheFieldAndTheCause(t *testing.T) {
	for want, edit := range map[string]func(*product){
		"spec.workloads[0].manifest: Duplicate":    func(p *product) { p.put(runner("Deployment", "web:2", 1)) },
		"spec.workloads[0].manifest: Invalid":      func(p *product) { p.Spec.Workloads = []rollout.Workload{{}} },
		"sizing: Unsupported":                      func(p *product) { p.put(runner("Deployment", "a:1", 1)).Sizing = "Big" },
		"needs a workload that has replicas":       func(p *product) { p.put(runner("DaemonSet", "a:1", 1)).Sizing = rollout.SizingShare },
		"replicas: Invalid value: must be a count": func(p *product) { p.put(runner("Deployment", "a:1", -1)) },
		"must be an integer":                       func(p *product) { p.put(runner("Deployment", "a:1", 1, "order: first")) },
		"spec.hooks[0].events: Required":           func(p *product) { p.hooks(hook("a:1")) },
		"events[0]: Unsupported":                   func(p *product) { p.hooks(hook("a:1", "Sometimes")) },
		"there must be a Job or objects":           func(p *product) { p.hooks(rollout.Hook{Events: before}) },
		"job.kind: Unsupported":                    func(p *product) { p.hooks(rollout.Hook{Events: before, Job: runner("Deployment", "a:1", 1)}) },
		"hooks[0].objects[0]: Duplicate": func(p *product) {
			p.with(config("1"))
			p.hooks(rollout.Hook{Events: before, Objects: p.Spec.Objects})
		},
		"must be among the objects": func(p *product) { p.Spec.Versioned = []rollout.OverrideTarget{{Kind: "Secret", Name: "web"}} },
		"no pod template refers to it": func(p *product) {
			p.with(config("1"))
			p.Spec.Versioned = []rollout.OverrideTarget{{Kind: "ConfigMap", Name: "web"}}
		},
		"clusters times workloads may be 8000": func(p *product) {
			p.put(runner("Deployment", "a:1", 1))
			p.Spec.Clusters = manyClusters(4001)
		},
	} {
		t.Run(want, func(t *testing.T) {
			p := newProduct(t, 1)
			edit(p)
			_, err := p.Pass(t.Context())
			if !backend.IsTerminal(err) || !strings.Contains(err.Error(), want) || len(p.written()) > 0 {
				t.Errorf("err = %v after writes to %v", err, p.written())
			}
		})
	}
}

func manyClusters(n int) (clusters []rollout.Cluster) {
	for i := range n {
		clusters = append(clusters, rollout.Cluster{Name: fmt.Sprintf("cluster-%04d", i), Replicas: 10})
	}
	return clusters
}

func TestTheLargestFleetThatIsAcceptedHasAStatusThatCanBeStored(t *testing.T) {
	// One cluster is taken through three revisions, and aborted in the last while a hook fails.
	p := newProduct(t, 10)
	p.Spec.Steps = []rollout.Step{{Replicas: intstr.FromString("50%"), Approval: true}}
	for _, tag := range []string{"1", "2", "3", "4"} {
		ordered(p, tag)
		p.hooks(hook("migrate:"+tag, before...), hook("undo:"+tag, rollout.OnAbort), hook("redo:"+tag, rollout.OnRollback))
		if tag == "1" {
			p.settle()
			continue
		}
		p.hold()
		p.World.CrashImage("undo:" + tag)
		p.abort()
		p.runFor(2 * time.Minute)
	}
	row, err := json.Marshal(p.row("eu"))
	must(t, err)

	accepted, _ := slices.BinarySearchFunc(manyClusters(1001), 0, func(c rollout.Cluster, _ int) int {
		var n int
		_, _ = fmt.Sscanf(c.Name, "cluster-%d", &n)
		if _, err := rollout.Preview(p.Spec.Spec, manyClusters(n+1)); err != nil {
			return 1
		}
		return -1
	})
	wantEqual(t, "clusters accepted for three workloads with hooks", 1000, accepted)
	if size := accepted * (len(row) + len("cluster-0000")); size > 1536<<10 {
		t.Errorf("the status has %d KiB, with rows such as %s", size>>10, row)
	}
}
