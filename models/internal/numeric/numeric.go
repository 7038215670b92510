// Package numeric holds the small pieces of arithmetic that several families need.
package numeric

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Heads is how many scores tell so many classes apart: one for two, and also for a number, which has none.
func Heads(classes int) int {
	if classes <= 2 {
		return 1
	}
	return classes
}

// Standard returns the mean and the deviation that standardise some numbers. A constant has the deviation 1.
func Standard(numbers []float64) (centre, scale float64) {
	if centre, scale = stat.PopMeanStdDev(numbers, nil); !(scale > 0) {
		scale = 1
	}
	return centre, scale
}

// RoundTo keeps the decimal places that tell apart numbers so far from each other, for people to read.
func RoundTo(x, resolution float64) float64 {
	if x == 0 || !(resolution > 0) {
		return x
	}
	place := int(math.Floor(math.Log10(resolution)))
	switch unit := math.Pow10(max(place, -place)); {
	case !(math.Abs(x) < resolution*1e14) || math.IsInf(unit, 0):
		return x
	case place < 0: // dividing by a whole number gives the nearest number to the decimal
		return math.Round(x*unit)/unit + 0
	default:
		return math.Round(x/unit)*unit + 0
	}
}

// SignedLog is ±ln(1 + |x| / knee), which is about linear up to the knee and draws in a long tail beyond it. Without a
// knee above zero it is x.
func SignedLog(x, knee float64) float64 {
	if knee > 0 {
		return math.Copysign(math.Log(1+math.Abs(x)/knee), x)
	}
	return x
}
