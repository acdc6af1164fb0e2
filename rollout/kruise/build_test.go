package kruise_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/kruisetest"
	"github.com/kubeconvoy/convoy/rollout/kruise"
)

// described returns a valid Rollout after edit.
func described(edit func(*kruise.Rollout)) kruise.Rollout {
	r := kruise.Rollout{
		Namespace: "shop", Name: "web", Steps: steps("2"),
		Workload: kruise.WorkloadRef{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
	}
	edit(&r)
	return r
}

func steps(sizes ...string) []kruise.Step {
	list := make([]kruise.Step, len(sizes))
	for i, size := range sizes {
		list[i].Replicas = intstr.Parse(size)
	}
	return list
}

var builds = map[string]struct {
	edit     func(*kruise.Rollout)
	strategy string
}{
	"partition": {
		func(r *kruise.Rollout) {
			r.Paused, r.Steps = true, steps("2", "100%")
			r.Steps[0].PauseSeconds = ptr.To[int32](0)
		},
		`{paused: true, canary: {steps: [{replicas: 2, pause: {duration: 0}}, {replicas: 100%, pause: {}}]}}`,
	},
	"partition with Istio": {
		func(r *kruise.Rollout) {
			r.Routing = &kruise.Routing{Service: "s", VirtualService: "v", DestinationRule: "d"}
			r.Steps[0].Weight = ptr.To[int32](5)
		},
		`canary: {steps: [{replicas: 2, traffic: 5%, pause: {}}], trafficRoutings: [{service: s, customNetworkRefs: [
		   {apiVersion: networking.istio.io/v1alpha3, kind: VirtualService, name: v},
		   {apiVersion: networking.istio.io/v1alpha3, kind: DestinationRule, name: d}]}]}`,
	},
	"canary with an Ingress": {
		func(r *kruise.Rollout) {
			r.Style, r.Routing = kruise.Canary, &kruise.Routing{Service: "s", Ingress: "i", IngressType: "higress", GracePeriodSeconds: 9}
			r.Steps[0].Headers = map[string]string{"b": "two", "a": "one"}
		},
		`canary: {enableExtraWorkloadForCanary: true,
		   steps: [{replicas: 2, pause: {}, matches: [{headers: [{type: Exact, name: a, value: one}, {type: Exact, name: b, value: two}]}]}],
		   trafficRoutings: [{service: s, gracePeriodSeconds: 9, ingress: {name: i, classType: higress}}]}`,
	},
	"blue-green with a Gateway": {
		func(r *kruise.Rollout) {
			r.Style, r.Routing, r.Steps = kruise.BlueGreen, &kruise.Routing{Service: "s", HTTPRoute: "h"}, steps("100%")
			r.Steps[0].Weight = ptr.To[int32](0)
		},
		`blueGreen: {steps: [{replicas: 100%, traffic: 0%, pause: {}}], trafficRoutings: [{service: s, gateway: {httpRouteName: h}}]}`,
	},
}

func TestBuild(t *testing.T) {
	for name, tc := range builds {
		t.Run(name, func(t *testing.T) {
			obj, err := kruise.Build(described(tc.edit))
			must(t, err)
			var want map[string]any
			must(t, utilyaml.Unmarshal([]byte(strings.ReplaceAll(tc.strategy, "\t", "")), &want))
			got, _, err := unstructured.NestedFieldCopy(obj.Object, "spec", "strategy")
			must(t, err)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("strategy (-want +got):\n%s", diff)
			}
		})
	}
}

func TestBuiltObjectsFitTheCRD(t *testing.T) {
	path := os.Getenv("CONVOY_KRUISE_CRD")
	if path == "" {
		t.Skip("CONVOY_KRUISE_CRD does not name a file with Kruise's Rollout CRD")
	}
	data, err := os.ReadFile(path)
	must(t, err)
	type version struct {
		Name   string
		Schema struct{ OpenAPIV3Schema *spec.Schema }
	}
	var crd struct{ Spec struct{ Versions []version } }
	must(t, yaml.Unmarshal(data, &crd))
	i := slices.IndexFunc(crd.Spec.Versions, func(v version) bool { return v.Name == kruisetest.RolloutKind.Version })
	if i < 0 {
		t.Fatalf("%s has no version %s", path, kruisetest.RolloutKind.Version)
	}
	schema := crd.Spec.Versions[i].Schema.OpenAPIV3Schema
	check := func(obj map[string]any) error {
		return errors.Join(validate.AgainstSchema(schema, obj, strfmt.Default), unknownFields("spec", obj["spec"], schema.Properties["spec"]))
	}

	for name, tc := range builds {
		obj, err := kruise.Build(described(tc.edit))
		must(t, err)
		if err := check(obj.Object); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, key := range []string{"disabled", "unheardOf"} {
			wrong := obj.DeepCopy()
			wrong.Object["spec"].(map[string]any)[key] = "text"
			if check(wrong.Object) == nil {
				t.Errorf("%s: the check lets spec.%s be text", name, key)
			}
		}
	}
}

