package simd

//go:generate go run ./gen/fuzzy

// Activation turns a membership y into min(Clip, Scale·y / (Base + Slope·y)). That covers the minimum, and the
// algebraic, Einstein and Hamacher products with a rule's strength.
type Activation struct{ Scale, Base, Slope, Clip float64 }

// Union joins a and b into min(Top, (a + b + Above·a·b) / (1 + Below·a·b)). That covers the plain, bounded, algebraic
// and Einstein sums.
type Union struct{ Above, Below, Top float64 }

// AccumulateMax lifts the first len(term) heights of aggregate to the activated term, where that is higher.
func AccumulateMax(aggregate, term []float64, a Activation) {
	accumulateMax(aggregate[:len(term):len(aggregate)], term, a.Scale, a.Base, a.Slope, a.Clip)
}

// AccumulateSum joins the activated term to the first len(term) heights of aggregate.
func AccumulateSum(aggregate, term []float64, a Activation, u Union) {
	accumulateSum(aggregate[:len(term):len(aggregate)], term, a.Scale, a.Base, a.Slope, a.Clip, u.Above, 1, u.Below, u.Top)
}

func accumulateMaxPortable(aggregate, term []float64, scale, base, slope, clip float64) {
	for i, y := range term {
		aggregate[i] = max(aggregate[i], min(clip, scale*y/(base+slope*y)))
	}
}

func accumulateSumPortable(aggregate, term []float64, scale, base, slope, clip, above, one, below, top float64) {
	for i, y := range term {
		a, b := aggregate[i], min(clip, scale*y/(base+slope*y))
		aggregate[i] = min(top, (a+b+above*a*b)/(one+below*a*b))
	}
}
