// Package analysis judges a canary by its metrics. A release whose pods are Ready, and
// answer with errors, is aborted.
//
// The program says which servers exist:
//
//	prometheus, err := analysis.NewPrometheus(api.Config{Address: "http://prometheus:9090"})
//	reconciler.Gates = map[string]rollout.Gate{
//		"analysis": &analysis.Gate{Providers: map[string]analysis.Provider{"prometheus": prometheus}},
//	}
//
// A step then has a [rollout.Check] whose arguments are a [Spec]: a [Threshold] on the
// updated pods, or a [Comparison] with the stable ones.
package analysis
