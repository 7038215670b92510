package bridge

// #include "bridge.h"
import "C"

import (
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// Batches start small, so that a LIMIT wastes little, and grow, so that a long result crosses seldom.
const (
	firstBatch   = 10
	largestBatch = 512
)

// Table is a table-valued function.
type Table struct {
	Name    string
	Columns []string
	// Arguments become hidden columns, with "_" before their names so that they capture none of the user's.
	Arguments []string
	MinArgs   int
	Usage     string
	Access    Access
	// Ranked says that the first column counts the rows from 1.
	Ranked bool
	// Lookup names a column of a Ranked table, each of whose values is in one row at most. The cursor is then asked
	// for that row directly.
	Lookup string
	// NewCursor makes a cursor, which may be started many times.
	NewCursor func() Cursor
}

// Cursor yields the rows of a Table.
type Cursor interface {
	Start(call *Call, request *Request) error
	// Next fills row and reports whether there was one. Its text need only last until the next call.
	Next(row []value.Value) (bool, error)
	// Close is called once, after the last Start.
	Close()
}

// Request is what one run of a cursor is for.
type Request struct {
	// Args has an entry for each argument, NULL where none was given, and lasts until the next Start.
	// Given counts those up to the last that was given.
	Args  []value.Value
	Given int
	// IsLookup says that only the row whose lookup column equals Key is wanted. Key lasts for Start alone.
	IsLookup bool
	Key      value.Value
	read     uint
}

// Reads reports whether the statement uses a column.
func (r *Request) Reads(column int) bool { return r.read>>column&1 != 0 }

// boundTable is a function on one connection.
type boundTable struct {
	Table
	conn *Conn
	open int
	// A correlated subquery opens its next cursor and then closes the last; spare hands the work on.
	spare Cursor
}

func (t Table) define(conn *Conn) C.int {
	var columns []string
	for _, column := range t.Columns {
		columns = append(columns, sqltext.Identifier(column))
	}
	for _, argument := range t.Arguments {
		columns = append(columns, "_"+argument+" HIDDEN")
	}
	return C.fmsql_define_table(conn.db, cString(t.Name), C.fmsql_shape{
		function:    newHandle(&boundTable{Table: t, conn: conn}),
		declaration: C.CString("CREATE TABLE x(" + strings.Join(columns, ",") + ")"),
		columns:     C.int(len(t.Columns)), arguments: C.int(len(t.Arguments)), required: C.int(t.MinArgs),
		access: C.int(t.Access), ranked: cBool(t.Ranked), lookup: C.int(slices.Index(t.Columns, t.Lookup)),
	})
}

func cBool(b bool) C.int { return C.int(value.Bool(b).Int()) }

// scan is one open cursor.
type scan struct {
	table   *boundTable
	cursor  Cursor
	call    Call
	request Request
	row     []value.Value
	batch   packed
	size    int
}

//export fmsqlOpen
func fmsqlOpen(function C.uintptr_t) C.uintptr_t {
	table := (*slot(function)).(*boundTable)
	table.open++
	return newHandle(&scan{table: table, call: Call{Conn: table.conn}, row: make([]value.Value, len(table.Columns))})
}

//export fmsqlClose
func fmsqlClose(state C.uintptr_t) {
	s := (*slot(state)).(*scan)
	fmsqlRelease(state)
	discarded := []Cursor{s.table.spare, s.cursor}
	s.table.spare = nil
	if s.table.open--; s.table.open > 0 {
		s.table.spare, discarded = s.cursor, discarded[:1]
	}
	for _, cursor := range discarded {
		if cursor != nil {
			cursor.Close()
		}
	}
}

//export fmsqlStart
func fmsqlStart(cursor *C.fmsql_cursor, cells *C.fmsql_cell, plan, read, unreachable C.int) C.int {
	s := (*slot(cursor.state)).(*scan)
	values, given := view(cells, C.FMSQL_MAX_ARGUMENTS+1), uint(plan&(C.FMSQL_LOOKUP-1))
	s.request = Request{
		Args: append(s.request.Args[:0], values[:len(s.table.Arguments)]...), Given: bits.Len(given),
		IsLookup: plan&C.FMSQL_LOOKUP != 0, Key: values[C.FMSQL_MAX_ARGUMENTS], read: uint(read),
	}
	s.size = firstBatch
	return s.fill(cursor, func() error {
		switch leading := bits.TrailingZeros(^given); {
		case unreachable != 0:
			return errors.New("an argument comes from a table that is joined after this function; put that table first")
		case leading < s.table.MinArgs:
			return wrongCount(leading, s.table.Usage)
		case s.cursor == nil && s.table.spare != nil:
			s.cursor, s.table.spare = s.table.spare, nil
		case s.cursor == nil:
			s.cursor = s.table.NewCursor()
		}
		return s.cursor.Start(&s.call, &s.request)
	})
}

//export fmsqlFill
func fmsqlFill(cursor *C.fmsql_cursor) C.int {
	s := (*slot(cursor.state)).(*scan)
	s.size = min(2*s.size, largestBatch)
	return s.fill(cursor, func() error { return nil })
}

// fill runs first, and then hands C the next batch of rows.
func (s *scan) fill(cursor *C.fmsql_cursor, first func() error) C.int {
	last, err := s.read(first)
	if err != nil {
		code, message := failure(s.table.Name, err)
		C.fmsql_cursor_fail(cursor, cString(message))
		return code
	}
	b := &s.batch
	return C.fmsql_cursor_fill(cursor, b.cCells(), C.size_t(len(b.cells)), b.cText(), C.size_t(len(b.text)), cBool(last))
}

func (s *scan) read(first func() error) (last bool, err error) {
	defer s.table.conn.leave(&err)
	if err := s.table.conn.enter(); err != nil {
		return false, err
	}
	if err := first(); err != nil {
		return false, err
	}
	s.batch.reset()
	for range s.size {
		if found, err := s.cursor.Next(s.row); !found || err != nil {
			return true, err
		}
		s.batch.add(s.row)
	}
	return false, nil
}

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
