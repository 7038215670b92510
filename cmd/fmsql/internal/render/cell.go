package render

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/value"
)

// A speller appends one cell in the syntax of a mode.
type speller func(dst []byte, cell value.Value) []byte

// appendText appends a cell as plain text. Like sqlite3, it stops at a NUL.
func (f *Format) appendText(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Null:
		return append(dst, f.Null...)
	case value.Integer:
		return strconv.AppendInt(dst, cell.Int(), 10)
	case value.Real:
		return appendReal(dst, cell.Float(), shownDigits)
	default:
		return append(dst, beforeNUL(cell.Text())...)
	}
}

func beforeNUL(text string) string {
	if end := strings.IndexByte(text, 0); end >= 0 {
		return text[:end]
	}
	return text
}

// appendCSV quotes more than encoding/csv does, so that empty text differs from NULL.
func (f *Format) appendCSV(dst []byte, cell value.Value) []byte {
	if cell.Kind == value.Null {
		return append(dst, f.Null...)
	}
	start := len(dst)
	dst = f.appendText(dst, cell)
	if cell.IsNumber() {
		if f.Separator == "," || !strings.Contains(string(dst[start:]), f.Separator) {
			return dst
		}
		return appendQuoted(dst[:start], string(dst[start:]), '"')
	}
	text := cell.Text()[:len(dst)-start]
	if text == "" || needsQuotes(text) || strings.Contains(text, f.Separator) {
		return appendQuoted(dst[:start], text, '"')
	}
	return dst
}

func needsQuotes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c <= ' ' || c > '~' || c == '"' || c == '\'' {
			return true
		}
	}
	return false
}

func appendQuoted(dst []byte, text string, quote byte) []byte {
	dst = append(dst, quote)
	for {
		at := strings.IndexByte(text, quote)
		if at < 0 {
			return append(append(dst, text...), quote)
		}
		dst, text = append(append(dst, text[:at+1]...), quote), text[at+1:]
	}
}

// appendJSON leaves every byte past ASCII alone, which encoding/json would not.
func appendJSON(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Null:
		return append(dst, "null"...)
	case value.Integer, value.Real:
		return appendExact(dst, cell)
	}
	dst = append(dst, '"')
	text, start := cell.Text(), 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, start = append(dst, text[start:i]...), i+1
		if at := strings.IndexByte("\"\\\b\f\n\r\t", c); at >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[at])
		} else {
			dst = hex.AppendEncode(append(dst, `\u00`...), []byte{c})
		}
	}
	return append(append(dst, text[start:]...), '"')
}

// appendExact appends a number so that it reads back the same, infinity too.
func appendExact(dst []byte, number value.Value) []byte {
	switch f := number.Float(); {
	case number.Kind == value.Integer:
		return strconv.AppendInt(dst, number.Int(), 10)
	case math.IsInf(f, 1):
		return append(dst, "1e999"...)
	case math.IsInf(f, -1):
		return append(dst, "-1e999"...)
	default:
		return appendReal(dst, f, exactDigits)
	}
}

// appendQuoteMode is sqlite3's quote mode, with its faults: text ends at a NUL, and infinity reads Inf.
func appendQuoteMode(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Null:
		return append(dst, "NULL"...)
	case value.Integer:
		return strconv.AppendInt(dst, cell.Int(), 10)
	case value.Real:
		return appendReal(dst, cell.Float(), exactDigits)
	case value.Blob:
		return append(hex.AppendEncode(append(dst, "X'"...), []byte(cell.Text())), '\'')
	default:
		return appendQuoted(dst, beforeNUL(cell.Text()), '\'')
	}
}

// appendInsertable appends an expression on one line that gives the cell back exactly.
func appendInsertable(dst []byte, cell value.Value) []byte {
	f, text := cell.Float(), cell.Text()
	switch {
	case cell.Kind == value.Real && f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
	case cell.IsNumber():
		return appendExact(dst, cell)
	case cell.Kind != value.Text || !strings.ContainsAny(text, "\x00\r\n"):
		return appendQuoteMode(dst, cell)
	case strings.Contains(text, "\x00"):
		return append(appendQuoteMode(append(dst, "CAST("...), value.Bytes(text)), " AS TEXT)"...)
	}
	var undo string
	for _, escape := range [...]struct{ raw, short, long, code string }{
		{"\n", `\n`, `\012`, "10"}, {"\r", `\r`, `\015`, "13"},
	} {
		if strings.Contains(text, escape.raw) {
			mark := unusedMark(text, escape.short, escape.long)
			text = strings.ReplaceAll(text, escape.raw, mark)
			dst, undo = append(dst, "replace("...), ",'"+mark+"',char("+escape.code+"))"+undo
		}
	}
	return append(appendQuoted(dst, text, '\''), undo...)
}

func unusedMark(text, short, long string) string {
	mark := short
	if strings.Contains(text, mark) {
		mark = long
	}
	for n := 0; strings.Contains(text, mark); n++ {
		mark = "(" + short + strconv.Itoa(n) + ")"
	}
	return mark
}

func (f *Format) htmlSpeller() speller {
	escaper := strings.NewReplacer("<", "&lt;", "&", "&amp;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")
	return func(dst []byte, cell value.Value) []byte {
		return append(dst, escaper.Replace(string(f.appendText(nil, cell)))...)
	}
}
