package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// errStrayQuotes means that a file has shown its quotes to be text.
var errStrayQuotes = errors.New("quotes join whole rows")

// checkQuotes fails if the text of a row would also read as several whole rows, with stray quotes in two of them.
// The two signs are tabs, which text seldom holds, and numbers in the same places of each line.
func (s *Sheet) checkQuotes(raw string) error {
	if raw == "" || strings.IndexByte(raw, s.Dialect.Newline) < 0 || s.Format.Quotes != Infer ||
		s.Dialect.Syntax == records.MySQL || s.Width < 2 {
		return nil
	}
	newline := string(rune(s.Dialect.Newline))
	for line := range strings.SplitSeq(raw, newline) {
		if strings.Count(line, s.Dialect.Separator)+1 != s.Width && strings.TrimSpace(line) != "" {
			return nil
		}
	}
	var patterns [][]bool
	for line := range strings.SplitSeq(raw, newline) {
		var typed []bool
		for field := range strings.SplitSeq(line, s.Dialect.Separator) {
			typed = append(typed, cells.IsTyped(strings.TrimSpace(field)))
		}
		if len(typed) == s.Width {
			patterns = append(patterns, typed)
		}
	}
	hasTabs := s.Dialect.Separator == "\t"
	isAlike := len(slices.CompactFunc(patterns, slices.Equal)) == 1 && slices.Contains(patterns[0], true)
	switch {
	case hasTabs && isAlike:
		return errStrayQuotes
	case hasTabs || isAlike:
		return fmt.Errorf("a quoted field runs over lines that look like rows of their own%s",
			s.hint("pass --no-quotes if quotes mean nothing in this file, or --quotes"))
	}
	return nil
}

// Reconsider changes how quotes are read if an error of a pass calls for it, and reports whether to try again.
func (s *Sheet) Reconsider(err error) bool {
	switch failed, isInPart := errors.AsType[partError](err); {
	case isInPart:
		return failed.sheet.Reconsider(failed.error)
	case errors.Is(err, records.ErrBackslash):
		s.Dialect.Syntax = records.Backslash
	case errors.Is(err, errStrayQuotes):
		s.Dialect.Syntax = records.Bare
		s.notes = append(s.notes, "quotes are read as text, as they would join whole rows"+
			s.hint("if they should, pass --quotes"))
	default:
		return false
	}
	return true
}
