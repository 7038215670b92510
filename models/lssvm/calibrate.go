package lssvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// link maps each output f to slope·f + offset: the number itself, or the logit of a class.
type link struct {
	slope   float64
	offsets []float64
}

// Priors that matter only with few rows: the slope stays positive, and no offset runs away.
const slopePrior, offsetPrior = 1.0, 0.2

// calibration fits a softmax to held-out outputs. Two classes have one output, beside a constant 0.
type calibration struct {
	outputs [][]float64
	truths  []int // the output of each row's class
	weights []float64
}

// slopes are the derivatives of a calibration's objective. The offsets are taken as independent of each other.
type slopes struct {
	objective           float64
	losses              []float64
	gradient, curvature float64 // in the slope
	gradients           []float64
	curvatures, crosses []float64
}

// softmax turns logits into probabilities.
func softmax(logits []float64) {
	simd.Decay(logits, -slices.Max(logits), -1)
	floats.Scale(1/floats.Sum(logits), logits)
}

// at measures a link. As in Platt's method, labels are softened by one row's worth, so that no link is certain.
func (c *calibration) at(l link) *slopes {
	n, outputs := len(c.truths), len(c.outputs)
	classes := max(outputs, 2)
	doubt := 2 / float64(n+2) / float64(classes)
	s := &slopes{
		objective: -slopePrior * math.Log(l.slope), gradient: -slopePrior / l.slope,
		curvature: slopePrior / (l.slope * l.slope), losses: make([]float64, n),
		gradients: make([]float64, outputs), curvatures: make([]float64, outputs), crosses: make([]float64, outputs),
	}
	for k, offset := range l.offsets {
		s.objective += offsetPrior * offset * offset / 2
		s.gradients[k], s.curvatures[k] = offsetPrior*offset, offsetPrior
	}
	f, p := make([]float64, classes), make([]float64, classes)
	for i, truth := range c.truths {
		p[classes-1] = 0
		for k, list := range c.outputs {
			f[k], p[k] = list[i], l.slope*list[i]+l.offsets[k]
		}
		weight, softening := c.weights[i], doubt*(float64(classes)*p[truth]-floats.Sum(p))
		softmax(p)
		s.losses[i] = softening - math.Log(p[truth])
		s.objective += weight * s.losses[i]
		mean := simd.Dot64(p, f)
		for k := range outputs {
			excess := p[k] - doubt
			if k == truth {
				excess -= 1 - doubt*float64(classes)
			}
			s.gradient += weight * excess * f[k]
			s.curvature += weight * p[k] * f[k] * (f[k] - mean)
			s.gradients[k] += weight * excess
			s.curvatures[k] += weight * p[k] * (1 - p[k])
			s.crosses[k] += weight * p[k] * (f[k] - mean)
		}
	}
	return s
}

// step moves a link by a share of Newton's step.
func (s *slopes) step(from link, share float64) link {
	gradient, curvature := s.gradient, s.curvature
	for k, cross := range s.crosses {
		gradient -= cross * s.gradients[k] / s.curvatures[k]
		curvature -= cross * cross / s.curvatures[k]
	}
	move := max(-gradient/max(curvature, s.curvature/100), -0.9*from.slope)
	to := link{from.slope + share*move, slices.Clone(from.offsets)}
	for k, cross := range s.crosses {
		to.offsets[k] -= share * (s.gradients[k] + cross*move) / s.curvatures[k]
	}
	return to
}

// fit returns the best link, and each row's log loss under it.
func (c *calibration) fit() (link, []float64) {
	const maxSteps, closeEnough = 40, 1e-3
	best := link{3, make([]float64, len(c.outputs))}
	here, share := c.at(best), 1.0
	for range maxSteps {
		next := here.step(best, share)
		there := c.at(next)
		gain := here.objective - there.objective
		share /= 2
		if gain > 0 {
			best, here, share = next, there, 1
		}
		if !(math.Abs(gain) > closeEnough) {
			break
		}
	}
	return best, here.losses
}
