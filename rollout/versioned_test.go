package rollout_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
)

const configured = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {
    nodeSelector: {},
    volumes: [{name: a, configMap: {name: web}}, {name: b, secret: {secretName: web}},
      {name: c, projected: {sources: [{configMap: {name: web}}, {secret: {name: web}}]}}],
    initContainers: [{name: init, image: "init:1", envFrom: [{configMapRef: {name: web}}, {secretRef: {name: web}}]}],
    containers: [{name: web, image: IMAGE, env: [
      {name: A, valueFrom: {configMapKeyRef: {name: web, key: v}}}, {name: B, valueFrom: {secretKeyRef: {name: web, key: v}}}]}]}}}}`

var webConfig = []rollout.OverrideTarget{{Kind: "ConfigMap", Name: "web"}, {Kind: "Secret", Name: "web"}}

func versioned(t testing.TB, shares ...int32) *product {
	p := newProduct(t, shares...)
	p.deliver(configured)
	p.Spec.Versioned = webConfig
	p.with(config("c1"), secret("password-1"))
	p.Spec.Steps = approved("1")
	p.settle()
	return p
}

// seen returns how many of a cluster's pods see each ConfigMap and Secret, as "config secret".
func (p *product) seen(cluster string) map[string]int {
	p.t.Helper()
	var list corev1.PodList
	p.names(cluster, &list)
	counts := map[string]int{}
	for _, pod := range list.Items {
		if pod.DeletionTimestamp != nil || len(pod.Spec.Volumes) == 0 {
			continue
		}
		var c corev1.ConfigMap
		var s corev1.Secret
		p.get(cluster, pod.Spec.Volumes[0].ConfigMap.Name, &c)
		p.get(cluster, pod.Spec.Volumes[1].Secret.SecretName, &s)
		counts[c.Data["v"]+" "+string(s.Data["v"])]++
	}
	return counts
}

func (p *product) copies(cluster string) int {
	return len(p.names(cluster, &corev1.ConfigMapList{})) + len(p.names(cluster, &corev1.SecretList{}))
}

func (p *product) hubSecrets() int {
	var list corev1.SecretList
	must(p.t, p.World.Hub().Admin().List(p.t.Context(), &list, backend.ListOptions{}))
	return len(list.Items)
}

func TestEveryReferenceFollowsAVersionedObject(t *testing.T) {
	p := versioned(t, 1)
	var d appsv1.Deployment
	p.get("eu", "web", &d)
	spec, err := json.Marshal(d.Spec.Template.Spec)
	must(t, err)
	for _, list := range []backend.ObjectList{&corev1.ConfigMapList{}, &corev1.SecretList{}} {
		name := p.names("eu", list)[0]
		wantEqual(t, "references to "+name, 4, strings.Count(string(spec), `"`+name+`"`))
	}
	wantEqual(t, "the container's name", "web", d.Spec.Template.Spec.Containers[0].Name)
	p.wantQuiet()
}

func TestAChangeOfConfigurationAloneIsACanary(t *testing.T) {
	for name, next := range map[string][2]string{"ConfigMap": {"c2", "password-1"}, "Secret": {"c1", "password-2"}} {
		t.Run(name, func(t *testing.T) {
			p, changed := versioned(t, 3, 1), next[0]+" "+next[1]
			p.Spec.Paused = true
			p.with(config(next[0]), secret(next[1]))
			p.runFor(time.Minute)
			wantEqual(t, "copies while paused", 2, p.copies("eu"))

			p.Spec.Paused = false
			p.hold()
			wantEqual(t, "at the step", map[string]int{"c1 password-1": 2, changed: 1}, p.seen("eu"))
			p.abort()
			p.goneBack()
			p.World.Advance(time.Minute)
			wantEqual(t, "after the abort", map[string]int{"c1 password-1": 3}, p.seen("eu"))
			wantEqual(t, "copies after the abort", 2, p.copies("eu"))

			p.retry()
			p.hold()
			p.approve()
			p.settle()
			p.runFor(time.Minute)
			wantEqual(t, "at the end", map[string]int{changed: 3}, p.seen("eu"))
			wantEqual(t, "copies at the end", 2, p.copies("eu"))
			wantEqual(t, "the hub's key and version", 2, p.hubSecrets())
			p.finalize()
			wantEqual(t, "what is left", 0, p.copies("eu")+p.hubSecrets())
		})
	}
}

func TestAClusterThatJoinsGetsTheStableSecretThatTheSpecNoLongerHas(t *testing.T) {
	p := versioned(t, 2)
	p.with(config("c1"), secret("password-2"))
	p.hold()
	p.abort()
	p.join("us", 1)
	p.goneBack()
	wantEqual(t, "what its pod sees", map[string]int{"c1 password-1": 1}, p.seen("us"))
}

func TestOptingInOrOutIsARolloutLikeAnyOther(t *testing.T) {
	p := newProduct(t, 2)
	p.deliver(configured)
	p.with(config("c1"), secret("password-1"))
	p.Spec.Steps = approved("1")
	p.settle()
	wantEqual(t, "calls about the hub's Secrets", 0, p.hubSecrets())
	p.Spec.Versioned = webConfig
	p.with(config("c2"), secret("password-2"))
	p.hold()
	wantEqual(t, "at the step", map[string]int{"c1 password-1": 1, "c2 password-2": 1}, p.seen("eu"))
	p.approve()
	p.settle()

	p.Spec.Versioned, p.Spec.Steps = nil, nil
	p.settle()
	wantEqual(t, "ConfigMaps", []string{"web"}, p.names("eu", &corev1.ConfigMapList{}))
	p.finalize()
	wantEqual(t, "the hub's Secrets", 0, p.hubSecrets())
}

func TestASecretsDataAndAnyPlainHashOfItStayOutOfAllButSecrets(t *testing.T) {
	first, second := versioned(t, 1), versioned(t, 1)
	stored, err := json.Marshal([]any{first.revisions(), first.Status})
	must(t, err)
	for _, text := range []string{"password-1", base64.StdEncoding.EncodeToString([]byte("password-1"))} {
		if strings.Contains(string(stored), text) {
			t.Errorf("%s is in %s", text, stored)
		}
	}
	if name := first.names("eu", &corev1.SecretList{})[0]; second.get("eu", name, &corev1.Secret{}) {
		t.Errorf("two hubs call the same data %s, so a guess at it can be checked", name)
	}
}

func TestTwoControllersAgreeOnTheKeyOfSecretsHashes(t *testing.T) {
	p := newProduct(t, 1)
	p.deliver(configured)
	p.Spec.Versioned = webConfig
	p.with(config("c1"), secret("password-1"))
	p.World.Intercept(func(c sim.Call) error {
		if c.Cluster == "" && c.Verb == "create" && c.Kind == "Secret" {
			p.World.Intercept(nil)
			p.once()
		}
		return nil
	})
	p.settle()
	wantEqual(t, "revisions", 1, len(p.revisions()))
	wantEqual(t, "the hub's key and version", 2, p.hubSecrets())
}

func TestAHookSeesTheConfigurationOfItsOwnRevision(t *testing.T) {
	p := versioned(t, 1)
	p.with(config("c2"), secret("password-2"))
	p.hooks(rollout.Hook{Events: before, Job: runner("Job", "migrate:2", 0, "envFrom: [{configMapRef: {name: web}}, {secretRef: {name: web}}]")})
	p.untilRunning("eu", "migrate:2")
	wantEqual(t, "copies", 4, p.copies("eu"))
	wantEqual(t, "what the stable pod sees", map[string]int{"c1 password-1": 1}, p.seen("eu"))
	p.hold()
}

// bulk returns ConfigMaps of so many MiB in all, which no compression can shrink much.
func bulk(mebibytes int, seed uint64) (objects []string) {
	random := rand.NewChaCha8([32]byte{byte(seed)})
	for i := range 2 * mebibytes {
		data := make([]byte, 380<<10)
		_, _ = random.Read(data)
		objects = append(objects, fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "bulk-%d"}, "data": {"v": %q}}`, i, base64.StdEncoding.EncodeToString(data)))
	}
	return objects
}

