package clientgo_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kubeconvoy/convoy/backend"
	"github.com/kubeconvoy/convoy/backend/clientgo"
)

const roundTrip = 20 * time.Millisecond

// fakeNetwork is a cluster for a synctest bubble. An object whose name starts with "hang" never
// comes, and one named by a number is refused with that status. One named "slow" takes three
// seconds, and any name may end in a delay, as "500+3s" does.
type fakeNetwork struct {
	hangs, refuses atomic.Bool
	probes         atomic.Int32
	// latency is added to every round trip.
	latency time.Duration
}

func (n *fakeNetwork) RoundTrip(r *http.Request) (*http.Response, error) {
	name := path.Base(r.URL.Path)
	if name == "readyz" {
		n.probes.Add(1)
	}
	if n.refuses.Load() {
		return nil, errors.New("connection refused")
	}
	if n.hangs.Load() || strings.HasPrefix(name, "hang") {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	name, delay, _ := strings.Cut(name, "+")
	extra, _ := time.ParseDuration(delay)
	took := roundTrip + n.latency + extra
	if name == "slow" {
		took += 3 * time.Second
	}
	select {
	case <-time.After(took):
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	w := httptest.NewRecorder()
	if status, err := strconv.Atoi(name); err == nil {
		w.WriteHeader(status)
	}
	fmt.Fprint(w, coreResources)
	return w.Result(), nil
}

func fakeFleet(t *testing.T, network *fakeNetwork) *clientgo.Fleet {
	fleet := &clientgo.Fleet{Source: clientgo.SourceFunc(func(context.Context, backend.ClusterRef) (clientgo.Access, error) {
		return clientgo.Access{Config: &rest.Config{Host: "https://eu.invalid", Transport: network}}, nil
	})}
	t.Cleanup(fleet.Close)
	return fleet
}

func getWithin(t *testing.T, timeout time.Duration, c backend.ClusterClient, name string) error {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	return get(ctx, c, name)
}

func TestSilentClusterFailsFastUntilItAnswers(t *testing.T) {
	for _, cause := range []string{"deadline exceeded", "connection refused"} {
		synctest.Test(t, func(t *testing.T) {
			network := &fakeNetwork{}
			fault := &network.hangs
			if cause == "connection refused" {
				fault = &network.refuses
			}
			fleet := fakeFleet(t, network)
			c := cluster(t, fleet, eu)
			must(t, get(t.Context(), c, "a"))
			fault.Store(true)
			wantUnreachable(t, getWithin(t, 10*time.Second, c, "private"), cause)

			<-time.After(time.Minute)
			start := time.Now()
			wantUnreachable(t, get(t.Context(), c, "a"), cause)
			_, err := fleet.Cluster(t.Context(), eu)
			wantUnreachable(t, err, cause)
			if took := time.Since(start); took != 0 || strings.Contains(fmt.Sprint(err), "private") {
				t.Errorf("got %v after %v, want it at once and without the first call's object", err, took)
			}
			if n := network.probes.Load(); n < 5 || n > 25 {
				t.Errorf("got %d probes in a minute, want 5 to 25", n)
			}
			cluster(t, fleet, ref("team", "us"))

			fault.Store(false)
			<-time.After(11 * time.Second) // a probe that hangs, and the longest pause
			must(t, get(t.Context(), c, "a"))
		})
	}
}

func TestHealthyClusterIsNotCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{}
		c := cluster(t, fakeFleet(t, network), eu)
		cancelled, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		for _, err := range []error{
			get(cancelled, c, "hang"), getWithin(t, 0, c, "a"),
			get(t.Context(), c, "429"), get(t.Context(), c, "503"), get(t.Context(), c, "401"),
		} {
			if err == nil || errors.Is(err, backend.ErrUnreachable) {
				t.Errorf("got %v, want the call's own error", err)
			}
		}
		if n := network.probes.Load(); n != 0 {
			t.Errorf("got %d probes, want none", n)
		}

		// One slow API costs the others a round trip.
		wantUnreachable(t, getWithin(t, time.Second, c, "hang"), "deadline")
		<-time.After(roundTrip)
		synctest.Wait()
		must(t, get(t.Context(), c, "a"))
	})
}

// The bubble fails the test if a probe outlives it.
func TestReleaseStopsTheProbes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{}
		network.refuses.Store(true)
		wantUnreachable(t, get(t.Context(), cluster(t, fakeFleet(t, network), eu), "a"), "refused")
	})
}

func TestProbeGoesThroughTheDialer(t *testing.T) {
	hub, fleet := secretFleet(t, clientgo.FormatAddress, clientgo.Allow{})
	hub.put("team", "eu", newAPIServer(t).address("me"))
	var up atomic.Bool
	var dials atomic.Int32
	fleet.Dial = func(ctx context.Context, _ backend.ClusterRef, network, address string) (net.Conn, error) {
		defer dials.Add(1)
		if !up.Load() {
			return nil, errors.New("no tunnel")
		}
		return (&net.Dialer{}).DialContext(ctx, network, address)
	}
	c := cluster(t, fleet, eu)
	wantUnreachable(t, get(t.Context(), c, "a"), "no tunnel")
	eventually(t, "a probe has failed", func() bool { return dials.Load() > 1 })
	up.Store(true)
	eventually(t, "the cluster is back", func() bool { return get(t.Context(), c, "a") == nil })
}

// lossyConn stays open, but once cut delivers nothing.
type lossyConn struct {
	net.Conn
	cut atomic.Bool
}

func (c *lossyConn) Write(p []byte) (int, error) {
	if c.cut.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// It takes one probe's timeout, in real time.
func TestDeadConnectionIsReplaced(t *testing.T) {
	hub, fleet := secretFleet(t, clientgo.FormatAddress, clientgo.Allow{})
	hub.put("team", "eu", newAPIServer(t).address("me"))
	var latest atomic.Pointer[lossyConn]
	fleet.Dial = func(ctx context.Context, _ backend.ClusterRef, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
		latest.Store(&lossyConn{Conn: conn})
		return latest.Load(), err
	}
	c := cluster(t, fleet, eu)
	wantUser(t, c, "me")
	latest.Load().cut.Store(true)
	wantUnreachable(t, getWithin(t, 100*time.Millisecond, c, "a"), "deadline")
	eventually(t, "the cluster is back", func() bool { return get(t.Context(), c, "a") == nil })
}
