// Package loaders holds what the loaders in its subfolders share: the connection that they write to, their options
// and their report.
//
// A load is all or nothing, also inside a transaction of the caller's. It streams: other goroutines parse while the
// caller's inserts.
//
// A new data set is a package beside movielens: it declares an ingest.DataSet and its tables, and
// cmd/fmsql/load.go gives it a subcommand.
// A new file format goes in internal/formats.
package loaders

import "github.com/fmsql/fmsql/value"

// Conn is a connection to SQLite, such as sqlext/direct opens. A loader uses it from the calling goroutine only.
type Conn interface {
	// Exec runs one or more statements.
	Exec(sql string, args ...value.Value) error
	// Query calls each for every row of one statement.
	Query(sql string, args []value.Value, each func(row []value.Value) error) error
	// InsertRowsIn adds the rows that lie one after another in cells. It quotes the names itself.
	InsertRowsIn(schema, table string, columns []string, cells []value.Value) error
	// InTransaction reports whether a transaction is open.
	InTransaction() bool
}

// Existing says what becomes of a table that already holds rows.
type Existing uint8

// The choices for a table that holds rows.
const (
	Refuse Existing = iota
	// Replace deletes the rows of the tables that the source fills. Constraints, indexes and triggers stay.
	Replace
	Append
)

// Options are the settings of every loader. The zero value suits most files.
type Options struct {
	Existing Existing
	// Encoding is that of a file without a byte-order mark, such as "windows-1252" or "gbk". The default is UTF-8.
	Encoding string
	// Decimal is "point" or "comma". It settles numbers such as 1.234, where the file itself does not.
	Decimal string
	// DateOrder is "dmy", "mdy" or "ymd". It settles dates such as 01/02/2024, where the file itself does not.
	DateOrder string
	// Progress, if set, is called now and then on the calling goroutine.
	Progress func(Progress)
}

// Progress tells how far one step of a load has come. Total is 0 where it is unknown.
type Progress struct {
	Step        string
	Done, Total int64
}

// Notify passes progress on, if anybody listens.
func (o Options) Notify(step string, done, total int64) {
	if o.Progress != nil {
		o.Progress(Progress{Step: step, Done: done, Total: total})
	}
}
