package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// The residuals of testedRows held-out rows are compared with those of their neighbours among neighbourRows.
const testedRows, neighbourRows = 1200, 3600

// Underfits reports whether a held-out row's residual goes with those of its neighbours, under any of some scalings
// of the rows. If so, a model with curves or interactions would do better (Zheng 1996).
func (t *Trial) Underfits(ctx context.Context, scalings ...*linalg.Sparse) bool {
	// The residuals of classes go together a little under any model, because probabilities saturate.
	const numberCorrelation, classCorrelation, standardErrors, leastGain = 0.07, 0.15, 2.5, 0.001
	held := t.Held[:min(len(t.Held), neighbourRows)]
	least := numberCorrelation
	if t.Classes != nil {
		least = classCorrelation
	}
	least = max(least, standardErrors/math.Sqrt(float64(min(len(held), testedRows))), math.Sqrt(leastGain/t.HeldOutLoss))
	return least < 1 && slices.ContainsFunc(scalings, func(rows *linalg.Sparse) bool {
		return t.neighbourCorrelation(ctx, rows.Select(held), t.residuals(held)) > least
	})
}

// residuals returns, for each head, those of the first held-out rows, with mean zero.
func (t *Trial) residuals(held []int32) (residuals [][]float64) {
	if t.Classes == nil {
		residuals = [][]float64{slices.Clone(t.Scores[0][:len(held)])}
		floats.Sub(residuals[0], features.Gather(t.Targets, held, 0))
	} else {
		residuals, _ = t.Calibration.Probabilities(t.Scores)
		for i, row := range held {
			if head := int(t.Classes[row]) - max(2-t.Heads, 0); head >= 0 {
				residuals[head][i]--
			}
		}
	}
	for head, list := range residuals {
		residuals[head] = list[:len(held)]
		floats.AddConst(-stat.Mean(residuals[head], nil), residuals[head])
	}
	return residuals
}

// neighbourCorrelation is that of the first rows' residuals with a mean of the others' under a Gaussian kernel, at the
// best of a few widths.
func (p *Problem) neighbourCorrelation(ctx context.Context, rows *linalg.Sparse, residuals [][]float64) (best float64) {
	n, columns := rows.Rows(), rows.Transpose(p.Features)
	norms, tested := make([]float64, n), min(n, testedRows)
	for i := range norms {
		norms[i] = rows.Row(i).SquaredNorm()
	}
	variance, rates := rows.Variance(p.Features), []float64{2, 8, 32}
	smoothed, scratch := linalg.Vectors(len(rates), p.Heads*tested), linalg.Vectors(2*p.Threads, n)
	parallel.For(p.Threads, tested, 16, func(worker, low, high int) {
		distances, kernel := scratch[2*worker], scratch[2*worker+1]
		for i := low; i < high && ctx.Err() == nil; i++ {
			copy(distances, norms)
			x := rows.Row(i)
			for k, feature := range x.Indices {
				linalg.Axpy(-2*float64(x.Values[k]), columns.Row(int(feature)), distances)
			}
			for w, rate := range rates {
				copy(kernel, distances)
				simd.Decay(kernel, norms[i], rate/variance)
				kernel[i] = 0
				sum := floats.Sum(kernel)
				kernel[i] = sum / float64(n) // the others' residuals add up to minus its own
				for head, list := range residuals {
					smoothed[w][head*tested+i] = simd.Dot64(kernel, list) / (1 + sum)
				}
			}
		}
	})
	var own []float64
	for _, list := range residuals {
		own = append(own, list[:tested]...)
	}
	for _, list := range smoothed {
		if correlation := stat.Correlation(list, own, nil); correlation > best { // not if it is NaN
			best = correlation
		}
	}
	return best
}
