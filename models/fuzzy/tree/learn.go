package tree

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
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
	// mostInEveryLeaf bounds the rows of a tree with the widest borders, which is small and holds each in every leaf.
	mostInEveryLeaf = 200_000
)

// Learn grows a tree whose softness and size do best on rows that were held out.
func Learn(ctx context.Context, sample *Sample, settings Settings) (*Learned, error) {
	data, err := newBinned(ctx, sample, settings.Threads)
	if err != nil {
		return nil, err
	}
	g := &grower{binned: data, Settings: settings, target: newTarget(sample, settings.Split), threads: settings.Threads}
	rows := make([]int32, sample.Data.Rows)
	for row := range rows {
		rows[row] = int32(row)
	}
	// Nearly crisp, soft, and across the whole measure. Many rows can place more borders, which must then be narrower.
	softnesses := []float64{0.02, 0.3, 0.45}
	if len(rows) > 5000 {
		softnesses[1] = 0.15
	}
	if !math.IsNaN(settings.Softness) {
		softnesses = []float64{settings.Softness}
	}
	if g.Softness = softnesses[0]; len(rows) >= fewestValidated {
		g.Softness, g.MaxRules = g.validate(ctx, slices.Clone(rows), softnesses)
	}
	if g.Softness > widestLocal && len(rows) > mostInEveryLeaf {
		rows = rows[:0]
		for row := range spread(sample.Data.Rows, mostInEveryLeaf) {
			rows = append(rows, int32(row))
		}
	}
	g.candidates = g.candidatesAt(g.Softness)
	g.start(rows)
	g.growTo(ctx, g.MaxRules)
	return &Learned{Tree: g.finish(ctx, rows), Softness: g.Softness}, ctx.Err()
}

func (g *grower) candidatesAt(softness float64) [][]border {
	candidates := make([][]border, len(g.attributes))
	for i := range candidates {
		candidates[i] = candidateBorders(&g.attributes[i], softness)
	}
	return candidates
}

// validate returns the softness and the number of leaves with the least loss, by five folds on a small sample, and by
// fewer on a large one.
func (g *grower) validate(ctx context.Context, rows []int32, softnesses []float64) (softness float64, leaves int) {
	const parts, enoughHeldOut, mostRows = 5, 800, 50_000
	rand.New(rand.NewPCG(g.Seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	rows = rows[:min(len(rows), mostRows, mostFitted/max(1, g.Labels))]
	if g.Classes != nil {
		slices.SortStableFunc(rows, func(a, b int32) int { return int(g.Classes[a] - g.Classes[b]) })
	}
	heldOut := make([][]bool, min(parts, 1+enoughHeldOut*parts/len(rows)))
	for fold := range heldOut {
		heldOut[fold] = make([]bool, g.Data.Rows)
		for i := fold; i < len(rows); i += parts {
			heldOut[fold][rows[i]] = true
		}
	}
	slices.Sort(rows)
	sizes := []int{1}
	for last := 1; last < g.MaxRules; last = sizes[len(sizes)-1] {
		sizes = append(sizes, min(g.MaxRules, max(last+1, last*3/2)))
	}
	candidates := make([][][]border, len(softnesses))
	for i, softness := range softnesses {
		candidates[i] = g.candidatesAt(softness)
	}
	losses := make([][]float64, len(softnesses)*len(heldOut))
	parallel.For(g.threads, len(losses), 1, func(_, trial, _ int) {
		fold := grower{binned: g.binned, Settings: g.Settings, target: g.target, threads: 1,
			candidates: candidates[trial/len(heldOut)], heldOut: heldOut[trial%len(heldOut)]}
		fold.Softness = softnesses[trial/len(heldOut)]
		losses[trial] = fold.lossesAt(ctx, rows, sizes)
	})
	// Each leaf has to earn a little: in log loss, or in the variance that is left.
	const toll = 0.15
	least, heldOutRows := math.Inf(1), float64(len(heldOut)*len(rows))/parts
	for s, size := range sizes {
		for i := range softnesses {
			loss := 0.0
			for _, fold := range losses[i*len(heldOut):][:len(heldOut)] {
				loss += fold[s]
			}
			if g.Classes == nil {
				loss = heldOutRows / 2 * math.Log(loss+negligible*heldOutRows)
			}
			if loss += toll * float64(size); loss < least || leaves == 0 {
				least, softness, leaves = loss, softnesses[i], size
			}
		}
	}
	// More rows than were tried bear a larger tree.
	leaves = int(float64(leaves) * math.Sqrt(float64(g.Data.Rows/len(rows))))
	return softness, min(leaves, g.MaxRules, mostLeavesAt(softness))
}

// mostLeavesAt keeps a tree with the widest borders small, since it has every row in every leaf.
func mostLeavesAt(softness float64) int {
	if softness > widestLocal {
		return 28
	}
	return MaxRules
}

// lossesAt grows one tree, and measures it on the held-out rows as it passes each size.
func (g *grower) lossesAt(ctx context.Context, rows []int32, sizes []int) []float64 {
	f := newFit(g)
	losses := make([]float64, len(sizes))
	g.start(rows)
	for i, size := range sizes {
		if size > mostLeavesAt(g.Softness) || (!g.growTo(ctx, size) && i > 0) {
			losses[i] = losses[i-1]
			continue
		}
		f.run(ctx, rows, warmSteps)
		for _, row := range rows {
			if g.heldOut[row] {
				losses[i] += f.loss(row)
			}
		}
	}
	return losses
}
