package recommend

import (
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/recommend/trends"
)

// situation is what is known of a user. Each has its own weights.
type situation int

const (
	guest     situation = iota // nothing
	profiled                   // side features alone
	returning                  // a history
	inSession                  // a history whose last events are happening now
	situations
)

var situationNames = [situations]string{"guest", "profile", "returning", "session"}

func (m *Model) situation(q *models.UserQuery) situation {
	switch basis, log := m.Catalog.Basis(q), m.Catalog.Log; {
	case basis == models.BasisPopular:
		return guest
	case basis == models.BasisProfile:
		return profiled
	case len(q.Events) > 0 && (!log.Baskets || math.IsNaN(q.Events[len(q.Events)-1].Time)):
		return inSession
	}
	return returning
}

// blend has the weights of each signal.
type blend struct {
	// unseen is for the items that the user has not seen, and repeat for the others. Where repeat is nil, unseen serves all.
	unseen, repeat []part.Weights

	summed sync.Once
	// bias adds up the signals that are the same for all users, under the unseen weights.
	bias []float32
}

// uses reports whether any of a part's signals has a weight.
func (b *blend) uses(p *namedPart) bool { return p.hasWeight(b.unseen) || p.hasWeight(b.repeat) }

func (p *namedPart) hasWeight(weights []part.Weights) bool {
	return weights != nil && slices.ContainsFunc(weights[p.first:p.end], func(w part.Weights) bool { return w != part.Weights{} })
}

func (b *blend) biases(values []part.Values, items int) []float32 {
	b.summed.Do(func() {
		b.bias = make([]float32, items)
		for signal, v := range values {
			if column, is := v.(part.Column); is {
				column.AddTo(b.bias, b.unseen[signal])
			}
		}
	})
	return b.bias
}

func (b *blend) code(c *codec.Coder, signals int) {
	for i, weights := range []*[]part.Weights{&b.unseen, &b.repeat} {
		var flat []float32
		for _, w := range *weights {
			flat = append(flat, w[:]...)
		}
		name := [...]string{"new", "repeat"}[i]
		codec.Numbers(c, name, &flat)
		isWild := func(w float32) bool { return w != part.Bounded(w) }
		if c.Require((len(flat) == 3*signals || len(flat) == 0 && i > 0) && !slices.ContainsFunc(flat, isWild),
			"its blend does not match its parts") && c.Reading() {
			for w := range slices.Chunk(flat, 3) {
				*weights = append(*weights, part.Weights(w))
			}
		}
	}
}

// hasRepeats reports whether users come back to items. If not, there is nothing to learn about seen ones.
func hasRepeats(catalog *models.Catalog) bool {
	const sampled, rare = 2000, 100
	log, goals, distinct := catalog.Log, 0.0, 0.0
	if log == nil || log.Scale == events.Timeless {
		return false
	}
	for user := range numeric.Spread(log.Users(), sampled) {
		for _, rated := range catalog.AppendGoals(nil, log.Append(nil, int32(user))) {
			goals, distinct = goals+float64(rated.Value), distinct+1
		}
	}
	return (goals-distinct)*rare > goals
}

// priorBlend has the weights that the parts expect. Without a history, they rest on popularity.
func (m *Model) priorBlend(s situation) *blend {
	signals := m.signals()
	b := &blend{unseen: make([]part.Weights, len(signals))}
	for i, signal := range signals {
		b.unseen[i][0] = signal.Prior
	}
	if s < returning {
		clear(b.unseen[m.parts[1].end:m.contextSignal()])
		b.unseen[m.parts[1].first+trends.Users][0] = 1
		if log := m.Catalog.Log; log != nil && log.Scale != events.Timeless {
			b.unseen[m.parts[1].first+trends.Users][0] = 0.1
		}
		return b
	}
	for _, p := range m.parts {
		const latestItemsFirst = 5
		for signal := p.first; signal < p.end && s == inSession && p.name == orderedPart; signal++ {
			b.unseen[signal][0] *= latestItemsFirst
		}
	}
	if hasRepeats(m.Catalog) {
		b.repeat = m.repeatPrior(b.unseen)
	}
	return b
}

func (m *Model) repeatPrior(unseen []part.Weights) []part.Weights {
	repeat := slices.Clone(unseen)
	for i, signal := range m.signals() {
		repeat[i][0] += signal.RepeatPrior
	}
	return repeat
}
