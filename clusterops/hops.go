package clusterops

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubeconvoy/convoy/backend"
)

// HopsRequest is the input of [Hops]. Its versions are like "1.33.4" or "v1.33.4".
type HopsRequest struct {
	// From is the API servers' version, and To the one that is wanted.
	From, To string
	// Offered are the versions that the program can install.
	Offered []string
	// Kubelet is the version of the oldest kubelet that the hops leave as it is. Leave it
	// empty if each hop upgrades every node.
	Kubelet string
}

// Hops returns the versions to install one after another, spelt as they are offered. It is a
// pure function, and follows Kubernetes' version skew policy.
//
// No minor version is skipped, and each on the way is taken at its newest patch. There is no hop
// for a cluster that is at its target. The error is terminal: a downgrade, a version that is not
// offered, or a kubelet that would fall too far behind.
func Hops(req HopsRequest) ([]string, error) {
	hops, err := req.hops()
	if err != nil {
		return nil, fmt.Errorf("%w: from Kubernetes %s to %s: %w", backend.ErrTerminal, req.From, req.To, err)
	}
	return hops, nil
}

func (req HopsRequest) hops() ([]string, error) {
	texts := slices.Concat([]string{req.From, req.To}, req.Offered)
	versions := make([]*version.Version, len(texts))
	for i, text := range texts {
		var err error
		if versions[i], err = version.ParseSemantic(text); err != nil {
			return nil, fmt.Errorf("%q is not a version such as 1.33.4", text)
		}
	}
	from, to, offered := versions[0], versions[1], versions[2:]
	switch {
	case from.EqualTo(to):
		return nil, nil
	case to.LessThan(from):
		return nil, errors.New("a cluster cannot be downgraded")
	case from.Major() != to.Major():
		return nil, errors.New("there is no rule for another major version")
	}
	if err := checkKubelet(req.Kubelet, from, to); err != nil {
		return nil, err
	}
	last := slices.IndexFunc(offered, to.EqualTo)
	if last < 0 {
		return nil, fmt.Errorf("%s is not offered", req.To)
	}

	var hops []string
	for minor := from.Minor() + 1; minor < to.Minor(); minor++ {
		newest := -1
		for i, v := range offered {
			if v.Major() == to.Major() && v.Minor() == minor && v.PreRelease() == "" && (newest < 0 || v.GreaterThan(offered[newest])) {
				newest = i
			}
		}
		if newest < 0 {
			return nil, fmt.Errorf("%d.%d cannot be skipped, and no release of it is offered", to.Major(), minor)
		}
		hops = append(hops, req.Offered[newest])
	}
	return append(hops, req.Offered[last]), nil
}

func checkKubelet(text string, from, to *version.Version) error {
	if text == "" {
		return nil
	}
	kubelet, err := version.ParseSemantic(text)
	if err != nil {
		return fmt.Errorf("the kubelet's %q is not a version such as 1.33.4", text)
	}
	behind := uint(3)
	if kubelet.Minor() < 25 {
		behind = 2
	}
	switch {
	case kubelet.Major() != from.Major() || kubelet.Minor() > from.Minor():
		return fmt.Errorf("kubelet %s may not be newer than the API server", text)
	case to.Minor() > kubelet.Minor()+behind:
		return fmt.Errorf("kubelet %s may be at most %d minor versions behind; upgrade the nodes first", text, behind)
	}
	return nil
}
