package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/value"
)

// findTable finds the header and the first row of data.
func (s *Sheet) findTable(head split) error {
	if len(head.rows) == 0 {
		return nil
	}
	if s.Dialect.Syntax.IsSparse() {
		s.Line, s.dataLine, s.Width, s.minFields = head.rows[0].line, head.rows[0].line, head.width, head.width
		return nil
	}
	p := s.preview(head)
	start := p.start()
	if s.Format.HasFlags && s.Format.Header != No && p.followsShortHeader(start) {
		header := &p.rows[start-1]
		if s.Format.RowNames || header.isQuoted && p.rows[start].isQuoted && len(header.fields) > 1 {
			header.fields, s.Format.Header = append([]string{""}, header.fields...), Yes
			start--
		} else if slices.ContainsFunc(p.rows[start].fields, cells.IsTyped) && !p.mayNameByNumber(start) {
			return s.Errorf(header.line, "expected %d fields, found %d; pass --row-names if the first column has no "+
				"name, --skip if this is a title, or --separator if that is wrong", p.width, len(header.fields))
		}
	}
	if p.hasNumbersAbove(start) && s.Format.HasFlags {
		if s.Format.Header == Infer {
			return s.Errorf(p.rows[start].line, "the table could start here or on line %d; pass --skip %d to start "+
				"here, or --header", p.rows[0].line, p.rows[start].line-1)
		}
		start = 0
	}
	isHeader, err := s.isHeader(p, start)
	if err != nil {
		return err
	}
	if !isHeader {
		// Without a header to mark the start, a short first row is a fault, and no title.
		for start > 0 && !p.isTitle(start-1) {
			start--
		}
	}
	for _, title := range p.rows[:start] {
		s.note(title, "is above the table")
	}
	s.Line, s.dataLine, s.Width, s.minFields = p.rows[start].line, p.rows[start].line, p.width, p.used
	if isHeader {
		s.takeHeader(p, start)
	}
	return nil
}

func (s *Sheet) isHeader(p preview, start int) (bool, error) {
	first := p.rows[start]
	switch {
	case s.Format.Header != Infer:
		return s.Format.Header == Yes, nil
	case p.holdsExpectedNames(first) || p.namesTypedColumns(start):
		return true, nil
	case s.Format.HasFlags && len(p.expected) == 0 && p.mayNameByNumber(start):
		return false, s.doubtHeader(first.line, "")
	case slices.ContainsFunc(first.fields, cells.IsTyped) || len(p.expected) > 0:
		return false, nil
	case len(p.rows) == start+1:
		return true, nil
	}
	guess := "the header; if it is data, pass --no-header"
	verdict := p.looksLikeHeader(start)
	if verdict == No {
		guess = "data; if it is the header, pass --header"
	}
	s.notes = append(s.notes, fmt.Sprintf("line %d is taken for %s", first.line, guess))
	if s.isHeaderGuessed = verdict == Infer; s.isHeaderGuessed && start > 0 && p.fits(p.rows[start-1]) && !p.isTitle(start-1) {
		return false, s.doubtHeader(first.line, ", as the line above could be a title or a row")
	}
	return verdict != No, nil
}

func (s *Sheet) doubtHeader(line int, reason string) error {
	return s.Errorf(line, "this line could be a header or data%s; pass --header or --no-header", reason)
}

func (s *Sheet) takeHeader(p preview, start int) {
	fields := p.rows[start].fields
	s.minFields = max(s.minFields, filledWidth(fields))
	s.Width = max(s.Width, s.minFields)
	s.Names = make([]string, s.Width)
	copy(s.Names, fields)
	s.dataLine += 1 + strings.Count(strings.Join(fields, ""), "\n")
	if start+1 < len(p.rows) {
		s.dataLine = p.rows[start+1].line
	}
}

func (s *Sheet) note(r row, reason string) { s.notes = append(s.notes, s.leftOut(r, reason)) }

func (s *Sheet) leftOut(r row, reason string) string {
	text := value.String(strings.Join(r.fields[:filledWidth(r.fields)], s.Dialect.Separator)).Quoted()
	return fmt.Sprintf("line %d of %s %s, and is left out: %s", r.line, s.File.Name, reason, text)
}
