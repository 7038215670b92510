package simd_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

func TestDecayMatchesExp(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		x := []float64{math.Inf(1), 1e300, -5}
		for i := range 1000 {
			x = append(x, float64(i)*0.171)
		}
		got := slices.Clone(x)
		simd.Decay(got[:len(x)-1], 1, 0.5)
		for i := range len(x) - 1 {
			if want := math.Exp(min(0, max(-80, -0.5*(x[i]+1)))); !(math.Abs(got[i]/want-1) < 1e-14) {
				t.Fatalf("at %g: got %g, want %g", x[i], got[i], want)
			}
		}
		if got[len(x)-1] != x[len(x)-1] {
			t.Error("it wrote past the end")
		}
	})
}

func TestAddColumnsMatchesAPlainSum(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		const rows, width = 3 * simd.Tile, 7
		panels, columns, factors := normalVector(1, rows*width), []int32{6, 0, 3}, []float64{0.3, -2, 5}
		sums := slices.Repeat([]float64{1}, rows)
		simd.AddColumns(sums, panels, width, columns, factors)
		for row, got := range sums {
			want := 1.0
			for k, column := range columns {
				want += factors[k] * float64(panels[(row/simd.Tile*width+int(column))*simd.Tile+row%simd.Tile])
			}
			if math.Abs(got-want) > 1e-13 {
				t.Fatalf("row %d: got %g, want %g", row, got, want)
			}
		}
	})
}
