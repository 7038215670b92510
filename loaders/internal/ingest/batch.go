package ingest

import (
	"errors"
	"slices"

	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

const (
	batchFields = 12 << 10
	// batchText bounds the memory that a batch of long fields holds on to.
	batchText = 256 << 10
)

// batch is some rows on their way from text to a table.
type batch struct {
	texts    []string // the fields, row after row
	lines    []int    // where each row begins
	position int64    // in the file, after the last row
	isLast   bool

	cells, transformed []value.Value
	err                error
}

// read takes the next rows. From the line rowByRowFrom, if that is not 0, it takes one.
func (b *batch) read(rows records.Rows, rowByRowFrom int) error {
	b.texts, b.lines, b.isLast = slices.Grow(b.texts[:0], batchFields), b.lines[:0], true
	defer func() { b.position = rows.Position() }()
	for size := 0; len(b.texts) < batchFields && size < batchText; {
		row, err := rows.Next()
		if row == nil {
			return err
		}
		b.texts, b.lines = append(b.texts, row...), append(b.lines, rows.Line())
		if rowByRowFrom > 0 && b.lines[0] >= rowByRowFrom {
			break
		}
		for _, text := range row {
			size += len(text)
		}
	}
	b.isLast = false
	return nil
}

// convert makes the cells of the table's rows. With an error, it returns the row that has it.
func (b *batch) convert(plan *sheet.Plan, transform Transform) (row int, err error) {
	fields, width := plan.Fields, len(b.texts)/max(len(b.lines), 1)
	count := len(b.lines) * len(fields)
	b.cells, b.transformed = slices.Grow(b.cells[:0], count)[:count], b.transformed[:0]
	for row := range b.lines {
		texts, values := b.texts[row*width:], b.cells[row*len(fields):][:len(fields)]
		for i := range fields {
			field, cell, fits := &fields[i], value.Value{}, true
			if field.Column >= 0 {
				cell, fits = plan.Parsers[i].Read(texts[field.Column])
			}
			switch {
			case !fits:
				return row, errContradicted
			case field.Required && cell.Kind == value.Null:
				return row, errors.New("column " + field.Name + ": the value is missing")
			}
			values[i] = cell
		}
		if transform != nil {
			if b.transformed, err = transform(b.transformed, values); err != nil {
				return row, err
			}
		}
	}
	if transform != nil {
		b.cells, b.transformed = b.transformed, b.cells
	}
	return 0, nil
}
