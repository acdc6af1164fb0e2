package clusterops

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeconvoy/convoy/backend"
)

// subscribe asks to be woken by the operation's Job, its pods and its queue. It comes
// before the pass's reads, so that no change falls between the two.
func (p *pass) subscribe() {
	notifier, notifies := p.r.Hub.(backend.Notifier)
	if !notifies {
		return
	}
	owner, queue := p.req.Owner, queueName(p.status.Cluster)
	ours := labels.Set{backend.PackageLabel: packageName}.AsSelector()
	isQueue := func(obj metav1.Object) bool { return obj.GetName() == queue }

	jobs := notifier.Subscribe(backend.Subscription{Owner: owner, Kind: jobKind, Namespace: p.namespace, Labels: ours, Concerns: owner.Owns})
	pods := notifier.Subscribe(backend.Subscription{Owner: owner, Kind: podKind, Namespace: p.namespace, Labels: ours, Concerns: owner.Owns})
	queues := notifier.Subscribe(backend.Subscription{Owner: owner, Kind: configMapKind, Namespace: p.r.Namespace, Labels: ours, Concerns: isQueue})
	if jobs && pods && queues {
		p.requeue = p.opts.PollInterval
	}
}

// poll is for a pass that waits for what no watch reports.
func (p *pass) poll() {
	p.requeue = cmp.Or(max(p.r.UnwatchedPollInterval, 0), p.opts.PollInterval)
}

// requeueBy brings the next pass forward to a timer's end, which no event marks.
func (p *pass) requeueBy(end time.Time) {
	p.requeue = min(p.requeue, max(end.Sub(p.now), backend.Immediately))
}
