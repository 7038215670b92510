package gibbs

import (
	"math"

	"github.com/fmsql/fmsql/models/fm/internal/chance"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// freedom is that of the Student's t which a tightness makes of a normal prior.
const freedom = 3

// tightness multiplies the precisions of one feature. Measures share a prior, yet in most tables a few of them matter
// far more than the rest: the others are then held near zero, and those few are not.
type tightness struct{ factors, linear float32 }

// learn draws the tightness of a vector and its linear weight, and scales them to what they say of the shared prior.
func (t *tightness) learn(value, precision []float32, stream *chance.Stream) {
	size := len(value) - 1
	t.factors = drawTightness(value[:size], precision, stream)
	t.linear = drawTightness(value[size:], precision[size:], stream)
}

func drawTightness(value, precision []float32, stream *chance.Stream) float32 {
	squares := 0.0
	for d, x := range value {
		squares += float64(precision[d] * x * x)
	}
	const loosest = 1e-4
	drawn := max(loosest, stream.Gamma(float64(freedom+len(value))/2, (freedom+squares)/2))
	simd.Axpy(float32(math.Sqrt(drawn))-1, value, value)
	return float32(drawn)
}
