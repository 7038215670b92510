package train

import (
	"context"
	"errors"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/value"
)

// problem encodes some of the usable rows.
func (p *plan) problem(ctx context.Context, rows []int32, given []models.Choice) (*models.Problem, error) {
	problem, err := p.encode(ctx, rows, given)
	if err != nil || !problem.Task.Recommends() {
		return problem, err
	}
	// The plan is not used from here on, so that the table can be freed unless the caller needs it.
	source.JoinRepeats(problem)
	problem.Pairs = source.Pairs(problem)
	problem.Catalog.Pack(problem.Pairs)
	return problem, ctx.Err()
}

// bytesPerRow is what the encoded rows and a working copy of them take.
func (p *plan) bytesPerRow() int {
	// A key takes half a cell, and ordering a recommender's rows or building its log a little less than one.
	const bytesPerCell, bytesOfKeys = 16, 30
	if !p.task.Recommends() {
		return bytesPerCell * (len(p.inputs) + 1)
	}
	cells := len(p.inputs) - models.FirstContextInput
	if p.target != nil || p.weight != nil {
		cells++
	}
	return bytesOfKeys + bytesPerCell*cells
}

// encode does all that needs the table.
func (p *plan) encode(ctx context.Context, rows []int32, given []models.Choice) (*models.Problem, error) {
	o := p.options
	problem := &models.Problem{
		Description: &models.Description{
			Family: o.Family.Name, Task: p.task, Rows: len(rows), Skipped: p.table.Rows - len(p.rows),
			Options: o.json, Settings: slices.Clone(given), Notes: slices.Clone(p.notes),
		},
		Seed: uint64(o.seed), Threads: o.threads, Memory: o.memory, Progress: p.progress, Chosen: given, TFIDFInputs: o.tfidf,
	}
	problem.Record("seed", value.Int(o.seed))
	err := problem.RequireMemory(float64(len(rows)*p.bytesPerRow()), "use fewer rows or columns")
	if err != nil {
		return nil, err
	}
	if problem.Inputs, problem.Data, err = features.Fit(ctx, p.inputs, rows, o.threads); err != nil {
		return nil, err
	}
	problem.Notes = append(problem.Notes, problem.Data.Notes()...)
	parallel.For(o.threads, len(problem.Inputs), 1, func(_, i, _ int) {
		if in := &problem.Inputs[i]; !p.task.Recommends() || i >= models.FirstContextInput {
			in.Seen = features.FitDistribution(in, &problem.Data.Columns[i], len(rows))
		}
	})
	if err := p.fitTarget(problem, rows); err != nil {
		return nil, err
	}
	if problem.Weights = features.Gather(p.weights, rows, 1); p.weight != nil {
		problem.Weight = p.weight.Name
	}
	if p.task.Recommends() {
		if p.group != nil {
			return nil, errors.New(`option "group" is for tables; a recommender is validated on each user's own rows`)
		}
		return problem, p.fitCatalog(ctx, problem, rows)
	}
	problem.RowName = p.rowNames(rows)
	problem.Arguments = func(row int, dst []value.Value) {
		for i := range dst {
			dst[i] = p.inputs[i].Column.At(rows[row])
		}
	}
	return problem, p.groupRows(problem, rows)
}

func (p *plan) rowNames(rows []int32) func(int) (string, value.Value) {
	for _, in := range p.inputs {
		if in.Role == features.Unused && p.stats[in.Column].Values == len(p.rows) {
			return func(row int) (string, value.Value) { return in.Column.Name, in.Column.At(rows[row]) }
		}
	}
	return func(row int) (string, value.Value) { return "row", value.Int(int64(rows[row]) + 1) }
}

func (p *plan) fitTarget(problem *models.Problem, rows []int32) (err error) {
	if p.task == models.Ranking {
		return nil
	}
	problem.Target.Name = p.target.Name
	if p.task == models.Classification {
		problem.Classes, err = fitLabels(&problem.Target, p.target, rows, p.options.positive)
	} else {
		problem.Y, err = fitNumbers(&problem.Target, p.target, rows)
		problem.Target.NeverNegative = p.task == models.Regression && problem.Target.Low >= 0
	}
	return err
}

func (p *plan) fitCatalog(ctx context.Context, problem *models.Problem, rows []int32) (err error) {
	catalog := &models.Catalog{Users: problem.Inputs[models.UserInput].Keys, Items: problem.Inputs[models.ItemInput].Keys}
	if catalog.UserSide, err = p.users.fit(ctx, problem, models.UserInput); err != nil {
		return err
	}
	if catalog.ItemSide, err = p.items.fit(ctx, problem, models.ItemInput); err != nil {
		return err
	}
	for row := range int32(problem.Rows) {
		catalog.MeanWeight += numeric.WeightOf(problem.Weights, row)
	}
	catalog.MeanWeight = float64(float32(catalog.MeanWeight / float64(problem.Rows))) // rounded, so that the rows' order does not show
	problem.Catalog = catalog
	return p.fitLog(problem, catalog, rows)
}
