package shell

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

// parameterTable is where sqlite3 keeps parameters, and where scripts expect to find them.
const parameterTable = "temp.sqlite_parameters"

func (s *shell) parameter(_ context.Context, args []string) error {
	if err := s.createParameterTable(); err != nil {
		return err
	}
	switch verb, args := args[0], args[1:]; {
	case verb == "init" && len(args) == 0:
		return nil
	case verb == "clear" && len(args) == 0:
		return s.exec("DELETE FROM " + parameterTable)
	case verb == "unset" && len(args) == 1:
		return s.exec("DELETE FROM "+parameterTable+" WHERE key = ?", args[0])
	case verb == "set" && len(args) == 2:
		// The value is an expression if it reads as one, and otherwise text.
		replace := "REPLACE INTO " + parameterTable + " VALUES (" + sqltext.Literal(args[0]) + ", "
		if stmt, tail, err := s.conn.Prepare(replace + args[1] + ")"); err == nil {
			if stmt.Close(); tail == "" {
				return s.exec(replace + args[1] + ")")
			}
		}
		return s.exec(replace+"?)", args[1])
	case verb == "list" && len(args) == 0:
		lines, err := s.texts(fmt.Sprintf(
			"SELECT printf('%%-*s %%s', (SELECT min(max(length(key)), 40) FROM %[1]s), key, quote(value)) FROM %[1]s",
			parameterTable))
		s.out.printLines(lines)
		return err
	default:
		return errUsage
	}
}

func (s *shell) hasParameters() bool {
	return s.exec("SELECT 1 FROM "+parameterTable+" LIMIT 0") == nil
}

func (s *shell) createParameterTable() error {
	if s.hasParameters() {
		return nil
	}
	// Only this pragma lets a name start with sqlite_.
	return cmp.Or(
		s.exec("PRAGMA writable_schema = ON"),
		s.exec("CREATE TABLE "+parameterTable+"(key TEXT PRIMARY KEY, value) WITHOUT ROWID"),
		s.exec("PRAGMA writable_schema = OFF"))
}

// bindParameters gives each parameter its value. One that has none is NULL.
func (s *shell) bindParameters(stmt *direct.Stmt) error {
	names := stmt.Parameters()
	if len(names) == 0 || !s.hasParameters() {
		return nil
	}
	values := make([]value.Value, len(names))
	for i, name := range names {
		key := []string{cmp.Or(name, fmt.Sprintf("?%d", i+1))}
		err := s.each("SELECT value FROM "+parameterTable+" WHERE key = ?", key, func(row []value.Value) error {
			values[i] = row[0].Clone()
			return nil
		})
		if err != nil {
			return err
		}
	}
	return stmt.Bind(values...)
}
