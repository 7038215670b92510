package ials

import (
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// cachedFloats is how much of a table fits in the nearest cache, with room to spare.
const cachedFloats = 4096

// gramOf is the weighted sum of the rows' outer products.
func gramOf(m linalg.Dense, weights []float32, threads int) linalg.Dense {
	const mostParts, chunk = 16, 64
	grain := max(512, (m.Rows()+mostParts-1)/mostParts)
	parts, rows := make([][]float32, (m.Rows()+grain-1)/grain), numeric.Upto(chunk)
	parallel.For(threads, m.Rows(), grain, func(_, low, high int) {
		sums := make([]float32, (m.Stride+2)*m.Stride)
		for first := low; first < high; first += chunk {
			some := rows[:min(chunk, high-first)]
			simd.AddOuter(sums, m.Data[first*m.Stride:], m.Stride, some, weights[first:], weights[first:])
		}
		parts[low/grain] = sums
	})
	for _, part := range parts[1:] {
		simd.Axpy(1, part, parts[0])
	}
	gram := linalg.Dense{Columns: m.Columns, Stride: m.Stride, Data: parts[0][:m.Columns*m.Stride]}
	for i := range m.Columns {
		clear(gram.Row(i)[m.Columns:])
		for j, sum := range gram.Row(i)[:i] {
			gram.Row(j)[i] = sum
		}
	}
	return gram
}

func diagonalOf(m linalg.Dense) []float32 {
	diagonal := make([]float32, m.Columns)
	for j := range diagonal {
		diagonal[j] = m.Row(j)[j]
	}
	return diagonal
}

// axesOf returns the rotation that makes a Gram matrix diagonal, and that diagonal, falling.
func axesOf(m linalg.Dense) (rotation linalg.Dense, spectrum []float32, err error) {
	stride := m.Columns | 1 // LAPACK walks down columns, which at a power of two would all fall in one set of the cache
	gram := blas64.Symmetric{Uplo: blas.Lower, N: m.Columns, Stride: stride, Data: make([]float64, m.Columns*stride)}
	for i := range m.Columns {
		for j, sum := range m.Row(i)[:i+1] {
			gram.Data[i*stride+j] = float64(sum)
		}
	}
	const workPerFactor = 64
	values, work := make([]float64, m.Columns), make([]float64, workPerFactor*m.Columns)
	if !lapack64.Syev(lapack.EVCompute, gram, values, work, len(work)) {
		return rotation, nil, errors.New("find the factors' axes: they are not finite")
	}
	rotation, spectrum = linalg.NewDense(m.Columns, m.Columns), make([]float32, m.Columns)
	for rising, value := range values {
		axis := m.Columns - 1 - rising
		spectrum[axis] = max(part.Bounded(float32(value)), 0)
		for j := range m.Columns {
			rotation.Row(j)[axis] = float32(gram.Data[j*gram.Stride+rising])
		}
	}
	return rotation, spectrum, nil
}

// rotate multiplies the rows by a square matrix, a block of which stays in the cache for many of them.
func rotate(m linalg.Dense, rotation linalg.Dense, threads int) {
	const grain = 64
	slab, all := max(cachedFloats/m.Stride, simd.Block), numeric.Upto(m.Columns)
	turned := linalg.NewDense(threads*grain, m.Columns)
	parallel.For(threads, m.Rows(), grain, func(worker, low, high int) {
		block := turned.Data[worker*grain*m.Stride:][:(high-low)*m.Stride]
		clear(block)
		for first := 0; first < m.Columns; first += slab {
			for row := low; row < high; row++ {
				simd.GatherSum(block[(row-low)*m.Stride:][:m.Stride], rotation.Data,
					all[first:min(first+slab, m.Columns)], m.Row(row)[first:])
			}
		}
		copy(m.Data[low*m.Stride:], block)
	})
}

// bound brings the elements into the range that can be stored.
func bound(m linalg.Dense) {
	for i, x := range m.Data {
		m.Data[i] = part.Bounded(x)
	}
}

// lengthsOf are the rows' squared lengths. They overwrite dst, if that has room.
func lengthsOf(m linalg.Dense, dst []float32) []float32 {
	lengths := resized(dst, m.Rows())
	for row := range lengths {
		lengths[row] = simd.Dot(m.Row(row), m.Row(row))
	}
	return lengths
}
