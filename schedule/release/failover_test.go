package release_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

var spare = []corev1.Taint{{Key: "spare", Effect: corev1.TaintEffectPreferNoSchedule}}

const aWhile = 10 * time.Minute

func TestDeadClusterIsReplacedAndCleanedUpWhenItReturns(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b", "c")
	f.settle()
	f.setDown(true, "a")
	f.run(59 * time.Second)
	f.expectMoves()
	f.run(3 * time.Second)
	f.expectMoves(schedule.ReasonFailedOver)
	if got := f.Status.Schedule.Moves[0].Message; !strings.HasPrefix(got, "a has been Unreachable since ") || !strings.HasSuffix(got, "a 3 to 0, c 0 to 3") {
		t.Errorf("the move says %q", got)
	}
	f.settle()
	f.expect(pods{"a": 3, "b": 3, "c": 3})

	t.Log("Meanwhile it holds neither a step nor a hotfix.")
	f.Spec.Rollout.Steps = []rollout.Step{{Replicas: intstr.FromInt(2)}}
	f.Spec.Chart.Version = "2"
	f.run(aWhile)
	f.settle()
	f.expect(pods{"b": 3, "c": 3}, "web:2")

	f.setDown(false, "a")
	f.run(aWhile)
	f.expect(pods{"b": 3, "c": 3})
	f.expectMoves(schedule.ReasonFailedOver)
}

func TestSurvivorsTakeOverAndGiveBack(t *testing.T) {
	for name, placement := range map[string]func(*schedule.Placement){
		"region":   func(*schedule.Placement) {},
		"names":    func(p *schedule.Placement) { p.Regions, p.Names = nil, []string{"a", "b"} },
		"selector": func(p *schedule.Placement) { p.Regions, p.Selector = nil, &metav1.LabelSelector{} },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, sim.New(), web, 2, "a", "b")
			placement(&f.Spec.Placement)
			f.Spec.Placement.Failover.ReturnAfterSeconds = ptr.To[int32](300)
			f.settle()
			f.setDown(true, "a")
			f.run(aWhile)
			f.expect(pods{"a": 3, "b": 6})

			for range 5 { // It flaps, and is never well for long enough.
				f.setDown(false, "a")
				f.run(200 * time.Second)
				f.setDown(true, "a")
				f.run(100 * time.Second)
			}
			f.expect(pods{"b": 6})
			f.setDown(false, "a")
			f.run(aWhile)
			f.expect(pods{"a": 3, "b": 3})
			f.expectMoves(schedule.ReasonFailedOver, schedule.ReasonReturned)
		})
	}
}

func TestReturningClusterDisplacesTheLastOfItsStandIns(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b", "c", "d", "e")
	f.cluster("d").Unschedulable, f.cluster("e").Unschedulable = true, true
	f.Spec.Placement.Failover.ReturnAfterSeconds = ptr.To[int32](60)
	f.settle()
	f.setDown(true, "a")
	f.run(aWhile)
	f.cluster("d").Unschedulable = false
	f.setDown(true, "c")
	f.run(aWhile)
	f.expect(pods{"a": 3, "b": 3, "c": 3, "d": 3})

	f.setDown(false, "a", "c")
	f.run(aWhile)
	f.expect(pods{"a": 3, "b": 3})
}

func TestFailoverIsHeld(t *testing.T) {
	for name, tc := range map[string]struct {
		manifests string
		edit      func(*fleet)
		down      []string
		reason    string
	}{
		"all are down":  {manifests: web, down: []string{"a", "b", "c", "d", "e"}, reason: schedule.BecauseTooManyDown},
		"most are down": {manifests: web, down: []string{"a", "d", "e"}, reason: schedule.BecauseTooManyDown},
		"a StatefulSet": {manifests: db, down: []string{"a"}, reason: schedule.BecauseStateful},
		"a Job":         {manifests: web + job("once", "", ""), down: []string{"a"}, reason: schedule.BecauseStateful},
		"no total and no spare": {manifests: web, down: []string{"a"}, reason: schedule.BecauseNowhereToGo, edit: func(f *fleet) {
			f.Spec.Replicas, f.clusters = nil, f.clusters[:2]
		}},
		"the survivor may not grow": {manifests: web, down: []string{"a"}, reason: schedule.BecauseNowhereToGo, edit: func(f *fleet) {
			f.Spec.Replicas.MaxPerCluster, f.clusters = ptr.To[int32](4), f.clusters[:2]
		}},
		"no survivor": {manifests: web, down: []string{"a", "b"}, reason: schedule.BecauseNowhereToGo, edit: func(f *fleet) {
			f.cluster("c").Region, f.cluster("d").Region, f.cluster("e").Region = "us", "us", "us"
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, sim.New(), tc.manifests, 2, "a", "b", "c", "d", "e")
			if tc.edit != nil {
				tc.edit(f)
			}
			f.settle()
			before := f.available()
			f.setDown(true, tc.down...)
			f.run(aWhile)
			f.expectHeld(tc.reason)

			for _, name := range tc.down { // A hub hears from them one by one.
				f.setDown(false, name)
				if tc.reason == schedule.BecauseTooManyDown {
					f.run(5 * time.Second)
				}
			}
			f.run(aWhile)
			f.expectHeld("")
			f.expectMoves()
			f.expect(before)
		})
	}
}

