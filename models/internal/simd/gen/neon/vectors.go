package main

import "math"

func dot(f *function) {
	a, b := f.base("a"), f.base("b")
	f.zero(8, 4)
	f.sweep(f.length("a"), 4, func(p part) {
		p.read(0, a, next)
		p.read(4, b, next)
		for i := range p.count {
			f.op(fmla, 8+i, i, 4+i)
		}
	})
	f.total(8, 4)
	f.returns(8)
}

func axpy(f *function) {
	x, y := f.base("x"), f.base("y")
	f.scalar(8, "alpha")
	f.sweep(f.length("x"), 4, func(p part) {
		p.read(0, x, next)
		p.read(4, y, stay)
		for i := range p.count {
			f.op(fmla, 4+i, i, 8)
		}
		p.write(4, y)
	})
}

func mulAdd(f *function) {
	dst, a, b, c := f.base("dst"), f.base("a"), f.base("b"), f.base("c")
	f.sweep(f.length("dst"), 4, func(p part) {
		p.read(0, a, next)
		p.read(4, b, next)
		p.read(8, c, next)
		for i := range p.count {
			f.op(fmla, 8+i, i, 4+i)
		}
		p.write(8, dst)
	})
}

// addRoots fuses no product with a sum, so that its bits are those of the portable form.
func addRoots(f *function) {
	const weights, zero = 16, 19
	dst, x := f.base("dst"), f.base("x")
	for i, name := range []string{"linear", "square", "fourth"} {
		f.scalar(weights+i, name)
	}
	f.zero(zero, 1)
	f.sweep(f.length("dst"), 4, func(p part) {
		p.read(0, x, next)
		p.read(4, dst, stay)
		for root := range 3 {
			for i := range p.count {
				if root > 0 {
					f.op(fmaxnm, i, i, zero)
					f.op(fsqrt, i, i)
				}
				f.op(fmul, 8+i, i, weights+root)
				f.op(fadd, 4+i, 4+i, 8+i)
			}
		}
		p.write(4, dst)
	})
}

// exponential prepares constants in V8 to V25, and returns what replaces V0 or V1 by its exponential. That splits the
// exponent into k·ln 2 + r, sums the series of exp(r), and adds k to the result's exponent bits.
func (f *function) exponential(terms int, lowest, highest float64) func(r int) {
	const floor, ceiling, log2E, ln2, round, series = 8, 9, 10, 11, 12, 13
	fractionBits := map[int]int{4: 23, 8: 52}[f.size]
	// Adding the last leaves the nearest whole number in the low bits.
	for i, number := range []float64{lowest, highest, math.Log2E, -math.Ln2, math.Ldexp(1.5, fractionBits)} {
		f.constant(floor+i, number)
	}
	for n := range terms {
		f.constant(series+n, 1/math.Gamma(float64(n+1)))
	}
	return func(r int) {
		k, sum, spare := 2+r, series+terms-1, [2]int{4 + r, 6 + r}
		f.op(fmaxnm, r, r, floor)
		f.op(fminnm, r, r, ceiling)
		f.move(k, round)
		f.op(fmla, k, r, log2E)
		f.op(fsub, spare[0], k, round)
		f.op(fmla, r, spare[0], ln2)
		for n := terms - 2; n >= 0; n-- {
			f.move(spare[n%2], series+n)
			f.op(fmla, spare[n%2], sum, r)
			sum = spare[n%2]
		}
		f.emit("VSHL $%d, %s, %[2]s", fractionBits, f.vector(k))
		f.emit("VADD %s, %s, %s", f.vector(k), f.vector(sum), f.vector(r))
	}
}

func exp(f *function) {
	const shift, total = 26, 27
	x, exponentiate := f.base("x"), f.exponential(6, -40, 40) // simd.farthestExponent
	f.scalar(shift, "shift")
	f.zero(total, 2)
	f.sweep(f.length("x"), 2, func(p part) {
		p.read(0, x, stay)
		for i := range p.count {
			f.op(fsub, i, i, shift)
			exponentiate(i)
		}
		if p.write(0, x); p.isScalar {
			f.emit("FMOVS F0, F0") // It clears the other lanes.
		}
		for i := range p.count {
			f.op(fadd, total+i, total+i, i)
		}
	})
	f.total(total, 2)
	f.returns(total)
}

