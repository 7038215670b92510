package train

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// sampleSize is how many rows the shape of a column is judged by.
const sampleSize = 1 << 14

// distribution is a sorted sample of a target's numbers.
type distribution []float64

func distributionOf(numbers []float64) distribution { return numeric.SortedSample(numbers, sampleSize) }

func (d distribution) quantile(p float64) float64 { return d[int(p*float64(len(d)-1))] }

func (d distribution) distinct() int { return len(slices.Compact(slices.Clone(d))) }

func (d distribution) isWhole() bool {
	return !slices.ContainsFunc(d, func(x float64) bool { return x != math.Trunc(x) })
}

// largestRating is the top of the usual scales.
const largestRating = 10

// isScale reports whether the numbers could be ratings.
func (d distribution) isScale() bool { return d[0] >= -largestRating && d[len(d)-1] <= largestRating }

// isLongTailed reports whether the numbers are mostly small and sometimes many times that, as counts of plays are.
func (d distribution) isLongTailed() bool {
	const tail = 5
	high := d.quantile(0.99)
	return d.quantile(0.1) >= 0 && high > largestRating && high >= tail*d.quantile(0.5)
}

// distinctValues counts the different values in some rows of a column, up to a limit.
func distinctValues(column *features.Column, rows []int32, limit int) int {
	var seen features.Dictionary
	for _, row := range rows {
		if seen.Add(column.At(row)); seen.Len() == limit {
			break
		}
	}
	return seen.Len()
}
