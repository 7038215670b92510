package fm

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
)

// stronger is how much wider the prior of strong interactions starts than that of weak ones.
const stronger = 60

// chooseStart tries weak pairs and strong ones on held-out rows. Among classes with many features a chain takes
// too long to get from one to the other, and both are common: words mostly add up, while clicks hang on pairs.
func (t *training) chooseStart(ctx context.Context) error {
	last := t.scaling.Columns[len(t.Inputs)-1]
	if t.normal != nil || t.Shape.Size() == 0 || int(last.Offset)+last.Size < manyFeatures { // bands do not count
		return nil
	}
	strong := t.Config
	strong.Variances.InitialFactor *= stronger
	weakLoss, err := t.pilotLoss(ctx, t.Config)
	if err != nil {
		return err
	}
	strongLoss, err := t.pilotLoss(ctx, strong)
	if strongLoss < weakLoss {
		t.Config = strong
	}
	return err
}

// runPilot runs a short chain without some rows, and returns its means over those.
func (t *training) runPilot(ctx context.Context, config gibbs.Config, weights []float32, held []int32, sweeps int) (*monitor, error) {
	burnIn := (sweeps + 2) / 4
	chain, monitor := gibbs.New(config, weights), t.newMonitor(held)
	for sweep := range sweeps {
		if err := chain.Sweep(ctx, t.mode(sweep, burnIn)); err != nil {
			return nil, err
		}
		if t.Progress("trying pairs", sweep+1, sweeps); sweep >= burnIn {
			monitor.observe(chain.Heads, true)
		}
	}
	return monitor, nil
}

// pilotLoss is the held-out log loss of a short chain.
func (t *training) pilotLoss(ctx context.Context, config gibbs.Config) (loss float64, err error) {
	const sweeps = 10
	weights, held := t.holdOut(2000)
	monitor, err := t.runPilot(ctx, config, weights, held, sweeps)
	if err != nil {
		return 0, err
	}
	for i, likelihood := range monitor.likelihoods {
		loss -= monitor.weights[i] * math.Log(likelihood)
	}
	return loss, nil
}

// holdOut picks a fifth of the rows, or about so many, and returns weights that leave them out.
func (t *training) holdOut(most int) (weights []float32, held []int32) {
	splits := t.Validation().Splits(1, most)
	if splits == nil {
		return t.rowWeights(), nil
	}
	return splits[0].Weights(t.rowWeights()), splits[0].Held
}
