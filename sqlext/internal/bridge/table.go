package bridge

// #include "bridge.h"
import "C"

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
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
	// opened is the latest scan, until it starts.
	opened *scan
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
