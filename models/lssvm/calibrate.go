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

// softmax turns logits into probabilities.
func softmax(logits []float64) {
	simd.Decay(logits, -slices.Max(logits), -1)
	floats.Scale(1/floats.Sum(logits), logits)
}

func newExpansion(parameters []float64, rows int) *expansion {
	size, slope := len(parameters), parameters[0]
	e := &expansion{
		parameters: parameters, objective: -slopePrior * math.Log(slope), losses: make([]float64, rows),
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

// at measures some parameters. As in Platt's method, labels are softened by a row's worth, so that none is certain.
func (c *calibration) at(parameters []float64) *expansion {
	const negligible = 1e-5
	e, size, classes := newExpansion(parameters, len(c.truths)), len(parameters), max(len(c.outputs), 2)
	slope, offsets, upper := parameters[0], parameters[1:], e.hessian.RawSymmetric().Data
	doubt := 2 / float64(len(c.truths)+2) / float64(classes)
	f, p := make([]float64, classes), make([]float64, classes)
	for i, truth := range c.truths {
		p[classes-1] = 0
		for k, list := range c.outputs {
			f[k], p[k] = list[i], slope*list[i]
		}
		floats.Add(p[:len(offsets)], offsets)
		weight, softening := c.weights[i], doubt*(float64(classes)*p[truth]-floats.Sum(p))
		softmax(p)
		e.losses[i] = -math.Log(p[truth])
		e.objective += weight * (softening + e.losses[i])
		mean := simd.Dot64(p, f)
		for k, probability := range p {
			excess, mass := probability-doubt, weight*probability
			if k == truth {
				excess -= 1 - doubt*float64(classes)
			}
			e.gradient[0] += weight * excess * f[k]
			upper[0] += mass * (f[k] - mean) * (f[k] - mean)
			if k >= len(offsets) {
				continue
			}
			e.gradient[1+k] += weight * excess
			upper[1+k] += mass * (f[k] - mean)
			row := upper[(1+k)*size+1+k : (2+k)*size]
			if row[0] += mass * (1 - probability); probability > negligible && len(row) > 1 {
				simd.Axpy64(-mass, p[k+1:len(offsets)], row[1:])
			}
		}
	}
	return e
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
	l := link{best.parameters[0], make([]float64, len(c.outputs))}
	copy(l.offsets, best.parameters[1:])
	return l, best.losses
}
