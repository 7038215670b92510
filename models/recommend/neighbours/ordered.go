package neighbours

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Ordered is a part.Part: it finds where the user's last items occur in other histories, weighs each place by how much
// the items around it overlap with the user's recent ones, and counts what came next (as V-SKNN; Ludewig and Jannach 2018).
type Ordered struct {
	catalog   *models.Catalog
	constants []float32

	built  sync.Once
	index  index
	rarity []float32
}

// The constants. Each decay is the share that is left after a step.
const (
	rarityPower  = iota // discounts a shared item by its popularity
	historyDecay        // along the user's history
	contextDecay        // away from a place, in comparing it
	forward             // what the items after a place count for in that
	voteDecay           // away from a place, past an item that is new to the user
	seenDecay           // the same, past one that is not: the user would have skipped it
	anchorDecay         // from one of the user's last items to the one before
	backward            // what the items before a place count for in the vote
	pause               // as a share of the log's span
	afterPause          // what is left of an item from before one
	constantCount
)

// So many of the last items are looked up. A place is compared over so many steps each way, and votes over so many.
const (
	anchors      = 4
	contextSteps = 16
	voteSteps    = 8
)

// NewOrdered needs no fitting. The catalog has a log.
func NewOrdered(catalog *models.Catalog) *Ordered {
	return &Ordered{catalog: catalog, constants: []float32{
		rarityPower: 0.3, historyDecay: 0.92, contextDecay: 0.9, forward: 0.7, voteDecay: 0.65, seenDecay: 0.95, anchorDecay: 0.55, backward: 0.3,
		pause: 1. / 64, afterPause: 0.25,
	}}
}

func (m *Ordered) build() {
	m.index = newIndex(m.catalog.Log.Starts, m.catalog.Log.Items, m.catalog, true)
	m.rarity = powers(m.catalog.Popularity, -float64(m.constants[rarityPower]))
}

// Signals implements part.Part: one in which the most similar places count most, and one in which all count the same.
func (m *Ordered) Signals() []part.Signal {
	return []part.Signal{{Nonlinear: true, Prior: 1}, {Nonlinear: true, Prior: 2}}
}

// window has the items around a place, within one user's events.
type window struct {
	// The place is in the middle of items, and has so many before and after it.
	items         [2*contextSteps + 1]int32
	before, after int32
	similarity    float32
}

var windowPool = sync.Pool{New: func() any { return new([indexedPerItem]window) }}

// gather copies the windows of an item's places. They lie all over the log, and loops that do nothing else wait for
// many cache misses at once.
func (m *Ordered) gather(dst []window, anchor int32) []window {
	log, places := m.catalog.Log, m.index.placesOf(anchor)
	for i, user := range m.index.usersOf(anchor) {
		dst[i].before, dst[i].after = min(places[i]-log.Starts[user], contextSteps), min(log.Starts[user+1]-places[i]-1, contextSteps)
	}
	for i, place := range places {
		if s := &dst[i]; place >= contextSteps && int(place)+contextSteps < len(log.Items) {
			s.items = [len(s.items)]int32(log.Items[place-contextSteps:])
		} else {
			copy(s.items[contextSteps-s.before:], log.Items[place-s.before:place+1+s.after])
		}
	}
	return dst[:len(places)]
}

// vote adds what follows one of the user's last items to each signal's sums. own has the weights of the user's items.
func (m *Ordered) vote(votes [2]*accumulator, own []float32, self, anchor int32, weight float32) {
	const damping = 0.8
	memory := windowPool.Get().(*[indexedPerItem]window)
	defer windowPool.Put(memory)
	places, k := m.gather(memory[:], anchor), m.constants
	var decays [2*contextSteps + 1]float32
	for i, decay := 1, 1/own[anchor]; i <= contextSteps; i, decay = i+1, decay*k[contextDecay] {
		decays[contextSteps-i], decays[contextSteps+i] = decay, decay*k[forward]
	}
	total := 0.0
	for i, user := range m.index.usersOf(anchor) {
		p := &places[i]
		if p.similarity = 0; user != self {
			s := 1 + overlap(p.items[contextSteps-p.before:contextSteps+1+p.after], decays[contextSteps-p.before:], own)
			p.similarity = s * s * s
			total += float64(p.similarity)
		}
	}
	weighted, uniform := weight*float32(math.Pow(total, -damping)), weight*float32(math.Pow(float64(len(places)), -damping))
	w := walk{votes, own, [2]float32{k[seenDecay], k[voteDecay]}}
	for i := range places {
		if p, s := &places[i], places[i].similarity*weighted; s > 0 {
			w.along(p.items[contextSteps+1:][:min(p.after, voteSteps)], s, uniform)
			earlier := p.items[contextSteps-min(p.before, voteSteps/2) : contextSteps]
			slices.Reverse(earlier)
			w.along(earlier, s*k[backward]+least, uniform*k[backward]+least)
		}
	}
}

