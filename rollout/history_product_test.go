package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/internal/histories"
	"github.com/kubeconvoy/convoy/rollout"
)

// TestChangingFleetWithAProduct is TestChangingFleet for several workloads, hooks and
// versioned configuration. Its invariants too come from the spec and the clusters alone.
func TestChangingFleetWithAProduct(t *testing.T) {
	histories.Check(t, 25, func(rt *rapid.T) {
		h := newProductHistory(histories.TB(t, rt), rt)
		histories.Repeat(rt, h, productEvents, h.run, "release", "approve")
		h.converge()
	})
}

// An edition is one release of the product. Its hooks have its number, and each workload
// that of the edition which last changed it.
type edition struct {
	number int
	tags   map[string]int
	config int
}

var parts = []string{"web", "worker", "store"}

type productHistory struct {
	*product
	storeKind string
	editions  []edition
	current   edition
	offline   sets.Set[string]

	// approved has the editions of which a step was approved, and so need no longer keep to it.
	approved sets.Set[int]
	// crashed are the images that were made to fail.
	crashed sets.Set[string]
	// disturbed says that the fleet has changed, or the status was lost, since it last converged.
	disturbed, statusLost bool
	// succeeded has the pods of hooks that did, by "cluster image", and for the fleet's by image.
	succeeded map[string]sets.Set[string]
	// had has the images that each cluster has had, and the pods of hooks that no longer count.
	had sets.Set[string]
}

func newProductHistory(t testing.TB, rt *rapid.T) *productHistory {
	h := &productHistory{
		product: newProduct(t, 2, 2, 2), offline: sets.New[string](), approved: sets.New(0), crashed: sets.New[string](),
		succeeded: map[string]sets.Set[string]{}, had: sets.New[string](),
	}
	h.r.Options.Concurrency, h.r.SecretHashKey = 1, "fixed" // So that a seed replays.
	h.Spec.Clusters = h.Spec.Clusters[:rapid.IntRange(1, 3).Draw(rt, "clusters")]
	h.storeKind = rapid.SampledFrom([]string{"StatefulSet", "Deployment", "DaemonSet"}).Draw(rt, "the store")
	h.Spec.Steps = approved(rapid.SampledFrom([][]string{nil, {"25%"}}).Draw(rt, "steps")...)
	h.Spec.MaxFailedClusters = intstr.FromInt(rapid.IntRange(0, 1).Draw(rt, "maxFailedClusters"))
	h.Spec.MaxConcurrentClusters = rapid.Int32Range(0, 1).Draw(rt, "maxConcurrentClusters")
	h.Spec.AutoRollback, h.Spec.ProgressDeadlineSeconds = rapid.Bool().Draw(rt, "autoRollback"), 60
	h.Spec.Versioned = webConfig
	h.publish(edition{tags: map[string]int{"web": 0, "worker": 0, "store": 0}})
	if rapid.Bool().Draw(rt, "the workers have the share") {
		h.Spec.Workloads[0].Sizing = rollout.SizingShare
	}
	h.World.OnChange(h.checkAfterChange)
	h.settle()
	return h
}

func (e edition) image(part string) string { return fmt.Sprint(part, ":", e.tags[part]) }

func (h *productHistory) publish(e edition) {
	h.current = e
	if e.number == len(h.editions) {
		h.editions = append(h.editions, e)
	}
	h.deliver(configured).release(e.image("web"))
	h.put(runner("Deployment", e.image("worker"), 2, "order: 1"))
	h.put(runner(h.storeKind, e.image("store"), 2, "order: -1"))
	h.with(config(fmt.Sprint(e.config)), secret(fmt.Sprint(e.config)))
	tag := fmt.Sprint(":", e.number)
	h.hooks(fleetHook("migrate"+tag, before...), hook("prepare"+tag, before...), hook("check"+tag, after...), hook("undo"+tag, rollout.OnAbort))
	h.Spec.Hooks[1].DeleteWhen = []rollout.Outcome{rollout.Succeeded}
}

func (h *productHistory) next(changes ...string) edition {
	e := edition{number: len(h.editions), tags: maps.Clone(h.current.tags), config: h.current.config}
	for _, part := range changes {
		if part == "config" {
			e.config = e.number
		} else {
			e.tags[part] = e.number
		}
	}
	return e
}

func (h *productHistory) run(d time.Duration) {
	end := h.World.Clock().Now().Add(d)
	for passes := 0; passes == 0 || h.World.Clock().Now().Before(end); passes++ {
		if passes > 500 {
			h.t.Fatalf("the passes never pause; Ready: %s", h.ready().Message)
		}
		res, err := h.Pass(h.t.Context())
		must(h.t, err)
		h.checkAfterPass()
		h.checkCache()
		h.World.Advance(min(res.RequeueAfter, max(0, end.Sub(h.World.Clock().Now()))))
	}
	h.t.Logf("  pods %v; %s: %s", h.running(), h.ready().Reason, h.ready().Message)
}

