package bridge

import (
	"slices"

	"github.com/fmsql/fmsql/value"
)

// Rows returns the NewCursor of a function that works out all its rows at once: their cells, row after row.
func Rows(compute func(call *Call, request *Request) ([]value.Value, error)) func() Cursor {
	return func() Cursor { return &eagerCursor{compute: compute} }
}

type eagerCursor struct {
	compute func(*Call, *Request) ([]value.Value, error)
	// The rows are kept while a join restarts the same scan with the same arguments.
	call        *Call
	args        []value.Value
	cells, rest []value.Value
}

func (c *eagerCursor) Start(call *Call, request *Request) (err error) {
	if call != c.call || !slices.Equal(request.Args, c.args) {
		c.call = nil
		if c.cells, err = c.compute(call, request); err != nil {
			return err
		}
		c.call, c.args = call, value.CloneAll(c.args[:0], request.Args)
	}
	c.rest = c.cells
	return nil
}

func (c *eagerCursor) Next(row []value.Value) (bool, error) {
	copied := copy(row, c.rest)
	c.rest = c.rest[copied:]
	return copied > 0, nil
}

func (c *eagerCursor) Close() {}
