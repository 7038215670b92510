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
	for j := range right {
		diagonal := &s.sums[j*width+j]
		tie := anchor * *diagonal
		s.pivots[j] = prior.Precision[j] + tie
		*diagonal += s.pivots[j]
		right[j] += prior.Precision[j]*prior.Mean[j] + tie*x[j]
		s.mean[j] = cross[j] / biasPrecision
	}
	// Taking the mean row off once, with all the weight, eliminates the bias.
	simd.AddOuter(s.sums, s.mean, width, []int32{0}, []float32{-biasPrecision}, []float32{-biasPrecision * bias})
	simd.FactorUpward(s.sums, s.pivots, width)
	s.solveTransposed(right)
	simd.Axpy(1-keep, right, noise)
	s.solve(noise[:size])
	noise[size] /= float32(math.Sqrt(float64(biasPrecision)))
	noise[size] += (1-keep)*bias - simd.Dot(noise[:size], s.mean)
	simd.Axpy(keep, x[:size+1], noise)
	copy(x, noise[:size+1])
}

func (s *System) solveTransposed(b []float32) {
	for j := len(b) - 1; j >= 0; j-- {
		b[j] *= s.pivots[j]
		solved := b[j]
		for i, l := range s.sums[j*s.width:][:j] {
			b[i] -= l * solved
		}
	}
}

func (s *System) solve(b []float32) {
	for j, rest := range b {
		for i, l := range s.sums[j*s.width:][:j] {
			rest -= l * b[i]
		}
		b[j] = rest * s.pivots[j]
	}
}
