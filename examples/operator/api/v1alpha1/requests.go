package v1alpha1

import (
	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

// What each resource asks of Convoy is here, so that the operator and the plan
// command cannot ask for different things.

// RolloutRequest asks for a rollout over the Application's clusters.
func (app *Application) RolloutRequest(owner backend.Owner) rollout.Request {
	req := rollout.Request{
		Owner:    owner,
		Spec:     app.Spec.Spec,
		Status:   app.Status.Status,
		Commands: rollout.CommandsFrom(app.Annotations),
	}
	for _, c := range app.Spec.Clusters {
		req.Clusters = append(req.Clusters, rollout.Cluster{Name: c.Name, Labels: c.Labels, Replicas: c.Replicas})
	}
	return req
}

// Candidates returns every Cluster that is neither gone nor being deleted.
func (list *ClusterList) Candidates() []schedule.Cluster {
	var clusters []schedule.Cluster
	for _, c := range list.Items {
		if c.DeletionTimestamp == nil && !c.Spec.Gone {
			clusters = append(clusters, schedule.Cluster{Name: c.Name, Labels: c.Labels, ClusterSpec: c.Spec.ClusterSpec, Status: c.Status})
		}
	}
	return clusters
}

// Request asks for the Release in some of the given clusters.
func (rel *Release) Request(owner backend.Owner, clusters []schedule.Cluster) release.Request {
	return release.Request{Owner: owner, Spec: rel.Spec, Status: rel.Status, Clusters: clusters, Commands: release.CommandsFrom(rel.Annotations)}
}

// RolloutRequest asks for a rollout that carries out the targets in status. If they make
// no request, the result has no clusters, and a rollout refuses it.
//
// Deprecated: Use [release.Request.RolloutRequest], which says why.
func (rel *Release) RolloutRequest(owner backend.Owner, status ReleaseStatus, output schedule.Output) rollout.Request {
	req := rel.Request(owner, nil)
	req.Status = status
	request, err := req.RolloutRequest(output)
	if err != nil {
		return rollout.Request{Owner: owner, Status: status.Rollout}
	}
	return request
}
