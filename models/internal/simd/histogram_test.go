package simd_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

func TestHistogramKernels(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		const lambda, least = 1000, 1 << 21
		random := rand.New(rand.NewPCG(1, 2))
		score := func(sum int64) float64 { return float64(sum>>32) * float64(sum>>32) / (float64(uint32(sum)) + lambda) }
		for bins := range 256 {
			sums, total := make([]int64, bins), int64(0)
			for i := range sums {
				sums[i] = (random.Int64N(1<<22)-1<<21)<<32 + random.Int64N(1<<22)
				total += sums[i]
			}
			best, left := 0.0, int64(0)
			for _, sum := range sums {
				if left += sum; uint32(left) >= least && uint32(total-left) >= least {
					best = max(best, score(left)+score(total-left))
				}
			}
			if best > 0 && !simd.MayCutAbove(sums, total, lambda, least, best*(1-1e-12)) {
				t.Fatalf("the best cut of %d bins is ruled out", bins)
			}
			filters := simd.Current().String() == "avx2" || simd.Current().String() == "avx512"
			if filters && simd.MayCutAbove(sums, total, lambda, least, best*1.0001) {
				t.Fatalf("%d bins may score above their best", bins)
			}
			rest := append(slices.Clone(sums), 7)
			if simd.SubtractSums(rest[:bins], sums); !slices.Equal(rest, append(make([]int64, bins), 7)) {
				t.Fatalf("%d sums less themselves are %v", bins, rest)
			}
		}
	})
}
