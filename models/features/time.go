package features

import (
	"math"
	"strings"
	"time"

	"github.com/fmsql/fmsql/internal/dates"
	"github.com/fmsql/fmsql/value"
)

const secondsInDay, secondsInHour = 86400, 3600

// DateOrder is that of the three numbers of a date.
type DateOrder uint8

// The orders. Dates that start with the year are read in any case.
const (
	YearFirst DateOrder = iota
	MonthFirst
	DayFirst
)

// seconds reads a moment, as text or as a Unix time.
func (r *Reading) seconds(v value.Value) (float64, bool) {
	clock, offset, ok := r.Order.Clock(v)
	if !ok {
		return v.Seconds()
	}
	if r.Local {
		return clock, true
	}
	return clock - offset, true
}

// Parse reads a date in any spelling but one with a year of two digits, which could be a day.
func (order DateOrder) Parse(v value.Value) (date dates.Date, ok bool) {
	if v.Kind == value.Text {
		date, ok = dates.Parse(strings.TrimSpace(v.Text()), order.name())
	}
	return date, ok && !date.ShortYear
}

func (order DateOrder) name() dates.Order {
	switch order {
	case MonthFirst:
		return dates.MonthFirst
	case DayFirst:
		return dates.DayFirst
	}
	return ""
}

// Clock is value.Time, but also takes dates such as 1/31/2024 8:05, 31.1.2024 and 2024/01/31. It leaves out those with
// words, which exported SQL could not read.
func (order DateOrder) Clock(v value.Value) (clock, offset float64, ok bool) {
	if clock, offset, ok = v.Time(); ok {
		return clock, offset, ok
	}
	date, ok := order.Parse(v)
	clock, offset = date.Clock()
	return clock, offset, ok && (date.Order == dates.YearFirst || date.Order == order.name()) &&
		strings.Trim(v.Text(), "0123456789-/.:+ TZUC") == ""
}

// of is the key that a part of a moment has: the weekday's name, or the hour.
func (p Part) of(seconds float64) value.Value {
	const farthest = 1e13
	switch {
	case !(math.Abs(seconds) < farthest):
		return value.Value{}
	case p == Weekday:
		return value.String(time.Unix(int64(math.Floor(seconds)), 0).UTC().Weekday().String())
	}
	return value.Int(int64(time.Unix(int64(math.Floor(seconds)), 0).UTC().Hour()))
}
