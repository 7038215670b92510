// Package cells finds how the text of a column is meant, and turns it into values.
//
// A Parser is one way to read a whole column. An Inference starts with all that could apply, and rejects those
// that a cell contradicts.
package cells

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/fmsql/fmsql/internal/ascii"
	"github.com/fmsql/fmsql/internal/dates"
	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/value"
)

// Type is what a column is known to hold before it is read.
type Type uint8

// The types.
const (
	Any      Type = iota
	Key           // codes, which are integers only if they are written as such
	Integer       // whole numbers
	Real          // numbers
	Text          // UTF-8
	NoNumber      // anything but numbers, whose spelling a TEXT column keeps
	Date          // dates and times, kept as ISO text
	UnixTime      // dates and times, kept as seconds
	Bytes         // text whose encoding the caller sees to
	Verbatim      // UTF-8 in which empty text is not NULL
)

type kind uint8

const (
	empty kind = iota
	blank      // nothing but signs of a missing value
	integer
	fractional
	percentage
	code
	boolean
	date
	serial
	blob
	text
)

// Parser is one way to read a column.
type Parser struct {
	kind     kind
	as       Type
	decimal  byte   // 0 until a cell has shown which
	order    string // empty until a cell has shown which
	currency string
	// declared means that the column is known to hold numbers, so 007 is no code.
	declared bool

	stats
}

// stats are what a parser has met in the cells so far.
type stats struct {
	missing            int64
	missingSign        string
	hasZone, shortYear bool
	// places has a bit for each length of a fraction. padded is set by a fraction such as .10, and isQuantity by one
	// such as .05 or by a sign, which codes do not have.
	places             uint64
	padded, isQuantity bool
	// hasBareExponent is set by a cell such as 1E3.
	hasBareExponent bool
}

// Read returns the value of a cell, or false if the cell contradicts the parser.
func (p *Parser) Read(cell string) (value.Value, bool) {
	if p.kind == integer || p.kind == fractional {
		if n, ok := plainInteger(cell); ok && p.kind == integer {
			return p.whole(n), true
		} else if ok && n <= largestExact {
			return value.Float(float64(n)), true
		}
	}
	if (cell == "" && p.as != Verbatim) || cell == records.Null {
		return value.Value{}, true
	}
	if typed, isTyped := records.Decode(cell); isTyped {
		if v, ok := p.readTyped(typed); ok || typed.Kind == value.Blob {
			return v, ok
		}
		cell = typed.String()
	} else if v, ok := p.readFilled(cell); ok {
		return v, true
	}
	if p.kind == empty || p.kind == text || !IsMissing(cell) {
		return value.Value{}, false
	}
	if p.missing++; p.missing == 1 {
		p.missingSign = strings.Clone(cell)
	}
	return value.Value{}, true
}

// readTyped keeps the type that a file states, unless the user has named another. Text may still be a date.
func (p *Parser) readTyped(v value.Value) (value.Value, bool) {
	switch {
	case v.Kind == value.Blob:
		return v, p.kind == blob
	case v.Kind == value.Integer && p.kind == integer, v.Kind == value.Real && p.kind == fractional:
		return v, p.decimal != ','
	case v.Kind == value.Text && p.kind >= integer && p.kind <= percentage && !p.declared,
		v.Kind == value.Real && p.kind == integer && p.as == Any:
		return v, false
	case v.Kind == value.Real && v.Float() == math.Trunc(v.Float()) && math.Abs(v.Float()) < largestExact:
		v = value.Int(int64(v.Float()))
	}
	return p.readFilled(v.String())
}

func (p *Parser) readFilled(cell string) (value.Value, bool) {
	switch p.kind {
	case empty, blob:
		return value.Value{}, false
	case blank:
		// With no number beside it, NA may be Namibia.
		return value.String(cell), IsMissing(cell)
	case integer:
		n, ok := p.integer(cell)
		return p.whole(n.Int()), ok
	case fractional:
		if !p.isQuantity {
			p.noteFraction(cell)
		}
		return p.real(cell)
	case percentage:
		return p.percentage(cell)
	case code:
		digits := strings.TrimPrefix(cell, "+")
		return value.String(cell), digits != "" && countDigits(digits) == len(digits)
	case boolean:
		if strings.EqualFold(cell, "true") {
			return value.String("true"), true
		}
		return value.String("false"), strings.EqualFold(cell, "false")
	case date:
		if p.as == Date && len(cell) == len("20240131") && countDigits(cell) == len(cell) {
			cell = cell[:4] + "-" + cell[4:6] + "-" + cell[6:]
		}
		m, ok := dates.Parse(cell, p.order)
		return p.dateTime(m, cell), ok
	case serial:
		days, isNumber := p.bareNumber(cell)
		m, ok := serialDate(days.Float())
		return p.dateTime(m, cell), isNumber && ok
	default:
		if p.as == Bytes || ascii.Only(cell) {
			return value.String(cell), true
		}
		return value.String(Normalize(cell)), utf8.ValidString(cell)
	}
}

