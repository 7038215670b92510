// Command histogram generates the kernels on a tree's histograms.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

func main() {
	kernel.Generate("histogram",
		kernel.Kernel{Name: "subtractSums", Body: subtractSums, Signature: "func(sums, other []int64)"},
		kernel.Kernel{Name: "cutExcess", Body: cutExcess,
			Signature: "func(sums []int64, total int64, lambda, least, bar float32) float32"},
	)
}

func subtractSums(v kernel.Vec) {
	sums, other := kernel.Base("sums"), kernel.Base("other")
	v.Float64().Sweep(kernel.Len("sums"), 2, []reg.Register{sums, other}, func(part kernel.Part) {
		own := part.Load(sums)
		build.VPSUBQ(part.Load(other), own, own)
		part.Store(own, sums)
	})
}

func cutExcess(v kernel.Vec) {
	sums, total := kernel.Base("sums"), v.Float64().Scalar("total")
	lambda, least, bar, huge := v.Scalar("lambda"), v.Scalar("least"), v.Scalar("bar"), v.Constant(1e30)
	zero, passed, best := v.Zero(), v.Zero(), v.Load(bar)
	v.Float64().Sweep(kernel.Len("sums"), 1, []reg.Register{sums}, func(part kernel.Part) {
		left, right, hessians, scores := part.Load(sums), v.Reg(), v.Reg(), v.Reg()
		last := prefixSums(v, left, zero)
		build.VPADDQ(passed, left, left)
		build.VPADDQ(last, passed, passed)
		build.VPSUBQ(left, total, right)
		// Each 16 bytes get two left sides, then their right sides.
		build.VSHUFPS(operand.U8(0x88), right, left, hessians)
		build.VSHUFPS(operand.U8(0xdd), right, left, scores)
		build.VCVTDQ2PS(hessians, hessians)
		build.VCVTDQ2PS(scores, scores)
		v.Mul(scores, scores, scores)
		v.Add(lambda, hessians, left)
		build.VDIVPS(left, scores, scores)
		// A side that is too light gets a hugely negative score.
		build.VSUBPS(least, hessians, hessians)
		v.Mul(huge, hessians, hessians)
		build.VMINPS(hessians, scores, scores)
		build.VPERMILPS(operand.U8(0x4e), scores, right)
		v.Add(right, scores, scores)
		build.VMAXPS(best, scores, best)
	})
	build.VSUBPS(bar, best, best)
	v.Return(v.Sum(best))
}

// prefixSums adds to each 64-bit lane those before it, and returns a register with the last sum in every lane.
func prefixSums(v kernel.Vec, x, zero reg.VecVirtual) reg.VecVirtual {
	moved := v.Reg()
	if v.AVX512() {
		for lanes := 1; lanes < 8; lanes *= 2 {
			build.VALIGNQ(operand.U8(8-lanes), zero, x, moved)
			build.VPADDQ(moved, x, x)
		}
		build.VPERMQ(operand.U8(0xff), x, moved)
		build.VSHUFI64X2(operand.U8(0xff), moved, moved, moved)
		return moved
	}
	build.VPSLLDQ(operand.U8(8), x, moved)
	build.VPADDQ(moved, x, x)
	build.VPERMQ(operand.U8(0x50), x, moved)
	build.VPBLENDD(operand.U8(0x0f), zero, moved, moved)
	build.VPADDQ(moved, x, x)
	build.VPERMQ(operand.U8(0xff), x, moved)
	return moved
}
