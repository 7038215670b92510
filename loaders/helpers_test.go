package loaders_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

type database struct {
	*direct.Conn
	t testing.TB
}

// open makes a database in memory, and checks its integrity when the test ends.
func open(t testing.TB) database {
	t.Helper()
	conn, err := direct.Open(":memory:", direct.ReadWrite)
	check(t, err)
	db := database{conn, t}
	t.Cleanup(func() {
		db.want("PRAGMA quick_check", `"ok"`)
		check(t, conn.Close())
	})
	return db
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rows spells a result so that types show: text is quoted, and a whole real ends in a point.
func (db database) rows(sql string) string {
	db.t.Helper()
	var lines []string
	check(db.t, db.Query(sql, nil, func(row []value.Value) error {
		var cells []string
		for _, cell := range row {
			text := cell.String()
			if cell.Kind == value.Text {
				text = `"` + text + `"`
			} else if cell.Kind == value.Real && !strings.ContainsAny(text, ".eI") {
				text += "."
			}
			cells = append(cells, text)
		}
		lines = append(lines, strings.Join(cells, " "))
		return nil
	}))
	return strings.Join(lines, " / ")
}

func (db database) want(sql, want string) {
	db.t.Helper()
	if got := db.rows(sql); got != want {
		db.t.Errorf("%s\n got %.2000q\nwant %.2000q", sql, got, want)
	}
}

// dump spells the schema and every row.
func (db database) dump() string {
	db.t.Helper()
	text := db.rows("SELECT sql FROM sqlite_schema UNION ALL SELECT sql FROM sqlite_temp_schema ORDER BY 1")
	tables := db.rows("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
	for name := range strings.SplitSeq(tables, " / ") {
		if name != "" {
			text += "\n" + db.rows("SELECT * FROM "+name)
		}
	}
	return text
}

// fails checks that a load fails with every fragment in its message, and changes nothing.
func (db database) fails(load func() (loaders.Report, error), fragments ...string) {
	db.t.Helper()
	before, wasInTransaction := db.dump(), db.InTransaction()
	_, err := load()
	if err == nil {
		db.t.Fatalf("no error, want one with %q; loaded %.500s", fragments, db.dump())
	}
	contains(db.t, err.Error(), fragments...)
	if after := db.dump(); after != before || db.InTransaction() != wasInTransaction {
		db.t.Errorf("the failed load changed the database from\n%.500s\nto\n%.500s", before, after)
	}
}

func contains(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q lacks %q", text, fragment)
		}
	}
}

// loadTable loads text into the table t, as standard input.
func (db database) loadTable(text string, options table.Options) (loaders.Report, error) {
	options.Stdin = strings.NewReader(text)
	if options.Name == "" {
		options.Name = "t"
	}
	return table.Load(context.Background(), db, "-", options)
}

func (db database) mustLoadTable(text string, options table.Options) string {
	db.t.Helper()
	report, err := db.loadTable(text, options)
	check(db.t, err)
	return report.String()
}

// folder is the content of files, by name.
type folder map[string]string

func (f folder) with(name, content string) folder {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

func (f folder) without(names ...string) folder {
	changed := maps.Clone(f)
	maps.DeleteFunc(changed, func(name, _ string) bool { return slices.Contains(names, name) })
	return changed
}

func (f folder) write(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range f {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
	}
	return root
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	return filepath.Join(folder{name: content}.write(t), name)
}

func (f folder) zipped(t testing.TB) string {
	t.Helper()
	var stored bytes.Buffer
	archive := zip.NewWriter(&stored)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: "set/" + name})
		check(t, err)
		_, err = member.Write([]byte(f[name]))
		check(t, err)
	}
	check(t, archive.Close())
	return stored.String()
}

func (f folder) tarred(t testing.TB) string {
	t.Helper()
	var stored bytes.Buffer
	archive := tar.NewWriter(&stored)
	check(t, archive.AddFS(os.DirFS(f.write(t))))
	check(t, archive.Close())
	return stored.String()
}

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var stored bytes.Buffer
	writer := gzip.NewWriter(&stored)
	_, err := writer.Write([]byte(content))
	check(t, err)
	check(t, writer.Close())
	return stored.String()
}

func utf16(text string) string {
	stored := []byte{0xff, 0xfe}
	for _, r := range text {
		stored = append(stored, byte(r), byte(r>>8))
	}
	return string(stored)
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
