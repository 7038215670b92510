package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/ingest"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

// column is a column of a table that exists.
type column struct {
	name, declared string
}

// holdsText and holdsNumbers follow SQLite's rules of affinity.
func (c column) holdsText() bool {
	return !strings.Contains(c.declared, "INT") && slices.ContainsFunc([]string{"CHAR", "CLOB", "TEXT"},
		func(word string) bool { return strings.Contains(c.declared, word) })
}

func (c column) holdsNumbers() bool {
	return !c.holdsText() && c.declared != "" && c.declared != "ANY" && !strings.Contains(c.declared, "BLOB")
}

func (l *loader) findSchema() error {
	if l.options.Schema != "" {
		l.Schema = l.options.Schema
		return nil
	}
	schemas, err := l.Column("SELECT schema FROM pragma_table_list(?) ORDER BY schema <> 'temp', schema <> 'main'",
		value.String(l.options.Name))
	if len(schemas) > 0 {
		l.Schema = schemas[0]
	}
	return err
}

func (l *loader) readExisting() error {
	return l.Conn.Query("SELECT name, upper(type) FROM pragma_table_info(?, ?)",
		[]value.Value{value.String(l.options.Name), value.String(l.Schema)},
		func(row []value.Value) error {
			l.existing = append(l.existing, column{row[0].Clone().Text(), row[1].Clone().Text()})
			return nil
		})
}

func (l *loader) existingNames() []string {
	names := make([]string, len(l.existing))
	for i, column := range l.existing {
		names[i] = column.name
	}
	return names
}

// existingColumn returns the column that a field goes into, or nil.
func (l *loader) existingColumn(field sheet.Field) *column {
	if i := slices.IndexFunc(l.existing, func(c column) bool { return c.name == field.Name }); i >= 0 {
		return &l.existing[i]
	}
	return nil
}

// matchExisting gives the fields the names that they have in the table.
func (l *loader) matchExisting(fields []sheet.Field) error {
	if l.existing == nil {
		return nil
	}
	free := l.existingNames()
	for i, field := range fields {
		switch at := findName(free, field.Name); {
		case at >= 0:
			fields[i].Name = free[at]
			free = slices.Delete(free, at, at+1)
			if l.existingColumn(fields[i]).holdsText() {
				fields[i].Type = cells.NoNumber
			}
		case !l.unnamed[i]:
			return l.unknownColumn(field)
		}
	}
	return nil
}

func (l *loader) unknownColumn(field sheet.Field) error {
	return l.sheet.Errorf(l.sheet.Line, "the table %s has no column %q%s (--columns renames the file's columns)",
		l.options.Name, field.Name, suggest.Hint(field.Name, l.existingNames()))
}

// prepare creates the table for a plan, or checks the plan against the table that exists.
func (l *loader) prepare(plan *sheet.Plan) (ingest.Target, error) {
	target := ingest.Target{Table: l.options.Name}
	var definitions []string
	l.kept = l.kept[:0]
	for i, field := range plan.Fields {
		reading := &plan.Readings[i]
		if l.unnamed[i] && reading.IsEmpty() && (l.sheet.Names != nil || i >= l.sheet.Used()) {
			continue
		}
		switch column := l.existingColumn(field); {
		case l.existing != nil && column == nil:
			return target, l.unknownColumn(field)
		case column != nil && column.holdsNumbers() && reading.IsCode():
			return target, fmt.Errorf("load into %s: column %s is %s, which would not keep every digit of the "+
				"file's codes; to store them as numbers, pass --types %[2]s=integer",
				l.options.Name, column.name, column.declared)
		case column != nil && column.holdsNumbers():
			reading.JoinNumbers()
		}
		l.kept = append(l.kept, i)
		target.Columns = append(target.Columns, field.Name)
		definitions = append(definitions, strings.TrimSpace(sqltext.Identifier(field.Name)+" "+reading.SQLType()))
	}
	if len(l.kept) < len(plan.Fields) {
		target.Shape = l.keptCells
	}
	if l.existing != nil {
		return target, nil
	}
	err := l.Conn.Exec(fmt.Sprintf("CREATE TABLE %s (\n  %s\n)",
		sqltext.Qualified(l.Schema, target.Table), strings.Join(definitions, ",\n  ")))
	if err != nil {
		return target, fmt.Errorf("create the table %s: %w", target.Table, err)
	}
	return target, nil
}

func (l *loader) keptCells(cells, row []value.Value) ([]value.Value, error) {
	for _, i := range l.kept {
		cells = append(cells, row[i])
	}
	return cells, nil
}
