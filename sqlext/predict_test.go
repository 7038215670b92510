package sqlext_test

import (
	"math"
	"testing"
)

func TestPredictTakesInputsByPositionOrName(t *testing.T) {
	db := cinema(t)
	db.same("SELECT ml_predict('taste', json_object('movie_id', movie_id, 'user_id', 7)) FROM movies",
		"SELECT ml_predict('taste', 7, movie_id) FROM movies")
	db.same(`SELECT ml_score('taste', '{"movie_id":3}')`, "SELECT ml_score('taste', NULL, 3)")
	db.want(
		"SELECT ml_predict('taste', 'nobody', NULL) BETWEEN 1 AND 5, ml_predict('TASTE', 7, 3) > ml_predict('main.taste', 7, 4)",
		"1|1",
	)
	db.fails("SELECT ml_predict('taste', 7)", `model "taste": got 1 inputs, but it takes 2: user_id, movie_id`)
	db.fails(`SELECT ml_predict('taste', '{"movieid":3}')`, `did you mean "movie_id"?`)
	db.fails("SELECT ml_predict('tasty', 7, 3)", `no such model: "tasty"; did you mean "taste"?`)
	db.fails("SELECT ml_predict(NULL, 7, 3)", "a model's name is a text")
}

func TestModelNameMayVaryByRow(t *testing.T) {
	db := cinema(t)
	db.exec(
		"SELECT fm_train('flipped', 'SELECT user_id, movie_id, 6 - rating AS rating FROM ratings', 'rating', " + quickly + ")",
	)
	db.same("SELECT ml_predict(iif(movie_id % 3, 'taste', 'flipped'), 7, movie_id) FROM movies",
		"SELECT iif(movie_id % 3, ml_predict('taste', 7, movie_id), ml_predict('flipped', 7, movie_id)) FROM movies")
	db.want("SELECT ml_predict('taste', 7, 3) > ml_predict('flipped', 7, 3)", "1")
}

func TestAScorerIsHandedOnOnlyForTheSameModel(t *testing.T) {
	db := cinema(t)
	db.exec(`SELECT fuzzy_train('up', 'SELECT movie_id + 0.5 AS x, movie_id AS y FROM ratings', 'y'),
		fuzzy_train('down', 'SELECT movie_id + 0.5 AS x, -movie_id AS y FROM ratings', 'y');
		CREATE TABLE asked(name, answer);
		CREATE TRIGGER answer AFTER INSERT ON asked BEGIN
			UPDATE asked SET answer = ml_predict(new.name, 5) > 0 WHERE rowid = new.rowid;
		END;
		INSERT INTO asked(name) VALUES ('up'), ('up'), ('down'), ('down'), ('up')`)
	db.want("SELECT group_concat(answer, '') FROM asked", "11001")
}

func TestScoringWorksInViewsAndTriggers(t *testing.T) {
	db := cinema(t)
	db.exec(`PRAGMA trusted_schema = OFF;
		CREATE VIEW picks AS SELECT user_id, item, ml_predict('taste', user_id, item) AS stars FROM users, ml_recommend('taste', user_id, 1);
		CREATE TABLE visits(user_id, item);
		CREATE TRIGGER pick AFTER INSERT ON visits BEGIN
			UPDATE visits SET item = (SELECT item FROM ml_recommend('taste', new.user_id) WHERE ml_score('taste', new.user_id, item) IS NOT NULL)
			WHERE rowid = new.rowid;
		END;
		INSERT INTO visits(user_id) SELECT user_id FROM users`)
	db.same("SELECT * FROM visits", "SELECT user_id, item FROM picks")
}

func TestPredictRowsMatchesColumnsByName(t *testing.T) {
	db := cinema(t)
	db.same(
		"SELECT * FROM ml_predict_rows('taste', 'SELECT ''r'' || rowid AS tag, movie_id AS MOVIE_ID, user_id FROM ratings', 'tag')",
		"SELECT 'r' || rowid, ml_predict('taste', user_id, movie_id), ml_score('taste', user_id, movie_id) FROM ratings",
	)
	db.same("SELECT id FROM ml_predict_rows('taste', 'ratings')", "SELECT rowid FROM ratings")
	db.want("SELECT count(*) FROM ml_predict_rows('taste', 'SELECT * FROM ratings WHERE 0')", "0")
	db.want(`SELECT id FROM ml_predict_rows('taste',
		'WITH n(user_id) AS (SELECT 1 UNION ALL SELECT user_id + 1 FROM n) SELECT *, 1 AS movie_id FROM n') LIMIT 1 OFFSET 40`, "41")
	db.fails("SELECT * FROM ml_predict_rows('taste', 'movies')", `input "user_id": the source has no column`)
	db.fails("SELECT * FROM ml_predict_rows('taste', 'ratings', 'nope')", `the id column: the source has no column "nope"`)
}

func TestPredictRowsFailsAtTheFirstBadRow(t *testing.T) {
	db := cinema(t)
	db.exec("SELECT fm_train('line', 'SELECT movie_id + 0.5 AS x, rating FROM ratings', 'rating', " + quickly + ")")
	const rows = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT "
	db.fails("SELECT total(score) FROM ml_predict_rows('line', '"+rows+"iif(i < 30000, i, ''no'') AS x FROM n')",
		`row 30000: input "x": "no" is not a number`)
	db.fails("SELECT total(score) FROM ml_predict_rows('line', '"+rows+"iif(i < 30000, i, json(''no'')) AS x FROM n')",
		"read the source: malformed JSON")
}

