package tree

import (
	"slices"
)

// region is a part of an attribute: between two of its candidate borders, or some of its keys.
type region struct {
	lower, upper int    // -1 for no border
	keys         []bool // for each bin; nil for all
}

func (r region) isWhole() bool { return r.lower < 0 && r.upper < 0 && r.keys == nil }

func (r region) hasKey(bin int) bool { return r.keys == nil || r.keys[bin] }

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

// route hands a node's members to its children.
func (g *grower) route(b *branch) {
	attribute := b.children[0].attribute
	shares := g.degrees(attribute, b.children[0].within, nil)
	for bin, degree := range g.degrees(attribute, b.regionOf(attribute), nil) {
		shares[bin] = min(1, shares[bin]/max(degree, negligible))
	}
	for p := range parts {
		b.children[0].members[p], b.children[1].members[p] = g.share(&b.members[p], &g.attributes[attribute], shares)
		b.members[p] = members{}
	}
}

// share gives each member a share of its degree, by its bin, in the first branch, and the rest in the second.
func (g *grower) share(m *members, a *attribute, shares []float64) (first, second members) {
	g.spare = slices.Grow(g.spare[:0], 2*len(m.rows))
	firsts, seconds := g.spare[:len(m.rows)], g.spare[len(m.rows):2*len(m.rows)]
	for i, row := range m.rows {
		firsts[i] = m.degrees[i] * float32(shares[g.binOf(row, a)])
		seconds[i] = m.degrees[i] - firsts[i]
	}
	least := float32(max(g.Alpha, 1e-6))
	return members{m.rows, firsts}.atLeast(least), members{m.rows, seconds}.atLeast(least)
}
