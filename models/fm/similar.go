package fm

import (
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Similarities implements models.Neighbourly. Users and items are alike if the same choices involve them.
func (r *recommender) Similarities(input int, key int32, dst []float32) error {
	if input >= models.FirstContextInput {
		return models.Unsupported(r, "compares users or items, not the keys of its context")
	}
	r.choices.Similarities(input, key, dst)
	return nil
}

// Similarities implements models.Neighbourly. Keys are alike if they act alike on the target: it is the cosine of
// their weights and factors.
func (m *machine) Similarities(input int, key int32, dst []float32) error {
	first := m.scaling.Columns[input].Offset
	product := func(a, b int32) (sum float64) {
		for _, head := range m.heads {
			sum += float64(head.Linear[first+a]*head.Linear[first+b] + simd.Dot(head.Vector(first+a), head.Vector(first+b)))
		}
		return sum
	}
	own := product(key, key)
	for other := range int32(len(dst)) {
		dst[other] = 0
		if lengths := own * product(other, other); lengths > 0 {
			dst[other] = float32(product(key, other) / math.Sqrt(lengths))
		}
	}
	return nil
}
