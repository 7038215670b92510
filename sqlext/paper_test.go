package sqlext_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// smallMovieLens has gaps, repeats, half stars, a NULL rating and a movie without genres.
const smallMovieLens = `
CREATE TABLE n AS WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 90) SELECT i FROM c;
CREATE TABLE users AS
  SELECT i AS user_id, 15 + i % 50 AS age, iif(i % 2, 'F', 'M') AS gender, 'job ' || (i % 3) AS occupation FROM n;
CREATE TABLE movies AS SELECT i AS movie_id, 'Movie ' || i AS title FROM n LIMIT 30;
CREATE TABLE movie_genres AS SELECT movie_id, iif(movie_id % 2, 'Comedy', 'War') AS genre FROM movies WHERE movie_id > 1
  UNION ALL SELECT movie_id, 'Drama' FROM movies WHERE movie_id % 3 = 0;
CREATE TABLE ratings AS SELECT user_id, movie_id,
    iif((user_id + movie_id) % 2, 0.5, 3.5) + round(ml_random(2, user_id, movie_id) * 3) / 2 AS rating
  FROM users, movies WHERE ml_random(1, user_id, movie_id) < 0.45;
INSERT INTO ratings SELECT user_id, movie_id, nullif(movie_id % 5, 0) FROM ratings WHERE user_id < 4;`

const trainLikes = `SELECT fuzzy_train('likes', 'ratings', 'rating', '{"users":"users", "items":"movie_genres"}');`

// documentedQueries returns the SQL blocks under each heading of the paper's queries in the manual.
func documentedQueries(t *testing.T) map[string][]string {
	t.Helper()
	page, err := os.ReadFile("../docs/fuzzy-recommender.md")
	if err != nil {
		t.Fatal(err)
	}
	_, part, _ := strings.Cut(string(page), "## The paper's queries")
	queries := map[string][]string{}
	for _, section := range strings.Split(part, "### ")[1:] {
		name, _, _ := strings.Cut(section, "\n")
		for _, block := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(section, -1) {
			queries[name] = append(queries[name], block[1])
		}
	}
	if len(queries) != 5 {
		t.Fatalf("the manual has %d of the five queries", len(queries))
	}
	return queries
}

func (db *database) sameInAnyOrder(sql, reference string) {
	db.t.Helper()
	got, want := slices.Sorted(slices.Values(db.rows(sql))), slices.Sorted(slices.Values(db.rows(reference)))
	if len(want) == 0 || !slices.Equal(got, want) {
		db.t.Errorf("%s\ngave %d rows, %.300s\nwant %d, %.300s", sql, len(got), strings.Join(got, " "), len(want),
			strings.Join(want, " "))
	}
}

func TestPapersQueriesEqualThePlainSQL(t *testing.T) {
	db := open(t)
	db.exec(smallMovieLens + trainLikes)
	for _, blocks := range documentedQueries(t) {
		last := len(blocks) - 1
		db.exec(strings.Join(blocks[:last-1], ""))
		db.sameInAnyOrder(blocks[last-1], blocks[last])
	}
	db.same("SELECT count(*) FROM co_raters(1)", "SELECT count(*) FROM co_raters(1, 0)")
	db.want("SELECT * FROM co_raters(999) UNION ALL SELECT genre, 1 FROM user_genre_ratings(NULL) " +
		"UNION ALL SELECT movie_id, 1 FROM co_rated_movies(1, 99) UNION ALL SELECT 1, 1 FROM fuzzy_ratings('nobody')")
	db.same("SELECT count(*) FROM users, fuzzy_ratings(user_id, 6) WHERE user_id < 3",
		"SELECT (SELECT count(*) FROM fuzzy_ratings(1, 6)) + (SELECT count(*) FROM fuzzy_ratings(2, 6))")
	db.same("SELECT count(*), sum(g.ratings) FROM users, user_genre_ratings(user_id) AS g",
		"SELECT count(DISTINCT user_id || genre), count(rating) FROM ratings JOIN movie_genres USING (movie_id)")
	db.fails("SELECT * FROM co_raters(1, -1)", "min_shared")
	open(t).fails("SELECT * FROM co_raters(1)", "no such table: ratings", "fmsql load movielens")
}

