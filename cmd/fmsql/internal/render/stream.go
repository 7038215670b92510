package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/value"
)

// stream writes each row as it comes. A mode is the text that it puts around the cells.
type stream struct {
	w      *bufio.Writer
	encode encoder
	first  string   // before the first row
	later  string   // before each other row
	before []string // before each cell
	after  string   // after each row
	last   string   // after the last row
	begun  bool
	line   []byte
}

func newStream(w *bufio.Writer, format Format, columns []string) *stream {
	s := &stream{w: w, encode: format.appendText, after: format.Newline}
	s.before = prefixes(columns, "", format.Separator)
	switch format.Mode {
	case JSON:
		s.encode, s.first, s.later, s.after, s.last = appendJSON, "[{", ",\n{", "}", "]\n"
		s.before = prefixes(columns, "", ",")
		for i, name := range columns {
			s.before[i] += string(appendJSON(nil, value.String(name))) + ":"
		}
		return s
	case Line:
		width := 5
		for _, name := range columns {
			width = max(width, len(name))
		}
		s.later, s.before = format.Newline, prefixes(columns, "", format.Newline)
		for i, name := range columns {
			s.before[i] += fmt.Sprintf("%s%s = ", strings.Repeat(" ", width-len(name)), name)
		}
		return s
	case Insert:
		into := format.Target
		if format.Headers {
			into += "(" + strings.Join(mapped(columns, Identifier), ",") + ")"
		}
		s.encode, s.before, s.after = appendOneLine, prefixes(columns, "INSERT INTO "+into+" VALUES(", ","), ");\n"
		return s
	case HTML:
		s.encode, s.before, s.after = format.appendHTML, prefixes(columns, "<TR><TD>", "</TD>\n<TD>"), "</TD>\n</TR>\n"
	case CSV:
		s.encode = format.appendCSV
	case Quote:
		s.encode = appendLiteral
	}
	if format.NoFormulas && format.Mode != HTML && format.Mode != Quote {
		// Only CSV's quotes keep a separator or a line break in the text from starting another cell.
		s.encode = func(dst []byte, cell value.Value) []byte { return format.appendCSV(dst, escapeFormula(cell)) }
	}
	if format.Headers {
		s.first = string(s.appendRow(nil, mapped(columns, value.String)))
	}
	if format.Mode == HTML {
		s.first = strings.ReplaceAll(s.first, "TD>\n", "TH>\n")
		s.first = strings.ReplaceAll(s.first, "<TD>", "<TH>")
	}
	return s
}

func prefixes(columns []string, first, others string) []string {
	texts := slices.Repeat([]string{others}, len(columns))
	texts[0] = first
	return texts
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (s *stream) Row(row []value.Value) error {
	lead := s.later
	if !s.begun {
		lead, s.begun = s.first, true
	}
	s.line = s.appendRow(append(s.line[:0], lead...), row)
	_, err := s.w.Write(s.line)
	return err
}

func (s *stream) appendRow(dst []byte, row []value.Value) []byte {
	for i, cell := range row {
		dst = s.encode(append(dst, s.before[i]...), cell)
	}
	return append(dst, s.after...)
}

func (s *stream) Close() (err error) {
	if s.begun {
		_, err = s.w.WriteString(s.last)
	}
	return err
}
