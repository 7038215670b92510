package lssvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/simd"
)

const (
	// mostSpanning is how many landmarks may be tried in place of a larger solve.
	mostSpanning = 190
	// finestSpan is the least share of the kernel that landmarks can leave out before rounding spoils their system.
	finestSpan = 1e-6
)

// fitSpanned fits through a few landmarks where those give the exact solution, as in a space of few dimensions.
// Elsewhere it returns nil.
func (t *trainer) fitSpanned(c candidate) *fit {
	const attempts = 3
	if t.kernel.Kind != RBF || len(t.order) <= firstRows || c.err != nil {
		return nil
	}
	for range attempts {
		// More rows bear a narrower kernel, so the landmarks must span the next one too.
		narrower := setting{c.sigma / math.Sqrt2, c.gamma}
		if t.span(c.space, t.sample(firstRows), narrower) == nil {
			return nil
		}
		landmarks := t.span(c.space, t.sample(alwaysExact), narrower)
		if landmarks == nil {
			return nil
		}
		system := t.newLandmarks(c.space, t.order, landmarks, nil)
		if c.fit = t.tune(system, t.try(system, c.setting)); c.err != nil {
			return nil
		}
		if c.sigma > narrower.sigma*1.01 && c.gamma <= 4*narrower.gamma {
			return t.finishLandmarks(system, c.fit)
		}
	}
	return nil
}

// span picks rows until the kernel of all is as good as a combination of theirs, or returns nil if that takes too
// many. It is a Cholesky factorization that always takes the row that is worst explained (Fine and Scheinberg 2001).
func (t *trainer) span(space *Space, rows []int32, s setting) []int32 {
	// What is left out is then worth less than one degree of freedom, in a fit to all rows.
	tolerance := 1 / (s.gamma * float64(t.Data.Rows))
	if tolerance < finestSpan {
		return nil
	}
	system, kernel := t.newExact(space, rows), t.kernel.withSigma(s.sigma)
	unexplained := slices.Repeat([]float64{1}, len(rows))
	var picked []int32
	var columns [][]float64
	for simd.Dot64(unexplained, system.weights) > tolerance*floats.Sum(system.weights) {
		if len(picked) == mostSpanning || t.ctx.Err() != nil {
			return nil
		}
		i := floats.MaxIdx(unexplained)
		column := slices.Clone(system.probes[0].kernelRow(kernel, system.points.At(i)))
		for _, earlier := range columns {
			simd.Axpy64(-earlier[i], earlier, column)
		}
		floats.Scale(1/math.Sqrt(unexplained[i]), column)
		for j, x := range column {
			unexplained[j] -= x * x
		}
		picked, columns = append(picked, int32(i)), append(columns, column)
	}
	return features.Gather(rows, picked, 0)
}
