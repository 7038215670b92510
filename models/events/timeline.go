package events

import (
	"math"
	"slices"
	"time"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// Scale says what a log's times are.
type Scale uint8

// The scales.
const (
	Timeless  Scale = iota
	Positions       // each user counts their own
	Counter         // numbers that all users share, such as those of orders
	Dates           // seconds since 1970
)

const day = 24 * 60 * 60

// leastSpan keeps ages finite.
const leastSpan = 1e-30

// Timeline describes a log's times.
type Timeline struct {
	TimeColumn string
	Scale      Scale
	// Order is that of the day and the month, in dates that end with the year.
	Order features.DateOrder
	// Newest is the time of the newest event, which stands for now. Span is about how far the log reaches back.
	Newest, Span float64
	// Baskets says that events mostly come several at a time.
	Baskets bool
}

// Shared reports whether times can be compared between users.
func (t *Timeline) Shared() bool { return t.Scale >= Counter }

// Next is the time of an event that happens now, after some of the same user.
func (t *Timeline) Next(events []Event) float64 {
	switch {
	case t.Scale == Timeless:
		return 0
	case len(events) == 0 && t.Shared():
		return t.Newest
	case len(events) == 0:
		return 0
	case t.Shared():
		return max(t.Newest, events[len(events)-1].Time)
	}
	return events[len(events)-1].Time + 1
}

// Age is how long ago one of a user's events happened, as a share of the span. Positions are taken to be spread
// evenly over it, so the last of many is more recent than the last of few.
func (t *Timeline) Age(events []Event, at int) float64 {
	now := t.Next(events)
	if t.Shared() || t.Scale == Timeless {
		return (now - events[at].Time) / t.Span
	}
	return (now - events[at].Time) / (now - events[0].Time + 1)
}

// Decay is what is left of an event's weight at some age. It stays clear of the denormal numbers.
func Decay(age float64, halfLife float32) float32 {
	return float32(math.Exp(math.Ln2 * max(-age/float64(halfLife), -40)))
}

// Value is a time as a user would write it.
func (t *Timeline) Value(moment float64) value.Value {
	if t.Scale == Dates {
		return value.String(time.Unix(int64(moment), 0).UTC().Format(time.DateTime))
	}
	return value.Float(moment)
}

// fitTimeline finds out what the times of a new log are.
func (l *Log) fitTimeline() {
	const sampled, longestSpan, leastBasket = 4096, 2 * 365 * day, 1.5
	var firsts, times []float64
	baskets := 0
	for user := range numeric.Spread(l.Users(), sampled) {
		for at, event := range l.Append(nil, int32(user)) {
			if at == 0 {
				firsts = append(firsts, event.Time)
			}
			if at == 0 || event.Time != times[len(times)-1] {
				baskets++
			}
			times = append(times, event.Time)
		}
	}
	if l.Span = 1; len(times) == 0 {
		return
	}
	slices.Sort(firsts)
	slices.Sort(times)
	l.Baskets = float64(len(times)) > leastBasket*float64(baskets)
	if l.Scale == Counter && firsts[len(firsts)/2] <= min(firsts[0]+1, 1) {
		l.Scale = Positions
	}
	if span := l.Newest - times[len(times)/50]; span >= leastSpan {
		l.Span = span
	}
	if l.Scale == Dates {
		l.Span = min(l.Span, longestSpan)
	}
}

func (t *Timeline) code(c *codec.Coder) {
	c.Text("time_column", &t.TimeColumn)
	codec.Whole(c, "scale", &t.Scale)
	codec.Whole(c, "order", &t.Order)
	c.Float("newest", &t.Newest)
	c.Float("span", &t.Span)
	c.Bool("baskets", &t.Baskets)
	c.Require(t.Scale <= Dates && t.Span >= leastSpan && math.Abs(t.Newest) <= math.MaxFloat32 && (t.Scale != Timeless || t.Newest <= 0),
		"its times are out of range")
}
