package main

import "strings"

func trainingCases() []surveyCase {
	train := func(model, shape string, baseline surveyBaseline) surveyCase {
		query := surveyModels[model]
		subject, _, _ := strings.Cut(strings.TrimPrefix(query, "SELECT "), "(")
		return surveyCase{subject: subject, shape: shape, query: query, long: true, baseline: baseline}
	}
	surprise := func(query string) surveyBaseline { return inPython("Surprise SVD", "surprise", "svd", query) }
	sklearn := func(name, method, query string) surveyBaseline { return inPython(name, "sklearn", method, query) }
	return []surveyCase{
		train("shop", "N ratings with text keys and very skewed users", surprise("SELECT * FROM purchases")),
		train("catalogue", "N items, 3 passes of 32 factors",
			inPython("`implicit`, the same", "implicit", "als", "SELECT * FROM clicks")),
		train("wide", "N/50 rows of 100 measures", sklearn("gradient boosting", "boosting", "SELECT * FROM wide")),
		train("words", "N/50 JSON objects", sklearn("TF-IDF and linear SVC", "text", "SELECT * FROM documents")),
		train("tree", "N rows of 2 measures", sklearn("scikit-learn's tree", "tree", "SELECT x, y, label FROM points")),
		train("widetree", "N/50 rows of 100 measures", sklearn("scikit-learn's tree", "tree", "SELECT * FROM wide")),
		train("fuzzy", "N ratings with side features", surprise("SELECT user_id, movie_id, rating FROM ratings")),
		train("circle", "N/50 rows of 2 measures", sklearn("SVC", "svc", fewPoints)),
		train("spam", "N/50 JSON objects", sklearn("TF-IDF and linear SVC", "text", "SELECT * FROM documents")),
	}
}

// overRows sums an expression over a source, beside another expression over the same.
func overRows(subject, shape, source, ours string, baseline func(string) surveyBaseline, theirs string) surveyCase {
	return surveyCase{
		subject: subject, shape: shape, query: "SELECT total(" + ours + ") FROM " + source,
		baseline: baseline("SELECT total(" + theirs + ") FROM " + source),
	}
}

func scoringCases() []surveyCase {
	const (
		keys      = "length(customer) + length(product)"
		named     = "json_object('product', product, 'customer', customer)"
		somePairs = "(SELECT * FROM purchases LIMIT $N / 1000)"
		someRows  = "(SELECT * FROM points LIMIT $N / 10)"
	)
	columns := eachWide("c%d")
	scanWide := bareScan("SELECT total(max(" + columns + ")) FROM wide")
	explain := func(shape, source, model, inputs string) surveyCase {
		return overRows("ml_explain", shape, source,
			"(SELECT count(*) FROM ml_explain('m:"+model+"', json_array("+inputs+")))", bareScan, "length(json_array("+inputs+"))")
	}
	return []surveyCase{
		overRows("ml_predict", "N pairs of text keys", "purchases", "ml_predict('m:shop', customer, product)", bareScan, keys),
		overRows("ml_predict", "N pairs, each as a JSON object", "purchases", "ml_predict('m:shop', "+named+")",
			bareScan, "length("+named+")"),
		overRows("ml_predict", "N pairs among N items", "clicks WHERE rowid <= $N", "ml_predict('m:catalogue', user_id, item_id)",
			bareScan, "user_id + item_id"),
		overRows("ml_predict", "N rows, the model's name varying by row", "points WHERE 'm:shops' > ''",
			"ml_predict(shop, x, y) = label", bareScan, "length(shop) + x + y + length(label)"),
		overRows("ml_predict", "N rows through written rules", "points", "ml_predict('m:tip', x, y)", bareScan, "x + y"),
		overRows("ml_predict", "N/1000 pairs through the fuzzy recommender", "ratings WHERE rated_at % 1000 = 0",
			"ml_predict('m:fuzzy', user_id, movie_id)", bareScan, "user_id + movie_id"),
		overRows("ml_score", "N rows through a fuzzy tree", "points", "ml_score('m:tree', x, y)", bareScan, "x + y"),
		overRows("ml_score", "N/10 rows through an LS-SVM", someRows, "ml_score('m:circle', x, y)", bareScan, "x + y"),
		overRows("ml_score", "N/50 JSON objects through an FM", "documents", "ml_score('m:words', words)",
			bareScan, "(SELECT total(value) FROM json_each(words))"),
		overRows("ml_score", "N/50 JSON objects through an LS-SVM", "documents", "ml_score('m:spam', words)",
			bareScan, "(SELECT total(value) FROM json_each(words))"),
		{
			subject: "ml_score", shape: "N/50 rows of 100 arguments",
			query: "SELECT total(ml_score('m:wide', " + columns + ")) FROM wide", baseline: scanWide,
		},
		{
			subject: "ml_predict_rows", shape: "N/50 rows of 100 columns",
			query: "SELECT total(score) FROM ml_predict_rows('m:wide', 'wide')", baseline: scanWide,
		},
		{
			subject: "ml_predict_rows", shape: "N pairs of text keys",
			query:    "SELECT total(prediction) FROM ml_predict_rows('m:shop', 'purchases')",
			baseline: bareScan("SELECT total(" + keys + ") FROM purchases"),
		},
		{
			subject: "ml_evaluate", shape: "N labelled rows",
			query:    "SELECT total(value) FROM ml_evaluate('m:tree', 'points')",
			baseline: inSQL("ranking the rows in SQL", "SELECT total(r) FROM (SELECT rank() OVER (ORDER BY x) AS r FROM points)"),
		},
		{
			subject: "ml_evaluate", shape: "N/100 ratings, with the top 10 of their users",
			query:    "SELECT total(value) FROM ml_evaluate('m:shop', '" + newRatings + "')",
			baseline: popularTo("SELECT DISTINCT customer FROM (" + newRatings + ")"),
		},
		explain("N/1000 pairs of text keys", somePairs, "shop", "customer, product"),
		explain("N/100 rows through a fuzzy tree", "points WHERE rowid <= $N / 100", "tree", "x, y"),
		explain("N/1000 JSON objects through an LS-SVM", "documents WHERE rowid <= $N / 1000", "spam", "json(words)"),
		overRows("ml_terms", "N/50 texts of 100 words", "documents", "length(ml_terms(words))",
			bareScan, "(SELECT count(*) FROM json_each(words))"),
		overRows("ml_random", "N text keys", "purchases", "ml_random(1, customer, product)", bareScan, keys+" + random() % 2"),
	}
}

