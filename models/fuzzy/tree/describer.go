package tree

import (
	"math"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// describer sums up the rows of the nodes of a tree of numbers. The first node that it sees must be the root.
type describer struct {
	numbers []float64
	weights []float32
	started bool
	spread  float64 // the target's variance
}

func (d *describer) describeNumber(node *Node, groups ...*members) {
	var size, sum, squares float64
	for row, degree := range each(groups) {
		weight := degree * numeric.WeightOf(d.weights, row)
		size, sum = size+weight, sum+weight*d.numbers[row]
	}
	mean := sum / max(size, math.SmallestNonzeroFloat64)
	for row, degree := range each(groups) {
		miss := d.numbers[row] - mean
		squares += degree * numeric.WeightOf(d.weights, row) * miss * miss
	}
	if !d.started {
		d.started, d.spread = true, squares/size
	}
	node.Support, node.Outcome, node.Confidence = size, []float64{d.round(mean)}, 1
	if squares > 0 {
		node.Confidence = numeric.RoundTo(max(0, 1-squares/size/d.spread), 1e-4)
	}
}

func (d *describer) round(number float64) float64 {
	return numeric.RoundTo(number, math.Sqrt(d.spread)/1000)
}
