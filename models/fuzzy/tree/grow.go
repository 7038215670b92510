package tree

import (
	"context"
	"slices"
)

// grower adds one test at a time, wherever it gains most. Each test divides the terms of one attribute in two, and
// may first divide one of those terms by a new border, so the terms come to fit the data. Memberships multiply
// along a path, so that a row's memberships in the leaves add up to 1.
type grower struct {
	*binned
	Settings
	target     *target
	candidates [][]border // for each attribute
	// For each attribute, ascending: the candidates that tests use, and those that they still could.
	chosen, open [][]int
	rows         [parts][]int32
	root         *branch
	leaves       []*branch
	search       search
	spare        []float32 // scratch for share
}

// part is one of the two sets of rows that follow a tree as it grows.
type part int

const (
	shaping part = iota
	heldOut      // they do not shape it, and so can judge it
	parts
)

// branch is a node as it grows.
type branch struct {
	parent   *branch
	children []*branch
	depth    int
	// attribute is what the parent tests, and within the part of it that leads here.
	attribute int
	within    region
	members   [parts]members
	searched  bool
	best      test
	outcome
}

// test divides a region in two: at a border, or into some keys and the rest.
type test struct {
	gain      float64
	attribute int
	border    int
	keys      []bool
}

func (g *grower) start(candidates [][]border, rows [parts][]int32) {
	g.candidates, g.rows, g.root = candidates, rows, &branch{}
	for p, rows := range rows {
		g.root.members[p] = members{rows, slices.Repeat([]float32{1}, len(rows))}
	}
	g.leaves, g.chosen, g.open = []*branch{g.root}, make([][]int, len(candidates)), make([][]int, len(candidates))
	all := make([]int, mostBins)
	for i := range all {
		all[i] = i
	}
	for attribute := range candidates {
		g.open[attribute] = all[:len(candidates[attribute])]
	}
}

// growTo adds tests until there are so many leaves, or none gains. It reports whether it added any.
func (g *grower) growTo(ctx context.Context, leaves int) (grew bool) {
	for len(g.leaves) < leaves && ctx.Err() == nil {
		place := 0
		for i, leaf := range g.leaves {
			if !leaf.searched {
				leaf.best, leaf.searched = g.bestTest(leaf), true
			}
			if leaf.best.gain > g.leaves[place].best.gain {
				place = i
			}
		}
		leaf := g.leaves[place]
		switch t := leaf.best; {
		case t.gain == 0:
			return grew
		case t.keys == nil && !slices.Contains(g.open[t.attribute], t.border):
			leaf.searched = false // another test has since taken its place among the borders
		default:
			g.divide(leaf)
			g.leaves, grew = slices.Replace(g.leaves, place, place+1, leaf.children...), true
		}
	}
	return grew
}

// choose gives an attribute a border, and closes the candidates that no longer fit.
func (g *grower) choose(attribute, border int) {
	place, found := slices.BinarySearch(g.chosen[attribute], border)
	if found {
		return
	}
	chosen, candidates := slices.Insert(g.chosen[attribute], place, border), g.candidates[attribute]
	g.chosen[attribute] = chosen
	g.open[attribute] = slices.DeleteFunc(slices.Clone(g.open[attribute]), func(other int) bool {
		lower, upper := &candidates[min(other, border)], &candidates[max(other, border)]
		return !slices.Contains(chosen, other) && (len(chosen)+1 >= g.Terms || !lower.precedes(upper))
	})
}

// openWithin lists the borders that could divide a region.
func (g *grower) openWithin(attribute int, within region) []int {
	open := g.open[attribute]
	if within.upper >= 0 {
		open = open[:slices.Index(open, within.upper)]
	}
	if within.lower >= 0 {
		open = open[slices.Index(open, within.lower)+1:]
	}
	return open
}

func (g *grower) divide(leaf *branch) {
	t, whole := leaf.best, leaf.regionOf(leaf.best.attribute)
	halves := [2]region{whole, whole}
	if t.keys == nil {
		halves[0].upper, halves[1].lower = t.border, t.border
		g.choose(t.attribute, t.border)
	} else {
		halves[0].keys, halves[1].keys = t.keys, make([]bool, len(t.keys))
		for bin, taken := range t.keys {
			halves[1].keys[bin] = !taken && whole.hasKey(bin)
		}
	}
	for _, half := range halves {
		leaf.children = append(leaf.children,
			&branch{parent: leaf, depth: leaf.depth + 1, attribute: t.attribute, within: half})
	}
	g.route(leaf)
}
