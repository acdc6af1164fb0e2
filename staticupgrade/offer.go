package staticupgrade

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
)

// OfferCondition returns the condition [UpgradeAvailable] for the pods in [Plan.Offer].
func (t *Target) OfferCondition(now metav1.Time) corev1.PodCondition {
	return corev1.PodCondition{
		Type: UpgradeAvailable, Status: corev1.ConditionTrue, LastTransitionTime: now,
		Reason: ReasonUpgradeAvailable, Message: t.offerMessage(),
	}
}

func (t *Target) offerMessage() string {
	return offerPrefix(t.owner, t.owner.LabelValue()) + "; to install it, annotate this pod with " + UpgradeAnnotation + "=" + t.hash
}

// isOfferOf keeps owners that share a pod's name, and split the nodes between them,
// from withdrawing each other's offers.
func isOfferOf(owner backend.Owner, c corev1.PodCondition) bool {
	return c.Type != "" && slices.ContainsFunc(owner.LabelValues(), func(mark string) bool { return strings.HasPrefix(c.Message, offerPrefix(owner, mark)) })
}

const offerPhrase = ") has an upgrade"

func offerPrefix(owner backend.Owner, mark string) string {
	return owner.String() + " (" + mark + offerPhrase
}

// withdrawal is the strategic merge patch that removes the condition.
var withdrawal = map[string]string{"type": UpgradeAvailable, "$patch": "delete"}

// patchCondition changes one condition of pod, provided that it is still the same
// pod. Its version is no precondition, because a kubelet keeps raising it.
func patchCondition[C corev1.PodCondition | map[string]string](ctx context.Context, c *apply.Cluster, pod *corev1.Pod, condition C) error {
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]types.UID{"uid": pod.UID},
		"status":   map[string][]C{"conditions": {condition}},
	})
	if err != nil {
		return err
	}
	return c.Write(ctx, "patch", backend.Updated, refOf(podKind, pod), func(ctx context.Context) error {
		target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
		return c.Client.Patch(ctx, target, types.StrategicMergePatchType, patch, backend.PatchOptions{FieldManager: c.Options.FieldManager, Status: true})
	})
}

// hasOthersOffer reports whether a pod's one condition is taken. Two owners that each wrote
// theirs would never come to rest.
func (t *Target) hasOthersOffer(m *member) bool {
	if m.Pod == nil {
		return false
	}
	offered := condition(m.Pod, UpgradeAvailable)
	return offered.Status == corev1.ConditionTrue && strings.Contains(offered.Message, offerPhrase) && !isOfferOf(t.owner, offered)
}

func (p *planner) describeOthersOffers() string {
	nodes := p.list(func(m *member) bool { return m.UpgradeNeeded && p.hasOthersOffer(m) })
	if nodes == "" {
		return ""
	}
	return "; the pod shows another owner's offer on " + nodes
}
