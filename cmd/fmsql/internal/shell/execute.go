package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/connection"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/interrupt"
	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

// runInput runs one dot command, or statements until one fails.
func (s *shell) runInput(ctx context.Context, input string, at position) (err error) {
	switch {
	case ctx.Err() != nil:
		return interrupt.Err
	case strings.Contains(input, "\x00"):
		// SQLite would take it for the end of the statement.
		return &failure{cause: errors.New("found a NUL byte; save the script as UTF-8 text"), position: at, offset: -1}
	case strings.HasPrefix(input, "#") || isBlank(input):
		return nil
	}
	once := s.out
	if !s.once {
		once = nil
	}
	if strings.HasPrefix(input, ".") {
		if err = s.runCommand(ctx, input[1:]); err != nil {
			err = &failure{cause: err, position: at, offset: -1}
		}
	} else {
		err = s.runMeasured(ctx, input, at)
	}
	if once == s.out {
		err = s.restoreOutput(err)
	}
	return err
}

func (s *shell) runMeasured(ctx context.Context, sql string, at position) error {
	if s.timer {
		start := time.Now()
		defer func() { s.stdout.printf("Run Time: real %.3f\n", time.Since(start).Seconds()) }()
	}
	if err := s.runSQL(ctx, sql, at); err != nil || !s.changes {
		return err
	}
	line, err := s.conn.Texts("SELECT 'changes: ' || changes() || '   total_changes: ' || total_changes()")
	s.out.printLines(line)
	return err
}

func (s *shell) runSQL(ctx context.Context, sql string, at position) error {
	defer connection.Watch(ctx, s.conn)()
	for rest := sqltext.SkipBlanks(sql); rest != ""; rest = sqltext.SkipBlanks(rest) {
		head := headOf(rest)
		stmt, tail, err := s.conn.Prepare(head)
		if stmt != nil {
			err = cmp.Or(s.runStatement(ctx, stmt), stmt.Close())
		}
		if err != nil {
			return s.explain(err, sql, len(sql)-len(rest), at)
		}
		rest = rest[len(head)-len(tail):]
	}
	return nil
}

// headOf cuts sql somewhere after its first statement, so that a line of many is not copied once for each.
func headOf(sql string) string {
	for end := 256; end < len(sql); end *= 2 {
		if head := sql[:strings.LastIndexByte(sql[:end], ';')+1]; direct.Complete(head) {
			return head
		}
	}
	return sql
}

func (s *shell) runStatement(ctx context.Context, stmt *direct.Stmt) error {
	if ctx.Err() != nil {
		return interrupt.Err
	}
	if err := s.bindParameters(stmt); err != nil {
		return err
	}
	defer s.bar.Clear()
	columns := stmt.Columns()
	if len(columns) == 0 {
		return stmt.Each(func([]value.Value) error { return nil })
	}
	printer, err := s.out.printer(s.format, columns)
	if err != nil {
		return err
	}
	s.out.stopAt(ctx)
	defer s.out.stopAt(context.Background())
	row := printer.Row
	if s.out.terminal != nil && s.format.Mode != render.Auto {
		row = func(row []value.Value) error {
			s.bar.Clear()
			return errors.Join(printer.Row(row), s.out.Flush(), ctx.Err())
		}
	}
	rows := 0
	err = stmt.Each(func(cells []value.Value) error { rows++; return row(cells) })
	s.bar.Clear()
	if err != nil && (rows == 0 || ctx.Err() != nil) {
		return err
	}
	return cmp.Or(printer.Close(), err, ctx.Err())
}

// PrintTable shows the result of a query as the shell shows it to a person, also where w is no terminal.
func PrintTable(w io.Writer, conn *direct.Conn, sql string) error {
	stmt, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	out := newOutput(w)
	screen := cmp.Or(out.screen(), &render.Screen{Width: 100})
	printer := render.New(out.Writer, render.Default(), screen, stmt.Columns())
	if err := stmt.Each(printer.Row); err != nil {
		return err
	}
	return cmp.Or(printer.Close(), out.Flush())
}
