package ials

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// loss is what the vectors minimise. Every pair of a user and an item has the target 0, unless it was chosen:
// then it has a higher target, and more weight.
type loss struct {
	preferences
	// confidence is the extra weight of a chosen pair, and penalty that of the vectors' squared lengths.
	confidence, penalty float64
	// dislike lowers the targets of the lower ratings, as far as below zero.
	dislike float64
}

// terms returns a chosen pair's extra weight, and its target times its whole weight. The pair would weigh base if it
// were not chosen.
func (l *loss) terms(base, confidence, preference float32) (extra, target float32) {
	extra = base * confidence
	if l.rated() {
		return extra, (base + extra) * (preference - float32(l.dislike)*(1-preference))
	}
	extra *= preference
	return extra, base + extra
}

func (l *loss) code(c *codec.Coder) {
	part.CodeWeight(c, "confidence", &l.confidence)
	part.CodeWeight(c, "penalty", &l.penalty)
	part.CodeWeight(c, "sternness", &l.dislike) // its name in format 1
	c.Float("typical_quantity", &l.quantity)
	codec.Numbers(c, "ratings", &l.ratings)
	part.CodeNumbers(c, "targets", &l.targets, len(l.ratings))
}

// preferences turn values on any scale into numbers of about 1: a rating into a target, by its place among all
// ratings, and a quantity into a multiple of the confidence, damped.
type preferences struct {
	quantity         float64
	ratings, targets []float32
}

func newPreferences(values []float32, rated bool) preferences {
	const sampled, knots = 1 << 14, 64
	sample := make([]float32, min(len(values), sampled))
	for i := range sample {
		sample[i] = values[i*len(values)/len(sample)]
	}
	slices.Sort(sample)
	if !rated {
		return preferences{quantity: float64(sample[len(sample)/2])}
	}
	var s preferences
	for knot := range knots + 1 {
		s.ratings = append(s.ratings, sample[knot*(len(sample)-1)/knots])
	}
	s.ratings = slices.Compact(s.ratings)
	top, _ := slices.BinarySearch(sample, sample[len(sample)-1])
	for _, rating := range s.ratings {
		below, _ := slices.BinarySearch(sample, rating)
		place := 1.0
		if below < top {
			place = float64(below) / float64(top)
		}
		s.targets = append(s.targets, float32(worstTarget+(1-worstTarget)*math.Sqrt(place)))
	}
	return s
}

// worstTarget is above zero because even a bad rating says what someone chooses to try.
const worstTarget = 0.1

func (s *preferences) rated() bool { return len(s.ratings) > 0 }

func (s *preferences) of(value float32) float32 {
	if !s.rated() {
		return part.Bounded(float32(math.Log2(1 + float64(value)/s.quantity)))
	}
	above := 0
	for above < len(s.ratings)-1 && s.ratings[above] < value {
		above++
	}
	if above == 0 || s.ratings[above] <= value {
		return s.targets[above]
	}
	share := (value - s.ratings[above-1]) / (s.ratings[above] - s.ratings[above-1])
	return part.Bounded(s.targets[above-1] + share*(s.targets[above]-s.targets[above-1]))
}

// ofAll is of for many values. Few of them differ, so it remembers what it worked out.
func (s *preferences) ofAll(values []float32) []float32 {
	var memory [256]struct{ value, preference float32 }
	for slot := range memory {
		memory[slot].value = float32(math.NaN())
	}
	all := make([]float32, len(values))
	for i, value := range values {
		slot := &memory[math.Float32bits(value)*0x9e3779b1>>24]
		if slot.value != value {
			slot.value, slot.preference = value, s.of(value)
		}
		all[i] = slot.preference
	}
	return all
}
