package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// mostNotes bounds the notes on rows that are left out.
const mostNotes = 10

// textRows is one pass over separated text.
type textRows struct {
	line int
	// notes tell of the rows that were left out.
	notes []string

	sheet   *Sheet
	ctx     context.Context
	stream  *files.Stream
	reader  *records.Reader
	ahead   *row
	count   int
	omitted int
	// unmet is the header, without the names that have come again in their columns.
	unmet []string
	// end, if not 0, is a line at which the pass stops.
	end int
}

func (s *Sheet) textRows(ctx context.Context) (*textRows, error) {
	stream, err := s.File.Open(s.Format.Encoding)
	if err != nil {
		return nil, err
	}
	reader := records.NewReader(stream, s.Dialect)
	if err := reader.SkipTo(s.dataLine); err != nil && !errors.Is(err, io.EOF) {
		stream.Close()
		return nil, s.wrap(s.dataLine, err)
	}
	return &textRows{sheet: s, ctx: ctx, stream: stream, reader: reader, unmet: slices.Clone(s.Names)}, nil
}

func (r *textRows) Line() int       { return r.line }
func (r *textRows) Position() int64 { return r.stream.Position() }

func (r *textRows) Close() {
	r.sheet.omissions = r.notes
	r.stream.Close()
}

func (r *textRows) Next() ([]string, error) {
	s := r.sheet
	for s.Width > 0 {
		fields, err := r.nextFilled()
		if fields == nil || r.line == r.end {
			return nil, err
		}
		if s.isHeaderGuessed && r.hasMetEveryName(fields) {
			return nil, s.doubtHeader(s.Line, fmt.Sprintf(", as each of its cells has come again by line %d", r.line))
		}
		// Nearly every row starts with a digit, and can be neither a header nor a total.
		if first := fields[0]; first == "" || first[0] > '9' {
			if s.Names != nil && s.minFields > 1 && slices.Equal(fields[:min(len(fields), s.minFields)], s.Names[:s.minFields]) {
				r.leaveOut(fields, "repeats the header")
				continue
			}
			if mayBeTotals(fields) {
				if fields, err = r.unlessTotals(fields); fields == nil {
					return nil, err
				}
			}
		}
		if len(fields) == s.Width {
			return fields, nil
		}
		if len(fields) > 1 || !isComment(fields) {
			return r.fitted(fields)
		}
		r.leaveOut(fields, "is a comment")
	}
	return nil, nil
}

func (r *textRows) hasMetEveryName(fields []string) bool {
	for i, field := range fields[:min(len(fields), len(r.unmet))] {
		if field == r.unmet[i] {
			r.unmet[i] = ""
		}
	}
	return filledWidth(r.unmet) == 0
}

func (r *textRows) nextFilled() ([]string, error) {
	if ahead := r.ahead; ahead != nil {
		r.line, r.ahead = ahead.line, nil
		return ahead.fields, nil
	}
	for {
		if r.count++; r.count%1024 == 0 && r.ctx.Err() != nil {
			return nil, context.Cause(r.ctx)
		}
		fields, err := r.reader.Read()
		r.line = r.reader.Line
		switch {
		case err == nil:
			if err := r.sheet.checkQuotes(r.reader.Raw); err != nil {
				return nil, r.sheet.Errorf(r.line, "%w", err)
			}
			if filledWidth(fields) > 0 {
				return fields, nil
			}
		case errors.Is(err, io.EOF):
			return nil, nil
		default:
			return nil, r.sheet.wrap(r.line, err)
		}
	}
}

// unlessTotals returns a row that looks like totals, unless it is the last and holds them.
func (r *textRows) unlessTotals(fields []string) ([]string, error) {
	current := row{line: r.line, fields: slices.Clone(fields)}
	next, err := r.nextFilled()
	if next != nil {
		r.ahead = &row{line: r.line, fields: next}
	}
	r.line = current.line
	isTotals := false
	if next == nil && err == nil {
		isTotals, err = r.sheet.holdsTotals(r.ctx, current)
	}
	if isTotals || err != nil {
		r.leaveOut(current.fields, "holds totals")
		return nil, err
	}
	return current.fields, nil
}

func (r *textRows) leaveOut(fields []string, reason string) {
	if r.omitted++; r.omitted <= mostNotes {
		r.notes = append(r.notes, r.sheet.leftOut(row{line: r.line, fields: fields}, reason))
		return
	}
	r.notes = append(r.notes[:mostNotes], fmt.Sprintf("%d lines like these are left out in all", r.omitted))
}

// fitted pads or cuts a row to the table's width, where that loses nothing.
func (r *textRows) fitted(fields []string) ([]string, error) {
	s := r.sheet
	switch {
	case filledWidth(fields) > s.Width:
		return nil, s.Errorf(r.line, "expected %d fields, found %d%s", s.Width, filledWidth(fields),
			s.hint("put quotes around a value that holds the separator, or pass --separator"))
	case len(fields) > s.Width:
		return fields[:s.Width], nil
	case len(fields) < s.minFields && !s.Format.Ragged:
		hint := "to fill short rows with NULL, pass --ragged"
		if r.line == s.Line {
			hint = "pass --skip to leave out lines above the table, --separator if that is wrong, or --ragged"
		}
		return nil, s.Errorf(r.line, "expected %d fields, found %d%s", s.minFields, len(fields), s.hint(hint))
	default:
		return append(fields, make([]string, s.Width-len(fields))...), nil
	}
}
