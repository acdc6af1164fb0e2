package clientgo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/kubeconvoy/convoy/backend"
)

const maxProbeBytes = 16 << 10

// Probe asks a cluster's API server whether it is ready, and waits at most 5 seconds.
// Hand the result to schedule.ClusterStatus.Observe.
//
// [backend.IsUnreachable] is true of the error if there is no answer, or the credentials
// are missing or refused. Any other error is a server that says which of its checks fail.
func (f *Fleet) Probe(ctx context.Context, ref backend.ClusterRef) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	m, err := f.member(ctx, ref)
	if err != nil {
		return err
	}
	return m.call(ctx, write{}, m.link.ready)
}

func (l *link) ready(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, l.server.JoinPath("readyz").String(), nil)
	if err != nil {
		return err
	}
	reply, err := l.RoundTrip(req)
	if err != nil {
		return unreachable(err)
	}
	defer reply.Body.Close()

	switch reply.StatusCode {
	case http.StatusOK, http.StatusForbidden, http.StatusTooManyRequests: // The last two come from a server that works.
		return nil
	case http.StatusInternalServerError:
		body, _ := io.ReadAll(io.LimitReader(reply.Body, maxProbeBytes)) // What did arrive will do.
		return errors.New(strings.Join(append([]string{"the API server is not ready"}, failedChecks(string(body))...), "; "))
	}
	return unreachable(fmt.Errorf("/readyz answered %s", http.StatusText(reply.StatusCode)))
}

// failedChecks picks lines such as "[-]etcd failed: reason withheld".
func failedChecks(report string) (failed []string) {
	for line := range strings.Lines(report) {
		if check, isFailure := strings.CutPrefix(line, "[-]"); isFailure {
			failed = append(failed, strings.TrimSpace(check))
		}
	}
	return failed
}
