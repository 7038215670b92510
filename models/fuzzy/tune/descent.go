package tune

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/simd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// descent is the method of Levenberg and Marquardt, with each parameter measured in its unit. The parameters in which
// the answer is linear are solved for anew after each step of the others, as in ANFIS's hybrid rule.
type descent struct {
	*data
	*parameters
	threads int
	values  []float64
	damping float64
	// ridge penalizes how far a coefficient's change differs from the mean change of its input's coefficients.
	ridge    float64
	alike    map[int][]int // the linear parameters of each input
	jacobian [][]float64   // a row for each parameter
}

// step lowers the loss on some rows, and reports whether it could by enough to go on.
func (d *descent) step(ctx context.Context, rows []int32) bool {
	const mostTries, leastGain = 8, 1e-3
	now := d.linearize(ctx, d.values, rows, true)
	before := d.penalized(now.evaluation, d.values, rows)
	for try := 0; try < mostTries && ctx.Err() == nil; try, d.damping = try+1, 4*d.damping {
		next := d.solve(now, d.values)
		if len(d.alike) > 0 {
			next = d.solve(d.linearize(ctx, next, rows, false), next)
		}
		e := d.evaluate(d.build(next), rows, nil, nil)
		if after := d.penalized(e, next, rows); after < before && e.unanswered <= now.unanswered {
			// A heavily damped step gains little, however much is left to gain.
			going := after < (1-leastGain/(1+100*d.damping))*before
			d.values, d.damping = next, d.damping/4
			return going
		}
	}
	return false
}

// deviations is what the ridge penalizes of each parameter.
func (d *descent) deviations(values []float64) []float64 {
	deviations := make([]float64, len(values))
	for _, group := range d.alike {
		mean := 0.0
		for _, k := range group {
			deviations[k] = (values[k] - d.list[k].start) / d.list[k].unit
			mean += deviations[k] / float64(len(group))
		}
		for _, k := range group {
			deviations[k] -= mean
		}
	}
	return deviations
}

func (d *descent) penalized(e evaluation, values []float64, rows []int32) float64 {
	deviations := d.deviations(values)
	return e.loss()/float64(len(rows)) + d.ridge*floats.Dot(deviations, deviations)
}

// quadratic is the Gauss–Newton model of the mean loss.
type quadratic struct {
	evaluation
	gradient  []float64
	curvature *mat.SymDense
}

// linearize fixes all but the linear parameters, unless whole is set.
func (d *descent) linearize(ctx context.Context, values []float64, rows []int32, whole bool) quadratic {
	count, scale := len(d.list), 1/float64(len(rows))
	q := quadratic{d.differentiate(ctx, values, rows, whole), make([]float64, count), mat.NewSymDense(count, nil)}
	var moving []int
	for k, one := range d.list {
		if !whole && !one.isLinear {
			continue
		}
		slope := scale * simd.Dot64(d.jacobian[k], q.residuals)
		if atBound := (slope < 0 && values[k] >= one.high) || (slope > 0 && values[k] <= one.low); !atBound {
			q.gradient[k], moving = slope, append(moving, k)
		}
	}
	parallel.For(d.threads, len(moving), 16, func(_, low, high int) {
		for i := low; i < high && ctx.Err() == nil; i++ {
			for _, j := range moving[i:] {
				q.curvature.SetSym(moving[i], j, scale*simd.Dot64(d.jacobian[moving[i]], d.jacobian[j]))
			}
		}
	})
	return q
}

// solve returns the values at the least of a quadratic, with the ridge and the damping.
func (d *descent) solve(q quadratic, values []float64) []float64 {
	count := len(d.list)
	curvature, gradient := mat.NewSymDense(count, nil), slices.Clone(q.gradient)
	curvature.CopySym(q.curvature)
	floats.AddScaled(gradient, d.ridge, d.deviations(values))
	for _, group := range d.alike {
		for i, k := range group {
			for _, j := range group[i:] {
				curvature.SetSym(k, j, curvature.At(k, j)-d.ridge/float64(len(group)))
			}
		}
	}
	// Each other parameter is damped by its own curvature, but one that few rows bear on by a share of the usual.
	const leastShare, jitter = 0.01, 1e-13
	usual := q.curvature.Trace() / float64(count)
	for k, one := range d.list {
		added := d.damping * (curvature.At(k, k) + leastShare*usual)
		if one.isLinear {
			added = d.ridge
		}
		curvature.SetSym(k, k, curvature.At(k, k)+added+jitter*(1+usual))
	}
	var (
		factor mat.Cholesky
		change mat.VecDense
	)
	next := slices.Clone(values)
	if factor.Factorize(curvature) && factor.SolveVecTo(&change, mat.NewVecDense(count, gradient)) == nil {
		for k, one := range d.list {
			next[k] -= one.unit * change.AtVec(k)
		}
	}
	if d.project(next); !d.inOrder(next) {
		return values
	}
	return next
}

// chooseRidge solves for the linear parameters, with the ridge that does best on the held-out rows.
func (d *descent) chooseRidge(ctx context.Context, fit, held []int32) {
	q, start := d.linearize(ctx, d.values, fit, false), d.values
	least, chosen := math.Inf(1), 0.0
	for d.ridge = 1; d.ridge > 1e-9 && ctx.Err() == nil; d.ridge /= 10 {
		values := d.solve(q, start)
		if loss := d.evaluate(d.build(values), held, nil, nil).loss(); loss < least {
			least, chosen, d.values = loss, d.ridge, values
		}
	}
	d.ridge = chosen
}

// differentiate fills the Jacobian: exactly where the answer is linear in a parameter, else by a forward difference.
func (d *descent) differentiate(ctx context.Context, values []float64, rows []int32, whole bool) evaluation {
	const step = 1e-6
	size := len(rows) * d.width()
	for k := range d.jacobian {
		d.jacobian[k] = slices.Grow(d.jacobian[k][:0], size)[:size]
	}
	shares := make([]float64, len(d.data.base.Outputs[d.output].Terms))
	now := d.evaluate(d.build(values), rows, nil, func(i int, run *engine.Run) {
		clear(shares)
		for _, a := range run.Activations(d.output) {
			shares[a.Term] += a.Strength
		}
		if sum := floats.Sum(shares); sum > 0 && d.data.base.Outputs[d.output].Method == rules.WeightedAverage {
			floats.Scale(1/sum, shares)
		}
		for k := range d.list {
			if one := &d.list[k]; one.isLinear {
				if d.jacobian[k][i] = shares[one.term] * one.unit / d.spread; one.input >= 0 {
					d.jacobian[k][i] *= run.Input(one.input) - d.means[one.input]
				}
			}
		}
	})
	parallel.For(d.threads, len(d.list), 1, func(_, k, _ int) {
		if !whole || d.list[k].isLinear || ctx.Err() != nil {
			return
		}
		moved := slices.Clone(values)
		moved[k] += step * d.list[k].unit
		row := d.evaluate(d.build(moved), rows, d.jacobian[k], nil).residuals
		for i := range row {
			// Where the answer jumps, it has no slope to follow.
			if row[i] = (row[i] - now.residuals[i]) / step; !(row[i]*row[i] < 1e6) {
				row[i] = 0
			}
		}
	})
	return now
}
