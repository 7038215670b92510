// Command tile generates the products of square tiles that large factorizations are made of.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fmsql/fmsql/models/internal/simd/gen/kernel"
)

const (
	side    = 48 // simd.Tile
	vectors = 3  // registers down a column of the part of c that is held at once
)

func main() {
	const single, double = "func(c, a, b []float32, depth int)", "func(c, a, b []float64, depth int)"
	kernel.Generate("tile",
		kernel.Kernel{Name: "product32", Signature: single, Body: product},
		kernel.Kernel{Name: "product64", Signature: double, Body: func(v kernel.Vec) { product(v.Float64()) }},
	)
}

// product subtracts a[k·side + i] × b[k·side + j] from c[j·side + i], for k ascending.
func product(v kernel.Vec) {
	defer flushDenormals()()
	columns := 4
	if v.AVX512() {
		columns = 8
	}
	c, b := kernel.Base("c"), kernel.Base("b")
	kernel.While(counter(side), columns, func() {
		a := kernel.Base("a")
		kernel.While(counter(side), vectors*v.Lanes(), func() {
			block(v, c, clone(a), clone(b), columns)
			build.ADDQ(operand.U32(vectors*v.Bytes), a)
			build.ADDQ(operand.U32(vectors*v.Bytes), c)
		})
		build.ADDQ(operand.U32((columns-1)*side*v.Size), c)
		build.ADDQ(operand.U32(columns*v.Size), b)
	})
}

// block runs the whole depth over the part of c that fits in registers.
func block(v kernel.Vec, c, a, b reg.Register, columns int) {
	at := func(sum int) operand.Mem {
		return operand.Mem{Base: c, Disp: sum/vectors*side*v.Size + sum%vectors*v.Bytes}
	}
	sums := make([]reg.VecVirtual, columns*vectors)
	for sum := range sums {
		sums[sum] = v.Load(at(sum))
	}
	prefetch := prefetcher(v, a, b)
	kernel.While(kernel.Int("depth"), 2, func() {
		for k := range 2 {
			prefetch(k)
			var rows [vectors]reg.VecVirtual
			for i := range rows {
				rows[i] = v.Load(operand.Mem{Base: a, Disp: k*side*v.Size + i*v.Bytes})
			}
			for j := range columns {
				factor := v.Broadcast(operand.Mem{Base: b, Disp: (k*side + j) * v.Size})
				for i, row := range rows {
					v.Either(build.VFNMADD231PS, build.VFNMADD231PD)(row, factor, sums[j*vectors+i])
				}
			}
		}
		build.ADDQ(operand.U32(2*side*v.Size), a)
		build.ADDQ(operand.U32(2*side*v.Size), b)
	})
	for sum := range sums {
		v.Store(sums[sum], at(sum))
	}
}

// prefetcher fetches the tiles that follow a and b, which a factorization asks for next. Each block of columns
// starts further along, so that together they touch every cache line.
func prefetcher(v kernel.Vec, a, b reg.Register) func(k int) {
	pastB, pastA := kernel.Int("depth"), clone(b)
	build.IMUL3Q(operand.U32(side*v.Size), pastB, pastB)
	build.SUBQ(kernel.Base("b"), pastA)
	build.ADDQ(pastB, pastA)
	return func(k int) {
		build.PREFETCHT1(operand.Mem{Base: a, Index: pastA, Scale: 1, Disp: k * side * v.Size})
		build.PREFETCHT1(operand.Mem{Base: b, Index: pastB, Scale: 1, Disp: k * side * v.Size})
	}
}

// flushDenormals treats tiny numbers as zero until restore: narrow kernels are full of them, and they are slow.
func flushDenormals() (restore func()) {
	const flushAndReadAsZero = 0x8040
	saved, changed, bits := build.AllocLocal(4), build.AllocLocal(4), build.GP32()
	build.VSTMXCSR(saved)
	build.MOVL(saved, bits)
	build.ORL(operand.U32(flushAndReadAsZero), bits)
	build.MOVL(bits, changed)
	build.VLDMXCSR(changed)
	return func() { build.VLDMXCSR(saved) }
}

func counter(n int) reg.Register { return clone(operand.U32(n)) }

func clone(from operand.Op) reg.Register {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}
