package cells

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/fmsql/fmsql/value"
)

// largestExact is the last whole number that a float64 tells from its neighbours.
const largestExact = 1 << 53

// Number reads a cell by itself, in any spelling with the given decimal mark. A percent sign is ignored.
func Number(cell string, decimal byte) (float64, bool) {
	parser := Parser{decimal: decimal, currency: currencyOf(cell), declared: true}
	if n, ok := parser.number(strings.TrimSpace(strings.TrimSuffix(cell, "%"))); ok {
		return n.Float(), true
	}
	return 0, false
}

// IsCode reports whether SQLite would take a cell for a number, although it is written as numbers are not.
func IsCode(cell string) bool {
	_, converts := value.String(cell).Number()
	_, isNumber := (&Parser{decimal: '.'}).bareNumber(cell)
	return converts && !isNumber
}

func (p *Parser) noteFraction(cell string) {
	_, fraction, found := strings.Cut(cell, string(rune(p.decimal)))
	places := countDigits(fraction)
	p.isQuantity = p.declared || cell[0] == '-' || places < len(fraction) || places > 1 && fraction[0] == '0'
	if found && places > 0 {
		p.places, p.padded = p.places|1<<min(places, 63), p.padded || places > 1 && fraction[places-1] == '0'
	}
}

// MayMergeCodes reports whether the cells so far could be codes such as 1.1 and 1.10, or 1E3 and 1000,
// which are one number.
func (p *Parser) MayMergeCodes() bool {
	return !p.isQuantity && p.currency == "" && (p.hasBareExponent || p.padded && bits.OnesCount64(p.places) > 1)
}

// number reads a cell as an Integer if it is written as a whole number, and otherwise as a Real.
func (p *Parser) number(cell string) (value.Value, bool) {
	if p.as == Key {
		return p.bareNumber(cell)
	}
	if n, ok := plainNumber(p.withoutCurrency(cell), p.decimal, 0); ok {
		return n, true
	}
	return p.anyNumber(cell)
}

func (p *Parser) withoutCurrency(cell string) string {
	if p.currency == "" {
		return cell
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(cell, p.currency), p.currency))
}

// anyNumber is number for every spelling, and slower.
func (p *Parser) anyNumber(cell string) (value.Value, bool) {
	if n, ok := p.bareNumber(cell); ok {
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
	if cell = p.withoutCurrency(cell); strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") {
		infinity, _ := strconv.ParseFloat(sign+"inf", 64)
		return value.Float(infinity), true
	}
	return p.bareNumber(sign + p.ungroup(cell))
}

// bareNumber reads digits with at most a sign, a decimal mark and an exponent.
func (p *Parser) bareNumber(cell string) (value.Value, bool) {
	digits := cell
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		digits = cell[1:]
	}
	whole := countDigits(digits)
	rest := digits[whole:]
	const shortestPhoneNumber = 7
	// No program writes a number as 7137e1.
	hasBareExponent := len(rest) > 1 && rest[0]|0x20 == 'e' && countDigits(rest[1:]) > 0
	isCode := (whole > 1 && digits[0] == '0') || (hasBareExponent && (whole > 1 || p.as == Key)) ||
		(rest == "" && whole > 0 && (whole >= shortestPhoneNumber || p.as == Key) && cell[0] == '+')
	if isCode && !p.declared {
		return value.Value{}, false
	}
	p.hasBareExponent = p.hasBareExponent || hasBareExponent && !p.declared
	if rest != "" && rest[0] == p.decimal && p.decimal != 0 {
		if whole > 0 && strings.TrimLeft(rest[1:], "0") == "" {
			cell, rest = cell[:len(cell)-len(rest)], ""
		} else if p.decimal == ',' {
			cell = strings.Replace(cell, ",", ".", 1)
		}
	} else if rest != "" && rest[0]|0x20 != 'e' {
		return value.Value{}, false
	}
	n, ok := value.String(cell).Number()
	tooLong := rest == "" && n.Kind != value.Integer
	return n, ok && (p.declared || !tooLong)
}

// ungroup removes the marks between thousands, if they all stand where such marks do.
func (p *Parser) ungroup(cell string) string {
	marks := []string{" ", "\u00a0", "\u202f", "'", "’"}
	switch p.decimal {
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

func (p *Parser) integer(cell string) (value.Value, bool) {
	n, ok := p.number(cell)
	if !ok || n.Kind == value.Integer {
		return n, ok
	}
	// From twelve digits on, a spreadsheet saves 1.23457E+12, which is not the number that it was given.
	f, limit := n.Float(), 1e11
	if p.declared {
		limit = largestExact
	}
	return value.Int(int64(f)), f == math.Trunc(f) && math.Abs(f) < limit
}

func (p *Parser) real(cell string) (value.Value, bool) {
	n, ok := p.number(cell)
	losesDigits := n.Kind == value.Integer && (n.Int() > largestExact || n.Int() < -largestExact)
	return value.Float(n.Float()), ok && (p.declared || !losesDigits)
}

func (p *Parser) percentage(cell string) (value.Value, bool) {
	cell, isPercentage := strings.CutSuffix(cell, "%")
	if !isPercentage {
		return value.Value{}, false
	}
	cell = strings.TrimSpace(cell)
	if share, ok := plainNumber(cell, p.decimal, 2); ok {
		return value.Float(share.Float()), true
	}
	n, ok := p.number(cell)
	if !ok {
		return n, false
	}
	// Moving the point gives the very number that 0.071 would, which 7.1 / 100 does not.
	return value.String(strconv.FormatFloat(n.Float(), 'f', -1, 64) + "e-2").Number()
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
