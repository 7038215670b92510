package train

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/features"
	"gonum.org/v1/gonum/floats"
)

// maxOutliers is how many rows may be errors. More of them are a part of the data.
const maxOutliers = 10

// leastGap parts an outlier from the others, as a multiple of their range.
const leastGap = 2

// inlierRange returns the range of the numbers without those few that a wide gap parts from all others.
//
// It starts from the bulk, and takes in the next number on either side while that is near enough. Near enough is
// twice the range so far, and more in proportion where the tails are long, since gaps in those are wide.
func inlierRange(numbers []float64, sample distribution) (low, high float64) {
	const widestGap, rowsPerOutlier = 100, 20
	most := min(maxOutliers, len(numbers)/rowsPerOutlier)
	low, high = sample[most], sample[len(sample)-1-most]
	var below, above []float64
	for _, x := range numbers {
		if x < low {
			below = append(below, -x)
		} else if x > high {
			above = append(above, x)
		}
	}
	slices.Sort(below)
	slices.Sort(above)
	bulk := sample.quantile(0.95) - sample.quantile(0.05)
	for len(below)+len(above) > 0 {
		up := len(below) == 0 || (len(above) > 0 && above[0]-high <= low+below[0])
		allowed := (high - low) * min(widestGap, leastGap*max(1, (high-low)/bulk))
		mustGrow := low == high || len(below)+len(above) > most
		switch {
		case up && (mustGrow || above[0]-high <= allowed):
			high, above = above[0], above[1:]
		case !up && (mustGrow || low+below[0] <= allowed):
			low, below = -below[0], below[1:]
		default:
			return low, high
		}
	}
	return low, high
}

// capOutliers gives a target that lies far from all others the value of the nearest of those (winsorizing), and the
// less weight the further out it lies: under squared error, one typing error would decide the whole fit. numbers are
// the targets of the rows.
func (p *plan) capOutliers(numbers []float64) error {
	low, high := inlierRange(numbers, p.distribution)
	if low <= floats.Min(numbers) && high >= floats.Max(numbers) {
		return nil
	}
	if p.weights == nil {
		p.weights = slices.Repeat([]float32{1}, p.table.Rows)
	}
	const leastShare = 1e-6
	var outliers []string
	from := p.table.AllRows()
	rowWith := map[float64]int32{low: p.rows[slices.Index(numbers, low)], high: p.rows[slices.Index(numbers, high)]}
	for i, row := range p.rows {
		if capped := max(low, min(numbers[i], high)); capped != numbers[i] {
			outliers = append(outliers, fmt.Sprintf("%s in row %d", p.target.At(row), row+1))
			p.weights[row] *= float32(max(leastShare, leastGap*(high-low)/math.Abs(numbers[i]-capped)))
			from[row], numbers[i] = rowWith[capped], capped
		}
	}
	p.note(fmt.Sprintf(`values of %q far outside %.6g to %.6g, where all others are, count as the nearer end, with less weight: %s; `+
		`{"outliers":"keep"} takes them as they are`, p.target.Name, low, high, strings.Join(outliers, ", ")))
	p.uncapped, p.distribution = p.target, distributionOf(numbers)
	p.replaceTarget(p.target.Select(from))
	return p.summarize()
}

// replaceTarget leaves the caller's table as it is.
func (p *plan) replaceTarget(column *features.Column) {
	columns := slices.Clone(p.table.Columns)
	columns[slices.Index(columns, p.target)] = column
	p.table, p.target = &features.Table{Columns: columns, Rows: p.table.Rows}, column
}
