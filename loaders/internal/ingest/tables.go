package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/files"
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
	// HasNoFile means that the source has no file for the table, so that its rows are neither in the way nor replaced.
	HasNoFile bool

	files []*files.File
	load  func(files.File) error
}

// From returns the table with the files that fill it. Those that the source lacks are nil.
func (t Table) From(load func(files.File) error, from ...*files.File) Table {
	t.files = slices.DeleteFunc(from, func(file *files.File) bool { return file == nil })
	t.load, t.HasNoFile = load, len(t.files) == 0
	return t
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

// Target is the table as the place for the rows that a transform makes.
func (t Table) Target(transform Transform) Target {
	return Target{Table: t.Name, Columns: t.names(), Transform: transform, key: t.Key}
}

// Create makes the tables of a data set, or checks those that exist, and fills and indexes them.
func (l *Load) Create(views []View, tables ...Table) error {
	var filled []string
	for _, table := range tables {
		if err := l.createTable(table); err != nil {
			return err
		}
		l.Report.Tables = append(l.Report.Tables, loaders.Table{Name: table.Name})
		if !table.HasNoFile {
			filled = append(filled, table.Name)
		} else if holds, _ := l.holdsRows(table.Name); holds && l.Existing != loaders.Append {
			l.Note("%s keeps its earlier rows, as the source has no file for it", table.Name)
		}
	}
	if err := l.HandleRows(filled...); err != nil {
		return err
	}
	for _, table := range tables {
		for _, file := range table.files {
			if err := table.load(*file); err != nil {
				return err
			}
		}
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
	exists, err := l.Exists(table.Name)
	if err != nil {
		return err
	}
	if exists {
		present, err := l.Column("SELECT lower(name) FROM pragma_table_info(?, 'main')", value.String(table.Name))
		for _, name := range table.names() {
			if err == nil && !slices.Contains(present, name) {
				err = fmt.Errorf("load into %s: the table has no column %s, so it holds other data; "+
					"rename it, or load into another database", table.Name, name)
			}
		}
		// An index is built sooner than it is kept up to date.
		for _, columns := range table.Indexes {
			if err == nil && l.Existing == loaders.Replace && !table.HasNoFile {
				err = l.Conn.Exec(fmt.Sprintf("DROP INDEX IF EXISTS main.%s_by_%s", table.Name, columns[0]))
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

// createView leaves a view or table of the user's with that name alone.
func (l *Load) createView(view View) error {
	definition := "CREATE VIEW " + view.Name + " AS\n" + view.Query
	present, err := l.Column("SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE", value.String(view.Name))
	switch {
	case err != nil:
		return err
	case len(present) == 0:
		return l.Conn.Exec(definition)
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
