package staticupgrade

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/names"
)

// Where a worker finds its volumes.
const (
	payloadMount  = "/convoy/payload"
	manifestMount = "/convoy/manifests"
	backupMount   = "/convoy/backups"
)

// stopSeconds is how long a worker that is told to stop has for its way back.
const stopSeconds = 90

// Worker says how to run the program that upgrades one node. It belongs to the
// embedding program, not to a spec, because a worker writes to the node as root.
type Worker struct {
	// Image has a program that carries out a [Task], such as examples/upgrade-worker.
	Image string
	// Command replaces the image's entry point.
	Command []string
	// ServiceAccountName is an account in the static pod's namespace that may get pods.
	ServiceAccountName string
	// ManifestDir is the kubelet's staticPodPath. The default is /etc/kubernetes/manifests.
	ManifestDir string
	// BackupDir is where nodes keep their last good manifests, outside ManifestDir.
	// The default is /var/lib/convoy/static-pods.
	BackupDir string
	// Customize, unless nil, edits each worker pod last: for the host's network, pull
	// secrets, a priority, or to keep a sidecar out. It must keep the name and marks.
	Customize func(*corev1.Pod)
}

func (w Worker) withDefaults() (Worker, error) {
	w.ManifestDir = path.Clean(cmp.Or(w.ManifestDir, "/etc/kubernetes/manifests"))
	w.BackupDir = path.Clean(cmp.Or(w.BackupDir, "/var/lib/convoy/static-pods"))
	switch {
	case w.Image == "":
		return w, errors.New("a staticupgrade.Worker needs an Image")
	case !path.IsAbs(w.ManifestDir) || !path.IsAbs(w.BackupDir):
		return w, fmt.Errorf("a staticupgrade.Worker needs absolute folders, not %q and %q", w.ManifestDir, w.BackupDir)
	case strings.HasPrefix(w.BackupDir+"/", strings.TrimSuffix(w.ManifestDir, "/")+"/"):
		return w, fmt.Errorf("a staticupgrade.Worker needs a BackupDir outside %s, where a kubelet would run the backups", w.ManifestDir)
	}
	return w, nil
}

// WorkerPod returns the pod that upgrades one node, for one [NodeStatus.Attempt].
//
// Its name depends only on the static pod and the node, so the API server itself
// keeps two workers from writing one manifest.
func (t *Target) WorkerPod(w Worker, node, attempt string) (*corev1.Pod, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	w, err := w.withDefaults()
	if err != nil {
		return nil, err
	}
	if problems := validation.IsDNS1123Subdomain(node); len(problems) > 0 {
		return nil, fmt.Errorf("%q is not a node's name: %s", node, problems[0])
	}
	digest := sha256.Sum256(t.manifest)
	task, err := json.Marshal(Task{
		Payload: path.Join(payloadMount, payloadKey), Digest: hex.EncodeToString(digest[:]), Hash: t.hash,
		ManifestDir: manifestMount, Manifest: t.spec.Manifest, BackupDir: backupMount,
		PodNamespace: t.pod.Namespace, PodName: t.pod.Name, Node: node,
		ReadyTimeoutSeconds: t.spec.readyTimeout(), SoakSeconds: t.spec.soak(),
	})
	if err != nil {
		return nil, err
	}
	name := names.Label("upgrade-"+t.pod.Name+"-"+node, canonical.Hash([]string{t.pod.Name, node}), validation.DNS1123LabelMaxLength)
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: t.objectMeta(name, map[string]string{AttemptAnnotation: attempt}),
		Spec: corev1.PodSpec{
			NodeName:                      node,
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			RestartPolicy:                 corev1.RestartPolicyNever,
			ActiveDeadlineSeconds:         new(int64(t.spec.deadline())),
			TerminationGracePeriodSeconds: new(int64(stopSeconds)),
			ServiceAccountName:            w.ServiceAccountName,
			EnableServiceLinks:            new(false),
			Containers: []corev1.Container{{
				Name:            "worker",
				Image:           w.Image,
				Command:         slices.Clone(w.Command),
				Args:            []string{string(task)},
				SecurityContext: leastPrivilege(),
				VolumeMounts: []corev1.VolumeMount{
					{Name: "payload", MountPath: payloadMount, ReadOnly: true},
					{Name: "manifests", MountPath: manifestMount},
					{Name: "backups", MountPath: backupMount},
				},
				TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			}},
			Volumes: []corev1.Volume{
				{Name: "payload", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
					LocalObjectReference: corev1.LocalObjectReference{Name: t.payloadName()},
				}}},
				hostVolume("manifests", w.ManifestDir, corev1.HostPathDirectory),
				hostVolume("backups", w.BackupDir, corev1.HostPathDirectoryOrCreate),
			},
		},
	}
	if w.Customize != nil {
		w.Customize(pod)
	}
	return pod, nil
}

// leastPrivilege is root, who owns the manifests, with none of root's capabilities.
func leastPrivilege() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		RunAsUser:                new(int64(0)),
		AllowPrivilegeEscalation: new(false),
		ReadOnlyRootFilesystem:   new(true),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

func hostVolume(name, dir string, kind corev1.HostPathType) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: dir, Type: &kind}}}
}

// failureOf says why a worker failed: in its own words, if it left any.
func failureOf(worker *corev1.Pod) (reason, message string) {
	reason, message = ReasonWorkerFailed, strings.TrimSpace(worker.Status.Reason+" "+worker.Status.Message)
	if worker.Status.Reason == ReasonDeadlineExceeded {
		reason, message = ReasonDeadlineExceeded, worker.Status.Message
	}
	for _, c := range worker.Status.ContainerStatuses {
		end := c.State.Terminated
		if end == nil {
			continue
		}
		var report Report
		if json.Unmarshal([]byte(end.Message), &report) == nil && slices.Contains([]Outcome{RolledBack, RollbackFailed, Refused}, report.Outcome) {
			return string(report.Outcome), report.Message
		}
		if message == "" && end.ExitCode != 0 {
			message = strings.TrimSpace(fmt.Sprintf("exit code %d (%s) %s", end.ExitCode, end.Reason, end.Message))
		}
	}
	return reason, cmp.Or(message, "the worker failed, and did not say why")
}

// wasKilled reports whether a worker was ended by a signal, or with its node, before it could report.
func wasKilled(worker *corev1.Pod) bool {
	const signalled = 128
	return worker.Status.Phase == corev1.PodFailed && slices.ContainsFunc(worker.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		end := c.State.Terminated
		return end != nil && end.ExitCode > signalled && json.Unmarshal([]byte(end.Message), &Report{}) != nil
	})
}

// waitOf says what keeps a worker from starting, or "".
func waitOf(worker *corev1.Pod) string {
	for _, c := range worker.Status.ContainerStatuses {
		if w := c.State.Waiting; w != nil {
			return strings.TrimSpace(w.Reason + " " + w.Message)
		}
	}
	return ""
}
