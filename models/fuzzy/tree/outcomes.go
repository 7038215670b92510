package tree

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// The steps of a fit from nothing, and of one that follows a fit of a slightly smaller tree.
const coldSteps, warmSteps = 20, 4

// fit chooses the outcomes of all leaves together. Leaves overlap, so each one's own mean would lean toward its
// neighbours, and blur the tree a second time. A row's prediction is the mean of its leaves' outcomes: a standardized
// number, the log-odds of the second of two classes, or the evidence for each of more.
type fit struct {
	*grower
	width int // of an outcome
	// table has a line for each row. It holds in turn the sum of the row's outcomes, and the slopes of its loss.
	table       []float32
	line        []float32
	predictions []float64 // width for each row
	scales      []float32 // for each row, 1 over the sum of its memberships, which α keeps just below 1
}

// outcome is what a leaf concludes.
type outcome struct {
	own    []float64 // from its own rows alone
	fitted []float64
}

func newFit(g *grower) *fit {
	f := &fit{grower: g, width: numeric.Heads(g.Labels)}
	rows := g.Data.Rows
	f.line, f.scales = make([]float32, simd.Padded(2*f.width)), make([]float32, rows)
	f.table, f.predictions = make([]float32, rows*len(f.line)), make([]float64, rows*f.width)
	return f
}

func (f *fit) lineOf(row int32) []float32 { return f.table[int(row)*len(f.line):][:len(f.line)] }

// run fits the grower's present leaves, by steps that each leaf's own curvature scales, with momentum.
func (f *fit) run(ctx context.Context, steps int) {
	for _, leaf := range f.leaves {
		if leaf.fitted == nil {
			f.begin(leaf)
		}
	}
	// Thin leaves are kept from extremes: evidence is pulled toward 0, and a number toward the leaf's own mean.
	restraint := 0.05
	if f.Labels == 2 {
		restraint /= 2
	}
	speeds := make([]float64, len(f.leaves)*f.width)
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		f.predict(shaping)
		f.findSlopes()
		momentum := min(0.8, float64(step)/float64(step+3))
		for place, leaf := range f.leaves {
			clear(f.line)
			simd.GatherSum(f.line, f.table, leaf.members[shaping].rows, leaf.members[shaping].degrees)
			for i, x := range leaf.fitted {
				anchor, low, high := 0.0, math.Inf(-1), math.Inf(1)
				if f.Classes == nil {
					anchor, low, high = leaf.own[i], f.target.low, f.target.high
				}
				gradient, curvature := float64(f.line[i])+restraint*(anchor-x), float64(f.line[f.width+i])+restraint
				speed := &speeds[place*f.width+i]
				*speed = *speed*momentum + gradient/curvature
				leaf.fitted[i] = min(high, max(low, x+*speed))
			}
		}
	}
}

// begin gives a new leaf the outcome of its own rows, moved as far as the last fit moved its nearest ancestor's.
func (f *fit) begin(leaf *branch) {
	leaf.own = f.ownOutcome(&leaf.members[shaping])
	leaf.fitted = append(leaf.fitted, leaf.own...)
	for b := leaf.parent; b != nil; b = b.parent {
		if b.fitted != nil {
			for i := range leaf.fitted {
				leaf.fitted[i] += b.fitted[i] - b.own[i]
			}
			return
		}
	}
}

func (f *fit) ownOutcome(m *members) []float64 {
	sums, size := make([]float64, max(1, f.Labels)), negligible
	for i, row := range m.rows {
		weight := numeric.WeightOf(f.target.weights, row) * float64(m.degrees[i])
		if size += weight; f.Classes != nil {
			sums[f.Classes[row]] += weight
		} else {
			sums[0] += weight * f.target.numbers[row]
		}
	}
	switch f.Labels {
	case 0:
		return []float64{sums[0] / size}
	case 2:
		return []float64{math.Log((sums[1] + 0.5) / (sums[0] + 0.5))}
	}
	mean := 0.0
	for class, sum := range sums {
		sums[class] = math.Log(sum + 1/float64(f.Labels))
		mean += sums[class] / float64(f.Labels)
	}
	for class := range sums {
		sums[class] -= mean
	}
	return sums
}
