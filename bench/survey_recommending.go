package main

// newRatings pairs the customers of some purchases with the products of others.
const newRatings = `SELECT a.customer, b.product, b.stars
	FROM purchases AS a JOIN purchases AS b ON b.rowid = a.rowid + 1 WHERE a.rowid <= $N / 100`

var rankingInSQL = inSQL("ranking N numbers in SQL",
	"SELECT total(place) FROM (SELECT rank() OVER (ORDER BY x) AS place FROM points)")

// popularTo is what a shop would do without a model: it gives each customer the ten best sellers that they lack.
func popularTo(customers string) surveyBaseline {
	return inSQL("popularity in SQL", `
		WITH popular AS MATERIALIZED (SELECT product FROM purchases GROUP BY 1 ORDER BY count(*) DESC)
		SELECT total((SELECT count(*) FROM (
			SELECT 1 FROM popular
			WHERE NOT EXISTS (SELECT 1 FROM bought WHERE customer = c.customer AND product = popular.product) LIMIT 10)))
		FROM (`+customers+") AS c")
}

func recommendingCases() []surveyCase {
	popular := popularTo("SELECT customer FROM customers")
	forCustomers := func(shape, list string) surveyCase {
		return surveyCase{
			subject: "ml_recommend", shape: "N/1000 customers, N/100 products, " + shape, baseline: popular,
			query: "SELECT total((SELECT total(score) FROM (" + list + "))) FROM customers",
		}
	}
	mostPopular := func(item, table string) surveyBaseline {
		return inSQL("popularity in SQL",
			"SELECT count(*) FROM (SELECT "+item+" FROM "+table+" GROUP BY 1 ORDER BY count(*) DESC LIMIT 10)")
	}
	return []surveyCase{
		forCustomers("top 10", "SELECT score FROM ml_recommend('m:shop', customer, 10)"),
		forCustomers("from `history`",
			"SELECT score FROM ml_recommend('m:shop', NULL, 10, json_object('history', basket))"),
		forCustomers("`among` 100", `SELECT score FROM ml_recommend('m:shop', customer, 10,
			(SELECT json_object('among', json_group_array(product)) FROM products WHERE rowid <= 100))`),
		forCustomers("joined to a filter that 1% pass", `SELECT score FROM ml_recommend('m:shop', customer) AS r
			JOIN products AS p ON p.product = r.item WHERE price < 1 ORDER BY rank LIMIT 10`),
		{
			subject: "ml_recommend", shape: "N/1000 users of a log, N/100 items, top 10", baseline: mostPopular("item_id", "visits"),
			query: "SELECT total(score) FROM users, ml_recommend('m:log', user_id, 10) WHERE user_id <= $N / 1000",
		},
		{
			subject: "ml_recommend", shape: "one top 10 of N items", baseline: mostPopular("item_id", "clicks"),
			query: "SELECT total(score) FROM ml_recommend('m:catalogue', 1, 10)",
		},
		{
			subject: "ml_recommend", shape: "the whole ranking of N items",
			query:    "SELECT total(score) FROM ml_recommend('m:catalogue', 1)",
			baseline: rankingInSQL,
		},
		{
			subject: "ml_recommend", shape: "one top 10 of N/100 items from the fuzzy recommender",
			query:    "SELECT total(score) FROM ml_recommend('m:fuzzy', 7, 10)",
			baseline: mostPopular("movie_id", "ratings"),
		},
		{
			subject: "ml_audience", shape: "the best 10 of N/100 users", baseline: mostPopular("user_id", "clicks"),
			query: "SELECT total(score) FROM ml_audience('m:catalogue', 1, 10)",
		},
		{
			subject: "ml_vectors", shape: "N/100 users",
			query:    "SELECT total(length(vector)) FROM ml_vectors('m:catalogue', 'user_id')",
			baseline: floor(inSQL("opening the model", "SELECT ml_score('m:catalogue', 1, 1)")),
		},
		{
			subject: "ml_similar", shape: "the 10 nearest of N items, for 10 of them",
			query: `SELECT total(score) FROM (SELECT item_id FROM clicks LIMIT 10 OFFSET 1000),
				ml_similar('m:catalogue', 'item_id', item_id, 10)`,
			baseline: inSQL("co-occurrence in SQL", `SELECT count(*) FROM (SELECT a.item_id, b.item_id, count(*)
				FROM clicks AS a JOIN clicks AS b USING (user_id)
				WHERE a.item_id BETWEEN 1000 AND 1009 GROUP BY 1, 2)`),
		},
	}
}
