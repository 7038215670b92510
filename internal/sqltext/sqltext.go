// Package sqltext writes users' text into SQL so that it stays text.
package sqltext

import (
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/value"
)

// Identifier quotes the name of a table or a column.
func Identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Qualified quotes a table's name, after its schema if that is not "".
func Qualified(schema, table string) string {
	if schema == "" {
		return Identifier(table)
	}
	return Identifier(schema) + "." + Identifier(table)
}

// Literal quotes a text.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// AppendValue spells a cell so that SQLite reads it back with its type.
func AppendValue(dst []byte, cell value.Value) []byte {
	switch cell.Kind {
	case value.Blob:
		return fmt.Appendf(dst, "x'%x'", cell.Text())
	case value.Text:
		return append(dst, Literal(cell.Text())...)
	default:
		return jsonvalue.Append(dst, cell)
	}
}
