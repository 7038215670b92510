package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

// Transform appends to cells the rows, if any, that one row of a file makes. It sees the rows in order, on another
// goroutine than the caller's, and may see those of a file more than once.
type Transform func(cells, row []value.Value) ([]value.Value, error)

// Target is where the rows of a sheet go.
type Target struct {
	Table   string
	Columns []string
	// Transform is nil if the fields are the columns.
	Transform Transform
	// key, if set, is the primary key by which a row may be merged with one that the table holds.
	key []string
}

// errContradicted means that a row does not fit the types that the first rows suggested.
var errContradicted = errors.New("the file changed while it was read")

// Copy inserts the rows of a sheet, and returns the plan by which it read them.
//
// It goes by the first rows, so that it usually reads the file once. If a later row contradicts them, it takes
// back what it wrote, reads the whole file and starts again. So it may call prepare more than once.
func (l *Load) Copy(
	s *sheet.Sheet, fields []sheet.Field, prepare func(*sheet.Plan) (Target, error),
) (*sheet.Plan, error) {
	attempt := pipeline{load: l, sheet: s}
	for everything, merges := false, false; ; {
		err := l.inSavepoint(func() (err error) {
			if attempt.plan, err = s.InferTypes(l.ctx, fields, everything); err != nil {
				return err
			}
			if attempt.target, err = prepare(attempt.plan); err != nil {
				return err
			}
			if merges {
				return l.merging(attempt.target, attempt.run)
			}
			return attempt.run()
		})
		refusal, isRefused := errors.AsType[*refusedError](err)
		switch {
		case err == nil:
			l.count(attempt.target.Table, attempt.rows)
			err = s.CheckSpellings(l.ctx, attempt.plan)
			for _, note := range s.Notes() {
				if !slices.Contains(l.Report.Notes, note) {
					l.Note("%s", note)
				}
			}
			return attempt.plan, err
		case !l.Conn.InTransaction():
			return nil, err
		case s.Reconsider(err):
		case errors.Is(err, errContradicted) && !attempt.plan.IsFinal:
			everything = true
		case isRefused && !merges && attempt.target.key != nil:
			merges = true // It is slow and seldom needed, so it comes second.
		case isRefused && attempt.rowByRowFrom == 0:
			// A batch fails as a whole. To name the line, go again, and from there row by row.
			attempt.rowByRowFrom = refusal.line
		default:
			return nil, err
		}
	}
}

// Insert runs a statement that adds rows to a table, and counts them in the report.
func (l *Load) Insert(table Table, sql string, args ...value.Value) error {
	if err := l.Conn.Exec(sql, args...); err != nil {
		return fmt.Errorf("insert into %s: %w", table.Name, err)
	}
	rows, err := l.Integer("SELECT changes()")
	l.count(table.Name, rows)
	return err
}

// refusedError is a constraint that failed in the batch that starts at a line.
type refusedError struct {
	error
	line int
}

func (p *pipeline) insertError(err error, line int) error {
	message := err.Error()
	if !strings.Contains(message, "constraint failed") && !strings.Contains(message, "datatype mismatch") {
		return fmt.Errorf("insert into %s: %w", p.target.Table, err)
	}
	if _, key, ok := strings.Cut(message, "UNIQUE constraint failed: "); ok {
		err = fmt.Errorf("another row has the same %s", key)
	}
	return &refusedError{p.sheet.Errorf(line, "%w", err), line}
}
