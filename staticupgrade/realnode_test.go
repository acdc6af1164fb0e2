//go:build node

package staticupgrade_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
	"github.com/kubeconvoy/convoy/staticupgrade"
	"github.com/kubeconvoy/convoy/staticupgrade/node"
)

const (
	// realWorkerArg, as its first argument, turns the test binary into a worker.
	realWorkerArg = "upgrade-worker"
	realManifest  = "convoy-real-node.yaml"
	realImage1    = "localhost/busybox:1"
	realImage2    = "localhost/busybox:2"
	realServe     = "trap exit TERM; sleep 100000 & wait"
	realCrash     = "exit 3"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == realWorkerArg {
		if err := realWork(os.Args[len(os.Args)-1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// realWork does what examples/upgrade-worker does.
func realWork(arg string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	var task staticupgrade.Task
	if err := json.Unmarshal([]byte(arg), &task); err != nil {
		return err
	}
	cfg, err := rest.InClusterConfig()
	if err != nil {
		return err
	}
	var upgrader node.Upgrader
	if upgrader.Cluster, err = clientgo.New(cfg, clientgo.Options{}); err != nil {
		return err
	}
	report := upgrader.Run(ctx, task)
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	if err := os.WriteFile(corev1.TerminationMessagePathDefault, data, 0o644); err != nil {
		return err
	}
	if report.Outcome != staticupgrade.Upgraded {
		return fmt.Errorf("%s: %s", report.Outcome, report.Message)
	}
	return nil
}

// TestRealNode runs on the only node of a throwaway cluster. Each step starts where
// the one before it ended. See docs/staticupgrade-worker.md.
func TestRealNode(t *testing.T) {
	b := realSetUp(t)
	step := func(name string, run func(t *testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
	original := realPod(b.req.Owner.Namespace, realImage1, realServe)
	realMust(t, os.WriteFile(b.manifestPath, original, 0o640))

	step("a matching pod with no hash is not restarted", func(t *testing.T) {
		before := b.awaitMirror(t, realImage1, "")
		b.ship(t, realImage1, realServe)
		b.reconcileUntil(t, "the set is updated", realUpdated)
		if after := b.awaitMirror(t, realImage1, ""); after.UID != before.UID || len(b.req.Status.Nodes) > 0 {
			t.Errorf("mirror pod %s became %s, with rows %+v", before.UID, after.UID, b.req.Status.Nodes)
		}
		realWantFile(t, b.manifestPath, original)
	})

	var good *staticupgrade.Target
	step("a worker upgrades the pod", func(t *testing.T) {
		good = b.ship(t, realImage2, realServe)
		b.reconcileUntil(t, "the set is updated", realUpdated)
		b.awaitMirror(t, realImage2, good.Hash())
		b.wantOnly(t, good.Manifest())
		realWantFile(t, b.backupPath, original)
	})

	step("a crashing pod is rolled back", func(t *testing.T) {
		b.ship(t, realImage1, realCrash)
		b.reconcileUntil(t, "the node has failed", realFailed)
		if row := b.req.Status.Nodes[0]; row.Reason != string(staticupgrade.RolledBack) || !strings.Contains(row.Message, "the new pod") {
			t.Errorf("the row is %+v, want a rollback and its cause", row)
		}
		if pod := b.mirror(t); !realRuns(pod, realImage2, good.Hash()) {
			t.Errorf("the old pod is not Ready when the worker says so: %+v", pod)
		}
		b.wantOnly(t, good.Manifest())
		realWantFile(t, b.backupPath, good.Manifest())
	})

	step("going back clears the failure", func(t *testing.T) {
		before := b.mirror(t)
		b.ship(t, realImage2, realServe)
		b.reconcileUntil(t, "the set is updated", realUpdated)
		if after := b.mirror(t); after.UID != before.UID {
			t.Error("the pod was restarted")
		}
	})

	step("a worker that is killed is followed by one that restores", func(t *testing.T) {
		bad := b.ship(t, realImage1, realCrash)
		b.reconcileUntil(t, "the bad pod is installed", func(staticupgrade.Status) bool {
			return b.mirror(t).Annotations[staticupgrade.HashAnnotation] == bad.Hash()
		})
		realKillWorker(t, bad.Hash())
		b.reconcileUntil(t, "the node has failed", realFailed)
		if row := b.req.Status.Nodes[0]; row.Reason != string(staticupgrade.RolledBack) || row.Restarts != 1 {
			t.Errorf("the row is %+v, want a rollback by a second worker", row)
		}
		b.wantOnly(t, good.Manifest())
		b.ship(t, realImage2, realServe)
		b.reconcileUntil(t, "the set is updated", realUpdated)
	})

	step("a worker that is deleted rolls back", func(t *testing.T) {
		b.req.Spec.SoakSeconds = new(int32(600))
		next := b.ship(t, realImage1, realServe)
		b.reconcileUntil(t, "the new pod soaks", func(staticupgrade.Status) bool { return realRuns(b.mirror(t), realImage1, next.Hash()) })
		realAwait(t, "the set is finalized", func() bool {
			res, err := b.reconciler.Finalize(t.Context(), b.req)
			realMust(t, err)
			return res.Done
		})
		b.wantOnly(t, good.Manifest())
		b.awaitMirror(t, realImage2, good.Hash())
	})
}

// realKillWorker sends SIGKILL to the worker whose task has that hash, which only this test's can.
func realKillWorker(t *testing.T, hash string) {
	files, err := filepath.Glob("/proc/[0-9]*/cmdline")
	realMust(t, err)
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.HasPrefix(string(data), "/worker\x00"+realWorkerArg) && strings.Contains(string(data), hash) {
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			realMust(t, err)
			realMust(t, syscall.Kill(pid, syscall.SIGKILL))
			return
		}
	}
	t.Fatal("no worker is running")
}

// realPod is a manifest as a person would write it, with many defaults left out.
func realPod(namespace, image, script string) []byte {
	return fmt.Appendf(nil, `# Not written by Convoy.
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: %s
  labels: {app: web}
  annotations: {example.com/note: hello}
spec:
  hostNetwork: true
  tolerations: [{key: edge, operator: Exists, effect: NoSchedule}]
  volumes: [{name: scratch, emptyDir: {}}]
  containers:
  - name: web
    image: %s
    imagePullPolicy: Never
    command: [sh, -c, %q]
    env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
    resources: {limits: {memory: 64Mi}}
    volumeMounts: [{name: scratch, mountPath: /scratch}]
    readinessProbe: {exec: {command: ["true"]}, periodSeconds: 2, timeoutSeconds: 5}
`, namespace, image, script)
}

// A realBed is a node, and a controller that keeps its owner in memory.
type realBed struct {
	reconciler               staticupgrade.Reconciler
	req                      staticupgrade.Request
	node                     string
	manifestPath, backupPath string
}

func realSetUp(t *testing.T) *realBed {
	kubeconfig, dir := os.Getenv("KUBECONFIG"), os.Getenv("STATIC_POD_DIR")
	if kubeconfig == "" || dir == "" {
		t.Skip("needs KUBECONFIG and STATIC_POD_DIR")
	}
	cfg, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	realMust(t, err)
	cluster, err := clientgo.New(cfg, clientgo.Options{})
	realMust(t, err)
	var nodes corev1.NodeList
	realMust(t, cluster.List(t.Context(), &nodes, backend.ListOptions{}))
	if len(nodes.Items) != 1 {
		t.Fatalf("the cluster has %d nodes, want only this one", len(nodes.Items))
	}

	namespace, worker := realNamespace(t, cluster), realWorker(t, cfg.Host, dir)
	b := &realBed{
		reconciler: staticupgrade.Reconciler{Cluster: cluster, Worker: worker},
		req: staticupgrade.Request{
			Owner: backend.Owner{APIVersion: "example.com/v1", Kind: "StaticPodSet", Namespace: namespace, Name: "web", UID: types.UID(namespace)},
			Spec:  staticupgrade.Spec{Manifest: realManifest, ReadyTimeoutSeconds: 60, SoakSeconds: new(int32(5))},
		},
		node:         nodes.Items[0].Name,
		manifestPath: filepath.Join(dir, realManifest),
		backupPath:   filepath.Join(worker.BackupDir, "v1", realManifest, "good"),
	}
	t.Cleanup(func() { realMust(t, os.Remove(b.manifestPath)) })
	return b
}

// realNamespace makes a namespace, with an account "worker" that may only get pods.
func realNamespace(t *testing.T, cluster backend.ClusterClient) string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "real-node-"}}
	realMust(t, cluster.Create(t.Context(), namespace, backend.CreateOptions{}))
	t.Cleanup(func() {
		realMust(t, cluster.Delete(context.WithoutCancel(t.Context()), namespace, backend.DeleteOptions{}))
	})
	name := metav1.ObjectMeta{Namespace: namespace.Name, Name: "worker"}
	for _, obj := range []backend.Object{
		&corev1.ServiceAccount{ObjectMeta: name},
		&rbacv1.Role{ObjectMeta: name, Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get"}}}},
		&rbacv1.RoleBinding{
			ObjectMeta: name,
			RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: name.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: name.Namespace, Name: name.Name}},
		},
	} {
		realMust(t, cluster.Create(t.Context(), obj, backend.CreateOptions{}))
	}
	return namespace.Name
}

// realWorker mounts the test binary, or the program that CONVOY_WORKER names, into an
// image that the node has. It needs no pod network, and no service proxy.
func realWorker(t *testing.T, host, manifestDir string) staticupgrade.Worker {
	server, err := url.Parse(host)
	realMust(t, err)
	program := os.Getenv("CONVOY_WORKER")
	if program == "" {
		program, err = os.Executable()
		realMust(t, err)
	}
	return staticupgrade.Worker{
		Image: realImage1, Command: []string{"/worker", realWorkerArg}, ServiceAccountName: "worker",
		ManifestDir: manifestDir, BackupDir: filepath.Join(t.TempDir(), "backups"),
		Customize: func(pod *corev1.Pod) {
			spec := &pod.Spec
			spec.HostNetwork = true
			spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "program", VolumeSource: corev1.VolumeSource{
				HostPath: &corev1.HostPathVolumeSource{Path: program, Type: new(corev1.HostPathFile)},
			}})
			c := &spec.Containers[0]
			c.ImagePullPolicy = corev1.PullNever
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "program", MountPath: "/worker", ReadOnly: true})
			c.Env = append(c.Env,
				corev1.EnvVar{Name: "KUBERNETES_SERVICE_HOST", Value: server.Hostname()},
				corev1.EnvVar{Name: "KUBERNETES_SERVICE_PORT", Value: server.Port()})
		},
	}
}

