package sqlext_test

import (
	"fmt"
	"testing"
)

// everyRanking works out each user's ranking from ml_score and plain SQL.
const everyRanking = `
CREATE TABLE expected AS
SELECT user_id, movie_id, row_number() OVER (PARTITION BY user_id ORDER BY ml_score('taste', user_id, movie_id) DESC, movie_id) AS rank
FROM users, movies WHERE (user_id, movie_id) NOT IN (SELECT user_id, movie_id FROM ratings)`

func TestRecommendationsAreExactInEveryPlan(t *testing.T) {
	db := cinema(t)
	db.exec(everyRanking)
	db.same(
		"SELECT rank, item FROM ml_recommend('taste', 7)",
		"SELECT rank, movie_id FROM expected WHERE user_id = 7 ORDER BY rank",
	)

	const filtered = "SELECT r.rank, m.title FROM %s WHERE m.year BETWEEN 1990 AND 1999 %s ORDER BY r.rank LIMIT 10"
	for _, from := range []string{
		"ml_recommend('taste', 7) AS r JOIN movies AS m ON m.movie_id = r.item",
		"ml_recommend('taste', 7) AS r CROSS JOIN movies AS m ON m.movie_id = r.item",
		"movies AS m CROSS JOIN ml_recommend('taste', 7) AS r ON m.movie_id = r.item",
		"movies AS m CROSS JOIN ml_recommend('taste', 7) AS r ON m.movie_id = +r.item",
		"movies AS m JOIN (SELECT * FROM ml_recommend('taste', '7')) AS r ON m.movie_id = r.item",
	} {
		db.same(fmt.Sprintf(filtered, from, ""),
			fmt.Sprintf(filtered, "expected AS r JOIN movies AS m USING (movie_id)", "AND user_id = 7"))
	}
	for sql, reference := range map[string]string{
		"SELECT u.user_id, rank, item FROM users AS u, ml_recommend('taste', u.user_id, 3) ORDER BY rank, 1":             "SELECT user_id, rank, movie_id FROM expected WHERE rank <= 3 ORDER BY rank, 1",
		"SELECT rank FROM users AS u, ml_recommend('taste', u.user_id, 3) ORDER BY rank":                                 "SELECT rank FROM expected WHERE rank <= 3 ORDER BY rank",
		"SELECT rank FROM ml_recommend('taste', u.user_id, 3), users AS u ORDER BY rank DESC":                            "SELECT rank FROM expected WHERE rank <= 3 ORDER BY rank DESC",
		"SELECT (SELECT item FROM ml_recommend('taste', user_id) LIMIT 1 OFFSET 20) FROM users":                          "SELECT movie_id FROM expected WHERE rank = 21 ORDER BY user_id",
		"SELECT (SELECT rank FROM ml_recommend('taste', 7) WHERE item = movie_id) FROM movies":                           "SELECT rank FROM movies AS m LEFT JOIN expected AS e ON e.movie_id = m.movie_id AND user_id = 7 ORDER BY m.movie_id",
		"SELECT rank FROM movies LEFT JOIN ml_recommend('taste', 7, 5) ON item = movie_id":                               "SELECT rank FROM movies AS m LEFT JOIN expected AS e ON e.movie_id = m.movie_id AND user_id = 7 AND rank <= 5 ORDER BY m.movie_id",
		"SELECT rank FROM users, ml_recommend('taste', user_id) WHERE item = 9 ORDER BY user_id":                         "SELECT rank FROM expected WHERE movie_id = 9 ORDER BY user_id",
		"SELECT rank FROM ml_recommend('taste', 7) WHERE item IN (2, 4, 6, 8, 999) ORDER BY rank":                        "SELECT rank FROM expected WHERE user_id = 7 AND movie_id IN (2, 4, 6, 8) ORDER BY rank",
		"SELECT rank FROM ml_recommend('taste', 7) WHERE item = 2 OR item = 4 OR rank = 1 ORDER BY rank":                 "SELECT rank FROM expected WHERE user_id = 7 AND (movie_id IN (2, 4) OR rank = 1) ORDER BY rank",
		"SELECT a.item FROM ml_recommend('taste', 7, 30) AS a JOIN ml_recommend('taste', 9, 30) USING (item) ORDER BY 1": "SELECT movie_id FROM expected WHERE user_id IN (7, 9) AND rank <= 30 GROUP BY 1 HAVING count(*) = 2",
	} {
		db.same(sql, reference)
	}
	db.want(`SELECT count(*) FROM users, ml_recommend('taste', user_id, 10)
		WHERE abs(score - ml_score('taste', user_id, item)) > 1e-5 OR abs(prediction - ml_predict('taste', user_id, item)) > 1e-5`, "0")
}

