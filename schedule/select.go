package schedule

import (
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeconvoy/convoy/backend"
)

// A Filter is the program's own test of a cluster. One that fails it is not
// eligible, even if it was chosen before, and why goes into its [Explanation].
type Filter func(c Cluster) (ok bool, why string)

// SelectRequest is the input of [Select]. It is not modified.
type SelectRequest struct {
	// Application is what ranks the clusters. Releases that share it go to the same ones.
	Application string
	Placement   Placement
	Clusters    []Cluster
	// Previous is the last choice: its Clusters and Identities together. Leave it
	// out to rebalance.
	Previous []string
	// Filter may be nil.
	Filter Filter

	// The other fields are only for a [Failover] and for tolerationSeconds.

	Now time.Time
	// Records are those of the last choice.
	Records []ClusterRecord
	// SharedTotal says that the clusters divide a total, so that the others make up for
	// one that goes with no replacement.
	SharedTotal bool
	// Stateful says that the release must not run in a replacement while it may still
	// run in a cluster that is down. It then never fails over.
	Stateful bool
}

// Selection is the result of [Select].
type Selection struct {
	// Clusters are the names of those chosen, sorted. It is empty beside an error,
	// and never otherwise.
	Clusters []string
	// Identities are those that the chosen clusters set, sorted.
	Identities []string
	// Explanations has an entry for each of the request's clusters, in its order.
	// Beside an error, it shows how far the choice got.
	Explanations []Explanation
	// Records are to be stored with the choice, and handed to the next.
	Records []ClusterRecord
	// RequeueAfter is when time alone may change the choice, or 0.
	RequeueAfter time.Duration
}

// Select chooses clusters. It is a pure function, with the same result for any
// order of the clusters and on any machine.
//
// A cluster of the previous choice stays for as long as it is eligible, even if it
// takes no new releases. Beyond those, a region's clusters are ranked by weighted
// rendezvous hashing. Within [Region.MinClusters] and a [Failover], it is all or nothing:
// the error joins an [Error] for every region and then every name that cannot be met, in
// the order of the placement.
func Select(req SelectRequest) (Selection, error) {
	return selectFitting(req, func(Selection) bool { return true })
}

// selectFitting is Select. Under a failover it tries each resort in turn, until some chosen
// cluster is up and the replicas fit the choice.
func selectFitting(req SelectRequest, fits func(Selection) bool) (Selection, error) {
	if err := req.Placement.check(placementPath); err != nil {
		return Selection{}, err
	}
	if errs := validateClusters(req.Clusters, field.NewPath("clusters")); len(errs) > 0 {
		return Selection{}, &backend.InvalidError{Errors: errs}
	}
	for resort := noResort; ; resort++ {
		s := newSelector(req, resort)
		selection, err := s.run()
		if req.Placement.Failover == nil || resort == keepStranded {
			return selection, err
		}
		if s.someChosenIsUp() && (err != nil || fits(selection)) {
			return selection, err
		}
	}
}

func (s *selector) run() (Selection, error) {
	s.brake = s.checkBrake()
	s.findReturning()
	for i := range s.Clusters {
		s.consider(i)
	}
	s.listed.fill(s.listedChosen, 0, maxClusters, s)

	var errs []error
	for _, asked := range s.Placement.Regions {
		errs = append(errs, s.regions[asked.Name].fill(s))
	}
	for _, name := range s.Placement.Names {
		switch e := s.named[name]; {
		case e == nil:
			errs = append(errs, &ClusterUnavailableError{Cluster: name})
		case e != nil && !e.Chosen && e.Reason != BecauseDown && e.Reason != BecauseFailedOver:
			errs = append(errs, &ClusterUnavailableError{Cluster: name, Because: e.Reason})
		}
	}
	s.explainHolds()
	selection := Selection{Explanations: s.why, RequeueAfter: s.timer.next}
	if err := errors.Join(errs...); err != nil {
		return selection, err
	}
	if s.dropsLastCopy() {
		return selection, &NoHealthyClusterError{}
	}
	for i, e := range s.why {
		if e.Chosen {
			selection.Clusters = append(selection.Clusters, e.Cluster)
		}
		if identity := s.Clusters[i].Identity; e.Chosen && identity != "" {
			selection.Identities = append(selection.Identities, identity)
		}
	}
	if len(selection.Clusters) == 0 {
		return selection, &NoClusterSelectedError{}
	}
	slices.Sort(selection.Clusters)
	slices.Sort(selection.Identities)
	selection.Identities = slices.Compact(selection.Identities)
	if s.Placement.moves() || len(s.Records) > 0 {
		selection.Records = s.newRecords()
	}
	return selection, nil
}

// ApplicationOf returns the name of a release's one owner, for a program in which,
// as in Shipper, an application owns its releases. Its error is an
// [*InvalidReleaseOwnerRefsError].
func ApplicationOf(owners []metav1.OwnerReference) (string, error) {
	if len(owners) != 1 {
		return "", &InvalidReleaseOwnerRefsError{Count: len(owners)}
	}
	return owners[0].Name, nil
}

