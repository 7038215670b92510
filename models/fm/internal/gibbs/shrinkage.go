package gibbs

import (
	"math"

	"github.com/fmsql/fmsql/models/fm/internal/rng"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// localPrecision multiplies the prior precisions of one feature, which makes a Student's t of the normal prior.
// Numeric inputs share a prior, yet in most tables a few of them matter far more than the rest, which then shrink to zero.
type localPrecision struct{ factors, linear float32 }

// drawLocalPrecision also scales the parameters to what they say of the shared prior.
func drawLocalPrecision(value, precision []float32, stream *rng.Stream) float32 {
	const degreesOfFreedom, least = 3, 1e-4
	squares := 0.0
	for d, x := range value {
		squares += float64(precision[d] * x * x)
	}
	drawn := max(least, stream.Gamma(float64(degreesOfFreedom+len(value))/2, (degreesOfFreedom+squares)/2))
	simd.Axpy(float32(math.Sqrt(drawn))-1, value, value)
	return float32(drawn)
}
