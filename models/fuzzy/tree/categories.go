package tree

import (
	"math"
	"slices"
)

// sortCategories orders bins by their shrunken Newton steps in the output where they differ most. For one output the
// best split is then a cut of that order (Fisher 1958).
func (s *search) sortCategories(f *feature, order []uint8) {
	if len(order) <= 2 {
		return
	}
	leading := s.histogram[0]
	if len(s.histogram) > 1 {
		leading = s.mostVaried(f, order)
	}
	total := leading[s.width]
	mean, prior := total.gradient()/total.hessian(), s.lambda+2*s.minHessian/s.minLeaf
	// A bin's number replaces the last bits of its step, since plain numbers sort fastest.
	steps := s.scores[:len(order)]
	for i, bin := range order {
		own := leading[f.offset+int(bin)]
		step := (own.gradient() - mean*own.hessian()) / (own.hessian() + prior)
		steps[i] = math.Float64frombits(math.Float64bits(step)&^0xff | uint64(bin))
	}
	slices.Sort(steps)
	for i, step := range steps {
		order[i] = uint8(math.Float64bits(step))
	}
}

// mostVaried is the histogram of the output in which some bins differ most.
func (s *search) mostVaried(f *feature, bins []uint8) []pair {
	leading, greatest := s.histogram[0], 0.0
	for _, sums := range s.histogram {
		spread := -s.scoreOf(sums[s.width])
		for _, bin := range bins {
			spread += s.scoreOf(sums[f.offset+int(bin)])
		}
		if spread > greatest {
			leading, greatest = sums, spread
		}
	}
	return leading
}

// nameCategories makes the smaller side the left one, whose keys the split names. So keys that the node has not seen
// go with the greater side, and those without a bin of their own, which cannot be named, are on the right.
func (s *search) nameCategories(c *candidate, best cut) {
	f, named, left := c.feature, best.bins[:best.count], 0.0
	for _, bin := range named {
		left += s.hessianOf(f, int(bin))
	}
	share := left / (s.hessian - s.hessianOf(f, f.missingBin()))
	if rare := slices.Index(best.bins, uint8(len(f.keys))); (rare < 0 && share > 0.5) || (rare >= 0 && rare < best.count) {
		named, share = best.bins[best.count:], 1-share
	}
	for _, bin := range named {
		c.Keys, c.degrees[bin], c.goesLeft[bin] = append(c.Keys, f.keys[bin]), 1, 1
	}
	slices.Sort(c.Keys)
	c.Missing = roundPrior(share)
}
