// Command walk generates the kernel that runs one row through many soft trees. It uses no vectors, since gathers are no
// quicker than loads; it has half the instructions of the compiler's code.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

// The offsets of the fields of a Split.
const end, slope, missing, weight, input, keys, left, right, splitBytes = 0, 8, 16, 24, 32, 36, 40, 44, 48

const signature = `func(splits []struct {
	End, Slope, Missing, Weight float64
	Input, Keys, Left, Right    uint32
}, row []struct {
	X   float64
	Key uint8
}, tables []uint8, reached []uint32, strengths []float64, end int) (int, float64)`

func main() { kernel.Generate("walk", kernel.Kernel{Name: "walk", Signature: signature, Body: walk}) }

func walk(v kernel.Vec) {
	v = v.Float64()
	splits, row, tables := kernel.Base("splits"), kernel.Base("row"), kernel.Base("tables")
	reached, strengths, count, i := kernel.Base("reached"), kernel.Base("strengths"), kernel.Int("end"), build.GP64()
	one, zero, sum := v.Load(v.Constant(1)).AsX(), v.Zero().AsX(), v.Zero().AsX()
	again, known, test := kernel.NewLabel("again"), kernel.NewLabel("known"), kernel.NewLabel("test")
	build.XORQ(i, i)
	build.JMP(operand.LabelRef(test))

	build.Label(again)
	split, place, key, x, degree := build.GP64(), build.GP64(), build.GP64(), build.XMM(), build.XMM()
	field := func(offset int) operand.Mem { return operand.Mem{Base: splits, Index: split, Scale: 1, Disp: offset} }
	build.IMUL3L(operand.U32(splitBytes), operand.Mem{Base: reached, Index: i, Scale: 4}, split.As32())
	build.IMUL3L(operand.U32(16), field(input), place.As32())
	build.VMOVSD(field(end), x)
	build.VSUBSD(operand.Mem{Base: row, Index: place, Scale: 1}, x, x)
	build.VMULSD(field(slope), x, degree)
	build.VMINSD(one, degree, degree)
	build.MOVBLZX(operand.Mem{Base: row, Index: place, Scale: 1, Disp: 8}, key.As32())
	build.ADDL(field(keys), key.As32())
	build.MOVBLZX(operand.Mem{Base: tables, Index: key, Scale: 1}, key.As32())
	marked := build.XMM()
	build.VCVTSI2SDL(key.As32(), zero, marked)
	build.VMAXSD(marked, degree, degree)
	build.VUCOMISD(x, x)
	build.JPC(operand.LabelRef(known))
	build.VMOVSD(field(missing), degree)
	build.Label(known)

	whole, own := build.XMM(), operand.Mem{Base: strengths, Index: i, Scale: 8}
	build.VMOVSD(own, whole)
	build.VMULSD(whole, degree, degree)
	build.VSUBSD(degree, whole, whole)
	build.VMOVSD(degree, own)
	build.VFMADD231SD(field(weight), degree, sum)
	add := func(offset int, strength reg.Register) {
		child, bits := build.GP64(), build.GP64()
		build.MOVL(field(offset), child.As32())
		build.MOVL(child.As32(), operand.Mem{Base: reached, Index: count, Scale: 4})
		build.VMOVQ(strength, bits)
		build.VMOVSD(strength, operand.Mem{Base: strengths, Index: count, Scale: 8})
		build.TESTQ(bits, bits)
		build.CMOVQEQ(bits, child)
		build.CMPQ(child, operand.U8(1))
		build.SBBQ(operand.I8(-1), count) // adds 1 unless the child is now 0
	}
	add(left, degree)
	add(right, whole)
	build.INCQ(i)
	build.Label(test)
	build.CMPQ(i, count)
	build.JL(operand.LabelRef(again))

	build.Store(count, build.ReturnIndex(0))
	total, _ := build.ReturnIndex(1).Resolve()
	build.VMOVSD(sum, total.Addr)
}
