package window_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"pgregory.net/rapid"

	"github.com/kubeconvoy/convoy/backend/window"
)

func ExampleOpens() {
	friday := time.Date(2026, time.December, 18, 12, 0, 0, 0, time.UTC)
	opens, _ := window.Opens(friday, &window.Spec{
		TimeZone: "Europe/Paris",
		Weekly:   []window.Weekly{{Days: []window.Day{"Sat"}, Start: "22:00", End: "02:00"}},
		Freezes:  []window.Freeze{{From: "2026-12-19", To: "2027-01-02"}},
	})
	fmt.Println(opens.Format(time.RFC1123))
	// Output: Sat, 02 Jan 2027 23:00:00 UTC
}

// isOpen is the oracle. It reads the zone's clock, and compares text.
func isOpen(s *window.Spec, local time.Time) bool {
	clock, stamp := local.Format("15:04"), local.Format("2006-01-02T15:04")
	for _, f := range s.Freezes {
		if stamp >= f.From && (stamp < f.To || f.To == stamp[:10]) {
			return false
		}
	}
	today, yesterday := local.Weekday(), (local.Weekday()+6)%7
	return len(s.Weekly) == 0 || slices.ContainsFunc(s.Weekly, func(w window.Weekly) bool {
		startsOn := func(d time.Weekday) bool {
			return len(w.Days) == 0 || slices.Contains(w.Days, window.Day(d.String()[:3]))
		}
		start, end := cmp.Or(w.Start, "00:00"), cmp.Or(w.End, "00:00")
		if start < end {
			return startsOn(today) && clock >= start && clock < end
		}
		return startsOn(today) && clock >= start || startsOn(yesterday) && clock < end
	})
}

func TestOpensAgreesWithAnOracleOverClockChanges(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long")
	}
	// Among these, clocks change at midnight, by half an hour, and by a whole day.
	changes := [][2]string{
		{"Europe/Paris", "2026-03-29"}, {"Europe/Paris", "2026-10-25"}, {"America/New_York", "2026-11-01"}, {"America/Santiago", "2025-09-07"},
		{"America/Santiago", "2025-04-06"}, {"Australia/Lord_Howe", "2025-10-05"}, {"Pacific/Apia", "2011-12-30"}, {"Asia/Kathmandu", "2026-01-01"},
	}
	clocks := rapid.SampledFrom([]string{"", "00:30", "01:15", "01:45", "02:00", "02:15", "02:45", "03:00", "12:00", "22:00", "23:30"})
	rapid.Check(t, func(rt *rapid.T) {
		change := rapid.SampledFrom(changes).Draw(rt, "change")
		date, _ := time.Parse(time.DateOnly, change[1])
		specs := make([]*window.Spec, rapid.IntRange(1, 2).Draw(rt, "specs"))
		zones := make([]*time.Location, len(specs))
		for i := range specs {
			s := &window.Spec{TimeZone: []string{change[0], "Asia/Tokyo"}[i]}
			for range rapid.IntRange(0, 2).Draw(rt, "windows") {
				days := rapid.SliceOfN(rapid.SampledFrom([]window.Day{"Fri", "Sat", "Sun", "Mon"}), 0, 2).Draw(rt, "days")
				s.Weekly = append(s.Weekly, window.Weekly{Days: days, Start: clocks.Draw(rt, "start"), End: clocks.Draw(rt, "end")})
			}
			if rapid.Bool().Draw(rt, "freezes") {
				to := strings.TrimSuffix(change[1]+"T"+clocks.Draw(rt, "thaw"), "T")
				s.Freezes = []window.Freeze{{From: date.AddDate(0, 0, -1).Format(time.DateOnly), To: to}}
			}
			specs[i] = s
			zones[i], _ = time.LoadLocation(s.TimeZone)
		}

		var want time.Time // Going backwards, it is the nearest open minute so far.
		end := date.AddDate(0, 0, 2)
		for at := end; at.After(date.AddDate(0, 0, -2)); at = at.Add(-time.Minute) {
			if isOpen(specs[0], at.In(zones[0])) && isOpen(specs[len(specs)-1], at.In(zones[len(specs)-1])) {
				want = at
			}
			if want.IsZero() && at.Unix()%(12*3600) != 0 { // It may search a whole year.
				continue
			}
			got, ok := window.Opens(at, specs...)
			if want.IsZero() && ok && !got.After(end) || !want.IsZero() && !got.Equal(want) {
				rt.Fatalf("from %v it opens at %v, want %v", at, got, want)
			}
		}
	})
}

func TestWindowsThatNeverMeetDoNotOpen(t *testing.T) {
	on := func(day window.Day) *window.Spec {
		return &window.Spec{Weekly: []window.Weekly{{Days: []window.Day{day}}}}
	}
	if opens, ok := window.Opens(time.Unix(0, 0), on("Mon"), on("Tue")); ok {
		t.Errorf("they open at %v", opens)
	}
}

func TestMistakesAreRefusedAndNeverOpen(t *testing.T) {
	for path, s := range map[string]window.Spec{
		"w.timeZone: Invalid value: \"Europe/Pariss\"": {TimeZone: "Europe/Pariss"},
		"w.timeZone: Invalid value: \"Local\"":         {TimeZone: "Local"},
		"w.weekly[0].days[0]":                          {Weekly: []window.Weekly{{Days: []window.Day{"Monday"}}}},
		"w.weekly[0].end":                              {Weekly: []window.Weekly{{End: "24:00"}}},
		"w.freezes[0].from":                            {Freezes: []window.Freeze{{From: "2026-12-24T18:00:00Z", To: "2026-12-25"}}},
		"w.freezes[0].to":                              {Freezes: []window.Freeze{{From: "2026-12-24", To: "2026-12-23"}}},
	} {
		if errs := s.Validate(field.NewPath("w")); len(errs) != 1 || !strings.HasPrefix(errs[0].Error(), path) {
			t.Errorf("got %v, want one error for %s", errs, path)
		}
		if _, ok := window.Opens(time.Unix(0, 0), &s); ok {
			t.Errorf("the spec with a bad %s opens", path)
		}
	}
}
