package tree

import (
	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// A thread takes a chunk of rows, and runs it down a tree in blocks that stay in the cache.
const chunkRows, blockRows = 8192, 1024

// eachLeaf runs all rows down the newest tree, and visits each leaf, by its place, with the memberships of a block of
// rows that starts at low.
func (b *booster) eachLeaf(visit func(chunk, leaf, low int, memberships []float32)) {
	parallel.For(b.grower.threads, len(b.ones), chunkRows, func(worker, low, high int) {
		chunk, levels, leaf := low/chunkRows, b.memberships[worker], 0
		var descend func(node *branch, level, count int)
		descend = func(node *branch, level, count int) {
			own := levels[level][:count]
			for ; node.left != nil; node = node.right {
				f := node.best.feature
				simd.Route(levels[level+1][:count], own, f.column()[low:], &node.best.degrees, len(f.bins)+1)
				descend(node.left, level+1, count)
			}
			visit(chunk, leaf, low, own)
			leaf++
		}
		for ; low < high; low, leaf = low+blockRows, 0 {
			descend(b.grower.root, 0, copy(levels[0][:blockRows], b.ones[low:high]))
		}
	})
}

// fitLeaves gives each leaf a shrunken Newton step, in which rows count by their memberships.
func (b *booster) fitLeaves() {
	const penalty, longestStep = 0.2, 4
	leaves, width := b.grower.leaves, 2*b.outputs
	sums := matrix[float32]((len(b.ones)+chunkRows-1)/chunkRows, len(leaves)*width)
	b.eachLeaf(func(chunk, leaf, low int, memberships []float32) {
		own := sums[chunk][leaf*width:]
		for output := range b.outputs {
			own[2*output] += simd.Dot(memberships, b.gradients[output][low:])
			own[2*output+1] += simd.Dot(memberships, b.hessians[output][low:])
		}
	})
	for _, chunk := range sums[1:] {
		simd.Axpy(1, chunk, sums[0])
	}
	values := matrix[float64](len(leaves), b.outputs)
	for i, leaf := range leaves {
		leaf.value = values[i]
		for output := range leaf.value {
			gradient, hessian := float64(sums[0][i*width+2*output]), float64(sums[0][i*width+2*output+1])
			step := -gradient / (hessian + penalty*b.grower.rowsPerCase())
			if b.classifies {
				step = min(max(step, -longestStep), longestStep)
			}
			leaf.value[output], leaf.hessian = b.LearningRate*step, leaf.hessian+hessian
		}
	}
}
