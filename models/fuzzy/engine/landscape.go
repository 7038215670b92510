package engine

import (
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// landscape is an output's terms, surveyed on first use. Positions in it count from extent.Low, which keeps the
// centroid precise on a range far from 0.
type landscape struct {
	*output
	terms  []rules.Term
	extent rules.Interval
	values *rules.Values // for formulas

	surveyed, sampled sync.Once
	spans             *spans    // nil unless straight lines describe the outline
	overlaps          []overlap // nil unless they give the centroid
	samples           *samples
	precision         float64 // a power of ten
}

// mostOverlapping bounds the conclusions that are cut against each other exactly, which costs their number squared.
const mostOverlapping = 64

func (l *landscape) defuzzify(r *Run, index int) (float64, bool) {
	if l.surveyed.Do(l.survey); l.overlaps == nil {
		return l.draw(r.conclusions(index), &r.canvas)
	}
	var area, moment float64
	if l.accu == rules.Maximum {
		area, moment = weighGreatest(l.overlaps, r.Totals(index))
	} else {
		area, moment = weighSum(l.overlaps, r.conclusions(index))
	}
	return l.tidy(l.extent.Low + moment/area), area > 0
}

func (l *landscape) draw(drawn []activation, c *canvas) (float64, bool) {
	if len(drawn) == 0 || l.extent.Low == l.extent.High {
		return l.extent.Low, len(drawn) > 0
	}
	c.start(l.Method)
	switch {
	case l.spans != nil && l.accu == rules.Sum && l.Method == rules.Centroid:
		for i := range drawn {
			l.spans.draw(drawn[i:i+1], c)
		}
	case l.spans != nil && len(drawn) <= mostOverlapping:
		l.spans.draw(drawn, c)
	default:
		l.sampled.Do(l.sample)
		l.samples.draw(drawn, c)
	}
	answer, found := c.read(l.output)
	return l.tidy(l.extent.Low + answer), found
}

// tidy drops the digits that are only rounding error, so that the middle of a triangle at 5 is 5.
func (l *landscape) tidy(x float64) float64 {
	if scaled := x * l.precision; math.Abs(scaled) < 1<<52 && l.precision >= 1 && l.precision <= 1e22 {
		return math.RoundToEven(scaled) / l.precision
	}
	return x
}

func (l *landscape) outside(x float64) bool { return !(x >= l.extent.Low && x <= l.extent.High) }

// knots lists the ends of the extent, and between them the terms' knots and any more, ascending and distinct.
func (l *landscape) knots(more ...float64) []float64 {
	knots := append([]float64{l.extent.Low, l.extent.High}, more...)
	for i := range l.terms {
		knots = l.terms[i].Knots(knots)
	}
	knots = slices.DeleteFunc(knots, l.outside)
	slices.Sort(knots)
	return slices.Compact(knots)
}

// stretch is where a term is above 0: from the span or sample first, for as long as its heights go.
type stretch[T comparable] struct {
	first   int
	heights []T
}

func (s *stretch[T]) at(position int) (height T, reaches bool) {
	if i := position - s.first; uint(i) < uint(len(s.heights)) {
		return s.heights[i], true
	}
	return height, false
}

func trim[T comparable](heights []T) stretch[T] {
	var zero T
	first := 0
	for first < len(heights) && heights[first] == zero {
		first++
	}
	for len(heights) > first && heights[len(heights)-1] == zero {
		heights = heights[:len(heights)-1]
	}
	return stretch[T]{first, slices.Clone(heights[first:])}
}

// reach is the range of spans or samples that the conclusions cover.
func reach[T comparable](terms []stretch[T], drawn []activation) (low, high int) {
	low = terms[drawn[0].term].first
	for _, d := range drawn {
		term := &terms[d.term]
		low, high = min(low, term.first), max(high, term.first+len(term.heights))
	}
	return low, high
}

// Gauss–Legendre rules on [0, 1], as positions and weights. With n points one is exact up to the degree 2n − 1.
var (
	twoPoints  = []point{{0.21132486540518713, 0.5}, {0.7886751345948129, 0.5}}
	fourPoints = []point{
		{0.06943184420297371, 0.17392742256872692}, {0.33000947820757187, 0.3260725774312731},
		{0.6699905217924281, 0.3260725774312731}, {0.9305681557970262, 0.17392742256872692},
	}
)

// smooth reports whether a norm has neither corners nor jumps, nor bends sharply.
func smooth(norm rules.Norm) bool {
	switch norm {
	case rules.Product, rules.EinsteinProduct, rules.Sum, rules.AlgebraicSum, rules.EinsteinSum:
		return true
	default:
		return false
	}
}
