package tree

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

const (
	steps = 20
	// restraint keeps thin leaves from extremes. It pulls evidence toward 0, and a number toward the leaf's own mean.
	restraint = 0.1
	// mostFitted bounds rows × classes in a fit.
	mostFitted = 1 << 20
)

// fit chooses the outcomes of all leaves together. Leaves overlap, so each one's own mean would lean toward its
// neighbours, and blur the tree a second time. A row's prediction is the mean of its leaves' outcomes: a standardized
// number, or the evidence for each class, which a softmax makes a probability.
type fit struct {
	*grower
	width    int
	outcomes []float64 // width for each leaf
	// Row i has the shares[starts[i]:starts[i+1]] in leaves, which add up to 1.
	starts    []int32
	shares    []share
	predicted []float64
}

type share struct {
	offset int32 // of the leaf in outcomes
	degree float32
}

func (f *fit) outcome(leaf int) []float64 { return f.outcomes[leaf*f.width:][:f.width] }

// run fits the grower's present leaves to some of its rows, by steps that each leaf's own curvature scales, with
// momentum.
func (f *fit) run(ctx context.Context, rows []int32) {
	f.width = max(1, f.Labels)
	f.predicted = make([]float64, f.width)
	f.listShares()
	f.startFromOwnRows()
	anchors, speeds := make([]float64, len(f.outcomes)), make([]float64, len(f.outcomes))
	low, high := math.Inf(-1), math.Inf(1)
	if f.Classes == nil {
		copy(anchors, f.outcomes)
		low, high = f.target.standard(slices.Min(f.Numbers)), f.target.standard(slices.Max(f.Numbers))
	}
	slopes := make([]slope, len(f.outcomes))
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		for i := range slopes {
			slopes[i] = slope{restraint * (anchors[i] - f.outcomes[i]), restraint}
		}
		for i := range spread(len(rows), mostFitted/f.width) {
			f.addSlopes(rows[i], slopes)
		}
		for i, s := range slopes {
			speeds[i] = speeds[i]*min(0.8, float64(step)/float64(step+3)) + s.gradient/s.curvature
			f.outcomes[i] = min(high, max(low, f.outcomes[i]+speeds[i]))
		}
	}
}

type slope struct{ gradient, curvature float64 }

func (f *fit) listShares() {
	f.starts = append(f.starts[:0], make([]int32, f.Data.Rows+2)...)
	reached := make([]float32, f.Data.Rows) // α keeps it just below 1
	for _, leaf := range f.leaves {
		for _, m := range leaf.members {
			f.starts[m.row+2]++
			reached[m.row] += m.degree
		}
	}
	for row := range f.Data.Rows {
		f.starts[row+2] += f.starts[row+1]
	}
	f.shares = slices.Grow(f.shares[:0], int(f.starts[f.Data.Rows+1]))[:f.starts[f.Data.Rows+1]]
	for i, leaf := range f.leaves {
		for _, m := range leaf.members {
			f.shares[f.starts[m.row+1]] = share{int32(i * f.width), m.degree / reached[m.row]}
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

func (f *fit) startFromOwnRows() {
	f.outcomes = append(f.outcomes[:0], make([]float64, len(f.leaves)*f.width)...)
	for i, leaf := range f.leaves {
		outcome, size := f.outcome(i), negligible
		for _, m := range leaf.members {
			weight := f.weight(m.row) * float64(m.degree)
			if size += weight; f.Classes != nil {
				outcome[f.Classes[m.row]] += weight
			} else {
				outcome[0] += weight * f.target.standard(f.Numbers[m.row])
			}
		}
		if f.Classes == nil {
			outcome[0] /= size
			continue
		}
		mean := 0.0
		for class, count := range outcome {
			outcome[class] = math.Log(count + 1/float64(f.width))
			mean += outcome[class] / float64(f.width)
		}
		for class := range outcome {
			outcome[class] -= mean
		}
	}
}

// predict leaves a row's number or probabilities in f.predicted, and returns its shares.
func (f *fit) predict(row int32) []share {
	shares := f.shares[f.starts[row]:f.starts[row+1]]
	for i := range f.predicted {
		sum, outcomes := 0.0, f.outcomes[i:]
		for _, s := range shares {
			sum += float64(s.degree) * outcomes[s.offset]
		}
		f.predicted[i] = sum
	}
	if f.Classes != nil {
		rules.Softmax(f.predicted)
	}
	return shares
}

func (f *fit) addSlopes(row int32, slopes []slope) {
	weight := f.weight(row)
	if weight == 0 {
		return
	}
	shares := f.predict(row)
	for i, p := range f.predicted {
		own := slope{-weight * p, 2 * weight * (p*(1-p) + 0.01/float64(f.width))}
		if f.Classes == nil {
			own = slope{weight * (f.target.standard(f.Numbers[row]) - p), weight}
		} else if int(f.Classes[row]) == i {
			own.gradient += weight
		}
		for _, s := range shares {
			sum := &slopes[int(s.offset)+i]
			sum.gradient += own.gradient * float64(s.degree)
			sum.curvature += own.curvature * float64(s.degree)
		}
	}
}

// loss is a row's squared error or log loss, times its weight. The latter is capped, so that no one row decides.
func (f *fit) loss(row int32) float64 {
	const leastLikely = 0.02
	if f.predict(row); f.Classes != nil {
		return -math.Log((f.predicted[f.Classes[row]]+leastLikely)/(1+leastLikely)) * weightOf(f.target.weights, row)
	}
	miss := f.target.standard(f.Numbers[row]) - f.predicted[0]
	return miss * miss * weightOf(f.target.weights, row)
}
