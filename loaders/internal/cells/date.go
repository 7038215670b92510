package cells

import (
	"bytes"
	"math"
	"time"

	"github.com/fmsql/fmsql/internal/dates"
)

func iso(d dates.Date) string {
	// This layout has a fast path in package time, which the others lack.
	text := d.AppendFormat(make([]byte, 0, len(time.RFC3339Nano)), time.RFC3339Nano)
	clock := bytes.IndexByte(text, 'T')
	if !d.HasClock {
		return string(text[:clock])
	}
	text[clock] = ' '
	return string(text[:len(text)-len("Z")])
}

// serialDate reads a spreadsheet's count of days.
func serialDate(days float64) (dates.Date, bool) {
	// Spreadsheets count a 29 February 1900, so earlier numbers are off by a day.
	const march1900, year2200 = 61, 109575
	if days < march1900 || days >= year2200 {
		return dates.Date{}, false
	}
	seconds := int(math.Round(days * 24 * 60 * 60))
	return dates.Date{Time: time.Date(1899, 12, 30, 0, 0, seconds, 0, time.UTC), HasClock: days != math.Trunc(days)}, true
}
