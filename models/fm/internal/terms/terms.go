// Package terms holds the parameters of a factorization machine, and scores a sparse vector with them.
package terms

import (
	"math"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/fm/internal/chance"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// MaxFactors bounds the factors of either degree in a stored model.
const MaxFactors = 1024

// Shape counts the factors of pairs and of triples. A feature's vector holds the first and then the second.
type Shape struct{ Pairs, Triples int }

// Size is the length of a vector.
func (s Shape) Size() int { return s.Pairs + s.Triples }

// Width is the size with its padding of zeros.
func (s Shape) Width() int { return simd.Padded(s.Size()) }

// Terms score x as Bias + Σ Linear[i]·x[i] + Σ ⟨v[i], v[j]⟩·x[i]·x[j] + Σ ⟨u[i], u[j], u[l]⟩·x[i]·x[j]·x[l],
// over i < j < l, where a feature's vector is v followed by u.
type Terms struct {
	Shape
	Bias    float32
	Linear  []float32
	Vectors []float32
}

// New returns terms that are all zero.
func New(features int, shape Shape) *Terms {
	return &Terms{Shape: shape, Linear: make([]float32, features), Vectors: make([]float32, features*shape.Width())}
}

// Random returns terms with normal factors for the features whose count is not zero.
func Random(counts []int32, shape Shape, deviation float32, seed chance.Seed) *Terms {
	t, stream := New(len(counts), shape), seed.Stream()
	for place, count := range counts {
		if count > 0 {
			stream.Normals(t.Vector(int32(place))[:t.Size()], deviation)
		}
	}
	return t
}

// Vector is a feature's padded vector.
func (t *Terms) Vector(place int32) []float32 {
	width := t.Width()
	return t.Vectors[int(place)*width:][:width]
}

// Get copies a feature's vector, and then its linear weight, to dst.
func (t *Terms) Get(place int32, dst []float32) {
	dst[copy(dst, t.Vector(place)[:t.Size()])] = t.Linear[place]
}

// Set undoes Get.
func (t *Terms) Set(place int32, from []float32) {
	t.Linear[place] = from[copy(t.Vector(place)[:t.Size()], from)]
}

// Multiply scales every score by a positive factor.
func (t *Terms) Multiply(factor float32) {
	pairs, triples := float32(math.Sqrt(float64(factor))), float32(math.Cbrt(float64(factor)))
	t.Bias *= factor
	for place := range int32(len(t.Linear)) {
		t.Linear[place] *= factor
		vector := t.Vector(place)
		for f := range t.Pairs {
			vector[f] *= pairs
		}
		for f := range t.Triples {
			vector[t.Pairs+f] *= triples
		}
	}
}

// Finite reports whether every number is small enough that no score can overflow.
func (t *Terms) Finite() bool {
	const largestSquares = 1e13
	return t.Bias*t.Bias+simd.Dot(t.Linear, t.Linear)+simd.Dot(t.Vectors, t.Vectors) < largestSquares
}

// Code stores the terms, or reads them and checks that they cover so many features.
func (t *Terms) Code(c *codec.Coder, features int) {
	bias := float64(t.Bias)
	c.Int("pair_factors", &t.Pairs)
	c.Int("triple_factors", &t.Triples)
	c.Float("bias", &bias)
	codec.Numbers(c, "linear", &t.Linear)
	codec.Numbers(c, "vectors", &t.Vectors)
	if !c.Reading() {
		return
	}
	t.Bias = float32(bias)
	c.Require(min(t.Pairs, t.Triples) >= 0 && max(t.Pairs, t.Triples) <= MaxFactors &&
		len(t.Linear) == features && len(t.Vectors) == features*t.Width(), "its factors do not match its inputs")
	c.Require(t.Finite(), "its factors are not finite")
}