// Normalize gives one spelling to texts that look the same: accents are composed, a no-break or thin space is a
// space, and characters without width are dropped.
func Normalize(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0' || r == '\u202f' || r >= '\u2000' && r <= '\u200a':
			return ' '
		case r == '\u00ad' || r == '\u200b' || r == '\u2060' || r == '\ufeff':
			return -1
		default:
			return r
		}
	}, text))
}

// whole takes a time after the year 5000 to be in milliseconds, or in a finer unit.
func (p *Parser) whole(n int64) value.Value {
	for p.as == UnixTime && n >= 1e11 {
		n /= 1000
	}
	return value.Int(n)
}

func (p *Parser) dateTime(m dates.Date, cell string) value.Value {
	p.hasZone = p.hasZone || m.HasZone
	p.shortYear = p.shortYear || m.ShortYear
	isISO := len(cell) >= 10 && cell[4] == '-' && cell[7] == '-' && cell[5] <= '9' && cell[9] <= '9' &&
		((len(cell) == 10) || (len(cell) == 19 && cell[10] == ' ' && cell[13] == ':' && cell[16] == ':'))
	switch {
	case p.as == UnixTime:
		return value.Int(m.Unix())
	case isISO:
		return value.String(cell)
	default:
		return value.String(iso(m))
	}
}

// IsMissing reports whether a cell is empty, or is a sign that programs and people write for a missing number.
func IsMissing(cell string) bool {
	if len(cell) > len("#DIV/0!") {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "nil", "?", "-", "--", "–", "—",
		".", `\n`, "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!":
		return true
	default:
		return cell == records.Null
	}
}

// IsTyped reports whether a cell is a number or a date in any spelling, which the name of a column seldom is.
func IsTyped(cell string) bool {
	if _, ok := plainInteger(cell); ok {
		return true
	}
	if !hasDigit(cell) {
		return false
	}
	for _, decimal := range []byte{'.', ','} {
		if _, ok := Number(cell, decimal); ok {
			return true
		}
	}
	_, isDayFirst := dates.Parse(cell, dates.DayFirst)
	_, isMonthFirst := dates.Parse(cell, dates.MonthFirst)
	return isDayFirst || isMonthFirst
}

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

// SQLType is the type to declare the column with.
func (p *Parser) SQLType() string {
	switch p.kind {
	case empty:
		return "" // Rows that are added later may be of any type.
	case integer:
		return "INTEGER"
	case fractional, percentage:
		return "REAL"
	case blob:
		return "BLOB"
	default:
		return "TEXT"
	}
}

// IsEmpty reports whether the column holds nothing.
func (p *Parser) IsEmpty() bool { return p.kind == empty }

// JoinNumbers tells the parser that its column is added to one of numbers, where NA is missing even if it is alone.
func (p *Parser) JoinNumbers() {
	if p.kind == blank {
		p.kind = integer
	}
}

// Remark says what was made of the cells read so far, where that is not plain.
func (p *Parser) Remark() string {
	var remarks []string
	add := func(applies bool, remark string) {
		if applies {
			remarks = append(remarks, remark)
		}
	}
	add(p.kind <= blank, "no values")
	add(p.kind == code, "codes, with every digit kept")
	add(p.kind == boolean, "true or false")
	add(p.kind == percentage, "percentages, as fractions")
	add(p.kind <= fractional && p.currency != "", "amounts in "+p.currency)
	add(p.decimal == ',', "decimal comma")
	add(p.kind == serial, "dates, from spreadsheet day numbers")
	add(p.kind == date, "dates")
	add(p.order == dates.DayFirst, "day first")
	add(p.order == dates.MonthFirst, "month first")
	add(p.order == dates.YearFirst, "year first")
	add(p.shortYear, fmt.Sprintf("two-digit years as %d to %d", dates.FirstShortYear, dates.FirstShortYear+99))
	add(p.hasZone, "in UTC")
	add(p.missing > 0, fmt.Sprintf("%d missing, written like %q", p.missing, p.missingSign))
	return strings.Join(remarks, "; ")
}
