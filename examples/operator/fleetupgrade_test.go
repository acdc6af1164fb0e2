package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

func TestFleetUpgradeGoesHopByHopAndClusterByCluster(t *testing.T) {
	f := newUpgradeFixture(t, "a", "b")
	for _, hop := range []string{"a 1.32.9", "a 1.33.5", "b 1.32.9", "b 1.33.5"} {
		f.expect(rollout.ReasonProgressing, hop)
		f.end(hop, clusterops.Succeeded)
	}
	f.expect(rollout.ReasonComplete)
	version := f.upgrade.ResourceVersion
	if f.expect(rollout.ReasonComplete); f.upgrade.ResourceVersion != version {
		t.Errorf("the resourceVersion moved from %s to %s", version, f.upgrade.ResourceVersion)
	}
}

func TestAPatchThatIsOfferedDuringAHopAddsNone(t *testing.T) {
	for _, stale := range []bool{false, true} {
		f := newUpgradeFixture(t, "a")
		f.hub.listsNothing = stale
		f.expect(rollout.ReasonProgressing, "a 1.32.9")
		f.edit(func(u *v1alpha1.FleetUpgrade) { offer(u, "1.32.10") })
		f.expect(rollout.ReasonProgressing, "a 1.32.9")
		f.hub.listsNothing = false
		f.end("a 1.32.9", clusterops.Succeeded)
		f.expect(rollout.ReasonProgressing, "a 1.33.5")
	}
}

func TestANewTargetWaitsForTheHopThatIsRunning(t *testing.T) {
	f := newUpgradeFixture(t, "a")
	f.expect(rollout.ReasonProgressing, "a 1.32.9")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Version = offer(u, "1.32.1") })
	f.expect(rollout.ReasonInvalid, "a 1.32.9")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Version = offer(u, "1.32.10") })
	f.expect(rollout.ReasonProgressing, "a 1.32.9")
	f.end("a 1.32.9", clusterops.Succeeded)
	f.expect(rollout.ReasonProgressing, "a 1.32.10")
}

func TestAFailedHopRunsAgainOnlyOnRequestAndNeverLower(t *testing.T) {
	f := newUpgradeFixture(t, "a", "b")
	f.expect(rollout.ReasonProgressing, "a 1.32.9")
	f.end("a 1.32.9", clusterops.Failed)
	f.expect(waves.ReasonTooManyFailures)
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Offered[0].Version = "1.32.8" })
	f.expect(rollout.ReasonInvalid)
	f.edit(func(u *v1alpha1.FleetUpgrade) { offer(u, "1.32.10") })
	f.expect(waves.ReasonTooManyFailures)
	f.retry()
	f.expect(rollout.ReasonProgressing, "a 1.32.10 try 1")
}

func TestARetryIsOnlyForTheClustersThatHadFailed(t *testing.T) {
	f := newUpgradeFixture(t, "a", "b")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.MaxConcurrentClusters = 2 })
	f.expect(rollout.ReasonProgressing, "a 1.32.9", "b 1.32.9")
	f.end("a 1.32.9", clusterops.Failed)
	f.expect(waves.ReasonTooManyFailures, "b 1.32.9")
	f.retry()
	f.expect(rollout.ReasonProgressing, "a 1.32.9 try 1", "b 1.32.9")
	f.end("b 1.32.9", clusterops.Failed)
	f.expect(waves.ReasonTooManyFailures, "a 1.32.9 try 1")
}

func TestFailedClustersWaitForASlotAfterANewTarget(t *testing.T) {
	f := newUpgradeFixture(t, "a", "b")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Version, u.Spec.MaxFailedClusters = "1.32.9", intstr.FromInt(1) })
	for _, hop := range []string{"a 1.32.9", "b 1.32.9"} {
		f.expect(rollout.ReasonProgressing, hop)
		f.end(hop, clusterops.Failed)
	}
	f.expect(waves.ReasonTooManyFailures)
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Version = offer(u, "1.32.10") })
	f.expect(rollout.ReasonProgressing, "a 1.32.10")
}

func TestALostStatusKeepsTheClusterThatIsAtWorkOrHasFailed(t *testing.T) {
	f := newUpgradeFixture(t, "a", "b")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.ClusterOrder = []string{"b"} })
	f.expect(rollout.ReasonProgressing, "b 1.32.9")
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.ClusterOrder = nil })
	loseStatus := func() {
		f.upgrade.Status = waves.Status{}
		must(t, f.hub.Status().Update(t.Context(), f.upgrade))
	}
	loseStatus()
	f.expect(rollout.ReasonProgressing, "b 1.32.9")
	f.end("b 1.32.9", clusterops.Failed)
	loseStatus()
	f.expect(waves.ReasonTooManyFailures)
}

