//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

func TestFleetUpgradeTakesTwoHopsAndStopsAtAFailedCluster(t *testing.T) {
	t.Parallel()
	s := newOperationScenario(t)
	upgrade := &v1alpha1.FleetUpgrade{ObjectMeta: s.named("fleet")}
	upgrade.Spec.Version = "1.33.5"
	upgrade.Spec.Offered = []v1alpha1.OfferedVersion{
		{Version: "1.31.9", Image: fails + ":1"}, {Version: "1.32.9", Image: succeeds + ":2"}, {Version: "1.33.5", Image: succeeds + ":3"},
	}
	inputs := clusterops.Inputs{Inventory: &clusterops.Source{ConfigMap: "inventory"}}
	upgrade.Spec.Clusters = []v1alpha1.UpgradedCluster{
		{Name: "first", Version: "1.31.2", Inputs: inputs}, {Name: "old", Version: "1.30.1", Inputs: inputs}, {Name: "last", Version: "1.32.1", Inputs: inputs},
	}
	must(t, hub.Create(t.Context(), upgrade))
	await := func(reason string) {
		t.Helper()
		s.eventually(reason, func() error {
			must(t, hub.Get(t.Context(), client.ObjectKeyFromObject(upgrade), upgrade))
			if state := conditions.GetState(upgrade.Status.Conditions, upgrade.Generation); state.Reason != reason {
				return fmt.Errorf("the state is %+v", state)
			}
			return nil
		})
	}
	expect := func(want map[string]string) {
		t.Helper()
		s.eventually("the operations", func() error {
			var ops v1alpha1.ClusterOperationList
			must(t, hub.List(t.Context(), &ops, client.InNamespace(s.namespace)))
			got := map[string]string{}
			for _, op := range ops.Items {
				got[fmt.Sprint(op.Spec.Cluster, " ", op.Spec.Action.Args[1], " ", op.Spec.Try)] = op.Status.Reason
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				return fmt.Errorf("they are %v, want %v", got, want)
			}
			return nil
		})
	}

	await(waves.ReasonTooManyFailures)
	want := map[string]string{
		"first kube_version=1.32.9 0": clusterops.ReasonComplete, "first kube_version=1.33.5 0": clusterops.ReasonComplete,
		"old kube_version=1.31.9 0": "BackoffLimitExceeded",
	}
	expect(want)

	t.Log("With a mended image and a retry, it goes on.")
	patch := client.MergeFrom(upgrade.DeepCopy())
	upgrade.Spec.Offered[0].Image, upgrade.Annotations = succeeds+":1", map[string]string{rollout.RetryAnnotation: upgrade.Status.Attempt.ID}
	must(t, hub.Patch(t.Context(), upgrade, patch))
	await(rollout.ReasonComplete)
	for _, name := range []string{"old kube_version=1.31.9 1", "old kube_version=1.32.9 1", "old kube_version=1.33.5 1", "last kube_version=1.33.5 0"} {
		want[name] = clusterops.ReasonComplete
	}
	expect(want)
	must(t, hub.Delete(t.Context(), upgrade))
	expect(map[string]string{})
}
