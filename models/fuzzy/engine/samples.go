package engine

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// samples holds an output's terms at fixed points, for outlines that are not made of straight lines.
type samples struct {
	places           []float64
	weights, moments []float64 // for the centroid
	terms            []stretch[float64]
}

// fineness says how to sample: with which rule in each panel, and with how many panels at least across the whole
// output, and across each term.
func (l *landscape) fineness() (rule []point, perOutput, perTerm float64) {
	hasFormula := slices.ContainsFunc(l.terms, func(t rules.Term) bool { return t.Formula != nil })
	jumps := func(norm rules.Norm) bool {
		return norm == rules.DrasticProduct || norm == rules.DrasticSum || norm == rules.NilpotentMinimum ||
			norm == rules.NilpotentMaximum
	}
	rough := hasFormula || l.mixed || jumps(l.act) || jumps(l.accu)
	switch {
	case l.Method == rules.Bisector && !rough:
		return nil, 128, 32
	case l.Method != rules.Centroid:
		return nil, 400, 48
	case rough:
		return twoPoints, 256, 64
	case smooth(l.act) && smooth(l.accu):
		return fourPoints, 4, 4
	default:
		return twoPoints, 48, 24
	}
}

// node is a place to sample. The terms are read there or, at a knot, just beside it.
type node struct{ x, read, weight float64 }

func (l *landscape) sample() {
	s, nodes := &samples{}, l.nodes()
	heights := make([]float64, len(nodes))
	for i := range l.terms {
		for n, node := range nodes {
			// A formula may give anything, NaN included.
			if heights[n] = min(1, l.terms[i].MembershipGiven(node.read, l.values)); !(heights[n] > 0) {
				heights[n] = 0
			}
		}
		s.terms = append(s.terms, trim(heights))
	}
	for _, node := range nodes {
		x := node.x - l.extent.Low
		s.places, s.weights = append(s.places, x), append(s.weights, node.weight)
		s.moments = append(s.moments, node.weight*x)
	}
	l.samples = s
}

// nodes divides the gaps between knots into panels, more finely under narrow terms.
func (l *landscape) nodes() (nodes []node) {
	rule, perOutput, perTerm := l.fineness()
	extents := make([]rules.Interval, len(l.terms))
	for i := range l.terms {
		extents[i], _ = (&rules.Variable{Terms: l.terms[i : i+1]}).Extent()
	}
	knots := l.knots()
	for gap, right := range knots[1:] {
		left := knots[gap]
		widest := (l.extent.High - l.extent.Low) / perOutput
		for _, extent := range extents {
			if extent.Low <= left && extent.High >= right {
				widest = min(widest, (extent.High-extent.Low)/perTerm)
			}
		}
		panels := 1
		if needed := math.Ceil((right-left)/widest - 1e-9); needed > 1 && needed <= perOutput+perTerm {
			panels = int(needed)
		}
		width := (right - left) / float64(panels)
		for panel := range panels {
			start := left + width*float64(panel)
			for _, p := range rule {
				nodes = append(nodes, node{start + width*p.x, start + width*p.x, width * p.y})
			}
			if rule == nil {
				nodes = append(nodes, node{x: start, read: max(start, math.Nextafter(left, right))})
			}
		}
		if rule == nil { // the outline passes on both sides of a knot, where a term may jump
			nodes = append(nodes, node{x: right, read: math.Nextafter(right, left)})
		}
	}
	return nodes
}

func (s *samples) draw(drawn []activation, c *canvas) {
	low, high := reach(s.terms, drawn)
	low, high = max(0, low-1), min(len(s.places), high+1)
	c.heights = slices.Grow(c.heights[:0], len(s.places))[:len(s.places)]
	clear(c.heights[low:high])
	for _, d := range drawn {
		term := &s.terms[d.term]
		accumulate(c.heights[term.first:][:len(term.heights)], term.heights, d)
	}
	heights := c.heights[low:high]
	if !c.keepsOutline {
		c.area, c.moment = simd.Dot64(heights, s.weights[low:]), simd.Dot64(heights, s.moments[low:])
		return
	}
	// Only the top of the outline matters to the methods that seek its maximum.
	floor, places := 0.0, s.places[low:high]
	for i := 0; c.seeksTop && i < len(heights); i++ {
		if heights[i] > floor {
			floor = heights[i]
		}
	}
	floor -= min(floor/2, 1e-5)
	for i := 1; i < len(heights); i++ {
		if heights[i-1] > floor || heights[i] > floor {
			c.draw(places[i-1], places[i], heights[i-1], heights[i])
		}
	}
}

// accumulate adds one conclusion to the heights so far.
func accumulate(sofar, term []float64, d activation) {
	act, hasKernel := kernelActivation(d.act, d.strength)
	switch union := (simd.Union{Top: math.MaxFloat64}); {
	case hasKernel && d.accu == rules.Maximum:
		simd.Raise(sofar, term, act)
	case hasKernel && (smooth(d.accu) || d.accu == rules.BoundedSum):
		switch d.accu {
		case rules.BoundedSum:
			union.Top = 1
		case rules.AlgebraicSum:
			union.Above = -1
		case rules.EinsteinSum:
			union.Below = 1
		}
		simd.Pile(sofar, term, act, union)
	default:
		for i, y := range term {
			sofar[i] = d.accu.Apply(sofar[i], d.act.Apply(d.strength, y))
		}
	}
}

func kernelActivation(norm rules.Norm, w float64) (simd.Activation, bool) {
	act := simd.Activation{Scale: w, Base: 1, Clip: w}
	switch norm {
	case rules.Minimum:
		act.Scale = 1
	case rules.Product:
	case rules.EinsteinProduct:
		act.Base, act.Tilt = 2-w, w-1
	case rules.HamacherProduct:
		act.Base, act.Tilt = w, 1-w
	default:
		return act, false
	}
	return act, true
}
