//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// history records every change to some kinds, in a scenario's namespace in all
// members. The control planes share one etcd, so resourceVersions put the changes
// in their true order, across kinds and clusters, however late each is heard of.
type history struct {
	s     *scenario
	kinds []client.ObjectList
	in    []member
	// start is the resourceVersion by which every member's objects were listed.
	start int

	mu      sync.Mutex
	changes []change
}

type change struct {
	member  member
	object  client.Object
	deleted bool
	heard   time.Time
}

func (c change) String() string {
	return fmt.Sprintf("%s %T %s at version %d, deleted: %t", c.member, c.object, c.object.GetName(), versionOf(c.object), c.deleted)
}

// moment is what the members held after one change.
type moment struct {
	change
	objects [len(members)]holdings
}

// holdings are one member's objects, by UID.
type holdings map[string]client.Object

func versionOf(obj interface{ GetResourceVersion() string }) int {
	n, _ := strconv.Atoi(obj.GetResourceVersion())
	return n
}

// record starts a history of the kinds of the given lists.
func (s *scenario) record(kinds ...client.ObjectList) *history {
	s.t.Helper()
	return s.recordIn(members[:], kinds...)
}

// recordIn can leave out a member whose API server will restart, which no watch survives.
func (s *scenario) recordIn(in []member, kinds ...client.ObjectList) *history {
	s.t.Helper()
	h := &history{s: s, kinds: kinds, in: in}
	var running sync.WaitGroup
	s.t.Cleanup(running.Wait)
	for _, m := range in {
		for _, kind := range kinds {
			list := kind.DeepCopyObject().(client.ObjectList)
			for _, obj := range s.objects(m.cluster(), list) {
				h.add(change{member: m, object: obj})
			}
			h.start = max(h.start, versionOf(list))
			running.Go(func() {
				wait.UntilWithContext(s.t.Context(), func(ctx context.Context) { h.follow(ctx, m, list) }, 100*time.Millisecond)
			})
		}
	}
	return h
}

// follow watches from the list's resourceVersion, and keeps that up to date.
func (h *history) follow(ctx context.Context, m member, list client.ObjectList) {
	from := &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}
	events, err := m.cluster().Watch(ctx, list, &client.ListOptions{Namespace: h.s.key.Namespace, Raw: from})
	if err != nil {
		return
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		obj, ok := event.Object.(client.Object)
		if !ok || event.Type == watch.Error {
			return
		}
		h.add(change{member: m, object: obj, deleted: event.Type == watch.Deleted})
		list.SetResourceVersion(obj.GetResourceVersion())
	}
}

func (h *history) add(c change) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c.heard = time.Now()
	h.changes = append(h.changes, c)
}

// moments yields the state at the start, and after each change since. A moment is
// valid until the next. Call it once the members have settled.
func (h *history) moments() iter.Seq[moment] {
	h.s.t.Helper()
	var changes []change
	h.s.eventually("the history to catch up", func() error {
		h.mu.Lock()
		changes = slices.Clone(h.changes)
		h.mu.Unlock()
		slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(versionOf(a.object), versionOf(b.object)) })
		var last moment
		for _, c := range changes {
			last.advance(c)
		}
		for _, m := range h.in {
			if !maps.EqualFunc(last.objects[m], h.s.holdings(m, h.kinds...), func(a, b client.Object) bool { return versionOf(a) == versionOf(b) }) {
				return errors.New("it is behind in " + m.String())
			}
		}
		return nil
	})
	return func(yield func(moment) bool) {
		var now moment
		for i, c := range changes {
			now.advance(c)
			if started := i+1 == len(changes) || versionOf(changes[i+1].object) > h.start; started && !yield(now) {
				return
			}
		}
	}
}

func (now *moment) advance(c change) {
	if now.change = c; now.objects[c.member] == nil {
		now.objects[c.member] = holdings{}
	}
	now.objects[c.member][string(c.object.GetUID())] = c.object
	if c.deleted {
		delete(now.objects[c.member], string(c.object.GetUID()))
	}
}

// expectAlways asserts that check passed, for each member, at every moment.
func (h *history) expectAlways(check func(m member, now moment) error) {
	h.s.t.Helper()
	var trail []string
	for now := range h.moments() {
		trail = append(trail, now.String())
		for _, m := range members {
			if err := check(m, now); err != nil {
				h.s.t.Errorf("in %s, %v. The changes that led to it:\n%s", m, err, strings.Join(trail[max(0, len(trail)-12):], "\n"))
				return
			}
		}
	}
}

// course returns the values that something went through in a member.
func course[T comparable](h *history, m member, read func(holdings) T) (values []T) {
	h.s.t.Helper()
	for now := range h.moments() {
		values = append(values, read(now.objects[m]))
	}
	return slices.Compact(values)
}

// holdings returns what a member has now, of the kinds of the given lists.
func (s *scenario) holdings(m member, kinds ...client.ObjectList) holdings {
	s.t.Helper()
	held := holdings{}
	for _, kind := range kinds {
		for _, obj := range s.objects(m.cluster(), kind.DeepCopyObject().(client.ObjectList)) {
			held[string(obj.GetUID())] = obj
		}
	}
	return held
}

// byName returns the objects of one type.
func byName[T client.Object](held holdings) map[string]T {
	found := map[string]T{}
	for _, obj := range held {
		if obj, ok := obj.(T); ok {
			found[obj.GetName()] = obj
		}
	}
	return found
}

// pods counts the pods that have the given labels.
func (held holdings) pods(selector labels.Set) tally {
	var pods []corev1.Pod
	for _, pod := range byName[*corev1.Pod](held) {
		if selector.AsSelector().Matches(labels.Set(pod.Labels)) {
			pods = append(pods, *pod)
		}
	}
	return tallyOf(pods)
}

// behind counts the pods that a Service selects: none, if it does not exist.
func (held holdings) behind(service string) tally {
	if found := byName[*corev1.Service](held)[service]; found != nil {
		return held.pods(found.Spec.Selector)
	}
	return tally{}
}

// images names the images that the pods run, such as "web:1 web:2".
func (t tally) images() string { return strings.Join(slices.Sorted(maps.Keys(t.byImage)), " ") }

// expectBehind asserts that a Service selects exactly so many pods, all of one image.
func (s *scenario) expectBehind(service, image string, want counts) {
	s.t.Helper()
	for _, m := range members {
		got := s.holdings(m, &corev1.PodList{}, &corev1.ServiceList{}).behind(service)
		s.expectEqual(fmt.Sprintf("the pods behind %s in %s", service, m), map[string]int{image: want[m]}, got.byImage)
	}
}
