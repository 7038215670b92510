package tree

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
)

// Sample is a table to learn from.
type Sample struct {
	Inputs features.Schema
	Data   *features.Data
	// The target is either Classes, numbered below Labels, or Numbers.
	Classes []int32
	Labels  int
	Numbers []float64
	Weights []float32 // nil if all are 1
}

// describer sums up the rows of nodes. The first node that it sees must be the root.
type describer struct {
	numbers        []float64
	weights        []float32
	started        bool
	centre, spread float64 // the target's mean and variance
}

func (d *describer) describeNumber(node *Node, members []member) {
	var size, sum, squares float64
	for _, m := range members {
		weight := float64(m.degree) * weightOf(d.weights, m.row)
		size, sum = size+weight, sum+weight*d.numbers[m.row]
	}
	mean := sum / max(size, math.SmallestNonzeroFloat64)
	for _, m := range members {
		miss := d.numbers[m.row] - mean
		squares += float64(m.degree) * weightOf(d.weights, m.row) * miss * miss
	}
	if !d.started {
		d.started, d.centre, d.spread = true, mean, squares/size
	}
	node.Support, node.Outcome, node.Confidence = size, []float64{d.round(mean)}, 1
	if squares > 0 {
		node.Confidence = roundTo(max(0, 1-squares/size/d.spread), 1e-4)
	}
}

func (d *describer) round(number float64) float64 { return roundTo(number, math.Sqrt(d.spread)/1000) }
