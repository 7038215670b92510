package lssvm

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// scaleByRelevance scales each input by how steeply the fit depends on it, fits again, and repeats that for as long as it
// helps. That is a recursive feature machine with a diagonal metric (Radhakrishnan et al. 2022).
func (t *trainer) scaleByRelevance(plain candidate) candidate {
	const rounds, leastGain = 6, 0.005
	best, variance := plain, t.variance(plain.space)
	for round := 0; round < rounds && t.ctx.Err() == nil; round++ {
		t.Progress("weighing inputs", round, rounds)
		space := t.scaledByGradients(best)
		space.scaleAll(math.Sqrt(variance / t.variance(space))) // which keeps σ in standardised units
		space.plain = plain.space
		solvers := t.newExact(space, t.sample(firstRows)).forSearch()
		f := t.patternSearch(solvers, pattern{brief.moves, 1, 2}, t.try(solvers[0], best.hyperparameters))
		if !(f.loss < best.loss*(1-leastGain)) {
			break
		}
		best = candidate{f, space}
	}
	if best.loss > plain.loss*(1-payingShare) {
		return plain
	}
	best.fit = t.patternSearch(t.newExact(best.space, t.sample(firstRows)).forSearch(), fine, best.fit)
	// Leave-one-out is optimistic on the rows that the scales were learnt from, so they must win clearly, and on more.
	if plain, best = t.onMoreRows(plain, secondRows), t.onMoreRows(best, secondRows); best.beats(plain.fit, 1) {
		return best
	}
	return plain
}

// scaledByGradients multiplies each input by the fit's root mean square gradient in it. Each key of a small set or
// object counts as an input.
func (t *trainer) scaledByGradients(c candidate) *Space {
	const ownScaleKeys, leastShare = 1000, 1e-4
	system, space := t.newExact(c.space, t.sample(firstRows)), c.space.rescaled(nil, 1)
	if c.coefficients == nil { // groups were validated without a fit to all rows
		var err error
		if c.fit, err = system.solveOnce(c.hyperparameters); err != nil {
			return space
		}
	}
	squares, columns := t.squaredGradients(system, c.fit), system.evaluators[0].lists
	floor := max(leastShare*floats.Max(squares), math.SmallestNonzeroFloat64)
	scale := func(low, high int) {
		var sum, total float64
		for feature := low; feature < high; feature++ {
			mass := columns.Row(feature).SquaredNorm() + 1e-9
			sum, total = sum+mass*squares[feature], total+mass
		}
		for feature := low; feature < high; feature++ {
			space.Scales[feature] *= float32(math.Sqrt(1 + sum/total/floor))
		}
	}
	for input, column := range space.Scaling.Columns {
		low, high := space.featureRange(input)
		for ; column.Role >= features.Set && !column.TFIDF && high-low <= ownScaleKeys && low < high; low++ {
			scale(low, low+1)
		}
		scale(low, high)
	}
	return space
}

// squaredGradients adds up those of a fit in each feature, times σ⁴, over some rows. Each row takes a random sum of the
// outputs.
func (t *trainer) squaredGradients(system *exactSystem, f *fit) []float64 {
	const rows = 320
	e, kernel, random := system.evaluators[0], t.kernel.withSigma(f.sigma), rand.New(rand.NewPCG(t.Seed, 1))
	squares, gradient := make([]float64, e.lists.Rows()), make([]float64, e.lists.Rows())
	weights := make([]float64, e.count)
	for i := max(e.count-rows, 0); i < e.count && t.ctx.Err() == nil; i++ {
		clear(weights)
		for _, alpha := range f.coefficients {
			simd.Axpy64(float64(2*random.IntN(2)-1), alpha, weights)
		}
		floats.Mul(weights, e.kernelRow(kernel, system.points.Row(i)))
		for feature := range gradient {
			gradient[feature] = linalg.Dot(e.lists.Row(feature), weights)
		}
		linalg.Axpy(-floats.Sum(weights), system.points.Row(i), gradient)
		floats.Add(squares, floats.MulTo(gradient, gradient, gradient))
	}
	return squares
}
