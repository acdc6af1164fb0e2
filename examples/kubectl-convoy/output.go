package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/kubeconvoy/convoy/rollout"
)

const maxBarWidth = 40

func (r reading) describe() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", r.state.Reason, r.state.Message)
	width := int32(1)
	for _, c := range r.Clusters {
		width = max(width, c.Replicas, c.UpdatedReplicas)
	}
	// The status of waves has clusters, and no pods.
	countsPods := slices.ContainsFunc(r.Clusters, func(c rollout.ClusterStatus) bool { return c.Replicas+c.UpdatedReplicas > 0 })
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, c := range r.Clusters {
		fmt.Fprintf(table, "  %s", c.Name)
		if countsPods {
			fmt.Fprintf(table, "\t%s\t%d of %d updated, %d available", bar(c, width), c.UpdatedReplicas, c.Replicas, c.AvailableReplicas)
		}
		if why := cmp.Or(c.Message, c.Reason); why != "" {
			fmt.Fprintf(table, "\t%s", why)
		}
		fmt.Fprintln(table)
	}
	table.Flush() // A builder cannot fail.
	for _, c := range r.Checks {
		fmt.Fprintf(&out, "  check %s, %s: %s\n", c.Name, map[bool]string{true: "passed", false: "not passed"}[c.Passed], c.Message)
	}
	return out.String()
}

// bar has a block for each pod, unless the widest cluster has too many. One updated pod always shows.
func bar(c rollout.ClusterStatus, widest int32) string {
	blocks := func(pods int32) int {
		return int((int64(max(pods, 0))*int64(min(widest, maxBarWidth)) + int64(widest) - 1) / int64(widest))
	}
	updated := blocks(c.UpdatedReplicas)
	return strings.Repeat("█", updated) + strings.Repeat("░", max(0, blocks(c.Replicas)-updated))
}

func (r reading) writeHistory(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REVISION\tSTARTED\tTOOK\tENDING\tAPPROVALS\tCAUSE")
	for _, a := range r.History {
		took := "-"
		if a.EndTime != nil {
			took = a.EndTime.Sub(a.StartTime.Time).String()
		}
		var approvals []string
		for _, approval := range a.Approvals {
			what := fmt.Sprint("step ", approval.Step)
			if approval.All {
				what = "all"
			}
			approvals = append(approvals, what+" by "+cmp.Or(approval.By, "unknown"))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", a.Revision, a.StartTime.UTC().Format(time.RFC3339), took,
			cmp.Or(string(a.Ending), "-"), cmp.Or(strings.Join(approvals, ", "), "-"), cmp.Or(a.Message, "-"))
	}
	return table.Flush()
}
