//go:build unix

package clusterops_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/clusterops"
)

// realShell runs scripts in a folder of its own.
type realShell struct {
	ctx  context.Context
	argv []string
	dir  string
}

// inEachShell runs test in every shell that is installed.
func inEachShell(t *testing.T, test func(*testing.T, realShell)) {
	for _, argv := range [][]string{{"sh"}, {"bash"}, {"busybox", "sh"}} {
		t.Run(argv[0], func(t *testing.T) {
			if _, err := exec.LookPath(argv[0]); err != nil {
				t.Skip(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			test(t, realShell{ctx: ctx, argv: argv, dir: t.TempDir()})
		})
	}
}

func (s realShell) log() string { return filepath.Join(s.dir, "it's the log") }

// command gives the shell the script on standard input, where a step could eat it.
func (s realShell) command(t rapid.TB, processes ...clusterops.Process) *exec.Cmd {
	t.Helper()
	text, err := clusterops.Script{Processes: processes, TerminationLog: s.log()}.Build()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(s.ctx, s.argv[0], s.argv[1:]...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(text)
	return cmd
}

type scriptOutcome struct {
	Stdout     string
	Status     int
	FailedStep string
}

func (s realShell) run(t rapid.TB, processes ...clusterops.Process) scriptOutcome {
	t.Helper()
	return runToOutcome(t, s.command(t, processes...), s.log())
}

func runToOutcome(t rapid.TB, cmd *exec.Cmd, log string) scriptOutcome {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Logf("%v: %s", err, &stderr)
	}
	return outcomeOf(t, cmd, stdout, log)
}

func outcomeOf(t rapid.TB, cmd *exec.Cmd, stdout []byte, log string) scriptOutcome {
	t.Helper()
	step, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	return scriptOutcome{Stdout: string(stdout), Status: cmd.ProcessState.ExitCode(), FailedStep: string(step)}
}

func shProcess(name, text string) clusterops.Process {
	return clusterops.Process{Name: name, Argv: []string{"sh", "-c", text}}
}

// anyWord is any bytes but NUL, and often those that a shell cares about.
var anyWord = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(
		rapid.SampledFrom([]string{"'", `"`, `\`, " ", "\n", "\t", "$HOME", "$(echo x)", "`echo x`", ";", "&", "|", "*", "~", "#", "{a,b}", "%s", "-", "é"}),
		rapid.Map(rapid.ByteMin(1), func(b byte) string { return string([]byte{b}) }),
	), 0, 12).Draw(t, "pieces"), "")
})

func TestScriptPassesAnyArgumentUnchanged(t *testing.T) {
	inEachShell(t, func(t *testing.T, sh realShell) {
		rapid.Check(t, func(t *rapid.T) {
			name := anyWord.Draw(t, "name")
			args := rapid.SliceOfN(anyWord, 1, 20).Draw(t, "args")
			got := sh.run(t,
				clusterops.Process{Name: "print", Argv: append([]string{"printf", `%s\0`}, args...)},
				clusterops.Process{Name: name, Argv: []string{"false"}},
			)
			want := scriptOutcome{Stdout: strings.Join(args, "\x00") + "\x00", Status: 1, FailedStep: name}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}
		})
	})
}

func TestScriptKeepsStepsApart(t *testing.T) {
	ran := scriptOutcome{Stdout: "ran\n"}
	tests := map[string]struct {
		hook []string
		want scriptOutcome
	}{
		"exit 0 skips nothing":      {[]string{"sh", "-c", "exit 0"}, ran},
		"cd and export do not leak": {[]string{"sh", "-c", "cd /; export LEAK=1"}, ran},
		"stdin is not the script":   {[]string{"cat"}, ran},
		"a failure ends the script": {[]string{"sh", "-c", "exit 7"}, scriptOutcome{Status: 7, FailedStep: "hook"}},
		"a failed && list fails":    {[]string{"sh", "-ec", "false && true"}, scriptOutcome{Status: 1, FailedStep: "hook"}},
		"a killed step fails":       {[]string{"sh", "-c", "kill -KILL $$"}, scriptOutcome{Status: 137, FailedStep: "hook"}},
		"a builtin is no program":   {[]string{"exit", "0"}, scriptOutcome{Status: 127, FailedStep: "hook"}},
		"nor is an assignment":      {[]string{"LEAK=1"}, scriptOutcome{Status: 127, FailedStep: "hook"}},
	}
	inEachShell(t, func(t *testing.T, sh realShell) {
		for name, tt := range tests {
			t.Run(name, func(t *testing.T) {
				got := sh.run(t, clusterops.Process{Name: "hook", Argv: tt.hook}, shProcess("action", `[ "$PWD" != / ] && echo "ran$LEAK"`))
				if diff := cmp.Diff(tt.want, got); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	})
}

func TestScriptPassesOnSIGTERMAndWaits(t *testing.T) {
	inEachShell(t, func(t *testing.T, sh realShell) {
		// The step takes its time to stop, and then claims success.
		cmd := sh.command(t,
			shProcess("action", `trap 'sleep 0.1; : >stopped; exit 0' TERM; echo ready; exec >&-; for i in $(seq 600); do sleep 0.05; done`),
			shProcess("hook", "echo ran"),
		)
		pipe, err := cmd.StdoutPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		stdout := bufio.NewReader(pipe)
		if _, err := stdout.ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		if step, _ := os.ReadFile(sh.log()); string(step) != "action" {
			t.Errorf("a SIGKILL now would leave %q as the failed step", step)
		}
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		rest, err := io.ReadAll(stdout)
		if err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait() // The status is compared below.

		if _, err := os.Stat(filepath.Join(sh.dir, "stopped")); err != nil {
			t.Errorf("the script ended before the step had stopped: %v", err)
		}
		if diff := cmp.Diff(scriptOutcome{Status: 143, FailedStep: "action"}, outcomeOf(t, cmd, rest, sh.log())); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestSIGTERMReachesAStepsDescendants(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil || runtime.GOOS != "linux" {
		t.Skip("it needs Linux, and setsid")
	}
	inEachShell(t, func(t *testing.T, sh realShell) {
		// The step dies at once. Its grandchild has a session of its own, and takes its time.
		const grandchild = `trap 'sleep 0.2; : >stopped; exit' TERM; echo ready; exec >&-; for i in $(seq 100); do sleep 0.05; done`
		cmd := sh.command(t, clusterops.Process{Name: "action", Argv: []string{"sh", "-c", `(setsid sh -c "$0"; :); :`, grandchild}})
		pipe, err := cmd.StdoutPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		_, err = bufio.NewReader(pipe).ReadString('\n')
		if err := errors.Join(err, cmd.Process.Signal(syscall.SIGTERM)); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait() // It fails, as it should.
		if _, err := os.Stat(filepath.Join(sh.dir, "stopped")); err != nil {
			t.Errorf("the script ended before the grandchild had stopped: %v", err)
		}
	})
}

func TestScriptRefusesWhatCannotRun(t *testing.T) {
	one := func(name string, argv ...string) clusterops.Script {
		return clusterops.Script{Processes: []clusterops.Process{{Name: name, Argv: argv}}}
	}
	for name, script := range map[string]clusterops.Script{
		"no process":         {},
		"no program":         one("a"),
		"empty program":      one("a", "", "hunter2"),
		"option as program":  one("a", "-a", "hunter2"),
		"NUL in an argument": one("a", "echo", "hunter2\x00"),
		"NUL in a name":      one("a\x00", "echo"),
		"NUL in the log":     {Processes: one("a", "echo").Processes, TerminationLog: "\x00"},
	} {
		if _, err := script.Build(); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want an error that quotes no argument", name, err)
		}
	}
}

func TestSplitArgsAgreesWithAShell(t *testing.T) {
	// Everything that quotes, and nothing that a shell would expand or run.
	piece := rapid.StringMatching(`[a=é \t]|\\[a '"$\\\n]|'[a "$\\\n;]{0,4}'|"([a '\n;]|\\[a"$\\\n]){0,4}"`)
	inEachShell(t, func(t *testing.T, sh realShell) {
		rapid.Check(t, func(t *rapid.T) {
			line := strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")
			cmd := exec.CommandContext(sh.ctx, sh.argv[0], sh.argv[1:]...)
			cmd.Stdin = strings.NewReader(`printf '%s\0' first ` + line + "\n")
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			words := strings.Split(string(out), "\x00")

			got, err := clusterops.SplitArgs(line)
			if diff := cmp.Diff(words[1:len(words)-1], got, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Fatalf("%q: error %v (-shell +got):\n%s", line, err, diff)
			}
		})
	})
}
