// Package lowrank averages the products of many tables of factors, in bounded memory.
//
// The mean of V·Vᵀ over the samples is X·Xᵀ, where X has all their columns side by side. Whenever X is full, it is
// cut back to its leading directions by orthogonal iteration. Averaging the factors themselves would lose the weak
// directions, which come and go among the samples.
package lowrank

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// Mean adds up products.
type Mean struct {
	whole block
	// split, if not 0, says that only the products of a row before it with a row from it on matter.
	split int
	// weights make errors count for more in the rows that are used more.
	weights       []float32
	factors       int
	rank, working int
	used, samples int
}

// New returns an empty mean of tables with so many factors. counts says how often each row is used.
func New(counts []int32, split, factors, rank, samples, threads int) *Mean {
	const spare, columns, cells = 16, 496, 1 << 27
	m := &Mean{split: split, weights: make([]float32, len(counts)), factors: factors, rank: rank, working: rank + spare}
	width := simd.Padded(max(m.working+2*factors, min(factors*samples, columns, cells/max(1, len(counts)))))
	m.whole = block{table: make([]float32, len(counts)*width), width: width, threads: threads}
	for row, count := range counts {
		m.weights[row] = float32(math.Sqrt(float64(count + 1)))
	}
	return m
}

// Add takes a sample, whose rows are so far apart.
func (m *Mean) Add(ctx context.Context, table []float32, stride int) {
	if m.used+m.factors > m.whole.width {
		m.compress(ctx, 1)
	}
	for row, weight := range m.weights {
		simd.Axpy(weight, table[row*stride:][:m.factors], m.whole.row(row)[m.used:])
	}
	m.used += m.factors
	m.samples++
}

// Write fills the first rank columns of a table with factors whose products are the mean.
func (m *Mean) Write(ctx context.Context, table []float32, stride int) {
	if m.used > m.rank {
		m.compress(ctx, 3)
	}
	scale := float32(1 / math.Sqrt(float64(m.samples)))
	for row, weight := range m.weights {
		simd.Axpy(scale/weight, m.whole.row(row)[:m.rank], table[row*stride:])
	}
}

// compress starts from the leading columns, which were the answer last time.
func (m *Mean) compress(ctx context.Context, passes int) {
	mixes := newBlock(m.working, m.whole.width)
	if m.split == 0 {
		columns := m.whole.leading(m.working)
		for range passes {
			m.whole.combine(ctx, mixes, columns)
			mixes.orthonormalise(ctx)
			m.whole.project(ctx, columns, mixes)
		}
		m.whole.replace(columns)
	} else {
		m.compressAcross(ctx, mixes, passes)
	}
	m.used = m.working
}

// compressAcross approximates left·rightᵀ.
func (m *Mean) compressAcross(ctx context.Context, mixes block, passes int) {
	left, right := m.whole.cut(m.split)
	if left.rows() > right.rows() {
		left, right = right, left
	}
	basis, loadings := newBlock(m.working, simd.Padded(left.rows())), right.leading(m.working)
	for range passes {
		right.combine(ctx, mixes, loadings)
		left.project(ctx, basis, mixes)
		basis.orthonormalise(ctx)
		left.combine(ctx, mixes, basis)
		right.project(ctx, loadings, mixes)
	}
	for f := range m.working {
		if size := float32(math.Sqrt(float64(length(loadings.row(f))))); size > 0 {
			scale(basis.row(f), size)
			scale(loadings.row(f), 1/size)
		}
	}
	left.replace(basis)
	right.replace(loadings)
}
