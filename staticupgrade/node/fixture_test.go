package node_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/staticupgrade"
	"github.com/kubeconvoy/convoy/staticupgrade/node"
)

const (
	// original is the hash of the manifest that a machine starts with: none.
	original = ""
	// startUp is how long a healthy pod takes to become Ready.
	startUp = 5 * time.Second
	timeout = 120 * time.Second
	soak    = 30 * time.Second
)

var errDown = errors.New("connection refused")

func manifest(hash string) string {
	text := "apiVersion: v1\nkind: Pod\nmetadata:\n  name: etcd\n  namespace: kube-system\n"
	if hash != original {
		text += "  annotations: {kubeconvoy.dev/static-pod-hash: " + hash + "}\n"
	}
	return text + "spec: {containers: [{name: etcd, image: etcd}]}\n"
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// A behaviour edits the mirror of a pod that started age ago and is otherwise healthy,
// or fails the read of it.
type behaviour func(pod *corev1.Pod, age time.Duration) error

func crashing(pod *corev1.Pod, _ time.Duration) error {
	pod.Status.Conditions[0].Status = corev1.ConditionFalse
	pod.Status.ContainerStatuses[0] = corev1.ContainerStatus{Name: "etcd", State: corev1.ContainerState{
		Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"},
	}}
	return nil
}

func unreachable(*corev1.Pod, time.Duration) error { return errDown }

func absent(pod *corev1.Pod, _ time.Duration) error {
	return apierrors.NewNotFound(corev1.Resource("pods"), pod.Name)
}

func between(from, to time.Duration, b behaviour) behaviour {
	return func(pod *corev1.Pod, age time.Duration) error {
		if age < from || age >= to {
			return nil
		}
		return b(pod, age)
	}
}

// A machine is a node's folders, and an API server that mirrors the manifest there.
type machine struct {
	backend.ClusterClient
	t    *testing.T
	root string
	// pods has, by hash, those that are not healthy.
	pods map[string]behaviour
	// before, unless nil, may fail each change to the disk.
	before func(op, name string) error

	// mu orders the reads of two workers. So does their lock file, but the race
	// detector cannot see that.
	mu      sync.Mutex
	running string
	started time.Time
}

// onMachine runs a test on a fake clock.
func onMachine(t *testing.T, test func(t *testing.T, m *machine)) {
	synctest.Test(t, func(t *testing.T) {
		m := &machine{t: t, root: t.TempDir(), pods: map[string]behaviour{}, started: time.Now().Add(-time.Hour)}
		m.write("manifests/etcd.yaml", manifest(original))
		m.must(os.Chmod(m.path("manifests/etcd.yaml"), 0o664))
		test(t, m)
	})
}

func (m *machine) Get(_ context.Context, key types.NamespacedName, into backend.Object, opts backend.GetOptions) error {
	if key.String() != "kube-system/etcd-node1" || !opts.Live {
		m.t.Errorf("got %s with %+v, want a live read of the mirror pod", key, opts)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if hash := m.live(); hash != m.running {
		m.running, m.started = hash, time.Now()
	}
	pod, age := into.(*corev1.Pod), time.Since(m.started)
	*pod = *mirrorPod(m.running)
	if age < startUp {
		pod.Status.Conditions[0].Status = corev1.ConditionFalse
	}
	if behave := m.pods[m.running]; behave != nil {
		return behave(pod, age)
	}
	return nil
}

func mirrorPod(hash string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "x", staticupgrade.HashAnnotation: hash}},
		Status: corev1.PodStatus{
			Phase:             corev1.PodRunning,
			Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{{Name: "etcd", Ready: true}},
		},
	}
}

// live returns the hash of the manifest, and fails the test unless it is whole.
func (m *machine) live() string {
	m.t.Helper()
	data, err := os.ReadFile(m.path("manifests/etcd.yaml"))
	m.must(err)
	for _, hash := range []string{original, "h1", "h2", "h3"} {
		if string(data) == manifest(hash) {
			return hash
		}
	}
	m.t.Fatalf("the manifest is not whole: %q", data)
	return ""
}

func (m *machine) task(hash string) staticupgrade.Task {
	m.write("payload", manifest(hash))
	return staticupgrade.Task{
		Payload: m.path("payload"), Digest: digest(manifest(hash)), Hash: hash,
		ManifestDir: m.path("manifests"), Manifest: "etcd.yaml", BackupDir: m.path("backups"),
		PodNamespace: "kube-system", PodName: "etcd", Node: "node1",
		ReadyTimeoutSeconds: int32(timeout.Seconds()), SoakSeconds: int32(soak.Seconds()),
	}
}

func (m *machine) run(ctx context.Context, task staticupgrade.Task) staticupgrade.Report {
	u := &node.Upgrader{Cluster: m}
	if m.before != nil {
		node.Intercept(u, m.before)
	}
	return u.Run(ctx, task)
}

func (m *machine) upgrade(hash string) staticupgrade.Report {
	return m.run(m.t.Context(), m.task(hash))
}

// abandon leaves what a worker leaves that is killed while it waits for its pod.
func (m *machine) abandon(hash string) {
	m.before = func(string, string) error {
		if m.running == hash {
			return errKilled
		}
		return nil
	}
	m.upgrade(hash)
	m.before = nil
}

func (m *machine) wantReport(got staticupgrade.Report, outcome staticupgrade.Outcome, message string) {
	m.t.Helper()
	if got.Outcome != outcome || !strings.Contains(got.Message, message) || (got.Message == "") != (outcome == staticupgrade.Upgraded) {
		m.t.Errorf("got %+v, want %s with %q", got, outcome, message)
	}
}

// wantOnly checks that the folder has that manifest, with its mode, and nothing else.
func (m *machine) wantOnly(hash string) {
	m.t.Helper()
	m.wantFiles("manifests", map[string]string{"etcd.yaml": "-rw-rw-r-- " + manifest(hash)})
}

func (m *machine) wantBackup(hash string) {
	m.t.Helper()
	m.wantFiles("backups", map[string]string{"v1/etcd.yaml/good": "-rw------- " + manifest(hash)})
}

func (m *machine) wantFiles(dir string, want map[string]string) {
	m.t.Helper()
	if diff := cmp.Diff(want, m.files(dir)); diff != "" {
		m.t.Errorf("%s (-want +got):\n%s", dir, diff)
	}
}

// files returns the mode and content of each file below dir.
func (m *machine) files(dir string) map[string]string {
	files, tree := map[string]string{}, os.DirFS(m.path(dir))
	m.must(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		m.must(err)
		data, err := fs.ReadFile(tree, name)
		files[name] = fmt.Sprintf("%v %s", info.Mode(), data)
		return err
	}))
	return files
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, text string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}
