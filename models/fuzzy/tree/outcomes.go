package tree

import "math"

const (
	rounds = 4
	// imaginedRows keeps a thin leaf from being sure of itself.
	imaginedRows = 1.5
)

// fit holds the outcomes of a tree's leaves, and what they predict together.
type fit struct {
	*grower
	outcomes [][]float64 // for each leaf: the share of each class, or a standardized number
	// predicted holds, for each row, the probability of its own class or its standardized number. It is in
	// proportion to reached, the sum of the row's memberships, which α keeps just below 1.
	predicted, reached []float32
}

// fitOutcomes chooses the leaves' outcomes together. Leaves overlap, so each one's own mean would lean toward its
// neighbours, and blur the tree a second time.
func (g *grower) fitOutcomes(f *fit) {
	f.grower, f.outcomes = g, f.outcomes[:0]
	if f.predicted == nil {
		f.predicted, f.reached = make([]float32, g.Data.Rows), make([]float32, g.Data.Rows)
	}
	clear(f.reached)
	for _, leaf := range g.leaves {
		for _, m := range leaf.members {
			f.reached[m.row] += m.degree
		}
	}
	if g.Classes != nil {
		f.fitClasses()
	} else {
		f.fitNumbers()
	}
}

func (f *fit) weight(row int32) float64 {
	if f.heldOut != nil && f.heldOut[row] {
		return 0
	}
	return weightOf(f.target.weights, row)
}

// fitClasses is expectation-maximization for the mixture of leaves, with the imagined rows shared evenly among the
// classes. The first round gives each leaf its own shares.
func (f *fit) fitClasses() {
	for range f.leaves {
		f.outcomes = append(f.outcomes, make([]float64, f.Labels))
	}
	counts := make([]float64, f.Labels)
	for round := range rounds {
		for i, leaf := range f.leaves {
			outcome := f.outcomes[i]
			clear(counts)
			for _, m := range leaf.members {
				class, count := f.Classes[m.row], f.weight(m.row)*float64(m.degree)
				if round > 0 {
					count *= outcome[class] / float64(f.predicted[m.row])
				}
				counts[class] += count
			}
			size := Entropy.size(counts) + imaginedRows
			for class, count := range counts {
				outcome[class] = (count + imaginedRows/float64(f.Labels)) / size
			}
		}
		clear(f.predicted)
		for i, leaf := range f.leaves {
			for _, m := range leaf.members {
				f.predicted[m.row] += m.degree * float32(f.outcomes[i][f.Classes[m.row]])
			}
		}
	}
}

// fitNumbers is least squares, one leaf at a time, with each drawn toward its own mean by the imagined rows.
func (f *fit) fitNumbers() {
	clear(f.predicted)
	standard := func(row int32) float64 { return (f.Numbers[row] - f.target.centre) / f.target.scale }
	means := make([]float64, len(f.leaves))
	for i, leaf := range f.leaves {
		var size, sum float64
		for _, m := range leaf.members {
			weight := f.weight(m.row) * float64(m.degree)
			size, sum = size+weight, sum+weight*standard(m.row)
		}
		means[i] = sum / max(size, negligible)
		f.outcomes = append(f.outcomes, []float64{0})
		f.move(i, means[i])
	}
	for range rounds - 1 {
		for i, leaf := range f.leaves {
			slope, curvature := imaginedRows*(means[i]-f.outcomes[i][0]), imaginedRows
			for _, m := range leaf.members {
				weight, share := f.weight(m.row), float64(m.degree/f.reached[m.row])
				slope += weight * share * (standard(m.row) - float64(f.predicted[m.row]/f.reached[m.row]))
				curvature += weight * share * share
			}
			f.move(i, slope/curvature)
		}
	}
}

func (f *fit) move(leaf int, by float64) {
	f.outcomes[leaf][0] += by
	for _, m := range f.leaves[leaf].members {
		f.predicted[m.row] += m.degree * float32(by)
	}
}

// loss is a row's squared error or log loss, times its weight. The latter is capped, so that no one row decides.
func (f *fit) loss(row int32) float64 {
	predicted := float64(f.predicted[row] / max(f.reached[row], negligible))
	if f.Classes != nil {
		return -math.Log(predicted+0.02) * weightOf(f.target.weights, row)
	}
	miss := (f.Numbers[row]-f.target.centre)/f.target.scale - predicted
	return miss * miss * weightOf(f.target.weights, row)
}
