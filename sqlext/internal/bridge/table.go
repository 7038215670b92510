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
	Name string
	// Columns are names, each with a type after a space: INTEGER, REAL, TEXT, or KEY for the user's own values, which
	// then compare as those of the column that they came from.
	Columns []string
	// Arguments become hidden columns, with "_" before their names so that they capture none of the user's.
	Arguments []string
	MinArgs   int
	Usage     string
	Access    Access
	// Ranked says that the first column counts the rows from 1.
	Ranked bool
	// Lookup names a KEY column of a Ranked table. The cursor is then asked for a key's row directly.
	Lookup string
	// TypicalKey, if set, gives a value like those that the Lookup column is likely to hold on a connection, or NULL.
	TypicalKey func(conn *Conn) value.Value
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
	// IsLookup says that only the rows whose lookup column may equal Key are wanted; SQLite checks each. Key lasts for
	// Start alone.
	IsLookup bool
	Key      value.Value
	// TypicalKey is for Start to set to any value of the lookup column, even if it gives no rows.
	TypicalKey value.Value
	read       uint64
}

// Reads reports whether the statement uses a column.
func (r *Request) Reads(column int) bool { return r.read>>column&1 != 0 }

// boundTable is a function on one connection.
type boundTable struct {
	Table
	conn *Conn
	// opened is the latest scan, until it starts.
	opened *scan
	keyColumns
}

// ColumnName is a column of a Table without its type.
func ColumnName(column string) string {
	name, _, _ := strings.Cut(column, " ")
	return name
}

func (t Table) define(conn *Conn) C.int { return (&boundTable{Table: t, conn: conn}).register() }

func (t *boundTable) lookupColumn() int { return slices.Index(t.Columns, t.Lookup+keyType) }

func (t *boundTable) register() C.int {
	return C.fmsql_define_table(t.conn.db, cString(t.Name), C.fmsql_shape{
		function: newHandle(t), columns: C.int(len(t.Columns)), arguments: C.int(len(t.Arguments)),
		required: C.int(t.MinArgs), access: C.int(t.Access), ranked: cBool(t.Ranked), lookup: C.int(t.lookupColumn()),
		is_anchor: cBool(t.Name == anchorTable),
	})
}

//export fmsqlDeclare
func fmsqlDeclare(function C.uintptr_t, declared *C.fmsql_affinities) *C.char {
	t := (*slot(function)).(*boundTable)
	if t.Name == anchorTable {
		t.conn.kept = map[string]*Stmt{}
	}
	*declared = t.nextAffinities()
	var columns []string
	for i, column := range t.Columns {
		name, kind, _ := strings.Cut(strings.TrimSuffix(column, keyType), " ")
		if declared.numeric>>i&1 != 0 {
			kind = "NUMERIC"
		} else if declared.text>>i&1 != 0 {
			kind = "TEXT"
		}
		columns = append(columns, sqltext.Identifier(name)+" "+kind)
	}
	for _, argument := range t.Arguments {
		columns = append(columns, "_"+argument+" HIDDEN")
	}
	return C.CString("CREATE TABLE x(" + strings.Join(columns, ",") + ")")
}

func cBool(b bool) C.int { return C.int(value.Bool(b).Int()) }
