package tree

import (
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// search is the scratch space for finding a node's best test.
type search struct {
	// histograms has one for each share of the node's rows. Each holds the first mass of every bin, then the second…
	histograms [][]float64
	workers    []searcher
	tests      []test
}

func (g *grower) bestTest(leaf *branch) test {
	m := &leaf.members[shaping]
	if leaf.depth >= g.MaxDepth || len(m.rows) < 2 {
		return test{}
	}
	whole, noise, settled := g.sumUp(m)
	if settled {
		return test{}
	}
	histogram, cost := g.histogram(m), g.target.split.cost(whole)
	if g.search.workers == nil {
		g.search.workers, g.search.tests = make([]searcher, g.Threads), make([]test, len(g.attributes))
	}
	grain := 1 + 8192*len(g.attributes)/(len(histogram)+1)
	parallel.For(g.Threads, len(g.attributes), grain, func(worker, low, high int) {
		s := &g.search.workers[worker]
		s.grower, s.histogram, s.whole, s.cost, s.noise = g, histogram, whole, cost, noise
		for i := low; i < high; i++ {
			g.search.tests[i] = s.try(i, leaf.regionOf(i))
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
func (g *grower) sumUp(m *members) (masses []float64, noise float64, settled bool) {
	t := g.target
	masses = make([]float64, t.width+1)
	var squares float64
	for i, row := range m.rows {
		r, degree := &t.rows[row], m.degrees[i]
		if masses[r.slot] += float64(degree * r.first); t.numbers != nil {
			masses[r.slot+1] += float64(degree * r.second)
			squares += float64(degree*r.second) * t.numbers[row]
		}
	}
	masses = masses[:t.width]
	size := t.split.size(masses)
	if t.split == variance {
		noise = (squares + variance.cost(masses)) / max(size, negligible)
		return masses, noise, size < g.Gamma || noise < 1e-6
	}
	return masses, 0.5, size < g.Gamma || slices.Max(masses) >= g.Beta*size
}

// histogram adds up the masses in every bin but the common ones. The shares depend on the rows alone, so the sums
// are the same on any number of threads.
func (g *grower) histogram(m *members) []float64 {
	count := len(m.rows)
	grain := max(4096, g.width/4, (count+3)/4)
	for len(g.search.histograms)*grain < count {
		g.search.histograms = append(g.search.histograms, make([]float64, g.width*g.target.width))
	}
	parallel.For(g.Threads, count, grain, func(_, low, high int) {
		histogram := g.search.histograms[low/grain]
		clear(histogram)
		for i, row := range m.rows[low:high] {
			r, degree, cells := &g.target.rows[row], m.degrees[low+i], g.cells[g.starts[row]:g.starts[row+1]]
			own := histogram[int(r.slot)*g.width:]
			if addToCells(own, cells, float64(degree*r.first)); r.second != 0 {
				addToCells(own[g.width:], cells, float64(degree*r.second))
			}
		}
	})
	for _, share := range g.search.histograms[1 : (count+grain-1)/grain] {
		simd.Axpy64(1, share, g.search.histograms[0])
	}
	return g.search.histograms[0]
}

//go:noinline // inlined, its variables would not stay in registers
func addToCells(masses []float64, cells []int32, mass float64) {
	for _, cell := range cells {
		masses[cell] += mass
	}
}
