// Package numeric holds the small pieces of arithmetic that several families need.
package numeric

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

// Softmax turns the evidence for each of some classes, on the scale of log-odds, into their probabilities.
func Softmax(evidence []float64) {
	if len(evidence) == 2 { // one exponential, and no branch on which is the greater
		odds := math.Exp(min(evidence[0]-evidence[1], 700))
		evidence[0], evidence[1] = odds/(1+odds), 1/(1+odds)
		return
	}
	greatest, sum := slices.Max(evidence), 0.0
	for i, x := range evidence {
		if evidence[i] = 1; x < greatest {
			evidence[i] = math.Exp(x - greatest)
		}
		sum += evidence[i]
	}
	for i := range evidence {
		evidence[i] /= sum
	}
}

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
	digits := math.Floor(math.Log10(math.Abs(x))) - math.Floor(math.Log10(resolution))
	if digits < 0 {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', int(min(digits, 17)), 64), 64)
	return rounded
}
