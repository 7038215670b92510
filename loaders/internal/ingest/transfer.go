package ingest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

const (
	batchCells = 12 << 10
	// batchText bounds the memory that a batch of long cells holds on to.
	batchText = 1 << 20
	batches   = 3
)

// transfer is one pass from a sheet to a table.
type transfer struct {
	load   *Load
	sheet  *sheet.Sheet
	plan   *sheet.Plan
	target Target
	// singlyFrom, if not 0, is the line from which each row is a batch of its own.
	singlyFrom int

	rows  int64
	notes []string
}

type batch struct {
	cells    []value.Value
	line     int
	position int64
}

// run parses on another goroutine, and inserts on this one.
func (t *transfer) run() error {
	ctx, stop := context.WithCancel(t.load.ctx)
	full, empty := make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		empty <- &batch{}
	}
	var parseErr error
	go func() {
		defer close(full)
		defer func() {
			if cause := recover(); cause != nil {
				parseErr = fmt.Errorf("read %s: internal error: %v", t.sheet.File.Name, cause)
			}
		}()
		parseErr = t.parse(ctx, full, empty)
	}()
	err := t.insert(full, empty)
	stop()
	for range full { //nolint:revive // This waits for the parser to end.
	}
	if err != nil {
		return err
	}
	return parseErr
}

func (t *transfer) insert(full <-chan *batch, empty chan<- *batch) error {
	t.rows = 0
	step := "loading " + filepath.Base(t.sheet.File.Name)
	for b := range full {
		if len(b.cells) > 0 {
			if err := t.load.Conn.InsertRowsIn(t.load.Schema, t.target.Table, t.target.Columns, b.cells); err != nil {
				return t.insertError(err, b.line)
			}
		}
		t.rows += int64(len(b.cells) / len(t.target.Columns))
		t.load.Notify(step, b.position, t.sheet.File.Size)
		empty <- b
	}
	return nil
}

func (t *transfer) parse(ctx context.Context, full chan<- *batch, empty <-chan *batch) error {
	rows, err := t.sheet.Rows(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	for more := true; more; {
		select {
		case b := <-empty:
			if more, err = t.fill(b, rows); err != nil {
				return err
			}
			b.position = rows.Position()
			full <- b
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	t.notes = rows.Notes
	return nil
}

// fill reads the next batch, and reports whether there may be more.
func (t *transfer) fill(b *batch, rows *sheet.Rows) (more bool, err error) {
	b.cells, b.line = b.cells[:0], 0
	var unshaped []value.Value
	for text := 0; len(b.cells) < batchCells && text < batchText; {
		row, err := rows.Next()
		if row == nil {
			return false, err
		}
		if b.line == 0 {
			b.line = rows.Line
		}
		if t.target.Shape == nil {
			b.cells, err = t.appendValues(b.cells, row)
		} else if unshaped, err = t.appendValues(unshaped[:0], row); err == nil {
			b.cells, err = t.target.Shape(b.cells, unshaped)
		}
		if err != nil {
			return false, t.sheet.Errorf(rows.Line, "%w", err)
		}
		if t.singlyFrom > 0 && b.line >= t.singlyFrom {
			break
		}
		for _, field := range row {
			text += len(field)
		}
	}
	return true, nil
}

func (t *transfer) appendValues(cells []value.Value, row []string) ([]value.Value, error) {
	for i := range t.plan.Fields {
		field := &t.plan.Fields[i]
		if field.Column < 0 {
			cells = append(cells, value.Value{})
			continue
		}
		cell, ok := t.plan.Readings[i].Read(row[field.Column])
		if !ok {
			return cells, errContradicted
		}
		if cell.Kind == value.Null && field.Required {
			return cells, errors.New("column " + field.Name + ": the value is missing")
		}
		cells = append(cells, cell)
	}
	return cells, nil
}
