package bridge

// #include "bridge.h"
import "C"

import (
	"errors"
	"math/bits"

	"github.com/fmsql/fmsql/value"
)

// Batches start small, so that a LIMIT wastes little, and grow, so that a long result crosses seldom.
const (
	firstBatch   = 10
	largestBatch = 512
)

// scan is one open cursor.
type scan struct {
	table   *boundTable
	cursor  Cursor
	call    Call
	request Request
	row     []value.Value
	batch   packed
	size    int
	first   value.Value // the first argument of the last start, which names the model
	// mismatched are the columns whose keys call for the opposite of what the statement has declared.
	declared, mismatched affinities
	plan                 *C.fmsql_plan // the statement's own
}

//export fmsqlOpen
func fmsqlOpen(function C.uintptr_t) C.uintptr_t {
	table := (*slot(function)).(*boundTable)
	table.opened = &scan{table: table, call: Call{Conn: table.conn}}
	return newHandle(table.opened)
}

// In older SQLites a correlated subquery opens its next cursor and then closes the last, which hands on its work.
//
//export fmsqlClose
func fmsqlClose(state C.uintptr_t) {
	s := (*slot(state)).(*scan)
	fmsqlRelease(state)
	next := s.table.opened
	s.table.opened = nil
	if !s.table.restarting {
		s.table.restarted = false
	}
	switch {
	case next != nil && next != s:
		next.cursor, next.call.memo, next.row, next.batch = s.cursor, s.call.memo, s.row, s.batch
	case s.cursor != nil:
		defer func() { _ = recover() }() // no panic may reach C, and SQLite takes no error from closing
		s.cursor.Close()
	}
}

//export fmsqlStart
func fmsqlStart(cursor *C.fmsql_cursor, cells *C.fmsql_cell, plan, own *C.fmsql_plan, declared *C.fmsql_affinities) C.int {
	s := (*slot(cursor.state)).(*scan)
	values, given := view(cells, C.FMSQL_MAX_ARGUMENTS+1), uint(plan.given)
	s.request = Request{
		Args: append(s.request.Args[:0], values[:len(s.table.Arguments)]...), Given: bits.Len(given),
		IsLookup: plan.lookup != 0, Key: values[C.FMSQL_MAX_ARGUMENTS], read: uint64(plan.read),
	}
	// Asked first, since the cursor may run statements of its own.
	mayRestart := false
	if s.size == 0 || values[0] != s.first {
		mayRestart, s.first = C.fmsql_may_restart(s.table.conn.db, plan.progress) != 0, values[0].Clone()
	}
	s.size, s.table.opened, s.plan = firstBatch, nil, own
	last, err := s.read(func() error {
		switch leading := bits.TrailingZeros(^given); {
		case plan.unreachable != 0 && plan.literals != 0:
			return errors.New("this SQLite hides the arguments on the right of a RIGHT or FULL JOIN, unless they are " +
				"literals, and those from a table that is joined later; put that table first, or use a LEFT JOIN")
		case plan.unreachable != 0:
			return errors.New("an argument comes from a table that is joined after this function; put that table first")
		case leading < s.table.MinArgs:
			return wrongCount(leading, s.table.Usage)
		case s.cursor == nil:
			s.cursor, s.row = s.table.NewCursor(), make([]value.Value, len(s.table.Columns))
		}
		return s.cursor.Start(&s.call, &s.request)
	})
	if err == nil {
		err = s.matchAffinities(*declared, mayRestart)
	}
	return s.deliver(cursor, last, err)
}

//export fmsqlFill
func fmsqlFill(cursor *C.fmsql_cursor) C.int {
	s := (*slot(cursor.state)).(*scan)
	s.size = min(2*s.size, largestBatch)
	last, err := s.read(func() error { return nil })
	return s.deliver(cursor, last, err)
}

// deliver hands C the batch, or the error.
func (s *scan) deliver(cursor *C.fmsql_cursor, last bool, err error) C.int {
	if err == nil {
		err = s.checkMismatch()
	}
	if err != nil {
		code, message := failure(s.table.Name, err)
		C.fmsql_cursor_fail(cursor, cString(message))
		return code
	}
	b := &s.batch
	cells, size := C.size_t(len(b.cells)), C.size_t(len(b.text))
	return C.fmsql_cursor_fill(cursor, b.cCells(), cells, b.cText(), size, cBool(last))
}

// read runs first, and then fills the batch.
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
