package tree

import (
	"math"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// candidate is a way to split a node.
type candidate struct {
	Split
	feature *feature
	// gain is twice the fall in loss, over the dispersion: by chance it would be about 1.
	gain float64
	// degrees is each bin's membership in the left side, and goesLeft its side in the crisp split that Split softens.
	*sides
}

type sides struct {
	degrees  [256]float32
	goesLeft [256]uint8
}

// search looks for the best split of one node.
type search struct {
	*grower
	node      *branch
	histogram histogram
	// hessian is the node's own, and minHessian what each side must have of it.
	hessian, minHessian float64
	cases               float64 // about what could be gained in all

	order         [256]uint8
	scores, lefts [256]float64
}

func (g *grower) newSearch(node *branch, h histogram, size float64) *search {
	s, _ := g.searches.Get().(*search)
	if s == nil {
		s = &search{grower: g}
	}
	s.node, s.histogram, s.hessian, s.cases = node, h, 0, size*float64(len(h))/g.rowsPerCase()
	for _, sums := range h {
		s.hessian += sums[g.width].hessian()
	}
	s.minHessian = s.hessian * g.minLeaf / size
	return s
}

// scoreOf is twice the fall in loss that a Newton step gives some rows.
func (g *grower) scoreOf(p pair) float64 {
	return p.gradient() * p.gradient() / (p.hessian() + g.lambda)
}

// bestSplit finds the feature and the gain of the best split of a node of so many rows. The gain is 0 if there is none.
func (g *grower) bestSplit(b *branch, h histogram, size float64) (best candidate) {
	s, node := g.newSearch(b, h, size), uint64(h[0][g.width])
	defer g.searches.Put(s)
	for i := range g.features {
		f := &g.features[i]
		if (g.featureShare < 1 && g.chance(node, i) > g.featureShare) || !s.mayGain(f, best.gain) {
			continue
		}
		if gain := s.try(f).gain; gain > max(best.gain, 1e-6) {
			best = candidate{feature: f, gain: gain}
		}
	}
	return best
}

// mayGain is false for most numeric features whose best cut gains less than so much, and far quicker than try.
func (s *search) mayGain(f *feature, gain float64) bool {
	if f.keys != nil || s.linear || len(s.histogram) > 1 || len(f.bins) <= 4 {
		return true
	}
	own := s.histogram[0][f.offset:]
	total := s.histogram[0][s.width] - own[f.missingBin()]
	return simd.MayCutAbove(own[:len(f.bins)], total, s.lambda, s.minHessian, s.scoreOf(total)+gain/s.gainScale)
}

// ascending lists every bin.
var ascending = func() (bins [256]uint8) {
	for i := range bins {
		bins[i] = uint8(i)
	}
	return bins
}()

// try finds the best crisp cut of one feature.
func (s *search) try(f *feature) cut {
	switch bins := ascending[:len(f.bins)]; {
	case f.keys != nil:
		bins = s.occupied(f)
		s.sortCategories(f, bins)
		c := s.bestCut(f, bins, 0)
		const byChance = 0.7 // what the sorting gains for each key past two
		c.gain -= byChance * float64(max(0, len(bins)-2))
		return c
	case s.linear:
		if low, high := s.node.interval(f); !math.IsInf(low, 0) || !math.IsInf(high, 0) {
			return cut{}
		}
		return cut{gain: s.softGain(f, f.linear())}
	case s.disjoint:
		return s.bestFreeCut(f, s.occupied(f))
	default:
		return s.bestCut(f, bins, 0)
	}
}

// complete works out the split that bestSplit found.
func (g *grower) complete(b *branch, h histogram, size float64) {
	s := g.newSearch(b, h, size)
	defer g.searches.Put(s)
	c := &b.best
	c.sides = &sides{}
	switch f := c.feature; {
	case f.keys != nil:
		s.nameCategories(c, s.try(f))
	case g.linear:
		c.Split = f.linear()
	default:
		s.soften(c, s.bestFreeCut(f, s.occupied(f)))
	}
	for i, b := range c.feature.bins {
		if c.Keys == nil {
			c.degrees[i] = float32(c.Degree(b.mean))
		}
	}
	c.degrees[c.feature.missingBin()], c.goesLeft[c.feature.missingBin()] = float32(c.Missing), uint8(oneIf(c.Missing > 0.5))
}

// chance is a random number from 0 to 1 that depends on nothing but the tree, a node and a feature.
func (g *grower) chance(node uint64, feature int) float64 {
	const odd = 0x9e3779b97f4a7c15
	x := (g.seed*odd + node + uint64(feature)) * odd
	x = (x ^ x>>32) * odd
	return float64((x^x>>32)*odd>>40) / (1 << 24)
}

// occupied lists the bins of a feature in which the node has rows.
func (s *search) occupied(f *feature) []uint8 {
	count := 0
	for bin, sum := range s.histogram[0][f.offset:][:len(f.bins)] {
		s.order[uint8(count)] = uint8(bin)
		count += oneIf(sum != 0)
	}
	return s.order[:count]
}

func (s *search) hessianOf(f *feature, bin int) (hessian float64) {
	for _, sums := range s.histogram {
		hessian += sums[f.offset+bin].hessian()
	}
	return hessian
}
