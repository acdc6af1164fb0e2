package pool

import (
	"errors"
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/amount"
	"github.com/kubeconvoy/convoy/internal/overflow"
	"github.com/kubeconvoy/convoy/replica"
)

// A holding is what a pool keeps under [Overflow].
type holding struct {
	replicas int32
	// full says that it takes no more.
	full bool
}

// allocate returns the replicas of each pool that the spec gives any: first the
// counts, then the percents, and then the rest.
func (s *Spec) allocate(definitions []Definition, holdings map[string]holding) (map[string]int32, error) {
	counts := map[string]int32{}
	var fixed int64
	var percents, flexible []Definition
	for _, d := range definitions {
		switch {
		case d.Replicas != nil && d.Replicas.Type == intstr.Int:
			if counts[d.Name] = d.Replicas.IntVal; !d.Autoscaled {
				fixed += int64(d.Replicas.IntVal)
			}
		case d.Replicas != nil:
			percents = append(percents, d)
		case !d.Autoscaled:
			flexible = append(flexible, d)
		}
	}
	if s.Replicas == nil || len(definitions) == 0 {
		return counts, nil
	}
	rest, err := allocatePercents(int64(*s.Replicas), int64(*s.Replicas)-fixed, percents, len(flexible) > 0, counts)
	if err != nil || len(flexible) == 0 {
		return counts, err
	}
	shares, err := s.allocateRest(rest, flexible, holdings)
	if full, ok := errors.AsType[*replica.CapacityError](err); ok {
		err = fmt.Errorf("%d replicas are left to share, and the pools' maximums add up to %d", full.Total, full.Capacity)
	}
	for _, share := range shares {
		counts[share.Name] = share.Replicas
	}
	return counts, err
}

// allocatePercents gives each pool the floor or the ceiling of its exact share, the
// largest remainders rounding up, and returns what is left of available.
func allocatePercents(total, available int64, pools []Definition, restWanted bool, counts map[string]int32) (int32, error) {
	var remainders int64
	var roundUp []replica.Target
	for _, d := range pools {
		percent, _ := amount.Scale(*d.Replicas, 100) // Validated.
		exact := total * int64(percent)
		counts[d.Name] = int32(exact / 100)
		available -= exact / 100
		if remainders += exact % 100; exact%100 > 0 {
			roundUp = append(roundUp, replica.Target{Name: d.Name, Weight: exact % 100, Max: ptr.To[int32](1)})
		}
	}
	extra := available
	if restWanted {
		extra = min(available, (remainders+50)/100)
	}
	switch {
	case available < 0:
		return 0, fmt.Errorf("the pools' counts and percents come to %d more than the total of %d", -available, total)
	case extra > int64(len(roundUp)):
		return 0, fmt.Errorf("the pools' counts and percents come to less than the total of %d, and no pool shares the rest", total)
	case extra == 0:
		return int32(available), nil
	}
	shares, err := replica.Divide(int32(extra), roundUp, replica.Options{})
	for _, share := range shares {
		counts[share.Name] += share.Replicas
	}
	return int32(available - extra), err
}

// allocateRest fills the pools that have no count or percent of their own.
func (s *Spec) allocateRest(rest int32, pools []Definition, holdings map[string]holding) ([]replica.Share, error) {
	places := make([]overflow.Place, len(pools))
	for i, d := range pools {
		least, most := d.bounds(*s.Replicas)
		h := holdings[d.Name]
		places[i] = overflow.Place{Name: d.Name, Weight: int64(ptr.Deref(d.Weight, 1)), Least: least, Most: most, Held: h.replicas, Room: most}
		if h.full {
			places[i].Room = h.replicas
		}
	}
	return overflow.Divide(rest, places, replica.Options{Ordered: s.Ordered})
}

// bounds resolves the minimum and maximum against total. Where a count and a percent
// cross, the maximum wins.
func (s *Settings) bounds(total int32) (least, most int32) {
	resolve := func(bound *intstr.IntOrString, absent int32) int32 {
		if bound == nil {
			return absent
		}
		n, _ := amount.Scale(*bound, total) // Validated.
		return n
	}
	most = resolve(s.MaxReplicas, math.MaxInt32)
	return min(resolve(s.MinReplicas, 0), most), most
}
