// Package migrations holds the schema of the tables in which models are stored.
//
// Migration n is the file whose name starts with n. They run inside a SELECT, where SQLite allows neither
// DROP TABLE nor temporary tables, and each must be safe to run twice.
package migrations

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
)

//go:embed *.sql
var files embed.FS

// Scripts returns the SQL of each migration for one attached database. The first makes the table that records
// which of them have run.
func Scripts(schema string) ([]string, error) {
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return nil, err
	}
	scripts := make([]string, len(names))
	for i, name := range names {
		script, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		scripts[i] = strings.ReplaceAll(string(script), " main.", " "+sqltext.Identifier(schema)+".")
	}
	return scripts, nil
}
