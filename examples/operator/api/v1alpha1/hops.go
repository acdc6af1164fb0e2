package v1alpha1

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/waves"
)

// runKeyPrefix and the version make a hop's run key, so that no restore runs it twice.
const runKeyPrefix = "kubernetes-"

// Request reports each cluster's state from the ClusterOperations that exist, and returns
// those that are to be created for the clusters whose turn is stored.
func (u *FleetUpgrade) Request(owner backend.Owner, existing []ClusterOperation) (req waves.Request, create []ClusterOperation, err error) {
	req = waves.Request{Owner: owner, Spec: u.Spec.Spec, Status: u.Status, Version: u.Spec.Version, Commands: rollout.CommandsFrom(u.Annotations)}
	byCluster := map[string][]ClusterOperation{}
	for _, op := range existing {
		if metav1.IsControlledBy(&op, u) {
			byCluster[op.Spec.Cluster] = append(byCluster[op.Spec.Cluster], op)
		}
	}
	var errs field.ErrorList
	for i, c := range u.Spec.Clusters {
		hops, err := u.hops(c, byCluster[c.Name])
		if err != nil {
			errs = append(errs, field.Invalid(field.NewPath("spec", "clusters").Index(i), c.Name, err.Error()))
			continue
		}
		state, missing := u.progress(c, hops, byCluster[c.Name])
		reported := waves.Cluster{Name: c.Name, Labels: c.Labels, State: state}
		hasStarted := len(missing) == 0 && len(byCluster[c.Name]) > 0 // Even if the status has lost its turn.
		if hasStarted || u.Status.VersionOf(c.Name) == u.Spec.Version {
			reported.Version, create = u.Spec.Version, append(create, missing...)
		}
		req.Clusters = append(req.Clusters, reported)
	}
	if len(errs) > 0 {
		return req, nil, &backend.InvalidError{Errors: errs}
	}
	return req, create, nil
}

func (u *FleetUpgrade) hops(c UpgradedCluster, ops []ClusterOperation) ([]string, error) {
	req := clusterops.HopsRequest{From: c.Version, To: u.Spec.Version}
	for _, offered := range u.Spec.Offered {
		req.Offered = append(req.Offered, offered.Version)
	}
	// A hop that has succeeded is where the cluster is, and one that may yet do so must not be undone.
	for _, op := range ops {
		hop := strings.TrimPrefix(op.Spec.RunKey, runKeyPrefix)
		if _, err := clusterops.Hops(clusterops.HopsRequest{From: hop, To: req.To, Offered: req.Offered}); err != nil && op.Status.Phase != clusterops.Failed {
			return nil, err
		}
		if _, err := clusterops.Hops(clusterops.HopsRequest{From: req.From, To: hop, Offered: append(slices.Clip(req.Offered), hop)}); err == nil && op.Status.Phase == clusterops.Succeeded {
			req.From = hop
		}
	}
	return clusterops.Hops(req)
}

// progress returns the state of the first hop that has not succeeded, and the operations that the hops lack.
func (u *FleetUpgrade) progress(c UpgradedCluster, hops []string, ops []ClusterOperation) (state conditions.State, missing []ClusterOperation) {
	state.Phase = conditions.Settled
	var after []string
	for _, hop := range hops {
		i := slices.IndexFunc(ops, func(op ClusterOperation) bool {
			retried := op.Status.Phase == clusterops.Failed && op.Spec.Try < u.retries(c)
			return op.Spec.RunKey == runKeyPrefix+hop && !retried
		})
		op := u.operation(c, hop, after)
		if i >= 0 {
			op = ops[i]
		} else {
			missing = append(missing, op)
		}
		if after = []string{op.Name}; state.Phase == conditions.Settled {
			state = conditions.GetState(op.Status.Conditions, op.Status.ObservedGeneration)
			state.Message = fmt.Sprintf("to %s, by %s: %s", hop, op.Name, state.Message)
		}
	}
	return state, missing
}

func (u *FleetUpgrade) retries(c UpgradedCluster) int32 {
	for _, row := range u.Status.Clusters {
		if row.Name == c.Name {
			return row.Retries
		}
	}
	return 0
}

func (u *FleetUpgrade) operation(c UpgradedCluster, hop string, after []string) (op ClusterOperation) {
	hash := sha256.Sum256(fmt.Append(nil, []any{u.UID, c.Name, hop, u.retries(c)}))
	op.Namespace, op.Name = u.Namespace, fmt.Sprintf("%s-%x", strings.TrimRight(fmt.Sprintf("%.40s", u.Name), ".-"), hash[:5])
	op.OwnerReferences = []metav1.OwnerReference{{APIVersion: GroupVersion.String(), Kind: "FleetUpgrade", Name: u.Name, UID: u.UID, Controller: ptr.To(true)}}

	action := *cmp.Or(u.Spec.Action, &clusterops.Step{Playbook: "upgrade-cluster.yml"}).DeepCopy()
	action.Args = append(action.Args, "-e", "kube_version="+hop)
	offered := u.Spec.Offered[slices.IndexFunc(u.Spec.Offered, func(o OfferedVersion) bool { return o.Version == hop })]
	op.Spec.Spec = clusterops.Spec{Cluster: c.Name, Image: offered.Image, Action: action, RunKey: runKeyPrefix + hop, Try: u.retries(c), After: after}
	op.Spec.Inputs = c.Inputs
	return op
}
