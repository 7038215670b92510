package blend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
)

// Smoothing is added to each member's probabilities, so that none can rule out a label alone.
const Smoothing = 1e-6

// pool holds the predictions of some trials for the rows that they all held out.
type pool struct {
	problem *models.Problem
	trials  []*trial
	rows    []int32
	weights []float64 // of the rows, which add up to the cases among them
	// scores has each trial's numbers, or logarithms of probabilities, width for each row.
	scores [][]float64
	width  int
}

func newPool(problem *models.Problem, trials []*trial) *pool {
	p := &pool{problem: problem, trials: trials, width: max(problem.Target.Labels.Len(), 1)}
	positions := make([][]int32, len(trials)) // by row: its place among a trial's held-out rows, plus one
	for i, t := range trials {
		positions[i] = make([]int32, problem.Data.Rows)
		for position, row := range t.held.Rows {
			positions[i][row] = int32(position + 1)
		}
	}
	const mostScores = 2e6
	weights := problem.CaseWeights()
	p.scores = make([][]float64, len(trials))
	for _, row := range numeric.Sample(trials[0].held.Rows, mostScores/p.width) {
		if slices.ContainsFunc(positions, func(of []int32) bool { return of[row] == 0 }) {
			continue
		}
		p.rows, p.weights = append(p.rows, row), append(p.weights, numeric.WeightOf(weights, row))
		for i, t := range trials {
			for _, score := range t.held.Predictions[int(positions[i][row]-1)*p.width:][:p.width] {
				if problem.Classes != nil {
					score = math.Log(score + Smoothing)
				}
				p.scores[i] = append(p.scores[i], score)
			}
		}
	}
	return p
}

// predict pools the scores: a weighted mean of numbers, or a weighted product of probabilities.
func (p *pool) predict(weights []float64) []float64 {
	predictions := make([]float64, len(p.rows)*p.width)
	for i, weight := range weights {
		floats.AddScaled(predictions, weight, p.scores[i])
	}
	for i := 0; i < len(p.rows) && p.problem.Classes != nil; i++ {
		linalg.Softmax(predictions[i*p.width:][:p.width])
	}
	return predictions
}

// losses has each row's weighted squared error or log loss.
func (p *pool) losses(predictions []float64) []float64 {
	losses := slices.Clone(p.weights)
	for i, row := range p.rows {
		if p.problem.Classes == nil {
			miss := predictions[i] - p.problem.Y[row]
			losses[i] *= miss * miss
		} else {
			losses[i] *= -math.Log(predictions[i*p.width+int(p.problem.Classes[row])] + 1e-300)
		}
	}
	return losses
}

// figure is the RMSE or the mean log loss.
func (p *pool) figure(losses []float64) float64 {
	mean := floats.Sum(losses) / floats.Sum(p.weights)
	if p.problem.Classes == nil {
		return math.Sqrt(mean)
	}
	return mean
}

// alone sets each trial's own figure, and returns its losses.
func (p *pool) alone() (losses [][]float64) {
	for i, t := range p.trials {
		weights := make([]float64, len(p.trials))
		weights[i] = 1
		losses = append(losses, p.losses(p.predict(weights)))
		t.loss, t.lossRows = p.figure(losses[i]), len(p.rows)
	}
	return losses
}

// unpromising lists the trials that would add little to the best one, and are clearly worse. One that is still to be
// trained on more than a few cases must earn that: the pool must be clearly better with it.
func (p *pool) unpromising() (found []*trial) {
	const clearlyWorse, clearlyBetter, leastWeight, faintPrior = 2, 1, 0.1, 0.05
	losses, weights := p.alone(), p.fit(faintPrior)
	pooled := p.losses(p.predict(weights))
	best := slices.MinFunc(losses, func(a, b []float64) int { return cmp.Compare(floats.Sum(a), floats.Sum(b)) })
	for i, t := range p.trials {
		useless := weights[i] < leastWeight && validation.Gain(losses[i], best) > clearlyWorse
		if !useless && !t.final && p.problem.Cases() >= fewCases && floats.Sum(losses[i]) > floats.Sum(best) {
			others := *p
			others.scores = slices.Delete(slices.Clone(p.scores), i, i+1)
			useless = !(validation.Gain(others.losses(others.predict(others.fit(faintPrior))), pooled) > clearlyBetter)
		}
		if useless {
			found = append(found, t)
		}
	}
	return found
}

// weigh gives each trial its weight. Few rows leave them near equal, which on average beats picking the best.
func (p *pool) weigh() {
	const prior = 2
	p.alone()
	for i, weight := range p.fit(prior) {
		p.trials[i].weight = weight
	}
}

// fit returns the likeliest weights, under a Dirichlet prior that is worth so many observations of each share. For
// numbers they add up to 1. For classes their sum is near 1, and calibrates the blend.
func (p *pool) fit(prior float64) []float64 {
	const sumPrecision = 100
	// The unknowns are the logarithm of the sum, and the logits of the shares.
	read := func(x []float32) (weights, shares []float64) {
		for _, logit := range x[1:] {
			shares = append(shares, float64(logit))
		}
		linalg.Softmax(shares)
		return floats.ScaleTo(make([]float64, len(shares)), math.Exp(float64(x[0])), shares), shares
	}
	objective := func(x, gradient []float32) float64 {
		weights, shares := read(x)
		cost, byWeight := p.cost(weights)
		floats.Mul(byWeight, weights)
		bySum := floats.Sum(byWeight)
		if gradient[0] = 0; p.problem.Classes != nil {
			gradient[0] = float32(bySum) + sumPrecision*x[0]
		}
		for i, share := range shares {
			cost -= prior * math.Log(share)
			gradient[1+i] = float32(byWeight[i] - share*bySum - prior*(1-share*float64(len(shares))))
		}
		return cost + sumPrecision*float64(x[0]*x[0])/2
	}
	x := make([]float32, 1+len(p.scores))
	preconditioner := slices.Repeat([]float32{10 / float32(100+len(p.rows))}, len(x))
	minimizer := linalg.LBFGS{Objective: objective, Preconditioner: preconditioner, Steps: 30, Tolerance: 1e-6}
	minimizer.Minimize(context.Background(), x)
	weights, _ := read(x)
	return weights
}

// cost is the rows' negative log likelihood under some weights, with its gradient. The noise of numbers is normal.
func (p *pool) cost(weights []float64) (cost float64, gradient []float64) {
	residuals := p.predict(weights)
	cost, factor := floats.Sum(p.losses(residuals)), 1.0
	if cases := floats.Sum(p.weights); p.problem.Classes == nil {
		cost, factor = cases/2*math.Log(cost), cases/cost
	}
	for i, row := range p.rows {
		if p.problem.Classes == nil {
			residuals[i] -= p.problem.Y[row]
		} else {
			residuals[i*p.width+int(p.problem.Classes[row])]--
		}
		floats.Scale(factor*p.weights[i], residuals[i*p.width:][:p.width])
	}
	for _, scores := range p.scores {
		gradient = append(gradient, floats.Dot(residuals, scores))
	}
	return cost, gradient
}
