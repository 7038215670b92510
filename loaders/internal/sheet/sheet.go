// Package sheet finds the table in a file as people save it, and reads its rows.
package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/formats"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// Choice is the user's answer to a question about a file, such as whether it has a header.
type Choice uint8

// The answers.
const (
	Infer Choice = iota
	Yes
	No
)

// Format is what is known of a file beforehand. The rest is found from its first lines.
type Format struct {
	loaders.Options
	// Native is the dialect in which a data set is published. It applies if the file still has that separator.
	Native records.Dialect
	// Names are those that a header is expected to hold. A first row of text without any of them is data.
	Names []string

	// HasFlags means that the user can give the settings below, so that a message may name them.
	HasFlags               bool
	Separator              string
	Skip                   int
	Header, Quotes, Totals Choice
	Ragged, RowNames       bool
	// Worksheet names the sheet of a workbook.
	Worksheet string
	// AllKeys means that the keys of JSON lines are sought in the whole file.
	AllKeys bool
}

// Sheet is the table in a file.
type Sheet struct {
	File    files.File
	Format  Format
	Dialect records.Dialect
	// Names is the header, with one name for each column, or nil.
	Names []string
	// Width counts the columns. It is 0 for a file without any text.
	Width int
	// Line is where the table starts.
	Line int

	// notes tell of guesses and of the lines above the data, and omissions of the rows that the last pass left out.
	notes, omissions []string
	// table is set for a file that is not separated text, worksheet for a workbook, and parts for several files.
	table     *formats.Table
	worksheet string
	parts     []part

	// isHeaderGuessed means that nothing in the file tells its header from data, so no row may be left out for it.
	isHeaderGuessed bool
	dataLine        int
	// minFields is how many fields a row must have: empty columns at the end may be cut off.
	minFields int
}

// openText reads the start of a file, and finds its separator, header and first row.
func openText(file files.File, format Format, width int) (*Sheet, error) {
	s := &Sheet{File: file, Format: format, Dialect: records.Dialect{Width: width}}
	head, err := s.readHead()
	if err != nil {
		return nil, err
	}
	if strings.Count(head[:min(len(head), 100)], "\x00") > 10 {
		return nil, s.Errorf(1, "this is not UTF-8 text; if it is UTF-16, pass --encoding utf-16le")
	}
	rows := s.findDialect(head)
	if len(rows.rows) == 0 && rows.err != nil {
		return nil, s.wrap(rows.errLine, rows.err)
	}
	return s, s.findTable(rows)
}

// readHead returns the first whole lines.
func (s *Sheet) readHead() (string, error) {
	const headSize, enoughRows = 128 << 10, 4
	stream, err := s.File.Open(s.Format.Encoding)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	var head strings.Builder
	for head.Len() < records.LongestRow {
		_, err := io.CopyN(&head, stream, int64(max(headSize, head.Len())))
		text := head.String()
		switch {
		case errors.Is(err, io.EOF):
			return text, nil
		case err != nil:
			return "", fmt.Errorf("read %s: %w", s.File.Name, err)
		case hasRows(text, s.Format.Skip+enoughRows):
			return text[:strings.LastIndexAny(text, "\r\n")+1], nil
		}
	}
	return head.String(), nil
}

// hasRows reports whether text has so many line ends outside quotes. In a long text, the quotes may be stray ones.
func hasRows(text string, rows int) bool {
	const long = 4 << 20
	isQuoted := false
	for i := 0; i < len(text) && rows > 0; i++ {
		isQuoted = isQuoted != (text[i] == '"' && len(text) < long)
		if !isQuoted && (text[i] == '\n' || text[i] == '\r') && (i == 0 || text[i-1] != '\r') {
			rows--
		}
	}
	return rows <= 0
}

// Used counts the columns up to the last that has a name or, in the first rows, a value.
func (s *Sheet) Used() int { return s.minFields }

// Describe names the form of the file.
func (s *Sheet) Describe() string {
	switch {
	case len(s.parts) > 1:
		return fmt.Sprintf("%d files; the first is %s", len(s.parts), s.parts[0].Describe())
	case s.parts != nil:
		return s.parts[0].Describe()
	case s.table != nil:
		return s.table.Format
	case s.Dialect.Syntax.IsSparse():
		return "libsvm format"
	}
	names := map[string]string{",": "comma", ";": "semicolon", "\t": "tab", " ": "space"}
	separator, ok := names[s.Dialect.Separator]
	if !ok {
		separator = fmt.Sprintf("%q", s.Dialect.Separator)
	}
	form := separator + "-separated"
	if s.worksheet != "" {
		form = fmt.Sprintf("the sheet %q", s.worksheet)
	} else if s.Dialect.Syntax == records.Backslash {
		form += ", backslashes before quotes"
	}
	if s.Names == nil {
		return form + ", no header"
	}
	return fmt.Sprintf("%s, header on line %d", form, s.Line)
}

// Errorf makes an error about a line of the file.
func (s *Sheet) Errorf(line int, format string, args ...any) error {
	s, line = s.partAt(line)
	return fmt.Errorf("read %s, %s: %w", s.File.Name, s.Where(line), fmt.Errorf(format, args...))
}

// Where names a line, and its file if there are several.
func (s *Sheet) Where(line int) string {
	if part, line := s.partAt(line); part != s {
		return part.Where(line) + " of " + part.File.Name
	} else if s.table != nil && s.table.Format == "Parquet" {
		return fmt.Sprintf("row %d", line)
	}
	return fmt.Sprintf("line %d", line)
}

// Notes tell of guesses, and of the lines that the last pass left out.
func (s *Sheet) Notes() []string {
	notes := slices.Concat(s.notes, s.omissions)
	for _, part := range s.parts {
		notes = append(notes, part.Notes()...)
	}
	if s.parts != nil && len(notes) > 2*mostNotes {
		return append(notes[:2*mostNotes], fmt.Sprintf("there are %d notes in all", len(notes)))
	}
	return notes
}

// Rows starts a pass.
func (s *Sheet) Rows(ctx context.Context) (records.Rows, error) {
	switch {
	case s.parts != nil:
		return &joinedRows{ctx: ctx, sheet: s, at: -1, row: make([]string, s.Width)}, nil
	case s.table != nil:
		return s.table.Rows()
	default:
		return s.textRows(ctx)
	}
}

// wrap places an error of the row reader.
func (s *Sheet) wrap(line int, err error) error {
	if errors.Is(err, records.ErrQuote) {
		return s.Errorf(line, "%w%s", err, s.hint("if quotes mean nothing in this file, pass --no-quotes"))
	}
	return s.Errorf(line, "%w", err)
}

func (s *Sheet) hint(text string) string {
	if !s.Format.HasFlags {
		return ""
	}
	return "; " + text
}

// Fold reduces a column's name to what matters in it, so that userId, user_id and "User ID" are one.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.#", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
