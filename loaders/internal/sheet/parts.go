package sheet

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/records"
)

// linesPerPart numbers the lines of several files as one: the file's index times this, plus the line.
const linesPerPart = 1 << 40

// part is one of several files that make a table.
type part struct {
	*Sheet
	// columns has the table's column for each of the file's, and then for each of the partition's values.
	columns   []int
	partition []string
}

// partError tells which file's dialect to reconsider.
type partError struct {
	error
	sheet *Sheet
}

func (e partError) Unwrap() error { return e.error }

// Open finds the table in the files of a source. Several files must be of one kind and have the same columns, in any
// order; some may lack columns that the others have.
func Open(ctx context.Context, source *files.Source, format Format) (*Sheet, error) {
	if source.Single {
		return openFile(ctx, source, source.Files[0], format)
	}
	s := &Sheet{File: files.File{Name: source.Path}, Format: format}
	for i, file := range source.Files {
		if first := source.Files[0]; file.Ending() != first.Ending() {
			return nil, fmt.Errorf("open %s: %s and %s are of different kinds; name a pattern, such as '*%s'",
				source.Path, first.Name, file.Name, filepath.Ext(first.Name))
		}
		format.Notify("opening files", int64(i), int64(len(source.Files)))
		one, err := openFile(ctx, source, file, format)
		if err = cmp.Or(err, context.Cause(ctx)); err == nil && one.Width > 0 {
			err = s.add(one)
		}
		if err != nil {
			return nil, err
		}
		if s.parts != nil && s.parts[0].Names != nil {
			format.Names = s.Names // so that a first row of text is taken alike in every file
		}
	}
	for _, part := range s.parts {
		for column, name := range s.Names {
			if name != "" && !slices.Contains(part.columns, column) {
				s.notes = append(s.notes, fmt.Sprintf("%s has no column %s, which is NULL there", part.File.Name, name))
			}
		}
	}
	return s, nil
}

func (s *Sheet) add(one *Sheet) error {
	if s.parts == nil {
		s.Format, s.Dialect, s.Line = one.Format, one.Dialect, one.Line
	} else if first := s.parts[0]; (first.Names == nil) != (one.Names == nil) ||
		one.Names == nil && one.minFields != first.minFields && !one.Dialect.Syntax.IsSparse() {
		return fmt.Errorf("read %s: it is not laid out like %s, in its header or its number of columns",
			one.File.Name, first.File.Name)
	}
	p, names := part{Sheet: one}, slices.Clone(one.Names)
	// Spark and others keep a column in the names of folders, such as day=2024-01-31.
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(one.File.Name)), "/") {
		if name, text, ok := strings.Cut(folder, "="); ok && names != nil && !slices.Contains(names, name) {
			unescaped, _ := url.PathUnescape(text)
			names = append(names, name)
			p.partition = append(p.partition, strings.TrimPrefix(cmp.Or(unescaped, text), "__HIVE_DEFAULT_PARTITION__"))
		}
	}
	known := len(s.Names)
	for i := range max(len(names), one.Width) {
		column := i
		if names != nil {
			// Of two columns with one name, the second goes to the second.
			for column = 0; column < len(s.Names) &&
				(Fold(s.Names[column]) != Fold(names[i]) || slices.Contains(p.columns, column)); {
				column++
			}
			if column == len(s.Names) {
				s.Names = append(s.Names, names[i])
			}
		}
		p.columns, s.Width = append(p.columns, column), max(s.Width, column+1)
		if i < one.minFields || i >= one.Width {
			s.minFields = max(s.minFields, column+1)
		}
	}
	// To lack one column and bring another is to be another table.
	for column, name := range s.Names[:known] {
		if name != "" && !slices.Contains(p.columns, column) && countFilled(s.Names[known:]) > 0 {
			return fmt.Errorf("read %s: it has the column %s, and lacks %s, so it is another table than %s",
				one.File.Name, s.Names[len(s.Names)-1], name, s.parts[0].File.Name)
		}
	}
	s.parts, s.File.Size = append(s.parts, p), s.File.Size+one.File.Size
	return nil
}

// partAt returns the file that holds a line, and the line there.
func (s *Sheet) partAt(line int) (*Sheet, int) {
	if s.parts == nil {
		return s, line
	}
	return s.parts[line/linesPerPart].Sheet, line % linesPerPart
}

// joinedRows is one pass over several files.
type joinedRows struct {
	ctx      context.Context
	sheet    *Sheet
	at       int
	current  records.Rows
	finished int64 // bytes
	row      []string
}

func (r *joinedRows) Line() int { return r.at*linesPerPart + r.current.Line() }

func (r *joinedRows) Position() int64 {
	if r.current == nil {
		return r.finished
	}
	return r.finished + r.current.Position()
}

func (r *joinedRows) Close() {
	if r.current != nil {
		r.current.Close()
		r.current = nil
	}
}

func (r *joinedRows) Next() ([]string, error) {
	for r.current != nil || r.at+1 < len(r.sheet.parts) {
		if r.current == nil {
			r.at++
			rows, err := r.sheet.parts[r.at].Rows(r.ctx)
			if err != nil {
				return nil, err
			}
			r.current = rows
			clear(r.row)
		}
		part := &r.sheet.parts[r.at]
		fields, err := r.current.Next()
		if err != nil {
			return nil, partError{err, part.Sheet}
		} else if fields != nil {
			for i, field := range append(fields, part.partition...) {
				r.row[part.columns[i]] = field
			}
			return r.row, nil
		}
		r.finished += part.File.Size
		r.Close()
	}
	return nil, nil
}
