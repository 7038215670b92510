package lssvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/models/internal/simd"
)

const (
	// The errors of probedRows rows are compared with those of their neighbours among probeNeighbours.
	probedRows, probeNeighbours = 1440, 4800
	// The correlation between them that shows a curve. Labels have some without one, because they saturate.
	numberBend, classBend = 0.07, 0.15
	// It must also be so many standard errors, and promise a gain that pays.
	bendErrors = 2.5
)

// showsCurve reports whether the errors of a row's neighbours, in any of some spaces, foretell its own in a linear
// fit. That takes no solve, so it can look at more rows than a search could.
func (t *trainer) showsCurve(linear *fit, spaces []*Space) bool {
	rows, misses := t.misses(linear)
	least := numberBend
	if t.Classes != nil {
		least = classBend
	}
	least = max(least, bendErrors/math.Sqrt(float64(min(len(rows), probedRows))), math.Sqrt(payingGain/linear.loss))
	return slices.ContainsFunc(spaces, func(space *Space) bool { return t.bend(space, rows, misses) > least })
}

// misses returns the last of a fit's judged rows, and for each output their centred errors: of the number, or of
// the probability.
func (t *trainer) misses(f *fit) (rows []int32, misses [][]float64) {
	rows = tail(f.judged, probeNeighbours)
	misses, predicted, scale := t.targets(rows), f.heldOut, 1.0
	if t.Classes != nil {
		predicted, _ = t.judge(f, t.judgingWeights(f.judged)).probabilities(f.heldOut)
		scale = 2 // targets are ±1
	}
	for output, list := range misses {
		floats.AddScaled(list, -scale, tail(predicted[output], probeNeighbours))
		floats.AddConst(-stat.Mean(list, nil), list)
	}
	return rows, misses
}

// bend is the correlation between the errors of the last rows and the mean error around each, at the best of a few
// widths.
func (t *trainer) bend(space *Space, rows []int32, misses [][]float64) (best float64) {
	system, n := t.newExact(space, rows), len(rows)
	spread, probed := system.spread(), min(n, probedRows)
	widths := []float64{spread / 2, spread / 4, spread / 8}
	foretold, scratch := table(len(widths), t.outputs*probed), table(t.Threads, n)
	t.inParallel(t.Threads, probed, func(worker, k int) {
		p, values, i := system.probes[worker], scratch[worker], n-probed+k
		overlaps := p.overlaps(t.kernel, system.points.At(i), 0)
		for w, sigma := range widths {
			copy(values, overlaps)
			t.kernel.withSigma(sigma).apply(values, p.norms[i])
			values[i] = 0
			sum := floats.Sum(values)
			values[i] = sum / float64(n) // the others' errors add up to minus its own
			for output, list := range misses {
				foretold[w][output*probed+k] = simd.Dot64(values, list) / (1 + sum)
			}
		}
	})
	var own []float64
	for _, list := range misses {
		own = append(own, tail(list, probed)...)
	}
	for _, list := range foretold {
		if correlation := stat.Correlation(list, own, nil); correlation > best { // not if it is NaN
			best = correlation
		}
	}
	return best
}
