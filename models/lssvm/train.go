package lssvm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/calibrate"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/linalg/tiled"
	"github.com/fmsql/fmsql/models/internal/linear"
	"github.com/fmsql/fmsql/value"
)

func (t *trainer) train() (models.Model, error) {
	t.Record("landmarks", value.String(none))
	spaces, f := t.fitText()
	space := spaces[0]
	if f == nil {
		c := t.choose(spaces...)
		space, f = c.space, t.solve(c)
	}
	err := cmp.Or(t.ctx.Err(), f.err)
	if err == nil {
		if model := t.model(space, f); model.finite() {
			return model, nil
		}
		err = tiled.ErrSingular
	}
	if errors.Is(err, tiled.ErrSingular) {
		err = fmt.Errorf(`%w with "gamma" %g: give a smaller one, or none`, err, f.gamma)
	}
	return nil, err
}

// solve fits all rows, by the cheapest way that suits them.
func (t *trainer) solve(c candidate) *fit {
	switch {
	case t.ctx.Err() != nil:
		return c.fit
	case t.exact:
		return t.fitExact(c)
	case t.landmarks > 0:
		system := t.newLandmarks(c.space, t.order, t.sample(t.landmarks), nil)
		return t.finishLandmarks(system, t.tune(system, t.try(system, c.hyperparameters)))
	}
	return t.fitLarge(c)
}

// fitExact solves for all rows, by the method that was asked for.
func (t *trainer) fitExact(c candidate) *fit {
	// Rare keys meet only in a large sample.
	wide := c.space.Scaling.Width > wideFeatures && len(t.order) > secondRows
	if c = t.refine(c, secondRows); wide || len(t.order) > alwaysExact {
		c = t.refine(c, 2*secondRows)
	}
	system := t.newFinal(c.space)
	f := t.try(system, c.hyperparameters)
	if t.method == standard || f.err != nil {
		return f
	}
	floats.Mul(system.weights, t.degrees(sizes(f.coefficients)))
	if f = t.try(system, c.hyperparameters); t.method == weighted || f.err != nil {
		return f
	}
	system.single, system.double = nil, nil
	return t.prune(c.space, system, f)
}

// newFinal is the system of all rows, of which enough are validated to calibrate it.
func (t *trainer) newFinal(space *Space) *exactSystem {
	t.Progress("solving", 0, 0)
	system := t.newExact(space, t.order)
	system.final, system.validated = true, min(len(t.order), max(2*firstRows, len(t.order)/2))
	return system
}

// model folds the calibration into a fit's coefficients, and records the fit in the summary.
func (t *trainer) model(space *Space, f *fit) *Model {
	calibration := t.validate(f, t.representativeWeights(f.validated))
	m := &Model{Description: t.Description, Space: *space, Kernel: t.kernel.withSigma(f.sigma)}
	m.Support = *t.points(space, f.support)
	if t.kernel.Kind != Linear {
		t.Record("sigma", value.Float(f.sigma))
	} else if f.linear == nil {
		f.collapse(&m.Support, space.Scaling.Width)
		m.Support = linalg.Sparse{}
	}
	if f.support != nil {
		t.Record("support_vectors", value.Int(int64(len(f.support))))
	}
	m.Coefficients, m.Weights = slices.Concat(f.coefficients...), slices.Concat(f.linear...)
	floats.Scale(calibration.Slope, m.Coefficients)
	floats.Scale(calibration.Slope, m.Weights)
	m.Biases = floats.AddScaledTo(make([]float64, t.outputs), calibration.Offsets, calibration.Slope, f.biases)
	m.exemplars = t.exemplars(f, calibration.Slope)
	m.derive()
	t.HeldOut = t.heldOut(f, calibration)

	t.Record("scaling", value.String(space.describe()))
	linear.RecordTFIDF(t.Problem, space.Scaling)
	t.Record("kernel", value.String(t.kernel.Kind))
	t.Record("gamma", value.Float(f.gamma))
	if t.Classes == nil {
		t.Record("held_out_rmse", value.Float(t.unit*math.Sqrt(f.loss)))
	} else {
		t.Record("held_out_logloss", value.Float(f.loss))
	}
	return m
}

// heldOut gives the validated rows' outputs as a scorer would.
func (t *trainer) heldOut(f *fit, m calibrate.Map) models.HeldOut {
	held, outputs := models.HeldOut{Rows: f.validated}, make([]float64, max(t.Target.Labels.Len(), 1))
	for i := range f.validated {
		for output, list := range f.heldOut {
			outputs[output] = m.Slope*list[i] + m.Offsets[output]
		}
		if t.Classes != nil {
			toProbabilities(outputs, t.Target.Positive)
		}
		held.Predictions = append(held.Predictions, outputs...)
	}
	return held
}

// collapse turns the support of a linear kernel into one weight for each feature.
func (f *fit) collapse(support *linalg.Sparse, width int) {
	f.linear = linalg.Vectors(len(f.biases), width)
	for output, alphas := range f.coefficients {
		for i, alpha := range alphas {
			linalg.Axpy(alpha, support.Row(i), f.linear[output])
		}
	}
	f.support, f.coefficients, f.multipliers = nil, nil, nil
}

// describe is the summary's words for a space.
func (s *Space) describe() string {
	words := "standardised"
	if slices.ContainsFunc(s.Knees, func(knee float32) bool { return knee > 0 }) {
		words = "logarithmic and " + words
	}
	if s.plain != nil {
		words += " with relevance"
	}
	return words
}
