package conformal

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// ofPrediction is the input of a factor that goes by the prediction itself.
const ofPrediction = -1

// priorRows of average error draw each value toward 1.
const priorRows = 10

// factor multiplies the size of an error by the value of the row's bin: a band between edges or, without edges, a key.
// The last value is that of a missing one.
type factor struct {
	input         int
	edges, values []float64
}

func (f *factor) binOf(cell *features.Cell) int {
	missing := len(f.values) - 1
	switch {
	case len(f.edges) == 0 && cell.Key >= 0:
		return min(int(cell.Key), missing)
	case len(f.edges) == 0 || math.IsNaN(cell.Number):
		return missing
	}
	band := 0
	for _, edge := range f.edges { // which are so few that a search would only add mispredicted branches
		if edge < cell.Number {
			band++
		}
	}
	return min(band, missing)
}

// fitSizes adds, one at a time, the factor under which the errors are likeliest as Laplace noise, for as long as the
// gain outweighs its parameters. It returns the errors over their sizes.
func fitSizes(e *Errors) (factors []factor, scores []float64) {
	const mostFactors = 4
	candidates, bins := e.candidates()
	scores = slices.Clone(e.Errors)
	for range mostFactors {
		best, bestGain := -1, 0.0
		for i := range candidates {
			if gain := candidates[i].fit(bins[i], scores); gain > bestGain {
				best, bestGain = i, gain
			}
		}
		if best < 0 {
			break
		}
		chosen := candidates[best]
		chosen.values = slices.Clone(chosen.values)
		chosen.divide(bins[best], scores)
		factors = append(factors, chosen)
	}
	return factors, scores
}

// candidates returns a factor for the prediction and for each input that is numeric or has few keys, with the rows' bins.
func (e *Errors) candidates() (factors []factor, bins [][]uint8) {
	const mostBands, leastInBand, mostKeys = 8, 100, 32
	var cell features.Cell
	for input := ofPrediction; input < len(e.Data.Columns); input++ {
		column := &features.Encoded{Numbers: e.Predictions}
		if input != ofPrediction {
			column = &e.Data.Columns[input]
		}
		f := factor{input: input, edges: numeric.BandEdges(column.Numbers, mostBands, leastInBand)}
		switch {
		case len(f.edges) > 0:
			f.values = make([]float64, len(f.edges)+2)
		case column.Keys != nil && slices.Max(column.Keys) < mostKeys:
			f.values = make([]float64, slices.Max(column.Keys)+2)
		default:
			continue
		}
		own := make([]uint8, len(e.Errors))
		for row := range own {
			column.Cell(row, &cell)
			own[row] = uint8(f.binOf(&cell))
		}
		factors, bins = append(factors, f), append(bins, own)
	}
	return factors, bins
}

// fit sets the values to each bin's mean absolute score over that of all, and returns the penalised gain.
func (f *factor) fit(bins []uint8, scores []float64) (gain float64) {
	counts, sums, mean := f.tally(bins, scores)
	// Twice the penalty of the Bayesian information criterion, since real errors have longer tails than Laplace's.
	penalty := math.Log(float64(len(bins)))
	for bin, count := range counts {
		f.values[bin] = (sums[bin]/mean + priorRows) / (count + priorRows)
		if count > 0 {
			gain += sums[bin]/mean*(1-1/f.values[bin]) - count*math.Log(f.values[bin]) - penalty
		}
	}
	return gain + penalty
}

// divide scales each score by the value that its bin would have without it, as that of a new row will be.
func (f *factor) divide(bins []uint8, scores []float64) {
	counts, sums, mean := f.tally(bins, scores)
	for row, bin := range bins {
		scores[row] /= ((sums[bin]-math.Abs(scores[row]))/mean + priorRows) / (counts[bin] - 1 + priorRows)
	}
}

func (f *factor) tally(bins []uint8, scores []float64) (counts, sums []float64, mean float64) {
	counts, sums = make([]float64, len(f.values)), make([]float64, len(f.values))
	for row, bin := range bins {
		size := math.Abs(scores[row])
		counts[bin], sums[bin], mean = counts[bin]+1, sums[bin]+size, mean+size/float64(len(bins))
	}
	return counts, sums, mean
}
