package sheet

import (
	"context"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/value"
)

// Field is a column to read.
type Field struct {
	Name string
	// Aliases are its other names in a header.
	Aliases []string
	Type    cells.Type
	// Required means that every row must fill it. Any other field may be absent from the file.
	Required bool
	// Column is its place in the file, or -1.
	Column int
}

// Names lists every name of the fields, for Format.Names.
func Names(fields []Field) []string {
	var names []string
	for _, field := range fields {
		names = append(append(names, field.Name), field.Aliases...)
	}
	return names
}

// Locate finds the fields by their names in the header. Without a header, the first few stand in order, of which
// the file must hold between least and most.
func (s *Sheet) Locate(fields []Field, least, most int) ([]Field, error) {
	if s.Names == nil && s.Width > 0 && (s.Width < least || s.least > most) {
		var names []string
		for _, field := range fields[:min(most, len(fields))] {
			names = append(names, field.Name)
		}
		return nil, s.Errorf(s.Line, "expected %d fields (%s), found %d", most, strings.Join(names, ", "), s.least)
	}
	located := slices.Clone(fields)
	for i, field := range fields {
		column := -1
		if s.Names == nil && i < min(s.Width, most) {
			column = i
		}
		for _, name := range Names(fields[i : i+1]) {
			if column < 0 {
				column = slices.IndexFunc(s.Names, func(other string) bool { return Fold(other) == Fold(name) })
			}
		}
		if located[i].Column = column; field.Required {
			if err := s.Expect(located[i]); err != nil {
				return nil, err
			}
		}
	}
	return located, nil
}

// Expect returns an error unless the file has the field, or is empty.
func (s *Sheet) Expect(field Field) error {
	if field.Column >= 0 || s.Width == 0 {
		return nil
	}
	return s.Errorf(s.Line, "the header %s has no column %s", value.String(strings.Join(s.Names, ",")).Quoted(),
		field.Name)
}

// Plan is how to read each field.
type Plan struct {
	Fields   []Field
	Readings []cells.Reading
	Surveys  []*cells.Survey
	// IsFinal means that every row was surveyed, so that none can contradict the plan.
	IsFinal bool
}

// Survey makes a plan from the first rows, or from all if the first leave a doubt or if everything is set.
func (s *Sheet) Survey(ctx context.Context, fields []Field, everything bool) (*Plan, error) {
	const sampleCells, sampleBytes, cellsBetweenReports = 20_000, 256 << 10, 100_000
	rows, err := s.Rows(ctx)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	plan := &Plan{Fields: fields}
	for _, field := range fields {
		plan.Surveys = append(plan.Surveys, cells.NewSurvey(field.Type))
	}
	for count, size := 1, 0; ; count++ {
		row, err := rows.Next()
		if err != nil {
			return nil, err
		}
		if plan.IsFinal = row == nil; plan.IsFinal {
			break
		}
		for i, field := range fields {
			if field.Column < 0 {
				continue
			}
			size += len(row[field.Column])
			if err := plan.Surveys[i].Add(row[field.Column], rows.Line); err != nil {
				return nil, s.Errorf(rows.Line, "column %s: %w", field.Name, err)
			}
		}
		if !everything && (count*len(fields) >= sampleCells || size >= sampleBytes) {
			everything = slices.ContainsFunc(plan.Surveys, func(s *cells.Survey) bool { return !s.IsSettled() })
			if !everything {
				break
			}
		}
		if count%(1+cellsBetweenReports/len(fields)) == 0 {
			s.Format.Notify("finding types", rows.Position(), s.File.Size)
		}
	}
	return plan, s.decide(plan)
}

func (s *Sheet) decide(plan *Plan) error {
	habits, err := cells.NewHabits(s.Format.Decimal, s.Format.DateOrder, s.Dialect.Separator, plan.Surveys)
	if err != nil {
		return err
	}
	for i, survey := range plan.Surveys {
		reading, witness, err := survey.Decide(habits)
		if err != nil {
			return s.Errorf(witness.Line, "column %s: %w", plan.Fields[i].Name, err)
		}
		plan.Readings = append(plan.Readings, reading)
	}
	return nil
}
