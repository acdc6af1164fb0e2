package clusterops

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/internal/apply"
	"github.com/kubeconvoy/convoy/internal/canonical"
	"github.com/kubeconvoy/convoy/internal/names"
)

const (
	packageName = "clusterops"
	recordKey   = "record.json"
	// maxTries bounds how often one pass races others for a record.
	maxTries = 5
)

// records are the ConfigMaps that outlive operations: queues and run keys.
type records struct {
	hub       *apply.Cluster
	namespace string
}

func queueName(cluster string) string {
	return names.Label("convoy-queue-"+cluster, canonical.Hash(cluster), validation.DNS1123LabelMaxLength)
}

func runKeyName(cluster, key string) string {
	// Two hashes, since there is no end to these, and a collision would skip a run.
	hash := canonical.Hash([]string{cluster, key}) + canonical.Hash([]string{key, cluster, "run"})
	return names.Label("convoy-run-"+cluster, hash, validation.DNS1123LabelMaxLength)
}

// A run is what is remembered under a run key.
type run struct {
	Owner   string    `json:"owner,omitempty"`
	JobUID  types.UID `json:"jobUID,omitempty"`
	Digest  string    `json:"digest,omitempty"`
	Outcome Phase     `json:"outcome,omitempty"`
	Try     int32     `json:"try,omitempty"`
}

// bars reports whether the run keeps an operation with that try from running.
func (r run) bars(try int32) bool { return r.JobUID != "" && (r.Outcome == Succeeded || r.Try >= try) }

// update reads a record live, or starts from the zero value, and stores what change
// makes of it, provided that nobody else has written it meanwhile. If someone has,
// it starts again. If change, which may be nil, changes nothing, nothing is written.
func update[T any](ctx context.Context, r records, name string, change func(*T)) (value T, err error) {
	ref := backend.ObjectRef{APIVersion: "v1", Kind: "ConfigMap", Namespace: r.namespace, Name: name}
	for range maxTries {
		var stored *corev1.ConfigMap
		if value, stored, err = read[T](ctx, r, ref); err != nil || change == nil {
			return value, err
		}
		before, _ := json.Marshal(value) // Records are plain data.
		change(&value)
		after, _ := json.Marshal(value)
		if bytes.Equal(before, after) {
			return value, nil
		}
		if err = r.write(ctx, ref, stored, after); !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return value, err
		}
	}
	return value, err
}

func read[T any](ctx context.Context, r records, ref backend.ObjectRef) (value T, stored *corev1.ConfigMap, err error) {
	stored = &corev1.ConfigMap{}
	err = r.hub.Call(ctx, "get", ref, func(ctx context.Context) error {
		return r.hub.Client.Get(ctx, types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}, stored, backend.GetOptions{Live: true})
	})
	switch {
	case apierrors.IsNotFound(err):
		return value, nil, nil
	case err != nil:
		return value, nil, err
	case stored.Labels[backend.PackageLabel] != packageName:
		return value, nil, &backend.NotOwnedError{Object: ref, Owner: "someone else"}
	}
	if err := json.Unmarshal([]byte(stored.Data[recordKey]), &value); err != nil {
		return value, nil, fmt.Errorf("%s is damaged: %w", ref, err)
	}
	return value, stored, nil
}

func (r records) write(ctx context.Context, ref backend.ObjectRef, stored *corev1.ConfigMap, data []byte) error {
	manager := r.hub.Options.FieldManager
	record := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, Labels: map[string]string{backend.PackageLabel: packageName}},
		Data:       map[string]string{recordKey: string(data)},
	}
	if stored == nil {
		return r.hub.Write(ctx, "create", backend.Created, ref, func(ctx context.Context) error {
			return r.hub.Client.Create(ctx, record, backend.CreateOptions{FieldManager: manager})
		})
	}
	record.ResourceVersion = stored.ResourceVersion
	patch, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return r.hub.Write(ctx, "patch", backend.Updated, ref, func(ctx context.Context) error {
		return r.hub.Client.Patch(ctx, record, types.MergePatchType, patch, backend.PatchOptions{FieldManager: manager})
	})
}
