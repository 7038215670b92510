// Package ridge solves the small weighted regression that gives one key its vector and its bias.
package ridge

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// Chunk is how many rows to add at a time, so that they stay in the nearest cache.
const Chunk = 128

// anchor ties the answer to its previous value, by a share of the diagonal that outweighs the rounding of float32.
const anchor = 2e-5

// System holds the normal equations of y ≈ ⟨vector, x⟩ + bias. Its unknowns are the vector and then the bias.
type System struct {
	// Ones is a chunk of ones.
	Ones           []float32
	size, width    int
	sums           []float32 // as simd.AddOuter lays them out
	weight, target float64
	mean, pivots   []float32
}

// New returns an empty system for vectors of a size.
func New(size int) *System {
	width := simd.Padded(size)
	return &System{
		size: size, width: width, sums: make([]float32, (width+2)*width),
		mean: make([]float32, width), pivots: make([]float32, size), Ones: slices.Repeat([]float32{1}, Chunk),
	}
}

// Reset empties the system.
func (s *System) Reset() {
	clear(s.sums)
	s.weight, s.target = 0, 0
}

// Add takes up to a chunk of rows of a padded table as the x. Each target is a y times its weight.
func (s *System) Add(table []float32, rows []int32, weights, targets []float32) {
	simd.AddOuter(s.sums, table, s.width, rows, weights, targets)
	s.weight += float64(simd.Dot(weights[:len(rows)], s.Ones))
	s.target += float64(simd.Dot(targets[:len(rows)], s.Ones))
}

// Merge adds the rows of another system.
func (s *System) Merge(other *System) {
	simd.Axpy(1, other.sums, s.sums)
	s.weight += other.weight
	s.target += other.target
}

// Prior is an independent normal distribution for each unknown.
type Prior struct{ Mean, Precision []float32 }

// Move replaces x by keep·x + (1 - keep)·mean + noise, where mean is the posterior mean and the noise is given the
// posterior's covariance. With keep 0 and no noise that solves the system; with noise of variance 1 - keep², it is a
// step that leaves the posterior as it is. It uses up the system and the noise.
func (s *System) Move(x []float32, prior Prior, keep float32, noise []float32) {
	size, width := s.size, s.width
	right, cross := s.sums[width*width:][:size], s.sums[(width+1)*width:]
	biasPrecision := float32(s.weight) + prior.Precision[size]
	bias := (float32(s.target) + prior.Precision[size]*prior.Mean[size]) / biasPrecision
	share := 1 / biasPrecision
	for j := range right {
		diagonal := &s.sums[j*width+j]
		tie := anchor * *diagonal
		s.pivots[j] = prior.Precision[j] + tie
		*diagonal += s.pivots[j]
		right[j] += prior.Precision[j]*prior.Mean[j] + tie*x[j]
		s.mean[j] = cross[j] * share
	}
	// Taking the mean row off once, with all the weight, eliminates the bias.
	simd.AddOuter(s.sums, s.mean, width, []int32{0}, []float32{-biasPrecision}, []float32{-biasPrecision * bias})
	simd.FactorUpward(s.sums, s.pivots, s.sums[width*width:], cross, width)
	simd.Axpy(1-keep, cross[:size], noise)
	s.solve(noise[:size])
	noise[size] /= float32(math.Sqrt(float64(biasPrecision)))
	noise[size] += (1-keep)*bias - simd.Dot(noise[:size], s.mean)
	simd.Axpy(keep, x[:size+1], noise)
	copy(x, noise[:size+1])
}

// solve replaces b by the x with L·x = b. Four rows at a time share the loads, and do not wait for each other.
func (s *System) solve(b []float32) {
	j, width := 0, s.width
	for ; j+4 <= len(b); j += 4 {
		known, x, inverse := b[:j], (*[4]float32)(b[j:]), (*[4]float32)(s.pivots[j:])
		l0, l1 := s.sums[j*width:][:j], s.sums[(j+1)*width:][:j+1]
		l2, l3 := s.sums[(j+2)*width:][:j+2], s.sums[(j+3)*width:][:j+3]
		x0, x1, x2, x3 := x[0], x[1], x[2], x[3]
		for i, solved := range known {
			x0, x1, x2, x3 = x0-l0[i]*solved, x1-l1[i]*solved, x2-l2[i]*solved, x3-l3[i]*solved
		}
		x0 *= inverse[0]
		x1 = (x1 - l1[j]*x0) * inverse[1]
		x2 = (x2 - l2[j]*x0 - l2[j+1]*x1) * inverse[2]
		*x = [4]float32{x0, x1, x2, (x3 - l3[j]*x0 - l3[j+1]*x1 - l3[j+2]*x2) * inverse[3]}
	}
	for ; j < len(b); j++ {
		b[j] = (b[j] - simd.Dot(b[:j], s.sums[j*width:])) * s.pivots[j]
	}
}
