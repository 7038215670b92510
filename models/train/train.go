// Package train turns a table and options into the problem that a family fits.
package train

import (
	"context"

	"github.com/fmsql/fmsql/internal/memory"
	"github.com/fmsql/fmsql/models"
)

// Register makes a family trainable and its stored models readable, and returns it. Call it as its package starts:
//
//	var Family = train.Register(&models.Family{…})
func Register(family *models.Family) *models.Family {
	family.Pipeline = pipeline{}
	return models.Register(family)
}

type pipeline struct{}

// ParseOptions implements models.Pipeline.
func (pipeline) ParseOptions(family *models.Family, text string) (*models.Options, error) {
	o, err := parseOptions(family, text)
	if err != nil {
		return nil, err
	}
	return &o.Options, nil
}

// Train implements models.Pipeline.
func (pipeline) Train(ctx context.Context, request models.Request) (models.Model, error) {
	defer memory.LimitGarbage()()
	const manyRows = 5_000_000
	family := request.Options.Family
	p, err := newPlan(request)
	if err != nil {
		return nil, err
	}
	if p.task.Recommends() && len(p.rows) > manyRows {
		defer memory.CollectOften()()
	}
	problem, err := p.prepare(ctx)
	if err != nil {
		return nil, err
	}
	model, err := family.Train(ctx, problem)
	if err != nil || problem.Task != models.Regression {
		return model, err
	}
	return model, fitIntervals(ctx, family, problem)
}

// Prepare does all of models.Train that comes before the family's own part: it infers the task and the roles, tunes the
// settings that were given as lists, and encodes the rows.
func Prepare(ctx context.Context, request models.Request) (*models.Problem, error) {
	p, err := newPlan(request)
	if err != nil {
		return nil, err
	}
	return p.prepare(ctx)
}

func (p *plan) prepare(ctx context.Context) (*models.Problem, error) {
	best, trials, err := p.tune(ctx)
	if err != nil {
		return nil, err
	}
	problem, err := p.problem(ctx, p.rows, best)
	if err != nil {
		return nil, err
	}
	if problem.Trials = trials; !problem.Task.Recommends() {
		noteLeaks(problem)
	}
	return problem, nil
}
