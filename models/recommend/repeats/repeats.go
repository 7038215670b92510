// Package repeats gives the signals of a user's own past with an item: how often, how lately, and in which kinds of event.
// Such counts are the best guide to a next basket (Li, Jullien, Ariannezhad and de Rijke 2023).
package repeats

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/recommend/part"
	"gonum.org/v1/gonum/floats"
)

// Model is a part.Part.
type Model struct {
	log *events.Log
	// halfLives are three in baskets, then three as shares of the log's span.
	halfLives []float32
}

const halfLifeCount = 6

// The signals of an item that the user has had. Two for each other kind of event follow: its count, and that decayed.
const (
	seen       = iota
	count                                // logarithms, as are all up to share
	quantity                             // the summed weight, where the source has one
	baskets                              // of the user
	basketSize                           // on average
	decayed                              // the count under each half-life
	share      = decayed + halfLifeCount // of the user's baskets
	ownSignals = share + 1
)

// New needs no fitting.
func New(log *events.Log) *Model { return &Model{log, []float32{1, 3, 10, 1. / 64, 1. / 16, 1. / 4}} }

// Signals implements part.Part.
func (m *Model) Signals() []part.Signal {
	signals := make([]part.Signal, ownSignals)
	signals[seen].RepeatPrior, signals[share].RepeatPrior, signals[count].RepeatPrior = 1, 2, 1
	for _, kind := range m.log.Others() {
		worth := float32(1)
		if m.log.IsNegative(kind) {
			worth = -4
		}
		signals = append(signals, part.Signal{Prior: worth}, part.Signal{Prior: worth / 2})
	}
	return signals
}

// Score implements part.Part.
func (m *Model) Score(q *part.Query, values []part.Values) {
	history, log, others := q.WholeHistory(), q.WholeLog(), m.log.Others()
	if len(log) == 0 {
		return
	}
	items, weights := models.Unzip(history)
	table, basket := make([]float32, len(values)*len(items)), 0
	signal := func(number int) []float32 { return table[number*len(items):][:len(items)] }
	var decays [halfLifeCount]float32
	for at, event := range slices.Backward(log) {
		if at == len(log)-1 || event.Time != log[at+1].Time {
			for i, halfLife := range m.halfLives {
				age := [...]float64{float64(basket), m.log.Age(log, at)}[2*i/halfLifeCount]
				decays[i] = events.Decay(age, halfLife)
			}
			basket++
		}
		i, found := slices.BinarySearch(items, event.Item)
		if other := slices.Index(others, event.Kind); found && other >= 0 {
			signal(ownSignals + 2*other)[i]++
			signal(ownSignals + 2*other + 1)[i] += decays[1]
		} else if found {
			signal(count)[i]++
			for h, decay := range decays {
				signal(decayed + h)[i] += decay
			}
		}
	}
	for i, times := range signal(count) {
		if times > 0 {
			signal(seen)[i], signal(share)[i] = 1, min(times/float32(basket+1), 1)
			signal(baskets)[i], signal(basketSize)[i] = float32(basket), float32(len(log))/float32(basket)
			signal(quantity)[i] = max(weights[i]/times/float32(cmp.Or(q.Description.Catalog.MeanWeight, 1)), 0)
		}
	}
	for number := range values {
		own := signal(number)
		for i := 0; i < len(own) && number != seen && number != share; i++ {
			if own[i] != 0 {
				own[i] = float32(math.Log(float64(1 + own[i])))
			}
		}
		values[number] = &part.Sparse{Items: items, Values: own}
	}
}

// Explain implements part.Part.
func (m *Model) Explain(q *part.Query, item int32, contributions []float64) (reasons []models.Reason) {
	key := q.Description.Catalog.Items.Key(item)
	if weight := floats.Sum(contributions[:ownSignals]); weight != 0 {
		reasons = append(reasons, models.Reason{Kind: "repeat", Text: m.describeCount(q.WholeLog(), item), Weight: weight, Item: key})
	}
	for i, kind := range m.log.Others() {
		if weight := floats.Sum(contributions[ownSignals+2*i:][:2]); weight != 0 {
			text := fmt.Sprintf("your %q of this item", m.log.Names[kind])
			reasons = append(reasons, models.Reason{Kind: "repeat", Text: text, Weight: weight, Item: key})
		}
	}
	return reasons
}

// describeCount says how often a user has had an item.
func (m *Model) describeCount(log []events.Event, item int32) string {
	const day = 24 * 60 * 60
	var times []float64
	for _, event := range log {
		if event.Item == item && m.log.IsGoal(event.Kind) {
			times = append(times, event.Time)
		}
	}
	if len(times) < 2 {
		return "you have chosen this before"
	}
	days := math.Round((times[len(times)-1] - times[0]) / day / float64(len(times)-1))
	if m.log.Scale != events.Dates || days < 2 {
		return fmt.Sprintf("you have chosen this %d times", len(times))
	}
	return fmt.Sprintf("you choose this about every %.0f days (%d times)", days, len(times))
}

// Update implements part.Part.
func (m *Model) Update(_ context.Context, change *models.Change) part.Part {
	return &Model{change.Description.Catalog.Log, m.halfLives}
}

// Code implements part.Part.
func (m *Model) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.log = d.Catalog.Log
	}
	part.CodeNumbers(c, "half_lives", &m.halfLives, halfLifeCount)
	c.Require(c.OK() && m.log != nil && slices.Min(m.halfLives) > 0, "its repeats do not match its log")
}

// Forget implements part.Part: all that it knows is in the catalog.
func (*Model) Forget(int, int32) {}
