package connection

import (
	"cmp"
	"math"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

func series() direct.Table {
	return direct.Table{
		Name: "generate_series", Columns: []string{"value"}, Arguments: []string{"start", "stop", "step"}, MinArgs: 1,
		Usage: "generate_series(start, stop [, step])", Access: direct.Reads,
		NewCursor: func() direct.Cursor { return &seriesCursor{} },
	}
}

type seriesCursor struct {
	next, stop, step int64
	ended            bool
}

func (c *seriesCursor) Start(_ *direct.Call, request *direct.Request) error {
	bounds := [3]int64{0, math.MaxUint32, 1}
	c.ended = false
	for i, arg := range request.Args[:request.Given] {
		c.ended = c.ended || arg.Kind == value.Null
		if number, _ := arg.Number(); number.Kind == value.Real {
			bounds[i] = int64(number.Float())
		} else {
			bounds[i] = number.Int()
		}
	}
	c.next, c.stop, c.step = bounds[0], bounds[1], cmp.Or(bounds[2], 1)
	return nil
}

func (c *seriesCursor) Next(row []value.Value) (bool, error) {
	if c.ended || c.step > 0 && c.next > c.stop || c.step < 0 && c.next < c.stop {
		return false, nil
	}
	row[0] = value.Int(c.next)
	c.ended = c.next+c.step < c.next == (c.step > 0) // it overflowed
	c.next += c.step
	return true, nil
}

func (c *seriesCursor) Close() {}