func TestPapersQueriesReadViewsWithOtherKeys(t *testing.T) {
	for _, key := range []string{"'it''s ' || user_id", "CAST('u' || user_id AS BLOB)", "user_id + 0.5"} {
		db := open(t)
		db.exec(smallMovieLens + `CREATE TEMP VIEW ratings AS SELECT iif(user_id = 1, 1, ` + key + `) AS user_id,
			'm' || movie_id AS movie_id, rating * 2 AS rating FROM main.ratings`)
		for _, name := range []string{"co_raters", "co_rated_movies", "fuzzy_ratings"} {
			blocks := documentedQueries(t)[name]
			db.sameInAnyOrder(blocks[0], blocks[1])
		}
	}
}

func TestFuzzyRatingsLeavesOutAMissingMovie(t *testing.T) {
	db := open(t)
	db.exec("CREATE TABLE ratings (user_id, movie_id, rating);" +
		"INSERT INTO ratings VALUES (1, 1, 3), (2, 1, 3), (2, NULL, 4), (2, 2, '3'), (2, 3, '')")
	db.want("SELECT movie_id, ifnull(neutral, 'none') FROM fuzzy_ratings(1)", "1|1", "2|1", "3|none")
}

func TestFuzzyRecommender(t *testing.T) {
	db := open(t)
	db.exec(smallMovieLens + trainLikes)
	db.want("SELECT interest_weight('likes', 1, 'comedy') > 0.5, weight < 0.2 FROM interest_weight('likes', 1, 'War')",
		"1|1")
	db.want("SELECT interest_weight('likes', 'new', 'War') BETWEEN 0.2 AND 0.6", "1")
	db.want("SELECT item % 2, prediction > 3, basis FROM ml_recommend('likes', 11, 1)", "1|1|history")
	db.want(`SELECT item % 2, basis FROM ml_recommend('likes', NULL, 1, '{"profile":{"gender":"M"}}')`, "0|profile")
	db.same("SELECT score, prediction FROM ml_recommend('likes', 11, 5)",
		"SELECT ml_score('likes', 11, item), ml_predict('likes', 11, item) FROM ml_recommend('likes', 11, 5)")
	db.want("SELECT min(rule GLOB 'IF Movie * IS liked * THEN Movie 7 IS rated *') "+
		"FROM fuzzy_rules('likes', '[11, 7]')", "1")
	db.want("SELECT DISTINCT kind FROM ml_explain('likes', '[11, 7]')", "rule", "interest")
	db.want("SELECT min(rule GLOB '* IS liked') "+
		"FROM fuzzy_rules('likes') WHERE rule GLOB 'IF genre IS War AND gender IS M *'", "1")
	db.fails("SELECT interest_weight('likes', 1, 'Comdy')", `did you mean "Comedy"`)
	db.fails("SELECT fuzzy_infer('likes', 1, 1)", "ml_predict")
	db.fails("SELECT fuzzy_train('m', 'SELECT user_id, movie_id FROM ratings', NULL)", "ratings", "fm_train")
	db.fails(`SELECT fuzzy_train('m', 'SELECT *, 1.5 AS hour FROM ratings', 'rating', '{"context":["hour"]}')`,
		"context", "fm_train")
}

func TestGenreRatingsAreInOrderAndLeaveOutMissingGenres(t *testing.T) {
	db := open(t)
	db.exec(`CREATE TABLE users AS SELECT 1 AS user_id, 'F' AS gender, 30 AS age, 'nurse' AS occupation;
CREATE TABLE ratings(user_id, movie_id, rating); INSERT INTO ratings VALUES (1, 1, 4), (1, 2, 1), (1, 3, NULL);
CREATE TABLE movie_genres(movie_id, genre);
INSERT INTO movie_genres VALUES (1, 'War'), (1, ''), (2, NULL), (2, 'War'), (2, 'Comedy'), (3, 'Drama');`)
	db.same("SELECT genre, ratings, mean_rating FROM user_genre_ratings(1)",
		"VALUES ('Comedy', 1, 1.0), ('Drama', 0, NULL), ('War', 2, 2.5)")
}
