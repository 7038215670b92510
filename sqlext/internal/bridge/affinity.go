package bridge

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// A column of keys must compare as the column that they came from: 101 joins '101' only under numeric affinity, while
// '007' stays apart from '7', and an index on text is used, only without it. But SQLite fixes a function's columns
// before it knows the arguments. So when a scan finds keys of the other kind, the function is declared anew and the
// statement is compiled again, as after any change of schema. Where that cannot be done, the scan goes on only if the
// affinity makes no difference.

const keyType = " KEY"

// affinities are the key columns that have each affinity, a bit for each column.
type affinities = C.fmsql_affinities

// keyColumns is the state of one function's key columns on one connection.
type keyColumns struct {
	affinities affinities
	guessed    bool
	// restarting lasts until the function is declared anew, and restarted until the statement has ended.
	restarting, restarted bool
	// copies are the names under which the function is defined with fixed affinities.
	copies []string
}

// affinityFor is what a column's value calls for.
func affinityFor(column int, kind value.Kind) (a affinities) {
	switch kind {
	case value.Integer, value.Real:
		a.numeric = 1 << column
	case value.Text:
		a.text = 1 << column
	}
	return a
}

// overlay is a, with the columns that b has as in b.
func overlay(a, b affinities) affinities {
	return affinities{numeric: a.numeric&^b.text | b.numeric, text: a.text&^b.numeric | b.text}
}

// nextAffinities are those to declare. The first are guessed, since not every statement can start again.
func (t *boundTable) nextAffinities() affinities {
	t.restarting = false
	if t.TypicalKey != nil && !t.guessed {
		t.guessed = true
		func() {
			var ignored error // the scan will meet and report it
			defer t.conn.leave(&ignored)
			if t.conn.enter() == nil {
				t.affinities = affinityFor(t.lookupColumn(), t.TypicalKey(t.conn).Kind)
			}
		}()
	}
	return t.affinities
}

// foundAffinities looks at the first value of each key column that the statement reads.
func (s *scan) foundAffinities() (found affinities) {
	width := len(s.table.Columns)
	for column, declared := range s.table.Columns {
		if !s.request.Reads(column) || !strings.HasSuffix(declared, keyType) {
			continue
		}
		kind := s.request.TypicalKey.Kind
		for at := column; kind == value.Null && at < len(s.batch.cells); at += width {
			kind = value.Kind(s.batch.cells[at].kind)
		}
		found = overlay(found, affinityFor(column, kind))
	}
	return found
}

// matchAffinities fails with the code schemaChanged, on which SQLite compiles the statement again, if it was compiled
// for other keys than the first batch has. A statement with both kinds of key ends up with numeric affinity.
func (s *scan) matchAffinities(declared affinities, mayRestart bool) error {
	t, found := s.table, s.foundAffinities()
	s.declared, s.mismatched = declared, affinities{numeric: found.numeric & declared.text, text: found.text & declared.numeric}
	if !mayRestart || overlay(declared, found) == declared || t.restarted && s.mismatched.text != 0 {
		return nil
	}
	t.restarting, t.restarted = true, true
	if err := t.declare(overlay(t.affinities, found)); err != nil {
		return err
	}
	return &Error{Code: schemaChanged, Message: "the type of its keys has changed; prepare the statement again"}
}

// checkMismatch fails if a key of the batch could compare wrongly, or be converted, for having the other affinity.
func (s *scan) checkMismatch() error {
	t, columns := s.table, s.mismatched.numeric|s.mismatched.text
	for at := 0; columns != 0 && s.plan.harmless != s.mismatched && at < len(s.batch.cells); at++ {
		column, cell := at%len(t.Columns), &s.batch.cells[at]
		// Text that sorts after every spelling of a number compares the same under either affinity.
		isWord := cell.kind == C.FMSQL_TEXT && cell.size > 0 && s.batch.text[cell.text] > '9'
		if columns>>column&1 == 0 || isWord || cell.kind == C.FMSQL_NULL {
			continue
		}
		// SQLite shows a function only some comparisons, and NOT IN is not among them, so the programs are compared.
		wanted := overlay(s.declared, s.mismatched)
		if now := t.programs(s.declared); now != nil && slices.Equal(now, t.programs(wanted)) {
			s.plan.harmless = s.mismatched
			break
		}
		return cmp.Or(t.declare(wanted), fmt.Errorf("the statement was compiled for keys of another type; prepare it again "+
			"or, if it meets models with numeric keys and with text keys, read each one's as CAST(%s AS NUMERIC) or "+
			"CAST(%[1]s AS TEXT)", ColumnName(t.Columns[column])))
	}
	return nil
}

func (t *boundTable) declare(a affinities) error {
	t.affinities = a
	return t.conn.check(t.register())
}

// programs lists those that the running statements would have under some affinities, or nil if it cannot tell.
//
// To declare a function anew aborts the running statements of an older SQLite. There they are given a copy of it, which
// a view or a trigger does not call.
func (t *boundTable) programs(a affinities) (all []string) {
	const knownToGoOn = 3054000
	usesCopy := C.fmsql_version() < knownToGoOn
	if !usesCopy && t.declare(a) != nil {
		return nil
	}
	_, own, _ := t.conn.explain("SELECT 1 FROM " + t.Name)
	for stmt := C.fmsql_next_running(t.conn.db, nil); stmt != nil; stmt = C.fmsql_next_running(t.conn.db, stmt) {
		sql := C.GoString(C.fmsql_sql(stmt))
		if usesCopy {
			sql = t.withAffinities(sql, a)
		}
		program, opened, err := t.conn.explain(sql)
		if err != nil || len(own) != 1 || usesCopy && slices.Contains(opened, own[0]) {
			return nil
		}
		all = append(all, program...)
	}
	return all
}

// withAffinities has a statement call a copy of the function.
func (t *boundTable) withAffinities(sql string, a affinities) string {
	fixed := &boundTable{Table: t.Table, conn: t.conn, keyColumns: keyColumns{affinities: a, guessed: true}}
	fixed.Name = fmt.Sprintf("fmsql_%s_%x_%x", t.Name, a.numeric, a.text)
	if !slices.Contains(t.copies, fixed.Name) && fixed.register() == C.SQLITE_OK {
		t.copies = append(t.copies, fixed.Name)
	}
	var text strings.Builder
	for token := range sqltext.Tokens(sql) {
		if strings.EqualFold(token.Text, t.Name) {
			token.Text = fixed.Name
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

// explain lists a statement's program, and apart from it the addresses of the virtual tables that it opens.
func (c *Conn) explain(sql string) (program, opened []string, err error) {
	program, err = c.Texts("EXPLAIN " + sql)
	for i, operand := range program {
		if strings.HasPrefix(operand, "vtab:") {
			program[i], opened = "", append(opened, operand)
		}
	}
	return program, opened, err
}
