// Command plan reads the example operator's YAML files and, with no cluster, prints
// which clusters are chosen and why, and the pods per cluster or pool at each step.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"k8s.io/apimachinery/pkg/util/validation"
)

const usage = `Usage: plan [flags] FILE|FOLDER|- ...

Prints what the example operator would do with the Applications, Releases and
PoolSets in the files, given the Clusters and Nodes in them. - is standard input.

`

const (
	exitProblems = 1
	exitUsage    = 2
)

// settings are the command line.
type settings struct {
	paths        []string
	namespace    string
	charts       string
	hub, members string
	down         []string
	write        func(io.Writer, []plan) error
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s, err := parseArgs(args, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return exitUsage
	}
	if err := s.execute(ctx, stdin, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, err)
		return exitProblems
	}
	return 0
}

// execute prints no plan while anything is wrong with the input, since a Cluster
// that could not be read changes the plan of every Release.
func (s settings) execute(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	charts, err := newChartSource(s.charts)
	if err != nil {
		return err
	}
	files, unread := readFiles(s.paths, stdin)
	var documents []*document
	for _, f := range files {
		documents = append(documents, splitFile(f)...)
	}
	if err := decodeAll(documents, s.namespace); err != nil {
		return err
	}
	planner := newPlanner(documents, charts)
	planner.down = s.down
	if planner.live, err = connect(s.hub, s.members); err != nil {
		return err
	}
	plans := planner.planAll(ctx, documents)

	problems := []error{unread, planner.checkDown()}
	for _, d := range documents {
		for _, note := range d.notes {
			fmt.Fprintf(stderr, "%s: note: %s\n", d.locate(""), note)
		}
		problems = append(problems, d.err())
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	if len(plans) == 0 {
		return errors.New("nothing to plan: found no Application, Release, PoolSet, ClusterOperation or StaticPodSet")
	}
	if err := s.write(stdout, plans); err != nil {
		return err
	}
	for _, p := range plans {
		if p.Unschedulable != "" {
			problems = append(problems, fmt.Errorf("%s cannot be scheduled: %s", p.title(), p.Unschedulable))
		}
	}
	return errors.Join(problems...)
}

// parseArgs takes flags before, between and after the paths. It prints its own errors.
func parseArgs(args []string, stderr io.Writer) (settings, error) {
	s := settings{namespace: "default", write: writeText}
	flags := flag.NewFlagSet("plan", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&s.charts, "charts", "", "take charts from this `folder` (default those built into the operator)")
	flags.StringVar(&s.hub, "kubeconfig", "", "with --members, also show what would change: the `file` for the operator's hub")
	flags.StringVar(&s.members, "members", "", "a kubeconfig `file` with one context for each member cluster")
	flags.Func("down", "also show each Release once this `cluster` has died; may be repeated", func(name string) error {
		s.down = append(s.down, name)
		return nil
	})
	flags.Func("n", "the `namespace` of objects that have none (default \"default\")", func(namespace string) error {
		if s.namespace = namespace; len(validation.IsDNS1123Label(namespace)) > 0 {
			return errors.New("not the name of a namespace")
		}
		return nil
	})
	flags.Func("o", "the output `format`: text or json (default text)", func(format string) error {
		switch format {
		case "text":
			s.write = writeText
		case "json":
			s.write = writeJSON
		default:
			return errors.New("want text or json")
		}
		return nil
	})

	for {
		if err := flags.Parse(args); err != nil {
			return s, err
		}
		if flags.NArg() == 0 {
			break
		}
		s.paths, args = append(s.paths, flags.Arg(0)), flags.Args()[1:]
	}
	if len(s.paths) == 0 {
		flags.Usage()
		return s, errors.New("no files")
	}
	return s, nil
}
