package analysis

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/api"
	prometheusv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
)

// NewPrometheus returns a [Provider] for PromQL. Credentials go in the config's RoundTripper.
//
// In a query, $cluster and $namespace become strings, $pods and $stablePods strings with a
// regular expression, and $window a duration. They bring their own quotes:
//
//	sum(increase(requests_total{cluster=$cluster, namespace=$namespace, pod=~$pods}[$window]))
func NewPrometheus(config api.Config) (Provider, error) {
	// The address is not repeated, since it may hold a password.
	if u, err := url.Parse(config.Address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the address of Prometheus must be a URL such as http://prometheus:9090")
	}
	client, err := api.NewClient(config)
	if err != nil {
		return nil, err
	}
	return prometheus{prometheusv1.NewAPI(client)}, nil
}

type prometheus struct{ api prometheusv1.API }

// Query implements [Provider].
func (p prometheus) Query(ctx context.Context, q Query) (float64, error) {
	text, err := expand(q)
	if err != nil {
		return 0, err
	}
	value, _, err := p.api.Query(ctx, text, q.Time)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // The URL may have a user's name.
	}
	if err != nil {
		return 0, fmt.Errorf("asking Prometheus: %w", err)
	}
	switch value := value.(type) {
	case *model.Scalar:
		return float64(value.Value), nil
	case model.Vector:
		switch {
		case len(value) == 0:
			return 0, errors.New("the query found no data")
		case len(value) > 1:
			return 0, fmt.Errorf("the query found %d series, and must find one", len(value))
		case value[0].Histogram == nil:
			return float64(value[0].Value), nil
		}
	}
	return 0, errors.New("the query's result is not one number")
}

// ValidateQuery implements [QueryValidator].
func (prometheus) ValidateQuery(text string) error {
	_, err := expand(Query{Text: text})
	return err
}

var (
	// tokens are PromQL's comments and three kinds of string, and our variables.
	tokens = regexp.MustCompile(`#.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`" + `|\$\w*`)
	// variables leave out the groups of label_replace, such as $1.
	variables = regexp.MustCompile(`\$(cluster|namespace|pods|stablePods|window)\b`)
)

// expand refuses a variable inside a string, where its value could end that string.
func expand(q Query) (text string, err error) {
	values := map[string]string{
		"$cluster": strconv.Quote(q.Cluster), "$namespace": strconv.Quote(q.Namespace),
		"$pods": anyOf(q.Pods), "$stablePods": anyOf(q.StablePods),
		"$window": fmt.Sprintf("%ds", int64(q.Window.Seconds())),
	}
	text = tokens.ReplaceAllStringFunc(q.Text, func(token string) string {
		value, known := values[token]
		switch {
		case known:
			return value
		case token[0] == '$':
			err = fmt.Errorf("%s is none of $cluster, $namespace, $pods, $stablePods and $window", token)
		case token[0] != '#' && variables.MatchString(token):
			err = fmt.Errorf("%s is in quotes; write it without, as in pod=~$pods", variables.FindString(token))
		}
		return token
	})
	return text, err
}

// anyOf returns a quoted regular expression that matches just these names.
func anyOf(names []string) string {
	if len(names) == 0 {
		return `"a^"` // An empty one would match every series that lacks the label.
	}
	escaped := make([]string, len(names))
	for i, name := range names {
		escaped[i] = regexp.QuoteMeta(name)
	}
	return strconv.Quote(strings.Join(escaped, "|"))
}
