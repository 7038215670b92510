// Package sgd fits a factorization machine by stochastic gradient descent (Rendle 2010).
package sgd

import (
	"context"
	"math/rand/v2"

	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/fm/internal/rng"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Descent minimises the rows' loss plus half of Regularization times the squares of all weights and factors.
type Descent struct {
	// Heads are changed in place.
	Heads      []*params.Head
	Likelihood likelihood.Likelihood
	Rows       int
	// Row fills dst with a training row.
	Row func(row int, dst *linalg.Vector)
	// Weights are those of the rows, or nil. Counts has the number of rows with each feature.
	Weights              []float32
	Counts               []int32
	Rate, Regularization float32
	// ClipSteps shortens a step that would overshoot its own row, so that the descent cannot diverge.
	ClipSteps bool

	sums               []*params.Sum
	gradients, scratch []float32
}

// Pass takes a step for each row, in random order.
func (d *Descent) Pass(ctx context.Context, seed rng.Seed) error {
	var row linalg.Vector
	stream := seed.Stream()
	for i, number := range rand.New(&stream).Perm(d.Rows) {
		if i%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if weight := float32(numeric.WeightOf(d.Weights, int32(number))); weight > 0 {
			d.Row(number, &row)
			d.step(number, &row, weight)
		}
	}
	return nil
}

// step moves every parameter of one row against its gradient.
func (d *Descent) step(number int, row *linalg.Vector, weight float32) {
	for _, t := range d.Heads[len(d.sums):] {
		d.sums, d.gradients = append(d.sums, params.NewSum(t.Shape)), append(d.gradients, 0)
		d.scratch = make([]float32, t.Width())
	}
	for head, t := range d.Heads {
		d.sums[head].Reset(t.Bias)
		d.sums[head].AddRow(t, *row)
		d.gradients[head] = d.sums[head].Score
	}
	d.Likelihood.Gradient(number, d.gradients)
	for head, t := range d.Heads {
		sum, rate := d.sums[head], d.Rate*weight
		if d.ClipSteps {
			rate /= max(1, rate*(1+simd.Dot(row.Values, row.Values)*(1+simd.Dot(sum.Gradient, sum.Gradient))))
		}
		t.Bias -= rate * d.gradients[head]
		for i, index := range row.Indices {
			vector, step := t.Vector(index), rate*d.gradients[head]*row.Values[i]
			decay := min(1, d.Rate*d.Regularization/float32(d.Counts[index]))
			sum.GradientWithout(d.scratch, row.Values[i], vector)
			simd.Axpy(-decay, vector, vector)
			simd.Axpy(-step, d.scratch, vector)
			t.Linear[index] -= step + decay*t.Linear[index]
		}
	}
}
