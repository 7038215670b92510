package sqlext_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
	"github.com/google/go-cmp/cmp"
)

// database is a connection whose methods fail the test on an error.
type database struct {
	*direct.Conn
	t    testing.TB
	path string
}

// open makes a new database file, and checks its integrity when the test ends.
func open(t testing.TB) *database { return openAt(t, filepath.Join(t.TempDir(), "test.db")) }

func openAt(t testing.TB, path string) *database {
	t.Helper()
	conn, err := direct.Open(path, direct.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	db := &database{conn, t, path}
	db.exec("PRAGMA synchronous = OFF")
	t.Cleanup(func() {
		db.want("PRAGMA integrity_check", "ok")
		if err := conn.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

func (db *database) exec(sql string, args ...value.Value) {
	db.t.Helper()
	if err := db.Exec(sql, args...); err != nil {
		db.t.Fatalf("%s\n%v", sql, err)
	}
}

// rows returns each row with "|" between its cells.
func (db *database) rows(sql string, args ...value.Value) (rows []string) {
	db.t.Helper()
	err := db.Query(sql, args, func(row []value.Value) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell.Clone().String()
		}
		rows = append(rows, strings.Join(cells, "|"))
		return nil
	})
	if err != nil {
		db.t.Fatalf("%s\n%v", sql, err)
	}
	return rows
}

// one returns the only row.
func (db *database) one(sql string, args ...value.Value) string {
	db.t.Helper()
	rows := db.rows(sql, args...)
	if len(rows) != 1 {
		db.t.Fatalf("%s\ngave %d rows, want 1", sql, len(rows))
	}
	return rows[0]
}

func (db *database) number(sql string) float64 {
	db.t.Helper()
	number, err := strconv.ParseFloat(db.one(sql), 64)
	if err != nil {
		db.t.Fatalf("%s\n%v", sql, err)
	}
	return number
}

func (db *database) want(sql string, rows ...string) {
	db.t.Helper()
	if diff := cmp.Diff(rows, db.rows(sql)); diff != "" {
		db.t.Errorf("%s\n-want +got\n%s", sql, diff)
	}
}

// same checks that two queries give the same rows, and that there are some.
func (db *database) same(sql, reference string) {
	db.t.Helper()
	rows := db.rows(reference)
	if len(rows) == 0 {
		db.t.Fatalf("%s\ngave no rows", reference)
	}
	db.want(sql, rows...)
}

// fails checks that the SQL fails with a message that holds every fragment.
func (db *database) fails(sql string, fragments ...string) {
	db.t.Helper()
	err := db.Exec(sql)
	if err == nil {
		db.t.Errorf("%s\ndid not fail", sql)
		return
	}
	for _, fragment := range fragments {
		if !strings.Contains(err.Error(), fragment) {
			db.t.Errorf("%s\nfailed with %q, which lacks %q", sql, err, fragment)
		}
	}
}
