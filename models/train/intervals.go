package train

import (
	"context"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/conformal"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// So many errors fix a coverage of 90% to within a point.
const enoughErrors, mostErrors = 2000, 4096

// fitIntervals gives a trained regression its prediction intervals.
func fitIntervals(ctx context.Context, family *models.Family, problem *models.Problem) error {
	held := problem.HeldOut
	if held.Rows == nil {
		held = heldOutByFolds(ctx, family, problem)
	}
	var e conformal.Errors
	var rows []int32
	for i := range numeric.Spread(len(held.Rows), mostErrors) {
		row, prediction := held.Rows[i], problem.Target.Floor(held.Predictions[i])
		rows, e.Weights = append(rows, row), append(e.Weights, numeric.WeightOf(problem.Weights, row))
		e.Predictions, e.Errors = append(e.Predictions, prediction), append(e.Errors, problem.Y[row]-prediction)
	}
	e.Data = problem.Data.Select(rows)
	problem.Intervals = conformal.Fit(e)
	return ctx.Err()
}

// heldOutByFolds trains again without some rows. A fold that cannot be fitted or scored, as on a handful of rows, only
// gives no errors: the model itself is sound.
func heldOutByFolds(ctx context.Context, family *models.Family, whole *models.Problem) (held models.HeldOut) {
	for _, split := range whole.Validation().Splits(enoughErrors, mostErrors) {
		part := whole.Part(split.Fit)
		part.Progress = func(_ string, done, total int) { whole.Progress("measuring the errors", done, total) }
		if model, err := family.Train(ctx, part); err == nil {
			_ = whole.PredictRows(model, split.Held, &held)
		}
	}
	return held
}
