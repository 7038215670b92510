package render

import (
	"math"
	"math/bits"
	"strconv"
)

// sqlite3 3.40 makes a real's digits with x87 arithmetic, whose rounding shows in ties and past the 17th digit.
// To print the same bytes, this file takes the same steps at the same precision.

// How many digits sqlite3 prints for a person, and for reading back.
const (
	shownDigits = 15
	exactDigits = 20
)

// appendReal appends f as printf's "%!.*g" does in SQLite 3.40.
func appendReal(dst []byte, f float64, precision int) []byte {
	if f < 0 {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case math.IsInf(f, 1):
		return append(dst, "Inf"...)
	case f < 1e9 && f == math.Trunc(f) && precision == shownDigits, f == 0:
		return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
	}
	var room [exactDigits]byte
	digits := room[:precision]
	exponent := fillDigits(digits, f)
	switch {
	case exponent < -4 || exponent >= precision:
		dst = append(appendDecimal(dst, digits, 1), 'e', '+')
		if exponent < 0 {
			dst[len(dst)-1], exponent = '-', -exponent
		}
		if exponent < 10 {
			dst = append(dst, '0')
		}
		return strconv.AppendInt(dst, int64(exponent), 10)
	case exponent < 0:
		return append(append(dst, "0.000"[:1-exponent]...), trimZeros(digits)...)
	default:
		return appendDecimal(dst, digits, exponent+1)
	}
}

func appendDecimal(dst, digits []byte, whole int) []byte {
	dst = append(append(dst, digits[:whole]...), '.')
	if fraction := trimZeros(digits[whole:]); len(fraction) > 0 {
		return append(dst, fraction...)
	}
	return append(dst, '0')
}

func trimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

// fillDigits writes the leading digits of a positive f, and returns the power of ten of the first.
func fillDigits(digits []byte, f float64) (exponent int) {
	x, exponent := normalise(widen(f))
	half := widen(5e-5)
	if len(digits) == exactDigits {
		half = widen(5e-10)
	}
	if x = x.plus(half.times(widen(1e-10))); !x.below(widen(10)) {
		x = x.times(widen(0.1))
		exponent++
	}
	// From here x is whole and a fraction in units of 2⁻⁶³.
	whole, fraction := x.mantissa>>(63-x.power), x.mantissa<<x.power&^topBit
	// Unless the last digit is about to turn, the roundings below cannot reach it.
	const margin = 1 << 50
	if later, rest := bits.Mul64(fraction<<1, 1e14); len(digits) == shownDigits && rest+margin > 2*margin {
		strconv.AppendUint(digits[:0], whole*1e14+later, 10)
		return exponent
	}
	for i := range digits {
		digits[i] = '0' + byte(whole)
		high, low := bits.Mul64(fraction, 10)
		if lost := bits.Len64(high); lost > 0 {
			var carry uint64
			low, carry = bits.Add64(low, 1<<(lost-1)-1+low>>lost&1, 0)
			high, low = high+carry, low>>lost<<lost
		}
		whole, fraction = high<<1|low>>63, low&^topBit
	}
	return exponent
}

// normalise scales x into [1, 10).
func normalise(x extended) (_ extended, exponent int) {
	one, ten := widen(1), widen(10)
	if !x.below(ten) {
		scale := one
		for _, step := range [...]struct {
			factor float64
			power  int
		}{{1e100, 100}, {1e10, 10}, {10, 1}} {
			factor := widen(step.factor)
			for next := scale.times(factor); !x.below(next); next = scale.times(factor) {
				scale, exponent = next, exponent+step.power
			}
		}
		x = x.over(scale)
	}
	for x.below(widen(1e-8)) {
		x, exponent = x.times(widen(1e8)), exponent-8
	}
	for x.below(one) {
		x, exponent = x.times(ten), exponent-1
	}
	return x, exponent
}

const topBit = 1 << 63

// extended is a positive number with a 64-bit mantissa: mantissa × 2^(power−63), the top bit set.
type extended struct {
	mantissa uint64
	power    int
}

func widen(f float64) extended {
	raw := math.Float64bits(f)
	if biased := int(raw >> 52); biased > 0 {
		return extended{raw<<11 | topBit, biased - 1023}
	}
	shift := bits.LeadingZeros64(raw)
	return extended{raw << shift, -1011 - shift}
}

// nearest rounds a mantissa by the 64 bits that follow it, ties to even.
func nearest(mantissa, rest uint64, power int) extended {
	if rest > topBit || rest == topBit && mantissa&1 == 1 {
		if mantissa++; mantissa == 0 {
			return extended{topBit, power + 1}
		}
	}
	return extended{mantissa, power}
}

func (x extended) below(y extended) bool {
	return x.power < y.power || x.power == y.power && x.mantissa < y.mantissa
}

func (x extended) times(y extended) extended {
	high, low := bits.Mul64(x.mantissa, y.mantissa)
	if high < topBit {
		return nearest(high<<1|low>>63, low<<1, x.power+y.power)
	}
	return nearest(high, low, x.power+y.power+1)
}

func (x extended) over(y extended) extended {
	high, low, power := x.mantissa, uint64(0), x.power-y.power-1
	if x.mantissa >= y.mantissa {
		high, low, power = high>>1, high<<63, power+1
	}
	quotient, remainder := bits.Div64(high, low, y.mantissa)
	rest, _ := bits.Div64(remainder, 0, y.mantissa)
	return nearest(quotient, rest, power)
}

// plus adds a smaller y.
func (x extended) plus(y extended) extended {
	gap := x.power - y.power
	high, low := y.mantissa>>gap, y.mantissa>>max(gap-64, 0)<<max(64-gap, 0)
	sum, carry := bits.Add64(x.mantissa, high, 0)
	if carry > 0 {
		return nearest(topBit|sum>>1, sum<<63|low>>1, x.power+1)
	}
	return nearest(sum, low, x.power)
}
