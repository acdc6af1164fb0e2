package schedule_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/schedule"
)

func TestOutageKeepsItsStartUntilTheClusterIsWell(t *testing.T) {
	at := func(second int64) *metav1.Time { return &metav1.Time{Time: time.Unix(second, 0)} }
	var status schedule.ClusterStatus
	for second, probe := range []struct {
		err  error
		want schedule.ClusterStatus
	}{
		{nil, schedule.ClusterStatus{Health: schedule.Healthy}},
		{errors.New("etcd"), schedule.ClusterStatus{Health: schedule.Unhealthy, Since: at(1), Message: "etcd"}},
		{errors.New("other words"), schedule.ClusterStatus{Health: schedule.Unhealthy, Since: at(1), Message: "etcd"}},
		{backend.ErrUnreachable, schedule.ClusterStatus{Health: schedule.Unreachable, Since: at(1), Message: "cluster unreachable"}},
		{nil, schedule.ClusterStatus{Health: schedule.Healthy, Since: at(4)}},
		{nil, schedule.ClusterStatus{Health: schedule.Healthy, Since: at(4)}},
	} {
		status = status.Observe(probe.err, at(int64(second)).Time)
		if diff := cmp.Diff(probe.want, status); diff != "" {
			t.Errorf("after probe %d (-want +got):\n%s", second, diff)
		}
	}
}

func TestClusterFromProfile(t *testing.T) {
	got, err := schedule.ClusterFromProfile(&unstructured.Unstructured{Object: fromYAML[map[string]any](t, `
metadata: {name: paris, labels: {tier: gold, multicluster.x-k8s.io/inventory-member-id: p1}}
status:
  properties: [{name: topology.kubernetes.io/region, value: eu}, {name: tier, value: tin}, {name: notes, value: not a label}]
  conditions: [{type: ControlPlaneHealthy, status: Unknown, message: no lease, lastTransitionTime: "2026-01-02T03:04:05Z"}]`)})
	want := schedule.Cluster{
		Name:        "paris",
		Labels:      map[string]string{"tier": "gold", "topology.kubernetes.io/region": "eu", "multicluster.x-k8s.io/inventory-member-id": "p1"},
		ClusterSpec: schedule.ClusterSpec{Region: "eu", Identity: "p1"},
		Status:      schedule.ClusterStatus{Health: schedule.Unreachable, Message: "no lease", Since: &metav1.Time{Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("the error is %v; (-want +got):\n%s", err, diff)
	}
}
