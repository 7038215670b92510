package render

import (
	"bytes"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// An encoder appends one cell in the syntax of a mode.
type encoder func(dst []byte, cell value.Value) []byte

// The digits of a real that sqlite3 shows, and those that always give it back.
const shownDigits, exactDigits = 15, 17

// appendReal appends f with a decimal point, so that it does not read as an integer.
func appendReal(dst []byte, f float64, digits int) []byte {
	switch {
	case math.IsInf(f, 0):
		return append(dst, strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+")...)
	case f == math.Trunc(f) && math.Abs(f) < 1e15:
		return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
	}
	start := len(dst)
	if dst = strconv.AppendFloat(dst, f, 'g', digits, 64); bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	whole, exponent, hasExponent := strings.Cut(string(dst[start:]), "e")
	if dst = append(dst[:start+len(whole)], ".0"...); hasExponent {
		dst = append(append(dst, 'e'), exponent...)
	}
	return dst
}

// appendExact appends a number so that it reads back the same, infinity too.
func appendExact(dst []byte, number value.Value) []byte {
	f := number.Float()
	if number.Kind == value.Integer || math.IsInf(f, 0) {
		return jsonvalue.Append(dst, number)
	}
	short := appendReal(dst, f, shownDigits)
	if back, _ := strconv.ParseFloat(string(short[len(dst):]), 64); back == f {
		return short
	}
	return appendReal(dst, f, exactDigits)
}

func (f *Format) appendText(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Null:
		return append(dst, f.Null...)
	case value.Integer:
		return strconv.AppendInt(dst, cell.Int(), 10)
	case value.Real:
		return appendReal(dst, cell.Float(), shownDigits)
	default:
		return append(dst, cell.Text()...)
	}
}

// appendCSV quotes more than encoding/csv does, so that empty text differs from NULL.
func (f *Format) appendCSV(dst []byte, cell value.Value) []byte {
	if cell.Kind == value.Null || cell.IsNumber() && f.Separator == "," {
		return f.appendText(dst, cell)
	}
	text := cell.Text()
	if cell.IsNumber() {
		text = string(f.appendText(nil, cell))
	}
	isSpecial := func(c rune) bool { return c <= ' ' || c > '~' || c == '"' || c == '\'' }
	if text == "" || strings.ContainsFunc(text, isSpecial) || strings.Contains(text, f.Separator) {
		return appendQuoted(dst, text, `"`)
	}
	return append(dst, text...)
}

// escapeFormula puts an apostrophe before text that a spreadsheet would run.
func escapeFormula(cell value.Value) value.Value {
	if strings.IndexAny(strings.TrimSpace(cell.Text()), "=+-@＝＋－＠") == 0 {
		return value.String("'" + cell.Text())
	}
	return cell
}

func appendQuoted(dst []byte, text, quote string) []byte {
	return append(append(append(dst, quote...), strings.ReplaceAll(text, quote, quote+quote)...), quote...)
}

func appendJSON(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Real:
		return appendExact(dst, cell)
	case value.Blob: // such as the text that readfile returns
		return jsonvalue.Append(dst, value.String(cell.Text()))
	default:
		return jsonvalue.Append(dst, cell)
	}
}

// appendLiteral appends SQL that gives the cell back exactly.
func appendLiteral(dst []byte, cell value.Value) []byte {
	if cell.IsNumber() {
		return appendExact(dst, cell)
	}
	return sqltext.AppendValue(dst, cell)
}

func appendCast(dst []byte, text string) []byte {
	return append(appendLiteral(append(dst, "CAST("...), value.Bytes(text)), " AS TEXT)"...)
}

// appendOneLine is appendLiteral without line breaks, which an editor or a script's reader could change.
func appendOneLine(dst []byte, cell value.Value) []byte {
	switch text := cell.Text(); {
	case cell.Kind != value.Text || !strings.ContainsAny(text, "\r\n"):
		return appendLiteral(dst, cell)
	case strings.ContainsAny(text, "\x00\r") || strings.Contains(text, `\n`):
		return appendCast(dst, text)
	default:
		dst = appendQuoted(append(dst, "replace("...), strings.ReplaceAll(text, "\n", `\n`), "'")
		return append(dst, `,'\n',char(10))`...)
	}
}

func (f *Format) appendHTML(dst []byte, cell value.Value) []byte {
	return append(dst, strings.ReplaceAll(html.EscapeString(string(f.appendText(nil, cell))), "&#34;", "&quot;")...)
}
