package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fmsql/fmsql/value"
)

// Tame replaces the characters that would command a terminal with pictures of them. Line breaks and tabs stay.
func Tame(text string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == '\n' || c == '\t':
			return c
		case c < ' ':
			return '␀' + c
		case c == 0x7f:
			return '␡'
		case unicode.IsControl(c) || c >= '\u202a' && c <= '\u202e' || c >= '\u2066' && c <= '\u2069':
			return utf8.RuneError // the last two ranges reorder the rest of the line
		default:
			return c
		}
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func tameAll(texts []string) []string { return mapped(texts, Tame) }

// tamed passes rows on to a printer that writes to a terminal.
type tamed struct {
	Printer
	spellsBlobs bool // the mode writes blobs in hexadecimal
	row         []value.Value
}

func (t *tamed) Row(row []value.Value) error {
	t.row = append(t.row[:0], row...)
	for i, cell := range row {
		if cell.Kind == value.Text || cell.Kind == value.Blob && !t.spellsBlobs {
			t.row[i] = value.String(Tame(cell.Text()))
		}
	}
	return t.Printer.Row(t.row)
}
