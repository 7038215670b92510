package ingest

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/fmsql/fmsql/loaders/internal/sheet"
)

// transfer is one pass from a sheet to a table. One goroutine splits the text into batches, each batch is converted
// on a goroutine of its own, and the caller's inserts them in order.
type transfer struct {
	load   *Load
	sheet  *sheet.Sheet
	plan   *sheet.Plan
	target Target
	// singlyFrom, if not 0, is the line from which each row is a batch of its own.
	singlyFrom int

	rows  int64
	notes []string // on the rows that were left out
}

func (t *transfer) run() error {
	ctx, stop := context.WithCancel(t.load.ctx)
	defer stop()
	rows, err := t.sheet.Rows(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	// Past a few threads, the one that inserts sets the pace.
	batches := 2 + min(runtime.GOMAXPROCS(0), 4)
	full, empty := make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		empty <- newBatch(t.plan)
	}
	go t.split(rows, full, empty)
	err = t.insert(full, empty)
	stop()
	close(empty)
	for b := range full {
		<-b.ready
	}
	t.notes = rows.Notes
	return err
}

func (t *transfer) split(rows *sheet.Rows, full chan<- *batch, empty <-chan *batch) {
	defer close(full)
	previous := make(chan struct{})
	close(previous)
	for b := range empty {
		readErr := t.guarded(func() error { return b.read(rows, t.singlyFrom) })
		turn, isLast := previous, b.isLast
		b.ready = make(chan struct{})
		previous = b.ready
		go func() {
			defer func() { <-turn; close(b.ready) }()
			if b.err = t.guarded(func() error { return t.prepare(b, turn) }); b.err == nil {
				b.err = readErr
			}
		}()
		if full <- b; isLast {
			return
		}
	}
}

// prepare converts a batch at once, and shapes it when its turn has come.
func (t *transfer) prepare(b *batch, turn <-chan struct{}) error {
	row, err := b.convert(t.plan.Fields)
	<-turn
	if err == nil && t.target.Shape != nil {
		row, err = b.shape(t.target.Shape)
	}
	if err != nil {
		return t.sheet.Errorf(b.lines[row], "%w", err)
	}
	return nil
}

// guarded turns a panic into an error, as the caller cannot recover one of another goroutine.
func (t *transfer) guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("read %s: internal error: %v", t.sheet.File.Name, cause)
		}
	}()
	return work()
}

func (t *transfer) insert(full <-chan *batch, empty chan<- *batch) error {
	t.rows = 0
	step := "loading " + filepath.Base(t.sheet.File.Name)
	for b := range full {
		if <-b.ready; b.err != nil {
			return b.err
		}
		if len(b.cells) > 0 {
			if err := t.load.Conn.InsertRowsIn(t.load.Schema, t.target.Table, t.target.Columns, b.cells); err != nil {
				return t.insertError(err, b.lines[0])
			}
		}
		for i := range b.readings {
			t.plan.Readings[i].TakeFindings(&b.readings[i])
		}
		t.rows += int64(len(b.cells) / len(t.target.Columns))
		t.load.Notify(step, b.position, t.sheet.File.Size)
		if err := context.Cause(t.load.ctx); err != nil {
			return err
		}
		empty <- b
	}
	return nil
}
