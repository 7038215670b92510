// Package sqltext writes users' text into SQL so that it stays text.
package sqltext

import "strings"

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
