package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/rollout"
)

const pollInterval = time.Second

// A target is the resource that the command line names.
type target struct {
	config           *rest.Config
	client           dynamic.ResourceInterface
	name, statusPath string
}

// A reading is the target as it was read once.
type reading struct {
	rollout.Status
	// state is the whole resource's, which may have more parts than its rollout.
	state conditions.State
}

func (o options) connect() (*target, error) {
	kind, name, found := strings.Cut(o.resource, "/")
	if !found {
		return nil, fmt.Errorf("%q is not TYPE/NAME", o.resource)
	}
	config, err := o.config.ClientConfig()
	if err != nil {
		return nil, err
	}
	namespace, _, err := o.config.Namespace()
	if err != nil {
		return nil, err
	}
	mapping, err := findKind(config, kind)
	if err != nil {
		return nil, fmt.Errorf("finding the type %q: %w", kind, err)
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespace = ""
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &target{config: config, client: client.Resource(mapping.Resource).Namespace(namespace), name: name, statusPath: o.statusPath}, nil
}

// findKind takes what kubectl does: a plural, a singular or a short name, with or without a group.
func findKind(config *rest.Config, kind string) (*meta.RESTMapping, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	cached := memory.NewMemCacheClient(client)
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(cached), cached, nil)
	gvk, err := mapper.KindFor(schema.ParseGroupResource(kind).WithVersion(""))
	if err != nil {
		return nil, err
	}
	return mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
}

func (t *target) read(ctx context.Context) (r reading, err error) {
	obj, err := t.client.Get(ctx, t.name, metav1.GetOptions{})
	if err != nil {
		return r, err
	}
	whole, _, _ := unstructured.NestedMap(obj.Object, "status")
	part, found := whole["rollout"].(map[string]any)
	if t.statusPath != "" {
		part, found, _ = unstructured.NestedMap(obj.Object, strings.Split(strings.TrimPrefix(t.statusPath, "."), ".")...)
		if !found && whole != nil {
			return r, fmt.Errorf("%s %s has nothing at %s", obj.GetKind(), t.name, t.statusPath)
		}
	} else if !found {
		part = whole
	}

	var summary struct {
		Conditions []metav1.Condition `json:"conditions"`
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(part, &r.Status) != nil || runtime.DefaultUnstructuredConverter.FromUnstructured(whole, &summary) != nil {
		return r, fmt.Errorf("the status of %s %s is not a rollout's; see --status-path", obj.GetKind(), t.name)
	}
	if len(summary.Conditions) == 0 {
		summary.Conditions = r.Conditions
	}
	r.state = conditions.GetState(summary.Conditions, obj.GetGeneration())
	// An annotation raises no generation, so the conditions from before a retry look current.
	if r.Attempt != nil && rollout.CommandsFrom(obj.GetAnnotations()).Retry == r.Attempt.ID {
		r.state = conditions.State{Phase: conditions.Working, Reason: rollout.ReasonProgressing, Message: "the retry has not been observed yet"}
	}
	return r, nil
}

func (r reading) exitCode() int {
	switch r.state.Phase {
	case conditions.Settled:
		return 0
	case conditions.Stuck:
		return exitStalled
	}
	return exitWorking
}

// watch prints each new status, until there is nothing more to wait for.
func (t *target) watch(ctx context.Context, r reading, timeout time.Duration, out io.Writer) (code int, err error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	for shown := ""; ; {
		if text := r.describe(); text != shown {
			shown = text
			fmt.Fprintln(out, text)
		}
		if r.exitCode() != exitWorking {
			return r.exitCode(), nil
		}
		select {
		case <-ctx.Done():
			return exitWorking, nil
		case <-time.After(pollInterval):
		}
		// A pipeline should outlast a hub that is away for a moment.
		switch next, err := t.read(ctx); {
		case err == nil:
			r = next
		case ctx.Err() == nil && !backend.IsUnreachable(err):
			return 0, err
		}
	}
}
