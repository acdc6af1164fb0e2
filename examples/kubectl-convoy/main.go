// Command kubectl-convoy is a kubectl plug-in for any resource that embeds a rollout.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
)

const usage = `Usage: kubectl convoy COMMAND TYPE/NAME [flags]

  status   Show the pods, the step, and what it waits for
  history  Show the last attempts, and who approved them
  approve  Let the current step pass
  promote  Skip the remaining steps
  abort    Return the fleet to the stable revision
  retry    Start an aborted attempt again, or give an overdue one more time

status exits with 0 if the resource is ready, 3 while it is on its way, and 4 if it is stalled.

`

const (
	exitError = iota + 1
	exitUsage
	exitWorking
	exitStalled
)

// options are the command line.
type options struct {
	command, resource string
	config            clientcmd.ClientConfig
	statusPath        string
	watch             bool
	timeout           time.Duration
	step              int32
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o, err := parseArgs(args, stderr)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err != nil:
		fmt.Fprintln(stderr, "error:", err)
		return exitUsage
	}
	code, err := o.execute(ctx, stdout)
	if err != nil {
		fmt.Fprintln(stderr, "error:", err)
		return exitError
	}
	return code
}

func (o options) execute(ctx context.Context, out io.Writer) (code int, err error) {
	t, err := o.connect()
	if err != nil {
		return 0, err
	}
	r, err := t.read(ctx)
	switch {
	case err != nil:
		return 0, err
	case o.command == "status" && o.watch:
		return t.watch(ctx, r, o.timeout, out)
	case o.command == "status":
		fmt.Fprint(out, r.describe())
		return r.exitCode(), nil
	case o.command == "history":
		return 0, r.writeHistory(out)
	}
	return 0, t.send(ctx, r, o, out)
}

func parseArgs(args []string, stderr io.Writer) (o options, err error) {
	flags := pflag.NewFlagSet("kubectl convoy", pflag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() { fmt.Fprint(stderr, usage, flags.FlagUsages()) }
	flags.StringVar(&o.statusPath, "status-path", "", "where the resource has its rollout's status (default status.rollout if it has that, or else status)")
	flags.BoolVarP(&o.watch, "watch", "w", false, "for status: go on until the resource is ready or stalled")
	flags.DurationVar(&o.timeout, "timeout", 0, "for --watch: give up after so long (default never)")
	flags.Int32Var(&o.step, "step", 0, "for approve: refuse unless this is the current step")

	rules, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{}
	flags.StringVar(&rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	clientcmd.BindOverrideFlags(overrides, flags, clientcmd.RecommendedConfigOverrideFlags(""))
	o.config = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)

	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.command, o.resource = flags.Arg(0), flags.Arg(1)
	switch _, isCommand := commands[o.command]; {
	case !isCommand && o.command != "status" && o.command != "history", flags.NArg() < 2, flags.NArg() > 3:
		return o, errors.New("give a command and one resource, as in: kubectl convoy status application/web (see --help)")
	case flags.NArg() == 3:
		o.resource += "/" + flags.Arg(2)
	}
	return o, nil
}
