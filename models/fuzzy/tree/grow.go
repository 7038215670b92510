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
	chosen     [][]int    // for each attribute, its candidates that tests use, ascending
	heldOut    []bool     // rows that follow the tree but do not shape it; nil if there are none
	root       *branch
	leaves     []*branch
	threads    int
	search     search
}

// branch is a node as it grows.
type branch struct {
	parent   *branch
	children []*branch
	depth    int
	// attribute is what the parent tests, and within the part of it that leads here.
	attribute int
	within    region
	members   []member
	best      test
}

// region is a part of an attribute: between two of its candidate borders, or some of its keys.
type region struct {
	lower, upper int    // -1 for no border
	keys         []bool // for each bin; nil for all
}

// test divides a region in two: at a border, or into some keys and the rest.
type test struct {
	gain      float64
	attribute int
	border    int
	keys      []bool
}

func (b *branch) regionOf(attribute int) region {
	for ; b.parent != nil; b = b.parent {
		if b.attribute == attribute {
			return b.within
		}
	}
	return region{lower: -1, upper: -1}
}

// degrees fills dst with each bin's membership in a region, the missing bin's last.
func (g *grower) degrees(attribute int, within region, dst []float64) []float64 {
	a := &g.attributes[attribute]
	dst = append(dst[:0], make([]float64, len(a.bins)+1)...)
	for bin := range dst {
		switch {
		case within.keys != nil && bin < a.missing() && within.keys[bin]:
			dst[bin], dst[a.missing()] = 1, dst[a.missing()]+a.bins[bin].share
		case within.keys != nil:
		case within.upper >= 0:
			dst[bin] = g.candidates[attribute][within.upper].degree(a, bin)
		default:
			dst[bin] = 1
		}
		if within.lower >= 0 {
			dst[bin] -= g.candidates[attribute][within.lower].degree(a, bin)
		}
	}
	return dst
}

func (g *grower) start(rows []int32) {
	g.root = &branch{members: make([]member, len(rows))}
	for i, row := range rows {
		g.root.members[i] = member{row, 1}
	}
	g.leaves, g.chosen = []*branch{g.root}, make([][]int, len(g.attributes))
	g.root.best = g.bestTest(g.root)
}

// growTo adds tests until there are so many leaves, or none gains. It reports whether it added any.
func (g *grower) growTo(ctx context.Context, leaves int) (grew bool) {
	for len(g.leaves) < leaves && ctx.Err() == nil {
		place := 0
		for i, leaf := range g.leaves {
			if leaf.best.gain > g.leaves[place].best.gain {
				place = i
			}
		}
		leaf := g.leaves[place]
		switch t := leaf.best; {
		case t.gain == 0:
			return grew
		case t.keys == nil && !g.fits(t.attribute, t.border):
			leaf.best = g.bestTest(leaf) // another test has since taken its place among the borders
		default:
			g.divide(leaf)
			g.leaves, grew = slices.Replace(g.leaves, place, place+1, leaf.children...), true
			for _, child := range leaf.children {
				if len(g.leaves) < g.MaxRules {
					child.best = g.bestTest(child)
				}
			}
		}
	}
	return grew
}

// fits reports whether an attribute has a border, or can take it.
func (g *grower) fits(attribute, border int) bool {
	chosen, candidates := g.chosen[attribute], g.candidates[attribute]
	place, found := slices.BinarySearch(chosen, border)
	return found || (len(chosen)+1 < g.Terms &&
		(place == 0 || candidates[chosen[place-1]].precedes(&candidates[border])) &&
		(place == len(chosen) || candidates[border].precedes(&candidates[chosen[place]])))
}

func (g *grower) divide(leaf *branch) {
	t, whole := leaf.best, leaf.regionOf(leaf.best.attribute)
	parts := [2]region{whole, whole}
	if t.keys == nil {
		parts[0].upper, parts[1].lower = t.border, t.border
		if place, found := slices.BinarySearch(g.chosen[t.attribute], t.border); !found {
			g.chosen[t.attribute] = slices.Insert(g.chosen[t.attribute], place, t.border)
		}
	} else {
		parts[0].keys, parts[1].keys = t.keys, make([]bool, len(t.keys))
		for bin, taken := range t.keys {
			parts[1].keys[bin] = !taken && (whole.keys == nil || whole.keys[bin])
		}
	}
	shares := g.degrees(t.attribute, parts[0], nil)
	for bin, degree := range g.degrees(t.attribute, whole, nil) {
		shares[bin] = min(1, shares[bin]/max(degree, negligible))
	}
	for _, part := range parts {
		leaf.children = append(leaf.children, &branch{
			parent: leaf, depth: leaf.depth + 1, attribute: t.attribute, within: part,
			members: make([]member, 0, len(leaf.members)/2)})
	}
	a, least := &g.attributes[t.attribute], float32(max(g.Alpha, 1e-6))
	for _, m := range leaf.members {
		first := m.degree * float32(shares[g.binOf(m.row, a)])
		for side, degree := range [2]float32{first, m.degree - first} {
			if child := leaf.children[side]; degree >= least {
				child.members = append(child.members, member{m.row, degree})
			}
		}
	}
	leaf.members = nil
}
