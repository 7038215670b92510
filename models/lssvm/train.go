package lssvm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/lssvm/internal/tiled"
	"github.com/fmsql/fmsql/value"
)

func (t *trainer) train() (models.Model, error) {
	c := t.choose()
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	t.Record("landmarks", value.String(none))
	var f *fit
	switch {
	case t.exact:
		f = t.fitExact(c)
	case t.landmarks > 0:
		f = t.fitLandmarks(c, t.landmarks)
	default:
		f = t.fitLarge(c)
	}
	err := cmp.Or(t.ctx.Err(), f.err)
	if err == nil {
		model := t.model(c.space, f)
		if model.finite() {
			t.recordSpace(c)
			return model, nil
		}
		err = tiled.ErrSingular
	}
	if errors.Is(err, tiled.ErrSingular) {
		err = fmt.Errorf(`%w with "gamma" %g: give a smaller one, or none`, err, f.gamma)
	}
	return nil, err
}

// fitExact solves for all rows, by the method that was asked for.
func (t *trainer) fitExact(c candidate) *fit {
	// Rare keys meet only in a large sample.
	wide := c.space.Scaling.Width > widePlaces && len(t.order) > secondRows
	if c = t.refine(c, secondRows); wide || len(t.order) > alwaysExact {
		c = t.refine(c, 2*secondRows)
	}
	t.Progress("solving", 0, 0)
	system := t.newExact(c.space, t.order)
	system.final = true
	system.judged = min(len(t.order), max(2*firstRows, len(t.order)/2))
	f := t.try(system, c.setting)
	if t.method == standard || f.err != nil {
		return f
	}
	floats.Mul(system.weights, t.degrees(sizes(f.multipliers)))
	if f = t.try(system, c.setting); t.method == weighted || f.err != nil {
		return f
	}
	system.single, system.double = nil, nil
	return t.prune(c.space, system, f)
}

// model folds the link into a fit's coefficients, and records the fit in the summary.
func (t *trainer) model(space *Space, f *fit) *Model {
	l := t.judge(f, t.representativeWeights(f.judged))
	m := &Model{Description: t.Description, Space: *space, Kernel: t.kernel.withSigma(f.sigma)}
	m.Support = *space.points(t.Data, f.support)
	if t.kernel.Kind == Linear {
		f.collapse(&m.Support, space.Scaling.Width)
		m.Support = Points{}
	} else {
		t.Record("sigma", value.Float(f.sigma))
		t.Record("support_vectors", value.Int(int64(len(f.support))))
	}
	m.Coefficients, m.Direction = slices.Concat(f.coefficients...), slices.Concat(f.direction...)
	floats.Scale(l.slope, m.Coefficients)
	floats.Scale(l.slope, m.Direction)
	m.Biases = floats.AddScaledTo(make([]float64, t.outputs), l.offsets, l.slope, f.biases)
	m.witnesses = t.witnesses(f, l.slope)
	m.index = newIndex(&m.Support, space.Scaling.Width)

	t.Record("gamma", value.Float(f.gamma))
	if t.Classes == nil {
		t.Record("held_out_rmse", value.Float(t.unit*math.Sqrt(f.loss)))
	} else {
		t.Record("held_out_logloss", value.Float(f.loss))
	}
	return m
}

// collapse turns the support of a linear kernel into one weight for each place.
func (f *fit) collapse(support *Points, width int) {
	if f.direction == nil {
		f.direction = table(len(f.biases), width)
	}
	for output, alphas := range f.coefficients {
		for i, alpha := range alphas {
			sparseAxpy(alpha, support.At(i), f.direction[output])
		}
	}
	f.support, f.coefficients, f.multipliers = nil, nil, nil
}
