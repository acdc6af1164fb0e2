package clusterops_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeconvoy/convoy/clusterops"
	"github.com/kubeconvoy/convoy/internal/fuzzing"
)

func FuzzSplitArgs(f *testing.F) {
	for _, seed := range []string{"", `'' ""`, "-e a=1\n-v \\\n-b\t", `-e "{a: ['\$b\c']}"`, "$(a) `b` * ~ #c", `'a`, `a\`, "a\x00", "\xff é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		words, err := clusterops.SplitArgs(s)
		if !strings.ContainsAny(s, "'\"\\\x00") {
			fields := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n", r) })
			if err != nil || !slices.Equal(words, fields) {
				t.Errorf("got %q, %v; want %q", words, err, fields)
			}
		}
		if err != nil {
			return
		}
		if more, err := clusterops.SplitArgs(s + " last"); err != nil || !slices.Equal(more, append(words, "last")) {
			t.Errorf("%q, but with one more word %q, %v", words, more, err)
		}
		var quoted string
		for _, word := range words {
			quoted += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		if again, err := clusterops.SplitArgs(quoted); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q, but quoted and split again %q, %v", words, again, err)
		}
	})
}

var specSeeds = []string{`
spec:
  cluster: prod
  image: example.com/kubespray:v2
  preHooks: [{shell: "echo 'a'"}, {playbookFrom: {configMap: books, key: pre.yml}}]
  action: {playbook: reset.yml, args: [-e, a b], extraArgs: "-e 'c=$d' -v"}
  postHooks: [{shellFrom: {secret: scripts, namespace: ops, key: post.sh}}]
inputs: {inventory: {configMap: hosts}, variables: {secret: vars, key: all.yml}, sshKey: {secret: ssh}}`, `
spec:
  cluster: prod
  image: tools
  preHooks: [{shell: "true"}]
  action: {command: kubeadm, args: [upgrade]}
  resources: {limits: {cpu: "1"}, requests: {memory: 1Gi}}
  serviceAccountName: ops
  deadlineSeconds: 60
  retries: 1
  inputTimeoutSeconds: 10
  refuseIfBusy: true
  runKey: once`, `
spec:
  cluster: prod
  image: tools
  action: {command: kubeadm}
  runKey: once
  try: 1
  after: [earlier]
  window: {timeZone: Europe/Paris, weekly: [{days: [Wed, Thu], start: "22:00", end: "06:00"}], freezes: [{from: "2025-02-01", to: "2025-02-02T12:00"}]}`,
}

func FuzzSpec(f *testing.F) {
	type input struct {
		Spec   clusterops.Spec   `json:"spec"`
		Inputs clusterops.Inputs `json:"inputs"`
	}
	runners := []clusterops.Runner{
		clusterops.Kubespray{}, clusterops.Kubespray{AllowShell: true, AllowCustomPlaybooks: true},
		clusterops.CommandRunner{}, clusterops.CommandRunner{AllowShell: true},
	}
	fuzzing.Run(f, specSeeds, func(t *testing.T, in *input) {
		if errs := append(in.Spec.Validate(nil), in.Inputs.Validate(nil)...); len(errs) > 0 {
			t.Log(errs)
			return
		}
		for _, runner := range runners {
			req := clusterops.RunRequest{Spec: in.Spec, Inputs: in.Inputs, Secret: "op"}
			if run, err := runner.Build(req); !fuzzing.Refused(t, err) {
				checkMounts(t, req, run)
			}
		}
	})
}

// checkMounts fails if the pod mounts a file that its Secret will lack, or two at one path.
func checkMounts(t *testing.T, req clusterops.RunRequest, run clusterops.Run) {
	t.Helper()
	inSecret := map[string]bool{
		clusterops.InventoryFile: req.Inputs.Inventory != nil,
		clusterops.VariablesFile: req.Inputs.Variables != nil,
		clusterops.SSHKeyFile:    req.Inputs.SSHKey != nil,
	}
	index := 0
	for _, step := range req.Spec.Steps() {
		inSecret[clusterops.StepFile(index)] = step.PlaybookFrom != nil || step.ShellFrom != nil
		index++
	}
	paths := sets.New[string]()
	for _, mount := range run.Pod.Spec.Containers[0].VolumeMounts {
		if _, built := run.Files[mount.SubPath]; built == inSecret[mount.SubPath] || paths.Has(mount.MountPath) {
			t.Errorf("%s needs one source, and the path %s to itself", mount.SubPath, mount.MountPath)
		}
		paths.Insert(mount.MountPath)
	}
}
