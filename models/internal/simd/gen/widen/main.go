// Command widen generates the kernel that turns 8-bit numbers into floats.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

func main() {
	kernel.Generate("widen", kernel.Kernel{
		Name: "widen", Signature: "func(dst []float32, bytes []int8, scale float32)", Body: widen,
	})
}

func widen(v kernel.Vec) {
	dst, bytes, scale := kernel.Base("dst"), kernel.Base("bytes"), v.Scalar("scale")
	kernel.While(kernel.Len("dst"), v.Lanes(), func() {
		part := v.Reg()
		build.VPMOVSXBD(operand.Mem{Base: bytes}, part)
		build.VCVTDQ2PS(part, part)
		v.Mul(scale, part, part)
		v.Store(part, operand.Mem{Base: dst})
		build.ADDQ(operand.U32(v.Lanes()), bytes)
		build.ADDQ(operand.U32(v.Bytes), dst)
	})
}
