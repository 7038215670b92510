package sqlext_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

var makeFixture = flag.Bool("fixture", false, "store a model of each kind, as the fixture of this format version")

// fixtureSQL makes a small model of each kind, and rows to score.
const fixtureSQL = cinemaSQL + `
DELETE FROM ratings WHERE user_id > 16 OR movie_id > 24; DELETE FROM users WHERE user_id > 17; DELETE FROM movies WHERE movie_id > 25;
CREATE TABLE cases AS
SELECT user_id, movie_id, club, year - 1950 AS age, json_array(year % 3, 'x' || (movie_id % 2)) AS kinds,
	json_object('a', movie_id % 4, club, 2) AS counts, rating, iif(rating > 3, 'yes', 'no') AS liked, 'c' || (rating / 2) AS grade
FROM ratings JOIN users USING (user_id) JOIN movies USING (movie_id);
CREATE VIEW wide AS SELECT club, age, kinds, counts, rating, liked, grade FROM cases;
SELECT fm_train('fm ratings', 'ratings', 'rating', '{"factors":4,"users":"users","items":"SELECT movie_id, year FROM movies"}');
SELECT fm_train('fm context', 'cases', NULL, '{"factors":4,"user":"user_id","item":"movie_id","context":["kinds"]}');
CREATE VIEW log AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 4199)
SELECT i % 20 AS user_id, (i / 20 * 7 + i % 20 * 3 + (ml_random(1, i) < 0.2)) % 150 AS movie_id, 1.7e9 + 3600 * i AS ts,
	CASE i % 17 WHEN 0 THEN 'return' WHEN 1 THEN 'view' ELSE 'buy' END AS event FROM n;
SELECT fm_train('fm timed', 'SELECT user_id, movie_id, ts FROM log', NULL,
	'{"factors":4,"items":"SELECT movie_id + 130, year FROM movies"}');
SELECT fm_train('fm kinds', 'SELECT * FROM log LIMIT 200', NULL, '{"factors":4}');
SELECT fm_train('fm classes', 'wide', 'grade', '{"factors":2,"ignore":["rating","liked"]}');
SELECT fm_train('fm cubic', 'wide', 'rating', '{"factors":2,"degree":3,"ignore":["grade"]}');
SELECT fuzzy_train('fuzzy tree', 'wide', 'liked', '{"ignore":["rating"]}');
SELECT fuzzy_train('fuzzy ratings', 'ratings', 'rating', '{"users":"users","items":"SELECT movie_id, json_array(year % 3) AS genres FROM movies"}');
SELECT fuzzy_define('fuzzy written', 'FUNCTION_BLOCK f VAR_INPUT age : REAL; END_VAR VAR_OUTPUT rating : REAL; END_VAR
	FUZZIFY age TERM new := (0, 1) (20, 0); TERM old := gauss 25 6; END_FUZZIFY
	DEFUZZIFY rating TERM low := (1, 1) (4, 0); TERM high := (2, 0) (5, 1); METHOD : COG; DEFAULT := 3; END_DEFUZZIFY
	RULEBLOCK r AND : MIN; RULE 1 : IF age IS new THEN rating IS high; RULE 2 : IF age IS old AND age IS NOT new THEN rating IS low;
	END_RULEBLOCK END_FUNCTION_BLOCK');
SELECT lssvm_train('lssvm classes', 'wide', 'liked', '{"ignore":["rating"],"tfidf":["counts"]}');
SELECT lssvm_train('lssvm landmarks', 'wide', 'rating', '{"landmarks":16}');
INSERT INTO cases(user_id, movie_id, club, age) VALUES (NULL, NULL, NULL, NULL), (17, 25, 'chess', 90), (99, 1, 'odd', 3);`

const fixtureScores = `
SELECT name, id, prediction, score FROM ml_models, ml_predict_rows(name, 'cases') UNION ALL
SELECT name, -rank, prediction, score FROM ml_models, ml_recommend(name, 3, 5) WHERE task IN ('ranking', 'recommendation');`

