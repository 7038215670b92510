package numeric_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/numeric"
	"gonum.org/v1/gonum/floats"
)

func TestStandardNeverDividesByZero(t *testing.T) {
	if centre, scale := numeric.Standard([]float64{1, 5}); centre != 3 || scale != 2 {
		t.Errorf("got %g and %g", centre, scale)
	}
	if centre, scale := numeric.Standard([]float64{7, 7}); centre != 7 || scale != 1 {
		t.Errorf("for a constant, got %g and %g", centre, scale)
	}
}

func TestRoundTo(t *testing.T) {
	for _, c := range [][3]float64{{1234.567, 0.1, 1234.6}, {1234.567, 50, 1230}, {-0.012345, 1e-4, -0.0123}, {3, 100, 0}} {
		if got := numeric.RoundTo(c[0], c[1]); got != c[2] {
			t.Errorf("%g to %g is %g, want %g", c[0], c[1], got, c[2])
		}
	}
}

func TestSpreadFollowsNoPeriodOfTheRows(t *testing.T) {
	if all := slices.Collect(numeric.Spread(3, 5)); !slices.Equal(all, []int{0, 1, 2}) {
		t.Errorf("got %v", all)
	}
	var phases [10]int
	for i, row := range slices.Collect(numeric.Spread(10_000, 1000)) {
		if phases[row%10]++; row/10 != i {
			t.Fatalf("pick %d is row %d", i, row)
		}
	}
	if slices.Min(phases[:]) < 90 {
		t.Errorf("the rows end in each digit %v times", phases)
	}
}

func TestBandsAreEvenOrOneForEachValue(t *testing.T) {
	rising := floats.Span(make([]float64, 100), 1, 100)
	if got := numeric.BandEdges(rising, 8, 25); !slices.Equal(got, []float64{25, 50, 75}) {
		t.Errorf("got %v", got)
	}
	if got := numeric.BandEdges([]float64{3, 1, math.NaN(), 1, 1, 2}, 8, 25); !slices.Equal(got, []float64{1, 2}) {
		t.Errorf("for few values, got %v", got)
	}
}

func TestOrderIsAStableSort(t *testing.T) {
	numbers := []float64{3, math.NaN(), 0, -1e300, math.Copysign(0, -1), math.Inf(1), -2.5, 3, 1e-310, -math.NaN(), -2}
	if got, want := numeric.Order(numbers), []int32{3, 6, 10, 2, 4, 8, 0, 7, 5, 1, 9}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
