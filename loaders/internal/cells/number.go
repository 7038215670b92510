package cells

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/fmsql/fmsql/value"
)

// largestExact is the last whole number that a float64 tells from its neighbours.
const largestExact = 1 << 53

// plainInteger reads the commonest cell of all: up to 18 digits, without a leading zero.
func plainInteger(cell string) (n int64, ok bool) {
	if len(cell) == 0 || len(cell) > 18 || (cell[0] == '0' && len(cell) > 1) {
		return 0, false
	}
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	return n, true
}

// plainFraction reads the next commonest, such as -12.5 or 1,234.50.
func plainFraction(cell string, decimal byte) (f float64, ok bool) {
	digits := strings.TrimPrefix(cell, "-")
	end := countDigits(digits)
	if end == 0 || (end > 1 && digits[0] == '0') {
		return 0, false
	}
	if thousands := '.' + ',' - decimal; end <= 3 && digits[0] != '0' {
		for end < len(digits) && digits[end] == thousands && countDigits(digits[end+1:]) == 3 {
			end += 4
		}
	}
	places := len(digits) - end - 1
	if places < 1 || digits[end] != decimal || countDigits(digits[end+1:]) != places {
		return 0, false
	}
	// Up to here the digits and the power of ten are both exact as float64s, so their quotient is rounded correctly.
	const longestExact = 16
	if len(digits) > longestExact {
		if decimal != '.' || end >= longestExact {
			return 0, false
		}
		f, err := strconv.ParseFloat(cell, 64)
		return f, err == nil
	}
	n := 0
	for i := range len(digits) {
		if digit := digits[i] - '0'; digit <= 9 {
			n = n*10 + int(digit)
		}
	}
	if len(digits) < len(cell) {
		n = -n
	}
	return float64(n) / math.Pow10(places), true
}

// number reads a cell as an Integer if it is written as a whole number, and otherwise as a Real.
func (r *Reading) number(cell string) (value.Value, bool) {
	if n, ok := r.bareNumber(cell); ok {
		return n, true
	}
	// Spreadsheets and accountants dress numbers up.
	cell = strings.ReplaceAll(width.Fold.String(cell), "−", "-")
	sign := ""
	if inner, ok := strings.CutPrefix(cell, "("); ok && strings.HasSuffix(inner, ")") {
		sign, cell = "-", inner[:len(inner)-1]
	} else if inner, ok := strings.CutPrefix(cell, "-"); ok {
		sign, cell = "-", inner
	} else if inner, ok := strings.CutSuffix(cell, "-"); ok {
		sign, cell = "-", inner
	}
	if r.currency != "" {
		cell = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(cell, r.currency), r.currency))
	}
	if strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") {
		infinity, _ := strconv.ParseFloat(sign+"inf", 64)
		return value.Float(infinity), true
	}
	return r.bareNumber(sign + r.ungroup(cell))
}

// bareNumber reads digits with at most a sign, a decimal mark and an exponent.
func (r *Reading) bareNumber(cell string) (value.Value, bool) {
	digits := cell
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		digits = cell[1:]
	}
	whole := countDigits(digits)
	rest := digits[whole:]
	const shortestPhoneNumber = 7
	isCode := (whole > 1 && digits[0] == '0') || (rest == "" && whole >= shortestPhoneNumber && cell[0] == '+')
	if isCode && !r.declared {
		return value.Value{}, false
	}
	if rest != "" && rest[0] == r.decimal && r.decimal != 0 {
		if whole > 0 && strings.TrimLeft(rest[1:], "0") == "" {
			cell, rest = cell[:len(cell)-len(rest)], ""
		} else if r.decimal == ',' {
			cell = strings.Replace(cell, ",", ".", 1)
		}
	} else if rest != "" && rest[0]|0x20 != 'e' {
		return value.Value{}, false
	}
	n, ok := value.String(cell).Number()
	tooLong := rest == "" && n.Kind != value.Integer
	return n, ok && (r.declared || !tooLong)
}

// ungroup removes the marks between thousands, if they all stand where such marks do.
func (r *Reading) ungroup(cell string) string {
	marks := []string{" ", "\u00a0", "\u202f", "'", "’"}
	switch r.decimal {
	case '.':
		marks = append(marks, ",")
	case ',':
		marks = append(marks, ".")
	}
	start := len(cell) - len(strings.TrimPrefix(cell, "-"))
	end := start + countDigits(cell[start:])
	if end == start || end > start+3 || cell[start] == '0' {
		return cell
	}
	for _, mark := range marks {
		rest := cell[end:]
		for strings.HasPrefix(rest, mark) && countDigits(rest[len(mark):]) == 3 {
			rest = rest[len(mark)+3:]
		}
		if grouped := cell[:len(cell)-len(rest)]; len(grouped) > end {
			return strings.ReplaceAll(grouped, mark, "") + rest
		}
	}
	return cell
}

func (r *Reading) integer(cell string) (value.Value, bool) {
	n, ok := r.number(cell)
	if !ok || n.Kind == value.Integer {
		return n, ok
	}
	f := n.Float()
	return value.Int(int64(f)), f == math.Trunc(f) && math.Abs(f) < largestExact
}

func (r *Reading) real(cell string) (value.Value, bool) {
	n, ok := r.number(cell)
	losesDigits := n.Kind == value.Integer && (n.Int() > largestExact || n.Int() < -largestExact)
	return value.Float(n.Float()), ok && (r.declared || !losesDigits)
}

func (r *Reading) percentage(cell string) (value.Value, bool) {
	cell, isPercentage := strings.CutSuffix(cell, "%")
	if !isPercentage {
		return value.Value{}, false
	}
	n, ok := r.number(strings.TrimSpace(cell))
	if !ok {
		return n, false
	}
	// Moving the point gives the very number that 0.071 would, which 7.1 / 100 does not.
	return value.String(strconv.FormatFloat(n.Float(), 'f', -1, 64) + "e-2").Number()
}

func countDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// currencyOf returns the first currency sign in a cell.
func currencyOf(cell string) string {
	for _, r := range cell {
		if (r == '$' || r > unicode.MaxASCII) && unicode.Is(unicode.Sc, r) {
			return width.Fold.String(string(r))
		}
	}
	return ""
}
