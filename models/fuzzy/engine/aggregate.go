package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// aggregate collects an output's accumulated membership function from left to right, and holds scratch space for that.
type aggregate struct {
	// The centroid needs only two sums. The other methods keep the outline.
	area, moment               float64
	keepsOutline, seeksMaximum bool
	outline                    []piece

	points  []point
	lines   []line
	ends    []edge
	cuts    []float64
	heights []float64
}

type point struct{ x, y float64 }

// piece is a straight part of an outline.
type piece struct{ x0, x1, y0, y1 float64 }

func (g *aggregate) start(method rules.Method) {
	g.area, g.moment, g.outline, g.keepsOutline = 0, 0, g.outline[:0], method != rules.Centroid
	g.seeksMaximum = g.keepsOutline && method != rules.Bisector
}

func (g *aggregate) add(x0, x1, y0, y1 float64) {
	width := x1 - x0
	g.area += width * (y0 + y1) * 0.5
	if g.keepsOutline {
		g.outline = append(g.outline, piece{x0, x1, y0, y1})
	} else {
		g.moment += width * (y0*(x0+x0+x1) + y1*(x0+x1+x1)) * (1.0 / 6)
	}
}

// addPoint accumulates a conclusion on a singleton of some height.
func (g *aggregate) addPoint(x, height float64, a Activation) {
	i := slices.IndexFunc(g.points, func(p point) bool { return p.x == x })
	if i < 0 {
		i, g.points = len(g.points), append(g.points, point{x: x})
	}
	g.points[i].y = a.accu.Apply(g.points[i].y, a.act.Apply(a.Strength, height))
}

// defuzzify applies the output's method.
func (g *aggregate) defuzzify(o *output) (float64, bool) {
	switch {
	case !(g.area > 0):
		return 0, false
	case o.Method == rules.Centroid:
		return g.moment / g.area, true
	case o.Method == rules.Bisector:
		// Where the halves are separated by a gap, every point in it would do: take its middle.
		const slack = 1e-12
		return (g.quantile(g.area*(0.5-slack)) + g.quantile(g.area*(0.5+slack))) / 2, true
	default:
		return o.atMaximum(g.outline), true
	}
}

// quantile is the point that has so much area to its left.
func (g *aggregate) quantile(area float64) float64 {
	for _, p := range g.outline {
		width := p.x1 - p.x0
		own := width * (p.y0 + p.y1) / 2
		if area <= own && own > 0 {
			// Shares of the piece's own area and height are squared, as the heights themselves may be too small for it.
			share, start := area/own, p.y0/(p.y0+p.y1)
			return p.x0 + width*share/(start+math.Sqrt(max(0, start*start+share*(1-2*start))))
		}
		area -= own
	}
	return g.outline[len(g.outline)-1].x1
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
