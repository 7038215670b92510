package simd_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

func TestWalkReachesOnlyTheBranchesThatARowTakes(t *testing.T) {
	// One tree falls from 1 at 0 to 0 at 4, and then tests the key 2 on its left, and x < 3 on its right.
	forest := simd.NewForest([]simd.Split{
		{End: 4, Slope: 0.25, Missing: 0.5, Weight: 1, Left: 1, Right: 2},
		{Input: 1, Keys: 1, Missing: 0.25, Weight: 10},
		{End: 3, Slope: math.MaxFloat64, Weight: 100},
	}, 1, 2, []uint8{0, 0, 0, 1})
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, c := range []struct {
			row     []simd.Input
			reached []uint32
			sum     float64
		}{
			{[]simd.Input{{X: 1}, {Key: 2}}, []uint32{0, 1, 2}, 0.75 + 7.5 + 25},
			{[]simd.Input{{X: 3}, {Key: 1}}, []uint32{0, 1, 2}, 0.25},
			{[]simd.Input{{X: math.Inf(-1)}, {X: math.NaN()}}, []uint32{0, 1}, 1 + 2.5},
			{[]simd.Input{{X: 4}, {Key: 255}}, []uint32{0, 2}, 0},
			{[]simd.Input{{X: math.NaN()}, {Key: 2}}, []uint32{0, 1, 2}, 0.5 + 5},
		} {
			reached := make([]uint32, 4)
			if count, sum := forest.Walk(c.row, reached, make([]float64, 4)); sum != c.sum || !slices.Equal(reached[:count], c.reached) {
				t.Errorf("%v reaches %v with the sum %v", c.row, reached[:count], sum)
			}
		}
	})
}
