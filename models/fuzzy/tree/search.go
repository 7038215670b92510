package tree

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
)

// search is the scratch space for finding a node's best test.
type search struct {
	histograms [][]float64 // the masses in each bin, for each part of the node's rows
	workers    []searcher
	tests      []test
}

// searcher tries the tests of one attribute.
type searcher struct {
	*grower
	whole       []float64 // the node's masses
	cost, noise float64
	degrees     []float64
	sums        []float64
	left, right []float64
}

func (g *grower) bestTest(leaf *branch) test {
	if leaf.depth >= g.MaxDepth || len(leaf.members) < 2 {
		return test{}
	}
	whole, noise, settled := g.sumUp(leaf.members)
	if settled {
		return test{}
	}
	histogram, width := g.histogram(leaf.members), g.target.width
	g.search.tests = append(g.search.tests[:0], make([]test, len(g.attributes))...)
	if g.search.workers == nil {
		g.search.workers = make([]searcher, g.threads)
	}
	parallel.For(g.threads, len(g.attributes), 1+8192*len(g.attributes)/(g.width*width+1), func(worker, low, high int) {
		s := &g.search.workers[worker]
		s.grower, s.whole, s.cost, s.noise = g, whole, g.target.split.cost(whole), noise
		for i := low; i < high; i++ {
			a := &g.attributes[i]
			g.search.tests[i] = s.try(i, leaf.regionOf(i), histogram[a.first*width:][:(len(a.bins)+1)*width])
		}
	})
	var best test
	for _, t := range g.search.tests {
		if t.gain > best.gain {
			best = t
		}
	}
	return best
}

// sumUp returns a node's masses, and the gain that chance gives one more parameter. It is settled if β or γ make the
// node a leaf.
func (g *grower) sumUp(members []member) (masses []float64, noise float64, settled bool) {
	t := g.target
	masses = make([]float64, t.width+1)
	var squares float64
	for _, m := range members {
		if g.heldOut == nil || !g.heldOut[m.row] {
			r := &t.rows[m.row]
			masses[r.slot] += float64(m.degree * r.first)
			masses[r.slot+1] += float64(m.degree * r.second)
			squares += float64(m.degree * r.second * r.second / max(r.first, negligible))
		}
	}
	masses = masses[:t.width]
	size := t.split.size(masses)
	if t.split == variance {
		noise = (squares + variance.cost(masses)) / max(size, negligible)
		return masses, noise, size < g.Gamma || noise < 1e-7
	}
	return masses, 0.5, size < g.Gamma || slices.Max(masses) >= g.Beta*size
}

// histogram adds up the masses in every bin but the common ones. The parts depend on the rows alone, so the sums
// are the same on any number of threads.
func (g *grower) histogram(members []member) []float64 {
	width := g.target.width
	grain := max(8192, g.width, (len(members)+7)/8)
	for len(g.search.histograms)*grain < len(members) {
		g.search.histograms = append(g.search.histograms, make([]float64, g.width*width+1))
	}
	parallel.For(g.threads, len(members), grain, func(_, low, high int) {
		histogram := g.search.histograms[low/grain]
		clear(histogram)
		for _, m := range members[low:high] {
			if g.heldOut != nil && g.heldOut[m.row] {
				continue
			}
			r := &g.target.rows[m.row]
			first, second, own := float64(m.degree*r.first), float64(m.degree*r.second), histogram[r.slot:]
			cells := g.cells[g.starts[m.row]:g.starts[m.row+1]]
			if second == 0 {
				for _, cell := range cells {
					own[int(cell)*width] += first
				}
				continue
			}
			for _, cell := range cells {
				own[int(cell)*width] += first
				own[int(cell)*width+1] += second
			}
		}
	})
	for _, part := range g.search.histograms[1 : (len(members)+grain-1)/grain] {
		addScaled(g.search.histograms[0], 1, part)
	}
	return g.search.histograms[0]
}

func addScaled(dst []float64, scale float64, x []float64) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += scale * x[i]
	}
}

