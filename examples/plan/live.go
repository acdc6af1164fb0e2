package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// live is the operator's hub and members. It is only read, and asked for dry runs.
type live struct {
	hub   backend.ClusterClient
	fleet *clientgo.Fleet
}

// connect returns nil if neither file is given.
func connect(hubFile, membersFile string) (*live, error) {
	if hubFile == "" && membersFile == "" {
		return nil, nil
	}
	if hubFile == "" || membersFile == "" {
		return nil, errors.New("a diff needs both --kubeconfig and --members")
	}
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: hubFile}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("reading --kubeconfig: %w", err)
	}
	members, err := clientgo.Kubeconfig(membersFile)
	if err != nil {
		return nil, fmt.Errorf("reading --members: %w", err)
	}
	hub, err := clientgo.New(config, clientgo.Options{})
	return &live{hub: hub, fleet: &clientgo.Fleet{Source: members}}, err
}

// stored reads the hub's copy of an object, if there is one, and returns the owner to act as.
func (l *live) stored(ctx context.Context, planned, into backend.Object) (backend.Owner, error) {
	owner := ownerOf(planned)
	into.GetObjectKind().SetGroupVersionKind(planned.GetObjectKind().GroupVersionKind())
	err := l.hub.Get(ctx, types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}, into, backend.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return owner, fmt.Errorf("reading it on the hub: %w", err)
	}
	owner.UID = cmp.Or(into.GetUID(), owner.UID)
	return owner, nil
}

func (l *live) diff(ctx context.Context, req rollout.Request) ([]rollout.Difference, error) {
	return (&rollout.Reconciler{Hub: l.hub, Fleet: l.fleet, Gates: gates()}).Diff(ctx, req)
}

func (l *live) diffApplication(ctx context.Context, app *v1alpha1.Application) ([]rollout.Difference, error) {
	var stored v1alpha1.Application
	owner, err := l.stored(ctx, app, &stored)
	if err != nil {
		return nil, err
	}
	stored.Spec = app.Spec
	return l.diff(ctx, stored.RolloutRequest(owner))
}

// diffRelease schedules on a hub in memory, which gets copies of the release's stored
// outputs. So the chart keeps its generated passwords, as it would under the operator.
func (p *planner) diffRelease(ctx context.Context, rel *v1alpha1.Release) ([]rollout.Difference, error) {
	var stored v1alpha1.Release
	owner, err := p.live.stored(ctx, rel, &stored)
	if err != nil {
		return nil, err
	}
	var outputs corev1.SecretList
	ours := labels.Set{backend.OwnerLabel: owner.LabelValue()}.AsSelector()
	if err := p.live.hub.List(ctx, &outputs, backend.ListOptions{Namespace: owner.Namespace, Labels: ours}); err != nil {
		return nil, fmt.Errorf("reading its chart's output on the hub: %w", err)
	}
	hub := newWorld(ctx, owner).Hub()
	for _, secret := range outputs.Items {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name, Labels: secret.Labels, Annotations: secret.Annotations}
		if err := hub.Create(ctx, &secret, backend.CreateOptions{}); err != nil {
			return nil, err
		}
	}

	stored.Spec = rel.Spec
	req, scheduler := stored.Request(owner, p.clusters), &schedule.Scheduler{Hub: hub, Charts: p.charts}
	scheduled, err := scheduler.Schedule(ctx, req.ScheduleRequest())
	if err != nil {
		return nil, err
	}
	req.Status.Schedule = scheduled.Status
	output, err := scheduler.Load(ctx, owner, scheduled.Status.Installation)
	if err != nil {
		return nil, err
	}
	request, err := req.RolloutRequest(output)
	if err != nil {
		return nil, err
	}
	return p.live.diff(ctx, request)
}

// addDiff is for a plan that is otherwise in order.
func (p *planner) addDiff(ctx context.Context, d *document, out *plan) {
	if p.live == nil || d.err() != nil || out.Unschedulable != "" {
		return
	}
	var err error
	switch obj := d.object.(type) {
	case *v1alpha1.Application:
		out.Diff, err = p.live.diffApplication(ctx, obj)
	case *v1alpha1.Release:
		out.Diff, err = p.diffRelease(ctx, obj)
	}
	d.failWith("spec", err)
}

func writeDiff(out *bytes.Buffer, groups []rollout.Difference) {
	for _, g := range groups {
		fmt.Fprintf(out, "\n  In %s, ", strings.Join(g.Clusters, ", "))
		switch {
		case g.Error != "":
			fmt.Fprintf(out, "the difference is unknown: %s\n", g.Error)
		case len(g.Objects) == 0:
			out.WriteString("nothing changes.\n")
		default:
			fmt.Fprintf(out, "%d pods restart:\n", g.Restarts)
		}
		for _, obj := range g.Objects {
			fmt.Fprintf(out, "  %s %s %s\n", obj.Action, obj.Kind, obj.Name)
			for _, f := range obj.Fields {
				fmt.Fprintf(out, "    %s: %s -> %s\n", f.Path, cmp.Or(f.From, "(none)"), cmp.Or(f.To, "(none)"))
			}
			if obj.Refusal != "" {
				fmt.Fprintf(out, "    refused: %s\n", obj.Refusal)
			}
		}
	}
}
