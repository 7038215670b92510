package models

import (
	"slices"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// CaseWeights are row weights that average 1, or less where rows repeat, so that they add up to the number of cases.
// Nil stands for weights of 1.
func (p *Problem) CaseWeights() []float32 {
	weights := WithMeanOne(p.Weights)
	if !p.Repeats {
		return weights
	}
	scaled, share := make([]float32, p.Data.Rows), float64(p.Cases())/float64(p.Data.Rows)
	for row := range scaled {
		scaled[row] = float32(share * numeric.WeightOf(weights, int32(row)))
	}
	return scaled
}

// Cases counts the rows of Data, and those that repeat one case only once.
func (p *Problem) Cases() int {
	if p.Repeats {
		return int(slices.Max(p.Groups)) + 1
	}
	return p.Data.Rows
}

// WithMeanOne scales row weights so that they average 1. Nil, which stands for equal weights, stays nil.
func WithMeanOne(weights []float32) []float32 {
	if weights == nil {
		return nil
	}
	total := 0.0
	for _, weight := range weights {
		total += float64(weight)
	}
	scaled := make([]float32, len(weights))
	for row, weight := range weights {
		scaled[row] = float32(float64(weight) / total * float64(len(weights)))
	}
	return scaled
}
