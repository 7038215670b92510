// Package design arranges training rows feature by feature, in groups whose features can be fitted at the same time.
package design

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
)

// Matrix holds the scaled rows.
type Matrix struct {
	Rows, Features int
	Groups         []*Group
}

// Group is some features of one input, no two of which share a row. Each occurs in some row.
type Group struct {
	// Input is the number of its column in the scaling.
	Input int
	// Feature i has Indices[i] as its index in the scaled vector, and the entries from Starts[i] to Starts[i+1].
	Indices, Starts []int32
	// Rows and Values describe the entries. Values is nil if all are 1.
	Rows   []int32
	Values []float32
	// In a pair of groups, Owners has the index of each row's feature, and Partners that of the other group's
	// feature for each entry.
	Owners, Partners []int32
}

// Count is the number of rows that have feature i.
func (g *Group) Count(i int) int { return int(g.Starts[i+1] - g.Starts[i]) }

// Shares weigh the features for an average: by their rows or, if it stands for a new one, by their rarity.
func (g *Group) Shares(coldStart bool) []float32 {
	shares := make([]float32, len(g.Indices))
	total := 0.0
	for i := range shares {
		if shares[i] = float32(g.Count(i)); coldStart {
			shares[i] = 1 / (shares[i] + 2)
		}
		total += float64(shares[i])
	}
	for i := range shares {
		shares[i] /= float32(total)
	}
	return shares
}

// New arranges encoded rows.
func New(data *features.Data, scaling *features.Scaling, threads int) *Matrix {
	groups := make([][]*Group, len(scaling.Columns))
	parallel.For(threads, len(groups), 1, func(_, input, _ int) {
		column := &scaling.Columns[input]
		groups[input] = groupsOf(&data.Columns[column.Input], column, data.Rows)
		for _, group := range groups[input] {
			group.Input = input
		}
	})
	return &Matrix{Rows: data.Rows, Features: scaling.Width, Groups: slices.Concat(groups...)}
}

func groupsOf(column *features.Encoded, scaling *features.ColumnScaling, rows int) []*Group {
	all := &Group{}
	if column.Keys != nil {
		all.Starts, all.Rows = features.GroupBy(column.Keys, scaling.Size)
	} else if scaling.Role != features.Unused {
		var entries linalg.Vector
		var cell features.Cell
		starts := make([]int32, rows+1)
		for row := range rows {
			column.Cell(row, &cell)
			scaling.Append(&cell, &entries)
			starts[row+1] = int32(len(entries.Indices))
		}
		for i := range entries.Indices {
			entries.Indices[i] -= scaling.Offset
		}
		all.Starts, all.Rows, all.Values = linalg.Transpose(starts, entries.Indices, entries.Values, scaling.Size, nil)
	}
	if len(all.Rows) == 0 {
		return nil
	}
	all.dropEmpty(scaling.Offset)
	if column.Starts != nil {
		return all.separated(rows)
	} else if scaling.Role == features.Categorical {
		all.Values = nil
	}
	return []*Group{all}
}

// dropEmpty names the features, which were numbered from zero, and forgets those without rows.
func (g *Group) dropEmpty(offset int32) {
	for i := range len(g.Starts) - 1 {
		if g.Count(i) > 0 {
			g.Indices = append(g.Indices, offset+int32(i))
		}
	}
	g.Starts = slices.Compact(g.Starts)
}

// OneHot reports whether every row has exactly one feature of the group, with value 1.
func (m *Matrix) OneHot(g *Group) bool { return g.Values == nil && len(g.Rows) == m.Rows }

// Paired reports whether each row is two keys and nothing else.
func (m *Matrix) Paired() bool {
	return len(m.Groups) == 2 && m.OneHot(m.Groups[0]) && m.OneHot(m.Groups[1])
}

// Pair fills in the owners and partners of the first two groups, which are one-hot.
func (m *Matrix) Pair(threads int) {
	if m.Groups[0].Partners != nil {
		return
	}
	parallel.For(threads, 2, 1, func(_, side, _ int) {
		own, other := m.Groups[side], m.Groups[1-side]
		other.Owners = make([]int32, m.Rows)
		for i, index := range other.Indices {
			for _, row := range other.Rows[other.Starts[i]:other.Starts[i+1]] {
				other.Owners[row] = index
			}
		}
		own.Partners = features.Gather(other.Owners, own.Rows, 0)
	})
}

// Counts gives the number of rows that have each feature.
func (m *Matrix) Counts() []int32 {
	counts := make([]int32, m.Features)
	for _, g := range m.Groups {
		for i, index := range g.Indices {
			counts[index] = int32(g.Count(i))
		}
	}
	return counts
}

// RowsPerFeature is the number of rows that a typical entry's feature has: their geometric mean.
func RowsPerFeature(groups []*Group) float64 {
	logs, entries := 0.0, 0
	for _, g := range groups {
		entries += len(g.Rows)
		for i := range g.Indices {
			logs += float64(g.Count(i)) * math.Log(float64(g.Count(i)))
		}
	}
	return math.Exp(logs / float64(max(1, entries)))
}

// Entries counts the values that are not zero.
func (m *Matrix) Entries() (entries int) {
	for _, g := range m.Groups {
		entries += len(g.Rows)
	}
	return entries
}

// MeanSquaredNorm is the mean squared length of a row.
func (m *Matrix) MeanSquaredNorm() (mass float64) {
	for _, g := range m.Groups {
		if g.Values == nil {
			mass += float64(len(g.Rows))
		}
		for _, x := range g.Values {
			mass += float64(x * x)
		}
	}
	return mass / float64(m.Rows)
}
