//go:build e2e

package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/internal/testbed"
	"github.com/kubeconvoy/convoy/schedule"
)

// Not parallel: it stops an API server, and its operator probes every Cluster.
func TestReplicasOfADeadMemberAreRestoredElsewhere(t *testing.T) {
	s := newReleaseScenario(t, "--probe-interval=200ms")
	s.mayBeRefused = true // An API server answers before it has loaded its roles.
	s.charts.publish("1.0.0", v1)
	s.addCluster(eu, schedule.ClusterSpec{})
	s.addCluster(us, schedule.ClusterSpec{})
	s.addCluster(ap, schedule.ClusterSpec{Taints: []corev1.Taint{{Key: "spare", Effect: corev1.TaintEffectPreferNoSchedule}}})
	rel := s.newRelease("", 2)
	rel.Spec.Replicas, rel.Spec.Placement.Failover = &schedule.Replicas{Total: 6}, &schedule.Failover{AfterSeconds: 2}
	must(t, hub.Create(t.Context(), rel))
	s.awaitReadyIn(eu, us)
	h := s.recordIn([]member{eu, ap}, &corev1.PodList{})

	us.cluster().StopAPIServer()
	t.Cleanup(func() { must(t, us.cluster().StartAPIServer(context.WithoutCancel(t.Context()))) })
	s.awaitReadyIn(ap, eu)
	s.awaitPods(census{v1: {eu: 3, ap: 3}}, eu, ap)
	s.eventually("the failover has an event", func() error {
		out, err := hub.Kubectl(t.Context(), "get", "events", "--namespace="+s.key.Namespace, "--field-selector=reason="+schedule.ReasonFailedOver)
		if err == nil && !strings.Contains(out, s.clusterName(us)+" has been Un") {
			err = fmt.Errorf("the events are: %s", out)
		}
		return err
	})

	must(t, us.cluster().StartAPIServer(t.Context()))
	s.awaitPods(census{v1: {eu: 3, ap: 3}})
	s.awaitReadyIn(ap, eu)
	s.expectEqual("what is left in us", 0, len(s.objects(us.cluster(), &appsv1.DeploymentList{})))
	s.expectEqual("moves", 1, len(s.stored().Status.Schedule.Moves))
	ready := func(held holdings) int { return held.pods(nil).ready }
	s.expectEqual("the ready pods in eu, over time", []int{3}, course(h, eu, ready))
	s.expectEqual("the ready pods in ap, over time", []int{0, 1, 2, 3}, course(h, ap, ready))

	must(t, hub.Delete(t.Context(), rel))
	s.awaitNothingLeft()
}

// clusterInventory is the module that the ClusterProfile CRD comes from.
const clusterInventory = "sigs.k8s.io/cluster-inventory-api@v0.2.0"

func TestClusterProfilesGiveCandidatesHealthAndCredentials(t *testing.T) {
	t.Parallel()
	old, err := hub.Before("1.32")
	must(t, err)
	if old {
		t.Skip("the ClusterProfile CRD has a rule that this Kubernetes cannot compile")
	}
	crd, err := testbed.ModuleFile(t.Context(), clusterInventory, "config/crd/bases/multicluster.x-k8s.io_clusterprofiles.yaml")
	must(t, err)
	for _, args := range [][]string{{"apply", "--filename=" + crd}, {"wait", "--for=condition=Established", "--filename=" + crd}} {
		_, err := hub.Kubectl(t.Context(), args...)
		must(t, err)
	}

	for _, version := range []string{"v1alpha1", "v1alpha2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			namespace, charts := newNamespace(), startRepository(t)
			s := &releaseScenario{charts: charts, scenario: startScenario(t, namespace, "--members=", "--chart-repository="+charts.URL,
				"--clusterprofiles="+namespace, "--clusterprofile-version="+version, "--clusterprofile-provider-file="+writeProviders(t))}
			charts.publish("1.0.0", v1)
			s.setProfile(version, eu, "True")
			rel := s.newRelease("", 1)
			rel.Spec.Placement.Failover = &schedule.Failover{AfterSeconds: 1}
			must(t, hub.Create(t.Context(), rel))
			s.awaitReadyIn(eu)

			s.setProfile(version, ap, "True")
			s.setProfile(version, eu, "False")
			s.awaitReadyIn(ap)
			s.awaitPods(census{v1: {ap: 2}})
			must(t, hub.Delete(t.Context(), rel))
			s.awaitNothingLeft()
		})
	}
}

// writeProviders returns a file with a provider for each member, whose plugin prints its token.
func writeProviders(t *testing.T) string {
	var providers []string
	for _, m := range members {
		const version = "client.authentication.k8s.io/v1"
		credential := fmt.Sprintf(`{"apiVersion": %q, "kind": "ExecCredential", "status": {"token": %q}}`, version, credentials[m].BearerToken)
		providers = append(providers, fmt.Sprintf(`{"name": %q, "execConfig": {"apiVersion": %q, "command": "echo", "args": [%q]}}`, m, version, credential))
	}
	path := filepath.Join(t.TempDir(), "providers.json")
	must(t, os.WriteFile(path, []byte(`{"providers": [`+strings.Join(providers, ",")+`]}`), 0o600))
	return path
}

// setProfile offers a member in the scenario's region, with a health that it has long had.
func (s *releaseScenario) setProfile(version string, m member, healthy string) {
	s.t.Helper()
	profile := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"clusterManager": map[string]any{"name": "test"}}}}
	profile.SetGroupVersionKind(clientgo.ProfileKind(version))
	profile.SetNamespace(s.key.Namespace)
	profile.SetName(s.clusterName(m))
	must(s.t, client.IgnoreAlreadyExists(hub.Create(s.t.Context(), profile)))
	status := fmt.Sprintf(`{"status": {
		"properties": [{"name": "topology.kubernetes.io/region", "value": %q}],
		"conditions": [{"type": "ControlPlaneHealthy", "status": %q, "reason": "Test", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}],
		"accessProviders": [{"name": %q, "cluster": {"server": %q, "certificate-authority-data": %q}}]}}`,
		s.region(), healthy, m, credentials[m].Host, base64.StdEncoding.EncodeToString(credentials[m].CAData))
	must(s.t, hub.Status().Patch(s.t.Context(), profile, client.RawPatch(types.MergePatchType, []byte(status))))
}
