package ridge

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

// Move is linear in the old value and in the noise, so its distribution can be read off exactly.
func TestMoveHasThePosteriorsMeanAndCovariance(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, size := range []int{0, 1, 6, 16, 35} {
			const rows, keep = 50, -0.8
			random, width, n := rand.New(rand.NewPCG(1, uint64(size))), simd.Padded(size), size+1
			precision, right := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
			prior := Prior{Mean: make([]float32, n), Precision: make([]float32, n)}
			for d := range n {
				prior.Mean[d], prior.Precision[d] = random.Float32(), 1+random.Float32()
				precision.SetSym(d, d, float64(prior.Precision[d]))
				right.SetVec(d, float64(prior.Precision[d]*prior.Mean[d]))
			}
			filled := New(size)
			for range rows {
				row, x := make([]float32, width), mat.NewVecDense(n, slices.Repeat([]float64{1}, n))
				for d := range size {
					row[d] = float32(0.5 + random.NormFloat64())
					x.SetVec(d, float64(row[d]))
				}
				weight, target := random.Float32(), random.Float32()
				filled.Add(row, []int32{0}, []float32{weight}, []float32{target})
				precision.SymRankOne(precision, float64(weight), x)
				right.AddScaledVec(right, float64(target), x)
			}
			var covariance, spread mat.Dense
			if err := covariance.Inverse(precision); err != nil {
				t.Fatal(err)
			}
			right.MulVec(&covariance, mat.VecDenseCopyOf(right))

			move := func(noisy int) []float32 {
				system, x, noise := New(size), slices.Clone(prior.Mean), make([]float32, n+1)
				noise[noisy] = 1
				system.Merge(filled)
				system.Move(x, prior, keep, noise)
				return x
			}
			centre, responses := move(n), mat.NewDense(n, n, nil)
			for d := range n {
				want := keep*float64(prior.Mean[d]) + (1-keep)*right.AtVec(d)
				if !(math.Abs(float64(centre[d])-want) < 2e-3) {
					t.Errorf("size %d: unknown %d moved to %v, want %v", size, d, centre[d], want)
				}
				for e, x := range move(d) {
					responses.Set(e, d, float64(x-centre[e]))
				}
			}
			if spread.Mul(responses, responses.T()); !mat.EqualApprox(&spread, &covariance, 1e-3) {
				t.Errorf("size %d: the noise does not get the posterior's covariance", size)
			}
		}
	})
}
