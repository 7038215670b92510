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

// A wider kernel needs a larger γ for the same fit, so good values lie along the last two moves.
var (
	allMoves = []move{{0, -2}, {0, 2}, {-1, 0}, {1, 0}, {-1, -2}, {1, 2}}

	coarse, fine = pattern{allMoves, 1, 30}, pattern{allMoves, 0.5, 30}
	// brief is for systems that are costly to solve, where the best hyperparameters are near.
	brief = pattern{[]move{{-1, 0}, {0, 2}, {0, -2}, {1, 0}}, 0.5, 8}
	// gammaOnly is for systems where another γ costs far less than another σ.
	gammaOnly = pattern{allMoves[:2], 1, 12}
)

// pattern says which moves a search makes, how far each goes, and how many it may try (Hooke and Jeeves 1961).
type pattern struct {
	moves    []move
	stepSize float64
	tries    int
}

// solverSet is solvers of one system, which each try other hyperparameters at the same time.
type solverSet []solver

// tryAll fits as many hyperparameters as there are solvers, or fewer.
func (t *trainer) tryAll(solvers solverSet, settings ...hyperparameters) []*fit {
	fits := make([]*fit, len(settings))
	parallel.For(t.Threads, len(settings), 1, func(_, i, _ int) { fits[i] = t.try(solvers[i], settings[i]) })
	return fits
}

// patternSearch moves from the best of some fits to its neighbours, as long as the cost falls. It leaves alone what
// the user gave.
func (t *trainer) patternSearch(solvers solverSet, w pattern, starts ...*fit) *fit {
	best, heading := slices.MinFunc(starts, func(a, b *fit) int { return cmp.Compare(a.cost(), b.cost()) }), 0
	var tried []hyperparameters
	for _, f := range starts {
		tried = append(tried, f.hyperparameters)
	}
	for t.ctx.Err() == nil && len(tried) <= w.tries {
		var moves []int
		for i := 0; i < len(w.moves) && len(moves) < len(solvers); i++ {
			m := (heading + i) % len(w.moves)
			if next := t.withGiven(best.moved(w.moves[m], w.stepSize)); !slices.ContainsFunc(tried, next.near) {
				moves, tried = append(moves, m), append(tried, next)
			}
		}
		if moves == nil {
			break
		}
		bar := best.cost() * (1 - worthwhile*w.stepSize)
		for i, f := range t.tryAll(solvers, tail(tried, len(moves))...) {
			if f.cost() < bar {
				best, bar, heading = f, f.cost(), moves[i]
			}
		}
	}
	return best
}

func (s hyperparameters) moved(m move, stepSize float64) hyperparameters {
	return hyperparameters{
		max(s.sigma*math.Exp2(m.sigma*stepSize), minSigma),
		min(max(s.gamma*math.Exp2(m.gamma*stepSize), minGamma), maxGamma),
	}
}

// cost is the loss, raised a little for each doubling of a large γ. On a small sample the loss often stays flat as γ
// grows without end, while more rows would be fitted to their noise.
func (f *fit) cost() float64 {
	const large, perDoubling = 64, 0.004
	return f.loss * (1 + perDoubling*max(math.Log2(f.gamma/large), 0))
}

func (s hyperparameters) near(other hyperparameters) bool {
	return math.Abs(s.sigma/other.sigma-1) < 1e-6 && math.Abs(s.gamma/other.gamma-1) < 1e-6
}

// withGiven replaces the hyperparameters that are not free to choose.
func (t *trainer) withGiven(s hyperparameters) hyperparameters {
	if t.given.sigma > 0 {
		s.sigma = t.given.sigma
	}
	if t.given.gamma > 0 {
		s.gamma = t.given.gamma
	}
	return s
}

// scanSigma tries widths from broad to narrow, because the loss is too flat far from the best one to step there.
func (t *trainer) scanSigma(solvers solverSet, next hyperparameters) (fits []*fit) {
	const widths, farWorse = 8, 1.1
	if t.given.sigma > 0 {
		return t.tryAll(solvers, t.withGiven(next))
	}
	for least := math.Inf(1); len(fits) < widths; {
		settings := make([]hyperparameters, len(solvers))
		for i := range settings {
			settings[i], next.sigma = t.withGiven(next), next.sigma/2
		}
		for _, f := range t.tryAll(solvers, settings...) {
			if fits, least = append(fits, f), min(least, f.loss); f.loss > least*farWorse {
				return fits
			}
		}
	}
	return fits
}
