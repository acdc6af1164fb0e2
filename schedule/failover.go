package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)

// Failover moves replicas away from a cluster that has been down for a time: to a
// replacement in its region or, if there is none and the spec has a total, to the
// other chosen clusters. It needs [Cluster.Status] for the whole inventory.
//
// +kubebuilder:object:generate=true
type Failover struct {
	// AfterSeconds is how long a cluster must be down. The default is 300.
	// +kubebuilder:validation:Minimum=0
	// +optional
	AfterSeconds int32 `json:"afterSeconds,omitempty"`

	// ReturnAfterSeconds is how long the cluster must then be well to get its replicas
	// back. By default it gets them only on a rebalance, or if no other can take them.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ReturnAfterSeconds *int32 `json:"returnAfterSeconds,omitempty"`

	// MaxDownPercent is the brake. If all clusters of the inventory are down, or at
	// least three and more than this part, the hub is the likelier fault, and nothing
	// moves. The default is 55.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	MaxDownPercent int32 `json:"maxDownPercent,omitempty"`
}

// The defaults are those of Kubernetes' node controller.
const (
	defaultFailoverSeconds = 300
	defaultMaxDownPercent  = 55
	minDownToBrake         = 3
)

func (f *Failover) after() time.Duration {
	return seconds(cmp.Or(f.AfterSeconds, defaultFailoverSeconds))
}

// checkBrake returns why nothing may move, or "".
//
// A cluster that has only just come back still counts. A hub that was cut off hears from its
// clusters one by one, and would otherwise take the last ones for long dead.
func (s *selector) checkBrake() string {
	policy := s.Placement.Failover
	isDown := func(c Cluster) bool { return c.Status.down() }
	if policy == nil || !slices.ContainsFunc(s.Clusters, isDown) {
		return ""
	}
	suspect, recoveries := 0, timer{now: s.Now}
	for i := range s.Clusters {
		status := s.Clusters[i].Status
		if status.down() || status.Since != nil && !recoveries.reached(status.Since.Add(policy.after())) {
			suspect++
		}
	}
	all := len(s.Clusters)
	tooMany := suspect >= minDownToBrake && suspect*100 > all*int(cmp.Or(policy.MaxDownPercent, defaultMaxDownPercent))
	if suspect < all && !tooMany {
		return ""
	}
	s.timer.next = recoveries.next
	return fmt.Sprintf("%d of %d clusters are down, or were a moment ago", suspect, all)
}

// isDown is false for every cluster unless the placement has a failover.
func (s *selector) isDown(c *Cluster) bool { return s.Placement.Failover != nil && c.Status.down() }

// applyHealth returns the tier of an eligible cluster in the light of its health, or
// gives e the reason why it is not eligible after all.
func (s *selector) applyHealth(c *Cluster, t tier, e *Explanation) tier {
	record := s.records[c.Name]
	switch stays := s.previous.Has(c.Name); {
	case s.Placement.Failover == nil:
		return t
	case c.Status.down() && !stays:
		e.Reason, e.Detail = BecauseDown, describeOutage(c.Status)
		return t
	case c.Status.down():
		return s.tierOfOutage(c)
	case stays && s.standIns.Has(c.Name):
		return keptButClosed
	case stays || !record.FailedOver:
		return t
	case !s.returning.Has(c.Name):
		return reserve
	case s.previous.Has(record.Replacement):
		return returning
	}
	return heir // It fills a gap, and displaces nobody.
}

// tierOfOutage decides whether a chosen cluster that is down may go, and notes what holds it.
func (s *selector) tierOfOutage(c *Cluster) tier {
	since, outage := c.Status.Since, describeOutage(c.Status)
	switch {
	case s.brake != "":
		s.holds[c.Name] = Explanation{Reason: BecauseTooManyDown, Detail: s.brake}
	case since == nil || !s.timer.reached(since.Add(s.Placement.Failover.after())):
		s.holds[c.Name] = Explanation{Reason: BecauseAwaitingFailover, Detail: outage}
	case s.Stateful:
		s.holds[c.Name] = Explanation{Reason: BecauseStateful, Detail: outage}
	default:
		s.holds[c.Name] = Explanation{Reason: BecauseNowhereToGo, Detail: outage}
		return stranded
	}
	s.patient = true
	return keptButClosed
}

func describeOutage(s ClusterStatus) string {
	if s.Since == nil {
		return string(s.Health)
	}
	return fmt.Sprintf("%s since %s", s.Health, s.Since.UTC().Format(time.RFC3339))
}

