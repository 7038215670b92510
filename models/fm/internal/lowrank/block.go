package lowrank

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// block is a matrix, stored row by row.
type block struct {
	table          []float32
	width, threads int
}

func newBlock(rows, width int) block { return block{table: make([]float32, rows*width), width: width} }

func (b block) rows() int { return len(b.table) / b.width }

func (b block) row(i int) []float32 { return b.table[i*b.width:][:b.width] }

func (b block) cut(row int) (before, after block) {
	before, after = b, b
	before.table, after.table = b.table[:row*b.width], b.table[row*b.width:]
	return before, after
}

// leading returns the first columns as rows.
func (b block) leading(count int) block {
	columns := newBlock(count, simd.Padded(b.rows()))
	for i := range b.rows() {
		for f, x := range b.row(i)[:count] {
			columns.table[f*columns.width+i] = x
		}
	}
	return columns
}

// replace makes the rows of columns the first columns, and the rest zero.
func (b block) replace(columns block) {
	clear(b.table)
	for i := range b.rows() {
		row := b.row(i)[:columns.rows()]
		for f := range row {
			row[f] = columns.table[f*columns.width+i]
		}
	}
}

// combine sets dst = by·b.
func (b block) combine(ctx context.Context, dst, by block) {
	clear(dst.table)
	parallel.For(b.threads, dst.rows(), 8, func(_, low, high int) {
		const cached = 16
		numbers := numeric.Upto(cached)
		for top := 0; top < b.rows() && ctx.Err() == nil; top += cached {
			for f := low; f < high; f++ {
				simd.GatherSum(dst.row(f), b.table[top*b.width:], numbers[:min(cached, b.rows()-top)], by.row(f)[top:])
			}
		}
	})
}

// project sets dst = by·bᵀ.
func (b block) project(ctx context.Context, dst, by block) {
	const cached = 12
	numbers := numeric.Upto(cached)
	parallel.For(b.threads, b.rows(), 16*cached, func(_, low, high int) {
		for top := low; top < high && ctx.Err() == nil; top += cached {
			for f := range dst.rows() {
				simd.GatherDots(dst.row(f)[top:], b.table[top*b.width:], numbers[:min(cached, high-top)], by.row(f))
			}
		}
	})
}

// orthonormalise is Gram–Schmidt, twice over for the sake of float32. A row that adds nothing becomes zero.
func (b block) orthonormalise(ctx context.Context) {
	for f := 0; f < b.rows() && ctx.Err() == nil; f++ {
		row := b.row(f)
		for _, least := range []float32{1e-6, 0.5} {
			before := length(row)
			for earlier := range f {
				simd.Axpy(-simd.Dot(row, b.row(earlier)), b.row(earlier), row)
			}
			if after := length(row); after > least*before && after > 1e-30 {
				scale(row, 1/after)
			} else {
				clear(row)
			}
		}
	}
}

func length(row []float32) float32 {
	squares := 0.0
	for _, x := range row {
		squares += float64(x) * float64(x)
	}
	return float32(math.Sqrt(squares))
}

func scale(row []float32, factor float32) {
	for i := range row {
		row[i] *= factor
	}
}