func TestStatefulSetMovesFromAClusterThatIsGone(t *testing.T) {
	f := newFleet(t, sim.New(), db, 2, "a", "b")
	f.settle()
	f.World.Destroy("a")
	f.clusters = f.clusters[1:]
	f.run(aWhile)
	f.expect(pods{"b": 6})
	f.expectMoves(schedule.ReasonRescheduled)
}

func TestFailoverSaysWhenNothingReportsHealth(t *testing.T) {
	f := newFleet(t, sim.New(), web, 1, "a")
	f.cluster("a").Status = schedule.ClusterStatus{}
	f.settle()
	f.expectHeld(schedule.ReasonHealthUnknown)
}

func TestReturnedClusterKeepsTheLastPodsThatCanBeReached(t *testing.T) {
	for _, autoscaled := range []bool{false, true} {
		f := newFleet(t, sim.New(), web, 1, "a", "b", "c")
		if autoscaled {
			f.manifests, f.Spec.Replicas = workload("Deployment", "web", ""), nil
		}
		f.cluster("c").Unschedulable = true
		f.settle()
		had := f.available()["a"]
		f.setDown(true, "a")
		f.run(aWhile)
		f.setDown(true, "b")
		f.setDown(false, "a")
		f.World.OnChange(func() {
			if n := f.available()["a"]; n < had {
				t.Fatalf("a is down to %d pods while b is unreachable", n)
			}
		})
		f.run(aWhile)
		f.expectMoves(schedule.ReasonFailedOver, schedule.ReasonFailedOver)
	}
}

func TestTaintDrainsARegionWithNoSpareAfterItsTolerationSeconds(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b")
	f.Spec.Placement.Failover, f.Spec.Placement.Regions[0].MinClusters = nil, ptr.To[int32](1)
	f.Spec.Placement.Tolerations = []corev1.Toleration{{Key: "repair", Effect: corev1.TaintEffectNoExecute, TolerationSeconds: ptr.To[int64](120)}}
	f.settle()
	f.World.OnChange(func() {
		if n := f.available(); n["a"]+n["b"] < 6 {
			t.Fatalf("the fleet is down to %v", n)
		}
	})
	f.cluster("a").Taints = []corev1.Taint{{Key: "repair", Effect: corev1.TaintEffectNoExecute}}
	f.run(119 * time.Second)
	f.expectMoves()
	f.run(3 * time.Second)
	f.expectMoves(schedule.ReasonDrained)
	f.run(aWhile)
	f.expect(pods{"b": 6})

	f.cluster("a").Taints = nil
	f.run(aWhile)
	f.expect(pods{"a": 3, "b": 3})
}

func TestDrainNeverLeavesOnlyClustersThatAreDown(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b")
	f.Spec.Replicas, f.Spec.Placement.Regions[0].MinClusters = nil, ptr.To[int32](1)
	f.settle()
	f.setDown(true, "b")
	f.cluster("a").Taints = []corev1.Taint{{Key: "repair", Effect: corev1.TaintEffectNoExecute}}
	f.run(aWhile)
	f.expect(pods{"a": 2, "b": 2})
	f.await((&schedule.NoHealthyClusterError{}).Reason())
}

func TestUnschedulablePodsOverflowAndStay(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b")
	f.Spec.Replicas.Overflow = &schedule.Overflow{}
	f.World.Member("a").SetPodCapacity(1)
	f.settle()
	f.expect(pods{"a": 1, "b": 5})

	f.World.Member("a").SetPodCapacity(100)
	f.run(aWhile)
	f.expect(pods{"a": 1, "b": 5})
	f.Spec.Replicas.Total = 10
	f.run(aWhile)
	f.expect(pods{"a": 5, "b": 5})
	f.expectMoves(schedule.ReasonOverflowed)
}

