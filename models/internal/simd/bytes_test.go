package simd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

func TestByteScoresAreExact(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		someBytes := func(n int) []int8 {
			bytes := make([]int8, n)
			for i := range bytes {
				bytes[i] = int8(min(max(random.IntN(401)-200, -127), 127))
			}
			return bytes
		}
		for rows := range 20 {
			width := simd.ByteBlock * (1 + rows%3)
			table, query := someBytes(rows*width), someBytes(width)
			scales, biases, got := make([]float32, rows), make([]float32, rows), make([]float32, rows+1)
			for i := range rows {
				scales[i], biases[i] = random.Float32(), 1000*random.Float32()
			}
			simd.ByteScores(got[:rows], table, query, scales, biases, 0.3, -1.7)
			for i := range rows {
				dot := 0
				for j, q := range query {
					dot += int(q) * int(table[i*width+j])
				}
				if want := float32(float32(dot)*scales[i]*0.3) + float32(biases[i]*-1.7); got[i] != want {
					t.Errorf("row %d of %d scores %g, not %g", i, rows, got[i], want)
				}
			}
			if got[rows] != 0 {
				t.Errorf("wrote past %d rows", rows)
			}
		}
	})
}
