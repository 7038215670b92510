package bridge

// #include "bridge.h"
import "C"

import (
	"cmp"

	"github.com/fmsql/fmsql/value"
)

// Compiling a small statement takes several times as long as running it, so the store's are kept. They must be
// finalized before the host closes the connection, and only a virtual table is told of that in time. So, as in FTS5,
// they belong to one: an empty table that serves nothing else.
const (
	anchorTable = "fmsql_statements"
	maxKept     = 64
)

var anchor = Table{Name: anchorTable, Columns: []string{"sql TEXT"}, Access: Direct,
	NewCursor: Rows(func(*Call, *Request) ([]value.Value, error) { return nil, nil })}

// QueryKept is Query for one statement, which stays compiled for the next call.
func (c *Conn) QueryKept(sql string, args []value.Value, each func(row []value.Value) error) (err error) {
	if c.kept == nil {
		stmt, _, _ := c.Prepare("SELECT 1 FROM " + anchorTable) // which connects it, unless the host forbids that
		_ = stmt.Close()
	}
	stmt := c.kept[sql]
	delete(c.kept, sql) // each may come to run the same
	if stmt == nil {
		if stmt, _, err = c.Prepare(sql); err != nil {
			return err
		}
	}
	defer func() {
		if err != nil || c.kept == nil || c.kept[sql] != nil || len(c.kept) == maxKept || !stmt.ended {
			err = cmp.Or(err, stmt.Close())
			return
		}
		C.fmsql_unbind(stmt.handle)
		c.kept[sql] = stmt
	}()
	if err := stmt.Bind(args...); err != nil {
		return err
	}
	return stmt.Each(each)
}

//export fmsqlDropKept
func fmsqlDropKept(function C.uintptr_t) {
	conn := (*slot(function)).(*boundTable).conn
	kept := conn.kept
	conn.kept = nil
	for _, stmt := range kept {
		_ = stmt.Close()
	}
}
