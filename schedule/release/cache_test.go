package release_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeconvoy/convoy/backend/sim"
	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/schedule"
)

// webWithPassword is a Deployment, and a Secret that it reads.
var webWithPassword = strings.Replace(web, "name: main,", "name: main, envFrom: [{secretRef: {name: web}}],", 1) +
	"{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {password: p-VERSION}}\n---\n"

var hooks = job("migrate", "helm.sh/hook: 'pre-install,pre-upgrade'", "") +
	job("notify", "helm.sh/hook: 'post-install,post-upgrade', helm.sh/hook-delete-policy: hook-succeeded", "") +
	job("backup", "helm.sh/hook: pre-delete", "") +
	object("ServiceAccount", "migrate", "helm.sh/hook: 'pre-install,pre-upgrade'")

func (f *fixture) useCaches() {
	f.reconciler.Scheduler.Cache, f.reconciler.Rollout.Cache = &schedule.Cache{}, &rollout.Cache{}
}

func (f *fixture) versionThePassword() {
	f.Spec.Rollout.Versioned = []rollout.OverrideTarget{{Kind: "Secret", Name: "web"}}
}

func (f *fixture) pass() {
	f.t.Helper()
	_, err := f.Pass(f.t.Context())
	f.must(err)
}

// comeToRest goes on after Ready, until the last revision's pods and copies are gone.
func (f *fixture) comeToRest() {
	f.t.Helper()
	f.pass()
	f.settle()
	for range 3 {
		f.World.Advance(time.Minute)
		f.pass()
	}
}

func TestASettledReleaseAsksOnlyTheHubsCache(t *testing.T) {
	for _, c := range []struct {
		name, manifests string
		versioned       bool
	}{
		{"plain", webWithPassword, false},
		{"hooks", webWithPassword + hooks, false},
		{"a versioned Secret", webWithPassword, true},
		{"both", webWithPassword + db + hooks, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, sim.New(), c.manifests, "eu", "us")
			f.useCaches()
			if c.versioned {
				f.versionThePassword()
			}
			for _, version := range []string{"1", "2"} {
				f.Spec.Chart.Version = version
				f.comeToRest()

				before := f.Status.DeepCopy()
				f.World.ResetCalls()
				f.pass()
				for _, call := range f.World.Calls() {
					if call.Cluster != "" || call.Verb != "list" || call.Live {
						t.Errorf("version %s: %v, live: %t", version, call, call.Live)
					}
				}
				if diff := cmp.Diff(before, &f.Status); diff != "" {
					t.Errorf("the status changed (-before +after):\n%s", diff)
				}
			}
		})
	}
}

// BenchmarkSettledRelease has a chart of 50 objects and 110 KiB on three clusters.
func BenchmarkSettledRelease(b *testing.B) {
	manifests := webWithPassword + db + hooks
	for i := range 43 {
		var data []string
		for key := range 40 {
			data = append(data, fmt.Sprintf("key-%d: %s", key, strings.Repeat("x", 50)))
		}
		manifests += fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: c-%d}, data: {%s}}\n---\n", i, strings.Join(data, ", "))
	}
	for _, versioned := range []bool{false, true} {
		f := newFixture(b, sim.New(), manifests, "eu", "us", "ap")
		if versioned {
			f.versionThePassword()
		}
		f.comeToRest()
		for _, cached := range []bool{false, true} {
			b.Run(fmt.Sprintf("versioned=%t/cached=%t", versioned, cached), func(b *testing.B) {
				f.useCaches()
				if !cached {
					f.reconciler.Scheduler.Cache, f.reconciler.Rollout.Cache = nil, nil
				}
				f.pass()
				b.ReportAllocs()
				for b.Loop() {
					f.pass()
				}
			})
		}
	}
}
