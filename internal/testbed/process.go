package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	// startTimeout allows for a machine that is busy compiling.
	startTimeout  = 3 * time.Minute
	probeInterval = 100 * time.Millisecond
	logTailLines  = 40
)

// Process is a child process. On Linux it dies with this one.
type Process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// StartProcess runs a program, and appends its output to the file log.
func StartProcess(log, program string, args ...string) (*Process, error) {
	out, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer out.Close()

	p := &Process{cmd: exec.Command(program, args...), log: log, exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = out, out
	p.cmd.SysProcAttr = dieWithParent()
	started := make(chan error)
	go func() {
		// To the kernel the parent is the thread, so keep it until the child ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // The outcome is in ProcessState.
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// Kill ends the process with no chance to clean up, and waits until it is
// gone. It does nothing if p is nil or has exited.
func (p *Process) Kill() {
	if p == nil {
		return
	}
	_ = p.cmd.Process.Kill() // It fails only if the process has exited.
	<-p.exited
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Err returns nil while the process runs, and afterwards says how it ended.
func (p *Process) Err() error {
	select {
	case <-p.exited:
		return fmt.Errorf("%s ended with %v; its last words:\n%s", p.name(), p.cmd.ProcessState, p.LogTail())
	default:
		return nil
	}
}

// LogTail returns the last lines of the process's log.
func (p *Process) LogTail() string {
	data, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}

func (p *Process) name() string { return filepath.Base(p.cmd.Path) }

// await calls probe until it passes, and gives up early if the process exits.
func (p *Process) await(ctx context.Context, probe func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := probe(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return p.Err()
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready: %w; its log ends:\n%s", p.name(), err, p.LogTail())
		case <-time.After(probeInterval):
		}
	}
}
