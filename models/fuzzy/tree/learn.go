package tree

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Settings say how to grow a tree on a table.
type Settings struct {
	Limits
	Terms    int // the most that a measure may have
	MaxRules int
	// Softness is the share of a measure's values that a border takes in on each side: 0 is crisp. NaN has it chosen.
	Softness float64
	Seed     uint64
	Threads  int
}

// Learned is a tree's inputs and nodes, for the caller to give an output.
type Learned struct {
	Tree
	Softness float64
}

const (
	// fewestValidated is the least number of rows that can be spared for choosing a tree's size.
	fewestValidated = 40
	// More rows than these would hardly change a tree of a few hundred rules, or the choice of its size.
	mostGrown, mostValidated = 1 << 18, 50_000
	// mostFitted bounds rows × classes.
	mostFitted = 1 << 23
)

// Learn grows a tree whose softness and size do best on rows that were held out.
func Learn(ctx context.Context, sample *Sample, settings Settings) (*Learned, error) {
	// Nearly crisp, soft, and across the whole measure. Many rows can place more borders, which must then be narrower.
	softnesses := []float64{0.02, 0.3, 0.48}
	if sample.Data.Rows > 5000 {
		softnesses[1] = 0.15
	}
	if !math.IsNaN(settings.Softness) {
		softnesses = []float64{settings.Softness}
	}
	classes := max(1, sample.Labels)
	sample = sample.thinned(min(max(mostGrown, 1000*settings.MaxRules), mostFitted/classes))
	g, err := newGrower(ctx, sample, settings)
	if err != nil {
		return nil, err
	}
	softness, leaves := softnesses[0], settings.MaxRules
	if sample.Data.Rows >= fewestValidated {
		judge := g
		if fewer := sample.thinned(min(mostValidated, mostFitted/8/classes)); fewer != sample {
			if judge, err = newGrower(ctx, fewer, settings); err != nil {
				return nil, err
			}
		}
		softness, leaves = judge.validate(ctx, softnesses)
		// More rows than were tried bear a larger tree.
		leaves = int(float64(leaves) * math.Sqrt(float64(g.Data.Rows)/float64(judge.Data.Rows)))
		leaves = min(leaves, settings.MaxRules, mostLeavesAt(softness))
	}
	g.start(g.candidatesAt(softness), [parts][]int32{shaping: numeric.Upto(sample.Data.Rows)})
	g.growTo(ctx, leaves)
	return &Learned{Tree: g.finish(ctx), Softness: softness}, ctx.Err()
}

func newGrower(ctx context.Context, sample *Sample, settings Settings) (*grower, error) {
	data, err := newBinned(ctx, sample, settings.Threads)
	return &grower{binned: data, Settings: settings, target: newTarget(sample, settings.Split)}, err
}

func (g *grower) candidatesAt(softness float64) [][]border {
	candidates := make([][]border, len(g.attributes))
	for i := range candidates {
		candidates[i] = candidateBorders(&g.attributes[i], softness)
	}
	return candidates
}