// overlap adds up the user's weights of some items, each times its decay.
func overlap(items []int32, decays, own []float32) float32 {
	var a, b, c, d float32
	for ; len(items) >= 4 && len(decays) >= 4; items, decays = items[4:], decays[4:] {
		a, b, c, d = a+decays[0]*own[items[0]], b+decays[1]*own[items[1]], c+decays[2]*own[items[2]], d+decays[3]*own[items[3]]
	}
	for i, item := range items {
		a += decays[i] * own[item]
	}
	return a + b + (c + d)
}

// walk votes for the items that lead away from a place.
type walk struct {
	votes [2]*accumulator
	own   []float32
	// decays are those past an item of the user's, and past a new one.
	decays [2]float32
}

// along keeps the list of touched items in the first accumulator alone, since both get the same.
func (w *walk) along(items []int32, weighted, uniform float32) {
	first := w.votes[0]
	weightedSums, touched, count := first.sums, first.touched, first.count
	uniformSums, own := w.votes[1].sums[:len(weightedSums)], w.own[:len(weightedSums)]
	for _, item := range items {
		sum, decay := weightedSums[item], w.decays[isZero(own[item])&1]
		touched[count], weightedSums[item] = item, sum+weighted
		uniformSums[item] += uniform
		count, weighted, uniform = count+isZero(sum), weighted*decay+least, uniform*decay+least
	}
	first.count = count
}

// least keeps weights above zero, and clear of the denormal numbers.
const least = 1e-12

// each calls vote for the user's last items, the latest first, and then done with the item.
func (m *Ordered) each(q *part.Query, votes [2]*accumulator, done func(anchor int32)) {
	m.built.Do(m.build)
	own, history := newAccumulator(len(m.rarity)), q.WholeLog()
	defer own.release()
	weight, log := float32(1), m.catalog.Log
	var anchorWeights []float32
	for at, event := range slices.Backward(history) {
		if own.sums[event.Item] == 0 {
			if own.count < anchors {
				anchorWeights = append(anchorWeights, float32(math.Pow(float64(m.constants[anchorDecay]), float64(own.count)))+least)
			}
			// What came before a long pause is of another visit.
			if own.count < anchors && log.Shared() && log.Age(history, at)-log.Age(history, len(history)-1) > float64(m.constants[pause]) {
				anchorWeights[own.count] *= m.constants[afterPause] + least
			}
			own.add(event.Item, weight*m.rarity[event.Item])
			weight = max(weight*m.constants[historyDecay], 1e-6)
		}
	}
	for i, anchor := range own.touched[:len(anchorWeights)] {
		m.vote(votes, own.sums, q.User, anchor, anchorWeights[i])
		done(anchor)
	}
}

// Score implements part.Part.
func (m *Ordered) Score(q *part.Query, values []part.Values) {
	if len(q.WholeLog()) == 0 {
		return
	}
	votes := [2]*accumulator{newAccumulator(m.catalog.Items.Len()), newAccumulator(m.catalog.Items.Len())}
	m.each(q, votes, func(int32) {})
	votes[1].count = copy(votes[1].touched, votes[0].touched[:votes[0].count])
	for signal, v := range votes {
		values[signal] = v.signal(q.Seen(), nil)
		v.release()
	}
}

// Explain implements part.Part.
func (m *Ordered) Explain(q *part.Query, item int32, contributions []float64) []models.Reason {
	votes := newAccumulator(m.catalog.Items.Len())
	defer votes.release()
	var sources []int32
	var shares []float32
	var total float32
	m.each(q, [2]*accumulator{votes, votes}, func(anchor int32) {
		sources, shares, total = append(sources, anchor), append(shares, votes.sums[item]-total), votes.sums[item]
	})
	return part.Apportion(contributions[0]+contributions[1], float64(total), shares, anchors,
		func(i int32, weight float64) models.Reason {
			return q.Reason("sequence", "often follows %s", sources[i], weight)
		}, "")
}

// Update implements part.Part.
func (m *Ordered) Update(_ context.Context, change *models.Change) part.Part {
	return &Ordered{catalog: change.Description.Catalog, constants: m.constants}
}

// Code implements part.Part.
func (m *Ordered) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.catalog = d.Catalog
	}
	c.Require(d.Catalog.Log != nil, "it follows sequences without a log")
	codeConstants(c, &m.constants, constantCount)
}

// Forget implements part.Part: all that it knows is in the catalog.
func (*Ordered) Forget(int, int32) {}
