// Package linalg holds the linear algebra that the families share.
package linalg

import (
	"github.com/fmsql/fmsql/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Vector is a sparse vector with ascending indices.
type Vector struct {
	Indices []int32
	Values  []float32
}

// Add appends an element, unless it is zero.
func (v *Vector) Add(index int32, x float32) {
	if x != 0 {
		v.Indices, v.Values = append(v.Indices, index), append(v.Values, x)
	}
}

// SquaredNorm is the inner product of a vector with itself.
func (v Vector) SquaredNorm() (sum float64) {
	for _, x := range v.Values {
		sum += float64(x) * float64(x)
	}
	return sum
}

// Dot is the inner product of a sparse vector and a dense one, in the precision of the second.
func Dot[T float32 | float64](x Vector, dense []T) T {
	var even, odd T // two sums, so that an addition need not wait for the last
	indices, values := x.Indices, x.Values
	for ; len(indices) >= 2 && len(values) >= 2; indices, values = indices[2:], values[2:] {
		even, odd = even+T(values[0])*dense[indices[0]], odd+T(values[1])*dense[indices[1]]
	}
	if len(indices) > 0 {
		even += T(values[0]) * dense[indices[0]]
	}
	return even + odd
}

// Axpy adds a multiple of a sparse vector to a dense one.
func Axpy[T float32 | float64](factor T, x Vector, dense []T) {
	values := x.Values[:len(x.Indices)]
	for i, index := range x.Indices {
		dense[index] += factor * T(values[i])
	}
}

// Sparse is a matrix in compressed sparse rows. The zero Sparse has no rows.
type Sparse struct {
	// Row i has Indices[Starts[i]:Starts[i+1]], and those Values.
	Starts  []int64
	Indices []int32
	Values  []float32
}

// Rows counts them.
func (s *Sparse) Rows() int { return max(len(s.Starts)-1, 0) }

// Row returns one, which must not be changed.
func (s *Sparse) Row(i int) Vector {
	low, high := s.Starts[i], s.Starts[i+1]
	return Vector{s.Indices[low:high:high], s.Values[low:high:high]}
}

// Append adds a copy of a row.
func (s *Sparse) Append(x Vector) {
	if s.Starts == nil {
		s.Starts = []int64{0}
	}
	s.Indices, s.Values = append(s.Indices, x.Indices...), append(s.Values, x.Values...)
	s.Starts = append(s.Starts, int64(len(s.Indices)))
}

// Select returns the given rows, in that order.
func (s *Sparse) Select(rows []int32) *Sparse {
	selected := &Sparse{}
	for _, row := range rows {
		selected.Append(s.Row(int(row)))
	}
	return selected
}

// Variance is the total variance of so many columns, or 0 if it is lost in rounding.
func (s *Sparse) Variance(columns int) float64 {
	mean, squares := make([]float64, columns), Vector{Values: s.Values}.SquaredNorm()/float64(s.Rows())
	Axpy(1/float64(s.Rows()), Vector{s.Indices, s.Values}, mean)
	if variance := squares - floats.Dot(mean, mean); variance > 1e-12*squares {
		return variance
	}
	return 0
}

// Transpose returns a row for each of so many columns.
func (s *Sparse) Transpose(columns int) *Sparse {
	starts, rows, values := Transpose(s.Starts, s.Indices, s.Values, columns, nil)
	return &Sparse{starts, rows, values}
}

// NewSparse builds a matrix on several threads. Each calls newReader for a function of its own that returns a row.
func NewSparse(threads, rows int, newReader func() func(row int) Vector) *Sparse {
	const grain = 512
	parts := make([]Sparse, (rows+grain-1)/grain)
	parallel.For(threads, rows, grain, func(_, low, high int) {
		for row, read := low, newReader(); row < high; row++ {
			parts[low/grain].Append(read(row))
		}
	})
	entries := 0
	for i := range parts {
		entries += len(parts[i].Values)
	}
	all := &Sparse{make([]int64, 1, rows+1), make([]int32, 0, entries), make([]float32, 0, entries)}
	for row := range rows {
		all.Append(parts[row/grain].Row(row % grain))
	}
	return all
}
