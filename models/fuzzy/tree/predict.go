package tree

import (
	"math"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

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
	if f.Labels == 2 {
		f.predicted[0] = 1 / (1 + math.Exp(-f.predicted[0]))
	} else if f.Labels > 2 {
		rules.Softmax(f.predicted)
	}
	return shares
}

// truth is what one of a row's predictions should be.
func (f *fit) truth(row int32, i int) float64 {
	switch {
	case f.Classes == nil:
		return f.target.standard(f.Numbers[row])
	case f.width == 1:
		return float64(f.Classes[row])
	case int(f.Classes[row]) == i:
		return 1
	default:
		return 0
	}
}

func (f *fit) addSlopes(row int32, weight float64, slopes []slope) {
	shares := f.predict(row)
	for i, p := range f.predicted {
		own, sums := slope{weight * (f.truth(row, i) - p), weight}, slopes[i:]
		if f.Classes != nil {
			own.curvature *= (p*(1-p) + 0.005/float64(f.width)) * float64(min(2, f.width))
		}
		for _, s := range shares {
			sum := &sums[s.offset]
			sum.gradient += own.gradient * float64(s.degree)
			sum.curvature += own.curvature * float64(s.degree)
		}
	}
}

// loss is a row's squared error or log loss, times its weight. The latter is capped, so that no one row decides.
func (f *fit) loss(row int32) float64 {
	const leastLikely = 0.02
	f.predict(row)
	own := 0
	if f.width > 1 {
		own = int(f.Classes[row])
	}
	miss := math.Abs(f.truth(row, own) - f.predicted[own])
	if f.Classes == nil {
		return miss * miss * weightOf(f.target.weights, row)
	}
	return -math.Log(1-miss/(1+leastLikely)) * weightOf(f.target.weights, row)
}
