// Command scale measures what the example operator costs on a large fleet. The operator runs
// as a process of its own, against simulated clusters that this one serves on loopback.
// It needs Linux. Run it with "make scale".
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

var scenarios = map[string]func(context.Context, *bench) error{
	"life":  measureLife,
	"start": measureStart,
	"abort": measureAbort,
	"sick":  measureSickMember,
}

func main() {
	program := flag.String("operator", "", "the operator's `program`; arguments after -- are passed to it")
	applications := flag.Int("applications", 100, "how many Applications there are")
	clusters := flag.Int("clusters", 500, "how many clusters each runs in")
	scenario := flag.String("scenario", "life", "life (delivery, release and restart), start (no release), abort or sick")
	flag.Parse()

	if err := run(*scenario, *applications, *clusters, *program, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "scale:", err)
		os.Exit(1)
	}
}

func run(scenario string, applications, clusters int, program string, args []string) error {
	measure := scenarios[scenario]
	switch {
	case measure == nil:
		return fmt.Errorf("-scenario is life, start, abort or sick, not %q", scenario)
	case program == "":
		return errors.New("-operator is required")
	case applications < 2 || clusters < 2 || clusters > 1000:
		return errors.New("give at least 2 Applications, and 2 to 1,000 clusters")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "convoy-scale-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	f, err := serveFleet(ctx, clusters)
	if err != nil {
		return err
	}
	defer f.server.Close()
	o, err := newOperator(f, dir, program, args)
	if err != nil {
		return err
	}
	if err := o.start(); err != nil {
		return err
	}
	defer o.kill()

	fmt.Printf("%d Applications on %d clusters\n", applications, clusters)
	return measure(ctx, &bench{fleet: f, operator: o, applications: applications})
}
