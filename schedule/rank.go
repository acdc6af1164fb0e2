package schedule

import (
	"cmp"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const defaultWeight = 100

func (c *ClusterSpec) weight() int32 {
	if c.Weight == nil {
		return defaultWeight
	}
	return *c.Weight
}

// A candidate is an eligible cluster in a region that is asked for.
type candidate struct {
	*Cluster
	// index is its place among the request's clusters.
	index int
	tier  tier
	hash  uint64
	// cost over weight is an exponential variable, so the chance of having the
	// lowest is proportional to the weight.
	cost uint64
}

// A tier outranks any score in a later one.
type tier int8

const (
	returning tier = iota // to take its place back from a stand-in
	kept
	keptButClosed
	heir // of a cluster that was chosen before
	fresh
	discouraged
	reserve  // well again after it failed over
	stranded // chosen before, and down for long enough to go
)

func (t tier) reason() string {
	switch t {
	case kept, keptButClosed:
		return BecauseKept
	case returning:
		return BecauseReturned
	case heir:
		return BecauseHeir
	}
	return BecauseRanked
}

// score hashes the application and the identity with nothing between them, as
// Shipper does. The cost rises with the hash, so at equal weights the order is
// Shipper's too.
func (c *candidate) score(application string) {
	var d xxhash.Digest
	d.Reset()
	_, _ = d.WriteString(application)
	_, _ = d.WriteString(cmp.Or(c.Identity, c.Name))
	c.hash = d.Sum64()
	c.cost = negativeLog2(^c.hash)
}

// negativeLog2 returns -log2(x / 2^64) with 32 bits after the point. It uses only
// integers: math.Log differs in its last digit between architectures.
func negativeLog2(x uint64) uint64 {
	x |= 1
	zeros := bits.LeadingZeros64(x)
	x <<= zeros // Now from 1 up to 2, with 63 bits after the point.
	var fraction uint64
	for range 32 { // Squaring doubles the logarithm, and so shows its next bit.
		high, low := bits.Mul64(x, x)
		bit := high >> 63
		fraction = fraction<<1 | bit
		x = high<<(1-bit) | low>>63&(1-bit)
	}
	return uint64(zeros+1)<<32 - fraction
}

// before reports whether c is chosen sooner than d.
func (c *candidate) before(d *candidate) bool { return c.compare(d) < 0 }

func (c *candidate) compare(d *candidate) int {
	if c.tier != d.tier {
		return cmp.Compare(c.tier, d.tier)
	}
	cHigh, cLow := bits.Mul64(c.cost, uint64(d.weight()))
	dHigh, dLow := bits.Mul64(d.cost, uint64(c.weight()))
	if order := cmp.Or(cmp.Compare(cHigh, dHigh), cmp.Compare(cLow, dLow), cmp.Compare(c.hash, d.hash)); order != 0 {
		return order
	}
	return cmp.Compare(c.Name, d.Name)
}

// A queue is a container/heap of candidates. Few are chosen from many, so that
// beats sorting them.
type queue []*candidate

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].before(q[j]) }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(*candidate)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
