package features

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/internal/sqltext"
)

// Assignment is a column with its role.
type Assignment struct {
	Column *Column
	Role   Role
	Hint   Hint
	// Note says why a column is unused.
	Note string
}

// Assign decides a column's role from its census.
func Assign(census Census, rows []int32, hint Hint) (Assignment, error) {
	role, err := census.Role(hint)
	assigned := Assignment{Column: census.column, Role: role, Hint: hint}
	switch {
	case role == Unused:
		assigned.Note = fmt.Sprintf("column %q is empty, so it is not used", census.column.Name)
	case role == Key && hint != Identity && !repeats(census.column, rows):
		assigned.Role = Unused
		assigned.Note = fmt.Sprintf("column %q never repeats a value, so it is not used", census.column.Name)
		if isProse(census.column.At(rows[0])) || census.IsSentences() {
			assigned.Note += "; to use its words, pass it through ml_terms"
		}
	}
	if role == Key && hint == NoHint && census.dates == census.Values {
		name := census.column.Name
		assigned.Note = cmp.Or(assigned.Note,
			fmt.Sprintf("column %q holds dates, which as text are keys and have no order", name)) +
			"; to learn a trend over time, pass julianday(" + sqltext.Identifier(name) + ")"
	}
	return assigned, err
}

func repeats(column *Column, rows []int32) bool {
	var seen Dictionary
	for _, row := range rows {
		if before := seen.Len(); seen.Add(column.At(row)) != Unknown && seen.Len() == before {
			return true
		}
	}
	return false
}

// Fit encodes some rows of the columns, and returns the schema that encodes other rows alike. Keys are numbered
// in ascending order.
func Fit(ctx context.Context, columns []Assignment, rows []int32, threads int) (Schema, *Data, error) {
	schema := make(Schema, len(columns))
	data := &Data{Rows: len(rows), Columns: make([]Encoded, len(columns))}
	failures := make([]error, len(columns))
	parallel.For(threads, len(columns), 1, func(_, i, _ int) {
		assigned := columns[i]
		schema[i] = Input{
			Name: assigned.Column.Name, Role: assigned.Role, Keys: &Dictionary{}, Lenient: assigned.Hint == Numeric,
		}
		failures[i] = data.Columns[i].fill(ctx, &schema[i], assigned.Column, rows, threads)
	})
	return schema, data, cmp.Or(failures...)
}

func (e *Encoded) fill(ctx context.Context, in *Input, column *Column, rows []int32, threads int) (err error) {
	switch in.Role {
	case Key:
		e.Keys = in.Keys.AddColumn(column, rows)
		in.Keys.Sort(e.Keys)
	case Measure:
		e.Numbers, err = ReadMeasures(column, rows, in.Lenient)
	case Set, Bag:
		err = e.fillCollections(ctx, in, column, rows, threads)
	}
	return cmp.Or(err, ctx.Err())
}

// ReadMeasures returns the numbers in some rows of a column, with NaN for those that are missing.
func ReadMeasures(column *Column, rows []int32, lenient bool) (numbers []float64, err error) {
	numbers = make([]float64, len(rows))
	for i, row := range rows {
		if numbers[i], err = ReadMeasure(column.At(row), lenient); err != nil {
			return nil, column.ErrorAt(row, err)
		}
	}
	return numbers, nil
}
