package features

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// FitCurves prepares the numeric inputs for a model that is linear in each. A skewed one gets a logarithm if that follows
// the targets better, and one whose effect bends gets at most so many bands beside its line. targets has the rows'
// numbers or, for some classes, their indicators, and rows are those to judge by, which must be independent.
func (s *Scaling) FitCurves(data *Data, rows []int32, targets [][]float64, mostBands, threads int) {
	const sampled, leastInBand, plenty = 1 << 15, 100, 200
	numerics, edges := 0, make([][]float64, len(data.Columns))
	for _, column := range data.Columns {
		numerics += min(len(column.Numbers), 1)
	}
	parallel.For(threads, len(data.Columns), 1, func(_, input, _ int) {
		var xs []float64
		numbers, ys := data.Columns[input].Numbers, make([][]float64, len(targets))
		for i := range numeric.Spread(min(len(numbers), len(rows)), sampled) {
			if x := numbers[rows[i]]; !math.IsNaN(x) {
				xs = append(xs, x)
				for head, y := range targets {
					ys[head] = append(ys[head], y[rows[i]])
				}
			}
		}
		own := numeric.BandEdges(xs, max(mostBands, 2), leastInBand)
		if len(own) == 0 || s.Columns[input].Factor == 1 {
			return
		}
		line := s.Columns[input].compressSkew(xs, ys)
		if len(rows) >= plenty*numerics {
			line = nil // a bend may show only beside other inputs, and there are rows enough to look for it
		}
		if len(own) > 1 && slices.ContainsFunc(ys, func(y []float64) bool { return bandsExplain(own, xs, line, y) }) {
			edges[input] = own
		}
	})
	for input, own := range edges {
		if own != nil {
			s.AddBands(input, own)
		}
	}
}

// compressSkew may give a numeric input a logarithm. It returns the numbers as the model's line will see them.
func (c *ColumnScaling) compressSkew(xs []float64, ys [][]float64) []float64 {
	const skewed = 2
	if !(math.Abs(stat.Skew(xs, nil)) > skewed) {
		return xs
	}
	median := func(numbers []float64) float64 { return numeric.SortedSample(numbers, len(numbers))[len(numbers)/2] }
	origin, distances := median(xs), []float64(nil)
	for _, x := range xs {
		if x != origin {
			distances = append(distances, math.Abs(x-origin))
		}
	}
	knee := median(distances)
	logs, gain := make([]float64, len(xs)), 0.0
	for i, x := range xs {
		logs[i] = numeric.SignedLog(x-origin, knee)
	}
	for _, y := range ys {
		gain += math.Abs(stat.Correlation(logs, y, nil)) - math.Abs(stat.Correlation(xs, y, nil))
	}
	if !(gain > 0) {
		return xs
	}
	centre, deviation := numeric.Standard(logs)
	c.Knee, c.Origin, c.Centre, c.Factor = knee, origin, centre, 1/deviation
	c.Mean = c.Origin + math.Copysign(c.Knee*math.Expm1(math.Abs(centre)), centre)
	return logs
}

// bandsExplain is an analysis of variance, by band, of what a regression on line leaves of y. line may be nil.
func bandsExplain(edges, xs, line, y []float64) bool {
	const significance = 0.001
	intercept, slope := stat.Mean(y, nil), 0.0
	if line != nil {
		intercept, slope = stat.LinearRegression(line, y, nil, false)
	}
	counts, sums := make([]float64, len(edges)+1), make([]float64, len(edges)+1)
	var total, between float64
	for i, x := range xs {
		residual := y[i] - intercept
		if line != nil {
			residual -= slope * line[i]
		}
		band, _ := slices.BinarySearch(edges, x)
		counts[band], sums[band], total = counts[band]+1, sums[band]+residual, total+residual*residual
	}
	for band, sum := range sums {
		between += sum * sum / max(counts[band], 1)
	}
	statistic := between / total * float64(len(xs))
	return statistic > 0 && distuv.ChiSquared{K: float64(len(edges))}.Survival(statistic) < significance
}
