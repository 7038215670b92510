package sheet

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/value"
)

// Field is a column to read.
type Field struct {
	Name string
	// Aliases are its other names in a header.
	Aliases []string
	Type    cells.Type
	// Expected means that the file must have the column, and Required that every row must fill it too.
	Expected, Required bool
	// Optional means that a file without a header may end before the field, and OnlyByName that such a file lacks it.
	Optional, OnlyByName bool
	// Column is its place in the file, or -1.
	Column int
}

// Names lists every name of the fields.
func Names(fields []Field) []string {
	var names []string
	for _, field := range fields {
		names = append(append(names, field.Name), field.Aliases...)
	}
	return names
}

// OpenKnown opens a file of a data set, and finds the fields by their names in the header. Without a header, they
// stand in order.
func OpenKnown(file files.File, format Format, fields []Field) (*Sheet, []Field, error) {
	format.Names = Names(fields)
	s, err := openText(file, format, 0)
	if err == nil {
		fields, err = s.locate(fields)
	}
	return s, fields, err
}

func (s *Sheet) locate(fields []Field) ([]Field, error) {
	var inOrder []string
	least := 0
	for _, field := range fields {
		if !field.OnlyByName {
			inOrder = append(inOrder, field.Name)
		}
		if !field.OnlyByName && !field.Optional {
			least++
		}
	}
	if s.Names == nil && s.Width > 0 && (s.Width < least || s.minFields > len(inOrder)) {
		return nil, s.Errorf(s.Line, "expected %d fields (%s), found %d", len(inOrder), strings.Join(inOrder, ", "), s.minFields)
	}
	located := slices.Clone(fields)
	for i, field := range fields {
		column := -1
		if s.Names == nil && i < min(s.Width, len(inOrder)) {
			column = i
		}
		for _, name := range Names(fields[i : i+1]) {
			if column < 0 {
				column = slices.IndexFunc(s.Names, func(other string) bool { return Fold(other) == Fold(name) })
			}
		}
		if column < 0 && s.Width > 0 && (field.Expected || field.Required) {
			header := value.String(strings.Join(s.Names, ","))
			return nil, s.Errorf(s.Line, "the header %s has no column %s", header.Quoted(), field.Name)
		}
		located[i].Column = column
	}
	return located, nil
}
