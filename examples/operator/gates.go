package main

import (
	"fmt"

	"github.com/prometheus/client_golang/api"

	"github.com/kubeconvoy/convoy/rollout"
	"github.com/kubeconvoy/convoy/rollout/analysis"
)

// newGates returns the gate "analysis". Given an address, it has the provider "prometheus".
func newGates(prometheusAddress string) (map[string]rollout.Gate, error) {
	providers := map[string]analysis.Provider{}
	if prometheusAddress != "" {
		prometheus, err := analysis.NewPrometheus(api.Config{Address: prometheusAddress})
		if err != nil {
			return nil, fmt.Errorf("--prometheus-address: %w", err)
		}
		providers["prometheus"] = prometheus
	}
	return map[string]rollout.Gate{"analysis": &analysis.Gate{Providers: providers}}, nil
}
