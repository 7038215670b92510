// Command fuzzy generates the kernels that accumulate the conclusions of fuzzy rules.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

func main() {
	kernel.Generate("fuzzy",
		kernel.Kernel{Name: "accumulateMax", Body: accumulateMax,
			Signature: "func(aggregate, term []float64, scale, base, slope, clip float64)"},
		kernel.Kernel{Name: "accumulateSum", Body: accumulateSum,
			Signature: "func(aggregate, term []float64, scale, base, slope, clip, above, one, below, top float64)"},
	)
}

// sweep hands accumulate each part of the heights so far, to change, and of the activated term.
func sweep(v kernel.Vec, accumulate func(height, activated reg.VecVirtual)) {
	aggregate, term := kernel.Base("aggregate"), kernel.Base("term")
	scale, base, slope, clip := v.Scalar("scale"), v.Scalar("base"), v.Scalar("slope"), v.Scalar("clip")
	v.Sweep(kernel.Len("term"), 1, []reg.Register{aggregate, term}, func(part kernel.Part) {
		y, divisor, height := part.Load(term), v.Load(base), part.Load(aggregate)
		v.MulAdd(y, slope, divisor)
		v.Mul(y, scale, y)
		build.VDIVPD(divisor, y, y)
		build.VMINPD(clip, y, y)
		accumulate(height, y)
		part.Store(height, aggregate)
	})
}

func accumulateMax(v kernel.Vec) {
	sweep(v.Float64(), func(height, activated reg.VecVirtual) { build.VMAXPD(activated, height, height) })
}

func accumulateSum(v kernel.Vec) {
	v = v.Float64()
	above, one, below, top := v.Scalar("above"), v.Scalar("one"), v.Scalar("below"), v.Scalar("top")
	sweep(v, func(height, activated reg.VecVirtual) {
		product, divisor := v.Reg(), v.Load(one)
		v.Mul(height, activated, product)
		v.Add(height, activated, height)
		v.MulAdd(product, above, height)
		v.MulAdd(product, below, divisor)
		build.VDIVPD(divisor, height, height)
		build.VMINPD(top, height, height)
	})
}