func TestRecommendOptions(t *testing.T) {
	db := cinema(t)
	db.want("SELECT DISTINCT basis FROM ml_recommend('taste', 7)", "history")
	db.want("SELECT basis, count(*) FROM ml_recommend('taste', 'stranger')", "popular|120")
	db.want("SELECT count(*) FROM ml_recommend('taste', 7, 0)", "0")
	db.want(`SELECT count(*) FROM ml_recommend('taste', 7, NULL, '{"among":[]}')`, "0")
	db.want(`SELECT count(*) FROM ml_recommend('taste', 7, NULL, '{"include_seen":true}')`, "120")
	db.want(
		`SELECT rank, item % 2 FROM ml_recommend('taste', NULL, 2, '{"history":[1,3,5,7],"among":[1,2,4,9,11]}')`,
		"1|1",
		"2|1",
	)
	db.exec("CREATE VIEW visit AS SELECT json_group_object(movie_id, rating) AS history FROM ratings WHERE user_id = 8")
	db.want(`SELECT basis, sum(item % 2), sum(item IN (SELECT movie_id FROM ratings WHERE user_id = 8))
		FROM visit, ml_recommend('taste', NULL, 5, json_object('history', history || ''))`, "history|0|0")

	db.exec("SELECT fm_train('clicks', 'ratings', NULL, " + quickly + ")")
	db.want(`SELECT item, basis FROM ml_recommend('clicks', NULL, NULL, '{"history":{"1":0},"among":[1,2]}')`, "2|popular")

	db.exec(`SELECT fm_train('clubs', 'ratings', 'rating', '{"users":"users"}')`)
	db.want(`SELECT basis, sum(item % 2) FROM ml_recommend('clubs', NULL, 5, '{"profile":{"club":"odd"}}')`, "profile|5")
	db.want(`SELECT DISTINCT basis FROM ml_recommend('clubs', NULL, 5, '{"profile":{"club":"chess"}}')`, "popular")

	db.fails(`SELECT * FROM ml_recommend('taste', 7, 5, '{"amongst":[1]}')`, `did you mean "among"?`)
	db.fails(`SELECT * FROM ml_recommend('taste', 7, '{"among":[1]}')`, "pass NULL before them")
	db.fails(`SELECT * FROM ml_recommend('taste', 7, -1)`, "k must be a whole number")
	db.fails(`SELECT * FROM ml_recommend('taste', 7, 5, '{"profile":{}}')`, `trained with the option "users"`)
	db.fails(`SELECT * FROM ml_recommend('clubs', 7, 5, '{"profile":{"clob":1}}')`, `did you mean "club"?`)
	db.fails(`SELECT * FROM ml_recommend('taste')`, "ml_recommend(name, user [, k [, options]])")
}

