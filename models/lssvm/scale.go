package lssvm

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"gonum.org/v1/gonum/stat"
)

const (
	// quantileRows is how many rows the shape of each input is read from.
	quantileRows = 4800
	// A numeric input has a long tail if its skewness or its excess kurtosis is above these.
	longTailSkew, longTailKurtosis = 2.0, 10.0
	// A key of an object counts as a numeric input if one row in so many has it.
	numericShare = 20
)

// newSpace gives each numeric input unit variance, after a logarithm has drawn in any long tail, which keeps far-out rows
// from looking like nothing seen before. Under a σ that the user gave, numeric inputs are only standardised.
func (t *trainer) newSpace(tfidf func(input int) bool) *Space {
	rows := t.sample(quantileRows)
	scaling := features.FitScaling(t.Inputs, t.Data, tfidf)
	scaling.AverageKeys(t.Inputs, t.Data)
	for i := range scaling.Columns {
		if column := &scaling.Columns[i]; column.Role == features.Numeric {
			centreOnQuantiles(column, features.Gather(t.Data.Columns[i].Numbers, rows, 0))
		}
	}
	space := &Space{Scaling: scaling, Knees: make([]float32, scaling.Width)}
	space.Scales = slices.Repeat([]float32{1}, scaling.Width)
	mayCompress := !t.Given("sigma").IsNumber() && len(t.order) >= fewestToSearch && !t.allGiven()
	space.eachNumeric(t.points(space, rows), func(feature int, values []float64) {
		if mayCompress && (math.Abs(stat.Skew(values, nil)) > longTailSkew || stat.ExKurtosis(values, nil) > longTailKurtosis) {
			space.Knees[feature] = knee(values)
		}
		for i, v := range values {
			values[i] = numeric.SignedLog(v, float64(space.Knees[feature]))
		}
		const rounding = 1e-7
		if deviation := stat.PopStdDev(values, nil); deviation > rounding || (deviation > 0 && space.Knees[feature] > 0) {
			space.Scales[feature] = float32(1 / deviation)
		}
	})
	return space
}

// variance is the total of a sample's points, or 1 if they are all the same.
func (t *trainer) variance(space *Space) float64 {
	return cmp.Or(t.points(space, t.sample(firstRows)).Variance(space.Scaling.Width), 1)
}

// centreOnQuantiles scales a numeric input by quantiles, which no outlier moves. Its zero is where a long tail would begin:
// at the least value if it leans upward, and otherwise at the median. Either is often the commonest value, which makes
// points sparse. A numeric input with two values becomes 0/1.
func centreOnQuantiles(column *features.ColumnScaling, numbers []float64) {
	numbers = slices.DeleteFunc(numbers, math.IsNaN)
	slices.Sort(numbers)
	if len(numbers) == 0 || numbers[0] == numbers[len(numbers)-1] {
		return
	}
	least, median, upper := numbers[0], numbers[len(numbers)/2], numbers[len(numbers)*9/10]
	if column.Centre = median; median-least <= upper-median {
		column.Centre = least
	}
	sizes := ascendingSizes(numbers, column.Centre)
	column.Factor = min(1/sizes[len(sizes)/2], math.MaxFloat64)
	if sizes[0] < sizes[len(sizes)-1] {
		column.Mean = median
	}
}

// ascendingSizes returns how far from the centre each number lies, leaving out those that are on it.
func ascendingSizes(numbers []float64, centre float64) (sizes []float64) {
	for _, x := range numbers {
		if x != centre {
			sizes = append(sizes, math.Abs(x-centre))
		}
	}
	slices.Sort(sizes)
	return sizes
}

// eachNumeric visits the features that hold numeric inputs other than 0/1, with some points' values in ascending order.
func (s *Space) eachNumeric(points *linalg.Sparse, visit func(feature int, values []float64)) {
	values, columns := make([]float64, points.Rows()), points.Transpose(s.Scaling.Width)
	for input, column := range s.Scaling.Columns {
		if column.Role != features.Numeric && (column.Role != features.Bag || column.TFIDF) {
			continue
		}
		for feature, end := s.featureRange(input); feature < end; feature++ {
			held := columns.Row(feature).Values
			flag := !slices.ContainsFunc(held, func(v float32) bool { return v != 1 && v != -1 })
			if flag || (column.Role == features.Bag && len(held)*numericShare < len(values)) {
				continue
			}
			clear(values)
			for i, v := range held {
				values[i] = float64(v)
			}
			slices.Sort(values)
			visit(feature, values)
		}
	}
}

// knee is the size at which a logarithm sets in: a low quantile of the sizes, or their median for two tails.
func knee(ascending []float64) float32 {
	sizes := ascendingSizes(ascending, 0)
	if ascending[0] < 0 && ascending[len(ascending)-1] > 0 {
		return float32(sizes[len(sizes)/2])
	}
	return float32(sizes[len(sizes)/5])
}
