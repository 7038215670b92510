package fm

import (
	"context"
	"fmt"

	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/fm/internal/sgd"
	"github.com/fmsql/fmsql/models/internal/validation"
)

// leastRegularization keeps every system solvable.
const leastRegularization = 1e-3

// pointFit is a solver that looks for one best machine. It calls passed after each pass over the rows.
type pointFit func(weights []float32, regularization float32, passed func([]*params.Head)) error

// alternate is alternating least squares: the sampler, without its noise.
func (t *training) alternate(ctx context.Context) ([]*params.Head, error) {
	passes := t.Int("iterations", 20)
	return t.fitPoint(passes, func(weights []float32, regularization float32, passed func([]*params.Head)) error {
		chain := gibbs.New(t.Config, weights)
		mode := gibbs.Mode{Regularization: max(regularization, leastRegularization)}
		for range passes {
			if err := chain.Sweep(ctx, mode); err != nil {
				return err
			}
			passed(chain.Heads)
		}
		return nil
	})
}

// descend is stochastic gradient descent.
func (t *training) descend(ctx context.Context) ([]*params.Head, error) {
	passes := t.Int("iterations", min(max(20, 4_000_000/(1+t.Matrix.Entries())), 200))
	descent := sgd.Descent{
		Likelihood: t.Likelihood, Rows: t.Matrix.Rows, Row: t.row, Counts: t.Matrix.Counts(),
		ClipSteps: !t.isGiven("learning_rate"),
		Rate:      float32(t.Float("learning_rate", rounded(0.04/max(2, t.Matrix.MeanSquaredNorm())))),
	}
	monitor := t.newMonitor(nil)
	return t.fitPoint(passes, func(weights []float32, regularization float32, passed func([]*params.Head)) error {
		descent.Weights, descent.Regularization, descent.Heads = weights, regularization, nil
		for head, bias := range t.Likelihood.InitialBiases() {
			start := params.Random(descent.Counts, t.Shape, t.Deviation, t.Config.Seed.At(-1-head))
			start.Bias, descent.Heads = bias, append(descent.Heads, start)
		}
		const divergence = 4
		worst := divergence * monitor.observe(descent.Heads, false)
		for pass := range passes {
			if err := descent.Pass(ctx, t.Config.Seed.At(pass)); err != nil {
				return err
			}
			if !descent.ClipSteps && !(monitor.observe(descent.Heads, false) <= worst) {
				return fmt.Errorf(`training diverged in pass %d; lower "learning_rate" from %g, or leave it out`,
					pass+1, descent.Rate)
			}
			passed(descent.Heads)
		}
		return nil
	})
}

func (t *training) fitPoint(passes int, fit pointFit) (heads []*params.Head, err error) {
	regularization := t.Given("regularization").Float()
	if !t.isGiven("regularization") {
		if regularization, err = t.chooseRegularization(passes, fit); err != nil {
			return nil, err
		}
	}
	monitor := t.newMonitor(nil)
	err = fit(t.weights, float32(t.Float("regularization", regularization)), func(current []*params.Head) {
		heads = current
		t.record(monitor.observe(heads, false))
		t.Progress(trainingStage, len(t.Curve), passes)
	})
	return heads, err
}

// chooseRegularization is a line search on held-out rows.
func (t *training) chooseRegularization(passes int, fit pointFit) (float64, error) {
	const first = 16
	weights, held := t.holdOut(20_000)
	loss := func(regularization float64) (float64, error) {
		var heads []*params.Head
		pass := 0
		err := fit(weights, float32(regularization), func(current []*params.Head) {
			heads, pass = current, pass+1
			t.Progress("choosing the regularization", pass, passes)
		})
		if err != nil {
			return 0, err
		}
		return t.newMonitor(held).observe(heads, false), nil
	}
	least, err := loss(first)
	if err != nil {
		return 0, err
	}
	// The loss is flat wherever the regularization holds the factors at zero.
	best, err := validation.LineSearch{Factor: 0.5, Steps: 8, Gain: -0.01}.From(first, least, loss)
	return rounded(best), err
}