func TestKeysKeepTheirIdentityAndType(t *testing.T) {
	db := cinema(t)
	db.want(
		"SELECT ml_predict('taste', 7, 3) = ml_predict('taste', 7.0, '3'), ml_predict('taste', 7, 3) = ml_predict('taste', '07', 3)",
		"1|0",
	)
	for key, want := range map[string]string{
		"movie_id + 9007199254740992": "integer", "'0' || movie_id": "text", "'' || movie_id": "text", "movie_id * 1.0": "real",
		"'it''s ' || movie_id": "text", "CAST('m' || movie_id AS BLOB)": "blob",
	} {
		db.exec(
			"DROP VIEW IF EXISTS keyed; CREATE VIEW keyed AS SELECT 'u' || user_id AS who, " + key + " AS what FROM ratings",
		)
		db.exec("SELECT fm_train('keyed', 'keyed', NULL, " + quickly + ")")
		db.want(
			"SELECT typeof(item), count(*) FROM ml_recommend('keyed', NULL) WHERE item IN (SELECT what FROM keyed) GROUP BY 1",
			want+"|120",
		)
	}
}

func TestUpdate(t *testing.T) {
	db := cinema(t)
	best := db.one("SELECT item FROM ml_recommend('taste', 7, 1)")
	db.want(`SELECT ml_update('taste', 'SELECT 7 AS user_id, `+best+` AS movie_id, 5 AS rating
		UNION ALL VALUES (''new'', 2, 5), (''new'', 4, 5), (''new'', 6, 5), (8, 500, 5)') -> 'update'`,
		`{"rows":5,"skipped":0,"new_users":1,"new_items":1}`)
	db.want("SELECT count(*) FROM ml_recommend('taste', 7) WHERE item = "+best, "0")
	db.want("SELECT basis, sum(item % 2) FROM ml_recommend('taste', 'new', 5)", "history|0")
	db.want("SELECT count(*) FROM ml_recommend('taste', 7) WHERE item = 500", "1")
	before := db.state()
	db.exec("SELECT ml_update('taste', 'SELECT * FROM ratings WHERE 0')")
	db.fails("SELECT ml_update('taste', 'SELECT user_id, movie_id FROM ratings')", `no column "rating"`)
	db.fails("SELECT ml_update('taste', 'SELECT 1 AS user_id, 1 AS movie_id, ''five'' AS rating')", `"five" is not a number`)
	if db.state() != before {
		t.Error("an empty or failed update changed the store")
	}
}

func TestSimilarAndExplain(t *testing.T) {
	db := cinema(t)
	db.want("SELECT count(*), sum(value % 2), sum(value = 2) FROM ml_similar('taste', 'movie_id', 2, 5)", "5|0|0")
	db.want("SELECT count(*) FROM ml_similar('taste', 'movie_id', 'unknown')", "0")
	db.same("SELECT rank, value FROM users CROSS JOIN ml_similar('taste', 'user_id', 7) ON value = user_id ORDER BY rank",
		"SELECT rank, value FROM ml_similar('taste', 'user_id', 7)")
	db.fails("SELECT * FROM ml_similar('taste', 'movie', 2)", `did you mean "movie_id"?`)

	db.same(
		"SELECT * FROM ml_explain('taste', '[7, 3]')",
		`SELECT * FROM ml_explain('taste', '{"movie_id":3,"USER_ID":"7"}')`,
	)
	db.want(
		"SELECT count(*) > 0, min(instr(reason, 'Film ' || item) > 0) FROM ml_explain('taste', '[7, 3]') WHERE item IS NOT NULL",
		"1|1",
	)
	db.fails("SELECT * FROM ml_explain('taste', '[7]')", "it takes 2: user_id, movie_id")
}

func TestItemsGoByTheBestTitleThatATableHas(t *testing.T) {
	db := cinema(t)
	const named = "SELECT DISTINCT reason LIKE '%%' || %s || '%%' FROM ml_explain('taste', '[7,3]') WHERE kind = 'history' AND item NOT NULL"
	db.exec("CREATE TABLE lines AS SELECT user_id, movie_id, 'Ann' AS name, 'Film ' || movie_id AS description FROM ratings")
	db.want(fmt.Sprintf(named, "(SELECT title FROM movies WHERE movie_id = item)"), "1")
	db.exec("DROP TABLE movies")
	db.want(fmt.Sprintf(named, "printf('Film %d (%d)', item, item)"), "1")
}
