package value

import (
	"math"
	"strings"

	"github.com/fmsql/fmsql/internal/dates"
)

// Seconds reads a moment as seconds since 1970 in UTC. It takes what Time takes, and numbers: those beyond 1e11,
// which as seconds would be past the year 5000, are milliseconds, and any other is returned as it is.
func (v Value) Seconds() (seconds float64, ok bool) {
	if clock, offset, ok := v.Time(); ok {
		return clock - offset, true
	}
	number, ok := v.Number()
	if seconds = number.Float(); math.Abs(seconds) > 1e11 {
		seconds /= 1000
	}
	return seconds, ok && !math.IsInf(seconds, 0)
}

// Time reads text that spells a date, perhaps with a time of day and a zone, as ISO 8601, SQLite and Go's time.Time
// write them. clock is the seconds since 1970 on the clock as written, which is offset seconds ahead of UTC.
func (v Value) Time() (clock, offset float64, ok bool) {
	text := strings.TrimSpace(v.data)
	if v.Kind != Text || len(text) < len("2024-01-31") || text[4] != '-' || text[7] != '-' {
		return 0, 0, false
	}
	date, ok := dates.Parse(text, "")
	if !ok && strings.Count(text, " ") > 2 { // Go writes the zone's name and the monotonic reading after the offset
		date, ok = dates.Parse(strings.Join(strings.SplitN(text, " ", 4)[:3], " "), "")
	}
	clock, offset = date.Clock()
	return clock, offset, ok
}