// newRatings pairs the customers of some purchases with the products of others.
const newRatings = `SELECT a.customer, b.product, b.stars FROM purchases AS a JOIN purchases AS b ON b.rowid = a.rowid + 1
	WHERE a.rowid <= $N / 100`

// popularTo is what a shop would do without a model: it gives each customer the ten best sellers that they lack.
func popularTo(customers string) surveyBaseline {
	return inSQL("a popularity chart in SQL", `
		WITH chart AS MATERIALIZED (SELECT product FROM purchases GROUP BY 1 ORDER BY count(*) DESC)
		SELECT total((SELECT count(*) FROM (
			SELECT 1 FROM chart
			WHERE NOT EXISTS (SELECT 1 FROM bought WHERE customer = c.customer AND product = chart.product) LIMIT 10)))
		FROM (`+customers+") AS c")
}

func recommendingCases() []surveyCase {
	chart := popularTo("SELECT customer FROM customers")
	forCustomers := func(shape, list string) surveyCase {
		return surveyCase{
			subject: "ml_recommend", shape: "N/1000 customers, N/100 products, " + shape, baseline: chart,
			query: "SELECT total((SELECT total(score) FROM (" + list + "))) FROM customers",
		}
	}
	chartOfClicks := inSQL("a popularity chart in SQL",
		"SELECT total(item_id) FROM (SELECT item_id FROM clicks GROUP BY 1 ORDER BY count(*) DESC LIMIT 10)")
	return []surveyCase{
		forCustomers("top 10", "SELECT score FROM ml_recommend('m:shop', customer, 10)"),
		forCustomers("from `history`",
			"SELECT score FROM ml_recommend('m:shop', NULL, 10, json_object('history', basket))"),
		forCustomers("`among` 100", `SELECT score FROM ml_recommend('m:shop', customer, 10,
			(SELECT json_object('among', json_group_array(product)) FROM products WHERE rowid <= 100))`),
		forCustomers("joined to a filter that 1% pass", `SELECT score FROM ml_recommend('m:shop', customer) AS r
			JOIN products AS p ON p.product = r.item WHERE price < 1 ORDER BY rank LIMIT 10`),
		{
			subject: "ml_recommend", shape: "one top 10 of N items", baseline: chartOfClicks,
			query: "SELECT total(score) FROM ml_recommend('m:catalogue', 1, 10)",
		},
		{
			subject: "ml_recommend", shape: "the whole ranking of N items",
			query:    "SELECT total(score) FROM ml_recommend('m:catalogue', 1)",
			baseline: inSQL("sorting N numbers in SQL", "SELECT total(x) FROM (SELECT x FROM points ORDER BY x LIMIT $N)"),
		},
		{
			subject: "ml_recommend", shape: "one top 10 of N/100 items from the fuzzy recommender",
			query: "SELECT total(score) FROM ml_recommend('m:fuzzy', 7, 10)",
			baseline: inSQL("a popularity chart in SQL",
				"SELECT total(movie_id) FROM (SELECT movie_id FROM ratings GROUP BY 1 ORDER BY count(*) DESC LIMIT 10)"),
		},
		{
			subject: "ml_similar", shape: "the 10 nearest of N items, for 10 of them",
			query: `SELECT total(score) FROM (SELECT item_id FROM clicks LIMIT 10), ml_similar('m:catalogue', 'item_id', item_id, 10)`,
			baseline: inSQL("co-occurrence in SQL", `SELECT count(*) FROM (SELECT a.item_id, b.item_id, count(*)
				FROM clicks AS a JOIN clicks AS b USING (user_id) WHERE a.item_id < 10 GROUP BY 1, 2)`),
		},
	}
}
