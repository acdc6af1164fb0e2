package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/kubeconvoy/convoy/schedule"
)

// meanings put the reasons for a choice in words.
var meanings = map[string]string{
	reasonListed:                  "listed in the spec",
	schedule.BecauseNamed:         "named in the placement",
	schedule.BecauseSelected:      "matches the selector",
	schedule.BecauseRanked:        "ranks high enough in its region",
	schedule.BecauseNotAskedFor:   "no region, name or selector asks for it",
	schedule.BecauseUnschedulable: "marked unschedulable",
	schedule.BecauseIncapable:     "lacks a capability",
	schedule.BecauseTainted:       "has a taint that is not tolerated",
	schedule.BecauseUnlabelled:    "lacks the label to spread by",
	schedule.BecauseSkew:          "would skew the spread",
	schedule.BecauseOutranked:     "others in its region rank higher",
}

func writeJSON(w io.Writer, plans []plan) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string][]plan{"plans": plans})
}

func writeText(w io.Writer, plans []plan) error {
	var out bytes.Buffer
	for i, p := range plans {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(p.title())
		if p.Chart != nil {
			fmt.Fprintf(&out, ", chart %s", p.Chart)
		}
		switch {
		case p.Unschedulable != "":
			out.WriteString(": cannot be scheduled\n")
			writeTable(&out, choiceTable(p))
		case len(p.Clusters) > 0:
			out.WriteString("\n")
			writeTable(&out, choiceTable(p))
			writeSteps(&out, p.Steps)
			writeOutage(&out, p.Outage)
			writeDiff(&out, p.Diff)
		case len(p.Pools) > 0:
			out.WriteString("\n")
			writeTable(&out, poolTable(p.Pools))
		case p.Kind == "PoolSet":
			out.WriteString(": no pools\n")
		default:
			out.WriteString(": valid\n")
		}
	}
	_, err := out.WriteTo(w)
	return err
}

func choiceTable(p plan) [][]string {
	rows := [][]string{{"CLUSTER", "CHOSEN", "PODS", "WHY"}}
	for _, c := range p.Clusters {
		chosen, pods, why := "no", "-", cmp.Or(meanings[c.Reason], c.Reason)
		switch {
		case c.Chosen && p.Unschedulable != "":
			chosen = "would be"
		case c.Chosen:
			chosen, pods = "yes", describePods(c.Replicas, p.Autoscaled)
		}
		if c.Detail != "" {
			why += ": " + c.Detail
		}
		rows = append(rows, []string{c.Name, chosen, pods, why})
	}
	return rows
}

func writeSteps(out *bytes.Buffer, steps []stepPlan) {
	if len(steps) == 0 {
		out.WriteString("\n  An upgrade has no steps: it goes on until all pods are updated.\n")
		return
	}
	out.WriteString("\n  An upgrade, as updated + stable pods; after the last step all are updated:\n")
	// Clusters are the rows, since there may be a thousand.
	rows := [][]string{{"STEP"}, {"ASKS FOR"}, {"WAITS FOR"}}
	for _, c := range steps[0].Clusters {
		rows = append(rows, []string{c.Name})
		for _, w := range steps[0].Workloads {
			rows = append(rows, []string{"  " + w.Kind + " " + w.Name})
		}
	}
	for _, step := range steps {
		column := []string{fmt.Sprint(step.Step), step.Replicas, describeWaits(step)}
		for i, c := range step.Clusters {
			column = append(column, describeCluster(c))
			for _, w := range step.Workloads {
				column = append(column, describeCluster(w.Clusters[i]))
			}
		}
		for i, cell := range column {
			rows[i] = append(rows[i], cell)
		}
	}
	writeTable(out, rows)
}

func describeWaits(step stepPlan) string {
	var waits []string
	if step.SoakSeconds > 0 {
		waits = append(waits, (time.Duration(step.SoakSeconds) * time.Second).String())
	}
	waits = append(waits, step.Gates...)
	if step.Approval {
		waits = append(waits, "approval")
	}
	return cmp.Or(strings.Join(waits, ", "), "-")
}

func describeCluster(c clusterPods) string {
	switch {
	case c.Weight > 0:
		return fmt.Sprintf("%d + %d, %d%% of traffic", c.Updated, c.Stable, c.Weight)
	case c.Updated > 0 || c.Stable > 0:
		return fmt.Sprintf("%d + %d", c.Updated, c.Stable)
	case c.Reached: // It has no share, as with a DaemonSet.
		return "updated"
	}
	return "stable"
}

func poolTable(pools []poolPlan) [][]string {
	var total int64
	updatedAt := map[int]int64{}
	for _, p := range pools {
		total += int64(p.Replicas)
		updatedAt[p.Step] = total // The pools are in the order of updating.
	}
	rows := [][]string{{"POOL", "PODS", "UPDATED AT STEP", "THEN UPDATED + STABLE", "WORKLOAD"}}
	for _, p := range pools {
		sum := fmt.Sprintf("%d + %d", updatedAt[p.Step], total-updatedAt[p.Step])
		rows = append(rows, []string{p.Name, describePods(p.Replicas, p.Autoscaled), fmt.Sprint(p.Step), sum, p.Workload})
	}
	return rows
}

func describePods(n int32, autoscaled bool) string {
	if autoscaled {
		return fmt.Sprintf("%d, then autoscaled", n)
	}
	return fmt.Sprint(n)
}

// writeTable leaves out a table that has only its heading.
func writeTable(out *bytes.Buffer, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, "  "+strings.Join(row, "\t"))
	}
	table.Flush() // A buffer cannot fail.
}
