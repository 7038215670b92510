package sqlext_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadableLibraryInTheSQLiteShell(t *testing.T) {
	t.Parallel()
	library := filepath.Join(t.TempDir(), "fmsql.so")
	if output, err := exec.Command("make", "-C", "..", "extension", "LIBRARY="+library).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	db := open(t)
	shell := func(script string) (string, error) {
		return sqlite3(t, script, "-bail", "-cmd", ".load "+library, db.path)
	}
	if output, err := shell(
		cinemaSQL + "CREATE TABLE log(summary); INSERT INTO log " + trainTaste + ";" + newRating("taste", 99),
	); err != nil {
		t.Fatal(err, output)
	}

	for _, query := range []string{
		"SELECT title, printf('%.4f', ml_predict('taste', 99, item)) FROM ml_recommend('taste', 7) JOIN movies ON movie_id = item WHERE year > 2000 ORDER BY rank LIMIT 5",
		"SELECT rank, item FROM movies CROSS JOIN ml_recommend('taste', 7, 9) ON item = movie_id ORDER BY rank",
		"SELECT rank FROM ml_recommend('taste', 7) WHERE item IN (2, 4, 6, 8) OR rank = 1 ORDER BY rank",
		"SELECT rank FROM users, ml_recommend('taste', user_id, 2) ORDER BY rank",
		"SELECT metric, printf('%.4f', value) FROM ml_evaluate('taste', 'ratings')",
		"SELECT count(*), count(title) FROM (SELECT * FROM movies WHERE year > 2000) RIGHT JOIN ml_recommend('taste', 7) ON item = movie_id",
		"SELECT count(*) FROM ml_recommend('taste', 7) WHERE item NOT IN (SELECT CAST(movie_id AS TEXT) FROM movies)",
		"SELECT count(*) FROM ml_predict_rows('taste', 'ratings', 'movie_id') WHERE id = '5'",
		"SELECT quote(id) FROM ml_predict_rows('taste', 'SELECT *, 7 AS k FROM ratings LIMIT 2', 'k') UNION ALL " +
			"SELECT quote(id) FROM ml_predict_rows('taste', 'SELECT *, ''007'' AS k FROM ratings LIMIT 2', 'k'), users",
		"SELECT kind, reason FROM ml_explain('taste', '[7,3]')",
		"SELECT count(*), name FROM ml_predict_rows('taste', 'ratings'), ml_models",
	} {
		output, err := shell(query)
		if err != nil {
			t.Errorf("%s: %v: %s", query, err, output)
		}
		db.want(query, strings.Split(output, "\n")...)
	}

	const mixed = `SELECT 1 FROM ml_predict_rows('taste', 'ratings', 'movie_id') AS a,
		ml_predict_rows('taste', 'SELECT *, ''007'' AS k FROM ratings', 'k') AS b WHERE a.id > 0 AND b.id NOT IN (7) LIMIT 1`
	if output, _ := shell(mixed); !strings.Contains(output, "CAST(id AS TEXT)") {
		t.Errorf("two types of key gave %s", output)
	}

	// Only C can set a progress handler, which the shell does here.
	if output, _ := shell(".progress 100000 --quiet --limit 5\n" + endlessTraining + ";"); !strings.Contains(output, "interrupted") {
		t.Errorf("a progress handler did not stop training: %s", output)
	}

	// A stranger makes the table where the function is not yet known to be direct-only.
	stranger := db.tampered("")
	if output, err := sqlite3(t, `CREATE TABLE t(x CHECK (abs(x))); PRAGMA writable_schema = ON;
		UPDATE sqlite_master SET sql = 'CREATE TABLE t(x CHECK ("ML_DROP" /**/ (x)))' WHERE name = 't'`, stranger.path); err != nil {
		t.Fatal(err, output)
	}
	output, err := sqlite3(t, "INSERT INTO t VALUES ('taste')", "-bail", "-cmd", ".load "+library, stranger.path)
	if err == nil || !strings.Contains(output, "unsafe use") {
		t.Errorf("a CHECK constraint dropped a model: %v: %s", err, output)
	}
	if output, err := sqlite3(t, "DROP TABLE t", stranger.path); err != nil {
		t.Fatal(err, output)
	}
	stranger.want("SELECT name FROM ml_models", "taste")
}
