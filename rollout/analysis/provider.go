package analysis

import (
	"context"
	"time"
)

// A Provider answers queries about metrics. It is asked about many clusters at once.
type Provider interface {
	// Query returns one number. No data, and more than one series, are errors.
	Query(ctx context.Context, q Query) (float64, error)
}

// ProviderFunc is a function that implements [Provider].
type ProviderFunc func(ctx context.Context, q Query) (float64, error)

// Query calls f.
func (f ProviderFunc) Query(ctx context.Context, q Query) (float64, error) { return f(ctx, q) }

// A QueryValidator is a [Provider] that can refuse a query's text before a rollout starts.
type QueryValidator interface {
	ValidateQuery(text string) error
}

// Query asks about some pods of one cluster. The provider puts the other fields into the
// text, quoted as its language needs.
type Query struct {
	// Text is the spec's.
	Text               string
	Cluster, Namespace string
	// Pods are the names of those that it is about: the updated ones or, for the other half
	// of a comparison, the stable ones. StablePods are always the stable ones, and may be none.
	Pods, StablePods []string
	// Time is the end of the Window. The windows of one check never overlap.
	Time   time.Time
	Window time.Duration
}
