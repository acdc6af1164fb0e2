package v1alpha1

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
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
//
// A cluster gets its next hop only once the last has ended. Hops that were created ahead could
// be overtaken after an edit of the target or the offers, and would then be downgrades.
func (u *FleetUpgrade) Request(owner backend.Owner, existing []ClusterOperation) (req waves.Request, create []ClusterOperation, err error) {
	req = waves.Request{Owner: owner, Spec: u.Spec.Spec, Status: u.Status, Version: u.Spec.Version, Commands: rollout.CommandsFrom(u.Annotations)}
	ops, turns := map[string][]ClusterOperation{}, map[string]waves.ClusterStatus{}
	for _, op := range existing {
		if metav1.IsControlledBy(&op, u) {
			ops[op.Spec.Cluster] = append(ops[op.Spec.Cluster], op)
		}
	}
	for _, row := range u.Status.Clusters {
		turns[row.Name] = row
	}

	var errs field.ErrorList
	for i, c := range u.Spec.Clusters {
		r := route{UpgradedCluster: c, upgrade: u, turn: turns[c.Name], ops: ops[c.Name]}
		if err := r.findHops(); err != nil {
			errs = append(errs, field.Invalid(field.NewPath("spec", "clusters").Index(i), c.Name, err.Error()))
			continue
		}
		req.Clusters = append(req.Clusters, r.report())
		if r.hasTurn() && len(r.hops) > 0 && r.obstacle() == nil {
			create = append(create, r.nextOperation())
		}
	}
	if len(errs) > 0 {
		return req, nil, &backend.InvalidError{Errors: errs}
	}
	return req, create, nil
}

// A route is one cluster's way to the target.
type route struct {
	UpgradedCluster
	upgrade *FleetUpgrade
	turn    waves.ClusterStatus
	ops     []ClusterOperation

	// at is the version that it has, and hops are those that it lacks.
	at   string
	hops []string
}

func (r *route) hasTurn() bool { return r.turn.Version == r.upgrade.Spec.Version }

func (r *route) findHops() (err error) {
	r.at = r.Version
	for _, op := range r.ops {
		if op.Status.Phase == clusterops.Succeeded && older(r.at, op.hop()) {
			r.at = op.hop()
		}
	}
	if r.turn.Finished && older(r.at, r.turn.Version) {
		return fmt.Errorf("it has reached %s, but no operation says so any more; set its version to that", r.turn.Version)
	}

	req := clusterops.HopsRequest{From: r.at, To: r.upgrade.Spec.Version}
	for _, offered := range r.upgrade.Spec.Offered {
		req.Offered = append(req.Offered, offered.Version)
	}
	if r.hops, err = clusterops.Hops(req); err != nil {
		return err
	}
	next := r.at
	if len(r.hops) > 0 {
		next = r.hops[0]
	}
	for _, op := range r.ops {
		mayHaveRun := !op.Status.Released || op.Status.JobUID != ""
		if mayHaveRun && older(next, op.hop()) {
			return fmt.Errorf("%s may have installed %s on some nodes, so %s would be a downgrade; if it has not, delete it", op.Name, op.hop(), next)
		}
	}
	return nil
}

// obstacle returns the operation that keeps the next hop from being created: one that has not
// ended, or else a failure that still counts. It is nil if there is none.
func (r *route) obstacle() *ClusterOperation {
	i := slices.IndexFunc(r.ops, func(op ClusterOperation) bool { return !op.Status.Released })
	if i < 0 {
		i = slices.IndexFunc(r.ops, r.isOpenFailure)
	}
	if i < 0 {
		return nil
	}
	return &r.ops[i]
}

func (r *route) isOpenFailure(op ClusterOperation) bool {
	passed := !older(r.at, op.hop())
	retried := op.Spec.Try < r.turn.Retries
	replacedByTarget := r.hasTurn() && len(r.hops) == 1 && r.hops[0] != op.hop()
	return op.Status.Phase == clusterops.Failed && !passed && !retried && !replacedByTarget
}

// report says how far the cluster is with the version of its turn, which may be an earlier target.
func (r *route) report() waves.Cluster {
	c, op := waves.Cluster{Name: r.Name, Labels: r.Labels, Version: r.turn.Version}, r.obstacle()
	if c.Version == "" && len(r.ops) > 0 && (op != nil || len(r.hops) == 0) { // The status has lost its turn.
		c.Version = r.upgrade.Spec.Version
	}
	switch {
	case op != nil:
		c.State = conditions.GetState(op.Status.Conditions, op.Status.ObservedGeneration)
		c.State.Message = fmt.Sprintf("to %s, by %s: %s", op.hop(), op.Name, c.State.Message)
		if c.State.Phase == conditions.Stuck && !op.Status.Released { // It could still run, so a retry does not replace it.
			c.State.Message += "; correct the cause, and delete that operation"
		}
	case older(r.at, c.Version):
		c.State.Message = "its next hop from " + r.at + " is about to start"
	default:
		c.State.Phase = conditions.Settled
	}
	return c
}

func (r *route) nextOperation() (op ClusterOperation) {
	u, hop := r.upgrade, r.hops[0]
	op.Namespace, op.Name = u.Namespace, r.freeName()
	op.OwnerReferences = []metav1.OwnerReference{{APIVersion: GroupVersion.String(), Kind: "FleetUpgrade", Name: u.Name, UID: u.UID, Controller: ptr.To(true)}}

	action := *cmp.Or(u.Spec.Action, &clusterops.Step{Playbook: "upgrade-cluster.yml"}).DeepCopy()
	action.Args = append(action.Args, "-e", "kube_version="+hop)
	offered := u.Spec.Offered[slices.IndexFunc(u.Spec.Offered, func(o OfferedVersion) bool { return o.Version == hop })]
	op.Spec.Spec = clusterops.Spec{Cluster: r.Name, Image: offered.Image, Action: action, RunKey: runKeyPrefix + hop, Try: r.turn.Retries}
	op.Spec.Inputs = r.Inputs
	return op
}

// freeName returns the first of the cluster's series of names that is not in use. The hop has no
// part in it, so that an operation which a stale list lacks makes the creation of a second fail.
func (r *route) freeName() string {
	prefix := strings.TrimRight(fmt.Sprintf("%.40s", r.upgrade.Name), ".-")
	for n := 0; ; n++ {
		hash := sha256.Sum256(fmt.Append(nil, []any{r.upgrade.UID, r.Name, n}))
		name := fmt.Sprintf("%s-%x", prefix, hash[:5])
		if !slices.ContainsFunc(r.ops, func(op ClusterOperation) bool { return op.Name == name }) {
			return name
		}
	}
}

func (op *ClusterOperation) hop() string { return strings.TrimPrefix(op.Spec.RunKey, runKeyPrefix) }

// older is false unless both are versions. [clusterops.Hops] refuses those that are not.
func older(a, b string) bool {
	first, errA := version.ParseSemantic(a)
	second, errB := version.ParseSemantic(b)
	return errA == nil && errB == nil && first.LessThan(second)
}
