package models

import (
	"cmp"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
	"github.com/fmsql/fmsql/value"
)

// Validation says how to hold out some of a table model's rows.
func (p *Problem) Validation() validation.Rows {
	return validation.Rows{Count: p.Data.Rows, Classes: p.Classes, Groups: p.Groups, Seed: p.Seed}
}

// Splits are the folds that the families share, so that their held-out predictions can be compared and blended.
func (p *Problem) Splits() []validation.Split {
	const enoughCases, mostHeld = 1500, 20_000
	return p.Validation().Splits(enoughCases*p.Data.Rows/p.Cases(), mostHeld)
}

// Part returns a table model's problem on some of its rows, or all for nil, with a description of its own to fill in.
func (p *Problem) Part(rows []int32) *Problem {
	part, description := *p, *p.Description
	description.Settings, description.Trials, description.Notes, description.Curve = nil, nil, nil, nil
	part.Description, part.HeldOut = &description, HeldOut{}
	if rows == nil {
		return &part
	}
	part.Data, part.Rows, part.JoinedTo = p.Data.Select(rows), len(rows), nil
	part.Y, part.Classes = features.Gather(p.Y, rows, 0), features.Gather(p.Classes, rows, 0)
	if part.Weights = features.Gather(p.Weights, rows, 0); p.Groups != nil {
		part.Groups, _ = numeric.Renumber(features.Gather(p.Groups, rows, 0))
	}
	part.RowName = func(row int) (string, value.Value) { return p.RowName(int(rows[row])) }
	part.Arguments = func(row int, dst []value.Value) { p.Arguments(int(rows[row]), dst) }
	return &part
}

// HeldOut is what a model would predict for some rows of Data if it had not seen them. Intervals and blends rest on that.
type HeldOut struct {
	Rows []int32
	// Predictions has each row's number, or its probability of each label in turn.
	Predictions []float64
}

// PredictRows adds to held what a model predicts for some rows of Data.
func (p *Problem) PredictRows(model Model, rows []int32, held *HeldOut) error {
	const grain = 128
	width := max(p.Target.Labels.Len(), 1)
	predictions, failures := make([]float64, len(rows)*width), make([]error, len(rows)/grain+1)
	parallel.For(p.Threads, len(rows), grain, func(_, low, high int) {
		scorer, arguments, failure := model.NewScorer(), make([]value.Value, len(p.Inputs.Arguments())), &failures[low/grain]
		var result Result
		for i := low; i < high && *failure == nil; i++ {
			p.Arguments(int(rows[i]), arguments)
			*failure = scorer.Score(arguments, WantPrediction, &result)
			predictions[i*width] = result.Prediction.Float()
			copy(predictions[i*width:], result.Probabilities)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	held.Rows, held.Predictions = append(held.Rows, rows...), append(held.Predictions, predictions...)
	return nil
}
