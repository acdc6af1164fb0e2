package rollout

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/internal/apply"
)

// reports are by cluster name.
type reports map[string]*report

// A report is what was seen in one cluster, and what is to be done there.
type report struct {
	// err is why the cluster could not be judged. Only the next three are set with it.
	err error
	// decision is the highest that an object there was written under.
	decision int64
	// live says that no cache was read, and partlyUnreadable that some kind could not be.
	live, partlyUnreadable bool

	// runs is worked out only while there is no stable revision to tell by.
	runs running
	// revision is that of the workload that runs.
	revision string
	// size and ordinalStart are the workload's, if it runs and has them.
	size, ordinalStart *int32
	// serving counts the available pods that no write so far is about to remove.
	serving int32
	// empty says that the cluster has nothing that runs replicas.
	empty bool
	// job is the run of a Job, as it should now be stored.
	job *JobRun
	// workloads has those that the row lists.
	workloads map[workloadKey]workloadReport
	// hasUpdate says that the cluster was judged by the attempt's manifests, and
	// awaitedOrder is the lowest order that is not available, if there is one.
	hasUpdate    bool
	awaitedOrder *int32
	installed    installed
	// hookResults are news of hooks, to be stored.
	hookResults []hookResult
	// hookNote tells of a hook that is not done, and that nothing waits for.
	hookNote string
	// unjudged has the kinds of the companions whose health is unknown.
	unjudged []string
	// These are Secrets, as "namespace/name". Unchanged ones have the spec's data under
	// the stable revision, and updated ones got theirs from an attempt that has left.
	unchangedSecrets, updatedSecrets, missingSecrets []string
	// pruningAwaits names an unwanted object that is slow to go. No pod needs it gone, so
	// it is no trouble.
	pruningAwaits string
	// drifts are those that are left in place.
	drifts []apply.Drift
	// move is the engine's plan for the workload, with the companions' health added.
	move      Plan
	shortfall shortfall
	// collections are those that have, or are about to have, objects.
	collections []Collection
	// writes are to be made in order.
	writes []write
	// written says that they were tried.
	written bool
}

// A workloadReport is the part of a report that is about one of several workloads.
type workloadReport struct {
	runs               running
	size               *int32
	job                *JobRun
	updated, available int32
}

// installed tells an install from an upgrade.
type installed int

const (
	installedUnknown installed = iota
	// installedNothing clusters have at most hooks, and what was made for those.
	installedNothing
	installedSomething
)

// running is how what a cluster runs compares to the update.
type running int

const (
	runsUnknown running = iota
	runsNothing
	runsUpdate
	runsOther
)

func (r *report) answered() bool { return r.err == nil }

func (r *report) healthy() bool {
	return r.answered() && r.move.Held && r.move.Health.State == workload.Healthy
}

// A write is one call that would change a cluster.
type write struct {
	verb verb
	// role is the object's. The write is left out if one in a role that it needs has failed.
	role, needs role
	// want is the manifest to apply, or to adopt an object for.
	want *unstructured.Unstructured
	// seen is the object as read, or nil. The call is refused if it has changed since.
	seen *unstructured.Unstructured
	// fields are those to patch.
	fields map[string]any
	// mustBeNamespaced asks the cluster first whether want's kind has namespaces.
	mustBeNamespaced bool
	// awaitPods has a deleted object stay until its pods are gone.
	awaitPods bool
	// These say what to do if an immutable field differs: replace the object, or for a
	// StatefulSet apply all else.
	mayReplace, keepFixedFields bool
}

type verb int

const (
	applyObject verb = iota
	patchObject
	deleteObject
	adoptObject
	// orphanObject takes our marks off, and leaves the object running.
	orphanObject
)

// A role is what an object is to the workload. Roles combine as bits.
type role int

const (
	// prerequisite companions are applied before the workload, and deleted after it.
	prerequisite role = 1 << iota
	workloadObject
	routingObject
	// follower companions are applied after the workload.
	follower
	// hookObject is what is written for a hook. Nothing else needs it.
	hookObject
)
