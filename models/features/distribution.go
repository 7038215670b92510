package features

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// SampledRows is the most rows that a Distribution is taken from.
const SampledRows = 2048

// Distribution is a coarse histogram of what an input held in training. The zero value says nothing.
type Distribution struct {
	// Edges part the bins of a numeric input, each of which takes in its upper edge. Keys lists the most frequent keys of any
	// other input, each with a bin, after which one bin has all others. The last bin is for missing and unseen values.
	Edges  []float64
	Keys   []int32
	Shares []float32
}

// FitDistribution looks at a sample of a column's rows.
func FitDistribution(in *Input, column *Encoded, rows int) (d Distribution) {
	const bins = 10
	if in.Role == Unused || in.Part != Entire {
		return d
	}
	sample, counts := numeric.SampleRows(rows, SampledRows), map[int32]int{}
	var cell Cell
	for _, row := range sample {
		if column.Cell(int(row), &cell); cell.mainKey(in.Role) != Unknown {
			counts[cell.mainKey(in.Role)]++
		}
	}
	numbers := numeric.SortedSample(column.Numbers, SampledRows)
	for bin := 1; bin < bins && len(numbers) > 0; bin++ {
		d.Edges = slices.Compact(append(d.Edges, numbers[bin*len(numbers)/bins]))
	}
	// A key that is rare would be frequent only by the luck of the sample.
	frequent := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(key int32) bool { return counts[key] < bins })
	slices.SortFunc(frequent, func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	d.Keys = frequent[:min(len(frequent), 2*bins)]
	d.Shares = make([]float32, len(d.Edges)+len(d.Keys)+2)
	for _, row := range sample {
		column.Cell(int(row), &cell)
		d.Shares[d.Bin(in.Role, &cell)] += 1 / float32(len(sample))
	}
	return d
}

// mainKey stands for a cell in a histogram: its key, or the first of its set.
func (c *Cell) mainKey(role Role) int32 {
	switch {
	case role == Categorical:
		return c.Key
	case role == Numeric || len(c.Terms) == 0:
		return Unknown
	}
	return c.Terms[0]
}

// Bin is the one that a cell falls in.
func (d *Distribution) Bin(role Role, c *Cell) int {
	key := c.mainKey(role)
	switch {
	case role == Numeric && !math.IsNaN(c.Number):
		return sort.SearchFloat64s(d.Edges, c.Number)
	case key == Unknown:
		return len(d.Shares) - 1
	}
	if bin := slices.Index(d.Keys, key); bin >= 0 {
		return bin
	}
	return len(d.Keys)
}

func (d *Distribution) code(c *codec.Coder, keys int) {
	codec.Numbers(c, "edges", &d.Edges)
	codec.Numbers(c, "frequent_keys", &d.Keys)
	codec.Numbers(c, "shares", &d.Shares)
	c.Require((len(d.Shares) == 0 || len(d.Shares) == len(d.Edges)+len(d.Keys)+2) && codec.Within(d.Keys, 0, keys),
		"an input's histogram is inconsistent")
}
