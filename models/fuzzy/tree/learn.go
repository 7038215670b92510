package tree

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Settings say how to grow a tree on a table.
type Settings struct {
	Limits
	Terms    int // of each numeric input, for ID3
	MaxRules int
	// Softness is the greatest share of a node's rows that a border takes in on each side: 0 is crisp.
	Softness float64
	Seed     uint64
	Threads  int
}

// MaxSoftness lets a border take in all of a node's rows.
const MaxSoftness = 0.5

const (
	// minValidated is the least number of rows from which some can be spared for choosing a tree's size.
	minValidated = 40
	// More rows than these would hardly change a tree of a few hundred rules, or the choice of its size.
	maxGrown, maxValidated = 1 << 18, 50_000
	// maxScores bounds rows × classes.
	maxScores = 1 << 23
)

// Learn grows a tree of the size that does best on held-out rows. The caller gives it its Output.
func Learn(ctx context.Context, sample *Sample, settings Settings) (Tree, Validation, error) {
	classes := max(1, sample.Labels)
	sample = sample.thinned(min(max(maxGrown, 1000*settings.MaxRules), maxScores/classes))
	data, err := newDataset(ctx, sample, maxBins/2, settings.Threads)
	if err != nil {
		return Tree{}, Validation{}, err
	}
	const margin = 2 // within it the softer borders win, as they make fewer confident errors
	o := newObjective(sample)
	best := trial{borders: kindsOfBorder[0], leaves: settings.MaxRules}
	for i, borders := range kindsOfBorder {
		if sample.Data.Rows < minValidated || (i > 0 && best.costs == nil) || (borders.linear && settings.Softness < MaxSoftness) {
			break
		}
		t := trial{borders: borders, leaves: settings.MaxRules}
		t.run(ctx, data, o, settings, best.costs, min(maxValidated, maxScores/8/classes))
		if i == 0 || ctx.Err() == nil && slices.Min(t.costs) < slices.Min(best.costs)+margin {
			best = t
		}
	}
	f := newFit(data, o, settings, best.borders, numeric.Upto(sample.Data.Rows))
	for size := 1; size < best.leaves; {
		size = nextSize(size, best.leaves)
		f.growTo(ctx, size)
	}
	f.fitLeaves(ctx, finalSteps)
	if sample.rows != nil {
		best.Rows = features.Gather(sample.rows, best.Rows, 0)
	}
	inputs := newInputList(sample.Inputs)
	root := f.node(f.root, inputs, &describer{Sample: sample})
	return Tree{Inputs: inputs.inputs, And: rules.Product, Root: root, schema: sample.Inputs}, best.Validation, ctx.Err()
}

func nextSize(size, most int) int { return min(most, max(size+1, size*3/2)) }