func TestEvaluateAgreesWithPlainSQL(t *testing.T) {
	db := cinema(t)
	db.exec(`CREATE VIEW test AS SELECT * FROM ratings WHERE ml_random(5, user_id, movie_id) < 0.2;
		SELECT fm_train('split', 'SELECT * FROM ratings EXCEPT SELECT * FROM test', 'rating', ` + quickly + `)`)
	for metric, reference := range map[string]string{
		"mae":  "SELECT avg(abs(rating - ml_predict('split', user_id, movie_id))) FROM test",
		"rows": "SELECT count(*) FROM test",
		"precision@5": `SELECT avg((u.user_id, item) IN (SELECT user_id, movie_id FROM test WHERE rating >= 4))
			FROM (SELECT DISTINCT user_id FROM test WHERE rating >= 4) AS u, ml_recommend('split', u.user_id, 5)`,
	} {
		got := db.number(`SELECT value FROM ml_evaluate('split', 'test', '{"k":5}') WHERE metric = '` + metric + "'")
		if want := db.number(reference); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", metric, got, want)
		}
	}
	db.want(
		"SELECT metric, value FROM ml_evaluate('taste', 'test') WHERE metric IN ('ndcg@10', 'cold_users')",
		"ndcg@10|NULL",
		"cold_users|0",
	)
	db.same("SELECT value FROM ml_evaluate('taste', 'test') WHERE metric = 'seen_pairs'", "SELECT count(*) FROM test")
}

func TestRandomIsFixedAndUniform(t *testing.T) {
	db := open(t)
	db.want(
		"SELECT round(ml_random(1, 2), 12), ml_random(1, 2) = ml_random('1', 2.0), ml_random(1, 2) = ml_random(2, 1)",
		"0.439784939364|1|0",
	)
	db.want("SELECT round(ml_random(1, 'someone@example'), 12)", "0.941332304335")
	db.want(`WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		SELECT count(*), min(n) > 1850 AND max(n) < 2150
		FROM (SELECT count(*) AS n FROM n GROUP BY CAST(10 * ml_random(7, i / 100, 'k' || (i % 100)) AS INTEGER))`, "10|1")
}

func TestVerbsThatDoNotApplySaySo(t *testing.T) {
	db := cinema(t)
	db.exec("SELECT fm_train('years', 'SELECT movie_id * 1.5 AS x, year FROM movies', 'year', " + quickly + ")")
	db.fails("SELECT * FROM ml_recommend('years', 1)", "does not apply", "ml_predict")
	db.fails("SELECT ml_update('years', 'movies')", "does not apply")
	db.fails("SELECT ml_export('years', 'jsn')", `did you mean "json"?`)
	db.fails("SELECT ml_predict('years', 'tall')", `input "x": "tall" is not a number`)
	db.fails("SELECT ml_predict('years', 1e999)", "infinite")
}

func TestJSONInABlobIsThatJSON(t *testing.T) {
	db := open(t)
	db.exec(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
		SELECT i % 7 AS x, json_object(iif(i % 2, 'a "spam"', 'ham'), 0.5, 'size', i % 5) AS tags, i % 2 AS y FROM n`)
	db.exec(`SELECT fm_train('text', 't', 'y', '{"iterations":5}'),
		fm_train('blob', 'SELECT x, jsonb(tags) AS tags, y FROM t', 'y', jsonb_object('iterations', 5))`)
	for _, score := range []string{
		"ml_score('blob', x, tags)", "ml_score('text', x, jsonb(tags))", "ml_score('text', x, CAST(tags AS BLOB))",
		"ml_score('text', jsonb_object('x', x, 'tags', jsonb(tags)))",
		`ml_score('text', x, jsonb(printf('{%Q:.5, size:0x%x,}', iif(y, '\x61 "spam"', 'ham'), tags ->> 'size')))`,
	} {
		db.same("SELECT "+score+" FROM t", "SELECT ml_score('text', x, tags) FROM t")
	}
	db.same("SELECT * FROM ml_explain('text', jsonb_array(1, jsonb_array('ham')))",
		`SELECT * FROM ml_explain('text', '[1,["ham"]]')`)
	db.fails("SELECT ml_score('text', 1, x'0102')", `input "tags"`, "blob of 2 bytes")
}

func TestExplainedRowsAreThoseOfEachRowInOrder(t *testing.T) {
	db := cinema(t)
	db.exec(`CREATE TABLE cases AS SELECT user_id * 0.5 AS a, movie_id * 0.5 AS b, rating + 0.5 AS y FROM ratings LIMIT 300;
		SELECT lssvm_train('m', 'cases', 'y', '{"task":"regression","gamma":1,"sigma":1}')`)
	db.same("SELECT id, kind, reason, weight FROM ml_explain_rows('m', 'cases')",
		"SELECT c.rowid, kind, reason, weight FROM cases AS c CROSS JOIN ml_explain('m', json_array(a, b))")
}
