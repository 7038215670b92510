package blend

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
)

const (
	// On fewCases, a full training on every fold is quick enough.
	fewCases = 500
	// A fit to a fold sees at most so many cells, unless its candidate bounds the rows.
	mostTrialCells = 3e6
)

// trial is a candidate's progress on one problem.
type trial struct {
	candidate
	problem *models.Problem
	splits  []validation.Split
	// model is the latest one. If it is final, it needs no training again.
	model models.Model
	final bool
	held  models.HeldOut
	// loss is its figure on so many held-out rows, and weight its factor in the blend.
	loss, weight float64
	lossRows     int
	err          error
}

// start gives the candidate its first held-out predictions.
func (t *trial) start(ctx context.Context) error {
	if cases := t.problem.Cases(); len(t.splits) == 0 || (cases >= t.validatesFrom && cases <= t.validatesTo) {
		return t.trainFully(ctx)
	}
	return t.tryFold(ctx, t.splits[0])
}

// otherFolds completes the held-out predictions.
func (t *trial) otherFolds(ctx context.Context) (err error) {
	for i := 1; i < len(t.splits) && !t.final && err == nil; i++ {
		err = t.tryFold(ctx, t.splits[i])
	}
	return err
}

// finish makes the model final. On a large table, the one that was tried will do for a lesser share of the blend.
func (t *trial) finish(ctx context.Context) error {
	const leading = 0.4
	if t.final || (len(t.splits) == 1 && t.weight < leading) {
		return nil
	}
	return t.trainFully(ctx)
}

func (t *trial) trainFully(ctx context.Context) error {
	var rows []int32
	if most := t.rowsFor(t.mostCells); t.mostCells > 0 && most < t.problem.Data.Rows {
		rows = numeric.SampleRows(t.problem.Data.Rows, most)
	}
	part, err := t.train(ctx, rows, t.settings)
	if t.final = true; err == nil && rows == nil && t.validatesTo > 0 && t.problem.Cases() >= t.validatesFrom {
		t.held = part.HeldOut
	}
	return err
}

func (t *trial) tryFold(ctx context.Context, split validation.Split) error {
	settings := t.settings
	if t.problem.Cases() >= fewCases {
		settings = slices.Concat(settings, t.quick)
	}
	if _, err := t.train(ctx, numeric.Sample(split.Fit, cmp.Or(t.trialRows, t.rowsFor(mostTrialCells))), settings); err != nil {
		return err
	}
	return cmp.Or(ctx.Err(), t.problem.PredictRows(t.model, split.Held, &t.held))
}

// train fits a model to some rows, or to all for nil.
func (t *trial) train(ctx context.Context, rows []int32, settings []models.Choice) (part *models.Problem, err error) {
	if isLarge(t.problem) {
		runtime.GC() // what the last training left would otherwise add to this one's peak
	}
	part = t.problem.Part(rows)
	part.Family, part.Chosen = t.family.Name, settings
	part.Progress = func(stage string, done, total int) { t.problem.Progress(t.family.Name+": "+stage, done, total) }
	t.model, err = t.family.Train(ctx, part)
	return part, err
}

// isLarge reports whether the memory of a training matters.
func isLarge(problem *models.Problem) bool {
	const cellsOfRow = 30 // what a row takes besides its inputs: its scores, or its words
	return problem.Data.Rows*(len(problem.Inputs)+cellsOfRow) > mostTrialCells
}

// rowsFor is how many rows hold so many cells. A cell counts once for each score of its row.
func (t *trial) rowsFor(cells int) int {
	const fewest = 10_000
	return max(cells/len(t.problem.Inputs)/numeric.Heads(t.problem.Target.Labels.Len()), fewest)
}
