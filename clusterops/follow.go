package clusterops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
)

// follow starts the Job whose UID is stored, and reports on it until it ends.
func (p *pass) follow(ctx context.Context) error {
	s := &p.status
	live, job, err := p.job(ctx)
	if err != nil {
		return err
	}
	if live == nil || job.UID != s.JobUID {
		p.end(Failed, ReasonJobLost, fmt.Sprintf("Job %s was deleted, and how far it got is not known", s.JobName))
		return nil
	}
	s.StartTime, s.Digest = cmp.Or(s.StartTime, job.Status.StartTime), cmp.Or(s.Digest, job.Annotations[DigestAnnotation])

	started := job.Annotations[StartedAnnotation] != ""
	switch end := ending(job); {
	case end != nil && end.Type == batchv1.JobComplete:
		s.EndTime = cmp.Or(job.Status.CompletionTime, &end.LastTransitionTime)
		p.end(Succeeded, ReasonComplete, "Job "+job.Name+" completed")
	case end != nil:
		if s.FailedStep, err = p.failedStep(ctx); err != nil {
			return err
		}
		s.EndTime = &end.LastTransitionTime
		p.end(Failed, cmp.Or(end.Reason, string(Failed)), strings.TrimSuffix(fmt.Sprintf("Job %s failed at %s", job.Name, s.FailedStep), " at ")+": "+end.Message)
	case p.req.Commands.Cancel:
		p.end(Failed, ReasonCancelled, "cancelled on request")
	case job.DeletionTimestamp != nil:
		p.end(Failed, ReasonJobLost, fmt.Sprintf("Job %s is being deleted", job.Name))
	case started && job.Spec.Suspend != nil && *job.Spec.Suspend:
		p.end(Failed, ReasonJobSuspended, fmt.Sprintf("Job %s was suspended, and resuming it would run it again", job.Name))
	default:
		return p.run(ctx, live, started)
	}
	return nil
}

// run makes sure of the claim, and then starts the Job if that has not been done.
func (p *pass) run(ctx context.Context, job *unstructured.Unstructured, started bool) error {
	me := p.entry()
	me.JobUID, me.JobNamespace, me.JobName, me.RunKey = job.GetUID(), job.GetNamespace(), job.GetName(), apply.Annotation(job, RunKeyAnnotation)
	q, err := p.updateQueue(ctx, func(q *queue) {
		// With no holder, someone has deleted the queue, and it is put back.
		if q.ended(me) == nil && (q.Holder == nil || q.holds(me.ID) && q.Holder.JobUID == "") {
			q.Holder = &me
		}
	})
	if err != nil {
		return err
	}
	p.set(Running, ReasonRunning, "Job "+job.GetName()+" is running")
	if started {
		return p.explainWait(ctx)
	}
	if !q.holds(me.ID) || q.Holder.JobUID != me.JobUID {
		p.end(Failed, ReasonClusterBusy, "it lost the claim on cluster "+p.status.Cluster+" before its Job started")
		return nil
	}
	if other, err := p.stillRunning(ctx); other != "" || err != nil {
		p.status.Message = "its Job waits for " + other + " of another operation on the cluster"
		p.poll()
		return err
	}
	if me.RunKey != "" {
		first, err := update(ctx, p.records, me.RunKey, func(r *run) {
			if !r.bars(p.req.Spec.Try) {
				*r = run{Owner: me.Owner, JobUID: me.JobUID, Digest: p.status.Digest, Try: p.req.Spec.Try}
			}
		})
		if err != nil {
			return err
		}
		if first.JobUID != me.JobUID {
			p.alreadyRan(first, p.status.Digest)
			return nil
		}
	}
	return p.hub.Patch(ctx, job, map[string]any{
		"metadata": map[string]any{"annotations": map[string]any{StartedAnnotation: "true"}},
		"spec":     map[string]any{"suspend": false},
	})
}

// stillRunning names a Job or pod of another operation on the cluster that has not
// ended, or returns "". There is none unless the queue was deleted, edited or
// restored; but two at once is too bad to rest on one object.
func (p *pass) stillRunning(ctx context.Context) (string, error) {
	opts := backend.ListOptions{Labels: labels.Set{QueueLabel: queueName(p.status.Cluster)}.AsSelector(), Live: true}
	var jobs batchv1.JobList
	var pods corev1.PodList
	if err := cmp.Or(p.hub.ListInto(ctx, &jobs, jobKind, opts), p.hub.ListInto(ctx, &pods, podKind, opts)); err != nil {
		return "", err
	}
	for i, job := range jobs.Items {
		if job.Annotations[StartedAnnotation] != "" && job.UID != p.status.JobUID && ending(&jobs.Items[i]) == nil {
			return "Job " + job.Namespace + "/" + job.Name, nil
		}
	}
	for i, pod := range pods.Items {
		if !p.req.Owner.Owns(&pods.Items[i]) && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
			return "pod " + pod.Namespace + "/" + pod.Name, nil
		}
	}
	return "", nil
}

// explainWait says why the Job's pod is not running yet, such as ImagePullBackOff.
func (p *pass) explainWait(ctx context.Context) error {
	pods, err := p.pods(ctx)
	for _, pod := range pods {
		for _, c := range pod.Status.ContainerStatuses {
			if c.State.Waiting != nil {
				p.status.Message = fmt.Sprintf("pod %s is waiting: %s", pod.Name, c.State.Waiting.Reason)
			}
		}
	}
	return err
}

func (p *pass) pods(ctx context.Context) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := p.hub.ListInto(ctx, &list, podKind, backend.ListOptions{Namespace: p.namespace, Labels: p.hub.Labels().AsSelector(), Live: true})
	return list.Items, err
}

// job reads the operation's Job in both forms, or returns nil if it has none.
// Someone else's of that name is none.
func (p *pass) job(ctx context.Context) (*unstructured.Unstructured, *batchv1.Job, error) {
	live, err := p.own(ctx, jobKind)
	if _, foreign := errors.AsType[*backend.NotOwnedError](err); foreign {
		err = nil
	}
	if live == nil {
		return nil, nil, err
	}
	job := &batchv1.Job{}
	return live, job, runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, job)
}

// ending returns the condition that ends a Job, or nil. FailureTarget and
// SuccessCriteriaMet do not: its pods may still run.
func ending(job *batchv1.Job) *batchv1.JobCondition {
	for i, c := range job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

// failedStep returns the step that the newest pod named as it ended. Any other
// message is the program's output, and stays out of the status.
func (p *pass) failedStep(ctx context.Context) (step string, err error) {
	pods, err := p.pods(ctx)
	var newest *corev1.Pod
	for i := range pods {
		pod := &pods[i]
		for _, c := range pod.Status.ContainerStatuses {
			if end := c.State.Terminated; end != nil && stepName.MatchString(end.Message) && (newest == nil || !pod.CreationTimestamp.Before(&newest.CreationTimestamp)) {
				newest, step = pod, strings.TrimSpace(end.Message)
			}
		}
	}
	return step, err
}

var stepName = regexp.MustCompile(`^(action|(pre|post)Hooks\[\d{1,2}\])\n?$`)
