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
	terms            []support[float64]
}

func (s *samples) accumulate(activations []Activation, g *aggregate) {
	low, high := joinSupports(s.terms, activations)
	low, high = max(0, low-1), min(len(s.places), high+1)
	g.heights = slices.Grow(g.heights[:0], len(s.places))[:len(s.places)]
	clear(g.heights[low:high])
	for _, a := range activations {
		term := &s.terms[a.Term]
		accumulate(g.heights[term.first:][:len(term.heights)], term.heights, a)
	}
	heights := g.heights[low:high]
	if !g.keepsOutline {
		g.area, g.moment = simd.Dot64(heights, s.weights[low:]), simd.Dot64(heights, s.moments[low:])
		return
	}
	floor, places := 0.0, s.places[low:high]
	if g.seeksMaximum { // and so only the top of the outline matters
		s.liftCorners(activations, g.heights)
		floor = slices.Max(heights)
		floor -= min(floor/2, 1e-5)
	}
	for i := 1; i < len(heights); i++ {
		if heights[i-1] > floor || heights[i] > floor {
			g.add(places[i-1], places[i], heights[i-1], heights[i])
		}
	}
}

// liftCorners finds the peaks that lie between two samples, where a term is clipped and another adds to it. The
// higher sample takes the peak's height, or else a lower peak that happens to be sampled better could win.
func (s *samples) liftCorners(activations []Activation, heights []float64) {
	if len(activations) > mostOverlapping ||
		!slices.ContainsFunc(activations[1:], func(a Activation) bool { return a.accu != rules.Maximum }) {
		return
	}
	for _, a := range activations {
		var levels []float64
		switch a.act {
		case rules.Minimum:
			levels = []float64{a.Strength}
		case rules.NilpotentMinimum:
			levels = []float64{a.Strength, 1 - a.Strength + 2*rules.Roundoff}
		}
		term := &s.terms[a.Term]
		for _, level := range levels {
			for i := max(term.first, 1); i <= min(term.first+len(term.heights), len(heights)-1); i++ {
				if e := s.between(a.Term, i); (e.left-level)*(e.right-level) < 0 {
					higher := i - passes(heights[i-1], heights[i])
					heights[higher] = max(heights[higher], s.heightAt(activations, i, (level-e.left)/(e.right-e.left)))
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
func (s *samples) heightAt(activations []Activation, i int, t float64) (height float64) {
	for _, a := range activations {
		height = a.accu.Apply(height, a.act.Apply(a.Strength, s.between(a.Term, i).at(t)))
	}
	return height
}

// accumulate adds one conclusion to the heights so far.
func accumulate(sofar, term []float64, a Activation) {
	act, hasKernel := kernelActivation(a.act, a.Strength)
	switch union := (simd.Union{Top: math.MaxFloat64}); {
	case hasKernel && a.accu == rules.Maximum:
		simd.AccumulateMax(sofar, term, act)
	case hasKernel && (smooth(a.accu) || a.accu == rules.BoundedSum):
		switch a.accu {
		case rules.BoundedSum:
			union.Top = 1
		case rules.AlgebraicSum:
			union.Above = -1
		case rules.EinsteinSum:
			union.Below = 1
		}
		simd.AccumulateSum(sofar, term, act, union)
	default:
		for i, y := range term {
			sofar[i] = a.accu.Apply(sofar[i], a.act.Apply(a.Strength, y))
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
		act.Base, act.Slope = 2-w, w-1
	case rules.HamacherProduct:
		act.Base, act.Slope = w, 1-w
	default:
		return act, false
	}
	return act, true
}
