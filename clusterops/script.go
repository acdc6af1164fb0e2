package clusterops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Script is a list of processes to run in order, up to the first that fails.
type Script struct {
	Processes []Process
	// TerminationLog is the file that gets the name of the process that failed. The
	// default is a container's, /dev/termination-log.
	TerminationLog string
}

// Process is one step of a [Script].
type Process struct {
	// Name is printed when the process starts and if it fails. Argv never is.
	Name string
	// Argv is a program, which is never a builtin of the shell, and its arguments.
	Argv []string
}

// Build returns the script's text, for any POSIX shell.
//
// Every word arrives unchanged. Each process has an empty standard input, and shares no
// shell state with the next. SIGTERM is passed to the one that is running, and on Linux to all its
// descendants; the script waits for them, and then fails. It exits with the status of the process that failed.
func (s Script) Build() (string, error) {
	if len(s.Processes) == 0 {
		return "", errors.New("a script needs a process")
	}
	if strings.ContainsRune(s.TerminationLog, 0) {
		return "", fmt.Errorf("termination log: %w", errNUL)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "#!/bin/sh\nconvoy_log=%s\n%s\n", shellQuote(cmp.Or(s.TerminationLog, corev1.TerminationMessagePathDefault)), scriptPrelude)
	for _, p := range s.Processes {
		if err := p.validate(); err != nil {
			return "", fmt.Errorf("process %q: %w", p.Name, err)
		}
		b.WriteString("run " + shellQuote(p.Name))
		for _, word := range p.Argv {
			b.WriteString(" " + shellQuote(word))
		}
		b.WriteString("\n")
	}
	b.WriteString("report ''\n")
	return b.String(), nil
}

func (p Process) validate() error {
	hasNUL := func(s string) bool { return strings.ContainsRune(s, 0) }
	switch {
	case len(p.Argv) == 0 || p.Argv[0] == "":
		return errors.New("there is no program")
	case strings.HasPrefix(p.Argv[0], "-"):
		// Some shells would take it for an option of exec, and others have no "exec --".
		return errors.New("a program's name cannot start with a dash")
	case hasNUL(p.Name) || slices.ContainsFunc(p.Argv, hasNUL):
		return errNUL
	}
	return nil
}

func shellQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// The variables have a prefix because assigning to one that is in the environment would
// change it for the steps.
const scriptPrelude = `convoy_child= convoy_stopped= convoy_family=

report() {
	{ printf %s "$1" >"$convoy_log"; } 2>/dev/null || :
}

# Sets convoy_parent, and fails for a process that has ended.
inspect() {
	{ read -r convoy_stat <"/proc/$1/stat"; } 2>/dev/null || return 1
	set -- ${convoy_stat##*) }
	convoy_parent=$2
	[ "$1" != Z ]
}

# By parentage, since a process group would miss Ansible's workers, which each start a session.
add_descendants() {
	convoy_grown=1
	while [ -n "$convoy_grown" ]; do
		convoy_grown=
		for convoy_pid in /proc/[0-9]*; do
			convoy_pid=${convoy_pid#/proc/}
			inspect "$convoy_pid" || continue
			case " $convoy_family " in
			*" $convoy_pid "*) ;;
			*" $convoy_parent "*) convoy_family="$convoy_family $convoy_pid" convoy_grown=1 ;;
			esac
		done
	done
}

stop() {
	convoy_stopped=1 convoy_woken=1
	[ -n "$convoy_child" ] || return 0
	convoy_family=$convoy_child
	add_descendants
	kill -TERM $convoy_family 2>/dev/null
}
trap stop TERM INT

fail() {
	report "$convoy_step"
	printf '==> %s failed with status %s\n' "$convoy_step" "$1" >&2
	exit "$1"
}

run() {
	convoy_step=$1
	shift
	# Reported first, because SIGKILL leaves no chance later.
	report "$convoy_step"
	printf '==> %s\n' "$convoy_step" >&2
	[ -z "$convoy_stopped" ] || fail 143

	# In the background, because a trap waits for a command in the foreground.
	(exec "$@") </dev/null &
	convoy_child=$!
	[ -z "$convoy_stopped" ] || stop
	convoy_woken=1
	while [ -n "$convoy_woken" ]; do
		convoy_woken=
		wait "$convoy_child"
		convoy_status=$?
	done
	convoy_child=
	for convoy_member in $convoy_family; do
		while inspect "$convoy_member"; do sleep 1; done
	done

	[ "$convoy_status" -eq 0 ] || fail "$convoy_status"
	# A step that was told to stop has not done its work, whatever it returns.
	[ -z "$convoy_stopped" ] || fail 143
}
`