// selector is the state of one call of Select.
type selector struct {
	SelectRequest
	previous sets.Set[string]
	matcher  labels.Selector
	regions  map[string]*region
	// named has a key for each name, and its explanation once it is found.
	named map[string]*Explanation
	why   []Explanation
	// candidates is the storage for those of every region.
	candidates []candidate

	timer        timer
	records      map[string]ClusterRecord
	taintedSince map[string]*metav1.Time
	// brake, unless empty, says why no cluster may fail over.
	brake string
	// patient says that a chosen cluster is down, and may not fail over yet.
	patient             bool
	resort              resort
	returning, standIns sets.Set[string]
	// holds says, of each previous cluster that is down, why it stays if it does.
	holds map[string]Explanation
	// listed is the fallback of the clusters that are named or selected.
	listed       fallback
	listedChosen int
}

func newSelector(req SelectRequest, resort resort) *selector {
	s := &selector{
		SelectRequest: req, previous: sets.New(req.Previous...), regions: map[string]*region{}, named: map[string]*Explanation{},
		why: make([]Explanation, len(req.Clusters)), candidates: make([]candidate, len(req.Clusters)),
		timer: timer{now: req.Now}, records: recordsByName(req.Records), taintedSince: map[string]*metav1.Time{},
		resort: resort, returning: sets.New[string](), standIns: sets.New[string](), holds: map[string]Explanation{},
	}
	for _, record := range req.Records {
		if record.FailedOver { // Its name may be in Previous as the identity of its heir.
			s.previous.Delete(record.Name)
		}
	}
	s.matcher, _ = metav1.LabelSelectorAsSelector(req.Placement.Selector) // Validated; nil matches nothing.
	for _, asked := range req.Placement.Regions {
		s.regions[asked.Name] = &region{Region: asked}
	}
	for _, name := range req.Placement.Names {
		s.named[name] = nil
	}
	return s
}

// consider chooses a cluster, rules it out, or enters it in its region's ranking.
func (s *selector) consider(i int) {
	c, e := &s.Clusters[i], &s.why[i]
	e.Cluster = c.Name
	in := s.regions[c.Region]
	_, named := s.named[c.Name]
	if named {
		s.named[c.Name] = e
	}
	selected := s.matcher.Matches(labels.Set(c.Labels))
	if in == nil && !named && !selected {
		e.Reason = BecauseNotAskedFor
		return
	}

	tier := s.admit(c, e)
	if in != nil && (e.Reason == "" || e.Reason == BecauseIncapable) {
		in.schedulable++
	}
	if e.Reason != "" {
		return
	}

	entry := &s.candidates[i]
	*entry = candidate{Cluster: c, index: i, tier: tier}
	if in != nil || tier >= reserve {
		entry.score(s.Application)
	}
	if in != nil && !in.fallback.add(entry, s.previous) {
		in.eligible = append(in.eligible, entry)
	}
	if (named || selected) && !s.listed.add(entry, s.previous) {
		s.listedChosen++
		e.Chosen, e.Reason = true, BecauseSelected
		if named {
			e.Reason = BecauseNamed
		}
	}
}

// admit returns an eligible cluster's tier, or gives e the reason why it is not.
func (s *selector) admit(c *Cluster, e *Explanation) tier {
	stays, t := s.previous.Has(c.Name), fresh
	if stays {
		t = kept
	} else if c.Identity != "" && s.previous.Has(c.Identity) {
		t = heir
	}
	if c.weight() < 0 { // One cluster's mistake must not fail every release.
		e.Reason = BecauseBadWeight
	}
	closed := func(reason, detail string) {
		if stays {
			t = keptButClosed
		} else if e.Reason == "" {
			e.Reason, e.Detail = reason, detail
		}
	}
	if c.Unschedulable {
		closed(BecauseUnschedulable, "")
	}
	for i := range c.Taints {
		taint := &c.Taints[i]
		switch effect, harmless := s.effectOf(c, taint); {
		case harmless:
		case effect == corev1.TaintEffectNoExecute:
			e.Reason, e.Detail = BecauseTainted, taint.ToString()
		case effect != corev1.TaintEffectPreferNoSchedule:
			closed(BecauseTainted, taint.ToString())
		case !stays:
			t = discouraged
		}
	}
	if e.Reason == "" && s.Filter != nil {
		if ok, why := s.Filter(*c); !ok {
			e.Reason, e.Detail = BecauseFiltered, why
		}
	}
	for _, capability := range s.Placement.Capabilities {
		if e.Reason == "" && !slices.Contains(c.Capabilities, capability) {
			e.Reason, e.Detail = BecauseIncapable, capability
		}
	}
	if e.Reason != "" {
		return t
	}
	return s.applyHealth(c, t, e)
}
