package cells

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/fmsql/fmsql/value"
)

func TestPlainNumbersAreReadLikeAnyOther(t *testing.T) {
	random, read := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		const letters = "0000123456789999..,,-+e\x00"
		cell := make([]byte, 1+random.IntN(24))
		for i := range cell {
			if cell[i] = letters[random.IntN(16)]; random.IntN(5) == 0 {
				cell[i] = letters[random.IntN(len(letters))]
			}
		}
		reading := Reading{decimal: "\x00.,"[random.IntN(3)]}
		if got, ok := plainNumber(string(cell), reading.decimal, 0); ok {
			read++
			if want, ok := reading.anyNumber(string(cell)); !ok || got != want {
				t.Fatalf("%q with the mark %q is %#v, want %#v, %v", cell, reading.decimal, got, want, ok)
			}
		}
	}
	if read < 10_000 {
		t.Errorf("only %d cells were plain", read)
	}
}

func TestLongFractionsAreRoundedCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		n, places := random.Uint64N(1e19)>>random.IntN(12), random.IntN(23)
		if random.IntN(4) == 0 {
			// Halfway between two float64s, or next to that.
			n, places = (1<<53+1+2*random.Uint64N(1<<50))*1000+random.Uint64N(3)-1, 3
		}
		want, _ := strconv.ParseFloat(strconv.FormatUint(n, 10)+"e-"+strconv.Itoa(places), 64)
		if got := divided(n, places); got != want {
			t.Fatalf("%d ÷ 10^%d is %v, want %v", n, places, got, want)
		}
	}
	if got, _ := plainNumber("3,141592653589793116e+00", ',', 0); got != value.Float(math.Pi) {
		t.Errorf("π is %v", got)
	}
}
