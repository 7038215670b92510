// Package sqltext writes users' text into SQL so that it stays text.
package sqltext

import (
	"encoding/hex"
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
	switch {
	case cell.Kind == value.Null:
		return append(dst, "NULL"...)
	case cell.IsNumber():
		return jsonvalue.Append(dst, cell)
	case cell.Kind == value.Blob:
		return append(hex.AppendEncode(append(dst, "X'"...), []byte(cell.Text())), '\'')
	case strings.Contains(cell.Text(), "\x00"):
		return append(AppendValue(append(dst, "CAST("...), value.Bytes(cell.Text())), " AS TEXT)"...)
	}
	return append(append(append(dst, '\''), strings.ReplaceAll(cell.Text(), "'", "''")...), '\'')
}
