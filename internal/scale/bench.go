package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
)

const (
	progressInterval = 10 * time.Second
	// replicas are a cluster's, and the fewest with which a step of half makes a canary in each.
	replicas = 2
)

const deployment = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": %[1]q}, "spec": {
	"selector": {"matchLabels": {"app": %[1]q}},
	"template": {"metadata": {"labels": {"app": %[1]q}}, "spec": {"containers": [{"name": "web", "image": %[2]q}]}}}}`

// A bench is the fleet and its operator. Applications go by their number.
type bench struct {
	fleet        *fleet
	operator     *operator
	applications int
}

// application returns one with a Deployment in every member, which is released in two steps.
func (b *bench) application(i int, image string) *v1alpha1.Application {
	app := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprintf("web-%03d", i)}}
	app.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Application"))
	app.Spec.Workload.Raw = fmt.Appendf(nil, deployment, app.Name, image)
	app.Spec.Steps = []rollout.Step{{Replicas: intstr.FromString("50%")}, {Replicas: intstr.FromString("100%")}}
	for _, name := range b.fleet.members {
		app.Spec.Clusters = append(app.Spec.Clusters, v1alpha1.ApplicationCluster{Name: name, Replicas: replicas})
	}
	return app
}

func (b *bench) apply(ctx context.Context, app *v1alpha1.Application) error {
	data, err := json.Marshal(app)
	if err != nil {
		return err
	}
	var obj unstructured.Unstructured
	if err := obj.UnmarshalJSON(data); err != nil {
		return err
	}
	return b.fleet.hub.Apply(ctx, &obj, backend.ApplyOptions{FieldManager: "scale"})
}

// applyFrom applies all Applications but those before the given one.
func (b *bench) applyFrom(ctx context.Context, first int, image string) error {
	for i := first; i < b.applications; i++ {
		if err := b.apply(ctx, b.application(i, image)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) get(ctx context.Context, i int) (*v1alpha1.Application, error) {
	var obj unstructured.Unstructured
	obj.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Application"))
	key := types.NamespacedName{Namespace: "default", Name: fmt.Sprintf("web-%03d", i)}
	if err := b.fleet.hub.Get(ctx, key, &obj, backend.GetOptions{}); err != nil {
		return nil, err
	}
	app := &v1alpha1.Application{}
	return app, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, app)
}

// await calls check until that has nothing left to wait for, and shows what it says meanwhile.
func (b *bench) await(ctx context.Context, check func() (waitingFor string, err error)) error {
	start := time.Now()
	for shown := start; ctx.Err() == nil; {
		began := time.Now()
		waitingFor, err := check()
		if err != nil || waitingFor == "" {
			return err
		}
		if err := b.operator.process.Err(); err != nil {
			return err
		}
		if time.Since(shown) > progressInterval {
			shown = time.Now()
			fmt.Fprintf(os.Stderr, "  %v: %s; %d requests so far\n", time.Since(start).Round(time.Second), waitingFor, b.fleet.reads.Load()+b.fleet.writes.Load())
		}
		// Looking must not take the operator's processor.
		time.Sleep(min(time.Second, 20*time.Millisecond+10*time.Since(began)))
	}
	return ctx.Err()
}

// awaitOne returns an Application once the operator has seen its spec, and done is true of it.
func (b *bench) awaitOne(ctx context.Context, i int, done func(*v1alpha1.Application) bool) (app *v1alpha1.Application, err error) {
	err = b.await(ctx, func() (string, error) {
		app, err = b.get(ctx, i)
		if err != nil || hasSeenSpec(app) && done(app) {
			return "", err
		}
		return describe(app), nil
	})
	return app, err
}

// awaitAll waits until every Application is ready, and the operator has nothing to do.
func (b *bench) awaitAll(ctx context.Context) error {
	next := 0
	return b.await(ctx, func() (string, error) {
		for ; next < b.applications; next++ {
			app, err := b.get(ctx, next)
			if err != nil {
				return "", err
			}
			if !hasSeenSpec(app) || !isReady(app) {
				return describe(app), nil
			}
		}
		made, pending, err := b.operator.passes(ctx)
		if err != nil || made < b.applications || pending > 0 {
			return fmt.Sprintf("all are ready; %d passes were made, and %d are pending", made, pending), nil //nolint:nilerr // An operator that has just started has no metrics.
		}
		return "", nil
	})
}
