package window

import (
	"slices"
	"time"
)

// Opens returns the first moment, from t on, at which all the specs are open. That is t
// itself if they are open now. A nil spec is always open.
//
// It returns false if a spec is not valid, or if they are not open together within a year
// of t or of their last freeze.
func Opens(t time.Time, specs ...*Spec) (time.Time, bool) {
	calendars, horizon := make([]calendar, len(specs)), t
	for i, s := range specs {
		c, errs := s.parse(nil)
		if len(errs) > 0 {
			return time.Time{}, false
		}
		calendars[i] = c
		for _, f := range c.freezes {
			if f.end.After(horizon) {
				horizon = f.end
			}
		}
	}
	horizon = horizon.AddDate(1, 0, 7)

	for range maxJumps {
		before := t
		for _, c := range calendars {
			t = c.skipClosed(t)
		}
		if t.Equal(before) {
			return t, true
		}
		if t.After(horizon) {
			break
		}
	}
	return time.Time{}, false
}

// maxJumps bounds the search of specs that never meet, and have a freeze centuries away.
const maxJumps = 100_000

// A calendar is a parsed spec. It reckons in wall time: what the zone's clock shows, held
// as if it were UTC, in which every day has 24 hours.
type calendar struct {
	zone    *time.Location
	weekly  []weekly
	freezes []period
}

// A weekly window's start and end count from the midnight before its start.
type weekly struct {
	days       []Day
	start, end time.Duration
}

type period struct{ start, end time.Time }

// skipClosed returns t if the calendar is open then, and otherwise a later moment before
// which it stays closed. It stops at a clock change, where wall time jumps.
func (c calendar) skipClosed(t time.Time) time.Time {
	local := t.In(c.zone)
	_, offset := local.Zone()
	wall := t.UTC().Add(time.Duration(offset) * time.Second)

	next := c.nextWeekly(wall)
	for _, f := range c.freezes {
		if !next.Before(f.start) && next.Before(f.end) {
			next = f.end
		}
	}
	later := t.Add(next.Sub(wall))
	if _, change := local.ZoneBounds(); change.After(t) && change.Before(later) {
		return change.In(t.Location())
	}
	return later
}

// nextWeekly returns the first wall time, from wall on, that is in a weekly window.
func (c calendar) nextWeekly(wall time.Time) time.Time {
	if len(c.weekly) == 0 {
		return wall
	}
	next := wall.Add(8 * day)
	for offset := -1; offset <= 7; offset++ { // Yesterday's window may still be open.
		midnight := wall.Truncate(day).AddDate(0, 0, offset)
		for _, w := range c.weekly {
			start, end := midnight.Add(w.start), midnight.Add(w.end)
			switch {
			case len(w.days) > 0 && !slices.Contains(w.days, days[midnight.Weekday()]), !end.After(wall):
			case !start.After(wall):
				return wall
			case start.Before(next):
				next = start
			}
		}
	}
	return next
}