func TestDeletingFinishedOperationsTakesNoClusterBack(t *testing.T) {
	f := newUpgradeFixture(t, "a")
	for _, hop := range []string{"a 1.32.9", "a 1.33.5"} {
		f.expect(rollout.ReasonProgressing, hop)
		f.end(hop, clusterops.Succeeded)
	}
	f.expect(rollout.ReasonComplete)
	must(t, f.hub.DeleteAllOf(t.Context(), &v1alpha1.ClusterOperation{}, client.InNamespace("default")))
	f.edit(func(u *v1alpha1.FleetUpgrade) { offer(u, "1.32.10") })
	f.expect(rollout.ReasonInvalid)
	f.edit(func(u *v1alpha1.FleetUpgrade) { u.Spec.Clusters[0].Version = "1.33.5" })
	f.expect(rollout.ReasonComplete)
}

// upgradeFixture is a FleetUpgrade from 1.31.2 to 1.33.5 on a fake hub. The test ends its operations.
type upgradeFixture struct {
	t          *testing.T
	hub        *laggingHub
	upgrade    *v1alpha1.FleetUpgrade
	reconciler reconcile.Reconciler
}

// A laggingHub can have a cache that has yet to see any operation.
type laggingHub struct {
	client.Client
	listsNothing bool
}

func (h *laggingHub) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	if h.listsNothing {
		return nil
	}
	return h.Client.List(ctx, list, opts...)
}

func newUpgradeFixture(t *testing.T, clusters ...string) *upgradeFixture {
	u := &v1alpha1.FleetUpgrade{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "fleet", UID: "1", Generation: 1}}
	offer(u, "1.32.9")
	u.Spec.Version = offer(u, "1.33.5")
	for _, name := range clusters {
		u.Spec.Clusters = append(u.Spec.Clusters, v1alpha1.UpgradedCluster{Name: name, Version: "1.31.2"})
	}
	env := fakeEnvironment(t, sim.New(), u)
	hub := &laggingHub{Client: env.client}
	env.client = hub
	return &upgradeFixture{t: t, hub: hub, upgrade: u, reconciler: newFleetUpgradeReconciler(env)}
}

func offer(u *v1alpha1.FleetUpgrade, version string) string {
	u.Spec.Offered = append(u.Spec.Offered, v1alpha1.OfferedVersion{Version: version, Image: "kubespray:" + version})
	return version
}

func (f *upgradeFixture) edit(change func(*v1alpha1.FleetUpgrade)) {
	f.t.Helper()
	must(f.t, f.hub.Get(f.t.Context(), client.ObjectKeyFromObject(f.upgrade), f.upgrade))
	change(f.upgrade)
	must(f.t, f.hub.Update(f.t.Context(), f.upgrade))
}

func (f *upgradeFixture) retry() {
	f.edit(func(u *v1alpha1.FleetUpgrade) {
		u.Annotations = map[string]string{rollout.RetryAnnotation: u.Status.Attempt.ID}
	})
}

// unfinished returns the operations that have not ended, and what each is for: "a 1.32.9 try 1".
func (f *upgradeFixture) unfinished() (ops []v1alpha1.ClusterOperation, hops []string) {
	var list v1alpha1.ClusterOperationList
	must(f.t, f.hub.Client.List(f.t.Context(), &list))
	for _, op := range list.Items {
		if !op.Status.Released {
			hop := fmt.Sprintf("%s %s try %d", op.Spec.Cluster, strings.TrimPrefix(op.Spec.Action.Args[1], "kube_version="), op.Spec.Try)
			ops, hops = append(ops, op), append(hops, strings.TrimSuffix(hop, " try 0"))
		}
	}
	return ops, hops
}

// expect makes a few passes, and asserts the reason and the unfinished operations.
func (f *upgradeFixture) expect(reason string, hops ...string) {
	f.t.Helper()
	key := client.ObjectKeyFromObject(f.upgrade)
	for range 4 {
		if _, err := f.reconciler.Reconcile(f.t.Context(), reconcile.Request{NamespacedName: key}); !errors.Is(err, backend.ErrTerminal) {
			must(f.t, err)
		}
	}
	must(f.t, f.hub.Get(f.t.Context(), key, f.upgrade))
	_, got := f.unfinished()
	slices.Sort(got)
	if state := conditions.GetState(f.upgrade.Status.Conditions, f.upgrade.Generation); state.Reason != reason || !slices.Equal(got, hops) {
		f.t.Fatalf("%q are unfinished, and the state is %+v; want %q and %s", got, state, hops, reason)
	}
}

func (f *upgradeFixture) end(hop string, outcome clusterops.Phase) {
	f.t.Helper()
	ops, hops := f.unfinished()
	op := &ops[slices.Index(hops, hop)]
	op.Status.Phase, op.Status.JobUID, op.Status.Released = outcome, "job", true
	state := conditions.State{Phase: conditions.Settled, Reason: string(outcome)}
	if outcome == clusterops.Failed {
		state.Phase = conditions.Stuck
	}
	conditions.SetState(&op.Status.Conditions, state, op.Status.ObservedGeneration, op.CreationTimestamp.Time)
	must(f.t, f.hub.Update(f.t.Context(), op))
}