// findReturning notes the clusters that have been well for long enough to get their
// replicas back, and those that stand in for them.
func (s *selector) findReturning() {
	policy := s.Placement.Failover
	if policy == nil || policy.ReturnAfterSeconds == nil || s.brake != "" || s.Stateful {
		return
	}
	for i := range s.Clusters {
		c := &s.Clusters[i]
		record := s.records[c.Name]
		if !record.FailedOver || c.Status.Health != Healthy {
			continue
		}
		if c.Status.Since == nil || s.timer.reached(c.Status.Since.Add(seconds(*policy.ReturnAfterSeconds))) {
			s.returning.Insert(c.Name)
			s.standIns.Insert(record.Replacement)
		}
	}
}

// A resort is how far a choice goes to find a place for the replicas. Each includes those before it.
type resort int8

const (
	noResort resort = iota
	// recallReserves takes back the clusters that failed over, and are up again.
	recallReserves
	// keepStranded lets a cluster that is down go only for a replacement.
	keepStranded
)

// recallsReserves is false while an outage may yet pass, or a short one would move replicas.
func (s *selector) recallsReserves() bool { return s.resort >= recallReserves && !s.patient }

// survivorsAbsorb reports whether a cluster that is down may go with no replacement.
func (s *selector) survivorsAbsorb() bool { return s.SharedTotal && s.resort < keepStranded }

// minClusters returns how few clusters a region can live with.
func (s *selector) minClusters(r Region) int {
	switch {
	case r.MinClusters != nil:
		return int(*r.MinClusters)
	case s.Placement.Failover != nil && s.SharedTotal:
		return 1
	}
	return int(ptr.Deref(r.Clusters, 1))
}

// A fallback is the clusters of a region, or those that are named or selected, that
// failover would rather not use.
type fallback struct {
	// candidates are of the tiers reserve and stranded.
	candidates []*candidate
	// had counts the group's clusters in the previous choice that are still eligible.
	had int
}

// add counts one of the group's eligible clusters, and reports whether it is for the fallback.
func (f *fallback) add(c *candidate, previous sets.Set[string]) bool {
	if previous.Has(c.Name) {
		f.had++
	}
	if c.tier >= reserve {
		f.candidates = append(f.candidates, c)
	}
	return c.tier >= reserve
}

// fill adds to a group that has so many chosen, and returns how many it has then.
//
// A cluster that is back from an outage serves only to keep the group from shrinking, or as
// a resort. Otherwise one that flaps would draw replicas each time. One that is down stays only
// as far as needed.
func (f *fallback) fill(chosen, least, most int, s *selector) int {
	asBefore := min(most, max(least, f.had))
	slices.SortFunc(f.candidates, (*candidate).compare)
	for _, c := range f.candidates {
		limit := asBefore
		switch {
		case c.tier == stranded && s.survivorsAbsorb():
			limit = least
		case c.tier == reserve && s.recallsReserves():
			limit = most
		}
		switch e := &s.why[c.index]; {
		case e.Chosen: // It is in two groups.
		case chosen < limit:
			e.Chosen, e.Reason, e.Detail = true, BecauseLastResort, ""
			chosen++
		case c.tier == stranded:
			e.Reason, e.Detail = BecauseDown, describeOutage(c.Status)
		default:
			e.Reason = BecauseFailedOver
		}
	}
	return chosen
}

// explainHolds says of each chosen cluster that is down why it stays.
func (s *selector) explainHolds() {
	for i := range s.why {
		e := &s.why[i]
		if hold, held := s.holds[e.Cluster]; held && e.Chosen {
			e.Reason, e.Detail = hold.Reason, hold.Detail
		}
	}
}

// someChosenIsUp reports whether the choice leaves the release a cluster to run in.
func (s *selector) someChosenIsUp() bool {
	for i := range s.Clusters {
		if s.why[i].Chosen && !s.Clusters[i].Status.down() {
			return true
		}
	}
	return false
}

// dropsLastCopy reports whether a cluster that is up would be left for ones that are down.
// Their pods count as last seen, so nothing would keep its own from being removed.
func (s *selector) dropsLastCopy() bool {
	if !s.Placement.moves() || s.someChosenIsUp() {
		return false
	}
	return slices.ContainsFunc(s.Clusters, func(c Cluster) bool { return s.previous.Has(c.Name) && !c.Status.down() })
}
