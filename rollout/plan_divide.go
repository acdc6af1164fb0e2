package rollout

import (
	"maps"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/steps"
	"github.com/kubeconvoy/convoy/replica"
)

// A part is what falls to one cluster of the pods that the steps ask for.
type part struct {
	updated int32
	weight  *int32
}

// divideSteps returns each cluster's part at the last of steps. It plays the steps
// from the start, to find how many pods each may have updated by now. It then
// places those with the granted counts as minimums, so a pod that was updated stays
// where it is unless its step has come to allow fewer.
func divideSteps(steps []Step, clusters []Cluster, granted map[string]int32) (map[string]part, error) {
	played, lastStep := map[string]int32{}, map[string]int{}
	for i, step := range steps {
		matches := step.Clusters.Matcher()
		var aimed []Cluster
		var pods, before int32
		for _, c := range clusters {
			if matches(c) {
				aimed = append(aimed, c)
				lastStep[c.Name] = i
				pods += c.Replicas
				before += played[c.Name]
			}
		}
		total, err := scaled(step.Replicas, pods)
		if err == nil {
			err = step.Distribution.spread(max(total, before), aimed, played, played)
		}
		if err != nil {
			return nil, err
		}
	}

	parts := map[string]part{}
	for i, step := range steps {
		var group []Cluster
		var total int32
		for _, c := range clusters {
			if j, ok := lastStep[c.Name]; ok && j == i {
				group = append(group, c)
				total += played[c.Name]
			}
		}
		counts := map[string]int32{}
		if err := step.Distribution.spread(total, group, granted, counts); err != nil {
			return nil, err
		}
		for name, n := range counts {
			if n > 0 {
				parts[name] = part{updated: n, weight: step.Weight}
			}
		}
	}
	return parts, nil
}

// spread divides total over clusters, each between its floor and its share, into counts.
func (d Distribution) spread(total int32, clusters []Cluster, floors, counts map[string]int32) error {
	targets := make([]replica.Target, len(clusters))
	for i, c := range clusters {
		targets[i] = replica.Target{Name: c.Name, Weight: int64(c.Replicas), Min: min(floors[c.Name], c.Replicas), Max: &clusters[i].Replicas}
		switch d.Mode {
		case replica.Equal:
			targets[i].Weight = 1
		case replica.Weighted:
			targets[i].Weight = d.Weights[c.Name]
		}
	}
	shares, err := divideByName(total, targets, replica.Options{Ordered: d.Mode == replica.Sequential})
	maps.Copy(counts, shares)
	return err
}

// divideByName is replica.Divide into a map. With no targets it gives nothing.
func divideByName(total int32, targets []replica.Target, opts replica.Options) (map[string]int32, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	shares, err := replica.Divide(total, targets, opts)
	counts := make(map[string]int32, len(shares))
	for _, share := range shares {
		counts[share.Name] = share.Replicas
	}
	return counts, err
}

// inOrder returns a copy of clusters with those that are named first.
func inOrder(clusters []Cluster, names []string) []Cluster {
	return steps.InOrder(clusters, names, func(c Cluster) string { return c.Name })
}

// scaled resolves a count, or a percent that rounds up, to at most total.
func scaled(value intstr.IntOrString, total int32) (int32, error) {
	n, err := amount.Scale(value, total)
	return min(n, total), err
}
