package tree

import (
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// MaxTerms is the most terms that a measure can be given.
const MaxTerms = 9

var termNames = [MaxTerms + 1][]string{
	2: {"low", "high"},
	3: {"low", "medium", "high"},
	4: {"very_low", "low", "high", "very_high"},
	5: {"very_low", "low", "medium", "high", "very_high"},
	6: {"very_low", "low", "fairly_low", "fairly_high", "high", "very_high"},
	7: {"very_low", "low", "fairly_low", "medium", "fairly_high", "high", "very_high"},
	8: {"lowest", "very_low", "low", "fairly_low", "fairly_high", "high", "very_high", "highest"},
	9: {"lowest", "very_low", "low", "fairly_low", "medium", "fairly_high", "high", "very_high", "highest"},
}

// termsBetween names the stretches between ascending borders. Their memberships add up to 1 everywhere.
func termsBetween(borders []border, isFlag bool) []rules.Term {
	names := termNames[len(borders)+1]
	if isFlag {
		names = []string{"absent", "present"}
	}
	terms := make([]rules.Term, len(names))
	for i, name := range names {
		var points []float64
		switch prior := &terms[i].Prior; i {
		case 0:
			points, *prior = []float64{borders[0].start, 1, borders[0].end, 0}, borders[0].prior
		case len(borders):
			points, *prior = []float64{borders[i-1].start, 0, borders[i-1].end, 1}, 1-borders[i-1].prior
		default:
			points, *prior = pointsBetween(&borders[i-1], &borders[i]), borders[i].prior-borders[i-1].prior
		}
		terms[i] = rules.Term{Name: name, Params: points, Height: 1, Prior: roundPrior(terms[i].Prior)}
	}
	return terms
}

func pointsBetween(lower, upper *border) []float64 {
	if lower.end <= upper.start {
		points := []float64{lower.start, 0, lower.end, 1, upper.start, 1, upper.end, 0}
		if lower.end == upper.start {
			return slices.Delete(points, 2, 4)
		}
		return points
	}
	rise, fall := numeric.RoundTo(1-lower.below(upper.start), 1e-4), numeric.RoundTo(upper.below(lower.end), 1e-4)
	return []float64{lower.start, 0, upper.start, rise, lower.end, fall, upper.end, 0}
}
