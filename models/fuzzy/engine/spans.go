package engine

import (
	"math"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// spans cuts an output with straight terms at every knot, so that each term is one line in each span. The outline
// of any conclusions then follows exactly.
type spans struct {
	knots     []float64
	terms     []stretch[edge]
	act, accu rules.Norm
	bends     bool // the norms make curves of lines, which are integrated and not drawn
}

// edge is a line's height at the two ends of a span.
type edge struct{ left, right float64 }

func (e edge) at(t float64) float64 { return e.left + (e.right-e.left)*t }

// line is a conclusion within one span.
type line struct {
	edge
	strength float64
}

func (l *landscape) survey() {
	l.precision = math.Pow(10, 14-math.Ceil(math.Log10(l.extent.High-l.extent.Low)))
	keepsLines := l.act != rules.EinsteinProduct && l.act != rules.HamacherProduct &&
		(l.accu == rules.Maximum || l.accu == rules.Sum || l.accu == rules.BoundedSum)
	integrates := l.Method == rules.Centroid && smooth(l.accu) && l.act != rules.HamacherProduct
	if l.mixed || !(l.extent.Low < l.extent.High) || (!keepsLines && !integrates) {
		return
	}
	for i := range l.terms {
		if !l.terms[i].Shape.Straight() {
			return
		}
	}
	s := &spans{knots: l.knots(), act: l.act, accu: l.accu, bends: !keepsLines}
	edges := make([]edge, len(s.knots)-1)
	for i := range l.terms {
		for span := range edges {
			edges[span] = edgeOf(&l.terms[i], s.knots[span], s.knots[span+1])
		}
		s.terms = append(s.terms, trim(edges))
	}
	for i := range s.knots {
		s.knots[i] -= l.extent.Low
	}
	l.spans = s
	adds := l.accu == rules.Sum && (l.act == rules.Minimum || l.act == rules.Product)
	if l.Method == rules.Centroid && !l.varies && (adds || l.accu == rules.Maximum && l.act == rules.Minimum) {
		l.overlaps = s.overlaps(l.accu == rules.Maximum)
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

func (s *spans) draw(drawn []activation, c *canvas) {
	low, high := reach(s.terms, drawn)
	for span := low; span < high; span++ {
		lines := c.lines[:0]
		for _, d := range drawn {
			if e, reaches := s.terms[d.term].at(span); reaches {
				lines = append(lines, line{e, d.strength})
			}
		}
		c.lines = lines
		x0, x1 := s.knots[span], s.knots[span+1]
		switch {
		case len(lines) == 0:
		case len(lines) == 1 && s.act == rules.Minimum:
			drawClipped(c, x0, x1, lines[0])
		default:
			s.drawSpan(c, x0, x1, lines)
		}
	}
}

// drawClipped is the commonest case of drawSpan.
func drawClipped(c *canvas, x0, x1 float64, l line) {
	switch w := l.strength; {
	case l.left <= w && l.right <= w:
		c.draw(x0, x1, l.left, l.right)
	case l.left >= w && l.right >= w:
		c.draw(x0, x1, w, w)
	default:
		corner := x0 + (x1-x0)*(w-l.left)/(l.right-l.left)
		c.draw(x0, corner, min(l.left, w), w)
		c.draw(corner, x1, w, min(l.right, w))
	}
}

// drawSpan cuts a span again wherever activation puts a corner in a line.
func (s *spans) drawSpan(c *canvas, x0, x1 float64, lines []line) {
	cuts := c.cuts[:0]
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
	c.cuts = cuts
	from, left := 0.0, x0
	for _, to := range cuts {
		right := x1
		if to < 1 {
			right = x0 + (x1-x0)*to
		}
		if s.bends {
			s.integrate(c, left, right, lines, from, to)
		} else if to > from {
			s.drawPart(c, left, right, lines, from, to)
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

// drawPart accumulates conclusions that are straight from one cut to the next.
func (s *spans) drawPart(c *canvas, x0, x1 float64, lines []line, from, to float64) {
	ends := c.ends[:0]
	var sum edge
	for _, l := range lines {
		e := s.activate(edge{l.at(from), l.at(to)}, l.strength)
		ends, sum = append(ends, e), edge{sum.left + e.left, sum.right + e.right}
	}
	c.ends = ends
	switch s.accu {
	case rules.Maximum:
		drawHighest(c, x0, x1, ends)
	case rules.BoundedSum:
		drawClipped(c, x0, x1, line{sum, 1})
	default:
		c.draw(x0, x1, sum.left, sum.right)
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

// drawHighest follows the upper envelope of some lines.
func drawHighest(c *canvas, x0, x1 float64, lines []edge) {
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
			c.draw(left, x1, height, top.right)
			return
		}
		right := max(left, x0+(x1-x0)*crossing)
		c.draw(left, right, height, top.at(crossing))
		left, height, top = right, top.at(crossing), next
	}
}

// integrate adds the area and moment of a part whose outline is one smooth curve. Under an algebraic sum that is a
// polynomial, so the result is exact for up to six overlapping conclusions.
func (s *spans) integrate(c *canvas, x0, x1 float64, lines []line, from, to float64) {
	for _, node := range fourPoints {
		t, height := from+(to-from)*node.x, 0.0
		for _, l := range lines {
			height = s.accu.Apply(height, s.act.Apply(l.strength, l.at(t)))
		}
		area := height * node.y * (x1 - x0)
		c.area += area
		c.moment += area * (x0 + (x1-x0)*node.x)
	}
}
