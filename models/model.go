// Package models says what a model is: the contracts between the families and their callers. It knows no SQL.
package models

import (
	"context"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

// Model is a trained or written model. It never changes, and is safe for concurrent use.
type Model interface {
	// Describe returns the description that the model was made with.
	Describe() *Description
	// NewScorer returns a scorer for one goroutine. It should be cheap: every statement makes one.
	NewScorer() Scorer
	// Code stores or reads what the description does not hold. Reading must check all that scoring relies on.
	Code(c *codec.Coder)
}

// Want says which parts of a Result are needed. A scorer may fill in more.
type Want uint8

// The parts of a Result.
const (
	WantPrediction Want = 1 << iota
	WantScore
)

// Result is a model's answer for one row.
type Result struct {
	// Prediction is a label, a rating or a number. Only written rules may leave it NULL.
	Prediction value.Value
	// Score is the probability of the positive label, the score that orders recommendations, or the number.
	Score float64
	// Probabilities has one entry for each label. It lasts until the scorer's next call.
	Probabilities []float64
}

// SetNumber makes a number both the prediction and the score.
func (r *Result) SetNumber(number float64) { r.Prediction, r.Score = value.Float(number), number }

// Scorer scores rows without allocating.
type Scorer interface {
	// Score takes one value for each input, and must not keep their text.
	Score(inputs []value.Value, want Want, result *Result) error
}

// Explainer is a model that can give the parts of a score.
type Explainer interface {
	Explain(inputs []value.Value, name Namer) ([]Reason, error)
}

// Similarity is a model that can say which keys of an input are alike.
type Similarity interface {
	// Similarities fills dst, which has an entry for each key of the input, with its similarity to the given key.
	Similarities(input int, key int32, dst []float32) error
}

// Embedder is a model that has a vector for each key of an input.
type Embedder interface {
	// AppendVector fails for an input whose keys have none.
	AppendVector(dst []float32, input int, key int32) ([]float32, error)
}

// Exporter is a model that has text forms of its own.
type Exporter interface {
	Formats() []string
	// Export takes one of Formats.
	Export(format string) (string, error)
}

// Updater is a recommender that learns from new rows without being trained again.
type Updater interface {
	// Update returns a new model, and leaves the old one as it was.
	Update(ctx context.Context, change *Change) (Model, error)
}
