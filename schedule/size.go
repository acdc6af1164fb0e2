package schedule

import (
	"errors"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeconvoy/convoy/internal/overflow"
	"github.com/kubeconvoy/convoy/replica"
)

// A sizer works out the capacity and traffic targets of the chosen clusters.
type sizer struct {
	req    Request
	chosen []string
	// clusters has the request's by name. One of the last choice may have left it.
	clusters map[string]*Cluster
	// held and lastWeights are from the stored targets.
	held, lastWeights map[string]int32
	records           map[string]ClusterRecord
	// afresh says that no cluster keeps its replicas merely because it has them.
	afresh bool
}

func newSizer(req Request, choice Selection) *sizer {
	z := &sizer{
		req: req, chosen: choice.Clusters, records: recordsByName(choice.Records),
		clusters: make(map[string]*Cluster, len(req.Clusters)), held: map[string]int32{}, lastWeights: map[string]int32{},
	}
	for i := range req.Clusters {
		z.clusters[req.Clusters[i].Name] = &req.Clusters[i]
	}
	for _, c := range req.Status.Capacity.Clusters {
		z.held[c.Name] = c.Replicas
	}
	for _, c := range req.Status.Traffic.Clusters {
		z.lastWeights[c.Name] = c.Weight
	}
	// A further cluster would otherwise stay empty until the total rises.
	z.afresh = req.rebalances() || len(z.chosen) > len(z.held)
	return z
}

// steady reports whether replicas stay where they are, as far as they can.
func (r *Replicas) steady() bool { return r != nil && (r.ByRoom || r.Overflow != nil) }

func (z *sizer) weight(name string) int32 {
	if c := z.clusters[name]; c != nil {
		return c.weight()
	}
	return z.lastWeights[name]
}

func (z *sizer) isDown(name string) bool {
	c := z.clusters[name]
	return z.req.Spec.Placement.Failover != nil && c != nil && c.Status.down()
}

// recordFull notes until when each full cluster gets no more, and returns all records.
func (z *sizer) recordFull(clock *timer) []ClusterRecord {
	policy := ptr.Deref(z.req.Spec.Replicas, Replicas{}).Overflow
	for _, name := range z.chosen {
		record, c := z.records[name], z.clusters[name]
		if policy == nil || record.FullUntil != nil && clock.reached(record.FullUntil.Time) {
			record.FullUntil = nil
		}
		if policy != nil && c != nil && c.Full && record.FullUntil == nil {
			record.FullUntil = &metav1.Time{Time: overflow.Until(clock.now, policy.ForSeconds)}
			clock.reached(record.FullUntil.Time)
		}
		z.records[name] = record
	}
	return listRecords(z.records)
}

// place says what a cluster keeps of the total, and what it can take.
func (z *sizer) place(name string) overflow.Place {
	r, c := z.req.Spec.Replicas, ptr.Deref(z.clusters[name], Cluster{})
	p := overflow.Place{
		Name: name, Weight: int64(z.weight(name)),
		Least: r.MinPerCluster, Most: ptr.Deref(r.MaxPerCluster, math.MaxInt32), Room: ptr.Deref(c.Room, math.MaxInt32),
	}
	held, full := z.held[name], z.records[name].FullUntil != nil
	if full && c.Full {
		held = min(held, p.Room)
	}
	if full || z.isDown(name) || r.ByRoom && c.Room == nil {
		p.Room = held
	}
	if r.ByRoom {
		p.Weight = int64(max(p.Room, 0))
	}
	if r.steady() && !z.afresh {
		p.Held = held
	}
	return p
}

// shares gives each cluster count replicas, unless the spec divides a total.
func (z *sizer) shares(count int32) ([]replica.Share, error) {
	r := z.req.Spec.Replicas
	if r == nil {
		shares := make([]replica.Share, len(z.chosen))
		for i, name := range z.chosen {
			shares[i] = replica.Share{Name: name, Replicas: count}
		}
		return shares, nil
	}
	places := make([]overflow.Place, len(z.chosen))
	for i, name := range z.chosen {
		places[i] = z.place(name)
	}
	// The seed keeps the odd replica of every application from going to the same cluster.
	opts := replica.Options{Seed: z.req.application()}
	shares, err := overflow.Divide(r.Total, places, opts)
	if z.losesLastCopy(shares) {
		z.leaveOneOver(places, shares)
		shares, err = overflow.Divide(r.Total, places, opts)
	}
	if _, full := errors.AsType[*replica.CapacityError](err); full {
		err = &NotEnoughCapacityError{Total: r.Total, Clusters: int32(len(z.chosen)), MaxPerCluster: *r.MaxPerCluster}
	}
	return shares, err
}

// losesLastCopy reports whether a cluster that is up has replicas, and the shares would leave
// replicas only in clusters that are down.
func (z *sizer) losesLastCopy(shares []replica.Share) bool {
	serves := func(s replica.Share) bool { return s.Replicas > 0 && !z.isDown(s.Name) }
	served := func(s replica.Share) bool { return z.held[s.Name] > 0 && !z.isDown(s.Name) }
	return z.req.Spec.Replicas.Total > 0 && slices.ContainsFunc(shares, served) && !slices.ContainsFunc(shares, serves)
}

// leaveOneOver limits the clusters that are down to their shares, and the first that has any to
// one fewer. That replica must then go to a cluster that is up.
func (z *sizer) leaveOneOver(places []overflow.Place, shares []replica.Share) {
	first := slices.IndexFunc(shares, func(s replica.Share) bool { return s.Replicas > 0 })
	for i, share := range shares {
		if i == first {
			share.Replicas--
		}
		if p := &places[i]; z.isDown(p.Name) {
			p.Least, p.Most = min(p.Least, share.Replicas), share.Replicas
		}
	}
}

// fitsClustersThatAreUp reports whether the total needs no more of a cluster that is down.
func (z *sizer) fitsClustersThatAreUp() bool {
	r := z.req.Spec.Replicas
	var capacity int64
	for _, name := range z.chosen {
		most := ptr.Deref(r.MaxPerCluster, math.MaxInt32)
		if z.isDown(name) {
			most = min(most, z.held[name])
		}
		capacity += int64(most)
	}
	return capacity >= int64(r.Total)
}

func (z *sizer) targets(count int32) (capacity CapacityTarget, traffic TrafficTarget, err error) {
	shares, err := z.shares(count)
	if err != nil {
		return CapacityTarget{}, TrafficTarget{}, err
	}
	// If only clusters of weight 0 have pods, they must take the requests.
	weighted := slices.ContainsFunc(shares, func(s replica.Share) bool { return s.Replicas > 0 && z.weight(s.Name) > 0 })
	for _, share := range shares {
		weight := min(share.Replicas, 1)
		switch {
		case z.req.Spec.Replicas.steady(): // The shares need not follow the weights, and requests must follow the pods.
			weight = share.Replicas
		case weighted:
			weight *= z.weight(share.Name)
		}
		capacity.Clusters = append(capacity.Clusters, ClusterCapacity(share))
		traffic.Clusters = append(traffic.Clusters, ClusterTraffic{Name: share.Name, Weight: weight})
	}
	return capacity, traffic, nil
}
