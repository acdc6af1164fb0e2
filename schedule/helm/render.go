package helm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/kubeconvoy/convoy/schedule"
)

// render returns the chart's CRDs, then its templates' output by name.
func (j job) render(chart *chartv2.Chart, caps *common.Capabilities, answer answerFunc) ([]schedule.File, error) {
	if err := checkInstallable(chart, caps); err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependencies(chart, common.Values(j.Values)); err != nil {
		return nil, fmt.Errorf("subcharts: %w", err)
	}
	const skipSchema = true // Helm would follow a schema's references to files and URLs
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(chart, j.Values, j.release(), caps, skipSchema)
	if err != nil {
		return nil, err
	}
	values, err := scope.Table("Values")
	if err != nil {
		return nil, err
	}
	if err := validateValues(chart, values); err != nil {
		return nil, err
	}
	// An Engine that is not made by New has no cluster and no DNS.
	renderer := engine.Engine{CustomTemplateFuncs: answer.templateFuncs()}
	texts, err := renderer.Render(chart, scope) //nolint:staticcheck // Helm 4.1 has no RenderWithContext, whose context only a cluster would use.
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(texts, func(name, text string) bool {
		return strings.HasSuffix(path.Base(name), "NOTES.txt") || strings.TrimSpace(text) == ""
	})
	if j.MaxOutputBytes > 0 && outputSize(chart, texts) > j.MaxOutputBytes {
		return nil, fmt.Errorf("the output is larger than %d MiB", j.MaxOutputBytes>>20)
	}

	var files []schedule.File
	for _, crd := range chart.CRDObjects() {
		files = append(files, schedule.File{Name: filepath.ToSlash(crd.Filename), Data: crd.File.Data})
	}
	// Helm loads subcharts in no particular order.
	slices.SortFunc(files, func(a, b schedule.File) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, schedule.File{Name: name, Data: tidy(texts[name])})
	}
	return files, nil
}

func outputSize(chart *chartv2.Chart, texts map[string]string) int {
	size := 0
	for _, crd := range chart.CRDObjects() {
		size += len(crd.File.Data)
	}
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// release gives every upgrade revision 2, since a request does not count them.
func (j job) release() common.ReleaseOptions {
	if j.Upgrade {
		return common.ReleaseOptions{Name: j.ReleaseName, Namespace: j.Namespace, Revision: 2, IsUpgrade: true}
	}
	return common.ReleaseOptions{Name: j.ReleaseName, Namespace: j.Namespace, Revision: 1, IsInstall: true}
}

var separator = regexp.MustCompile(`(?m)^---`)

// tidy forgives what Helm forgives in a template's output: an object that starts
// on the line of its separator, or whose first line is indented.
func tidy(output string) []byte {
	documents := separator.Split(output, -1)
	for i, document := range documents {
		documents[i] = strings.TrimLeft(document, " \t\r\n")
	}
	if documents[0] == "" {
		documents = documents[1:]
	}
	return []byte(strings.Join(documents, "---\n"))
}

// checkInstallable refuses what "helm install" refuses.
func checkInstallable(chart *chartv2.Chart, caps *common.Capabilities) error {
	meta := chart.Metadata
	if meta.APIVersion != chartv2.APIVersionV1 && meta.APIVersion != chartv2.APIVersionV2 {
		return fmt.Errorf("chart API version %q is not supported", meta.APIVersion)
	}
	if meta.Type == "library" {
		return errors.New("a library chart cannot be installed")
	}
	if meta.KubeVersion != "" && !chartutil.IsCompatibleRange(meta.KubeVersion, caps.KubeVersion.String()) {
		return fmt.Errorf("it needs Kubernetes %s, and is rendered for %s", meta.KubeVersion, caps.KubeVersion.Version)
	}
	for _, dep := range meta.Dependencies {
		if !slices.ContainsFunc(chart.Dependencies(), func(sub *chartv2.Chart) bool { return sub.Name() == dep.Name }) {
			return fmt.Errorf("dependency %q is missing from charts/", dep.Name)
		}
	}
	return nil
}
