package lssvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// link maps each output f to slope·f + offset: the number itself, or the logit of a class.
type link struct {
	slope   float64
	offsets []float64
}

const (
	// Priors that matter only with few rows: the slope stays positive, and no offset runs away.
	slopePrior, offsetPrior = 1.0, 0.2
	// mostOffsets: with more classes, Newton's method would cost more than the solve, so only the slope is fitted.
	mostOffsets = 64
)

// calibration fits a softmax to held-out outputs. Two classes have one output, beside a constant 0.
type calibration struct {
	outputs [][]float64
	truths  []int // the output of each row's class
	weights []float64
}

// expansion is a calibration's objective around some parameters: the slope, and then the offsets.
type expansion struct {
	parameters []float64
	objective  float64
	losses     []float64
	gradient   []float64
	hessian    *mat.SymDense
}

func newExpansion(parameters []float64) *expansion {
	size, slope := len(parameters), parameters[0]
	e := &expansion{
		parameters: parameters, objective: -slopePrior * math.Log(slope),
		gradient: make([]float64, size), hessian: mat.NewSymDense(size, nil),
	}
	e.gradient[0] = -slopePrior / slope
	e.hessian.SetSym(0, 0, slopePrior/(slope*slope))
	for k := 1; k < size; k++ {
		e.objective += offsetPrior * parameters[k] * parameters[k] / 2
		e.gradient[k] = offsetPrior * parameters[k]
		e.hessian.SetSym(k, k, offsetPrior)
	}
	return e
}

// probabilities returns the softmax of each row, class by class, and the logarithm of its denominator.
func (l link) probabilities(outputs [][]float64) (p [][]float64, logSums []float64) {
	n := len(outputs[0])
	p, logSums = table(max(len(outputs), 2), n), slices.Repeat([]float64{math.Inf(-1)}, n)
	for k, logits := range p {
		if k < len(outputs) {
			floats.AddConst(l.offsets[k], floats.ScaleTo(logits, l.slope, outputs[k]))
		}
		for i, logit := range logits {
			logSums[i] = max(logSums[i], logit)
		}
	}
	sums := make([]float64, n)
	for _, logits := range p {
		floats.Sub(logits, logSums)
		simd.Decay(logits, 0, -1)
		floats.Add(sums, logits)
	}
	for _, exponentials := range p {
		floats.Div(exponentials, sums)
	}
	for i, sum := range sums {
		logSums[i] += math.Log(sum)
	}
	return p, logSums
}

// at measures some parameters. As in Platt's method, labels are softened by a row's worth, so that none is certain.
func (c *calibration) at(parameters []float64) *expansion {
	e, l, n, free := newExpansion(parameters), c.link(parameters), len(c.truths), len(parameters)-1
	p, logSums := l.probabilities(c.outputs)
	doubt := 2 / float64(n+2) / float64(len(p))
	e.objective += simd.Dot64(c.weights, logSums)
	e.losses = logSums

	means, masses, labels := make([]float64, n), make([]float64, n), make([]float64, n)
	for k, f := range c.outputs {
		floats.Add(means, floats.MulTo(masses, p[k], f))
	}
	e.curve(0, 0, -simd.Dot64(floats.MulTo(masses, c.weights, means), means))
	for k, f := range c.outputs {
		// masses and labels are each row's weight times the probability of class k: as predicted, and as known.
		floats.MulTo(masses, c.weights, p[k])
		floats.ScaleTo(labels, doubt, c.weights)
		for i, truth := range c.truths {
			if truth == k {
				labels[i] += c.weights[i] * (1 - doubt*float64(len(p)))
				e.losses[i] -= l.slope*f[i] + l.offsets[k]
			}
		}
		mass, label := floats.Sum(masses), floats.Sum(labels)
		massOutput, labelOutput := simd.Dot64(masses, f), simd.Dot64(labels, f)
		e.objective -= l.slope*labelOutput + l.offsets[k]*label
		e.gradient[0] += massOutput - labelOutput
		if k < free {
			e.gradient[1+k] += mass - label
			e.curve(0, 1+k, massOutput-simd.Dot64(masses, means))
			e.curve(1+k, 1+k, mass)
			for other := k; other < free; other++ {
				e.curve(1+k, 1+other, -simd.Dot64(masses, p[other]))
			}
		}
		floats.Mul(masses, f)
		e.curve(0, 0, simd.Dot64(masses, f))
	}
	return e
}

// curve adds to an element of the Hessian.
func (e *expansion) curve(i, j int, amount float64) {
	e.hessian.SetSym(i, j, e.hessian.At(i, j)+amount)
}

// newtonStep is nil where the objective has no curvature to go by.
func (e *expansion) newtonStep() []float64 {
	var step mat.VecDense
	if err := step.SolveVec(e.hessian, mat.NewVecDense(len(e.gradient), e.gradient)); err != nil {
		return nil
	}
	return step.RawVector().Data
}

// fit returns the best link, and each row's log loss under it.
func (c *calibration) fit() (link, []float64) {
	const maxTries, closeEnough, usualSlope = 60, 1e-2, 3
	parameters := []float64{usualSlope}
	if len(c.outputs) <= mostOffsets {
		parameters = append(parameters, make([]float64, len(c.outputs))...)
	}
	best := c.at(parameters)
	step := best.newtonStep()
	for try := 0; try < maxTries && step != nil && math.Abs(floats.Dot(step, best.gradient)) > closeEnough; try++ {
		if parameters = floats.SubTo(make([]float64, len(step)), best.parameters, step); parameters[0] > 0 {
			if next := c.at(parameters); next.objective < best.objective {
				best, step = next, next.newtonStep()
				continue
			}
		}
		floats.Scale(0.3, step)
	}
	return c.link(best.parameters), best.losses
}

func (c *calibration) link(parameters []float64) link {
	l := link{parameters[0], make([]float64, len(c.outputs))}
	copy(l.offsets, parameters[1:])
	return l
}
