package sqlext

import (
	"cmp"
	"fmt"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// rowMapper appends the cells that a row of a source gives. Each thread has its own.
type rowMapper func(out []value.Value, id value.Value, inputs []value.Value) ([]value.Value, error)

// mappedRows is the cursor of a function whose arguments begin with a model, a source and an id column. It has one batch
// mapped on other threads, while this one gives out the last and reads the next.
type mappedRows struct {
	prepare func(*bridge.Conn, *openModel, *bridge.Request) (threads int, newMapper func() rowMapper, err error)

	model        *openModel
	source       *source
	width        int
	inputColumns []int // of each input among the source's columns
	idColumn     int
	newMapper    func() rowMapper
	mappers      []rowMapper

	read          int
	mapping, done *mappedBatch
	// finish waits for mapping. It is nil if there are no more rows.
	finish func()
	part   int           // the next of done
	rest   []value.Value // of the part before
	// failure ends the rows, once those before it have been given.
	failure error
}

const batchParts = 32

type mappedBatch struct {
	cells    [batchParts][]value.Value
	failures [batchParts]error
}

func (c *mappedRows) Start(call *bridge.Call, request *bridge.Request) (err error) {
	c.Close()
	*c = mappedRows{prepare: c.prepare, idColumn: -1, mapping: &mappedBatch{}, done: &mappedBatch{}, part: batchParts}
	if c.model, err = lookUp(call, request.Args[0]); err != nil {
		return err
	}
	threads, newMapper, err := c.prepare(call.Conn, c.model, request)
	if err != nil {
		return err
	}
	if c.source, err = openSource(call.Conn, request.Args[1]); err != nil {
		return err
	}
	first, err := c.source.nextBatch()
	if err != nil {
		return err
	}
	columns := c.source.Columns()
	c.width, c.newMapper, c.mappers = len(columns), newMapper, make([]rowMapper, threads)
	if c.inputColumns, err = c.model.description.MatchColumns(columns); err != nil {
		return c.model.wrap(err)
	}
	if id := request.Args[2]; id.Kind != value.Null {
		if c.idColumn, err = features.FindColumn(columns, id.String()); err != nil {
			return fmt.Errorf("the id column: %w", err)
		}
	}
	c.startMapping(first)
	return nil
}

func (c *mappedRows) Next(row []value.Value) (bool, error) {
	for len(c.rest) == 0 {
		if c.part == batchParts {
			if c.finish == nil {
				return false, c.failure
			}
			var next []value.Value
			next, c.failure = c.source.nextBatch()
			c.finish()
			if err := cmp.Or(c.mapping.failures[:]...); err != nil {
				return false, c.model.wrap(err)
			}
			c.done, c.mapping, c.part = c.mapping, c.done, 0
			c.startMapping(next)
		}
		c.rest, c.done.cells[c.part] = c.done.cells[c.part], c.done.cells[c.part][:0]
		c.part++
	}
	c.rest = c.rest[copy(row, c.rest):]
	return true, nil
}

// startMapping sets the other threads to work on a batch.
func (c *mappedRows) startMapping(batch []value.Value) {
	if c.finish = nil; batch == nil {
		return
	}
	const fewest = 4
	rows, before, into := len(batch)/c.width, c.read, c.mapping
	grain := max(fewest, rows/batchParts+1)
	c.read += rows
	c.finish = parallel.Start(len(c.mappers), rows, grain, func(worker, low, high int) {
		if c.mappers[worker] == nil {
			c.mappers[worker] = c.newMapper()
		}
		part := low / grain
		into.cells[part], into.failures[part] = c.mapPart(c.mappers[worker], into.cells[part], batch[low*c.width:high*c.width], before+low)
	})
}

// mapPart maps rows that follow so many others.
func (c *mappedRows) mapPart(mapper rowMapper, out, cells []value.Value, number int) (_ []value.Value, err error) {
	inputs := make([]value.Value, len(c.inputColumns))
	for ; len(cells) > 0; cells = cells[c.width:] {
		for i, column := range c.inputColumns {
			if column >= 0 {
				inputs[i] = cells[column]
			}
		}
		number++
		id := value.Int(int64(number))
		if c.idColumn >= 0 {
			id = cells[c.idColumn]
		}
		if out, err = mapper(out, id, inputs); err != nil {
			return nil, fmt.Errorf("row %d: %w", number, err)
		}
	}
	return out, nil
}

// Close waits for the other threads, which read the source's memory. Nobody is left to want their rows or errors.
func (c *mappedRows) Close() {
	if c.source != nil {
		defer c.source.Close()
	}
	if c.finish != nil && len(c.mappers) > 1 {
		c.finish()
	}
}
