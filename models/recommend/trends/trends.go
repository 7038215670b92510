// Package trends gives the signals that are the same for every user: how popular an item is, and has been lately.
package trends

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
	"gonum.org/v1/gonum/floats"
)

// halfLives are shares of a log's span. Positions say less about when something happened, so theirs are twice as long.
var halfLives = []float32{1. / 128, 1. / 32, 1. / 8}

// Users is the number of the signal that counts an item's users.
const Users = 1

// Model is a part.Part.
type Model struct {
	catalog   *models.Catalog
	halfLives []float32
	// columns are stored, since they take a pass over the log. Their order is that of Signals, after the first.
	columns [][]float32

	listed sync.Once
	values []part.Values
}

// Fit counts the events of a catalog.
func Fit(catalog *models.Catalog) *Model {
	m := &Model{catalog: catalog}
	if log := catalog.Log; log != nil && log.Scale != events.Timeless {
		if m.halfLives = slices.Clone(halfLives); !log.Shared() {
			simd.Scale(2, m.halfLives)
		}
	}
	m.count()
	return m
}

// Signals implements part.Part: the share of all users and the logarithm of their number; with a log also, as
// logarithms, the users lately, the repeat rate against the usual, and the users of each kind of event that is no goal.
func (m *Model) Signals() []part.Signal {
	signals := []part.Signal{{Prior: 0.08}, {}}
	if log := m.catalog.Log; log != nil {
		for range m.halfLives {
			signals = append(signals, part.Signal{Prior: 0.15})
		}
		signals = append(signals, part.Signal{RepeatPrior: 0.5})
		signals = append(signals, make([]part.Signal, len(log.Others()))...)
	}
	return signals
}

// Counts is how many signals, from Users on, count users: in all, and lately.
func (m *Model) Counts() int { return 1 + len(m.halfLives) }

// count takes only a user's latest few events of an item, so that one person cannot make a trend.
func (m *Model) count() {
	const chancePower, usualRepeats, leastPeak, mostOfUser = 0.7, 2, 100, 3
	log, items := m.catalog.Log, m.catalog.Items.Len()
	for range m.Signals()[1:] {
		m.columns = append(m.columns, make([]float32, items))
	}
	users, recent := m.columns[0], m.columns[1:1+len(m.halfLives)]
	if log == nil {
		copy(users, m.catalog.Popularity)
		logarithms(users)
		return
	}
	repeats, byKind := m.columns[1+len(recent)], slices.Repeat([][]float32{users}, events.MaxKinds)
	for i, kind := range log.Others() {
		byKind[kind] = m.columns[2+len(recent)+i]
	}
	chances, kindsHad, firstBasket := make([]float32, items), make([]uint16, items), make([]int32, items)
	counted := make([]uint8, items)
	var history []events.Event
	var chanceAfter []float32 // so many later baskets
	for user := range int32(log.Users()) {
		history = log.Append(history[:0], user)
		basket, weights := int32(0), make([]float32, len(recent))
		for at, event := range slices.Backward(history) {
			if at == len(history)-1 || event.Time != history[at+1].Time {
				basket++
				age := log.Age(history, at)
				for i, halfLife := range m.halfLives {
					weights[i] = events.Decay(age, halfLife)
				}
			}
			bit := uint16(1) << event.Kind
			if log.IsGoal(event.Kind) {
				bit, firstBasket[event.Item] = 1<<log.Goal(), basket
			}
			switch isNew := kindsHad[event.Item]&bit == 0; {
			case isNew:
				kindsHad[event.Item] |= bit
				byKind[event.Kind][event.Item]++
			case log.IsGoal(event.Kind):
				repeats[event.Item]++
			}
			if counted[event.Item] < mostOfUser && !log.IsNegative(event.Kind) {
				counted[event.Item]++
				for i, weight := range weights {
					recent[i][event.Item] += weight
				}
			}
		}
		for later := len(chanceAfter); later < int(basket); later++ {
			chanceAfter = append(chanceAfter, float32(math.Pow(float64(later), chancePower)))
		}
		for _, event := range history {
			if later := firstBasket[event.Item] - 1; later > 0 {
				chances[event.Item] += chanceAfter[later]
			}
			kindsHad[event.Item], firstBasket[event.Item], counted[event.Item] = 0, 0, 0
		}
	}
	usual := (sum(repeats) + 1) / (sum(chances) + 1)
	for item, count := range repeats {
		repeats[item] = float32(math.Log(float64((count + usualRepeats) / (usual*chances[item] + usualRepeats))))
	}
	for _, column := range recent {
		if peak := slices.Max(column); !log.Shared() && peak > 0 && peak < leastPeak {
			simd.Scale(leastPeak/peak, column)
		}
	}
	for _, column := range slices.Concat(m.columns[:1+len(recent)], m.columns[2+len(recent):]) {
		logarithms(column)
	}
}

func sum(numbers []float32) (total float32) {
	for _, x := range numbers {
		total += x
	}
	return total
}

func logarithms(counts []float32) {
	for i, count := range counts {
		counts[i] = float32(math.Log1p(float64(count)))
	}
}

// Score implements part.Part.
func (m *Model) Score(_ *part.Query, values []part.Values) {
	m.listed.Do(func() {
		users, shares := float32(0), make(part.Column, m.catalog.Items.Len())
		for user := range int32(m.catalog.Users.Len()) {
			if m.catalog.HasHistory(user) {
				users++
			}
		}
		for item, count := range m.catalog.Popularity {
			shares[item] = part.Bounded(count / max(users, 1))
		}
		m.values = []part.Values{shares}
		for _, column := range m.columns {
			m.values = append(m.values, part.Column(column))
		}
	})
	copy(values, m.values)
}

// Explain implements part.Part.
func (m *Model) Explain(_ *part.Query, item int32, contributions []float64) (reasons []models.Reason) {
	lately := floats.Sum(contributions[2 : 2+len(m.halfLives)])
	if lately != 0 {
		reasons = []models.Reason{{Kind: "trend", Text: "how often it was chosen lately", Weight: lately}}
	}
	text := fmt.Sprintf("chosen by %.3g%% of users", 100*m.values[0].At(item))
	return append(reasons, models.Reason{Kind: "bias", Text: text, Weight: floats.Sum(contributions) - lately})
}

// Update implements part.Part.
func (m *Model) Update(_ context.Context, change *models.Change) part.Part {
	next := &Model{catalog: change.Description.Catalog, halfLives: m.halfLives}
	next.count()
	return next
}

// Code implements part.Part.
func (m *Model) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.catalog = d.Catalog
	}
	codec.Numbers(c, "half_lives", &m.halfLives)
	codec.List(c, "columns", &m.columns, func(column *[]float32) { part.CodeNumbers(c, "values", column, d.Catalog.Items.Len()) })
	c.Require(len(m.columns) == len(m.Signals())-1 && (d.Catalog.Log != nil || len(m.halfLives) == 0), "its trends do not match its log")
}

// Forget implements part.Part.
func (m *Model) Forget(input int, key int32) {
	for i := 0; input == models.ItemInput && i < len(m.columns); i++ {
		m.columns[i] = part.Without(m.columns[i], key)
	}
}
