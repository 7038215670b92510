package engine

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// samples holds an output's terms at fixed points, for outlines that are not made of straight lines.
type samples struct {
	nodes []point // position, then for the centroid a weight, and for an outline where the terms were read
	terms []stretch[float64]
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
		return twoPoints, 32, 16
	}
}

func (l *landscape) sample() {
	s := &samples{nodes: l.nodes()}
	heights := make([]float64, len(s.nodes))
	for i := range l.terms {
		for n, node := range s.nodes {
			if l.Method != rules.Centroid {
				node.x = node.y
			}
			// A formula may give anything, NaN included.
			if heights[n] = min(1, l.terms[i].MembershipGiven(node.x, l.values)); !(heights[n] > 0) {
				heights[n] = 0
			}
		}
		s.terms = append(s.terms, trim(heights))
	}
	for i := range s.nodes {
		s.nodes[i].x -= l.extent.Low
	}
	l.samples = s
}

// nodes divides the gaps between knots into panels, more finely under narrow terms.
func (l *landscape) nodes() (nodes []point) {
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
			for _, node := range rule {
				nodes = append(nodes, point{start + width*node.x, width * node.y})
			}
			if rule == nil {
				nodes = append(nodes, point{start, max(start, math.Nextafter(left, right))})
			}
		}
		if rule == nil { // the outline passes on both sides of a knot, where a term may jump
			nodes = append(nodes, point{right, math.Nextafter(right, left)})
		}
	}
	return nodes
}

func (s *samples) draw(drawn []activation, c *canvas) {
	low, high := reach(s.terms, drawn)
	low, high = max(0, low-1), min(len(s.nodes), high+1)
	c.heights = slices.Grow(c.heights[:0], len(s.nodes))[:len(s.nodes)]
	clear(c.heights[low:high])
	for _, d := range drawn {
		term := &s.terms[d.term]
		accumulate(c.heights[term.first:][:len(term.heights)], term.heights, d)
	}
	nodes, heights := s.nodes[low:high], c.heights[low:high]
	if c.keepsOutline {
		for i := 1; i < len(nodes); i++ {
			c.draw(nodes[i-1].x, nodes[i].x, heights[i-1], heights[i])
		}
		return
	}
	var area, moment float64
	for i, node := range nodes {
		area += node.y * heights[i]
		moment += node.y * heights[i] * node.x
	}
	c.area, c.moment = area, moment
}

// accumulate adds one conclusion to the heights so far.
func accumulate(sofar, term []float64, d activation) {
	sofar = sofar[:len(term)]
	switch w := d.strength; {
	case d.act == rules.Minimum && d.accu == rules.Maximum:
		// Numbers that are not negative have the order of their bits, which compare without branches or care for NaN.
		for i, y := range term {
			clipped := min(math.Float64bits(y), math.Float64bits(w))
			sofar[i] = math.Float64frombits(max(math.Float64bits(sofar[i]), clipped))
		}
	default:
		for i, y := range term {
			sofar[i] = d.accu.Apply(sofar[i], d.act.Apply(w, y))
		}
	}
}
