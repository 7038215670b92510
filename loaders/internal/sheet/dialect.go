package sheet

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// row is one of the first rows of a file.
type row struct {
	line   int
	fields []string
}

// split is the first rows that hold anything, as one dialect reads them.
type split struct {
	dialect records.Dialect
	rows    []row
	// width is the commonest number of fields, which agreeing rows have.
	width, agreeing int
	err             error
	errLine         int
}

func splitHead(head string, dialect records.Dialect, firstLine int) split {
	const mostRows, mostFields = 200, 20_000
	s := split{dialect: dialect}
	reader := records.NewReader(strings.NewReader(head), dialect)
	_ = reader.SkipTo(firstLine) // The end of the text shows again below.
	votes := map[int]int{}
	for held := 0; len(s.rows) < mostRows && (held < mostFields || len(s.rows) < 10); {
		fields, err := reader.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				s.err, s.errLine = err, reader.Line
			}
			break
		}
		if countFilled(fields) == 0 || isFence(fields) {
			continue
		}
		s.rows = append(s.rows, row{reader.Line, slices.Clone(fields)})
		held += len(fields)
		if !isComment(fields) {
			votes[len(fields)]++
		}
	}
	for width, count := range votes {
		if count > s.agreeing || (count == s.agreeing && width > s.width) {
			s.width, s.agreeing = width, count
		}
	}
	return s
}

// typedShare is the share of numbers and dates among the fields.
func (s split) typedShare() float64 {
	typed, all := 0, 1
	for _, row := range s.rows[:min(len(s.rows), 30)] {
		for _, field := range row.fields {
			all++
			if cells.IsTyped(field) {
				typed++
			}
		}
	}
	return float64(typed) / float64(all)
}

// findDialect picks the separator on whose count of fields most rows agree.
func (s *Sheet) findDialect(head string) split {
	firstLine := s.Format.Skip + 1
	separator := s.Format.Separator
	// Excel reads its separator from such a line.
	if rest, ok := strings.CutPrefix(head, "sep="); ok && len(rest) > 1 && strings.ContainsAny(rest[1:2], "\r\n") {
		firstLine = max(firstLine, 2)
		if separator == "" {
			separator = rest[:1]
		}
	}
	newline := byte('\n')
	if strings.Count(head, "\r") > 0 && !strings.Contains(head, "\n") {
		newline = '\r'
	}
	try := func(separator string) split { return splitHead(head, s.dialectWith(separator, newline), firstLine) }
	best := s.bestSplit(separator, try)
	if separator == "" && best.width <= 1 && s.Format.Native.Separator == "" {
		sparse := splitHead(head, records.Dialect{Separator: " ", Syntax: records.LibSVM, Newline: newline}, firstLine)
		if slices.ContainsFunc(sparse.rows, func(r row) bool { return r.fields[1] != "{}" }) {
			best = sparse
		}
	}
	s.Dialect = best.dialect
	return best
}

func (s *Sheet) bestSplit(given string, try func(separator string) split) split {
	if given != "" {
		return try(given)
	}
	best := try(",")
	for _, separator := range []string{"::", "|", ";", "\t"} {
		if other := try(separator); other.beats(best) {
			best = other
		}
	}
	if best.width <= 1 {
		// Spaces part columns of numbers, but not the words of one column.
		if spaced := try(" "); spaced.width > 1 && spaced.typedShare() > 0.6 && best.typedShare() < 0.3 {
			return spaced
		}
	}
	return best
}

func (s split) beats(other split) bool {
	switch {
	case s.width <= 1:
		// A comma that stops at a quote has read nothing, and its error is the one to show.
		return false
	case other.width <= 1:
		return true
	case s.agreeing != other.agreeing && s.typedShare() == other.typedShare():
		return s.agreeing > other.agreeing
	case 4*s.agreeing < 3*other.agreeing || 4*other.agreeing < 3*s.agreeing:
		return s.agreeing > other.agreeing
	default:
		// Both fit "1,5;2,5", but only one leaves whole numbers whole.
		return s.typedShare() >= other.typedShare()
	}
}

func (s *Sheet) dialectWith(separator string, newline byte) records.Dialect {
	dialect := records.Dialect{Separator: separator, Newline: newline}
	if separator == s.Format.Native.Separator {
		dialect.Syntax = s.Format.Native.Syntax
	} else if s.Format.NoQuotes {
		dialect.Syntax = records.Bare
	}
	return dialect
}

func countFilled(fields []string) int {
	n := 0
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// filledWidth counts the fields up to the last that is filled.
func filledWidth(fields []string) int {
	n := len(fields)
	for n > 0 && fields[n-1] == "" {
		n--
	}
	return n
}

// isFence recognises the line around a table that was copied from Markdown.
func isFence(fields []string) bool { return len(fields) == 1 && strings.HasPrefix(fields[0], "```") }

func isComment(fields []string) bool { return fields[0] == "#" || strings.HasPrefix(fields[0], "# ") }
