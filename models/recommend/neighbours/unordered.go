package neighbours

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/topk"
)

// Unordered is a part.Part: a walk from the user's items to the users who share most of them, and on to their items,
// with each step discounted by popularity (RP3β; Paudel, Christoffel, Newell and Bernstein 2016).
type Unordered struct {
	catalog   *models.Catalog
	constants []float32

	built                       sync.Once
	pairs                       *models.Pairs
	index                       index
	shared, userFactors, scored []float32
}

// The constants: the powers that discount a shared item, a user and a scored item by their counts, and the half-life of
// the user's own events as a share of the log's span.
const (
	sharedPower = iota
	userPower
	scoredPower
	halfLife
)

// So many of the nearest users vote. They are found by so many of a user's items.
const (
	nearestUsers = 300
	mostItems    = 1000
)

// NewUnordered needs no fitting.
func NewUnordered(catalog *models.Catalog) *Unordered {
	return &Unordered{catalog: catalog, constants: []float32{sharedPower: 0.5, userPower: 0.7, scoredPower: 0.2, halfLife: 0.25}}
}

func (m *Unordered) build() {
	m.pairs = m.catalog.Unpack()
	m.pairs.Values = nil
	m.index = newIndex(m.pairs.Starts, m.pairs.Items, m.catalog, false)
	counts := make([]float32, m.catalog.Users.Len())
	for user := range counts {
		counts[user] = float32(m.pairs.Starts[user+1] - m.pairs.Starts[user])
	}
	m.shared, m.scored = powers(m.catalog.Popularity, -float64(m.constants[sharedPower])), powers(m.catalog.Popularity, -float64(m.constants[scoredPower]))
	m.userFactors = powers(counts, -float64(m.constants[userPower]))
}

// Signals implements part.Part: one for all of the user's events, and one for each kind that is no goal.
func (m *Unordered) Signals() []part.Signal {
	signals := []part.Signal{{Nonlinear: true, Prior: 2}}
	for range m.otherKinds() {
		signals = append(signals, part.Signal{Nonlinear: true})
	}
	return signals
}

func (m *Unordered) otherKinds() []uint8 {
	if m.catalog.Log == nil {
		return nil
	}
	return m.catalog.Log.Others()
}

// sources are the user's items behind a signal, each with its weight.
func (m *Unordered) sources(q *part.Query, signal int) []topk.Entry {
	own, log := newAccumulator(len(m.shared)), m.catalog.Log
	defer own.release()
	if log == nil {
		for _, rated := range q.WholeHistory() {
			own.add(rated.Item, 1)
		}
	}
	history, others := q.WholeLog(), m.otherKinds()
	for at, event := range history {
		if signal == 0 && !log.IsNegative(event.Kind) || signal > 0 && event.Kind == others[signal-1] {
			older := log.Age(history, at) - log.Age(history, len(history)-1)
			own.add(event.Item, events.Decay(older, m.constants[halfLife]+1e-6))
		}
	}
	for _, item := range own.touched[:own.count] {
		own.sums[item] = float32(math.Sqrt(float64(own.sums[item])))
	}
	sources, _ := topk.Keep(own.drain(m.shared), mostItems)
	// The greatest weights come first, so that their users win ties.
	return topk.Sorted(sources)
}

// nearest returns the users who have most in common with the sources.
func (m *Unordered) nearest(self int32, sources []topk.Entry) []topk.Entry {
	common := newAccumulator(len(m.userFactors))
	defer common.release()
	common.addLists(sources, m.index.starts, m.index.users)
	nearest, _ := topk.Keep(common.drain(m.userFactors), nearestUsers+1)
	return slices.DeleteFunc(slices.Clone(nearest), func(e topk.Entry) bool { return e.Item == self })
}

func (m *Unordered) itemsOf(user int32) []int32 {
	return m.pairs.Items[m.pairs.Starts[user]:m.pairs.Starts[user+1]]
}

// Score implements part.Part.
func (m *Unordered) Score(q *part.Query, values []part.Values) {
	if len(q.WholeHistory()) == 0 {
		return
	}
	m.built.Do(m.build)
	for signal := range values {
		votes := newAccumulator(len(m.scored))
		votes.addLists(m.nearest(q.User, m.sources(q, signal)), m.pairs.Starts, m.pairs.Items)
		values[signal] = votes.signal(q.Seen(), m.scored)
		votes.release()
	}
}

// Explain implements part.Part.
func (m *Unordered) Explain(q *part.Query, item int32, contributions []float64) (reasons []models.Reason) {
	const named = 3
	for signal, contribution := range contributions {
		sources := m.sources(q, signal)
		shares, total := make([]float32, len(sources)), 0.0
		for _, neighbour := range m.nearest(q.User, sources) {
			has := func(item int32) bool { _, found := slices.BinarySearch(m.itemsOf(neighbour.Item), item); return found }
			for i := 0; i < len(sources) && has(item); i++ {
				if share := sources[i].Score * m.userFactors[neighbour.Item]; has(sources[i].Item) {
					shares[i], total = shares[i]+share, total+float64(share)
				}
			}
		}
		reasons = append(reasons, part.Apportion(contribution, total, shares, named, func(i int32, weight float64) models.Reason {
			return q.Reason("neighbour", "chosen by people who chose %s", sources[i].Item, weight)
		}, "chosen by people who chose your other items")...)
	}
	return reasons
}

// Update implements part.Part.
func (m *Unordered) Update(_ context.Context, change *models.Change) part.Part {
	return &Unordered{catalog: change.Description.Catalog, constants: m.constants}
}

// Code implements part.Part.
func (m *Unordered) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.catalog = d.Catalog
	}
	codeConstants(c, &m.constants, halfLife+1)
}

// Forget implements part.Part: all that it knows is in the catalog.
func (*Unordered) Forget(int, int32) {}
