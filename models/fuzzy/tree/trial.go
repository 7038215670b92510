package tree

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
	"gonum.org/v1/gonum/floats"
)

// borders say how wide a split's border is.
type borders struct {
	// To have a wider border, a split may lose the share slack of its gain, and noise times the gain's root, which its
	// standard error grows as. One tree gains by the first. Boosting would need many trees to sharpen a step again.
	slack, noise float64
	// linear makes every border span all of its feature instead.
	linear bool
}

// kindsOfBorder suit real steps, noisy trends, and straight lines.
var kindsOfBorder = []borders{{slack: 0}, {slack: 0.3}, {linear: true}}

// trial is the best size for one kind of border, and the held-out cost of each size that was tried.
type trial struct {
	borders
	Validation
	leaves int
	costs  []float64
}

// run grows a tree for each fold, all together and on at most so many rows, for as long as their held-out loss falls
// and stays near the costs of the best trial so far. A cost is that loss plus a penalty for each leaf.
func (t *trial) run(ctx context.Context, data *dataset, o *objective, settings Settings, bestCosts []float64, most int) {
	const enoughHeldOut, leafPenalty, patience = 1000, 0.05, 2
	const maxLinear, maxLag = 28, 10 // a linear tree has every row in every leaf
	const small = 20                 // a small tree's loss is too uneven to stop on, and cheap to find
	rows := validation.Rows{Count: data.Data.Rows, Classes: data.Classes, Groups: data.Groups, Seed: settings.Seed}
	splits := rows.Splits(int(enoughHeldOut*data.rowsPerCase()), most/validation.Folds)
	if splits == nil {
		return
	}
	folds, losses, held, threads := make([]*fit, len(splits)), make([]float64, len(splits)), 0.0, settings.Threads
	settings.Threads = max(1, threads/len(splits))
	for i, split := range splits {
		folds[i], held = newFit(data, o, settings, t.borders, numeric.Sample(split.Fit, most)), held+float64(len(split.Held))
	}
	sinceBest := 0
	for size := 1; ctx.Err() == nil; size = nextSize(size, settings.MaxRules) {
		parallel.For(threads, len(folds), 1, func(_, i, _ int) {
			folds[i].growTo(ctx, size)
			losses[i] = folds[i].heldOutLoss(splits[i].Held)
		})
		cost := floats.Sum(losses)
		if !o.classifies {
			cost = held / 2 * math.Log(cost+negligible*held) // the negative log-likelihood of normal errors
		}
		cost, sinceBest = cost/data.rowsPerCase()+leafPenalty*float64(size), sinceBest+1
		if t.costs = append(t.costs, cost); cost == slices.Min(t.costs) {
			t.leaves, sinceBest = size, 0
			t.keep(o, splits, func(fold int) [][]float32 { return folds[fold].scores })
		}
		lags := bestCosts != nil && size > 4 && cost > bestCosts[min(len(t.costs), len(bestCosts))-1]+maxLag
		if size == settings.MaxRules || (sinceBest >= patience && size >= small) || lags || (t.linear && size >= maxLinear) {
			break
		}
	}
	// The best size grows about as the square root of the rows.
	t.leaves = min(settings.MaxRules, int(float64(t.leaves)*math.Sqrt(max(1, float64(rows.Count)/float64(most)))))
}
