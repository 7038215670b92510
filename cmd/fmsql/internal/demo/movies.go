package demo

import (
	"path/filepath"

	"github.com/fmsql/fmsql/internal/sample"
	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/loaders/movielens"
)

func (t *tour) loadMovies() {
	kind := "Made-up data"
	t.do(func() (err error) {
		path := filepath.Join(t.scratch, "movies")
		if t.Source == "" {
			err = sample.MovieLens{Users: 600, Movies: 500, Ratings: 30_000, Seed: 1}.Write(path)
		} else {
			kind = "MovieLens, by GroupLens"
			path, err = movielens.Downloader{Options: t.loadOptions()}.Locate(t.ctx, t.Source)
		}
		if err != nil {
			return err
		}
		_, err = movielens.Load(t.ctx, t.conn, path, t.loadOptions())
		return err
	})
	t.say("A tour of fmsql. Everything below is SQL, run inside SQLite as you watch.")
	t.heading("1. Recommend movies")
	t.say("\n%s: %s ratings of %s movies by %s people, in ordinary tables.", kind,
		t.count("ratings"), t.count("movies"), t.count("users"))
}

func (t *tour) count(table string) string {
	return t.ask("SELECT format('%%,d', count(*)) FROM %s", table)
}

// viewer picks somebody whose taste shows at a glance: of those with a fair number of favourites, the one who has
// the greatest share of them in a genre that is not everybody's.
func (t *tour) viewer() (user, genre string) {
	const choice = `
WITH liked AS (SELECT user_id, movie_id FROM ratings WHERE rating >= 4 AND rowid <= 200000),
  totals AS (SELECT user_id, count(*) AS n FROM liked GROUP BY 1)
SELECT %s FROM liked JOIN totals USING (user_id) LEFT JOIN movie_genres USING (movie_id)
GROUP BY user_id, genre ORDER BY genre NOT IN ('Drama', 'Comedy') DESC, count(*) / (n + 30.0) DESC`
	return t.ask(choice, "user_id"), t.ask(choice, "genre")
}

func (t *tour) recommendations() {
	user, _ := t.viewer()
	t.show("One statement trains a model, with nothing to tune, and stores it in the database.",
		`SELECT fm_train('taste', 'SELECT user_id, movie_id, rating FROM ratings', 'rating')`)
	t.show("Here are some favorites of user "+user+":",
		`SELECT title, genres, rating
FROM ratings JOIN movies USING (movie_id) JOIN movie_features USING (movie_id)
WHERE user_id = %s ORDER BY rating DESC, rated_at DESC LIMIT 5`, user)
	t.show("What should they watch next? Recommendations are rows, so you can join and filter them.",
		`SELECT r.rank, m.title, f.genres, round(r.prediction, 1) AS stars
FROM ml_recommend('taste', %s) AS r
JOIN movies AS m ON m.movie_id = r.item JOIN movie_features AS f USING (movie_id)
WHERE m.year >= 1990 ORDER BY r.rank LIMIT 5`, user)
	best := t.ask(`SELECT item FROM ml_recommend('taste', %s) JOIN movies ON movie_id = item
WHERE year >= 1990 ORDER BY rank`, user)
	if best == "" {
		return
	}
	t.show("Why the first of them?",
		`SELECT kind, reason, round(weight, 2) AS weight
FROM ml_explain('taste', json_array(%s, %s)) ORDER BY weight DESC LIMIT 4`, user, best)
}

func (t *tour) fuzzyRules() {
	_, genre := t.viewer()
	t.heading("2. Learn rules that people can read")
	t.show("Who likes "+genre+"? A fuzzy tree answers in words, with soft borders between young and old.",
		`SELECT fuzzy_train('fans', %s, 'likes')`, sqltext.Literal(`SELECT age, gender, rating >= 4 AS likes
  FROM ratings JOIN users USING (user_id) JOIN movie_genres USING (movie_id) WHERE genre = `+sqltext.Literal(genre)))
	t.show("Its rules:", `SELECT rule, round(confidence, 2) AS confidence FROM fuzzy_rules('fans') ORDER BY support DESC LIMIT 5`)
}
