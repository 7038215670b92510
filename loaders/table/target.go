package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/loaders"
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

func (c column) holdsReals() bool {
	return slices.ContainsFunc([]string{"REAL", "FLOA", "DOUBLE"},
		func(word string) bool { return strings.Contains(c.declared, word) })
}

// checkKept fails for a cell that this column of numbers would store as another.
func (c column) checkKept(cell value.Value, as cells.Type) error {
	number, converts := cell.Number()
	switch {
	case cell.Kind == value.Integer && c.holdsReals() && int64(cell.Float()) != cell.Int():
	case cell.Kind == value.Text && cells.IsCode(cell.Text()):
	case cell.Kind == value.Text && as == cells.Key && converts && number.String() != cell.Text():
	default:
		return nil
	}
	return fmt.Errorf("column %s is %s, which would not keep every digit of %s; load into a TEXT column, or pass "+
		"--types %[1]s=real to store numbers", c.name, c.declared, cell.Quoted())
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

// clearTarget makes way for the rows, and reads the columns of the table if it stays. To replace a table that is only
// names and types, it is made anew, so that those can change.
func (l *loader) clearTarget() error {
	name := l.options.Name
	exists, err := l.Exists(name)
	if !exists {
		return err
	}
	if l.Existing == loaders.Replace {
		isPlain, err := l.IsPlain(name)
		if err != nil {
			return err
		} else if isPlain {
			return l.Conn.Exec("DROP TABLE " + sqltext.Qualified(l.Schema, name))
		}
		l.Note("%s keeps its columns, constraints, indexes and triggers; to make it anew, drop it first", name)
	}
	if err := l.HandleRows(name); err != nil {
		return err
	}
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
			if column := l.existingColumn(fields[i]); column.holdsText() && field.Type == cells.Key {
				fields[i].Type = cells.Text
			} else if column.holdsText() {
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
	var checks []func(row []value.Value) error
	for i, field := range plan.Fields {
		parser := &plan.Parsers[i]
		if l.unnamed[i] && parser.IsEmpty() && (l.sheet.Names != nil || i >= l.sheet.Used()) {
			continue
		}
		switch column := l.existingColumn(field); {
		case l.existing != nil && column == nil:
			return target, l.unknownColumn(field)
		case column != nil && column.holdsNumbers():
			if parser.JoinNumbers(); parser.SQLType() == "TEXT" || parser.SQLType() == "INTEGER" && column.holdsReals() {
				checks = append(checks, func(row []value.Value) error { return column.checkKept(row[i], field.Type) })
			}
		}
		l.kept = append(l.kept, i)
		target.Columns = append(target.Columns, field.Name)
		definitions = append(definitions, strings.TrimSpace(sqltext.Identifier(field.Name)+" "+parser.SQLType()))
	}
	if len(l.kept) < len(plan.Fields) || checks != nil {
		target.Transform = func(cells, row []value.Value) ([]value.Value, error) {
			for _, check := range checks {
				if err := check(row); err != nil {
					return nil, err
				}
			}
			for _, i := range l.kept {
				cells = append(cells, row[i])
			}
			return cells, nil
		}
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
