package controllerruntime

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeconvoy/convoy/backend"
)

// refusalPause is how long a watch that the server forbade is not tried again. Its owners
// poll meanwhile, and each try would cost a list and a line in the log.
const refusalPause = 10 * time.Minute

var _ backend.Notifier = (*cachedClient)(nil)

// Subscribe implements [backend.Notifier].
func (c *cachedClient) Subscribe(sub backend.Subscription) bool {
	if !c.watcher.canWake(sub.Owner) {
		return false
	}
	if labels.MatchesNothing(sub.Labels) { // It prints as "", which a server reads as everything.
		return true
	}
	s := scope{kind: sub.Kind, namespace: sub.Namespace}
	if sub.Labels != nil {
		s.labels = sub.Labels.String()
	}
	t, err := c.topicOf(s)
	if err != nil {
		return false
	}
	// The owner is added first, so that it is woken if the answer changes after it was read.
	t.add(sub)
	t.informer.current() // This keeps it from going idle.
	return t.informer.inSight.Load()
}

// topicOf starts the topic's watch if there is none.
func (c *cachedClient) topicOf(s scope) (*topic, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t := c.topics[s]; t != nil {
		return t, nil
	}
	forget := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.topics, s)
	}
	t := newTopic(c.watcher.notifyAfter)
	t.informer = &informer{sink: t, scope: s, endsIfRefused: true}
	err := c.start(t.informer, func() {
		if t.informer.refused.Load() {
			time.AfterFunc(refusalPause, forget)
		} else {
			forget()
		}
	})
	if err != nil {
		return nil, err
	}
	c.topics[s] = t
	return t, nil
}
