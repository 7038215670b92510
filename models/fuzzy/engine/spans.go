package engine

import (
	"math"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// spans cuts an output with straight terms at every knot, so that each term is one line in each span. The outline
// of any conclusions then follows exactly.
type spans struct {
	knots     []float64
	terms     []support[edge]
	act, accu rules.Norm
	curved    bool // the norms make curves of lines, which are integrated by quadrature
}

// edge is a line's height at the two ends of a span.
type edge struct{ left, right float64 }

func (e edge) at(t float64) float64 { return e.left + (e.right-e.left)*t }

// line is a conclusion within one span.
type line struct {
	edge
	strength float64
}

func (d *defuzzifier) prepare() {
	d.precision = math.Pow(10, 14-math.Ceil(math.Log10(d.extent.High-d.extent.Low)))
	keepsLines := d.act != rules.EinsteinProduct && d.act != rules.HamacherProduct &&
		(d.accu == rules.Maximum || d.accu == rules.Sum || d.accu == rules.BoundedSum)
	integrates := d.Method == rules.Centroid && smooth(d.accu) && d.act != rules.HamacherProduct
	if d.mixed || !(d.extent.Low < d.extent.High) || (!keepsLines && !integrates) {
		return
	}
	for i := range d.terms {
		if !d.terms[i].Shape.Straight() {
			return
		}
	}
	s := &spans{knots: d.knots(), act: d.act, accu: d.accu, curved: !keepsLines}
	edges := make([]edge, len(s.knots)-1)
	for i := range d.terms {
		for span := range edges {
			edges[span] = edgeOf(&d.terms[i], s.knots[span], s.knots[span+1])
		}
		s.terms = append(s.terms, trim(edges))
	}
	for i := range s.knots {
		s.knots[i] -= d.extent.Low
	}
	d.spans = s
	adds := d.accu == rules.Sum && (d.act == rules.Minimum || d.act == rules.Product)
	if d.Method == rules.Centroid && !d.varies && (adds || d.accu == rules.Maximum && d.act == rules.Minimum) {
		d.intersections = s.intersections(d.accu == rules.Maximum)
	}
}

// edgeOf reads a term at the ends of a span or, where it jumps there, just inside them.
func edgeOf(term *rules.Term, left, right float64) edge {
	inside := func(end, other float64) float64 {
		at, near := term.Membership(end), term.Membership(math.Nextafter(end, other))
		if math.Abs(at-near) < 1e-6 {
			return at
		}
		return near
	}
	return edge{inside(left, right), inside(right, left)}
}

func (s *spans) accumulate(activations []Activation, g *aggregate) {
	low, high := joinSupports(s.terms, activations)
	for span := low; span < high; span++ {
		lines := g.lines[:0]
		for _, a := range activations {
			if e, reaches := s.terms[a.Term].at(span); reaches {
				lines = append(lines, line{e, a.Strength})
			}
		}
		g.lines = lines
		x0, x1 := s.knots[span], s.knots[span+1]
		switch {
		case len(lines) == 0:
		case len(lines) == 1 && s.act == rules.Minimum:
			addClipped(g, x0, x1, lines[0])
		default:
			s.addSpan(g, x0, x1, lines)
		}
	}
}

// addClipped is the commonest case of addSpan.
func addClipped(g *aggregate, x0, x1 float64, l line) {
	switch w := l.strength; {
	case l.left <= w && l.right <= w:
		g.add(x0, x1, l.left, l.right)
	case l.left >= w && l.right >= w:
		g.add(x0, x1, w, w)
	default:
		corner := x0 + (x1-x0)*(w-l.left)/(l.right-l.left)
		g.add(x0, corner, min(l.left, w), w)
		g.add(corner, x1, w, min(l.right, w))
	}
}

// addSpan cuts a span again wherever activation puts a corner in a line.
func (s *spans) addSpan(g *aggregate, x0, x1 float64, lines []line) {
	cuts := g.cuts[:0]
	for _, l := range lines {
		if s.act == rules.Minimum || s.act == rules.NilpotentMinimum {
			cuts = addCut(cuts, l.edge, l.strength)
		}
		if s.act == rules.BoundedDifference || s.act == rules.NilpotentMinimum {
			cuts = addCut(cuts, l.edge, 1-l.strength)
		}
		if s.act == rules.DrasticProduct {
			cuts = addCut(cuts, l.edge, 1-rules.Roundoff)
		}
	}
	cuts = append(cuts, 1)
	g.cuts = cuts
	from, left := 0.0, x0
	for _, to := range cuts {
		right := x1
		if to < 1 {
			right = x0 + (x1-x0)*to
		}
		if s.curved {
			s.integrate(g, left, right, lines, from, to)
		} else if to > from {
			s.addPart(g, left, right, lines, from, to)
		}
		from, left = to, right
	}
}

// addCut inserts in order the place where a line crosses a level, if it does.
func addCut(cuts []float64, e edge, level float64) []float64 {
	if (e.left-level)*(e.right-level) >= 0 {
		return cuts
	}
	cut := (level - e.left) / (e.right - e.left)
	cuts = append(cuts, cut)
	for i := len(cuts) - 1; i > 0 && cuts[i-1] > cut; i-- {
		cuts[i-1], cuts[i] = cut, cuts[i-1]
	}
	return cuts
}

// addPart accumulates conclusions that are straight from one cut to the next.
func (s *spans) addPart(g *aggregate, x0, x1 float64, lines []line, from, to float64) {
	ends := g.ends[:0]
	var sum edge
	for _, l := range lines {
		e := s.activate(edge{l.at(from), l.at(to)}, l.strength)
		ends, sum = append(ends, e), edge{sum.left + e.left, sum.right + e.right}
	}
	g.ends = ends
	switch s.accu {
	case rules.Maximum:
		addEnvelope(g, x0, x1, ends)
	case rules.BoundedSum:
		addClipped(g, x0, x1, line{sum, 1})
	default:
		g.add(x0, x1, sum.left, sum.right)
	}
}

// activate applies a strength to a part of a line that has no corner. Its middle says which case holds.
func (s *spans) activate(e edge, w float64) edge {
	middle := (e.left + e.right) / 2
	switch {
	case s.act == rules.Product:
		return edge{e.left * w, e.right * w}
	case s.act == rules.Minimum:
	case s.act.Apply(w, middle) == 0:
		return edge{}
	case s.act == rules.BoundedDifference:
		return edge{e.left + w - 1, e.right + w - 1}
	}
	if middle >= w {
		return edge{w, w}
	}
	return edge{min(e.left, w), min(e.right, w)} // or rounding at the corner would make a peak above a low plateau
}

// addEnvelope follows the upper envelope of some lines.
func addEnvelope(g *aggregate, x0, x1 float64, lines []edge) {
	top := lines[0]
	for _, e := range lines[1:] {
		if e.left > top.left {
			top = e
		}
	}
	for left, height := x0, top.left; ; {
		next, crossing := top, 1.0
		for _, e := range lines {
			if e.right <= top.right {
				continue
			}
			if t := (top.left - e.left) / (top.left - e.left + e.right - top.right); t < crossing {
				next, crossing = e, t
			}
		}
		if crossing == 1 {
			g.add(left, x1, height, top.right)
			return
		}
		right := max(left, x0+(x1-x0)*crossing)
		g.add(left, right, height, top.at(crossing))
		left, height, top = right, top.at(crossing), next
	}
}

// integrate adds the area and moment of a part whose outline is one smooth curve. Under an algebraic sum that is a
// polynomial, so the result is exact for up to six overlapping conclusions.
func (s *spans) integrate(g *aggregate, x0, x1 float64, lines []line, from, to float64) {
	for _, node := range fourPoints {
		t, height := from+(to-from)*node.x, 0.0
		for _, l := range lines {
			height = s.accu.Apply(height, s.act.Apply(l.strength, l.at(t)))
		}
		area := height * node.y * (x1 - x0)
		g.area += area
		g.moment += area * (x0 + (x1-x0)*node.x)
	}
}
