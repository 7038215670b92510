package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/value"
)

// Table is one of a data set's tables.
type Table struct {
	Name string
	// Columns are definitions, each starting with the column's name. With NOT NULL, SQLite would journal each
	// statement of a batch, so the loaders check that themselves.
	Columns []string
	// Key lists the columns of the primary key.
	Key []string
	// Indexes holds the columns of each index, which is built once the rows are in.
	Indexes [][]string
}

// View is one of a data set's views.
type View struct {
	Name, Query string
}

func (t Table) names() []string {
	names := make([]string, len(t.Columns))
	for i, definition := range t.Columns {
		names[i], _, _ = strings.Cut(definition, " ")
	}
	return names
}

// Target is the table as the place for rows of a shape.
func (t Table) Target(shape Shape) Target {
	return Target{Table: t.Name, Columns: t.names(), Shape: shape, key: t.Key}
}

// Claim makes way for rows in the named table, as the options allow, and reports whether there is a table to use.
func (l *Load) Claim(name string) (exists bool, err error) {
	kinds, err := l.Column("SELECT type FROM pragma_table_list(?) WHERE schema = ? COLLATE NOCASE",
		value.String(name), value.String(l.Schema))
	switch {
	case err != nil:
		return false, fmt.Errorf("read the database: %w", err)
	case len(kinds) == 0:
		return false, nil
	case kinds[0] == "view":
		return false, fmt.Errorf("load into %s: it is a view; drop it, or load into another database", name)
	case l.Existing == loaders.Replace:
		return false, l.Conn.Exec("DROP TABLE " + sqltext.Qualified(l.Schema, name))
	case l.Existing == loaders.Append:
		return true, nil
	}
	rows, err := l.Column("SELECT 1 FROM " + sqltext.Qualified(l.Schema, name) + " LIMIT 1")
	if len(rows) > 0 {
		return false, fmt.Errorf("load into %s: the table already holds rows; pass --replace or --append", name)
	}
	return true, err
}

// Create makes the tables of a data set, or checks those that exist, and runs fill between that and their indexes.
func (l *Load) Create(tables []Table, views []View, fill func() error) error {
	for _, table := range tables {
		if err := l.createTable(table); err != nil {
			return err
		}
		l.Report.Tables = append(l.Report.Tables, loaders.Table{Name: table.Name})
	}
	if err := fill(); err != nil {
		return err
	}
	for _, table := range tables {
		for i, columns := range table.Indexes {
			l.Notify("indexing "+table.Name, int64(i+1), int64(len(table.Indexes)+1))
			if err := context.Cause(l.ctx); err != nil {
				return err
			}
			if err := l.index(table, columns); err != nil {
				return err
			}
		}
	}
	for _, view := range views {
		if err := l.createView(view); err != nil {
			return fmt.Errorf("create the view %s: %w", view.Name, err)
		}
	}
	return nil
}

func (l *Load) createTable(table Table) error {
	exists, err := l.Claim(table.Name)
	if err != nil {
		return err
	}
	if exists {
		present, err := l.Column("SELECT lower(name) FROM pragma_table_info(?, 'main')", value.String(table.Name))
		for _, name := range table.names() {
			if err == nil && !slices.Contains(present, name) {
				err = fmt.Errorf("load into %s: the table has no column %s; pass --replace to make it anew",
					table.Name, name)
			}
		}
		return err
	}
	definitions, suffix := table.Columns, ""
	if len(table.Key) > 0 {
		definitions = append(slices.Clone(definitions), "PRIMARY KEY ("+strings.Join(table.Key, ", ")+")")
	}
	if len(table.Key) > 1 {
		suffix = " WITHOUT ROWID"
	}
	return l.Conn.Exec(fmt.Sprintf("CREATE TABLE %s (\n  %s\n)%s",
		table.Name, strings.Join(definitions, ",\n  "), suffix))
}

func (l *Load) index(table Table, columns []string) error {
	err := l.Conn.Exec(fmt.Sprintf("CREATE INDEX IF NOT EXISTS main.%s_by_%s ON %s (%s)",
		table.Name, columns[0], table.Name, strings.Join(columns, ", ")))
	if err != nil {
		return fmt.Errorf("index %s: %w", table.Name, err)
	}
	return nil
}

// createView leaves a view or table of the user's with that name alone, unless told to replace.
func (l *Load) createView(view View) error {
	definition := "CREATE VIEW " + view.Name + " AS\n" + view.Query
	present, err := l.Column("SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE", value.String(view.Name))
	switch {
	case err != nil:
		return err
	case len(present) == 0:
		return l.Conn.Exec(definition)
	case l.Existing == loaders.Replace && strings.HasPrefix(present[0], "CREATE VIEW"):
		return l.Conn.Exec("DROP VIEW main." + view.Name + ";" + definition)
	case present[0] != definition:
		l.Note("the database has its own %s, which is kept", view.Name)
	}
	return nil
}

// count adds rows to a table's count in the report.
func (l *Load) count(table string, rows int64) {
	i := slices.IndexFunc(l.Report.Tables, func(t loaders.Table) bool { return t.Name == table })
	if i < 0 {
		i, l.Report.Tables = len(l.Report.Tables), append(l.Report.Tables, loaders.Table{Name: table})
	}
	l.Report.Tables[i].Rows += rows
}
