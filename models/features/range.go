package features

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Margin is how far beyond its Range a numeric input is still believed, as a share of the range's length.
const Margin = 0.5

// Range is what training saw of a numeric input, without outliers.
type Range struct{ Low, High float64 }

// Limit takes a number that lies far outside the range for the nearer edge. NaN stays NaN.
func (r *Range) Limit(x float64) float64 {
	switch margin := Margin*r.High - Margin*r.Low; {
	case x < r.Low-margin:
		return r.Low
	case x > r.High+margin:
		return r.High
	}
	return x
}

// FitRange finds the range of some numbers, or nil if all are NaN. It leaves out the few that a wide gap parts from
// all others, so a long tail stays and a typing error does not. Numbers that differ only by rounding are one number.
func FitRange(numbers []float64) *Range {
	const sampled, tailShare, outlierShare, fewest = 2048, 20, 100, 20
	sample := numeric.SortedSample(numbers, sampled)
	if len(sample) == 0 {
		if sample = numeric.SortedSample(numbers, len(numbers)); len(sample) == 0 {
			return nil
		}
	}
	tail := len(sample) / tailShare
	low, median, high := sample[tail], sample[len(sample)/2], sample[len(sample)-1-tail]
	below, above, varying := []float64{-low}, []float64{high}, 0
	for _, x := range numbers {
		if x < low {
			below = append(below, -x)
		} else if x > high {
			above = append(above, x)
		}
		if x < median || x > median {
			varying++
		}
	}
	most := 0
	if varying >= fewest {
		most = max(1, varying/outlierShare)
	}
	r := &Range{-tailEnd(below, -high, most), tailEnd(above, low, most)}
	const rounding = 1e-13
	if r.High-r.Low <= rounding*math.Abs(median) && (r.Low != math.Trunc(r.Low) || r.High != math.Trunc(r.High)) {
		return &Range{median, median}
	}
	return r
}

// tailEnd is the greatest number of a tail, but for at most so many outliers. start is where the other tail begins.
func tailEnd(tail []float64, start float64, most int) float64 {
	const gap = 2 // times the length of all that comes before
	slices.Sort(tail)
	for i := max(1, len(tail)-most); i < len(tail); i++ {
		if last := tail[i-1]; last > start && tail[i]-last > gap*(last-start) {
			return last
		}
	}
	return tail[len(tail)-1]
}
