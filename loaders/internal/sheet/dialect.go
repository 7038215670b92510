package sheet

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// split is the first rows that hold anything, as one dialect reads them.
type split struct {
	dialect records.Dialect
	rows    []row
	// width is the commonest number of fields.
	width   int
	err     error
	errLine int
}

func splitHead(head string, dialect records.Dialect, firstLine int) split {
	const mostRows, mostFields = 200, 20_000
	s := split{dialect: dialect}
	reader := records.NewReader(strings.NewReader(head), dialect)
	_ = reader.SkipTo(firstLine) // The end of the text shows again below.
	votes := map[int]int{}
	for held := 0; len(s.rows) < mostRows && (held < mostFields || len(s.rows) < 10); {
		fields, err := reader.Read()
		if errors.Is(err, records.ErrBackslash) {
			dialect.Syntax = records.Backslash
			return splitHead(head, dialect, firstLine)
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				s.err, s.errLine = err, reader.Line
			}
			break
		}
		if filledWidth(fields) == 0 || len(s.rows) == 1 && isRule(fields) {
			continue
		}
		s.rows = append(s.rows, row{reader.Line, slices.Clone(fields), strings.HasPrefix(reader.Raw, `"`)})
		held += len(fields)
		if !isComment(fields) {
			votes[len(fields)]++
		}
	}
	for width, count := range votes {
		if count > votes[s.width] || (count == votes[s.width] && width > s.width) {
			s.width = width
		}
	}
	return s
}

// table returns the line of the first row with the commonest width, and the share of rows from there that have it.
func (s split) table() (line int, consistency float64) {
	fits := func(r row) bool { return len(r.fields) == s.width }
	rows := s.rows[slices.IndexFunc(s.rows, fits):]
	for _, row := range rows {
		if fits(row) {
			consistency++
		}
	}
	return rows[0].line, consistency / float64(len(rows))
}

// typed counts the numbers and dates in the first rows, and all their fields.
func (s split) typed() (typed, all int) {
	for _, row := range s.rows[:min(len(s.rows), 30)] {
		all += len(row.fields)
		for _, field := range row.fields {
			if cells.IsTyped(field) {
				typed++
			}
		}
	}
	return typed, all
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
	newline := newlineOf(head)
	try := func(separator string) split {
		dialect := records.Dialect{Separator: separator, Newline: newline, Width: s.Dialect.Width}
		dialect.HasNulls = s.Format.Native.Syntax == records.MySQL
		// A data set's rows start with a number, so a quote there means that a spreadsheet has saved them.
		if separator == s.Format.Native.Separator && !strings.HasPrefix(head, `"`) {
			dialect.Syntax = s.Format.Native.Syntax
		} else if s.Format.Quotes == No {
			dialect.Syntax = records.Bare
		}
		return splitHead(head, dialect, firstLine)
	}
	best := bestSplit(head, separator, try)
	if syntax, ok := sparseSyntax(head, best); ok && separator == "" && s.Format.Native.Separator == "" {
		best = splitHead(head, records.Dialect{Separator: " ", Syntax: syntax, Newline: newline}, firstLine)
	}
	s.Dialect = best.dialect
	return best
}

// newlineOf recognises the carriage returns of Excel for Mac, whose cells may still hold line feeds.
func newlineOf(head string) byte {
	first := strings.IndexAny(head, "\r\n")
	if first >= 0 && head[first] == '\r' && !strings.Contains(head, "\r\n") &&
		strings.Count(head, "\r") > strings.Count(head, "\n") {
		return '\r'
	}
	return '\n'
}

func bestSplit(head, given string, try func(separator string) split) split {
	if given != "" {
		return try(given)
	}
	best := try(",")
	for _, separator := range []string{"::", "|", ";", "\t"} {
		if !strings.Contains(head, separator) {
			continue
		}
		if other := try(separator); other.beats(best) {
			best = other
		}
	}
	if best.width <= 1 {
		// Spaces part columns of numbers, but not the words of one column.
		spaced := try(" ")
		if best.width == 0 && spaced.width > 1 && spaced.err == nil && spaced.rows[0].isQuoted && len(spaced.rows) > 1 &&
			spaced.rows[1].isQuoted {
			return spaced // R's write.table
		}
		parted, fields := spaced.typed()
		if whole, _ := best.typed(); spaced.width > 1 && 5*parted > 3*fields && 3*whole < len(best.rows) {
			return spaced
		}
	}
	return best
}

// beats compares a split with one whose separator is more common in text, and so loses a tie.
func (s split) beats(other split) bool {
	if s.width <= 1 || other.width <= 1 {
		return s.width > 1
	}
	line, consistency := s.table()
	otherLine, otherConsistency := other.table()
	switch {
	case consistency > 1.5*otherConsistency, line < otherLine && consistency >= otherConsistency:
		return true
	case otherConsistency > 1.5*consistency, otherLine < line && otherConsistency >= consistency:
		return false
	}
	typed, _ := s.typed()
	otherTyped, _ := other.typed()
	if consistency != otherConsistency && min(typed, otherTyped) > 0 {
		return consistency > otherConsistency
	}
	return s.dialect.Separator == "\t" || typed >= otherTyped
}

// sparseSyntax recognises libsvm format and its relatives by the first row that has more than a label. Where a
// separator splits the rows too it takes two pairs, as one could be a time of day. The relatives that cannot be read
// are recognised as well, so that they fail and do not load as text.
func sparseSyntax(head string, best split) (syntax records.Syntax, ok bool) {
	match := sparseStart().FindStringSubmatch(head[:min(len(head), 4<<10)])
	switch {
	case match == nil || best.width > 1 && match[1] != "":
		return 0, false
	case regexp.MustCompile(`(?m)^\d+,\d`).MatchString(head[:min(len(head), 64<<10)]):
		return records.MultiLabel, true
	default:
		return records.LibSVM, true
	}
}

// sparseStart captures a pair that stands alone.
var sparseStart = sync.OnceValue(func() *regexp.Regexp {
	const (
		number = `[-+]?[\d.]+(?:[eE][-+]?\d+)?`
		label  = number + `(?:[,:]` + number + `)*`
		pair   = `[ \t]+\w+:[^\s:,;|]+`
		triple = `[ \t]+\d+:\w+:` + number
		// Vowpal Wabbit's namespaces.
		namespace = ` [^|\n]*\|\w*(?: \w+)* \w+:` + number
	)
	return regexp.MustCompile(`\A(?:\s*(?:#.*|` + label + `)\s*[\r\n])*\s*` + label +
		`(?:` + pair + pair + `|` + triple + triple + `|` + namespace + `|(` + pair + `))(?:\s|\z)`)
})
