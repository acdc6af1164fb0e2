package helm

import (
	"context"
	"fmt"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/kubeconvoy/convoy/schedule"
)

// A job is all that it takes to render a chart that has been fetched. It may be sent
// to a child process, so it is plain data, and has no owner, repository or credentials.
type job struct {
	// Folder says that the chart is in Files, not in Archive.
	Folder  bool
	Files   []*archive.BufferedFile
	Archive []byte
	// VersionRange, if any, must admit the version in Chart.yaml.
	VersionRange string

	ReleaseName, Namespace string
	Values                 values
	Upgrade                bool

	KubeVersion string
	APIVersions []string

	// MaxOutputBytes bounds the files' contents, unless it is 0.
	MaxOutputBytes int
}

// An output is what a job made.
type output struct {
	// Version is the one in Chart.yaml.
	Version string
	Files   []schedule.File
}

func (s *Source) newJob(b bundle, req schedule.RenderRequest) job {
	j := job{
		Folder:      b.files != nil,
		Files:       b.files,
		Archive:     b.archive,
		ReleaseName: req.ReleaseName,
		Namespace:   req.Namespace,
		Values:      req.Values,
		Upgrade:     req.Upgrade,
		KubeVersion: s.KubeVersion,
		APIVersions: s.APIVersions,
	}
	if b.pin.Version == "" { // named by its path, so only Chart.yaml tells
		j.VersionRange = req.Chart.Version
	}
	return j
}

// run parses and renders the chart. Its errors are the chart's fault, unless they
// are a retryError.
func (j job) run(ctx context.Context, answer answerFunc) (output, error) {
	caps, err := capabilities(j.KubeVersion, j.APIVersions)
	if err != nil {
		return output{}, err
	}
	chart, err := j.load()
	if err != nil {
		return output{}, err
	}
	version := chart.Metadata.Version
	if !j.admits(version) {
		return output{}, retryError{fmt.Errorf("the chart's version is %s", version)}
	}
	if err := ctx.Err(); err != nil {
		return output{}, err
	}
	files, err := j.render(chart, caps, answer)
	return output{Version: version, Files: files}, err
}

func (j job) admits(version string) bool {
	if j.VersionRange == "" {
		return true
	}
	want, err := parseRange(j.VersionRange)
	if err != nil {
		return false
	}
	_, err = want.pick([]string{version})
	return err == nil
}

// A retryError is a job's failure that does not prove the chart broken.
type retryError struct{ error }

func (e retryError) Unwrap() error { return e.error }
