package fm

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/stat"
)

// The scales on which a number is fitted.
const (
	linearScale = "linear"
	logScale    = "log"
)

// trainRegression fits the number, or its logarithm if it has a long tail and held-out rows prefer that. Effects that
// multiply, as they do on prices and counts, then add up.
func trainRegression(ctx context.Context, problem *models.Problem) (*machine, error) {
	const longTail, fewest = 1, 100
	scale, solver := linearScale, problem.Given("solver").Text()
	isOpen := problem.Given("target_scale").IsMissing() && solver != solverALS && solver != solverSGD
	var tried models.HeldOut
	if isOpen && problem.Target.Low >= 0 && problem.Cases() >= fewest && stat.Skew(problem.Y, nil) > longTail {
		least := math.Inf(1)
		for _, candidate := range []string{linearScale, logScale} {
			held, squares, err := tryScale(ctx, problem, candidate)
			if err != nil {
				return nil, err
			} else if squares < least {
				scale, tried, least = candidate, held, squares
			}
		}
	}
	scale = problem.Word("target_scale", scale)
	m, err := trainOnScale(ctx, problem, scale)
	if err == nil && problem.HeldOut.Rows == nil && problem.Setting("solver").Text() == solverBayes {
		if problem.HeldOut = tried; tried.Rows == nil {
			problem.HeldOut, _, err = tryScale(ctx, problem, scale)
		}
	}
	return m, err
}

func trainOnScale(ctx context.Context, problem *models.Problem, scale string) (*machine, error) {
	if scale == linearScale {
		return trainMachine(ctx, problem)
	}
	if problem.Target.Low < 0 {
		return nil, errors.New(`option "target_scale": the target has negative numbers, so it has no logarithm`)
	}
	// The shift keeps zeros finite, and small numbers from counting for more than their errors do.
	const shiftShare = 0.2
	logged, shift := *problem, shiftShare*problem.Target.Mean
	logged.Y = make([]float64, len(problem.Y))
	for row, y := range problem.Y {
		logged.Y[row] = math.Log(y + shift)
	}
	m, err := trainMachine(ctx, &logged)
	if err != nil {
		return nil, err
	}
	m.shift, m.CurveName = shift, "training rmse of the logarithm"
	// The exponential of a mean logarithm is too low, so make the predictions add up to the targets.
	const sampled = 4096
	var wanted, predicted float64
	s := m.newRowScorer()
	for row := range numeric.Spread(len(problem.Y), sampled) {
		weight := numeric.WeightOf(problem.Weights, int32(row))
		wanted, predicted = wanted+weight*(problem.Y[row]+shift), predicted+weight*(s.numberAt(problem.Data, row)+shift)
	}
	m.centre += math.Log(wanted / predicted)
	problem.HeldOut = logged.HeldOut
	for i, log := range logged.HeldOut.Predictions {
		problem.HeldOut.Predictions[i] = m.fromLog(log + math.Log(wanted/predicted))
	}
	return m, nil
}

// tryScale runs short chains on a sample of the rows, and returns their held-out predictions and squared error.
func tryScale(ctx context.Context, problem *models.Problem, scale string) (held models.HeldOut, squares float64, err error) {
	const sweeps, enoughHeld, mostHeld, mostFitted = 16, 1000, 2000, 8000
	for _, split := range problem.Validation().Splits(enoughHeld, mostHeld) {
		short := problem.Part(numeric.Sample(split.Fit, mostFitted))
		short.Chosen = slices.Insert(slices.Clone(problem.Chosen), 0, models.Choice{Name: "iterations", Value: value.Int(sweeps)})
		short.Progress = func(_ string, done, total int) { problem.Progress("trying on held-out rows", done, total) }
		m, err := trainOnScale(ctx, short, scale)
		if err == nil {
			err = problem.PredictRows(m, split.Held, &held)
		}
		if err != nil {
			return held, 0, err
		}
	}
	for i, row := range held.Rows {
		residual := problem.Y[row] - held.Predictions[i]
		squares += numeric.WeightOf(problem.Weights, row) * residual * residual
	}
	return held, squares, nil
}
