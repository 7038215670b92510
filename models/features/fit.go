package features

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/value"
)

// Fit encodes some rows of the columns, and returns the schema that encodes other rows alike. Keys are numbered
// in ascending order.
func Fit(ctx context.Context, columns []Assignment, rows []int32, threads int) (Schema, *Data, error) {
	schema := make(Schema, len(columns))
	data := &Data{Rows: len(rows), Columns: make([]Encoded, len(columns))}
	failures := make([]error, len(columns))
	parallel.For(threads, len(columns), 1, func(_, i, _ int) {
		assigned := &columns[i]
		schema[i] = Input{
			Name: cmp.Or(assigned.name, assigned.Column.Name), Role: assigned.Role, Keys: &Dictionary{},
			Reading: assigned.Reading,
		}
		failures[i] = data.Columns[i].fill(ctx, &schema[i], assigned, rows, threads)
	})
	return schema, data, cmp.Or(failures...)
}

func (e *Encoded) fill(ctx context.Context, in *Input, from *Assignment, rows []int32, threads int) (err error) {
	switch in.Role {
	case Categorical:
		err = e.fillKeys(in, from, rows)
	case Numeric:
		if e.Numbers, err = in.numbers(from.Column, rows); err == nil {
			e.limit(in, rows)
		}
	case Set, Bag:
		err = e.fillCollections(ctx, in, from.Column, rows, threads)
	}
	return cmp.Or(err, ctx.Err())
}

func (e *Encoded) fillKeys(in *Input, from *Assignment, rows []int32) error {
	if in.Part == Entire {
		e.Keys = in.Keys.AddColumn(from.Column, rows)
	} else {
		moments, err := in.numbers(from.Column, rows)
		if err != nil {
			return err
		}
		e.Keys = make([]int32, len(rows))
		for i, seconds := range moments {
			e.Keys[i] = in.Keys.Add(in.Part.of(seconds))
		}
	}
	for i := 0; from.missingIsKey && i < len(rows); i++ {
		if e.Keys[i] == Unknown {
			e.Keys[i] = in.Keys.Add(value.String(MissingKey))
		}
	}
	in.Keys.Sort(e.Keys)
	return nil
}

// limit fits a numeric input's range, and takes its outliers for the nearer edge.
func (e *Encoded) limit(in *Input, rows []int32) {
	in.Range = FitRange(e.Numbers)
	for i, x := range e.Numbers {
		if math.IsNaN(x) || (x >= in.Range.Low && x <= in.Range.High) {
			continue
		}
		if e.Numbers[i] = max(in.Range.Low, min(x, in.Range.High)); e.Note == "" && in.Range.Low < in.Range.High {
			e.Note = fmt.Sprintf("in column %q, values far outside %g to %g count as the nearer end, such as %s in row %d",
				in.Name, in.Range.Low, in.Range.High, value.Float(x), rows[i]+1)
		}
	}
}

// Notes tells the user of the outliers that Fit found.
func (d *Data) Notes() (notes []string) {
	for i := range d.Columns {
		if note := d.Columns[i].Note; note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

// ReadNumbers returns the numbers in some rows of a column, with NaN for those that are missing.
func ReadNumbers(column *Column, rows []int32, lenient bool) (numbers []float64, err error) {
	return (&Reading{Lenient: lenient}).numbers(column, rows)
}

func (r *Reading) numbers(column *Column, rows []int32) (numbers []float64, err error) {
	numbers = make([]float64, len(rows))
	for i, row := range rows {
		if numbers[i], err = r.number(column.At(row)); err != nil {
			return nil, column.ErrorAt(row, err)
		}
	}
	return numbers, nil
}
