package staticupgrade

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/backend"
)

// subscribe asks to be woken by the workers, the mirror pods and the nodes. It comes
// before the pass's reads, so that no change falls between the two.
func (p *pass) subscribe(namespace, podName string) {
	notifier, notifies := p.Cluster.(backend.Notifier)
	if !notifies {
		return
	}
	owner := p.req.Owner
	// A mirror pod need have no label, so it is told by its name. Another pod that is named
	// like one costs only a pass.
	mayBeOurs := func(pod metav1.Object) bool { return owner.Owns(pod) || strings.HasPrefix(pod.GetName(), podName+"-") }

	pods := notifier.Subscribe(backend.Subscription{Owner: owner, Kind: podKind, Namespace: namespace, Concerns: mayBeOurs})
	// The selector is no filter: a node that has left it may still hold a slot.
	nodes := notifier.Subscribe(backend.Subscription{Owner: owner, Kind: nodeKind})
	p.watched = pods && nodes
}

func (p *pass) pollInterval() time.Duration {
	if p.watched {
		return p.cluster.Options.PollInterval
	}
	return cmp.Or(max(p.UnwatchedPollInterval, 0), p.cluster.Options.PollInterval)
}

// untilNextTimer returns how soon time alone may change the plan, which no event marks,
// or zero if it cannot.
func (p *planner) untilNextTimer() time.Duration {
	soonest := p.closed.Left(p.Now)
	for i := range p.members {
		m := &p.members[i]
		if w := m.worker(); w != nil && m.is(Upgrading) {
			justPast := deadlineOf(w).Add(backend.Immediately)
			soonest = backend.Soonest(soonest, justPast.Sub(p.Now))
		}
		soonest = backend.Soonest(soonest, p.untilCalm(m))
	}
	return soonest
}
