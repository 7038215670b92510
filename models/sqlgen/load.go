package sqlgen

import (
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// loader is how an engine takes in tables and views.
type loader struct {
	// begin and end enclose a script, so that it takes effect whole or not at all.
	begin, end string
	// table is a format of a table's name, its columns, its key and its file.
	table string
	// dropView and view are formats of a view's name.
	dropView, view string
	extension      string
	appendRow      func(dst []byte, columns []Column, row []value.Value) []byte
}

const sparkFolder = "fmsql_folder"

var (
	sqliteLoader = loader{
		begin: "SAVEPOINT fmsql;\n", end: "RELEASE fmsql;\n",
		table:    "DROP TABLE IF EXISTS %[1]s;\nCREATE TABLE %[1]s (%[2]s, PRIMARY KEY (%[3]s)) WITHOUT ROWID;\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE VIEW %s AS\n",
		appendRow: appendValues,
	}
	duckDBLoader = loader{
		begin: "BEGIN;\n", end: "COMMIT;\n",
		table:    "CREATE OR REPLACE TABLE %[1]s (%[2]s);\nCOPY %[1]s FROM '%[4]s' (FORMAT json);\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE OR REPLACE VIEW %s AS\n",
		extension: ".jsonl", appendRow: appendJSON,
	}
	postgresLoader = loader{
		begin: "\\set ON_ERROR_STOP on\nSET client_encoding = 'UTF8';\n" +
			"BEGIN;\nSET LOCAL client_min_messages = warning;\n",
		end: "COMMIT;\n",
		table: "DROP TABLE IF EXISTS %[1]s;\nCREATE TABLE %[1]s (%[2]s);\n\\copy %[1]s FROM '%[4]s'\n" +
			"CREATE INDEX ON %[1]s (%[3]s);\nANALYZE %[1]s;\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE OR REPLACE VIEW %s AS\n",
		extension: ".tsv", appendRow: appendCopyText,
	}
	sparkLoader = loader{
		table: "CREATE OR REPLACE TEMPORARY VIEW %[1]s (%[2]s)\n" +
			"USING json OPTIONS (path '${" + sparkFolder + "}/%[4]s', mode 'FAILFAST');\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE OR REPLACE TEMPORARY VIEW %s AS\n",
		extension: ".jsonl", appendRow: appendJSON,
	}
)

// create is the SQL that makes a table and, where there are files, fills it.
func (d *Dialect) create(t *Table) string {
	mixed := d.text
	if d == SQLite {
		mixed = "BLOB" // converts nothing
	}
	types := [...]string{Whole: d.whole, Real: d.real, Single: d.real, Text: d.text, Mixed: mixed}
	var columns, key []string
	for i, column := range t.columns() {
		if columns = append(columns, column.Name+" "+types[column.Type]); i < len(t.Key) {
			key = append(key, column.Name)
		}
	}
	return fmt.Sprintf(d.loader.table, t.Name, strings.Join(columns, ", "), strings.Join(key, ", "),
		t.Name+d.loader.extension)
}

// appendValues writes a row of an INSERT.
func appendValues(dst []byte, columns []Column, row []value.Value) []byte {
	dst = append(dst, '(')
	for i, cell := range row {
		switch {
		case cell.Kind == value.Null:
			dst = append(dst, "NULL"...)
		case cell.IsNumber() && columns[i].Type == Mixed:
			dst = jsonvalue.Append(dst, cell)
		case cell.IsNumber():
			dst = appendNumber(dst, cell, columns[i].Type)
		case strings.ContainsAny(cell.Text(), "\r\n"): // the sqlite3 shell would drop a carriage return
			dst = append(dst, sqltext.Literal(string(jsonvalue.Append(nil, cell)))+" ->> '$'"...)
		default:
			dst = append(dst, sqltext.Literal(cell.Text())...)
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], ')')
}

func appendJSON(dst []byte, columns []Column, row []value.Value) []byte {
	dst = append(dst, '{')
	for i, cell := range row {
		dst = append(jsonvalue.AppendName(dst, columns[i].Name), ':')
		switch {
		case cell.Kind == value.Null:
			dst = append(dst, "null"...)
		case columns[i].Type >= Text:
			dst = jsonvalue.Append(dst, value.String(cell.String()))
		default:
			dst = appendNumber(dst, cell, columns[i].Type)
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], "}\n"...)
}

// appendCopyText writes a row in the text format of PostgreSQL's COPY.
func appendCopyText(dst []byte, columns []Column, row []value.Value) []byte {
	for i, cell := range row {
		if cell.Kind == value.Null {
			dst = append(dst, `\N`...)
		} else if cell.IsNumber() {
			dst = appendNumber(dst, cell, columns[i].Type)
		}
		for _, c := range []byte(cell.Text()) {
			if escape := strings.IndexByte("\\\t\n\r", c); escape >= 0 {
				dst, c = append(dst, '\\'), `\tnr`[escape]
			}
			dst = append(dst, c)
		}
		dst = append(dst, '\t')
	}
	return append(dst[:len(dst)-1], '\n')
}