func (s *searcher) try(attribute int, within region, masses []float64) test {
	a, width := &s.attributes[attribute], s.target.width
	common := masses[a.common*width:][:width]
	copy(common, s.whole)
	s.degrees = s.grower.degrees(attribute, within, s.degrees)
	for bin := range s.degrees {
		if bin != a.common {
			addScaled(common, -1, masses[bin*width:])
		}
	}
	// A row's degree in the node includes its degree in the region, which a narrower region replaces.
	for bin, degree := range s.degrees {
		for i := bin * width; i < (bin+1)*width && degree != 1; i++ {
			masses[i] /= max(degree, 1e-6)
		}
	}
	s.left, s.right = append(s.left[:0], s.whole...), append(s.right[:0], s.whole...)
	if a.isKey {
		return s.tryKeys(attribute, masses)
	}
	return s.tryBorders(attribute, within, masses)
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

func (s *searcher) tryBorders(attribute int, within region, masses []float64) test {
	a, width, candidates := &s.attributes[attribute], s.target.width, s.candidates[attribute]
	s.sums = append(append(s.sums[:0], make([]float64, width)...), masses...) // the masses before each bin
	for i := width; i < len(s.sums); i++ {
		s.sums[i] += s.sums[i-width]
	}
	below := func(b *border, dst []float64) {
		copy(dst, s.sums[int(b.from)*width:])
		for bin := int(b.from); bin < int(b.to); bin++ {
			addScaled(dst, b.below(a.bins[bin].mean), masses[bin*width:])
		}
		addScaled(dst, b.prior, masses[a.missing()*width:])
	}
	outside := s.sums[len(s.sums)-width:]
	if clear(outside); within.lower >= 0 {
		below(&candidates[within.lower], outside)
	}
	if within.upper >= 0 {
		candidates = candidates[:within.upper]
	}
	best, before := test{attribute: attribute}, 0.0
	for i := within.lower + 1; i < len(candidates); i++ {
		if !s.fits(attribute, i) {
			continue
		}
		below(&candidates[i], s.left)
		addScaled(s.left, -1, outside)
		// Deep in the tree most bins are all but empty, and a border that takes in no more is no better.
		size := s.target.split.size(s.left)
		if math.Abs(size-before) < 0.1 {
			continue
		}
		before = size
		if gain := s.gain(); gain > best.gain {
			best.gain, best.border = gain, i
		}
	}
	return best
}

// tryKeys orders the keys by their share of the node's commonest class, or by their mean, and cuts that list.
// Each key past two costs what it would gain by chance.
func (s *searcher) tryKeys(attribute int, masses []float64) test {
	a, width, split := &s.attributes[attribute], s.target.width, s.target.split
	leading := slices.Index(s.whole, slices.Max(s.whole))
	if split == variance {
		leading = 1
	}
	var present []int
	s.sums = append(s.sums[:0], s.degrees...)
	for bin := range a.bins {
		own := masses[bin*width:][:width]
		if size := split.size(own); s.degrees[bin] > 0 && size > 1e-6 {
			present, s.sums[bin] = append(present, bin), own[leading]/size
		}
	}
	slices.SortStableFunc(present, func(x, y int) int { return cmp.Compare(s.sums[x], s.sums[y]) })
	best, taken := test{attribute: attribute}, []int(nil)
	clear(s.left)
	for i, bin := range present[:max(0, len(present)-1)] {
		addScaled(s.left, 1, masses[bin*width:])
		addScaled(s.left, a.bins[bin].share, masses[a.missing()*width:])
		if gain := s.gain() - s.noise*float64(len(present)-2); gain > best.gain {
			// Keys that the node has not seen go with the greater part.
			if best.gain, taken = gain, present[:i+1]; split.size(s.left) > split.size(s.right) {
				taken = present[i+1:]
			}
		}
	}
	best.keys = make([]bool, len(a.bins))
	for _, bin := range taken {
		best.keys[bin] = true
	}
	return best
}