// fixtureAnswers asks what leans on more than the stored vectors, before and after an update.
const fixtureAnswers = `
CREATE TEMP TABLE asked(model, user, options);
INSERT INTO asked VALUES ('fm ratings', NULL, '{"history":{"2":5,"5":1}}'), ('fm ratings', 3, '{"history":[4]}'),
	('fm ratings', NULL, '{"profile":["odd"]}'), ('fm ratings', NULL, '{"profile":["even"],"history":[3]}'),
	('fm ratings', 17, '{}'), ('fm ratings', 1, '{}'), ('fm ratings', 77, '{}'), ('fm context', NULL, '{"history":[1,3]}'),
	('fm context', 2, '{"context":{"kinds":["x0",1]}}'), ('fm context', NULL, '{"context":{"kinds":["x1"]}}'), ('fm context', 77, '{}');
INSERT INTO asked SELECT * FROM (VALUES ('fm timed', NULL, '{}'), ('fm timed', 3, '{"include_seen":true}'), ('fm timed', 3, '{"history":[9,2]}'),
	('fm kinds', 1, '{"history":[{"movie_id":7,"event":"view"}]}')) WHERE column1 IN (SELECT name FROM ml_models);
CREATE TEMP VIEW answering AS
SELECT 'list ' || asked.rowid || ', item ' || item AS question, score AS first, prediction AS second FROM asked, ml_recommend(model, user, 99, options)
UNION ALL SELECT 'like ' || value, score, 0 FROM ml_similar('fm ratings', 'movie_id', 2, 99)
UNION ALL SELECT 'why ' || kind || ifnull(item, ''), total(weight), 0 FROM ml_explain('fm ratings', '[1,7]') GROUP BY 1
UNION ALL SELECT 'why there ' || kind || ifnull(item, ''), total(weight), 0 FROM ml_explain('fm context', '[2,7,["x1"]]') GROUP BY 1;
CREATE TEMP TABLE answers AS SELECT * FROM answering;
SELECT ml_update(column1, 'SELECT column1 AS user_id, column2 AS movie_id, column3 AS rating
	FROM (VALUES (1, 2, 3), (77, 2, 5), (77, 4, 4), (77, 88, 4), (1, 88, 1))') FROM (SELECT DISTINCT model AS column1 FROM asked);
INSERT INTO answers SELECT 'updated: ' || question, first, second FROM answering;`

func fixtures(t testing.TB) (databases []*database) {
	paths, _ := filepath.Glob("testdata/format*.sqlite")
	if len(paths) != codec.Version {
		t.Fatalf("found the fixtures %v for format %d; run go test -run TestStoredModels -fixture", paths, codec.Version)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		copied := filepath.Join(t.TempDir(), "fixture.db")
		if err != nil || os.WriteFile(copied, content, 0o600) != nil {
			t.Fatal(err)
		}
		databases = append(databases, openAt(t, copied))
	}
	return databases
}

func TestStoredModelsScoreAsTheyDid(t *testing.T) {
	if *makeFixture {
		db := open(t)
		db.exec(fixtureSQL + "CREATE TABLE scored AS " + fixtureScores)
		path := fmt.Sprintf("testdata/format%d.sqlite", codec.Version)
		_ = os.Remove(path)
		db.exec("VACUUM INTO " + sqltext.Literal(path))
		db.exec(fixtureAnswers + "ATTACH " + sqltext.Literal(path) + " AS f; CREATE TABLE f.answered AS SELECT * FROM answers")
	}
	for _, db := range fixtures(t) {
		db.exec("CREATE TEMP TABLE now AS " + fixtureScores)
		db.want("SELECT DISTINCT family FROM ml_models ORDER BY 1", "fm", "fuzzy", "lssvm")
		db.same(`SELECT count(*) FROM scored AS s JOIN now AS n USING (name, id) WHERE abs(s.score - n.score) < 1e-4
			AND iif(typeof(s.prediction) = 'real', abs(s.prediction - n.prediction) < 1e-4, s.prediction = n.prediction)`,
			"SELECT count(*) FROM scored")
		db.exec(fixtureAnswers)
		db.want(`SELECT question, a.first, b.first, a.second, b.second FROM answered AS a FULL JOIN answers AS b USING (question)
			WHERE NOT ifnull(abs(a.first - b.first) + abs(a.second - b.second) < 2e-3, 0)`)
		db.want("SELECT count(*) > 400 FROM answered", "1")
	}
}

