package tree

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// The steps of fitLeaves after each round of splits, and at the end.
const warmSteps, finalSteps = 4, 16

// fit grows one tree by forward selection, as MARS does (Friedman 1991): after each round of splits it fits the values
// of all leaves together, and the next round splits on the gradients that are left.
type fit struct {
	*grower
	*objective
	limits Limits
	scores [][]float32
}

func newFit(data *dataset, o *objective, settings Settings, b borders, rows []int32) *fit {
	f := &fit{objective: o, limits: settings.Limits, scores: matrix[float32](o.outputs, data.Data.Rows)}
	f.grower = newGrower(data, growth{
		maxDepth: settings.MaxDepth, minLeaf: max(settings.Gamma/2, 0.01), alpha: settings.Alpha,
		softness: settings.Softness, borders: b, disjoint: true, featureShare: 1, regularization: 0.5, threads: settings.Threads,
	}, o.outputs)
	f.start(wholly(rows), o.constant(rows))
	f.differentiate()
	return f
}

// growTo splits until there are so many leaves, or none gains.
func (f *fit) growTo(ctx context.Context, leaves int) {
	for len(f.leaves) < leaves && ctx.Err() == nil {
		f.searchLeaves(f.isFinal)
		split := f.splitBest(leaves - len(f.leaves))
		if len(split) == 0 {
			return
		}
		parallel.For(f.threads, len(split), 1, func(_, i, _ int) {
			b := split[i]
			b.left.members, b.right.members = f.route(b.members, &b.best)
		})
		f.fitLeaves(ctx, warmSteps)
	}
}

// isFinal reports whether γ or β make a node a leaf.
func (f *fit) isFinal(b *branch) bool {
	size := b.size()
	if size < f.limits.Gamma || f.Classes == nil {
		return size < f.limits.Gamma
	}
	return slices.Max(f.classShares(b.members)) >= f.limits.Beta
}

// differentiate brings the scores, gradients and Hessians up to date with the values of the leaves.
func (f *fit) differentiate() {
	parallel.For(f.threads, f.outputs, 1, func(_, output, _ int) {
		clear(f.scores[output])
		for _, leaf := range f.leaves {
			leaf.addTo(f.scores[output], leaf.value[output])
		}
	})
	rows := f.root.rows
	parallel.For(f.threads, len(rows), 1<<13, func(_, low, high int) {
		f.objective.differentiate(f.scores, rows[low:high], f.gradients, f.hessians)
	})
}

func (m members) addTo(scores []float32, value float64) {
	for i, degree := range m.degrees[:len(m.rows)] {
		scores[m.rows[i]] += degree * float32(value)
	}
}

//go:noinline // inlined, its sums would not stay in registers
func (m members) weigh(gradients, hessians []float32) (gradient, hessian float32) {
	hessians = hessians[:len(gradients)]
	for i, degree := range m.degrees[:len(m.rows)] {
		gradient, hessian = gradient+degree*gradients[m.rows[i]], hessian+degree*hessians[m.rows[i]]
	}
	return gradient, hessian
}

// fitLeaves takes diagonal Newton steps with momentum, which restarts where it overshoots. Leaves overlap, so each
// one's own mean would lean toward its neighbours, and blur the tree a second time.
func (f *fit) fitLeaves(ctx context.Context, steps int) {
	const momentum, longestStep = 0.7, 2
	// The penalty keeps thin leaves from extremes. The steps of several classes add up, and so must be shorter.
	penalty, damping := 0.05*f.rowsPerCase(), 1.0
	if f.outputs > 1 {
		damping = 1.5
	}
	speeds, low, high := matrix[float64](len(f.leaves), f.outputs), math.Inf(-1), math.Inf(1)
	if !f.classifies {
		low, high = float64(slices.Min(f.targets[0])), float64(slices.Max(f.targets[0]))
	}
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		parallel.For(f.threads, len(f.leaves), 1, func(_, place, _ int) {
			leaf := f.leaves[place]
			for output, value := range leaf.value {
				gradient, hessian := leaf.weigh(f.gradients[output], f.hessians[output])
				newton, speed := -(float64(gradient)+penalty*value)/(float64(hessian)+penalty)/damping, &speeds[place][output]
				if f.classifies {
					newton = min(max(newton, -longestStep), longestStep)
				}
				if newton**speed <= 0 {
					*speed = 0
				}
				*speed = newton + momentum**speed
				leaf.value[output] = min(max(value+*speed, low), high)
			}
		})
		f.differentiate()
	}
}

// heldOutLoss scores rows that the tree was not grown on.
func (f *fit) heldOutLoss(rows []int32) float64 {
	var descend func(*branch, members)
	descend = func(b *branch, m members) {
		if b.left == nil {
			for output, value := range b.value {
				m.addTo(f.scores[output], value)
			}
			return
		}
		left, right := f.route(m, &b.best)
		descend(b.left, left)
		descend(b.right, right)
	}
	for _, scores := range f.scores {
		for _, row := range rows {
			scores[row] = 0
		}
	}
	descend(f.root, wholly(rows))
	return f.loss(f.scores, rows)
}

// node turns what has grown into a Tree's nodes.
func (f *fit) node(b *branch, inputs *inputList, d *describer) Node {
	node := d.describe(b.members)
	switch {
	case b.left != nil:
		node.Input, node.Split = inputs.placeOf(b.best.feature), &b.best.Split
		node.Children = []Node{f.node(b.left, inputs, d), f.node(b.right, inputs, d)}
	case f.classifies:
		node.setLogits(b.value)
	default:
		node.Outcome[0] = d.round(f.centre + f.scale*b.value[0])
	}
	return node
}

// setLogits counts from the least likely class, so that no weight is negative.
func (n *Node) setLogits(logits []float64) {
	const resolution = 0.001
	if len(logits) == 1 {
		logits = []float64{0, logits[0]}
	}
	least := slices.Min(logits)
	for class, x := range logits {
		n.Outcome[class] = numeric.RoundTo(x-least, resolution)
	}
	n.Outcome[n.class()] = max(n.Outcome[n.class()], resolution) // so that the rule still fires
	probabilities := slices.Clone(n.Outcome)
	linalg.Softmax(probabilities)
	n.Confidence = numeric.RoundTo(probabilities[n.class()], 1e-4)
}
