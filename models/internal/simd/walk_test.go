package simd_test

import (
	"math"
	"math/rand/v2"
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
			reached []uint64
			sum     float64
		}{
			{[]simd.Input{{X: 1}, {Key: 2}}, []uint64{0, 1, 2}, 0.75 + 7.5 + 25},
			{[]simd.Input{{X: 3}, {Key: 1}}, []uint64{0, 1, 2}, 0.25},
			{[]simd.Input{{X: math.Inf(-1)}, {X: math.NaN()}}, []uint64{0, 1}, 1 + 2.5},
			{[]simd.Input{{X: 4}, {Key: 255}}, []uint64{0, 2}, 0},
			{[]simd.Input{{X: math.NaN()}, {Key: 2}}, []uint64{0, 1, 2}, 0.5 + 5},
		} {
			reached := make([]uint64, forest.Room())
			count, sum := forest.Walk(c.row, reached, make([]float64, forest.Room()))
			if slices.Sort(reached[:count]); sum != c.sum || !slices.Equal(slices.Compact(reached[:count]), c.reached) {
				t.Errorf("%v reaches %v with the sum %v", c.row, reached[:count], sum)
			}
		}
	})
}

func TestWalkAgreesWithRecursionAndStaysInItsRoom(t *testing.T) {
	simdtest.EachLevel(t, checkRandomForests)
}

func checkRandomForests(t *testing.T) {
	random, tables := rand.New(rand.NewPCG(1, 2)), []uint8{0, 0, 1, 0, 0, 1}
	for trial := range 200 {
		roots := trial % 20
		splits := make([]simd.Split, roots)
		child := func() uint32 {
			if len(splits) > 200 || random.IntN(2) == 0 {
				return 0
			}
			splits = append(splits, simd.Split{})
			return uint32(len(splits) - 1)
		}
		for i := 0; i < len(splits); i++ { // whole numbers and halves keep the sums exact
			s := simd.Split{End: float64(random.IntN(4)), Slope: 0.5, Missing: 0.5, Weight: float64(i), Input: random.Uint32N(3)}
			if s.Left, s.Right = child(), child(); s.Input == 2 {
				s.Slope, s.Keys = 0, 2+2*random.Uint32N(2)
			}
			splits[i] = s
		}
		row := []simd.Input{{X: 1}, {X: math.NaN()}, {Key: uint8(random.IntN(2))}}
		var total func(at uint32, strength float64) float64
		total = func(at uint32, strength float64) float64 {
			s := splits[at]
			left := strength * [...]float64{min(max((s.End-1)/2, 0), 1), 0.5, float64(tables[s.Keys+uint32(row[2].Key)])}[s.Input]
			sum := left * s.Weight
			if s.Left != 0 {
				sum += total(s.Left, left)
			}
			if s.Right != 0 {
				sum += total(s.Right, strength-left)
			}
			return sum
		}
		forest, want := simd.NewForest(splits, roots, len(row), tables), 0.0
		for root := range roots {
			want += total(uint32(root), 1)
		}
		reached := slices.Repeat([]uint64{math.MaxUint32}, forest.Room()+1)
		strengths := slices.Repeat([]float64{math.NaN()}, forest.Room()+1)
		count, sum := forest.Walk(row, reached, strengths)
		listed := 0.0
		for i, split := range reached[:count] {
			listed += strengths[i] * splits[split].Weight
		}
		if sum != want || listed != want || reached[forest.Room()] != math.MaxUint32 {
			t.Fatalf("trial %d: the sum is %v, and %v by the list; want %v", trial, sum, listed, want)
		}
	}
}
