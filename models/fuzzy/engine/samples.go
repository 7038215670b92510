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
	floor, places := 0.0, s.places[low:high]
	if c.seeksTop { // and so only the top of the outline matters
		s.raiseCorners(drawn, c.heights)
		floor = slices.Max(heights)
		floor -= min(floor/2, 1e-5)
	}
	for i := 1; i < len(heights); i++ {
		if heights[i-1] > floor || heights[i] > floor {
			c.draw(places[i-1], places[i], heights[i-1], heights[i])
		}
	}
}

// raiseCorners finds the peaks that lie between two samples, where a term is clipped and another adds to it. Each
// lends its height to the higher sample, or else a lower peak that happens to be sampled better could win.
func (s *samples) raiseCorners(drawn []activation, heights []float64) {
	if len(drawn) > mostOverlapping ||
		!slices.ContainsFunc(drawn[1:], func(d activation) bool { return d.accu != rules.Maximum }) {
		return
	}
	for _, d := range drawn {
		var levels []float64
		switch d.act {
		case rules.Minimum:
			levels = []float64{d.strength}
		case rules.NilpotentMinimum:
			levels = []float64{d.strength, 1 - d.strength + 2*rules.Roundoff}
		}
		term := &s.terms[d.term]
		for _, level := range levels {
			for i := max(term.first, 1); i <= min(term.first+len(term.heights), len(heights)-1); i++ {
				if e := s.between(d.term, i); (e.left-level)*(e.right-level) < 0 {
					higher := i - passes(heights[i-1], heights[i])
					heights[higher] = max(heights[higher], s.heightAt(drawn, i, (level-e.left)/(e.right-e.left)))
				}
			}
		}
	}
}

// between is a term from the sample before i to the sample i.
func (s *samples) between(term int32, i int) edge {
	left, _ := s.terms[term].at(i - 1)
	right, _ := s.terms[term].at(i)
	return edge{left, right}
}

// heightAt is the outline at the fraction t of the way from the sample before i to the sample i.
func (s *samples) heightAt(drawn []activation, i int, t float64) (height float64) {
	for _, d := range drawn {
		height = d.accu.Apply(height, d.act.Apply(d.strength, s.between(d.term, i).at(t)))
	}
	return height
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