func decay(f *function) {
	const shift, rate = 26, 27
	x, exponentiate := f.base("x"), f.exponential(13, -80, 0) // simd.decayFloor
	f.scalar(shift, "shift")
	f.scalar(rate, "rate")
	f.op(fsub, rate, 9, rate) // V9 holds the ceiling, which is zero.
	f.sweep(f.length("x"), 2, func(p part) {
		p.read(0, x, stay)
		for i := range p.count {
			f.op(fadd, i, i, shift)
			f.op(fmul, i, i, rate)
			exponentiate(i)
		}
		p.write(0, x)
	})
}

func largestRow(f *function) {
	rows := f.base("rows")
	f.zero(4, 1)
	f.sweep(f.length("rows"), 4, func(p part) {
		p.read(0, rows, next)
		for i := range p.count {
			f.emit("VUMAX V%d.S4, V4.S4, V4.S4", i)
		}
	})
	f.op(umaxv, 4, 4)
	f.returns(4)
}

func blocksAtMost(f *function) {
	scores, passed := f.base("scores"), f.copyOf("ZR")
	f.scalar(4, "ceiling")
	f.repeat(f.length("scores"), 16, func() {
		f.load(0, 4, scores, next)
		for i := range 4 {
			if f.op(fcmge, i, 4, i); i > 0 {
				f.emit("VAND V%d.B16, V0.B16, V0.B16", i)
			}
		}
		f.op(uminv, 0, 0)
		f.emit("VMOV V0.S[0], R0")
		f.emit("CBZ R0, found")
		f.emit("ADD $16, %s", passed)
	})
	f.text.WriteString("\nfound:\n")
	f.emit("MOVD %s, ret+%d(FP)", passed, f.offsets["ret"])
}

// byteScores adds two products of bytes in 16 bits, which hold them since no byte is -128.
func byteScores(f *function) {
	const dots, scale, bias = 6, 8, 9
	dst, table, scales, biases := f.base("dst"), f.base("table"), f.base("scales"), f.base("biases")
	f.scalar(scale, "scale")
	f.scalar(bias, "bias")
	f.repeat(f.length("dst"), 1, func() {
		query := f.base("query")
		f.zero(dots, 1)
		f.repeat(f.length("query"), 32, func() {
			f.load(0, 2, table, next)
			f.load(2, 2, query, next)
			for i := range 2 {
				f.op(smull, 4+i, i, 2+i)
				f.op(smlal2, 4+i, i, 2+i)
				f.op(sadalp, dots, 4+i)
			}
		})
		f.emit("VADDV V%d.S4, V%[1]d", dots)
		f.op(scvtf, dots, dots)
		one := part{f, 1, true}
		one.read(0, scales, next)
		one.read(1, biases, next)
		f.op(fmul, dots, dots, 0)
		f.op(fmul, dots, dots, scale)
		f.op(fmul, 1, 1, bias)
		f.op(fadd, dots, dots, 1)
		one.write(dots, dst)
	})
}

func scale(f *function) {
	x := f.base("x")
	f.scalar(4, "alpha")
	f.sweep(f.length("x"), 4, func(p part) {
		p.read(0, x, stay)
		for i := range p.count {
			f.op(fmul, i, i, 4)
		}
		p.write(0, x)
	})
}

func subtractSums(f *function) {
	sums, other := f.base("sums"), f.base("other")
	f.sweep(f.length("sums"), 4, func(p part) {
		p.read(0, sums, stay)
		p.read(4, other, next)
		for i := range p.count {
			f.emit("VSUB %s, %s, %[2]s", f.vector(4+i), f.vector(i))
		}
		p.write(0, sums)
	})
}

// route loads each share into its lane, since NEON has no gather.
func route(f *function) {
	const registers = 2
	left, right, bins, shares := f.base("left"), f.base("right"), f.base("bins"), f.base("shares")
	f.repeat(f.length("left"), registers*f.lanes(), func() {
		for i := range registers * f.lanes() {
			f.emit("MOVBU.P 1(%s), R0", bins)
			f.emit("ADD R0<<2, %s, R0", shares)
			f.emit("VLD1 (R0), V%d.S[%d]", i/f.lanes(), i%f.lanes())
		}
		f.load(registers, registers, right, stay)
		for i := range registers {
			f.op(fmul, i, i, registers+i)
			f.op(fsub, registers+i, registers+i, i)
		}
		f.store(0, registers, left, next)
		f.store(registers, registers, right, next)
	})
}