func TestALargeRevisionIsStoredInPartsAndCanBeGoneBackTo(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	p := newProduct(t, 1)
	p.with(bulk(2, 1)...)
	if _, err := p.Pass(t.Context()); !backend.IsTerminal(err) {
		t.Fatalf("without Large, err = %v", err)
	}
	reconcile := p.Reconcile
	p.Reconcile = func(ctx context.Context, a app, status rollout.Status) (backend.Result[rollout.Status], error) {
		a.Large = true
		return reconcile(ctx, a, status)
	}
	p.Spec.RevisionHistoryLimit, p.Spec.Steps = new(int32(0)), approved("1")
	p.settle()
	for _, r := range p.revisions() {
		if len(r.Data.Raw) > 1100<<10 {
			t.Errorf("revision %s has %d bytes", r.Name, len(r.Data.Raw))
		}
	}
	var first, back corev1.ConfigMap
	p.get("eu", "bulk-3", &first)

	p.with(bulk(2, 2)...)
	p.hold()
	p.abort()
	p.goneBack()
	p.get("eu", "bulk-3", &back)
	wantEqual(t, "the data is back", true, first.Data["v"] == back.Data["v"])

	p.with(config("small"))
	p.Spec.Steps = nil
	p.settle()
	wantEqual(t, "revisions and parts", 1, len(p.revisions()))

	p.with(bulk(17, 1)...)
	if _, err := p.Pass(t.Context()); !backend.IsTerminal(err) || !strings.Contains(err.Error(), "16777216 bytes") {
		t.Errorf("past the limit, err = %v", err)
	}
}
