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

// SpreadsheetTime reads a spreadsheet's count of days, rounded to a unit. Those from early Macs count from 1904.
func SpreadsheetTime(days float64, is1904 bool, unit time.Duration) time.Time {
	const daysTo1904, march1900 = 1462, 61
	if is1904 {
		days += daysTo1904
	} else if days < march1900 { // Spreadsheets count a 29 February 1900.
		days++
	}
	whole, fraction := math.Modf(days)
	return time.Date(1899, 12, 30+int(whole), 0, 0, 0, 0, time.UTC).Add(time.Duration(fraction * float64(24*time.Hour)).Round(unit))
}

// serialDate reads a number as a spreadsheet's count of days, if that gives a likely date.
func serialDate(days float64) (dates.Date, bool) {
	const march1900, year2200 = 61, 109575
	date := dates.Date{Time: SpreadsheetTime(days, false, time.Second), HasClock: days != math.Trunc(days)}
	return date, days >= march1900 && days < year2200
}
