// Command vector generates the kernels on pairs of vectors.
package main

import (
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

func main() {
	kernel.Generate("vector",
		kernel.Kernel{Name: "dot", Signature: "func(a, b []float32) float32", Body: dot},
		kernel.Kernel{Name: "axpy", Signature: "func(alpha float32, x, y []float32)", Body: axpy},
		kernel.Kernel{Name: "dot64", Signature: "func(a, b []float64) float64", Body: double(dot)},
		kernel.Kernel{Name: "axpy64", Signature: "func(alpha float64, x, y []float64)", Body: double(axpy)},
	)
}

func double(body func(kernel.Vec)) func(kernel.Vec) {
	return func(v kernel.Vec) { body(v.Float64()) }
}

func dot(v kernel.Vec) {
	a, b := kernel.Base("a"), kernel.Base("b")
	sums := make([]reg.VecVirtual, 32/v.Lanes())
	for slot := range sums {
		sums[slot] = v.Zero()
	}
	v.Sweep(kernel.Len("a"), len(sums), []reg.Register{a, b}, func(part kernel.Part) {
		v.MulAdd(part.Load(a), part.Load(b), sums[part.Slot])
	})
	for half := len(sums) / 2; half > 0; half /= 2 {
		for slot := range half {
			v.Add(sums[slot+half], sums[slot], sums[slot])
		}
	}
	v.Return(v.Sum(sums[0]))
}

func axpy(v kernel.Vec) {
	x, y, alpha := kernel.Base("x"), kernel.Base("y"), v.Scalar("alpha")
	v.Sweep(kernel.Len("x"), 32/v.Lanes(), []reg.Register{x, y}, func(part kernel.Part) {
		sum := part.Load(y)
		v.MulAdd(part.Load(x), alpha, sum)
		part.Store(sum, y)
	})
}