// ship changes the template.
func (b *realBed) ship(t *testing.T, image, script string) *staticupgrade.Target {
	template, err := yaml.YAMLToJSON(realPod(b.req.Owner.Namespace, image, script))
	realMust(t, err)
	b.req.Spec.Template = runtime.RawExtension{Raw: template}
	b.req.Owner.Generation++
	target, err := staticupgrade.NewTarget(b.req.Owner, b.req.Spec)
	realMust(t, err)
	return target
}

func (b *realBed) reconcileUntil(t *testing.T, what string, done func(staticupgrade.Status) bool) {
	t.Helper()
	var last string
	realAwait(t, what, func() bool {
		res, err := b.reconciler.Reconcile(t.Context(), b.req)
		realMust(t, err)
		b.req.Status = res.Status
		now := fmt.Sprintf("%d of %d updated and ready", res.Status.UpdatedReadyNodes, res.Status.TotalNodes)
		for _, row := range res.Status.Nodes {
			now += fmt.Sprintf("; %s is %s (%s): %s", row.Name, row.Phase, row.Reason, row.Message)
		}
		if now != last {
			last = now
			t.Log(now)
		}
		if realFailed(res.Status) && !done(res.Status) {
			t.Fatalf("the node failed before %s", what)
		}
		return done(res.Status)
	})
}

