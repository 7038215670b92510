package ingest

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/fmsql/fmsql/loaders/internal/sheet"
)

// pipeline is one pass from a sheet to a table. One goroutine splits the text into batches, a second converts them,
// and the caller's inserts them.
type pipeline struct {
	load   *Load
	sheet  *sheet.Sheet
	plan   *sheet.Plan
	target Target
	// rowByRowFrom, if not 0, is the line from which each row is a batch of its own.
	rowByRowFrom int

	rows int64
}

func (p *pipeline) run() error {
	ctx, stop := context.WithCancel(p.load.ctx)
	defer stop()
	rows, err := p.sheet.Rows(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	const batches = 4
	empty, split, converted := make(chan *batch, batches), make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		empty <- &batch{}
	}
	go p.stage(empty, split, func(b *batch) error { return b.read(rows, p.rowByRowFrom) })
	go p.stage(split, converted, func(b *batch) error {
		if row, err := b.convert(p.plan, p.target.Transform); err != nil {
			return p.sheet.Errorf(b.lines[row], "%w", err)
		}
		return nil
	})
	err = p.insert(converted, empty)
	stop()
	close(empty)
	for range converted { //nolint:revive // The stages must end before the file is closed.
	}
	return err
}

// stage works on each batch and passes it on. A later stage's error is about an earlier row, so it comes first.
func (p *pipeline) stage(from <-chan *batch, to chan<- *batch, work func(*batch) error) {
	defer close(to)
	for b := range from {
		b.err = cmp.Or(p.recovering(func() error { return work(b) }), b.err)
		isLast := b.isLast
		if to <- b; isLast {
			return
		}
	}
}

// recovering turns a panic into an error, as the caller cannot recover one of another goroutine.
func (p *pipeline) recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("read %s: internal error: %v", p.sheet.File.Name, cause)
		}
	}()
	return work()
}

func (p *pipeline) insert(full <-chan *batch, empty chan<- *batch) error {
	p.rows = 0
	step := "loading " + filepath.Base(p.sheet.File.Name)
	for b := range full {
		if b.err != nil {
			return b.err
		}
		if len(b.cells) > 0 {
			if err := p.load.Conn.InsertRowsIn(p.load.Schema, p.target.Table, p.target.Columns, b.cells); err != nil {
				return p.insertError(err, b.lines[0])
			}
		}
		p.rows += int64(len(b.cells) / len(p.target.Columns))
		p.load.Notify(step, b.position, p.sheet.File.Size)
		if err := context.Cause(p.load.ctx); err != nil {
			return err
		}
		empty <- b
	}
	return nil
}
