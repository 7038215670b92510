package tree

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
)

// MaxTrees bounds an ensemble.
const MaxTrees = 10_000

// Boosting says how to grow an ensemble. MaxRules bounds the leaves of each tree.
type Boosting struct {
	Settings
	// Trees is their number, or 0 to stop where held-out rows do best.
	Trees        int
	LearningRate float64
	// Progress is told how many trees there are, and how many there will be, or 0.
	Progress func(done, total int)
}

// Boost grows an ensemble. The caller gives it its Output.
func Boost(ctx context.Context, sample *Sample, settings Boosting) (*Ensemble, Validation, error) {
	data, err := newDataset(ctx, sample, maxBins/8, settings.Threads)
	if err != nil {
		return nil, Validation{}, err
	}
	o, all := newObjective(sample), numeric.Upto(sample.Data.Rows)
	splits, continues := settings.holdOut(sample)
	// There is a booster for each fold, and last the final one, unless that continues the first.
	var boosters []*booster
	for _, split := range splits {
		boosters = append(boosters, newBooster(data, o, settings, split.Fit))
	}
	final, trees := 0, settings.Trees
	if !continues {
		final, boosters = len(boosters), append(boosters, newBooster(data, o, settings, all))
	}
	var seen Validation
	if trees == 0 {
		trees = bestTrees(ctx, boosters, splits, &seen)
		trees += trees / 8 // all the rows support a few more
	} else if splits != nil {
		addTrees(ctx, boosters, trees-trees/5*oneIf(continues), settings)
		seen.keep(o, splits, func(fold int) [][]float32 { return boosters[fold].scores })
	}
	b := boosters[final]
	b.rows = all
	addTrees(ctx, []*booster{b}, trees, settings)
	if !continues && ctx.Err() == nil {
		b.ensemble.truncate(trees)
	}
	b.ensemble.Inputs, b.ensemble.schema = b.inputs.inputs, sample.Inputs
	return b.ensemble, seen, ctx.Err()
}

// holdOut makes the folds that choose the number of trees, or that give a number its prediction intervals. Where so
// small a share of the rows is held out that the final ensemble need not be grown anew, it continues the first fold's.
func (s *Boosting) holdOut(sample *Sample) (splits []validation.Split, continues bool) {
	enough, most, manyRows := 1500, 20_000, 100_000
	if s.Trees > 0 && sample.Classes != nil {
		return nil, false
	} else if s.Trees > 0 {
		enough, most, manyRows = 600, 1000, 10_000
	}
	rows := validation.Rows{Count: sample.Data.Rows, Classes: sample.Classes, Groups: sample.Groups, Seed: s.Seed}
	splits = rows.Splits(int(float64(enough)*sample.rowsPerCase()), most)
	return splits, splits != nil && rows.Count >= manyRows
}

// addTrees brings some boosters up to so many trees, side by side.
func addTrees(ctx context.Context, boosters []*booster, trees int, settings Boosting) {
	const stride = 20
	for done := boosters[0].ensemble.Trees(); done < trees && ctx.Err() == nil; {
		settings.Progress(done, settings.Trees)
		done = min(done+stride, trees)
		parallel.For(settings.Threads, len(boosters), 1, func(_, i, _ int) {
			b := boosters[i]
			for b.grower.threads = max(1, settings.Threads/len(boosters)); b.ensemble.Trees() < done && ctx.Err() == nil; {
				b.addTree()
			}
		})
	}
}

// bestTrees adds trees for as long as the folds' held-out loss falls, and returns the best number.
func bestTrees(ctx context.Context, boosters []*booster, splits []validation.Split, seen *Validation) (best int) {
	const stride, maxTrees, minGain = 5, 450, 0.0004 // the gain is a share of the first loss
	if splits == nil {
		return stride
	}
	o, settings, weight := boosters[0].objective, boosters[0].Boosting, 0.0
	for _, split := range splits {
		for _, row := range split.Held {
			weight += numeric.WeightOf(o.weights, row)
		}
	}
	least, first, patience := math.Inf(1), 0.0, stride+max(15, int(1.5/settings.LearningRate))
	for trees := stride; trees <= min(maxTrees, best+best/8+patience) && ctx.Err() == nil; trees += stride {
		addTrees(ctx, boosters, trees, settings)
		loss := 0.0
		for fold, split := range splits {
			loss += o.loss(boosters[fold].scores, split.Held) / weight
		}
		if loss < least-minGain*first {
			best, least, first = trees, loss, max(first, loss)
			seen.keep(o, splits, func(fold int) [][]float32 { return boosters[fold].scores })
		}
		if !o.classifies {
			loss = o.scale * math.Sqrt(loss)
		}
		seen.Losses = append(seen.Losses, loss)
	}
	return best
}