func storedForms(db *database) (forms [][]byte) {
	for _, form := range db.rows("SELECT ml_export(name, 'fmsql') FROM ml_models") {
		forms = append(forms, []byte(form[:len(form)-24])) // without the trailer
	}
	return forms
}

// useCrafted gives a stored form a true checksum and, if it then opens, runs every function. Errors are fine; panics are not.
func (db *database) useCrafted(form []byte) (opened bool) {
	if form = slices.Clone(form); len(form) >= 24 {
		binary.LittleEndian.PutUint64(form[16:], uint64(len(form)))
		binary.LittleEndian.PutUint32(form[12:], crc32.Checksum(form[16:], crc32.MakeTable(crc32.Castagnoli)))
	}
	for i, sql := range []string{
		"SELECT ml_import('crafted', ?)",
		"SELECT * FROM ml_evaluate('crafted', 'SELECT * FROM cases WHERE rowid % 16 = 0')",
		"SELECT * FROM ml_predict_rows('crafted', 'SELECT * FROM cases ORDER BY rowid DESC LIMIT 8')",
		"SELECT * FROM ml_recommend('crafted', 3)",
		`SELECT * FROM ml_recommend('crafted', NULL, 3, '{"history":[1,2]}')`,
		`SELECT * FROM ml_recommend('crafted', NULL, 3, '{"profile":["odd"]}')`,
		"SELECT s.* FROM ml_models, json_each(inputs), ml_similar(name, json_each.value, 1) AS s WHERE name = 'crafted' LIMIT 40",
		"SELECT e.* FROM ml_models, ml_explain(name, (SELECT json_group_array(1) FROM json_each(inputs))) AS e WHERE name = 'crafted'",
		"SELECT * FROM fuzzy_rules('crafted')",
		"SELECT ml_export('crafted', 'json')", "SELECT ml_export('crafted', 'sql')", "SELECT ml_export('crafted', 'libfm')",
		"SELECT ml_export('crafted', 'fcl')", "SELECT ml_export('crafted', 'dot')",
		"SELECT ml_update('crafted', 'SELECT 99 AS user_id, 99 AS movie_id, 3 AS rating UNION SELECT 1, 1, 5')",
	} {
		err := db.Exec(sql, value.Bytes(string(form)))
		if err != nil && strings.Contains(err.Error(), "internal error") {
			db.t.Errorf("%s: %v", sql, err)
		}
		if err != nil && i == 0 {
			return false
		}
	}
	return true
}

var craftings = flag.Int("craftings", 60, "how many altered forms of each model to try")

func TestCraftedModelsNeverPanic(t *testing.T) {
	all, random := fixtures(t), rand.New(rand.NewPCG(1, 2))
	db, timed := all[0], all[len(all)-1].one("SELECT ml_export('fm timed', 'fmsql')")
	db.exec("BEGIN")
	defer db.exec("ROLLBACK")
	outcomes := map[bool]int{}
	for _, form := range append(storedForms(db), []byte(timed)) {
		// Sizes, indices and flags are the small words.
		var small []int
		for at := 24; at < len(form); at += 4 {
			if binary.LittleEndian.Uint32(form[at:]) < 1000 {
				small = append(small, at)
			}
		}
		for range *craftings {
			crafted, at := slices.Clone(form), small[random.IntN(len(small))]
			old := binary.LittleEndian.Uint32(form[at:])
			words := []uint32{0, 1, old + 1, old - 1, 1 << 20, 1<<32 - 1, 0x7ff80000}
			word := words[random.IntN(len(words))]
			binary.LittleEndian.PutUint32(crafted[at:], word)
			if outcomes[db.useCrafted(crafted)]++; t.Failed() {
				t.Fatalf("with %#x for %#x at byte %d of %d", word, old, at, len(form))
			}
		}
	}
	if outcomes[true] == 0 || outcomes[false] == 0 {
		t.Errorf("opened and refused: %v", outcomes)
	}
}

func FuzzStoredForm(f *testing.F) {
	db := fixtures(f)[0]
	for _, form := range storedForms(db) {
		f.Add(form)
	}
	f.Fuzz(func(t *testing.T, form []byte) { (&database{Conn: db.Conn, t: t}).useCrafted(form) })
}
