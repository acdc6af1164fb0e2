package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"

	"github.com/kubeconvoy/convoy/rollout"
)

// An order is an annotation, and what setting it does.
type order struct{ annotation, value, effect string }

var errNoAttempt = errors.New("no rollout is under way")

// commands take their values from the status, so that each acts only on what was read.
var commands = map[string]func(reading) (order, error){
	"approve": func(r reading) (order, error) {
		switch a := r.Attempt; {
		case r.RestoreApproval != "":
			return order{rollout.ApproveAnnotation, r.RestoreApproval, "approved the restored hub's changes"}, nil
		case !r.underWay():
			return order{}, errNoAttempt
		case a.Approval == "":
			return order{}, fmt.Errorf("nothing needs an approval: %s", r.state.Message)
		default:
			return order{rollout.ApproveAnnotation, a.Approval, fmt.Sprintf("approved step %d of revision %s", a.Step, a.Revision)}, nil
		}
	},
	"promote": func(r reading) (order, error) {
		if !r.underWay() {
			return order{}, errNoAttempt
		}
		return order{rollout.ApproveAnnotation, r.Attempt.ApprovalOfAll(), "promoting revision " + r.Attempt.Revision}, nil
	},
	"abort": func(r reading) (order, error) {
		if !r.underWay() {
			return order{}, errNoAttempt
		}
		return order{rollout.AbortAnnotation, r.Attempt.ID, "aborting revision " + r.Attempt.Revision}, nil
	},
	"retry": func(r reading) (order, error) {
		if r.Attempt == nil {
			return order{}, errors.New("there is no attempt to retry")
		}
		return order{rollout.RetryAnnotation, r.Attempt.ID, "retrying revision " + r.Attempt.Revision}, nil
	},
}

func (r reading) underWay() bool { return r.Attempt != nil && r.Attempt.Phase != rollout.Aborted }

func (t *target) send(ctx context.Context, r reading, o options, out io.Writer) error {
	order, err := commands[o.command](r)
	if err != nil {
		return err
	}
	if o.step != 0 && (r.Attempt == nil || r.Attempt.Step != o.step) {
		return fmt.Errorf("the rollout is not at step %d: %s", o.step, r.state.Message)
	}
	annotations := map[string]string{order.annotation: order.value}
	if order.annotation == rollout.ApproveAnnotation {
		annotations[rollout.ApproverAnnotation] = order.value + " " + t.whoAmI(ctx)
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"annotations": annotations}})
	if err != nil {
		return err
	}
	if _, err := t.client.Patch(ctx, t.name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %s\n", o.resource, order.effect)
	return nil
}

// whoAmI returns "" if the server does not say. That is no reason to hold up an approval.
func (t *target) whoAmI(ctx context.Context) string {
	client, err := authentication.NewForConfig(t.config)
	if err != nil {
		return ""
	}
	review, err := client.SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return ""
	}
	return review.Status.UserInfo.Username
}