func (h *productHistory) attempt(rt *rapid.T) *rollout.Attempt {
	if h.Status.Attempt == nil {
		rt.Skip()
	}
	return h.Status.Attempt
}

func (h *productHistory) lists(name string) bool {
	return slices.ContainsFunc(h.Spec.Clusters, func(c rollout.Cluster) bool { return c.Name == name })
}

var productEvents = map[string]func(*productHistory, *rapid.T){
	"release": func(h *productHistory, rt *rapid.T) {
		changes := rapid.SliceOfNDistinct(rapid.SampledFrom(append(slices.Clip(parts), "config")), 1, 4, rapid.ID).Draw(rt, "changes")
		h.publish(h.next(changes...))
	},
	"bad release": func(h *productHistory, rt *rapid.T) {
		e := h.next(parts...)
		image := fmt.Sprint(rapid.SampledFrom([]string{"web", "worker", "migrate", "prepare", "check"}).Draw(rt, "in"), ":", e.number)
		h.World.CrashImage(image)
		h.crashed.Insert(image)
		h.publish(e)
	},
	"revert": func(h *productHistory, rt *rapid.T) {
		// The status remembers the hooks of three revisions, of which one is the stable.
		if len(h.editions) < 2 || h.current.number != len(h.editions)-1 {
			rt.Skip()
		}
		h.publish(h.editions[len(h.editions)-2])
		h.disturbed = true
	},
	"approve": func(h *productHistory, rt *rapid.T) {
		if h.attempt(rt).Approval == "" {
			rt.Skip()
		}
		h.approveStep()
	},
	"abort":           func(h *productHistory, rt *rapid.T) { h.Spec.Commands.Abort = h.attempt(rt).ID },
	"retry":           func(h *productHistory, rt *rapid.T) { h.Spec.Commands.Retry = h.attempt(rt).ID },
	"pause or resume": func(h *productHistory, _ *rapid.T) { h.Spec.Paused = !h.Spec.Paused },
	"rescale": func(h *productHistory, rt *rapid.T) {
		h.Spec.Clusters[rapid.IntRange(0, len(h.Spec.Clusters)-1).Draw(rt, "cluster")].Replicas = rapid.Int32Range(0, 3).Draw(rt, "share")
		h.disturbed = true
	},
	"join or leave": func(h *productHistory, rt *rapid.T) {
		switch name := rapid.SampledFrom(sites).Draw(rt, "cluster"); {
		case !h.lists(name):
			h.join(name, 2)
			h.forgetHooksIn(name)
		case len(h.Spec.Clusters) > 1 && !h.statusLost:
			h.leave(name)
		default:
			rt.Skip()
		}
		h.disturbed = true
	},
	"offline or back": func(h *productHistory, rt *rapid.T) {
		name := rapid.SampledFrom(sites).Draw(rt, "cluster")
		h.offline = h.offline.SymmetricDifference(sets.New(name))
		h.World.Member(name).SetUnreachable(h.offline.Has(name))
		h.disturbed = true
	},
	"downtime":                  func(h *productHistory, _ *rapid.T) { h.World.Advance(time.Hour) },
	"lose the status of a pass": func(h *productHistory, _ *rapid.T) { h.once() },
	"lose the status": func(h *productHistory, rt *rapid.T) {
		if len(h.Status.Clusters) != len(h.Spec.Clusters) || slices.ContainsFunc(h.Status.Clusters, func(row rollout.ClusterStatus) bool { return !h.lists(row.Name) }) {
			rt.Skip() // TestChangingFleet has the clusters that are forgotten.
		}
		h.Status, h.statusLost, h.disturbed = rollout.Status{}, true, true
	},
	"converge": func(h *productHistory, _ *rapid.T) { h.converge() },
}

// approveStep approves whichever edition is being tried, which a pause may have kept from being the newest.
func (h *productHistory) approveStep() {
	for _, e := range h.editions {
		if e.number == h.current.number || h.Spec.Paused {
			h.approved.Insert(e.number)
		}
	}
	h.approve()
}

// forgetHooksIn is for a cluster that joins again: what it runs then is a new install.
func (h *productHistory) forgetHooksIn(cluster string) {
	for key, pods := range h.succeeded {
		if strings.HasPrefix(key, cluster+" ") {
			h.succeeded[key] = sets.New[string]()
			h.had.Insert(pods.UnsortedList()...)
		}
	}
}

