package lssvm

import (
	"math"
	"slices"
)

const (
	minGamma, maxGamma = 1e-4, 1e8
	// worthwhile is the least share of the loss that a move must gain.
	worthwhile = 0.002
)

// move is a step in log₂ σ and log₂ γ.
type move struct{ sigma, gamma float64 }

// A wider kernel needs a larger γ for the same fit, so good settings lie along the last two moves.
var (
	allMoves = []move{{0, -2}, {0, 2}, {-1, 0}, {1, 0}, {-1, -2}, {1, 2}}

	coarse, fine = walk{allMoves, 1, 30}, walk{allMoves, 0.5, 30}
	// brief is for systems that are costly to solve, where a good setting is near.
	brief = walk{[]move{{-1, 0}, {0, 2}, {0, -2}, {1, 0}}, 0.5, 8}
	// gammaOnly is for systems where another γ costs far less than another σ.
	gammaOnly = walk{allMoves[:2], 1, 12}
)

// A walk is a way to search: which moves, how far each goes, and how many settings it may try.
type walk struct {
	moves  []move
	stride float64
	tries  int
}

// descend walks from a fit to neighbouring settings as long as the loss falls. It leaves alone what the user gave.
func (t *trainer) descend(system solver, best *fit, w walk) *fit {
	tried := []setting{best.setting}
	improves := func(m move) bool {
		next := t.pinned(setting{
			max(best.sigma*math.Exp2(m.sigma*w.stride), minSigma),
			min(max(best.gamma*math.Exp2(m.gamma*w.stride), minGamma), maxGamma),
		})
		if t.ctx.Err() != nil || len(tried) > w.tries || slices.ContainsFunc(tried, next.near) {
			return false
		}
		tried = append(tried, next)
		f := t.try(system, next)
		if f.cost() >= best.cost()*(1-worthwhile*w.stride) {
			return false
		}
		best = f
		return true
	}
	for moved := true; moved; {
		moved = false
		for _, m := range w.moves {
			for improves(m) {
				moved = true
			}
		}
	}
	return best
}

// cost is the loss, raised a little for each doubling of a large γ. On a small sample the loss often stays flat as γ
// grows without end, while more rows would be fitted to their noise.
func (f *fit) cost() float64 {
	const large, perDoubling = 64, 0.004
	return f.loss * (1 + perDoubling*max(math.Log2(f.gamma/large), 0))
}

func (s setting) near(other setting) bool {
	return math.Abs(s.sigma/other.sigma-1) < 1e-6 && math.Abs(s.gamma/other.gamma-1) < 1e-6
}

// pinned replaces the parts of a setting that are not free to choose.
func (t *trainer) pinned(s setting) setting {
	if t.given.sigma > 0 {
		s.sigma = t.given.sigma
	}
	if t.given.gamma > 0 {
		s.gamma = t.given.gamma
	}
	return s
}

// scan tries widths from broad to narrow, because the loss is too flat far from the best one to walk there.
func (t *trainer) scan(system solver, start setting) *fit {
	const narrowest, hopeless = 6, 1.1
	best := t.try(system, t.pinned(start))
	for halvings := 1; halvings <= narrowest && t.given.sigma == 0; halvings++ {
		if f := t.try(system, t.pinned(setting{math.Ldexp(start.sigma, -halvings), start.gamma})); f.loss < best.loss {
			best = f
		} else if f.loss > best.loss*hopeless {
			break
		}
	}
	return best
}
