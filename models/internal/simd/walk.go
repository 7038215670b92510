package simd

import "math"

//go:generate go run ./gen/walk

// Split is a node of a soft tree. A row takes its left branch to the degree (End − x) × Slope, held within 0 and 1, or
// Missing if x is NaN, or wholly if its key has a 1 in the table that starts at Keys. A child that is a leaf is 0.
type Split = struct {
	End, Slope, Missing, Weight float64
	Input, Keys, Left, Right    uint32
}

// Input is a row's number, or the place of its key in a split's table.
type Input = struct {
	X   float64
	Key uint8
}

// Forest is the splits of some trees, level by level, so that the roots come first.
type Forest struct {
	splits        []Split
	roots, inputs int
	levels        int
	tables        []uint8
}

// NewForest checks all that Walk relies on.
func NewForest(splits []Split, roots, inputs int, tables []uint8) *Forest {
	next, valid, levels, levelEnd := uint32(roots), true, 0, 0
	for i, s := range splits {
		if i == levelEnd {
			levels, levelEnd = levels+1, int(next)
		}
		for _, child := range [2]uint32{s.Left, s.Right} {
			if child != 0 {
				next, valid = next+1, valid && child == next
			}
		}
		valid = valid && int(s.Input) < inputs && int(s.Keys) <= len(tables)
	}
	if !valid || int(next) != len(splits) {
		panic("simd: the splits do not make a forest")
	}
	return &Forest{splits, roots, inputs, levels, append(tables, make([]uint8, math.MaxUint8+1)...)}
}

// Room is the length of the lists that Walk needs. It may pad each level to a whole vector, and writes past the end.
func (f *Forest) Room() int { return len(f.splits) + 8*(f.levels+1) }

// Walk lists the splits that a row reaches, with its strength in the left child of each, and adds up their weights by
// that. The list may be padded with splits of no strength.
//
// It goes breadth first across the trees and never branches on a degree, so that it can take several splits at once.
func (f *Forest) Walk(row []Input, reached []uint64, strengths []float64) (count int, sum float64) {
	reached, strengths = reached[:f.Room()], strengths[:f.Room()]
	for root := range f.roots {
		reached[root], strengths[root] = uint64(root), 1
	}
	return walk(f.splits, row[:f.inputs], f.tables, reached, strengths, f.roots)
}

func walkPortable(splits []Split, row []Input, tables []uint8, reached []uint64, strengths []float64, end int) (int, float64) {
	sum := 0.0
	// A child is always written, and the next overwrites it unless it is a split that the row reaches.
	add := func(child uint32, strength float64) int {
		reached[end], strengths[end] = uint64(child), strength
		return int(min(uint64(child), math.Float64bits(strength), 1))
	}
	for i := 0; i < end; i++ {
		s, whole := &splits[reached[i]], strengths[i]
		in := &row[s.Input]
		degree := max(min((s.End-in.X)*s.Slope, 1), float64(tables[s.Keys+uint32(in.Key)]))
		if math.IsNaN(in.X) {
			degree = s.Missing
		}
		left := float64(whole * degree)
		strengths[i], sum = left, sum+left*s.Weight
		end += add(s.Left, left)
		end += add(s.Right, whole-left)
	}
	return end, sum
}
