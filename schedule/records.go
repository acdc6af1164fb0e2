package schedule

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ClusterRecord is what later choices need to know of a cluster's past.
//
// +kubebuilder:object:generate=true
type ClusterRecord struct {
	Name string `json:"name"`
	// FailedOver says that it lost its replicas while it was down, and has not got them back.
	// +optional
	FailedOver bool `json:"failedOver,omitempty"`
	// Replacement is the cluster that stands in for it. With none, the survivors do.
	// +optional
	Replacement string `json:"replacement,omitempty"`
	// TaintedSince is when it was first seen with a NoExecute taint that has no timeAdded.
	// +optional
	TaintedSince *metav1.Time `json:"taintedSince,omitempty"`
	// FullUntil is when a cluster with unschedulable pods may grow again.
	// +optional
	FullUntil *metav1.Time `json:"fullUntil,omitempty"`
}

func recordsByName(records []ClusterRecord) map[string]ClusterRecord {
	byName := make(map[string]ClusterRecord, len(records))
	for _, r := range records {
		byName[r.Name] = r
	}
	return byName
}

// listRecords returns those that say something, sorted by name.
func listRecords(byName map[string]ClusterRecord) (records []ClusterRecord) {
	for name, r := range byName {
		if r.FailedOver || r.TaintedSince != nil || r.FullUntil != nil {
			r.Name = name
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b ClusterRecord) int { return cmp.Compare(a.Name, b.Name) })
	return records[:min(len(records), maxChosen)]
}

// newRecords returns the records that go with the choice. A cluster that has left the
// inventory has none.
func (s *selector) newRecords() []ClusterRecord {
	records, replacements := map[string]ClusterRecord{}, s.replacements()
	for i := range s.Clusters {
		c, e := &s.Clusters[i], s.why[i]
		old := s.records[c.Name]
		// A cluster that is closed for repairs keeps its claim until it is opened.
		closed := e.Reason == BecauseUnschedulable || e.Reason == BecauseTainted
		switch {
		case e.Chosen:
			if since := s.taintedSince[c.Name]; since != nil || old.FullUntil != nil {
				records[c.Name] = ClusterRecord{TaintedSince: since, FullUntil: old.FullUntil}
			}
		case s.isDown(c) && s.previous.Has(c.Name):
			records[c.Name] = ClusterRecord{FailedOver: true, Replacement: replacements[c.Name]}
		case s.Placement.Failover != nil && old.FailedOver && (!s.returning.Has(c.Name) || closed):
			records[c.Name] = ClusterRecord{FailedOver: true, Replacement: old.Replacement}
		}
	}

	// If a stand-in is replaced in its turn, its successor stands in for the first cluster
	// alone. Otherwise both would come back for one place.
	for _, old := range s.Records {
		first, successor := records[old.Name], replacements[old.Replacement]
		if first.FailedOver && successor != "" {
			first.Replacement = successor
			records[old.Name] = first
			records[old.Replacement] = ClusterRecord{FailedOver: records[old.Replacement].FailedOver}
		}
	}
	return listRecords(records)
}

// replacements pairs the clusters that each region loses with those that it gains, by name.
func (s *selector) replacements() map[string]string {
	lost, gained := map[string][]string{}, map[string][]string{}
	for i := range s.Clusters {
		c := &s.Clusters[i]
		switch was, is := s.previous.Has(c.Name), s.why[i].Chosen; {
		case was && !is && !s.standIns.Has(c.Name):
			lost[c.Region] = append(lost[c.Region], c.Name)
		case is && !was && !s.returning.Has(c.Name):
			gained[c.Region] = append(gained[c.Region], c.Name)
		}
	}
	pairs := map[string]string{}
	for region, names := range lost {
		slices.Sort(names)
		slices.Sort(gained[region])
		for i := range min(len(names), len(gained[region])) {
			pairs[names[i]] = gained[region][i]
		}
	}
	return pairs
}
