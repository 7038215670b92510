package tree

import (
	"context"
	"math"
	"slices"
)

const (
	// mostFitted bounds rows × classes in a fit.
	mostFitted = 1 << 20
	// The steps of a fit from nothing, and of one that follows a fit of a slightly smaller tree.
	coldSteps, warmSteps = 20, 4
)

// fit chooses the outcomes of all leaves together. Leaves overlap, so each one's own mean would lean toward its
// neighbours, and blur the tree a second time. A row's prediction is the mean of its leaves' outcomes: a standardized
// number, the log-odds of the second of two classes, or the evidence for each of more.
type fit struct {
	*grower
	width    int
	outcomes []float64 // width for each leaf
	// corrections holds how far the last run moved each leaf from its own rows' outcome. Its children start from that.
	corrections map[*branch][]float64
	// Row i has the shares[starts[i]:starts[i+1]] in leaves, which add up to 1.
	starts    []int32
	shares    []share
	reached   []float32
	predicted []float64
}

type share struct {
	offset int32 // of the leaf in outcomes
	degree float32
}

type slope struct{ gradient, curvature float64 }

func newFit(g *grower) *fit {
	f := &fit{grower: g, width: 1, corrections: map[*branch][]float64{}}
	if g.Labels > 2 {
		f.width = g.Labels
	}
	f.predicted = make([]float64, f.width)
	f.starts, f.reached = make([]int32, g.Data.Rows+2), make([]float32, g.Data.Rows)
	return f
}

func (f *fit) outcome(leaf int) []float64 { return f.outcomes[leaf*f.width:][:f.width] }

// run fits the grower's present leaves to some of its rows, by steps that each leaf's own curvature scales, with
// momentum.
func (f *fit) run(ctx context.Context, rows []int32, steps int) {
	f.listShares()
	own := f.ownOutcomes()
	f.outcomes = append(f.outcomes[:0], own...)
	for i, b := range f.leaves {
		for b != nil && f.corrections[b] == nil {
			b = b.parent
		}
		if b != nil {
			addScaled(f.outcome(i), 1, f.corrections[b])
		}
	}
	// Thin leaves are kept from extremes: evidence is pulled toward 0, and a number toward the leaf's own mean.
	anchors, restraint := make([]float64, len(own)), 0.1
	low, high := math.Inf(-1), math.Inf(1)
	if f.Classes == nil {
		anchors, low, high = own, f.target.low, f.target.high
	} else if f.width == 1 {
		restraint /= 2
	}
	slopes, speeds := make([]slope, len(own)), make([]float64, len(own))
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		for i := range slopes {
			slopes[i] = slope{restraint * (anchors[i] - f.outcomes[i]), restraint}
		}
		for i := range spread(len(rows), mostFitted/max(4, f.width)) {
			if weight := f.weight(rows[i]); weight > 0 {
				f.addSlopes(rows[i], weight, slopes)
			}
		}
		for i, s := range slopes {
			speeds[i] = speeds[i]*min(0.8, float64(step)/float64(step+3)) + s.gradient/s.curvature
			f.outcomes[i] = min(high, max(low, f.outcomes[i]+speeds[i]))
		}
	}
	corrections := slices.Clone(f.outcomes)
	addScaled(corrections, -1, own)
	for i, leaf := range f.leaves {
		f.corrections[leaf] = corrections[i*f.width:][:f.width]
	}
}

func (f *fit) listShares() {
	clear(f.starts)
	clear(f.reached)
	for _, leaf := range f.leaves {
		for _, m := range leaf.members {
			f.starts[m.row+2]++
			f.reached[m.row] += m.degree // α keeps it just below 1
		}
	}
	for row := range f.Data.Rows {
		f.starts[row+2] += f.starts[row+1]
	}
	f.shares = slices.Grow(f.shares[:0], int(f.starts[f.Data.Rows+1]))[:f.starts[f.Data.Rows+1]]
	for i, leaf := range f.leaves {
		for _, m := range leaf.members {
			f.shares[f.starts[m.row+1]] = share{int32(i * f.width), m.degree / f.reached[m.row]}
			f.starts[m.row+1]++
		}
	}
}

func (f *fit) weight(row int32) float64 {
	if f.heldOut != nil && f.heldOut[row] {
		return 0
	}
	return weightOf(f.target.weights, row)
}

// ownOutcomes gives each leaf the outcome of its own rows.
func (f *fit) ownOutcomes() (outcomes []float64) {
	sums := make([]float64, max(1, f.Labels))
	for _, leaf := range f.leaves {
		clear(sums)
		size := negligible
		for _, m := range leaf.members {
			weight := f.weight(m.row) * float64(m.degree)
			if size += weight; f.Classes != nil {
				sums[f.Classes[m.row]] += weight
			} else {
				sums[0] += weight * f.target.standard(f.Numbers[m.row])
			}
		}
		switch f.Labels {
		case 0:
			outcomes = append(outcomes, sums[0]/size)
		case 2:
			outcomes = append(outcomes, math.Log((sums[1]+0.5)/(sums[0]+0.5)))
		default:
			mean := 0.0
			for class, sum := range sums {
				sums[class] = math.Log(sum + 1/float64(f.Labels))
				mean += sums[class] / float64(f.Labels)
			}
			for _, evidence := range sums {
				outcomes = append(outcomes, evidence-mean)
			}
		}
	}
	return outcomes
}