func TestRevisionThatFitsNowhereMovesNothing(t *testing.T) {
	manifests := workload("Deployment", "web", "strategy: {rollingUpdate: {maxUnavailable: 1}}")
	for _, steps := range [][]rollout.Step{nil, {{Replicas: intstr.FromInt(1)}}} {
		f := newFleet(t, sim.New(), manifests, 2, "a", "b")
		f.addNode("a", "a1", 100)
		f.addNode("b", "b1", 100)
		f.Spec.Replicas.Overflow, f.Spec.Rollout.Steps, f.Spec.Rollout.MaxConcurrentClusters = &schedule.Overflow{}, steps, 1
		f.settle()
		f.manifests = strings.Replace(manifests, "containers:", "nodeSelector: {absent: label}, containers:", 1)
		f.Spec.Chart.Version = "2"
		f.run(2 * aWhile)
		f.expect(pods{}, "web:2")
		f.expectMoves()
	}
}

func (f *fleet) addNode(cluster, name string, slots int64) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: *apiresource.NewQuantity(slots, apiresource.DecimalSI)}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	f.must(f.World.Member(cluster).Admin().Create(f.t.Context(), node, backend.CreateOptions{}))
}

func TestReplicasAreDividedByRoomAndStay(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b")
	f.addNode("a", "a1", 5) // With 25% surge, there is room for 4 and 8.
	f.addNode("b", "b1", 10)
	f.Spec.Replicas.ByRoom = true
	f.settle()
	f.expect(pods{"a": 2, "b": 4})

	f.addNode("a", "a2", 100)
	f.World.ResetCalls()
	f.run(aWhile)
	f.expect(pods{"a": 2, "b": 4})
	for _, call := range f.World.Calls() {
		if strings.Contains(call.String(), "Node") {
			t.Fatalf("a settled release made the call %s", call)
		}
	}
	f.Spec.Replicas.Total = 12
	f.run(aWhile)
	f.expect(pods{"a": 8, "b": 4})
}

func TestRebalanceWaitsWhileAChosenClusterIsDown(t *testing.T) {
	for reason, tc := range map[string]struct {
		manifests string
		edit      func(*fleet)
		down      []string
	}{
		schedule.BecauseStateful:    {db, func(*fleet) {}, []string{"a"}},
		schedule.BecauseTooManyDown: {web, func(*fleet) {}, []string{"a", "d", "e"}},
		schedule.BecauseNowhereToGo: {web, func(f *fleet) {
			f.Spec.Replicas, f.Spec.Placement.Regions, f.Spec.Placement.Names = nil, nil, []string{"a", "b"}
		}, []string{"a"}},
	} {
		t.Run(reason, func(t *testing.T) {
			f := newFleet(t, sim.New(), tc.manifests, 2, "a", "b", "c", "d", "e")
			tc.edit(f)
			f.settle()
			f.setDown(true, tc.down...)
			f.Spec.Annotations = map[string]string{schedule.RebalanceAnnotation: "1"}
			f.run(2 * time.Minute)
			f.expectMoves()
			f.expectHeld(reason)
			if got := conditions.GetState(f.Status.Schedule.Conditions, 0).Message; !strings.Contains(got, "the rebalance waits for a") {
				t.Errorf("the schedule says %q", got)
			}

			f.setDown(false, tc.down...)
			f.run(time.Second)
			if f.Status.Schedule.Rebalanced != "1" {
				t.Error("the rebalance was forgotten")
			}
		})
	}
}

func TestClusterThatFailedOverServesWhenNoOtherCan(t *testing.T) {
	for name, tc := range map[string]struct {
		place, trouble func(*fleet)
		want           []schedule.ClusterCapacity
	}{
		"the survivor is gone": {
			place: func(f *fleet) { f.Spec.Placement.Regions, f.Spec.Placement.Selector = nil, &metav1.LabelSelector{} },
			trouble: func(f *fleet) {
				f.World.Destroy("b")
				f.clusters = f.clusters[:1]
			},
			want: []schedule.ClusterCapacity{{Name: "a", Replicas: 6}},
		},
		"the other region fails": {
			place: func(f *fleet) {
				f.cluster("b").Region = "us"
				f.Spec.Placement.Regions = []schedule.Region{{Name: "eu", MinClusters: ptr.To[int32](0)}, {Name: "us", MinClusters: ptr.To[int32](0)}}
			},
			trouble: func(f *fleet) { f.setDown(true, "b") },
			want:    []schedule.ClusterCapacity{{Name: "a", Replicas: 6}},
		},
		"the total outgrows the survivor": {
			place:   func(f *fleet) { f.Spec.Replicas.MaxPerCluster = ptr.To[int32](6) },
			trouble: func(f *fleet) { f.Spec.Replicas.Total = 8 },
			want:    []schedule.ClusterCapacity{{Name: "a", Replicas: 4}, {Name: "b", Replicas: 4}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, sim.New(), web, 2, "a", "b")
			tc.place(f)
			f.settle()
			f.setDown(true, "a")
			f.run(2 * time.Minute)
			f.setDown(false, "a")
			f.run(2 * time.Minute)

			t.Log("A short outage of the survivor is not cause enough.")
			f.setDown(true, "b")
			f.run(30 * time.Second)
			f.setDown(false, "b")
			f.expectMoves(schedule.ReasonFailedOver)
			f.expect(pods{"b": 6})

			tc.trouble(f)
			f.run(2 * time.Minute)
			if got := f.Status.Schedule.Capacity.Clusters; !slices.Equal(got, tc.want) || len(f.events) != 2 {
				t.Errorf("the shares are %v after the moves %v, want %v after two; the state is %+v", got, f.events, tc.want, f.state())
			}
		})
	}
}