// unknownFields names what a server would prune from v.
func unknownFields(path string, v any, schema spec.Schema) (err error) {
	switch v := v.(type) {
	case map[string]any:
		for key, child := range v {
			if property, ok := schema.Properties[key]; ok {
				err = errors.Join(err, unknownFields(path+"."+key, child, property))
			} else {
				err = errors.Join(err, fmt.Errorf("unknown field %s.%s", path, key))
			}
		}
	case []any:
		for _, item := range v {
			err = errors.Join(err, unknownFields(path+"[]", item, *schema.Items.Schema))
		}
	}
	return err
}

func TestBuildRefuses(t *testing.T) {
	type r = kruise.Rollout
	routed := func(step kruise.Step) func(*r) {
		return func(r *r) { r.Routing, r.Steps = &kruise.Routing{Service: "s", Ingress: "i"}, []kruise.Step{step} }
	}
	routing := func(routing kruise.Routing) func(*r) { return func(r *r) { r.Routing = &routing } }
	one := intstr.FromInt32(1)
	for name, tc := range map[string]struct {
		edit func(*r)
		path string
	}{
		"no name":                    {func(r *r) { r.Name = "" }, "name"},
		"no namespace":               {func(r *r) { r.Namespace = "" }, "namespace"},
		"no workload name":           {func(r *r) { r.Workload.Name = "" }, "workload.name"},
		"a Job":                      {func(r *r) { r.Workload.Kind = "Job" }, "workload.kind"},
		"a blue-green StatefulSet":   {func(r *r) { r.Style, r.Workload.Kind = kruise.BlueGreen, "StatefulSet" }, "workload.kind"},
		"a canary StatefulSet":       {func(r *r) { r.Style, r.Workload.Kind = kruise.Canary, "StatefulSet" }, "workload.kind"},
		"an unknown style":           {func(r *r) { r.Style = "ABTest" }, "style"},
		"no steps":                   {func(r *r) { r.Steps = nil }, "steps"},
		"51 steps":                   {func(r *r) { r.Steps = slices.Repeat(r.Steps, 51) }, "steps"},
		"0 pods":                     {func(r *r) { r.Steps = steps("0") }, "steps[0].replicas"},
		"101%":                       {func(r *r) { r.Steps = steps("101%") }, "steps[0].replicas"},
		"no number":                  {func(r *r) { r.Steps = steps("half") }, "steps[0].replicas"},
		"fewer pods":                 {func(r *r) { r.Steps = steps("3", "2") }, "steps[1].replicas"},
		"a count after a percent":    {func(r *r) { r.Steps = steps("20%", "5") }, "steps[1].replicas"},
		"a negative pause":           {func(r *r) { r.Steps[0].PauseSeconds = ptr.To[int32](-1) }, "steps[0].pauseSeconds"},
		"a weight with no routing":   {func(r *r) { r.Steps[0].Weight = ptr.To[int32](5) }, "steps[0]"},
		"a weight of 0":              {routed(kruise.Step{Replicas: one, Weight: ptr.To[int32](0)}), "steps[0].weight"},
		"a weight of 101":            {routed(kruise.Step{Replicas: one, Weight: ptr.To[int32](101)}), "steps[0].weight"},
		"routing to most pods":       {routed(kruise.Step{Replicas: intstr.Parse("51%"), Weight: ptr.To[int32](5)}), "steps[0].replicas"},
		"a bad header name":          {routed(kruise.Step{Replicas: one, Headers: map[string]string{"a b": "c"}}), "steps[0].headers[a b]"},
		"an empty header":            {routed(kruise.Step{Replicas: one, Headers: map[string]string{"a": ""}}), "steps[0].headers[a]"},
		"no Service":                 {routing(kruise.Routing{Ingress: "i"}), "routing.service"},
		"no provider":                {routing(kruise.Routing{Service: "s"}), "routing"},
		"a type with no Ingress":     {routing(kruise.Routing{Service: "s", IngressType: "mse"}), "routing.ingress"},
		"a rule with no Istio route": {routing(kruise.Routing{Service: "s", DestinationRule: "d"}), "routing.virtualService"},
		"a negative grace period":    {routing(kruise.Routing{Service: "s", Ingress: "i", GracePeriodSeconds: -1}), "routing.gracePeriodSeconds"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := kruise.Build(described(tc.edit))
			wantInvalid(t, err, tc.path)
		})
	}
}

func wantInvalid(t *testing.T, err error, path string) {
	t.Helper()
	var invalid *backend.InvalidError
	if !errors.As(err, &invalid) || len(invalid.Errors) != 1 || invalid.Errors[0].Field != path {
		t.Errorf("got %v, want one error at %s", err, path)
	}
}
