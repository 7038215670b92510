package lssvm

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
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

// A team is solvers of one system, which try a setting each at the same time.
type team []solver

// tryAll fits as many settings as a team has solvers, or fewer.
func (t *trainer) tryAll(solvers team, settings ...setting) []*fit {
	fits := make([]*fit, len(settings))
	parallel.For(t.Threads, len(settings), 1, func(_, i, _ int) { fits[i] = t.try(solvers[i], settings[i]) })
	return fits
}

// descend walks from the best of some fits to neighbouring settings, as long as the cost falls. It leaves alone what
// the user gave.
func (t *trainer) descend(solvers team, w walk, starts ...*fit) *fit {
	best, heading := slices.MinFunc(starts, func(a, b *fit) int { return cmp.Compare(a.cost(), b.cost()) }), 0
	var tried []setting
	for _, f := range starts {
		tried = append(tried, f.setting)
	}
	for t.ctx.Err() == nil && len(tried) <= w.tries {
		var moves []int
		for i := 0; i < len(w.moves) && len(moves) < len(solvers); i++ {
			m := (heading + i) % len(w.moves)
			if next := t.pinned(best.moved(w.moves[m], w.stride)); !slices.ContainsFunc(tried, next.near) {
				moves, tried = append(moves, m), append(tried, next)
			}
		}
		if moves == nil {
			break
		}
		bar := best.cost() * (1 - worthwhile*w.stride)
		for i, f := range t.tryAll(solvers, tail(tried, len(moves))...) {
			if f.cost() < bar {
				best, bar, heading = f, f.cost(), moves[i]
			}
		}
	}
	return best
}

func (s setting) moved(m move, stride float64) setting {
	return setting{
		max(s.sigma*math.Exp2(m.sigma*stride), minSigma),
		min(max(s.gamma*math.Exp2(m.gamma*stride), minGamma), maxGamma),
	}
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
func (t *trainer) scan(solvers team, next setting) (fits []*fit) {
	const widths, hopeless = 8, 1.1
	if t.given.sigma > 0 {
		return t.tryAll(solvers, t.pinned(next))
	}
	for least := math.Inf(1); len(fits) < widths; {
		settings := make([]setting, len(solvers))
		for i := range settings {
			settings[i], next.sigma = t.pinned(next), next.sigma/2
		}
		for _, f := range t.tryAll(solvers, settings...) {
			if fits, least = append(fits, f), min(least, f.loss); f.loss > least*hopeless {
				return fits
			}
		}
	}
	return fits
}
