package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeconvoy/convoy/conditions"
	"github.com/kubeconvoy/convoy/schedule"
)

// An outagePlan is what becomes of a Release once some clusters have been down for long.
type outagePlan struct {
	Down []string `json:"down"`
	// Missing counts the replicas that stay in those clusters, and Why says what keeps them.
	Missing  int32           `json:"missing"`
	Why      string          `json:"why,omitempty"`
	Clusters []outageCluster `json:"clusters"`
}

type outageCluster struct {
	Name   string `json:"name"`
	Before int32  `json:"before"`
	After  int32  `json:"after"`
}

// checkDown refuses a misspelt name, for which every Release would look safe.
func (p *planner) checkDown() error {
	for _, name := range p.down {
		if !slices.ContainsFunc(p.clusters, func(c schedule.Cluster) bool { return c.Name == name }) {
			return fmt.Errorf("--down: the files have no Cluster %q", name)
		}
	}
	return nil
}

// planOutage schedules again, from the targets that req has just been given.
func (p *planner) planOutage(ctx context.Context, scheduler *schedule.Scheduler, req schedule.Request) *outagePlan {
	if len(p.down) == 0 {
		return nil
	}
	req.Clusters = slices.Clone(req.Clusters)
	for i := range req.Clusters {
		if c := &req.Clusters[i]; slices.Contains(p.down, c.Name) {
			c.Status = schedule.ClusterStatus{Health: schedule.Unreachable, Since: &metav1.Time{}}
		}
	}
	after, err := scheduler.Schedule(ctx, req)

	out, rows := &outagePlan{Down: p.down}, map[string]outageCluster{}
	for _, c := range req.Status.Capacity.Clusters {
		rows[c.Name] = outageCluster{Name: c.Name, Before: c.Replicas}
	}
	for _, c := range after.Status.Capacity.Clusters {
		rows[c.Name] = outageCluster{Name: c.Name, Before: rows[c.Name].Before, After: c.Replicas}
		if slices.Contains(p.down, c.Name) {
			out.Missing += c.Replicas
		}
	}
	out.Clusters = slices.SortedFunc(maps.Values(rows), func(a, b outageCluster) int { return cmp.Compare(a.Name, b.Name) })

	switch held, _ := conditions.Get(after.Status.Conditions, schedule.FailoverHeld); {
	case out.Missing == 0:
	case err != nil:
		out.Why = strings.ReplaceAll(err.Error(), "\n", "; ")
	default:
		out.Why = cmp.Or(held.Message, "the placement has no failover")
	}
	return out
}

func writeOutage(out *bytes.Buffer, outage *outagePlan) {
	if outage == nil {
		return
	}
	fmt.Fprintf(out, "\n  With %s down, ", strings.Join(outage.Down, " and "))
	if outage.Missing == 0 {
		out.WriteString("no pod stays missing:\n")
	} else {
		fmt.Fprintf(out, "%d pods stay missing (%s):\n", outage.Missing, outage.Why)
	}
	rows := [][]string{{"CLUSTER", "BEFORE", "AFTER"}}
	for _, c := range outage.Clusters {
		rows = append(rows, []string{c.Name, fmt.Sprint(c.Before), fmt.Sprint(c.After)})
	}
	writeTable(out, rows)
}
