package tree

import (
	"math"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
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

// thinned returns the sample itself or, if it has more than about so many rows, some from all over, each weighing as
// much as those that it stands for. The commonest classes are thinned first, so that a rare one keeps all its rows.
func (s *Sample) thinned(most int) *Sample {
	if s.Data.Rows <= most {
		return s
	}
	classes := s.Classes
	if classes == nil {
		classes = make([]int32, s.Data.Rows)
	}
	starts, order := features.GroupBy(classes, max(1, s.Labels))
	counts := make([]int, len(starts)-1)
	for class := range counts {
		counts[class] = int(starts[class+1] - starts[class])
	}
	quota := sort.Search(most, func(quota int) bool {
		kept := 0
		for _, count := range counts {
			kept += min(count, quota)
		}
		return kept >= most
	})
	var rows []int32
	for class, count := range counts {
		for place := range numeric.Spread(count, quota) {
			rows = append(rows, order[int(starts[class])+place])
		}
	}
	slices.Sort(rows)
	thin := &Sample{
		Inputs: s.Inputs, Data: s.Data.Select(rows), Labels: s.Labels, Weights: make([]float32, len(rows)),
		Classes: features.Gather(s.Classes, rows, 0), Numbers: features.Gather(s.Numbers, rows, 0),
	}
	for i, row := range rows {
		thin.Weights[i] = float32(numeric.WeightOf(s.Weights, row) * max(1, float64(counts[classes[row]])/float64(quota)))
	}
	return thin
}

// describer sums up the rows of nodes. The first node that it sees must be the root.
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
