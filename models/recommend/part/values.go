package part

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Weights weigh a signal, its square root and its fourth root.
type Weights = [3]float32

// Values are those of one signal, for every item.
type Values interface {
	At(item int32) float32
	// AddTo is Add for every item, to the bit.
	AddTo(scores []float32, w Weights)
}

// Add adds a weighted value to a score.
func Add(score, x float32, w Weights) float32 {
	if isLinear(w) {
		return score + float32(w[0]*x)
	}
	roots := simd.Roots(x)
	return score + float32(w[0]*roots[0]) + float32(w[1]*roots[1]) + float32(w[2]*roots[2])
}

func isLinear(w Weights) bool { return w[1] == 0 && w[2] == 0 }

// Column has a value for each item that is the same for all users, so that the blend adds it up only once.
type Column []float32

// At implements Values.
func (c Column) At(item int32) float32 { return c[item] }

// AddTo implements Values.
func (c Column) AddTo(scores []float32, w Weights) { simd.AddRoots(scores, c, w) }

// Sparse has values for a few items, which ascend. The others have 0.
type Sparse struct {
	Items  []int32
	Values []float32
}

// At implements Values.
func (s *Sparse) At(item int32) float32 {
	if i, found := slices.BinarySearch(s.Items, item); found {
		return s.Values[i]
	}
	return 0
}

// AddTo implements Values.
func (s *Sparse) AddTo(scores []float32, w Weights) {
	for i, item := range s.Items {
		scores[item] = Add(scores[item], s.Values[i], w)
	}
}

// Product is the inner product of a user's vector with each item's.
type Product struct {
	Items  *Quantized
	Vector []int8
	Scale  float32
}

// NewProduct rounds a user's vector as the items' are.
func NewProduct(items *Quantized, vector []float32) *Product {
	own := NewQuantized(1, items.Factors)
	own.Set(0, vector)
	return &Product{items, own.Row(0), own.Scales[0]}
}

// Fill sets dst to the values of the items from first on.
func (p *Product) Fill(dst []float32, first int) {
	t := p.Items
	simd.ByteScores(dst, t.bytes[first*t.width:], p.Vector, t.Scales[first:], t.Scales[first:], p.Scale, 0)
}

// At implements Values.
func (p *Product) At(item int32) float32 {
	var x [1]float32
	p.Fill(x[:], int(item))
	return x[0]
}

// AddTo implements Values.
func (p *Product) AddTo(scores []float32, w Weights) {
	var chunk [1024]float32
	for first := 0; first < len(scores); first += len(chunk) {
		some := scores[first:min(first+len(chunk), len(scores))]
		if p.Fill(chunk[:len(some)], first); !isLinear(w) {
			simd.AddRoots(some, chunk[:], w)
			continue
		}
		// In two steps, since a fused one would round otherwise than Add.
		simd.Scale(w[0], chunk[:len(some)])
		simd.Axpy(1, chunk[:len(some)], some)
	}
}

// Largest bounds every stored number, so that no score can overflow.
const Largest = 1e9

// Bounded brings a number into the range that can be stored.
func Bounded(x float32) float32 {
	if math.IsNaN(float64(x)) {
		return 0
	}
	return min(max(x, -Largest), Largest)
}

// CodeNumbers codes an array of so many bounded numbers.
func CodeNumbers(c *codec.Coder, name string, numbers *[]float32, length int) {
	codec.Numbers(c, name, numbers)
	wild := func(x float32) bool { return !(x >= -Largest && x <= Largest) }
	c.Require(len(*numbers) == length && !slices.ContainsFunc(*numbers, wild), "its "+name+" are out of range")
}

// CodeWeight codes a bounded number that is not negative.
func CodeWeight(c *codec.Coder, name string, weight *float64) {
	c.Float(name, weight)
	c.Require(*weight >= 0 && *weight <= Largest, "its "+name+" is out of range")
}
