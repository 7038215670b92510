// Command above generates the kernel that finds the first score above a floor.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

func main() {
	kernel.Generate("above", kernel.Kernel{
		Name: "blocksAtMost", Signature: "func(scores []float32, ceiling float32) int", Body: blocksAtMost,
	})
}

// blocksAtMost keeps to 256 bits at every level: memory is what it waits for.
func blocksAtMost(kernel.Vec) {
	const block, notAtMost = 16, operand.U8(0x16)
	v := kernel.Vec{Bytes: 32, Size: 4}
	scores, passed, ceiling, found := kernel.Base("scores"), build.GP64(), v.Scalar("ceiling"), kernel.NewLabel("found")
	build.XORQ(passed, passed)
	kernel.While(kernel.Len("scores"), block, func() {
		low := v.Load(operand.Mem{Base: scores, Index: passed, Scale: 4})
		high := v.Load(operand.Mem{Base: scores, Index: passed, Scale: 4, Disp: v.Bytes})
		build.VCMPPS(notAtMost, ceiling, low, low)
		build.VCMPPS(notAtMost, ceiling, high, high)
		build.VORPS(high, low, low)
		build.VTESTPS(low, low)
		build.JNE(operand.LabelRef(found))
		build.ADDQ(operand.U8(block), passed)
	})
	build.Label(found)
	build.Store(passed, build.ReturnIndex(0))
}
