//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
	"github.com/kubeconvoy/convoy/schedule/release"
)

// releaseScenario is a scenario with a Release in place of the Application, and a
// chart repository. Clusters have no namespace, so its own are named after its
// namespace, and so are their region and the operator's contexts.
//
// A Release's status still explains the Clusters of other scenarios, and is
// written when they change.
type releaseScenario struct {
	*scenario
	charts *repository
}

func newReleaseScenario(t *testing.T, flags ...string) *releaseScenario {
	t.Helper()
	namespace, charts := newNamespace(), startRepository(t)
	contexts := map[string]*rest.Config{}
	for _, m := range members {
		contexts[namespace+"-"+m.String()] = credentials[m]
	}
	file := writeKubeconfig(t, contexts)
	return &releaseScenario{startScenario(t, namespace, append(flags, "--members="+file, "--chart-repository="+charts.URL)...), charts}
}

func (s *releaseScenario) region() string { return s.key.Namespace }

func (s *releaseScenario) clusterName(m member) string { return s.key.Namespace + "-" + m.String() }

// addCluster offers a member in the scenario's region.
func (s *releaseScenario) addCluster(m member, spec schedule.ClusterSpec) {
	s.t.Helper()
	c := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: s.clusterName(m), Labels: m.labels()}}
	spec.Region = s.region()
	c.Spec.ClusterSpec = spec
	must(s.t, hub.Create(s.t.Context(), c))
	s.t.Cleanup(func() { must(s.t, client.IgnoreNotFound(hub.Delete(context.WithoutCancel(s.t.Context()), c))) })
}

func (s *releaseScenario) removeCluster(m member) {
	s.t.Helper()
	must(s.t, hub.Delete(s.t.Context(), &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: s.clusterName(m)}}))
}

// newRelease returns a Release of the repository's chart, for so many of the scenario's clusters.
func (s *releaseScenario) newRelease(version string, clusters int32) *v1alpha1.Release {
	rel := &v1alpha1.Release{ObjectMeta: s.meta()}
	rel.Spec.Chart = schedule.Chart{Repository: s.charts.URL, Name: "web", Version: version}
	rel.Spec.Placement.Regions = []schedule.Region{{Name: s.region(), Clusters: &clusters}}
	return rel
}

func (s *releaseScenario) stored() *v1alpha1.Release {
	s.t.Helper()
	var rel v1alpha1.Release
	must(s.t, hub.Get(s.t.Context(), s.key, &rel))
	s.lastStatus = rel.Status.Rollout
	return &rel
}

func (s *releaseScenario) editRelease(change func(*v1alpha1.Release)) {
	s.t.Helper()
	rel := s.stored()
	patch := client.MergeFrom(rel.DeepCopy())
	change(rel)
	must(s.t, hub.Patch(s.t.Context(), rel, patch))
}

// awaitRelease waits until the summary gives a reason, and the status matches.
func (s *releaseScenario) awaitRelease(reason string, matches func(release.Status) bool) {
	s.t.Helper()
	s.eventually(reason, func() error {
		rel := s.stored()
		if state := conditions.GetState(rel.Status.Conditions, rel.Generation); state.Reason != reason || (matches != nil && !matches(rel.Status)) {
			return fmt.Errorf("the state is %+v, and the installation target %+v", state, rel.Status.Schedule.Installation)
		}
		return nil
	})
}

// awaitReadyIn waits until the Release is Ready in exactly these members, sorted by name.
func (s *releaseScenario) awaitReadyIn(in ...member) {
	s.t.Helper()
	var want []string
	for _, m := range in {
		want = append(want, s.clusterName(m))
	}
	s.awaitRelease("AllReady", func(status release.Status) bool {
		return slices.Equal(want, status.Schedule.Installation.Clusters)
	})
}

func (s *releaseScenario) awaitApproval(step int32) {
	s.t.Helper()
	s.awaitRelease(rollout.ReasonAwaitingApproval, func(status release.Status) bool { return status.Rollout.Attempt.Step == step })
}

func (s *releaseScenario) approveStep() {
	s.t.Helper()
	s.editRelease(func(rel *v1alpha1.Release) {
		metav1.SetMetaDataAnnotation(&rel.ObjectMeta, rollout.ApproveAnnotation, rel.Status.Rollout.Attempt.Approval)
	})
}

// repository serves versions of the chart "web" on loopback.
type repository struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	files    map[string][]byte
	requests int
}

func startRepository(t *testing.T) *repository {
	r := &repository{t: t, files: map[string][]byte{"/index.yaml": []byte("apiVersion: v1\nentries:\n  web:\n")}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests++
		if data, ok := r.files[req.URL.Path]; ok {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, req)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *repository) served() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// chartTemplate never renders the same twice, in the pods or in the Secret.
const chartTemplate = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: web}
      annotations:
        nonce: {{ randAlphaNum 16 | quote }}
    spec:
      containers:
        - name: web
          image: {{ .Values.image | quote }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  password: {{ randAlphaNum 16 | quote }}
`

// publish adds a version of the chart that runs an image.
func (r *repository) publish(version, image string) {
	r.t.Helper()
	r.publishTemplate(version, image, chartTemplate)
}

func (r *repository) publishTemplate(version, image, template string) {
	r.t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	must(r.t, files.AddFS(fstest.MapFS{
		"web/Chart.yaml":         {Data: []byte("apiVersion: v2\nname: web\nversion: " + version)},
		"web/values.yaml":        {Data: []byte("image: " + image)},
		"web/templates/web.yaml": {Data: []byte(template)},
	}))
	must(r.t, errors.Join(files.Close(), zipped.Close()))

	r.mu.Lock()
	defer r.mu.Unlock()
	name := "web-" + version + ".tgz"
	r.files["/"+name] = archive.Bytes()
	r.files["/index.yaml"] = fmt.Appendf(r.files["/index.yaml"],
		"    - {apiVersion: v2, name: web, version: %s, digest: \"%x\", urls: [%s]}\n", version, sha256.Sum256(archive.Bytes()), name)
}
