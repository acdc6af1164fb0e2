// Package window says when work may start: in weekly windows, and outside dated freezes.
//
//	opens, ok := window.Opens(now, &window.Spec{
//		TimeZone: "Europe/Paris",
//		Weekly:   []window.Weekly{{Days: []window.Day{"Sat"}, Start: "22:00", End: "02:00"}},
//		Freezes:  []window.Freeze{{From: "2026-12-20", To: "2027-01-03"}},
//	})
//
// All times are those of the zone's wall clock. So a window in an hour that a clock change
// skips does not happen, and one in an hour that it repeats happens twice.
package window
