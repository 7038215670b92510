package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// canvas collects an output's accumulated shape from left to right, and holds the scratch space for drawing it.
type canvas struct {
	// The centroid needs only two sums. The other methods keep the outline.
	area, moment           float64
	keepsOutline, seeksTop bool
	outline                []piece

	points  []point
	lines   []line
	ends    []edge
	cuts    []float64
	heights []float64
}

type point struct{ x, y float64 }

// piece is a straight part of an outline.
type piece struct{ x0, x1, y0, y1 float64 }

func (c *canvas) start(method rules.Method) {
	c.area, c.moment, c.outline, c.keepsOutline = 0, 0, c.outline[:0], method != rules.Centroid
	c.seeksTop = c.keepsOutline && method != rules.Bisector
}

func (c *canvas) draw(x0, x1, y0, y1 float64) {
	width := x1 - x0
	c.area += width * (y0 + y1) * 0.5
	if c.keepsOutline {
		c.outline = append(c.outline, piece{x0, x1, y0, y1})
	} else {
		c.moment += width * (y0*(x0+x0+x1) + y1*(x0+x1+x1)) * (1.0 / 6)
	}
}

// place finds or adds the point at x.
func (c *canvas) place(x float64) int {
	if i := slices.IndexFunc(c.points, func(p point) bool { return p.x == x }); i >= 0 {
		return i
	}
	c.points = append(c.points, point{x: x})
	return len(c.points) - 1
}

// raise accumulates a conclusion on a singleton of some height.
func (c *canvas) raise(place int, height float64, d activation) {
	p := &c.points[place]
	p.y = d.accu.Apply(p.y, d.act.Apply(d.strength, height))
}

// read applies the output's method to what was drawn.
func (c *canvas) read(o *output) (float64, bool) {
	switch {
	case !(c.area > 0):
		return 0, false
	case o.Method == rules.Centroid:
		return c.moment / c.area, true
	case o.Method == rules.Bisector:
		// Where the halves are parted by a gap, every point in it would do: take its middle.
		const slack = 1e-12
		return (c.reaching(c.area*(0.5-slack)) + c.reaching(c.area*(0.5+slack))) / 2, true
	default:
		return o.atMaximum(c.outline), true
	}
}

// reaching is the point that has so much area to its left.
func (c *canvas) reaching(area float64) float64 {
	for _, p := range c.outline {
		width := p.x1 - p.x0
		own := width * (p.y0 + p.y1) / 2
		if area <= own && own > 0 {
			// Shares of the piece's own area and height are squared, as the heights themselves may be too small for it.
			share, start := area/own, p.y0/(p.y0+p.y1)
			return p.x0 + width*share/(start+math.Sqrt(max(0, start*start+share*(1-2*start))))
		}
		area -= own
	}
	return c.outline[len(c.outline)-1].x1
}

// atMaximum chooses among the highest parts of an outline. A lone peak counts only if there is no plateau, except
// as the leftmost or rightmost point.
func (o *output) atMaximum(outline []piece) float64 {
	top := 0.0
	for _, p := range outline {
		top = max(top, p.y0, p.y1)
	}
	level := top - min(top/2, max(top*1e-12, o.tolerance))
	var (
		first, last, plateau   rules.Interval
		count, peaks, mass, of float64
	)
	for _, p := range outline {
		if p.y0 < level && p.y1 < level {
			continue
		}
		high := rules.Interval{Low: p.x0, High: p.x1}
		if p.y0 < level {
			high.Low = p.x1
		} else if p.y1 < level {
			high.High = p.x0
		}
		if count == 0 {
			first = high
		}
		if count == 0 || high.Low != last.High {
			count, peaks = count+1, peaks+high.Low
		}
		if width := high.High - high.Low; width > 0 {
			if mass == 0 {
				plateau = high
			} else if high.Low == plateau.High {
				plateau.High = high.High
			}
			mass, of = mass+width, of+width*(high.Low+high.High)/2
		}
		last = high
	}
	switch {
	case o.Method == rules.RightMax:
		return last.High
	case o.Method == rules.LeftMax || (o.Method == rules.FirstPlateau && mass == 0):
		return first.Low
	case o.Method == rules.FirstPlateau:
		return (plateau.Low + plateau.High) / 2
	case mass > 0:
		return of / mass
	default:
		return peaks / count
	}
}

// choosePoint applies the output's method to singletons.
func (o *output) choosePoint(points []point) (float64, bool) {
	var mass, moment float64
	for _, p := range points {
		if p.y > 0 {
			mass, moment = mass+p.y, moment+p.x*p.y
		}
	}
	if mass == 0 || o.Method == rules.Centroid || math.IsNaN(moment) {
		return moment / mass, mass > 0
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	if o.Method == rules.Bisector {
		rest := mass / 2
		return points[slices.IndexFunc(points, func(p point) bool { rest -= p.y; return rest <= 0 })].x, true
	}
	var few [16]piece
	outline := few[:0]
	for _, p := range points {
		outline = append(outline, piece{p.x, p.x, p.y, p.y})
	}
	return o.atMaximum(outline), true
}
