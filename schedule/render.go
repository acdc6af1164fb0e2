package schedule

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/names"
)

const (
	// maxReleaseName is Helm's limit.
	maxReleaseName = 53
	// minRenderTimeout allows for an index, a download and the rendering.
	minRenderTimeout = 2 * time.Minute
)

// install returns the installation target for the spec's chart, but for its clusters.
// It asks the source only if no output is stored: a template may use the time or random
// numbers, and a new output on every pass would be a rollout without end.
func (s *Scheduler) install(ctx context.Context, st *store, req Request) (InstallationTarget, *output, error) {
	values, err := decodeValues(req.Spec.Values)
	if err != nil {
		return InstallationTarget{}, nil, err
	}
	in := installation{Request: req, store: st, values: values}

	var pin Pin
	var out *output
	was := req.Status.Installation
	if was.Chart == req.Spec.Chart && was.Secret != "" {
		pin = was.Pin
		out, err = in.stored(ctx, pin)
	}
	if out == nil && err == nil {
		out, pin, err = s.renderAndStore(ctx, in, pin)
	}
	if err != nil {
		return InstallationTarget{}, nil, err
	}

	whole := req.WholeChart && out.whole()
	workload, err := mainWorkload(req.Spec, out.read(whole).Objects, whole)
	if err != nil {
		return InstallationTarget{}, nil, err
	}
	return InstallationTarget{Chart: req.Spec.Chart, Pin: pin, Secret: out.secret.GetName(), Digest: out.digest, Workload: workload, WholeChart: whole}, out, nil
}

// An installation is a request, with what it takes to find its output.
type installation struct {
	Request
	store  *store
	values map[string]any
}

// outputName depends on neither Upgrade nor the lookups' answers. Both change once an
// output is scheduled, which would then be rendered again.
func (in installation) outputName(mark string, pin Pin, whole bool) string {
	chart := in.Spec.Chart
	inputs := []any{mark, chart.Repository, chart.Name, releaseName(in.application()), in.store.namespace, in.values}
	if whole {
		inputs = append(inputs, "whole")
	}
	hash := canonical.Hash([]string{canonical.Hash(inputs), pin.Version, pin.Digest})
	return names.Join(in.Owner.Name, hash, validation.DNS1123SubdomainMaxLength)
}

// stored returns the output for the pin and the values, or nil. One from before a change
// of the owner's ID, or of WholeChart, still holds: a new one might have other passwords.
func (in installation) stored(ctx context.Context, pin Pin) (*output, error) {
	var candidates []string
	for _, mark := range in.Owner.LabelValues() {
		candidates = append(candidates, in.outputName(mark, pin, in.WholeChart), in.outputName(mark, pin, !in.WholeChart))
	}
	if i := slices.Index(candidates, in.Status.Installation.Secret); i > 0 {
		candidates[0], candidates[i] = candidates[i], candidates[0]
	}
	for _, name := range candidates {
		out, err := in.get(ctx, name)
		if err != nil {
			return nil, err
		}
		if out != nil && in.canUse(out) {
			return out, nil
		}
	}
	return nil, nil
}

// get reads live, unless the output is the one in use and nothing will be written to it.
func (in installation) get(ctx context.Context, name string) (*output, error) {
	if was := in.Status.Installation; name == was.Secret {
		if out := in.store.getCommitted(ctx, was); out != nil {
			return out, nil
		}
	}
	return in.store.getOrDiscard(ctx, name)
}

// canUse is false for an output that is not whole, and would have to be: it has
// several workloads, of which the spec no longer names one.
func (in installation) canUse(out *output) bool {
	if out.whole() || !in.WholeChart {
		return true
	}
	_, err := findWorkload(in.Spec.Chart, out.objects, in.Spec.Workload)
	return err == nil
}

func (s *Scheduler) renderAndStore(ctx context.Context, in installation, pin Pin) (*output, Pin, error) {
	r := RenderRequest{Owner: in.Owner, Chart: in.Spec.Chart, Pin: pin, ReleaseName: releaseName(in.application()), Namespace: in.store.namespace}
	lookup := &chartLookup{program: s.Lookup, namespace: in.store.namespace}
	if in.WholeChart {
		last, err := in.store.lastScheduled(ctx, in.Status.Installation)
		if err != nil {
			return nil, Pin{}, err
		}
		lookup.remember(last)
		r.Lookup = lookup
		r.Upgrade = last != nil || in.Status.Installation.Secret != ""
	}
	rendered, err := s.render(ctx, r, in.values)
	if err != nil {
		return nil, Pin{}, err
	}
	if rendered.Pin != pin || in.Status.Installation.Chart != in.Spec.Chart {
		// Only now is it known which version the spec means.
		if out, err := in.stored(ctx, rendered.Pin); out != nil || err != nil {
			return out, rendered.Pin, err
		}
	}

	objects, err := readRendered(rendered.Files, in.WholeChart)
	if err != nil {
		return nil, Pin{}, &BrokenChartError{Chart: r.Chart, Err: err}
	}
	if in.WholeChart {
		objects = withoutDuplicates(objects, r.Namespace)
		objects = append(objects, lookup.leftInPlace(objects)...)
	}
	packed, err := pack(objects, in.WholeChart)
	if err != nil {
		return nil, Pin{}, &BrokenChartError{Chart: r.Chart, Err: err}
	}
	if _, err := mainWorkload(in.Spec, split(objects, in.WholeChart).Objects, in.WholeChart); err != nil {
		return nil, Pin{}, err // Before anything is stored.
	}
	out, err := in.store.add(ctx, in.outputName(in.Owner.LabelValue(), rendered.Pin, in.WholeChart), packed)
	return out, rendered.Pin, err
}

// render calls the source, and returns only errors that are typed and show no value.
func (s *Scheduler) render(ctx context.Context, r RenderRequest, values map[string]any) (Rendered, error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.Options.WithDefaults().Timeout, minRenderTimeout))
	defer cancel()
	r.Values = runtime.DeepCopyJSON(values) // The source may change them.
	rendered, err := s.Charts.Render(ctx, r)
	if _, typed := errors.AsType[Error](err); err != nil && !typed {
		err = &ChartFetchFailureError{Chart: r.Chart, Err: err}
	}
	if broken, ok := errors.AsType[*BrokenChartError](err); ok && broken.Err != nil {
		err = &BrokenChartError{Chart: r.Chart, Err: redact(broken.Err, values)}
	}
	return rendered, err
}

// releaseName returns the application's name, or if Helm would refuse that, one
// made from it.
func releaseName(application string) string {
	if len(application) <= maxReleaseName && len(validation.IsDNS1123Label(application)) == 0 {
		return application
	}
	return names.Label(application, canonical.Hash(application), maxReleaseName)
}
