package fm

import (
	"context"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/linear"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
)

// fitWords settles, on held-out rows, how to weight words. Where the rows are nothing but words and pairs do not
// help, it also returns the machine without pairs: sampling would take far longer, and only add noise.
func (t *training) fitWords(ctx context.Context) ([]*params.Head, error) {
	text, others := linear.TextInputs(t.Inputs, t.Data)
	if text == nil || t.Catalog != nil || t.isGiven("solver") || t.isGiven("regularization") {
		return nil, nil
	}
	const numbersPerCoefficient = 80
	if err := t.requireMemory(len(t.Likelihood.InitialBiases()) * t.scaling.Width * numbersPerCoefficient); err != nil {
		return nil, err
	}
	t.Progress("choosing settings", 0, 0)
	var scalings []*features.Scaling
	var rows []*linalg.Sparse
	for _, tfidf := range linear.Weightings(t.Problem, text) {
		scaling := features.FitScaling(t.Inputs, t.Data, tfidf)
		scalings, rows = append(scalings, scaling), append(rows, scaling.Matrix(t.Data, t.Config.Threads))
	}
	trial, chosen := t.linearProblem().Choose(ctx, rows...)
	wantsPairs := t.Given("factors").Int() > 0 || t.Given("degree").Int() > 2 || t.isGiven("init_stddev")
	if others == 0 && (wantsPairs || !t.isGiven("factors")) && trial.Underfits(ctx, rows[0]) {
		// Keys of several kinds in one set look like words, but act in pairs. They are best left as they are.
		if helps, err := t.pairsBeat(ctx, trial); helps || err != nil {
			return nil, err
		}
	}
	t.scaling = scalings[chosen]
	linear.RecordTFIDF(t.Problem, t.scaling)
	if others > 0 || wantsPairs {
		// Under this prior, the weights would be about as large as the calibrated ones.
		t.Words, t.wordVariance = text, trial.Calibration.Slope/trial.Regularization
		return nil, ctx.Err()
	}
	if !t.isGiven("factors") {
		t.Notef(`pairs of keys did not help on held-out rows, so the model has none; give "factors" to have them`)
	}
	return t.finishLinear(ctx, trial), ctx.Err()
}

func (t *training) linearProblem() linear.Problem {
	const enoughHeld, mostHeld, curvature = 1000, 20_000, 0.1
	p := linear.Problem{
		Features: t.scaling.Width, Heads: len(t.Likelihood.InitialBiases()), Weights: t.rowWeights(),
		Loss: t.Likelihood.Gradient, Curvature: curvature, Classes: t.Classes,
		Splits: t.Validation().Splits(enoughHeld, mostHeld), Threads: t.Config.Threads,
	}
	if t.normal != nil {
		for _, target := range t.normal.Targets {
			p.Targets = append(p.Targets, float64(target))
		}
	}
	return p
}

// pairsBeat reports whether a short chain with strong pairs predicts a linear model's first held-out rows better.
func (t *training) pairsBeat(ctx context.Context, trial *linear.Trial) (bool, error) {
	const sweeps = 16
	rival := *t
	rival.Problem = t.Part(nil) // whose settings are not recorded
	rival.arrange()
	if err := rival.chooseShape(); err != nil {
		return false, err
	}
	rival.Variances.InitialFactor *= stronger
	held := trial.Splits[0].Held
	monitor, err := rival.runPilot(ctx, rival.Config, trial.Splits[0].Weights(trial.Weights), held, sweeps)
	if err != nil {
		return false, err
	}
	var own [][]float64
	for _, scores := range trial.Scores {
		own = append(own, scores[:len(held)])
	}
	_, withPairs := trial.Judge(held, monitor.scores)
	_, without := trial.Judge(held, own)
	return floats.Sum(withPairs) < floats.Sum(without), ctx.Err()
}

// finishLinear fits all rows, and folds the calibration into the heads.
func (t *training) finishLinear(ctx context.Context, trial *linear.Trial) []*params.Head {
	t.Record("solver", value.String("additive"))
	t.Record("factors", value.Int(0))
	t.Record("regularization", value.Float(rounded(trial.Regularization)))
	headsOf := func(m linear.Model) (heads []*params.Head) {
		slope := float32(trial.Calibration.Slope)
		for i, offset := range trial.Calibration.Offsets {
			head := params.New(trial.Features, params.Shape{})
			coefficients, bias := m.Head(i)
			simd.Axpy(slope, coefficients, head.Linear)
			head.Bias, heads = slope**bias+float32(offset), append(heads, head)
		}
		return heads
	}
	const mostSteps, tolerance = 100, 1e-3
	monitor, minimizer := t.newMonitor(nil), linalg.LBFGS{Steps: t.Int("iterations", mostSteps), Tolerance: tolerance}
	heads := headsOf(trial.Finish(ctx, minimizer, func(m linear.Model) {
		t.record(monitor.observe(headsOf(m), false))
		t.Progress(trainingStage, len(t.Curve), 0)
	}))
	if !t.isGiven("iterations") {
		t.Record("iterations", value.Int(int64(len(t.Curve))))
	}
	return heads
}
