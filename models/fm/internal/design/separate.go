package design

import (
	"math/bits"
	"slices"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// colours is a set of groups. A feature that fits none of so many gets a group of its own.
type colours [8]uint64

const maxColours = 64 * len(colours{})

func (c *colours) firstFree() int {
	for word, taken := range c {
		if ^taken != 0 {
			return 64*word + bits.TrailingZeros64(^taken)
		}
	}
	return maxColours
}

// separated splits the features of a set into groups that share no row, the commonest first. Where the set is
// really several one-hot columns, as in a libFM file, this finds those columns again.
func (g *Group) separated(rows int) []*Group {
	order := numeric.Upto(len(g.Indices))
	slices.SortStableFunc(order, func(a, b int32) int { return g.Count(int(b)) - g.Count(int(a)) })
	groups, taken := make([]*Group, maxColours), make([]colours, rows)
	for _, i := range order {
		low, high := g.Starts[i], g.Starts[i+1]
		var clashes colours
		for _, row := range g.Rows[low:high] {
			for word, used := range &taken[row] {
				clashes[word] |= used
			}
		}
		colour := clashes.firstFree()
		if colour == maxColours {
			colour, groups = len(groups), append(groups, nil)
		} else {
			for _, row := range g.Rows[low:high] {
				taken[row][colour/64] |= 1 << (colour % 64)
			}
		}
		if groups[colour] == nil {
			groups[colour] = &Group{Starts: []int32{0}}
		}
		groups[colour].add(g.Indices[i], g.Rows[low:high], g.Values[low:high])
	}
	groups = slices.DeleteFunc(groups, func(group *Group) bool { return group == nil })
	for _, group := range groups {
		if !slices.ContainsFunc(group.Values, func(x float32) bool { return x != 1 }) {
			group.Values = nil
		}
	}
	return groups
}

func (g *Group) add(index int32, rows []int32, values []float32) {
	g.Indices, g.Rows, g.Values = append(g.Indices, index), append(g.Rows, rows...), append(g.Values, values...)
	g.Starts = append(g.Starts, int32(len(g.Rows)))
}
