package blend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/value"
)

// trainBlend tries the candidates in rounds, and drops the unpromising after each. Those that must be fitted to each fold
// get only the first one in the first round.
func trainBlend(ctx context.Context, problem *models.Problem) (models.Model, error) {
	splits := problem.Splits()
	var all []*trial
	for _, c := range candidates {
		all = append(all, &trial{candidate: c, problem: problem, splits: splits})
	}
	// One model cannot keep many threads busy on a small table, and a large one leaves no memory for three at once.
	together := problem.Threads
	if isLarge(problem) {
		together = 1
	}
	left := slices.Clone(all)
	for round, step := range []func(*trial, context.Context) error{(*trial).start, (*trial).otherFolds, (*trial).finish} {
		parallel.For(together, len(left), 1, func(_, i, _ int) { left[i].err = step(left[i], ctx) })
		err := left[0].err
		if left = slices.DeleteFunc(left, func(t *trial) bool { return t.err != nil }); len(left) == 0 || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		// A model that is already final waits for the other folds, which cost it nothing.
		unpromising := newPool(problem, left).unpromising()
		left = slices.DeleteFunc(left, func(t *trial) bool {
			return slices.Contains(unpromising, t) && (round > 0 || !t.final)
		})
		newPool(problem, left).weigh()
	}
	m := &Model{Description: problem.Description}
	for _, t := range left {
		m.members = append(m.members, member{t.model, t.weight})
	}
	newPool(problem, left).summarize(all)
	return m, nil
}

// summarize records each family's held-out figure and the blend's, and hands on the blend's held-out predictions.
func (p *pool) summarize(all []*trial) {
	problem, metric := p.problem, "rmse"
	if problem.Classes != nil {
		metric = "logloss"
	}
	var weights []float64
	for _, t := range all {
		settings := []models.Choice{
			{Name: "family", Value: value.String(t.family.Name)},
			{Name: "weight", Value: value.Float(0)},
			{Name: "held_out_rows", Value: value.Int(int64(t.lossRows))},
		}
		summary := models.Trial{Metric: metric, Value: t.loss}
		if slices.Contains(p.trials, t) {
			weights = append(weights, t.weight)
			settings[1].Value = value.Float(math.Round(1000*t.weight) / 1000)
			settings = append(settings, slices.DeleteFunc(slices.Clone(t.model.Describe().Settings),
				func(c models.Choice) bool { return c.Name == "held_out_"+metric })...)
		} else if t.err != nil {
			summary.Value, summary.Error = math.NaN(), t.err.Error()
			problem.Notef("the family %s was left out: %v", t.family.Name, t.err)
		}
		summary.Settings = settings
		problem.Trials = append(problem.Trials, summary)
	}
	if len(p.rows) > 0 {
		problem.HeldOut = models.HeldOut{Rows: p.rows, Predictions: p.predict(weights)}
		problem.Record("held_out_"+metric, value.Float(p.figure(p.losses(problem.HeldOut.Predictions))))
	}
}
