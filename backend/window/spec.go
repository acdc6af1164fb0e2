package window

import (
	"errors"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // Controllers run in images that have no zone files.

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Spec is open during any of its weekly windows, or always if it has none, but never
// during a freeze.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// TimeZone is a name such as Europe/Paris. The default is UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Weekly []Weekly `json:"weekly,omitempty"`

	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Freezes []Freeze `json:"freezes,omitempty"`
}

// Weekly is a window that comes back each week.
//
// +kubebuilder:object:generate=true
type Weekly struct {
	// Days are those on which it starts. The default is every day.
	// +kubebuilder:validation:MaxItems=7
	// +listType=atomic
	// +optional
	Days []Day `json:"days,omitempty"`
	// Start is a time such as "22:00". The default is midnight.
	// +optional
	Start string `json:"start,omitempty"`
	// End is on the next day unless it is after Start. The default is midnight.
	// +optional
	End string `json:"end,omitempty"`
}

// Day is a day of the week.
//
// +kubebuilder:validation:Enum=Mon;Tue;Wed;Thu;Fri;Sat;Sun
type Day string

// Freeze is a time in which nothing starts. Each end is a date, such as "2026-12-24", or a
// date and a time, such as "2026-12-24T18:00". A date alone is frozen from start to end.
//
// +kubebuilder:object:generate=true
type Freeze struct {
	From string `json:"from"`
	To   string `json:"to"`
}

const (
	maxItems = 50
	day      = 24 * time.Hour
)

// days are in the order of [time.Weekday].
var days = []Day{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"}

// Validate returns all that is wrong with the spec, with paths below path. A nil spec is valid.
func (s *Spec) Validate(path *field.Path) field.ErrorList {
	_, errs := s.parse(path)
	return errs
}

func (s *Spec) parse(path *field.Path) (calendar, field.ErrorList) {
	switch {
	case s == nil:
		return calendar{zone: time.UTC}, nil
	case len(s.Weekly) > maxItems:
		return calendar{}, field.ErrorList{field.TooMany(path.Child("weekly"), len(s.Weekly), maxItems)}
	case len(s.Freezes) > maxItems:
		return calendar{}, field.ErrorList{field.TooMany(path.Child("freezes"), len(s.Freezes), maxItems)}
	}
	var p parser
	zone, err := loadZone(s.TimeZone)
	if err != nil {
		p.refuse(path.Child("timeZone"), s.TimeZone, "must be a time zone such as Europe/Paris")
	}
	c := calendar{zone: zone}
	for i, w := range s.Weekly {
		c.weekly = append(c.weekly, p.weekly(w, path.Child("weekly").Index(i)))
	}
	for i, f := range s.Freezes {
		c.freezes = append(c.freezes, p.freeze(f, path.Child("freezes").Index(i)))
	}
	return c, p.errs
}

// zones spares each pass the reading of a file.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location), nil
	}
	if name == "Local" {
		return nil, errors.New("it depends on where the controller runs")
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

type parser struct{ errs field.ErrorList }

func (p *parser) refuse(path *field.Path, value, detail string) {
	p.errs = append(p.errs, field.Invalid(path, value, detail))
}

func (p *parser) weekly(w Weekly, path *field.Path) weekly {
	for i, d := range w.Days {
		if !slices.Contains(days, d) {
			p.errs = append(p.errs, field.NotSupported(path.Child("days").Index(i), d, days))
		}
	}
	out := weekly{days: w.Days, start: p.timeOfDay(w.Start, path.Child("start")), end: p.timeOfDay(w.End, path.Child("end"))}
	if out.end <= out.start {
		out.end += day
	}
	return out
}

func (p *parser) timeOfDay(text string, path *field.Path) time.Duration {
	if text == "" {
		return 0
	}
	t, err := time.Parse("15:04", text)
	if err != nil {
		p.refuse(path, text, "must be a time from 00:00 to 23:59")
	}
	return t.Sub(t.Truncate(day))
}

func (p *parser) freeze(f Freeze, path *field.Path) period {
	before := len(p.errs)
	out := period{start: p.date(f.From, 0, path.Child("from")), end: p.date(f.To, day, path.Child("to"))}
	if len(p.errs) == before && !out.end.After(out.start) {
		p.refuse(path.Child("to"), f.To, "must be after from")
	}
	return out
}

// date adds defaultTime to a date that has no time.
func (p *parser) date(text string, defaultTime time.Duration, path *field.Path) time.Time {
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t.Add(defaultTime)
	}
	t, err := time.Parse("2006-01-02T15:04", text)
	if err != nil {
		p.refuse(path, text, "must be like 2026-12-24 or 2026-12-24T18:00, in the window's time zone")
	}
	return t
}
