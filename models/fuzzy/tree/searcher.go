package tree

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/internal/simd"
	"gonum.org/v1/gonum/floats"
)

// searcher tries the tests of one attribute in one node.
type searcher struct {
	*grower
	histogram   []float64
	whole       []float64 // the node's masses
	cost, noise float64

	masses      [][]float64 // for each of the node's masses, its part in each of the attribute's bins
	before      []float64   // the same, for all the bins before each
	degrees     []float64   // of each bin in the node's region
	outside     []float64
	left, right []float64
}

func (s *searcher) try(attribute int, within region) test {
	a := &s.attributes[attribute]
	if s.left == nil {
		width := len(s.whole)
		s.left, s.right, s.outside = make([]float64, width), make([]float64, width), make([]float64, width)
		s.masses = make([][]float64, width)
	}
	open := s.openWithin(attribute, within)
	if !a.isKey && len(open) == 0 {
		return test{}
	}
	if s.degrees = s.degrees[:0]; !within.isWhole() {
		s.degrees = s.grower.degrees(attribute, within, s.degrees)
	}
	for i, whole := range s.whole {
		masses := s.histogram[i*s.width+a.first:][:len(a.bins)+1]
		masses[a.common] = whole - floats.Sum(masses)
		// A row's degree in the node includes its degree in the region, which a narrower region replaces.
		for bin, degree := range s.degrees {
			if degree != 1 {
				masses[bin] /= max(degree, 1e-6)
			}
		}
		s.masses[i] = masses
	}
	if a.isKey {
		return s.tryKeys(attribute, within)
	}
	return s.tryBorders(attribute, within, open)
}

// gain is that of dividing the node into s.left and the rest.
func (s *searcher) gain() float64 {
	split := s.target.split
	for i, mass := range s.left {
		s.right[i] = s.whole[i] - mass
	}
	if least := max(s.Gamma/2, 0.01); split.size(s.left) < least || split.size(s.right) < least {
		return 0
	}
	if gain := s.cost - split.cost(s.left) - split.cost(s.right); gain > 1e-6 {
		return gain
	}
	return 0
}

// tryBorders looks at two dozen of the open borders, and then closer and closer around the best.
func (s *searcher) tryBorders(attribute int, within region, open []int) test {
	candidates, bins := s.candidates[attribute], len(s.masses[0])
	s.before = slices.Grow(s.before[:0], bins*len(s.masses))[:bins*len(s.masses)]
	for i, masses := range s.masses {
		before, sum := s.before[i*bins:][:bins], 0.0
		for bin, mass := range masses[:candidates[open[len(open)-1]].from+1] {
			before[bin] = sum
			sum += mass
		}
	}
	if clear(s.outside); within.lower >= 0 {
		s.takeBelow(&candidates[within.lower])
		copy(s.outside, s.left)
	}
	best, greatest, lastSize := 0, 0.0, 0.0
	look := func(place int) {
		if place < 0 || place >= len(open) {
			return
		}
		s.takeBelow(&candidates[open[place]])
		// Deep in the tree most bins are all but empty, and a border that takes in no more is no better.
		if size := s.target.split.size(s.left); math.Abs(size-lastSize) >= 0.1 {
			if gain := s.gain(); gain > greatest {
				best, greatest = place, gain
			}
			lastSize = size
		}
	}
	stride := 1 + len(open)/24
	for place := stride / 2; place < len(open); place += stride {
		look(place)
	}
	for stride > 1 {
		centre := best
		stride = (stride + 1) / 2
		look(centre - stride)
		look(centre + stride)
	}
	return test{gain: greatest, attribute: attribute, border: open[best]}
}

// takeBelow sets s.left to the node's masses below a border.
func (s *searcher) takeBelow(b *border) {
	for i, masses := range s.masses {
		s.left[i] = s.before[i*len(masses)+int(b.from)] + simd.Dot64(b.degrees, masses[b.from:]) +
			b.prior*masses[len(masses)-1] - s.outside[i]
	}
}

// tryKeys orders the keys by their share of the node's commonest class, or by their mean, and cuts that list.
// Each key past two costs what it would gain by chance.
func (s *searcher) tryKeys(attribute int, within region) test {
	a, split := &s.attributes[attribute], s.target.split
	leading := floats.MaxIdx(s.whole)
	if split == variance {
		leading = 1
	}
	var present []int
	shares := make([]float64, len(a.bins))
	for bin := range a.bins {
		for i, masses := range s.masses {
			s.left[i] = masses[bin]
		}
		if size := split.size(s.left); within.hasKey(bin) && size > 1e-6 {
			present, shares[bin] = append(present, bin), s.left[leading]/size
		}
	}
	slices.SortStableFunc(present, func(x, y int) int { return cmp.Compare(shares[x], shares[y]) })
	best, taken := test{attribute: attribute}, []int(nil)
	clear(s.left)
	for place, bin := range present[:max(0, len(present)-1)] {
		for i, masses := range s.masses {
			s.left[i] += masses[bin] + a.bins[bin].share*masses[a.missing()]
		}
		if gain := s.gain() - s.noise*float64(len(present)-2); gain > best.gain {
			// Keys that the node has not seen go with the greater part.
			if best.gain, taken = gain, present[:place+1]; split.size(s.left) > split.size(s.right) {
				taken = present[place+1:]
			}
		}
	}
	best.keys = make([]bool, len(a.bins))
	for _, bin := range taken {
		best.keys[bin] = true
	}
	return best
}
