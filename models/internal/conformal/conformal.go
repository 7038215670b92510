// Package conformal makes prediction intervals from held-out errors, each divided by the size that is usual for such a
// row: locally weighted conformal prediction (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman 2018).
package conformal

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// Model is the errors of one trained model.
type Model struct {
	// The product of the factors is the usual size of a row's error.
	factors []factor
	// scores are the errors over those sizes, ascending. ranks add up their weights, as shares of all and one more.
	scores, ranks []float32
}

// Errors are those of some held-out rows.
type Errors struct {
	// Data has those rows, for which each list has an entry.
	Data                         *features.Data
	Predictions, Errors, Weights []float64
}

// Fit returns nil if there are too few errors to say anything.
func Fit(e Errors) *Model {
	const fewest = 8
	if len(e.Errors) < fewest {
		return nil
	}
	m := &Model{}
	var scores []float64
	m.factors, scores = fitSizes(&e)
	order, total := numeric.Order(scores), 0.0
	for _, row := range order {
		total += e.Weights[row]
		m.scores, m.ranks = append(m.scores, float32(scores[row])), append(m.ranks, float32(total))
	}
	for i := range m.ranks {
		m.ranks[i] /= float32(total + total/float64(len(order)))
	}
	return m
}

// Quantiles leave equal shares of the errors on both sides, in units of Size. A level beyond what their number resolves
// gets them all.
func (m *Model) Quantiles(level float64) (low, high float64) {
	below, _ := slices.BinarySearch(m.ranks, float32((1-level)/2))
	above, _ := slices.BinarySearch(m.ranks, float32((1+level)/2))
	return float64(m.scores[max(below-1, 0)]), float64(m.scores[min(above, len(m.scores)-1)])
}

// Size is the usual size of a row's error. It encodes only the arguments that it needs, in a cell of the caller's.
func (m *Model) Size(prediction float64, schema features.Schema, row []value.Value, cell *features.Cell) (float64, error) {
	size := 1.0
	for i := range m.factors {
		f := &m.factors[i]
		if f.input == ofPrediction {
			cell.Number = prediction
		} else if err := schema[f.input].Encode(row[schema.Argument(f.input)], cell); err != nil {
			return 0, err
		}
		size *= f.values[f.binOf(cell)]
	}
	return size, nil
}

// Code stores the model, or reads it and checks it against the number of inputs.
func (m *Model) Code(c *codec.Coder, inputs int) {
	codec.List(c, "factors", &m.factors, func(f *factor) {
		c.Int("input", &f.input)
		codec.Numbers(c, "edges", &f.edges)
		codec.Numbers(c, "values", &f.values)
		c.Require(f.input >= ofPrediction && f.input < inputs && len(f.values) > 0, "its intervals read no input")
	})
	codec.Numbers(c, "scores", &m.scores)
	codec.Numbers(c, "ranks", &m.ranks)
	isWild := func(score float32) bool { return !(math.Abs(float64(score)) <= math.MaxFloat32) }
	c.Require(len(m.scores) > 0 && len(m.ranks) == len(m.scores) && !slices.ContainsFunc(m.scores, isWild),
		"its intervals have no errors")
}
