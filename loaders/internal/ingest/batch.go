package ingest

import (
	"errors"
	"slices"

	"github.com/fmsql/fmsql/loaders/internal/cells"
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

	// readings are the batch's own, since they keep count of what they read.
	readings     []cells.Reading
	cells, spare []value.Value
	err          error
	// ready is closed once cells and err are set.
	ready chan struct{}
}

func newBatch(plan *sheet.Plan) *batch {
	return &batch{readings: slices.Clone(plan.Readings)}
}

// read takes the next rows. From the line singlyFrom, if that is not 0, it takes one.
func (b *batch) read(rows *sheet.Rows, singlyFrom int) error {
	b.texts, b.lines, b.isLast = slices.Grow(b.texts[:0], batchFields), b.lines[:0], true
	defer func() { b.position = rows.Position() }()
	for size := 0; len(b.texts) < batchFields && size < batchText; {
		row, err := rows.Next()
		if row == nil {
			return err
		}
		b.texts, b.lines = append(b.texts, row...), append(b.lines, rows.Line)
		if singlyFrom > 0 && b.lines[0] >= singlyFrom {
			break
		}
		for _, text := range row {
			size += len(text)
		}
	}
	b.isLast = false
	return nil
}

// convert makes a cell for each field of each row. With an error, it returns the row that has it.
func (b *batch) convert(fields []sheet.Field) (row int, err error) {
	count := len(b.lines) * len(fields)
	b.cells = slices.Grow(b.cells[:0], count)[:count]
	width := len(b.texts) / max(len(b.lines), 1)
	for row := range b.lines {
		texts, values := b.texts[row*width:], b.cells[row*len(fields):]
		for i := range fields {
			field := &fields[i]
			if field.Column < 0 {
				values[i] = value.Value{}
				continue
			}
			cell, fits := b.readings[i].Read(texts[field.Column])
			switch {
			case !fits:
				return row, errContradicted
			case field.Required && cell.Kind == value.Null:
				return row, errors.New("column " + field.Name + ": the value is missing")
			}
			values[i] = cell
		}
	}
	return 0, nil
}

// shape replaces the cells with those of the table's rows.
func (b *batch) shape(shape Shape) (row int, err error) {
	unshaped, width := b.cells, len(b.readings)
	b.cells, b.spare = slices.Grow(b.spare[:0], len(unshaped)), unshaped
	for row := range b.lines {
		if b.cells, err = shape(b.cells, unshaped[row*width:][:width]); err != nil {
			return row, err
		}
	}
	return 0, nil
}
