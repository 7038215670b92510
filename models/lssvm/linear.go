package lssvm

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

const (
	// folds is how many parts the rows are cut into, where leave-one-out has no closed form.
	folds = 4
	// Conjugate gradients stop when the residual has shrunk by a tolerance, or after linearSteps.
	roughTolerance, fineTolerance, linearSteps = 2e-3, 1e-4, 300
)

// linearSystem fits a linear kernel by its weights, in time and memory that grow only as the data do.
type linearSystem struct {
	*trainer
	points    *Points // of all rows, in order
	weights   []float64
	variances []float64 // of each place
	width     int
}

func (t *trainer) newLinear(space *Space) *linearSystem {
	points, width := space.points(t.Data, t.order), space.Scaling.Width
	return &linearSystem{t, points, t.weights(t.order), points.variances(width), width}
}

// solve judges a setting on the last rows, with a fit to the others.
func (l *linearSystem) solve(s setting) (*fit, error) {
	first := len(l.order) - min(len(l.order)/folds, landmarkJudged)
	f := l.fitWithout(s, first, len(l.order), roughTolerance)
	f.judged, f.heldOut = l.order[first:], table(l.outputs, len(l.order)-first)
	for output, list := range f.heldOut {
		for i := range list {
			list[i] = f.biases[output] + sparseDot(l.points.At(first+i), f.direction[output])
		}
	}
	return f, l.ctx.Err()
}

// crossOutputs returns each output for each training row, from a fit that did not see the row's fold.
func (l *linearSystem) crossOutputs(s setting) [][]float64 {
	outputs, n := table(l.outputs, len(l.order)), len(l.order)
	for fold := range folds {
		l.Progress("fitting the linear part", fold, folds)
		low, high := n*fold/folds, n*(fold+1)/folds
		f := l.fitWithout(s, low, high, roughTolerance)
		for output, list := range outputs {
			for i := low; i < high; i++ {
				list[l.order[i]] = f.biases[output] + sparseDot(l.points.At(i), f.direction[output])
			}
		}
	}
	return outputs
}

// fitWithout fits all rows but those from low to high.
func (l *linearSystem) fitWithout(s setting, low, high int, tolerance float64) *fit {
	weights := slices.Clone(l.weights)
	clear(weights[low:high])
	f := &fit{setting: s, direction: make([][]float64, l.outputs), biases: make([]float64, l.outputs)}
	for output := range l.outputs {
		f.direction[output], f.biases[output] = l.ridge(s.gamma, tolerance, weights, output)
	}
	return f
}

// ridge solves (XᵀWX + I/γ)·w = XᵀWy by conjugate gradients, with X and y centred to leave the bias free.
func (l *linearSystem) ridge(gamma, tolerance float64, weights []float64, output int) (w []float64, bias float64) {
	total, meanTarget, parts := floats.Sum(weights), 0.0, table(linearParts, l.width)
	mean := slices.Clone(l.combine(parts, weights, func(int) float64 { return 1 / total }))
	for i, row := range l.order {
		meanTarget += weights[i] * l.target(row, output) / total
	}
	residual := slices.Clone(l.combine(parts, weights, func(i int) float64 {
		return l.target(l.order[i], output) - meanTarget
	}))
	scales := make([]float64, l.width) // a diagonal preconditioner
	for place, variance := range l.variances {
		scales[place] = 1 / (total*variance + 1/gamma)
	}
	w, scaled := make([]float64, l.width), floats.MulTo(make([]float64, l.width), residual, scales)
	direction, size := slices.Clone(scaled), simd.Dot64(residual, scaled)
	goal := size * tolerance * tolerance
	for step := 0; step < linearSteps && size > goal && l.ctx.Err() == nil; step++ {
		offset := simd.Dot64(mean, direction)
		image := l.combine(parts, weights, func(i int) float64 { return sparseDot(l.points.At(i), direction) - offset })
		simd.Axpy64(1/gamma, direction, image)
		length := size / simd.Dot64(direction, image)
		simd.Axpy64(length, direction, w)
		simd.Axpy64(-length, image, residual)
		previous := size
		size = simd.Dot64(residual, floats.MulTo(scaled, residual, scales))
		floats.AddScaledTo(direction, scaled, size/previous, direction)
	}
	return w, meanTarget - simd.Dot64(mean, w)
}

// linearParts is how many partial sums a pass over the rows has, whatever the number of threads.
const linearParts = 4

// combine returns Σ weight·factor·point, in the first of parts.
func (l *linearSystem) combine(parts [][]float64, weights []float64, factor func(i int) float64) []float64 {
	parallel.For(l.Threads, len(parts), 1, func(_, part, _ int) {
		clear(parts[part])
		for i := len(weights) * part / len(parts); i < len(weights)*(part+1)/len(parts); i++ {
			if weights[i] > 0 {
				sparseAxpy(weights[i]*factor(i), l.points.At(i), parts[part])
			}
		}
	})
	for _, part := range parts[1:] {
		simd.Axpy64(1, part, parts[0])
	}
	return parts[0]
}
