package lssvm

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"gonum.org/v1/gonum/floats"
)

// The fit has got worse when so great a share of the rows is newly misclassified, or the squared error has grown by
// so great a share.
const classSlack, numberSlack = 0.005, 0.05

// sizes returns the size of each row's multipliers, over all outputs.
func sizes(multipliers [][]float64) []float64 {
	sizes := make([]float64, len(multipliers[0]))
	for _, list := range multipliers {
		for i, alpha := range list {
			sizes[i] = math.Hypot(sizes[i], alpha)
		}
	}
	return sizes
}

// degrees returns each row's support-vector degree, δ + (1 − δ)·|α| / max |α|.
func (t *trainer) degrees(sizes []float64) []float64 {
	const least = 1e-6
	degrees := slices.Clone(sizes)
	largest := max(slices.Max(degrees), math.SmallestNonzeroFloat64)
	for i, size := range degrees {
		degrees[i] = max(t.delta+(1-t.delta)*(size/largest), least)
	}
	return degrees
}

// prune drops the rows with the least multipliers, round by round, and returns the last fit that is no worse than
// the first. whole holds all the rows, which every round is validated on.
func (t *trainer) prune(space *Space, whole *exactSystem, best *fit) *fit {
	limit := t.trainingError(whole.rows, t.outputsOf(best, whole))
	if t.Classes == nil {
		limit *= 1 + numberSlack
	} else {
		limit += classSlack
	}
	for len(best.support) > 2 {
		t.Progress("pruning", len(whole.rows)-len(best.support), len(whole.rows))
		kept := strongest(best.coefficients, t.share)
		system := t.newExact(space, features.Gather(best.support, kept, 0))
		floats.Mul(system.weights, features.Gather(t.degrees(sizes(best.coefficients)), kept, 0))
		f, err := system.solveOnce(best.hyperparameters)
		if err != nil {
			break
		}
		outputs := t.outputsOf(f, whole)
		if !(t.trainingError(whole.rows, outputs) <= limit) {
			break
		}
		if whole.grouped { // the rest of a dropped row's group is still there, so only the first fit was validated fairly
			best, f.validated, f.heldOut = f, best.validated, best.heldOut
			continue
		}
		// The dropped rows are held out as they are, and the others by leaving each out in turn.
		for k, i := range positions(f.support, whole.rows) {
			for output := range outputs {
				outputs[output][i] = f.heldOut[output][k]
			}
		}
		best, f.validated, f.heldOut = f, whole.rows, outputs
	}
	return best
}

// strongest returns, ascending, the rows that are left when a share of them, at least one, has been dropped.
func strongest(multipliers [][]float64, share float64) []int32 {
	rows := numeric.Order(sizes(multipliers))
	rows = rows[max(int(share*float64(len(rows))), 1):]
	slices.Sort(rows)
	return rows
}

// positions finds some rows among all, which are in the same order.
func positions(some, all []int32) []int32 {
	found := make([]int32, 0, len(some))
	for i, row := range all {
		if len(found) < len(some) && some[len(found)] == row {
			found = append(found, int32(i))
		}
	}
	return found
}

// outputsOf returns a fit's outputs for all the rows of a system.
func (t *trainer) outputsOf(f *fit, whole *exactSystem) [][]float64 {
	support := whole.points.Select(positions(f.support, whole.rows))
	evaluators := newIndex(support, len(whole.evaluators[0].columns)).newEvaluators(t.Threads)
	outputs, kernel := linalg.Vectors(t.outputs, len(whole.rows)), t.kernel.withSigma(f.sigma)
	t.inParallel(t.Threads, len(whole.rows), func(worker, i int) {
		values := evaluators[worker].kernelRow(kernel, whole.points.Row(i))
		for output, alpha := range f.coefficients {
			outputs[output][i] = f.biases[output] + simd.Dot64(values, alpha)
		}
	})
	return outputs
}

// trainingError is the mean squared error of some outputs, or the share of rows that they misclassify.
func (t *trainer) trainingError(rows []int32, outputs [][]float64) (sum float64) {
	weights, scores := t.weights(rows), make([]float64, max(t.outputs, 2))
	own := tail(scores, t.outputs) // of two classes, the first has the score 0
	for i, row := range rows {
		for output := range outputs {
			own[output] = outputs[output][i]
		}
		if t.Classes == nil {
			sum += weights[i] * math.Pow(own[0]-t.target(row, 0), 2)
		} else if floats.MaxIdx(scores) != int(t.classes[row]) {
			sum += weights[i]
		}
	}
	return sum / floats.Sum(weights)
}
