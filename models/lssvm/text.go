package lssvm

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/linear"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

const (
	// Text gets a linear fit first on at least fewestForText rows, with at most mostBesideText other inputs.
	// Among more of those, a curve shows only once their relevance is known.
	fewestForText, mostBesideText = 200, 6
	// An input of manyKeys counts as text: a sample shows too few rows of each to learn from.
	manyKeys = 500
	// A linear model keeps as many rows to explain itself with as have exemplarValues, or else fewestExemplars.
	exemplarValues, fewestExemplars = 50_000, 400
)

// fitText tries a linear kernel on text, which takes time in proportion to the values that are not zero. It returns a
// space with its fit or else, with no fit, the spaces in which to search for a kernel.
func (t *trainer) fitText() (spaces []*Space, f *fit) {
	text, others := linear.TextInputs(t.Inputs, t.Data)
	for _, tfidf := range linear.Weightings(t.Problem, text) {
		spaces = append(spaces, t.newSpace(tfidf))
	}
	for input, in := range t.Inputs {
		if in.Role == features.Categorical && in.Keys.Len() >= manyKeys {
			text, others = append(text, input), others-1
		}
	}
	if text == nil || others > mostBesideText || len(t.order) < fewestForText || !t.mayBeLinear() {
		return spaces, nil
	}
	trial, rows, chosen := t.chooseLinear(spaces...)
	space := spaces[chosen]
	if t.kernel.Kind == Linear {
		return []*Space{space}, t.finishLinear(trial)
	}
	if others > 0 { // the text would drown their curves
		rows = append(rows, t.points(space.rescaled(text, 0), numeric.Upto(t.Data.Rows)))
	}
	if trial.Underfits(t.ctx, rows...) {
		return spaces, nil
	}
	if others > 0 && t.exact {
		return t.fitWideKernel(space, text, trial)
	}
	t.kernel.Kind = Linear
	t.Notef(`the inputs are sparse and show no curve, so the kernel is linear; "kernel":"rbf" overrides that`)
	t.Record("landmarks", value.String(automatic)) // "none" would ask for the kernel matrix
	f = t.finishLinear(trial)
	t.keepExemplars(f, trial.Rows)
	return []*Space{space}, f
}

// fitWideKernel solves once with a kernel so wide that a linear fit's γ carries over. What a word means can then
// depend on the other inputs, which no test on a few rows would show.
func (t *trainer) fitWideKernel(space *Space, text []int, trial *linear.Trial) ([]*Space, *fit) {
	const width, othersShare = 3, 0.5 // against the deviation and the variance of the text
	others := t.variance(space.rescaled(text, 0))
	variance := max(t.variance(space)-others, minGamma)
	if factor := math.Sqrt(othersShare * variance / others); factor < 1 {
		space = space.rescaled(text, 1/factor)
		space.scaleAll(factor)
	}
	h := hyperparameters{1, 1 / trial.Regularization}.widened(width * math.Sqrt(variance))
	return []*Space{space}, t.try(t.newFinal(space), h)
}

// chooseLinear picks γ and one of some spaces, for the primal problem of the linear kernel. It also returns the
// rows in each space.
func (t *trainer) chooseLinear(spaces ...*Space) (trial *linear.Trial, rows []*linalg.Sparse, chosen int) {
	t.Progress("fitting the linear part", 0, 0)
	all := numeric.Upto(t.Data.Rows)
	p := linear.Problem{
		Features: spaces[0].Scaling.Width, Heads: t.outputs, Curvature: 1, Classes: t.classes,
		Splits: t.Splits(), Threads: t.Threads,
		Loss: func(row int, scores []float32) (loss float64) {
			for output := range scores {
				scores[output] -= float32(t.target(int32(row), output))
				loss += float64(scores[output]*scores[output]) / 2
			}
			return loss
		},
	}
	for _, weight := range t.fittingWeights(all) {
		p.Weights = append(p.Weights, float32(weight))
	}
	if t.classes == nil {
		p.Targets = t.targets(all)[0]
	}
	for _, space := range spaces {
		rows = append(rows, t.points(space, all))
	}
	if p.Rows = rows[0]; t.kernel.Kind == Linear && t.given.gamma > 0 {
		return p.Try(t.ctx, 1/t.given.gamma, nil), rows, 0
	}
	trial, chosen = p.Choose(t.ctx, rows...)
	return trial, rows, chosen
}

// finishLinear fits all rows.
func (t *trainer) finishLinear(trial *linear.Trial) *fit {
	m := trial.Finish(t.ctx, linalg.LBFGS{Steps: 300, Tolerance: 1e-6}, nil)
	f := &fit{
		hyperparameters: hyperparameters{1, 1 / trial.Regularization},
		linear:          linalg.Vectors(t.outputs, trial.Features), validated: trial.Held, heldOut: trial.Scores,
	}
	for output, weights := range f.linear {
		coefficients, bias := m.Head(output)
		for feature, coefficient := range coefficients {
			weights[feature] = float64(coefficient)
		}
		f.biases = append(f.biases, float64(*bias))
	}
	return f
}

// keepExemplars gives a linear fit some rows for explanations. They carry multipliers, but no coefficients.
func (t *trainer) keepExemplars(f *fit, rows *linalg.Sparse) {
	f.support = t.sample(max(exemplarValues*rows.Rows()/max(len(rows.Values), 1), fewestExemplars))
	f.coefficients, f.multipliers = linalg.Vectors(t.outputs, len(f.support)), t.targets(f.support)
	for output, list := range f.multipliers {
		for k, row := range f.support {
			list[k] -= f.biases[output] + linalg.Dot(rows.Row(int(row)), f.linear[output])
			list[k] *= f.gamma * t.weight[row]
		}
	}
}