func (h *productHistory) checkAfterChange() {
	for _, name := range h.members {
		for _, pod := range h.World.Member(name).Pods() {
			key, id := name+" "+pod.Image, name+string(pod.UID)
			if strings.HasPrefix(pod.Image, "migrate") {
				key = pod.Image
			}
			if pod.Phase == corev1.PodSucceeded && !h.had.Has(id) {
				h.succeeded[key] = h.succeeded[key].Union(sets.New(id))
				if h.succeeded[key].Len() > 1 && !h.statusLost {
					h.t.Errorf("%s has run twice", key)
				}
			}
		}
	}
	for _, name := range h.members {
		for _, pod := range h.World.Member(name).Pods() {
			part, _, _ := strings.Cut(pod.Image, ":")
			if first := name + " " + pod.Image; slices.Contains(parts, part) && !h.had.Has(first) {
				h.had.Insert(first)
				h.checkFirstPod(name, part, pod.Image)
			}
		}
	}
}

// checkFirstPod checks that some edition with that image has had its hooks.
func (h *productHistory) checkFirstPod(cluster, part, image string) {
	var migrated, prepared bool
	for _, e := range h.editions {
		migrated = migrated || e.image(part) == image && h.succeeded[fmt.Sprint("migrate:", e.number)] != nil
		// A cluster that joins at a step gets stable pods too, after the attempt's hooks.
		prepared = prepared || (e.image(part) == image || h.disturbed) && h.succeeded[fmt.Sprint(cluster, " prepare:", e.number)] != nil
	}
	if !migrated || !prepared {
		h.t.Errorf("in %s, %s has started; the migration has succeeded: %t; the cluster's hook: %t", cluster, image, migrated, prepared)
	}
}

func (h *productHistory) checkAfterPass() {
	ready, running := h.ready(), h.running()
	if blankMessage.MatchString(ready.Message) {
		h.t.Errorf("Ready says %s: %q", ready.Reason, ready.Message)
	}
	h.checkStep(running)
	switch {
	case ready.Status == metav1.ConditionTrue:
		if !h.runsOnly(h.current) {
			h.t.Errorf("Ready, but not all run edition %v: %v", h.current, running)
		}
	case strings.Contains(ready.Message, "was rolled back"):
		if !slices.ContainsFunc(h.editions, h.runsOnly) {
			h.t.Errorf("rolled back, and versions are mixed: %v", running)
		}
	}
	good := len(h.crashed) == 0 && !h.disturbed
	if a := h.Status.Attempt; good && a != nil && a.Phase == rollout.Aborted && a.Reason != rollout.ReasonAborted {
		h.t.Errorf("a good release was aborted: %s", a.Message)
	}
}

// checkStep holds each image that no approved edition has to a quarter of its workload.
func (h *productHistory) checkStep(running pods) {
	if len(h.Spec.Steps) == 0 || h.disturbed {
		return
	}
	for _, e := range h.editions {
		for _, part := range parts {
			free := slices.ContainsFunc(h.editions, func(other edition) bool { return h.approved.Has(other.number) && other.image(part) == e.image(part) })
			limit, has := 0, 0
			for _, n := range running[e.image(part)] {
				has += n
			}
			for _, c := range h.Spec.Clusters {
				limit += max(2, int(c.Replicas))
			}
			limit = (limit + 3) / 4
			if part == "store" && h.storeKind == "DaemonSet" {
				limit = 3 // The nodes of one cluster.
			}
			if has > limit && !free {
				h.t.Errorf("%s has %d pods, and the step allows %d", e.image(part), has, limit)
			}
		}
	}
}

// runsOnly reports whether every pod of a workload, and all that those see, is of the edition.
func (h *productHistory) runsOnly(e edition) bool {
	for _, name := range h.members {
		other := func(pod sim.Pod) bool {
			part, _, _ := strings.Cut(pod.Image, ":")
			return !pod.Terminating && slices.Contains(parts, part) && pod.Image != e.image(part)
		}
		if slices.ContainsFunc(h.World.Member(name).Pods(), other) {
			return false
		}
		for seen := range h.seen(name) {
			if seen != fmt.Sprint(e.config, " ", e.config) {
				return false
			}
		}
	}
	return true
}

// converge ends all faults, and checks that a good release gets through and goes quiet.
func (h *productHistory) converge() {
	for _, name := range sites {
		h.World.Member(name).SetUnreachable(false)
	}
	h.offline, h.Spec.Paused = sets.New[string](), false
	h.publish(h.next(parts...))
	steps := h.Spec.Steps
	for range 60 {
		h.run(20 * time.Second)
		switch a := h.Status.Attempt; {
		case h.ready().Reason == rollout.ReasonComplete:
			h.Spec.Steps = steps
			h.approved.Insert(h.current.number)
			h.run(time.Minute)
			h.wantQuiet()
			h.disturbed = false
			return
		case a == nil:
		case h.stalled() && len(h.crashed) > 0: // The manual's way out of broken stable pods.
			h.Spec.Steps, h.Spec.Commands.Retry = nil, a.ID
		case a.Phase == rollout.Aborted:
			h.Spec.Commands.Retry = a.ID
		case a.Approval != "":
			h.approveStep()
		}
	}
	h.t.Fatalf("no convergence: pods %v; Ready: %s", h.running(), h.ready().Message)
}