func TestHeirKeepsThePlaceOfAClusterThatFlaps(t *testing.T) {
	f := newFleet(t, sim.New(), web, 1, "a", "b")
	f.cluster("b").Identity = "a"
	f.settle()
	for range 2 {
		f.setDown(true, "a")
		f.run(2 * time.Minute)
		f.setDown(false, "a")
		f.run(2 * time.Minute)
	}
	f.expectMoves(schedule.ReasonFailedOver)
	f.expect(pods{"b": 6})
}

func TestScaleDownKeepsAPodInAClusterThatIsUp(t *testing.T) {
	f := newFleet(t, sim.New(), db, 2, "a", "b")
	f.cluster("a").Weight = ptr.To[int32](500)
	f.settle()
	f.expect(pods{"a": 5, "b": 1})
	f.setDown(true, "a")
	f.Spec.Replicas.Total = 2
	f.run(2 * time.Minute)
	f.expect(pods{"a": 5, "b": 1})

	f.setDown(false, "a")
	f.run(2 * time.Minute)
	f.expect(pods{"a": 2})
}

func TestDeletionNamesTheFailedOverClusterThatItWaitsFor(t *testing.T) {
	f := newFleet(t, sim.New(), web+job("bye", "helm.sh/hook: pre-delete", ""), 2, "a", "b", "c")
	f.settle()
	f.setDown(true, "a")
	f.run(2 * time.Minute)
	f.Spec.Deleted = true
	f.run(2 * time.Minute)
	f.expect(pods{"a": 3})
	if state := f.state(); f.done || state.Reason != rollout.ReasonUnreachable || !strings.HasPrefix(state.Message, "a: ") {
		t.Errorf("done is %t, and the state %+v", f.done, state)
	}

	f.setDown(false, "a")
	f.finalize()
	f.expect(pods{})
}

func TestClusterThatDiesAsItLeavesIsNotWaitedFor(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b", "c")
	f.settle()
	f.cluster("a").Taints = []corev1.Taint{{Key: "repair", Effect: corev1.TaintEffectNoExecute}}
	f.must(f.RunUntil(t.Context(), func() bool { return len(f.events) > 0 }))
	f.setDown(true, "a")
	f.run(2 * time.Minute)
	if state := f.state(); state.Phase != conditions.Settled {
		t.Errorf("the state is %+v", state)
	}

	f.setDown(false, "a")
	f.run(2 * time.Minute)
	f.expect(pods{"b": 3, "c": 3})
}

func TestPodsOverflowToAClusterThatHasNewRoom(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b")
	f.addNode("a", "a1", 100)
	f.addNode("b", "b1", 1)
	f.Spec.Replicas.ByRoom, f.Spec.Replicas.Overflow = true, &schedule.Overflow{}
	f.World.Member("a").SetPodCapacity(4) // Its nodes do not tell of this limit.
	f.run(10 * time.Second)
	f.expect(pods{"a": 4})
	f.addNode("b", "b2", 100)
	f.run(2 * time.Minute)
	f.expect(pods{"a": 4, "b": 2})
}

func TestRevisionThatRunsElsewhereOverflowsFromAFullReplacement(t *testing.T) {
	f := newFleet(t, sim.New(), web, 2, "a", "b", "c")
	f.Spec.Replicas.Overflow = &schedule.Overflow{}
	f.World.Member("c").SetPodCapacity(1)
	f.settle()
	f.setDown(true, "a")
	f.Spec.Chart.Version = "2"
	f.run(5 * time.Minute)
	f.expect(pods{"b": 5, "c": 1}, "web:2")
	f.settle()
}

func TestFailoverSaysThatThePlacementCannotBeMet(t *testing.T) {
	f := newFleet(t, sim.New(), web, 3, "a", "b", "c")
	f.Spec.Placement.Regions, f.Spec.Placement.Names = nil, []string{"a", "b", "c"}
	f.settle()
	f.World.Destroy("c")
	f.clusters = f.clusters[:2]
	f.setDown(true, "a")
	f.run(2 * time.Minute)
	f.expectHeld(schedule.BecauseNowhereToGo)

	f.Spec.Placement.Names = []string{"a", "b"}
	f.run(2 * time.Minute)
	f.expectHeld("")
	f.expect(pods{"a": 2, "b": 6})
}
