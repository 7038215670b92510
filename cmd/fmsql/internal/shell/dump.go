package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/interrupt"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/internal/sqltext"
)

// dumper writes the main database as SQL.
type dumper struct {
	*shell
	dataOnly, noSystem bool
	editsSchema        bool
}

func (s *shell) dump(ctx context.Context, args []string) (err error) {
	d := &dumper{shell: s}
	flags := commandFlags()
	flags.BoolVar(&d.dataOnly, "data-only", false, "")
	flags.BoolVar(&d.noSystem, "nosys", false, "")
	patterns, err := parseCommandFlags(flags, args)
	if err != nil {
		return err
	}
	// One read transaction keeps the tables consistent with each other.
	if err := s.exec("SAVEPOINT dump"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.exec("RELEASE dump")) }()

	d.statement("PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n")
	if err := d.dumpObjects(ctx, patterns); err != nil {
		d.statement("ROLLBACK; -- due to errors\n")
		return err
	}
	if d.editsSchema {
		d.statement("PRAGMA writable_schema=OFF;\n")
	}
	d.statement("COMMIT;\n")
	return nil
}

func (d *dumper) statement(sql string) {
	if !d.dataOnly {
		d.out.printf("%s", sql)
	}
}

func (d *dumper) dumpObjects(ctx context.Context, patterns []string) error {
	// A virtual table brings the tables that hold its rows.
	const matches = `name LIKE ?%[1]d ESCAPE '\' OR EXISTS (SELECT 1 FROM main.sqlite_schema AS v
		WHERE v.name LIKE ?%[1]d ESCAPE '\' AND v.sql LIKE 'CREATE VIRTUAL TABLE%%'
		AND substr(o.name, 1, length(v.name) + 1) = v.name || '_')`
	var wanted []string
	for i := range patterns {
		wanted = append(wanted, fmt.Sprintf(matches, i+1))
	}
	condition := cmp.Or(strings.Join(wanted, " OR "), "1")
	objects, err := d.objects("schema = 'main' AND sql NOT NULL AND ("+condition+")", patterns...)
	if err != nil {
		return err
	}
	turn := func(o object) string {
		return choose(o.kind != "table", "3", choose(o.name == "sqlite_sequence", "2", "1"))
	}
	slices.SortStableFunc(objects, func(a, b object) int { return cmp.Compare(turn(a), turn(b)) })
	for _, o := range objects {
		if ctx.Err() != nil {
			return interrupt.Err
		}
		if hasRows := d.dumpDefinition(o); hasRows {
			if err := d.dumpRows(o.name); err != nil {
				return fmt.Errorf("dump %s: %w", o.name, err)
			}
		}
	}
	return nil
}

func (d *dumper) dumpDefinition(o object) (hasRows bool) {
	switch {
	case o.name == "sqlite_sequence" && !d.noSystem:
		d.statement("DELETE FROM sqlite_sequence;\n")
	case strings.HasPrefix(o.name, "sqlite_stat") && !d.noSystem:
		d.statement("ANALYZE sqlite_schema;\n")
	case o.isSystem():
		return false
	case strings.HasPrefix(o.sql, "CREATE VIRTUAL TABLE") && !d.dataOnly:
		if !d.editsSchema {
			d.statement("PRAGMA writable_schema=ON;\n")
		}
		d.editsSchema = true
		const insert = "INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table',%[1]s,%[1]s,0,%s);\n"
		d.statement(fmt.Sprintf(insert, sqltext.Literal(o.name), sqltext.Literal(o.sql)))
		return false
	default:
		d.statement(terminated(o.sql))
	}
	return o.kind == "table"
}

func (d *dumper) dumpRows(table string) error {
	// Generated columns are left out.
	columns, err := d.texts("SELECT name FROM pragma_table_info(?, 'main')", table)
	if err != nil {
		return err
	}
	for i, name := range columns {
		columns[i] = render.Identifier(name)
	}
	format := render.Format{Mode: render.Insert, Target: render.Identifier(table)}
	printer := render.New(d.out.Writer, format, d.out.screen(), columns)
	return d.each("SELECT "+strings.Join(columns, ",")+" FROM main."+format.Target, nil, printer.Row)
}
