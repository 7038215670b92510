package fm

import (
	"math"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// Similarities implements models.Neighbourly, by the cosine of what two keys do to every score.
func (m *machine) Similarities(input int, key int32, dst []float32) error {
	offset := m.scaling.Columns[input].Offset
	product := func(a, b int32) (sum float64) {
		for _, head := range m.heads {
			sum += float64(head.Linear[offset+a]*head.Linear[offset+b] + simd.Dot(head.Vector(offset+a), head.Vector(offset+b)))
		}
		return sum
	}
	own := product(key, key)
	for other := range int32(len(dst)) {
		dst[other] = 0
		if lengths := math.Sqrt(own * product(other, other)); lengths > 0 {
			dst[other] = float32(product(key, other) / lengths)
		}
	}
	return nil
}
