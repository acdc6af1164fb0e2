package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeconvoy/convoy/backend/workload"
	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/examples/operator/api/v1alpha1"
	"github.com/kubeconvoy/convoy/rollout"
)

// A phase is something that happens to all Applications, and lasts until they are ready again.
type phase struct {
	name  string
	begin func(context.Context, *bench) error
}

var (
	delivery = phase{"Delivery", func(ctx context.Context, b *bench) error { return b.applyFrom(ctx, 0, "web:1") }}
	release  = phase{"Release", func(ctx context.Context, b *bench) error { return b.applyFrom(ctx, 0, "web:2") }}
	restart  = phase{"Restart", func(_ context.Context, b *bench) error {
		b.operator.kill()
		return b.operator.start()
	}}
)

func measureLife(ctx context.Context, b *bench) error {
	return measurePhases(ctx, b, delivery, release, restart)
}

// measureStart leaves out the release, which takes most of the time.
func measureStart(ctx context.Context, b *bench) error {
	return measurePhases(ctx, b, delivery, restart)
}

// measurePhases prints the cost of each.
func measurePhases(ctx context.Context, b *bench, phases ...phase) error {
	fmt.Printf("%-9s %8s %8s %11s %12s %9s %9s\n", "", "Time", "CPU", "CPU a pair", "Peak memory", "Reads", "Writes")
	for _, phase := range phases {
		start, process := time.Now(), b.operator.process
		cpuBefore, _, err := b.operator.usage()
		if err != nil {
			return err
		}
		if err := phase.begin(ctx, b); err != nil {
			return err
		}
		if b.operator.process != process {
			cpuBefore = 0
		}
		if err := b.awaitAll(ctx); err != nil {
			return err
		}
		cpu, peak, err := b.operator.usage()
		if err != nil {
			return err
		}
		seconds, pairs := (cpu - cpuBefore).Seconds(), float64(b.applications*len(b.fleet.members))
		fmt.Printf("%-9s %6.0f s %6.1f s %8.2f ms %8d MiB %9d %9d\n",
			phase.name, time.Since(start).Seconds(), seconds, 1000*seconds/pairs, peak>>20, b.fleet.reads.Swap(0), b.fleet.writes.Swap(0))
	}
	return nil
}

// measureAbort prints how long the first Application takes from an abort until it is rolled back.
func measureAbort(ctx context.Context, b *bench) error {
	if err := b.deliver(ctx); err != nil {
		return err
	}
	for round, others := range []string{"idle", "rolling"} {
		app := b.application(0, fmt.Sprint("web:bad-", round))
		app.Spec.Steps[0].Approval = true
		if err := b.apply(ctx, app); err != nil {
			return err
		}
		waiting, err := b.awaitOne(ctx, 0, awaitsApproval)
		if err != nil {
			return err
		}
		if others == "rolling" {
			if err := b.applyFrom(ctx, 1, "web:2"); err != nil {
				return err
			}
			time.Sleep(2 * time.Second) // By then they are all in the queue, some with canaries.
		}

		app.Annotations = map[string]string{rollout.AbortAnnotation: waiting.Status.Attempt.ID}
		took, err := b.timeEdit(ctx, app, isRolledBack)
		if err != nil {
			return err
		}
		fmt.Printf("An abort, with the others %s: %.1f s\n", others, took.Seconds())
	}
	return nil
}

// measureSickMember prints how long a rescale takes just after all other Applications were
// edited. The rescaled one does not use the first member, whose webhook hangs the second time.
func measureSickMember(ctx context.Context, b *bench) error {
	if err := b.deliver(ctx); err != nil {
		return err
	}
	app := b.application(0, "web:1")
	app.Spec.Clusters = app.Spec.Clusters[1:]
	if err := b.apply(ctx, app); err != nil {
		return err
	}
	for round, member := range []string{"well", "sick"} {
		if err := b.awaitAll(ctx); err != nil {
			return err
		}
		b.fleet.webhookHangs.Store(member == "sick")
		if err := b.applyFrom(ctx, 1, fmt.Sprint("web:new-", round)); err != nil {
			return err
		}
		app.Spec.Clusters[0].Replicas++
		took, err := b.timeEdit(ctx, app, isReady)
		if err != nil {
			return err
		}
		fmt.Printf("A rescale, with another member %s: %.1f s\n", member, took.Seconds())
	}
	user, err := b.awaitOne(ctx, 1, func(app *v1alpha1.Application) bool {
		return app.Status.Clusters[0].Reason != rollout.ReasonProgressing
	})
	if err == nil {
		fmt.Println(describe(user))
	}
	return err
}

func (b *bench) deliver(ctx context.Context) error {
	if err := b.applyFrom(ctx, 0, "web:1"); err != nil {
		return err
	}
	return b.awaitAll(ctx)
}

// timeEdit takes an edit of the first Application.
func (b *bench) timeEdit(ctx context.Context, app *v1alpha1.Application, done func(*v1alpha1.Application) bool) (time.Duration, error) {
	start := time.Now()
	if err := b.apply(ctx, app); err != nil {
		return 0, err
	}
	_, err := b.awaitOne(ctx, 0, done)
	return time.Since(start), err
}

func hasSeenSpec(app *v1alpha1.Application) bool {
	return app.Status.ObservedGeneration == app.Generation
}

func isReady(app *v1alpha1.Application) bool {
	return meta.IsStatusConditionTrue(app.Status.Conditions, conditions.Ready)
}

func stateOf(app *v1alpha1.Application) conditions.State {
	return conditions.GetState(app.Status.Conditions, app.Status.ObservedGeneration)
}

func awaitsApproval(app *v1alpha1.Application) bool {
	return stateOf(app).Reason == rollout.ReasonAwaitingApproval
}

func isRolledBack(app *v1alpha1.Application) bool {
	return app.Status.Attempt.Phase == rollout.Aborted && app.Status.Health == workload.Healthy
}

func describe(app *v1alpha1.Application) string {
	state := stateOf(app)
	return fmt.Sprintf("%s is %s: %s", app.Name, state.Reason, state.Message)
}
