package controllerruntime

import (
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/tools/cache"

	"github.com/kubeconvoy/convoy/backend"
)

// A topic wakes an owner at once for a burst of changes, and after that once in each gap.
// Otherwise objects that never rest, or two owners that undo each other's writes, would
// cause passes back to back.
const (
	wakeBurst = 10
	wakeGap   = time.Second
)

// A topic is the sink of one watch that owners subscribe to. It keeps only enough of
// each object to tell whether it changed, and whom that concerns.
type topic struct {
	informer *informer
	notify   func(owner string, delay time.Duration)

	mu          sync.Mutex
	objects     map[cache.ObjectName]summary
	subscribers map[subscriberKey]*subscriber
}

// A subscriberKey has the mark too, which tells apart the parts of one owner.
type subscriberKey struct{ owner, mark string }

type subscriber struct {
	concerns func(metav1.Object) bool
	since    time.Time
	// waiting says that it has not been woken since it subscribed.
	waiting bool
	// paidUntil moves on by wakeGap with each wake, and no wake comes before it.
	paidUntil time.Time
}

func newTopic(notify func(owner string, delay time.Duration)) *topic {
	return &topic{notify: notify, objects: map[cache.ObjectName]summary{}, subscribers: map[subscriberKey]*subscriber{}}
}

func (t *topic) add(sub backend.Subscription) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := subscriberKey{sub.Owner.String(), sub.Owner.LabelValue()}
	s := t.subscribers[key]
	if s == nil {
		s = &subscriber{}
		t.subscribers[key] = s
	}
	s.concerns, s.since, s.waiting = sub.Concerns, time.Now(), true
}

func (t *topic) Add(obj any) error { return t.Update(obj) }

func (t *topic) Update(obj any) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	after := t.summarize(obj)
	before, known := t.objects[after.name]
	t.objects[after.name] = after
	switch {
	case !known:
		t.wakeConcerned(after)
	case before.state != after.state:
		t.wakeConcerned(before, after)
	}
	return nil
}

func (t *topic) Delete(obj any) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	gone := t.summarize(obj)
	delete(t.objects, gone.name)
	t.wakeConcerned(gone)
	return nil
}

// Replace wakes nobody, because the watch that follows a list wakes everybody.
func (t *topic) Replace(objects []any, _ string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.objects = make(map[cache.ObjectName]summary, len(objects))
	for _, obj := range objects {
		s := t.summarize(obj)
		t.objects[s.name] = s
	}
	return nil
}

func (t *topic) Resync() error { return nil }

func (t *topic) wakeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wake(func(*subscriber) bool { return true })
}

// wakeConcerned takes the versions of one object.
func (t *topic) wakeConcerned(versions ...summary) {
	objects := make([]metav1.Object, len(versions))
	for i, v := range versions {
		objects[i] = &metav1.ObjectMeta{Namespace: v.name.Namespace, Name: v.name.Name, Labels: v.labels}
	}
	t.wake(func(s *subscriber) bool { return s.concerns == nil || slices.ContainsFunc(objects, s.concerns) })
}

// wake also drops the subscriptions that have not been renewed, since nobody tells it when
// an owner is deleted. Their owners are woken, so one that is still there subscribes again.
func (t *topic) wake(concerned func(*subscriber) bool) {
	now := time.Now()
	for key, s := range t.subscribers {
		lapsed := now.Sub(s.since) > maxIdle
		if lapsed {
			delete(t.subscribers, key)
		}
		if s.waiting && (lapsed || concerned(s)) {
			s.waiting = false
			t.notify(key.owner, s.nextWake(now))
		}
	}
}

// nextWake returns how long a wake must wait. After a quiet time paidUntil is ten gaps in
// the past, so ten wakes bring it up to now, and the eleventh waits for one gap.
func (s *subscriber) nextWake(now time.Time) time.Duration {
	if oldest := now.Add(-wakeBurst * wakeGap); s.paidUntil.Before(oldest) {
		s.paidUntil = oldest
	}
	if !s.paidUntil.After(now) { // Otherwise it joins the wake that is already put off.
		s.paidUntil = s.paidUntil.Add(wakeGap)
	}
	return max(s.paidUntil.Sub(now), 0)
}

// A summary is what a topic keeps of an object.
type summary struct {
	name   cache.ObjectName
	labels map[string]string
	// state differs after a change, as [backend.Subscription] defines one.
	state string
}

var nodeKind = corev1.SchemeGroupVersion.WithKind("Node")

func (t *topic) summarize(item any) summary {
	obj := item.(*encoded)
	s := summary{name: cache.MetaObjectToName(obj), labels: obj.Labels, state: obj.ResourceVersion}
	if t.informer.kind == nodeKind {
		s.state = fmt.Sprint(isReady(obj), s.labels) // Maps print in the order of their keys.
	}
	return s
}

func isReady(obj *encoded) bool {
	var node struct {
		Status struct {
			Conditions []corev1.NodeCondition `json:"conditions"`
		} `json:"status"`
	}
	return json.Unmarshal(obj.data, &node) == nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}
