package models

import (
	"fmt"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// IntervalScorer gives prediction intervals, for one goroutine.
type IntervalScorer struct {
	description *Description
	scorer      Scorer
	cell        features.Cell
	result      Result
	// below and above are the quantiles of the last level.
	level, below, above float64
}

// NewIntervalScorer refuses a model that has no intervals.
func NewIntervalScorer(model Model) (*IntervalScorer, error) {
	switch d := model.Describe(); {
	case d.Task != Regression:
		return nil, Unsupported(model, "has no intervals, which are for the numbers of a regression")
	case d.Intervals == nil:
		return nil, Unsupported(model, "has no held-out errors to make intervals of; train it again, on 10 rows or more")
	default:
		return &IntervalScorer{description: d, scorer: model.NewScorer()}, nil
	}
}

// Interval returns bounds that hold a row's number with the probability level.
func (s *IntervalScorer) Interval(level float64, inputs []value.Value) (low, high float64, err error) {
	d := s.description
	if !(level > 0 && level < 1) {
		return 0, 0, fmt.Errorf("the level must lie between 0 and 1, such as 0.9, not %g", level)
	}
	if err := s.scorer.Score(inputs, WantPrediction, &s.result); err != nil {
		return 0, 0, err
	}
	if level != s.level {
		s.level = level
		s.below, s.above = d.Intervals.Quantiles(level)
	}
	prediction := s.result.Prediction.Float()
	size, err := d.Intervals.Size(prediction, d.Inputs, inputs, &s.cell)
	return d.Target.Floor(prediction + size*s.below), d.Target.Floor(prediction + size*s.above), err
}
