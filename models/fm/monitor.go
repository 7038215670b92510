package fm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/calibrate"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// monitor follows some training rows through a fit.
type monitor struct {
	*training
	rows    []int32
	vectors linalg.Sparse
	weights []float64
	// These are each row's means over the posterior's samples: of its loss and its likelihood, and of each head's score
	// and probability.
	samples               float64
	losses, likelihoods   []float64
	scores, probabilities [][]float64
}

// newMonitor follows the given rows or, if they are nil, a few from all over.
func (t *training) newMonitor(rows []int32) *monitor {
	few := 1024
	if t.Task == models.Regression {
		few *= 4 // their errors also make the intervals
	}
	if rows == nil {
		rows = numeric.SampleRows(t.Data.Rows, few)
	}
	heads := len(t.Likelihood.InitialBiases())
	m := &monitor{
		training: t, rows: rows, losses: make([]float64, len(rows)), likelihoods: make([]float64, len(rows)),
		scores: linalg.Vectors(heads, len(rows)), probabilities: linalg.Vectors(heads, len(rows)),
	}
	var vector linalg.Vector
	for _, row := range rows {
		t.row(int(row), &vector)
		m.vectors.Append(vector)
		m.weights = append(m.weights, numeric.WeightOf(t.weights, row))
	}
	return m
}

// observe returns the rows' mean loss under some heads, which may be a sample of the posterior.
func (m *monitor) observe(heads []*params.Head, isSample bool) (mean float64) {
	sum, scores := params.NewSum(heads[0].Shape), make([]float32, len(heads))
	probabilities := make([]float64, max(len(heads), 2))
	if isSample {
		m.samples++
	}
	for i, row := range m.rows {
		sum.ScoreHeads(scores, heads, m.vectors.Row(i))
		loss := m.Likelihood.Loss(int(row), scores)
		if mean += m.weights[i] * loss; !isSample {
			continue
		}
		likelihood.Probabilities(probabilities, scores)
		m.losses[i] += (loss - m.losses[i]) / m.samples
		m.likelihoods[i] += (math.Exp(-loss) - m.likelihoods[i]) / m.samples
		for head, p := range probabilities[len(probabilities)-len(heads):] {
			m.scores[head][i] += (float64(scores[head]) - m.scores[head][i]) / m.samples
			m.probabilities[head][i] += (p - m.probabilities[head][i]) / m.samples
		}
	}
	return mean / floats.Sum(m.weights)
}

// shrinkage is the factor that brings the probability of the mean score closest to the mean of the probabilities.
// It is below 1, because the samples disagree.
func (m *monitor) shrinkage() float32 {
	return float32(min(calibrate.Fit(m.scores, m.probabilities, slices.Repeat([]float64{1}, len(m.rows)), false).Slope, 1))
}

// leaveOneOut predicts the rows' numbers as if each had been left out. Under a normal posterior that divides a residual
// by one less the row's leverage, which is the variance of its score over that of its noise. Where leverages are
// high, the chain understates them, and there is no answer.
func (m *monitor) leaveOneOut() models.HeldOut {
	const mostLeverage, mostMeanLeverage = 0.8, 0.35
	total := 0.0
	held, noise := models.HeldOut{Rows: m.rows}, floats.Dot(m.losses, m.weights)/float64(len(m.rows))
	for i, row := range m.rows {
		residual := m.Y[row] - m.normal.Centre - m.normal.Scale*m.scores[0][i]
		leverage := (m.losses[i] - residual*residual) * m.weights[i] / noise
		held.Predictions = append(held.Predictions, m.Y[row]-residual/(1-min(leverage, mostLeverage)))
		total += leverage
	}
	if !(total <= mostMeanLeverage*float64(len(m.rows))) {
		return models.HeldOut{}
	}
	return held
}
