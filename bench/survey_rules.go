package main

func ruleCases() []surveyCase {
	membership := func(function, parameters, formula string) surveyCase {
		return overRows(function, "N rows", "points", function+"(x, "+parameters+")", plainSQL, formula)
	}
	forUsers := func(function, plain string) surveyCase {
		return surveyCase{
			subject: function, shape: "one user among N ratings", query: "SELECT count(*) FROM " + function + "(7)",
			baseline: plainSQL(`WITH mine AS (SELECT movie_id FROM ratings WHERE user_id = 7),
				raters AS (SELECT user_id, count(*) FROM ratings JOIN mine USING (movie_id)
					WHERE user_id <> 7 GROUP BY 1)
				SELECT count(*) FROM (` + plain + ")"),
		}
	}
	const sCurve = `CASE WHEN x <= 2 THEN 0 WHEN x <= 5 THEN (x - 2) * (x - 2) / 18
		WHEN x < 8 THEN 1 - (x - 8) * (x - 8) / 18 ELSE 1 END`
	return []surveyCase{
		membership("fuzzy_triangle", "2, 5, 8", "max(0, min((x - 2) / 3, (8 - x) / 3))"),
		membership("fuzzy_trapezoid", "1, 3, 6, 8", "max(0, min((x - 1) / 2, 1, (8 - x) / 2))"),
		membership("fuzzy_gaussian", "5, 2", "exp(-(x - 5) * (x - 5) / 8)"),
		membership("fuzzy_bell", "5, 2, 1.5", "1 / (1 + pow(abs((x - 5) / 2), 3))"),
		membership("fuzzy_sigmoid", "5, 2", "1 / (1 + exp(-2 * (x - 5)))"),
		membership("fuzzy_s", "2, 8", sCurve),
		membership("fuzzy_z", "2, 8", "1 - "+sCurve),
		overRows("fuzzy_infer", "N/10 rows", "points WHERE rowid <= $N / 10", "length(fuzzy_infer('m:tip', x, y))",
			bareScan, "length(json_object('tip', x + y))"),
		{
			subject: "fuzzy_define", shape: "three rules",
			query: surveyModels["tip"], baseline: storing("zeroblob(1000)"),
		},
		{
			subject: "fuzzy_rules", shape: "a tree of 100 measures",
			query: "SELECT count(*) FROM fuzzy_rules('m:widetree')", baseline: starting,
		},
		{
			subject: "fuzzy_rules", shape: "for one user and item, among N ratings",
			query:    "SELECT count(*) FROM fuzzy_rules('m:fuzzy', '[7, 1]')",
			baseline: inSQL("`ml_predict`", "SELECT ml_predict('m:fuzzy', 7, 1)"),
		},
		forUsers("user_genre_ratings", `
			SELECT gender, age, occupation, genre, count(*), avg(rating)
			FROM users JOIN ratings USING (user_id) JOIN movie_genres USING (movie_id)
			WHERE user_id = 7 GROUP BY genre`),
		forUsers("co_raters", "SELECT * FROM raters"),
		forUsers("co_rated_movies",
			"SELECT movie_id, count(*), movie_id IN mine FROM ratings JOIN raters USING (user_id) GROUP BY 1"),
		forUsers("fuzzy_ratings", "SELECT * FROM ratings JOIN raters USING (user_id)"),
		overRows("interest_weight", "N/100 users and every genre",
			"(SELECT DISTINCT genre FROM movie_genres) CROSS JOIN users",
			"interest_weight('m:fuzzy', user_id, genre)", bareScan, "user_id + length(genre)"),
	}
}
