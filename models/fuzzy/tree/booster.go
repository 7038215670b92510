package tree

import (
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// booster adds trees to an ensemble by stochastic gradient boosting (Friedman 2002).
//
// A tree is grown crisply on a sample, so that each row is in one leaf and a child's histogram is its parent's less
// its sibling's. Its soft borders then apply to all rows, both to fit its leaves and to add it to the scores.
type booster struct {
	*objective
	Boosting
	grower   *grower
	ensemble *Ensemble
	inputs   *inputList
	random   *rand.Rand
	rows     []int32 // to learn from
	// For each output and row. Those of rows that are held out have a score, but no gradient or Hessian.
	scores, gradients, hessians [][]float32

	sampled, spare []int32
	ones           []float32
	memberships    [][][]float32 // for each thread and level of the tree, of a block of rows
}

func newBooster(data *dataset, o *objective, settings Boosting, rows []int32) *booster {
	padded := simd.Padded(data.Data.Rows)
	b := &booster{
		objective: o, Boosting: settings, rows: rows, inputs: newInputList(data.Inputs), ensemble: &Ensemble{},
		random: rand.New(rand.NewPCG(settings.Seed, uint64(len(rows)))), scores: matrix[float32](o.outputs, padded),
		sampled: make([]int32, padded+1), spare: make([]int32, padded+1), ones: slices.Repeat([]float32{1}, padded),
	}
	sketch := min(1+o.outputs/10, 3)
	b.grower = newGrower(data, growth{
		maxDepth: settings.MaxDepth, minLeaf: max(settings.Gamma/2, 0.01), softness: settings.Softness, borders: borders{noise: 0.7},
		regularization: 0.5, featureShare: 0.6, threads: settings.Threads,
	}, sketch)
	b.grower.pairs = matrix[pair](len(b.grower.gradients), padded)
	if b.gradients, b.hessians = b.grower.gradients, b.grower.hessians; o.outputs > 1 {
		b.gradients, b.hessians = matrix[float32](o.outputs, padded), matrix[float32](o.outputs, padded)
	}
	for range min(settings.Threads, 1+padded/chunkRows) {
		// Rows exactly 4 KiB apart would stall each other's loads and stores.
		b.memberships = append(b.memberships, matrix[float32](settings.MaxDepth+1, blockRows+5*simd.Block))
	}
	for output, score := range o.constant(rows) {
		b.ensemble.Bias = append(b.ensemble.Bias, o.centre+o.scale*score)
		simd.Axpy(float32(score), b.ones, b.scores[output])
	}
	return b
}

// addTree grows one tree on a sample of the rows.
func (b *booster) addTree() {
	g := b.grower
	parallel.For(g.threads, len(b.rows), chunkRows, func(_, low, high int) {
		b.differentiate(b.scores, b.rows[low:high], b.gradients, b.hessians)
	})
	if b.outputs > 1 {
		b.sketch()
	}
	rows := b.sample()
	g.scaleGradients(rows)
	g.seed = b.random.Uint64()
	g.start(members{rows, b.ones[:len(rows)]}, nil)
	g.root.histogram = g.histogramOf(g.root.members)
	for b.search(g.root); len(g.leaves) < b.MaxRules; {
		split := g.splitBest(b.MaxRules - len(g.leaves))
		if len(split) == 0 {
			break
		}
		parallel.For(g.threads, len(split), 1, func(_, i, _ int) { b.divide(split[i]) })
	}
	for _, leaf := range g.leaves {
		g.release(leaf.histogram)
	}
	b.fitLeaves()
	b.eachLeaf(func(_, leaf, low int, memberships []float32) {
		for output, value := range g.leaves[leaf].value {
			simd.Axpy(float32(value), memberships, b.scores[output][low:])
		}
	})
	b.ensemble.add(g.root, b.inputs, b.scale)
}

// sketch projects the gradients of many classes on a few random directions, which are enough to choose splits by
// (Iosipoi and Vakhrushev 2022).
func (b *booster) sketch() {
	for i, gradients := range b.grower.gradients {
		clear(gradients)
		clear(b.grower.hessians[i])
		for output := range b.outputs {
			weight := float32(b.random.NormFloat64())
			simd.Axpy(weight, b.gradients[output], gradients)
			simd.Axpy(weight*weight, b.hessians[output], b.grower.hessians[i])
		}
	}
}

// sample draws the rows that choose a tree's splits.
func (b *booster) sample() []int32 {
	const share, enough, bits = 0.6, 100_000, 8
	limit := uint64(min(share, enough/float64(len(b.rows)))*(1<<bits)) + 1
	count, random := 0, uint64(0)
	for i, row := range b.rows {
		if i%(64/bits) == 0 {
			random = b.random.Uint64()
		}
		b.sampled[count] = row
		count, random = count+oneIf(random%(1<<bits) < limit), random>>bits
	}
	return b.sampled[:max(1, count)]
}

func (b *booster) search(leaf *branch) {
	if leaf.depth < b.MaxDepth && float64(len(leaf.rows)) >= b.Gamma {
		leaf.best = b.grower.bestSplit(leaf, leaf.histogram, float64(len(leaf.rows)))
	}
}

// divide completes a node's split and, unless the tree is full, gives its children their rows and their best splits.
func (b *booster) divide(node *branch) {
	g := b.grower
	g.complete(node, node.histogram, float64(len(node.rows)))
	if len(g.leaves) == b.MaxRules || node.depth+1 == b.MaxDepth {
		g.release(node.histogram)
		return
	}
	// The rows are a stretch of b.sampled, and the same stretch of b.spare is free.
	lefts := partition(node.rows, b.spare[len(b.sampled)-cap(node.rows):], node.best.feature.column(), &node.best.goesLeft)
	node.left.members = members{node.rows[:lefts], b.ones[:lefts]}
	node.right.members = members{node.rows[lefts:], b.ones[lefts:len(node.rows)]}
	smaller, larger := node.left, node.right
	if 2*lefts > len(node.rows) {
		smaller, larger = larger, smaller
	}
	smaller.histogram, larger.histogram = g.histogramOf(smaller.members), node.histogram
	larger.histogram.subtract(smaller.histogram)
	b.search(smaller)
	b.search(larger)
}

// partition moves the rows that go left to the front, keeping the order on both sides, and counts them.
func partition(rows, spare []int32, column []uint8, goesLeft *[256]uint8) (lefts int) {
	for i, row := range rows {
		rows[lefts], spare[i-lefts] = row, row
		lefts += int(goesLeft[column[row]])
	}
	copy(rows[lefts:], spare)
	return lefts
}
