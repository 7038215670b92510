package simd_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

func TestAccumulation(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		for n := range 20 {
			term, greatest := make([]float64, n), slices.Repeat([]float64{0.25}, n+1)
			for i := range term {
				term[i] = float64(i) / 20
			}
			summed, activation := slices.Clone(greatest), simd.Activation{Scale: 0.8, Base: 1.2, Slope: -0.2, Clip: 0.7}
			simd.AccumulateMax(greatest, term, activation)
			simd.AccumulateSum(summed, term, activation, simd.Union{Above: -1, Below: 0.5, Top: 0.7})
			for i, y := range append(term, 0) {
				b := min(0.7, 0.8*y/(2-(0.8+y-0.8*y)))
				if math.Abs(greatest[i]-max(0.25, b)) > 1e-14 ||
					math.Abs(summed[i]-min(0.7, (0.25+0.75*b)/(1+b/8))) > 1e-14 {
					t.Fatalf("element %d of %d is %v and %v", i, n, greatest[i], summed[i])
				}
			}
		}
	})
}
