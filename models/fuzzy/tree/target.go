package tree

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// target is what each row adds to a node's masses, of which there are width.
type target struct {
	split Split
	width int
	rows  []targetRow
	// A number is centred and scaled, and weights are scaled to a mean of 1, so that limits count rows.
	centre, scale float64
	low, high     float64   // its ends, when scaled
	numbers       []float64 // the same, for each row; nil for classes
	weights       []float32
}

// targetRow adds to two neighbouring masses: a class and nothing, two fuzzy classes, or the size and the sum.
type targetRow struct {
	slot          int32
	first, second float32
}

func newTarget(sample *Sample, split Split) *target {
	t := &target{split: split, width: sample.Labels, rows: make([]targetRow, sample.Data.Rows), scale: 1}
	t.weights = models.WithMeanOne(sample.Weights)
	var classes []border
	if sample.Classes == nil {
		t.centre, t.scale = numeric.Standard(sample.Numbers)
		t.numbers = make([]float64, len(sample.Numbers))
		for row, number := range sample.Numbers {
			t.numbers[row] = (number - t.centre) / t.scale
		}
		t.low, t.high = slices.Min(t.numbers), slices.Max(t.numbers)
		if t.width = 2; split == Entropy {
			t.split = variance
		} else {
			classes = fuzzyClasses(sample.Numbers)
			t.width = len(classes) + 1
		}
	}
	for row := range t.rows {
		weight := numeric.WeightOf(t.weights, int32(row))
		r := targetRow{first: float32(weight)}
		switch {
		case sample.Classes != nil:
			r.slot = sample.Classes[row]
		case t.split == variance:
			r.second = float32(weight * t.numbers[row])
		case len(classes) > 0:
			for int(r.slot) < len(classes)-1 && sample.Numbers[row] > classes[r.slot].end {
				r.slot++
			}
			below := classes[r.slot].below(sample.Numbers[row])
			r.first, r.second = float32(weight*below), float32(weight*(1-below))
		}
		t.rows[row] = r
	}
	return t
}

// fuzzyClasses divides a numeric target into low, medium and high.
func fuzzyClasses(numbers []float64) []border {
	var values []float64
	for row := range numeric.Spread(len(numbers), mostSorted) {
		values = append(values, numbers[row])
	}
	a := measure(0, features.Unknown, values, 0, mostBins)
	return evenBorders(&a, 3, true)
}
