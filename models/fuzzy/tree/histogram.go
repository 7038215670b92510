package tree

import (
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// pair is a sum of gradients, in its upper half, and of Hessians, in its lower, as whole numbers (Shi and others
// 2022). One addition adds both, and exactly: so the order of rows does not matter, and a sum can be subtracted.
type pair int64

// pairRange is what the gradients, and the Hessians, of all rows are scaled to add up to at most.
const pairRange = 1 << 30

func (p pair) gradient() float64 { return float64(p >> 32) }

func (p pair) hessian() float64 { return float64(uint32(p)) }

// histogram holds a node's sums for each output: one for every bin of every feature, and last their total.
type histogram [][]pair

func (g *grower) newHistogram() histogram {
	if pooled, ok := g.histograms.Get().(*histogram); ok {
		for _, sums := range *pooled {
			clear(sums)
		}
		return *pooled
	}
	return matrix[pair](len(g.gradients), g.width+1)
}

func (g *grower) release(h histogram) {
	if h != nil {
		g.histograms.Put(&h)
	}
}

func matrix[T any](rows, columns int) [][]T {
	m, all := make([][]T, rows), make([]T, rows*columns)
	for i := range m {
		m[i] = all[i*columns:][:columns:columns]
	}
	return m
}

func (h histogram) add(other histogram) {
	for output, sums := range h {
		for i, sum := range other[output][:len(sums)] {
			sums[i] += sum
		}
	}
}

func (h histogram) subtract(other histogram) {
	for output, sums := range h {
		simd.SubtractSums(sums, other[output])
	}
}

// scaleGradients chooses the units of pairs for the gradients of some rows.
func (g *grower) scaleGradients(rows []int32) {
	var sizes, squares, hessians float64
	for output, gradients := range g.gradients {
		own := g.hessians[output]
		for _, row := range rows {
			x := float64(gradients[row])
			sizes, squares, hessians = sizes+math.Abs(x), squares+x*x, hessians+float64(own[row])
		}
	}
	g.gradientScale, g.hessianScale = pairRange/max(sizes, negligible), pairRange/max(hessians, negligible)
	// By chance, a gain is about the dispersion of the gradients: for squared error, the variance of the residuals.
	dispersion := max(squares, negligible) * g.hessianScale / pairRange * g.rowsPerCase()
	g.gainScale = g.hessianScale / (g.gradientScale * g.gradientScale) / dispersion
	g.lambda = g.regularization * g.rowsPerCase() * g.hessianScale
	for output, pairs := range g.pairs {
		for _, row := range rows {
			pairs[row] = g.pairOf(output, row, 1)
		}
	}
}

// pairOf is what a row adds to a node that it belongs to by a degree. As in least squares on that degree, its gradient
// counts once by it, and its Hessian twice.
func (g *grower) pairOf(output int, row int32, degree float64) pair {
	gradient, hessian := float64(g.gradients[output][row]), float64(g.hessians[output][row])
	return pair(int64(gradient*degree*g.gradientScale)<<32 + int64(hessian*degree*degree*g.hessianScale) + 1)
}

// histogramOf adds up some rows.
func (g *grower) histogramOf(m members) histogram {
	const cellsPerThread = 1 << 16
	cells := len(m.rows) * len(g.gradients) * (1 + len(g.cells)/g.Data.Rows)
	parts := make([]histogram, min(g.threads, 1+cells/max(cellsPerThread, 8*g.width*len(g.gradients))))
	parallel.For(len(parts), len(parts), 1, func(_, part, _ int) {
		parts[part] = g.newHistogram()
		for output, sums := range parts[part] {
			g.accumulate(sums, output, m, part*len(m.rows)/len(parts), (part+1)*len(m.rows)/len(parts))
		}
	})
	for _, part := range parts[1:] {
		parts[0].add(part)
		g.release(part)
	}
	for _, sums := range parts[0] {
		for i := range g.features {
			if f := &g.features[i]; f.implicit >= 0 {
				rest := sums[g.width]
				for _, sum := range sums[f.offset:][:len(f.bins)+1] {
					rest -= sum
				}
				sums[f.offset+f.implicit] = rest
			}
		}
	}
	return parts[0]
}

func (g *grower) accumulate(sums []pair, output int, m members, low, high int) {
	if g.pairs != nil {
		sums[g.width] += addRows(sums, g.cells, g.starts, g.pairs[output], m.rows[low:high])
		return
	}
	for i, row := range m.rows[low:high] {
		own := g.pairOf(output, row, float64(m.degrees[low+i]))
		addToCells(sums, g.cells[g.starts[row]:g.starts[row+1]], own)
		sums[g.width] += own
	}
}

func addRows(sums []pair, cells []uint16, starts []int, pairs []pair, rows []int32) (total pair) {
	for _, row := range rows {
		addToCells(sums, cells[starts[row]:starts[row+1]], pairs[row])
		total += pairs[row]
	}
	return total
}

//go:noinline // inlined, its variables would not stay in registers
func addToCells(sums []pair, cells []uint16, own pair) {
	for ; len(cells) >= 4; cells = cells[4:] {
		sums[cells[0]] += own
		sums[cells[1]] += own
		sums[cells[2]] += own
		sums[cells[3]] += own
	}
	for _, cell := range cells {
		sums[cell] += own
	}
}
