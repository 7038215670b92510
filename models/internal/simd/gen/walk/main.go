// Command walk generates the kernel that runs one row through many soft trees, with a split in each lane.
package main

import (
	"sync"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

// The offsets of the fields of a Split. Slope follows End, Weight follows Missing, and the children follow Keys.
const end, missing, input, keys, splitBytes = 0, 16, 32, 36, 48

const signature = `func(splits []struct {
	End, Slope, Missing, Weight float64
	Input, Keys, Left, Right    uint32
}, row []struct {
	X   float64
	Key uint8
}, tables []uint8, reached []uint64, strengths []float64, end int) (int, float64)`

func main() { kernel.Generate("walk", kernel.Kernel{Name: "walk", Signature: signature, Body: walk}) }

func walk(v kernel.Vec) {
	v = v.Float64()
	splits, row, tables := kernel.Base("splits"), kernel.Base("row"), kernel.Base("tables")
	reached, strengths, count, i := kernel.Base("reached"), kernel.Base("strengths"), kernel.Int("end"), build.GP64()
	at := func(list, index reg.Register) operand.Mem { return operand.Mem{Base: list, Index: index, Scale: 8} }
	one, zero, sum, next := v.Constant(1), v.Zero(), v.Zero(), build.GP64()
	again, test := kernel.NewLabel("again"), kernel.NewLabel("test")
	build.XORQ(next, next)
	build.JMP(operand.LabelRef(test))

	build.Label(again)
	border, amounts, links, inputs, marks := newPairs(v), newPairs(v), newPairs(v), newPairs(v), v.Zero()
	for lane := range v.Lanes() {
		split, place := build.GP64(), build.GP64()
		field := func(offset int) operand.Mem { return operand.Mem{Base: splits, Index: split, Scale: 1, Disp: offset} }
		build.IMUL3Q(operand.U32(splitBytes), at(reached, i).Offset(8*lane), split)
		build.IMUL3L(operand.U32(16), field(input), place.As32())
		own := operand.Mem{Base: row, Index: place, Scale: 1}
		border.load(lane, field(end))
		amounts.load(lane, field(missing))
		links.load(lane, field(input))
		inputs.load(lane, own)
		build.MOVBLZX(own.Offset(8), place.As32())
		build.ADDL(field(keys), place.As32())
		build.VPINSRB(operand.U8(lane), operand.Mem{Base: tables, Index: place, Scale: 1}, marks.AsX(), marks.AsX())
	}
	x, degree := inputs.firsts(), border.firsts()
	build.VSUBPD(x, degree, degree)
	v.Mul(border.seconds(), degree, degree)
	build.VMINPD(one, degree, degree)
	half := marks.AsX()
	if v.AVX512() {
		half = marks.AsY()
	}
	build.VPMOVZXBD(marks.AsX(), half)
	build.VCVTDQ2PD(half, marks)
	build.VMAXPD(marks, degree, degree)
	replaceIfNaN(v, x, amounts.firsts(), degree)

	whole := v.Load(at(strengths, i))
	v.Mul(whole, degree, degree)
	build.VSUBPD(degree, whole, whole)
	v.Store(degree, at(strengths, i))
	v.MulAdd(amounts.seconds(), degree, sum)
	left, right := links.seconds(), v.Reg()
	build.VPSRLQ(operand.U8(32), left, right)
	build.VPSLLQ(operand.U8(32), left, left)
	build.VPSRLQ(operand.U8(32), left, left)
	for _, side := range [][2]reg.VecVirtual{{left, degree}, {right, whole}} {
		kept := compress(v, side, zero)
		v.Store(side[0], at(reached, count))
		v.Store(side[1], at(strengths, count))
		build.ADDQ(kept, count)
	}

	build.Label(test)
	build.MOVQ(next, i)
	build.ADDQ(operand.U8(v.Lanes()), next)
	build.CMPQ(next, count)
	build.JLE(operand.LabelRef(again))
	// What is left does not fill the lanes, so it is padded with the first split, at no strength.
	v.Store(zero, at(reached, count))
	v.Store(zero, at(strengths, count))
	build.CMPQ(i, count)
	build.MOVQ(next, count)
	build.JL(operand.LabelRef(again))

	build.Store(i, build.ReturnIndex(0))
	total, _ := build.ReturnIndex(1).Resolve()
	build.VMOVSD(v.Sum(sum), total.Addr)
}

// pairs holds two adjacent words for each lane. Loading them so is several times quicker than two gathers.
type pairs struct {
	v      kernel.Vec
	halves [2]reg.VecVirtual // of the even lanes and the odd
}

func newPairs(v kernel.Vec) pairs { return pairs{v, [2]reg.VecVirtual{v.Reg(), v.Reg()}} }

func (p pairs) load(lane int, from operand.Mem) {
	switch to, place := p.halves[lane%2], operand.U8(lane/2); {
	case place == 0 && p.v.AVX512():
		build.VBROADCASTF64X2(from, to)
	case place == 0:
		build.VBROADCASTF128(from, to)
	case p.v.AVX512():
		build.VINSERTF64X2(place, from, to, to)
	default:
		build.VINSERTF128(place, from, to, to)
	}
}

func (p pairs) firsts() reg.VecVirtual  { return p.unpack(build.VUNPCKLPD) }
func (p pairs) seconds() reg.VecVirtual { return p.unpack(build.VUNPCKHPD) }

func (p pairs) unpack(instruction func(...operand.Op)) reg.VecVirtual {
	r := p.v.Reg()
	instruction(p.halves[1], p.halves[0], r)
	return r
}

// replaceIfNaN gives to the lanes of other where x, which it overwrites, is NaN.
func replaceIfNaN(v kernel.Vec, x, other, to reg.VecVirtual) {
	const unordered = operand.U8(3)
	if !v.AVX512() {
		build.VCMPPD(unordered, x, x, x)
		build.VBLENDVPD(x, other, to, to)
		return
	}
	mask := build.K()
	build.VCMPPD(unordered, x, x, mask)
	build.VMOVAPD(other, mask, to)
}

// compress moves the lanes in which neither vector is 0 to the front of both, and counts them.
func compress(v kernel.Vec, both [2]reg.VecVirtual, zero reg.VecVirtual) reg.Register {
	bits := build.GP64()
	if v.AVX512() {
		mask := build.K()
		build.VPTESTMQ(both[0], both[0], mask)
		build.VPTESTMQ(both[1], both[1], mask, mask)
		build.VCOMPRESSPD_Z(both[0], mask, both[0])
		build.VCOMPRESSPD_Z(both[1], mask, both[1])
		build.KMOVB(mask, bits.As32())
	} else {
		order, other, table := v.Reg(), v.Reg(), build.GP64()
		build.VPCMPGTQ(zero, both[0], order)
		build.VPCMPGTQ(zero, both[1], other)
		build.VPAND(other, order, order)
		build.VMOVMSKPD(order, bits.As32())
		build.LEAQ(compressions(), table)
		build.VPMOVZXBD(operand.Mem{Base: table, Index: bits, Scale: 8}, order)
		build.VPERMD(both[0], order, both[0])
		build.VPERMD(both[1], order, both[1])
	}
	build.POPCNTQ(bits, bits)
	return bits
}

// compressions has, for each set of four lanes, the places of their halves, a byte each.
var compressions = sync.OnceValue(func() operand.Mem {
	table := build.GLOBL("compressions", build.RODATA|build.NOPTR)
	for set := range 16 {
		places := uint64(0)
		for lane := 3; lane >= 0; lane-- {
			if set>>lane&1 == 1 {
				places = places<<16 | uint64(0x0100+0x0202*lane)
			}
		}
		build.DATA(8*set, operand.U64(places))
	}
	return table
})