func realUpdated(s staticupgrade.Status) bool {
	return meta.IsStatusConditionTrue(s.Conditions, staticupgrade.Updated) && s.UpdatedReadyNodes == 1 && len(s.Nodes) == 0
}

func realFailed(s staticupgrade.Status) bool {
	return len(s.Nodes) == 1 && s.Nodes[0].Phase == staticupgrade.Failed
}

// mirror returns an empty pod if there is none.
func (b *realBed) mirror(t *testing.T) *corev1.Pod {
	pod, key := &corev1.Pod{}, types.NamespacedName{Namespace: b.req.Owner.Namespace, Name: "web-" + b.node}
	if err := b.reconciler.Cluster.Get(t.Context(), key, pod, backend.GetOptions{}); !apierrors.IsNotFound(err) {
		realMust(t, err)
	}
	return pod
}

func (b *realBed) awaitMirror(t *testing.T, image, hash string) (pod *corev1.Pod) {
	t.Helper()
	realAwait(t, "the mirror pod is Ready with "+image, func() bool {
		pod = b.mirror(t)
		return realRuns(pod, image, hash)
	})
	return pod
}

func realRuns(pod *corev1.Pod, image, hash string) bool {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
			return pod.Spec.Containers[0].Image == image && pod.Annotations[staticupgrade.HashAnnotation] == hash
		}
	}
	return false
}

// wantOnly checks the manifest and its mode, and that nothing was left beside it.
func (b *realBed) wantOnly(t *testing.T, manifest []byte) {
	t.Helper()
	realWantFile(t, b.manifestPath, manifest)
	info, err := os.Stat(b.manifestPath)
	realMust(t, err)
	files, err := filepath.Glob(filepath.Join(filepath.Dir(b.manifestPath), "*"+realManifest+"*"))
	realMust(t, err)
	if len(files) != 1 || info.Mode() != 0o640 {
		t.Errorf("the folder has %q, and the manifest's mode is %v", files, info.Mode())
	}
}

func realWantFile(t *testing.T, path string, want []byte) {
	t.Helper()
	got, err := os.ReadFile(path)
	realMust(t, err)
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func realAwait(t *testing.T, what string, done func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 500*time.Millisecond, 3*time.Minute, true,
		func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		t.Fatalf("waiting until %s: %v", what, err)
	}
}

func realMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
