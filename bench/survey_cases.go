package main

import "strings"

func trainingCases() []surveyCase {
	train := func(model, shape string, baseline surveyBaseline) surveyCase {
		query := surveyModels[model]
		subject, _, _ := strings.Cut(strings.TrimPrefix(query, "SELECT "), "(")
		return surveyCase{subject: subject, shape: shape, query: query, long: true, baseline: baseline}
	}
	sklearn := func(name, method, query string) surveyBaseline { return inPython(name, "sklearn", method, query) }
	return []surveyCase{
		train("shop", "N ratings with text keys and very skewed users",
			inPython("Surprise SVD", "surprise", "svd", "SELECT * FROM purchases")),
		train("catalogue", "N items, 3 passes of 32 factors",
			inPython("`implicit`, the same", "implicit", "als", "SELECT * FROM clicks")),
		train("log", "N events with times", inPython("`implicit`, 3 passes of 32 factors", "implicit", "als", "SELECT user_id, item_id FROM visits")),
		train("wide", "N/50 rows of 100 numbers", sklearn("gradient boosting", "boosting", "SELECT * FROM wide")),
		train("words", "N/50 JSON objects", sklearn("TF-IDF and linear SVC", "text", "SELECT * FROM documents")),
		train("tree", "N rows of 2 numbers", sklearn("scikit-learn's tree", "tree", "SELECT x, y, label FROM points")),
		train("widetree", "N/50 rows of 100 numbers", sklearn("scikit-learn's tree", "tree", "SELECT * FROM wide")),
		train("fuzzy", "N ratings with side features", inSQL("each user's mean by genre in SQL", `
			SELECT count(*) FROM (SELECT avg(rating) FROM ratings JOIN movie_genres USING (movie_id)
				GROUP BY user_id, genre)`)),
		train("best", "N/50 rows of 100 numbers", sklearn("gradient boosting", "boosting", "SELECT * FROM wide")),
		train("circle", "N/50 rows of 2 numbers", sklearn("SVC", "svc", fewPoints)),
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

func beside(c surveyCase, peer surveyBaseline) surveyCase {
	c.peer = peer
	return c
}

// inTrigger works out an expression for each row that is inserted.
func inTrigger(expression string) string {
	return `CREATE TEMP TABLE scored (x, y, score);
		CREATE TEMP TRIGGER scoring AFTER INSERT ON scored BEGIN
			UPDATE scored SET score = ` + expression + ` WHERE rowid = new.rowid;
		END;
		INSERT INTO scored (x, y) SELECT x, y FROM points LIMIT $N / 10;
		SELECT total(score) FROM scored`
}

func scoringCases() []surveyCase {
	const (
		keys  = "length(customer) + length(product)"
		named = "json_object('product', product, 'customer', customer)"
	)
	predict := func(shape, source, arguments, scan string) surveyCase {
		return overRows("ml_predict", shape, source, "ml_predict("+arguments+")", bareScan, scan)
	}
	const purchaseKeys = "SELECT customer FROM purchases UNION SELECT product FROM purchases"
	pairsInNumpy := numpyFunction("pair", purchaseKeys, "SELECT total(score(customer, product)) FROM purchases")
	varyingName := beside(
		predict("N rows, the model's name varying by row", "points", "shop, x, y", "length(shop) + x + y"),
		numpyFunction("by_model", "SELECT DISTINCT shop FROM points", "SELECT total(score(shop, x, y)) FROM points"))
	varyingName.needs = "shops"

	// The peer is fitted beforehand, then reads and scores the same rows.
	scoreBeside := func(shape, model, inputs, source, name, method, training string) surveyCase {
		return surveyCase{
			subject: "ml_score", shape: shape,
			query:    "SELECT total(ml_score('" + model + "', " + inputs + ")) FROM " + source,
			baseline: inPython(name, "sklearn", method, training, "SELECT "+inputs+" FROM "+source),
		}
	}
	scoring := func(query string) surveyBaseline { return floor(inSQL("`ml_score`", query)) }
	explain := func(shape, source, model, inputs string) surveyCase {
		return overRows("ml_explain", shape, source,
			"(SELECT count(*) FROM ml_explain('"+model+"', json_array("+inputs+")))",
			scoring, "ml_score('"+model+"', "+inputs+")")
	}
	columns := eachWide("c%d")
	scanWide := bareScan("SELECT total(max(" + columns + ")) FROM wide")
	wideInNumpy := numpyFunction("wide", "SELECT name FROM pragma_table_info('wide') WHERE name <> 'label'",
		"SELECT total(score("+columns+")) FROM wide")
	const firstClicks = "clicks WHERE rowid <= $N"
	return []surveyCase{
		beside(predict("N pairs of text keys", "purchases", "'m:shop', customer, product", keys), pairsInNumpy),
		beside(predict("N pairs, each as a JSON object", "purchases", "'m:shop', "+named, "length("+named+")"),
			numpyFunction("named", purchaseKeys, "SELECT total(score("+named+")) FROM purchases")),
		beside(predict("N pairs among N items", firstClicks, "'m:catalogue', user_id, item_id", "user_id + item_id"),
			numpyFunction("pair", "SELECT DISTINCT item_id FROM clicks",
				"SELECT total(score(user_id, item_id)) FROM "+firstClicks)),
		beside(predict("N pairs of a log, in no order", "visits", "'m:log', user_id, item_id", "user_id + item_id"),
			numpyFunction("pair", "SELECT user_id FROM visits UNION SELECT item_id FROM visits",
				"SELECT total(score(user_id, item_id)) FROM visits")),
		varyingName,
		{
			subject: "ml_predict", shape: "N/10 rows, each in a trigger", query: inTrigger("ml_predict('m:tip', new.x, new.y)"),
			baseline: floor(inSQL("a trigger that only adds", inTrigger("new.x + new.y"))),
		},
		beside(predict("N rows through written rules", "points", "'m:tip', x, y", "x + y"), inFuzzylite(1)),
		predict("N/1000 pairs through the fuzzy recommender", "ratings WHERE rated_at % 1000 = 0",
			"'m:fuzzy', user_id, movie_id", "user_id + movie_id"),
		scoreBeside("N rows through a fuzzy tree", "m:tree", "x, y", "points",
			"scikit-learn's tree", "tree", fewPoints),
		scoreBeside("N/20 rows through an LS-SVM", "m:circle", "x, y", "points WHERE rowid <= $N / 20",
			"SVC", "svc", fewPoints),
		scoreBeside("N/50 JSON objects through an FM", "m:words", "words", "documents",
			"TF-IDF and linear SVC", "text", "SELECT * FROM documents"),
		scoreBeside("N/50 JSON objects through an LS-SVM", "m:spam", "words", "documents",
			"TF-IDF and linear SVC", "text", "SELECT * FROM documents"),
		{
			subject: "ml_score", shape: "N/50 rows of 100 arguments",
			query: "SELECT total(ml_score('m:wide', " + columns + ")) FROM wide", baseline: scanWide, peer: wideInNumpy,
		},
		{
			subject: "ml_predict_rows", shape: "N/50 rows of 100 columns",
			query: "SELECT total(score) FROM ml_predict_rows('m:wide', 'wide')", baseline: scanWide, peer: wideInNumpy,
		},
		{
			subject: "ml_predict_rows", shape: "N pairs of text keys",
			query:    "SELECT total(prediction) FROM ml_predict_rows('m:shop', 'purchases')",
			baseline: bareScan("SELECT total(" + keys + ") FROM purchases"), peer: pairsInNumpy,
		},
		{
			subject: "ml_evaluate", shape: "N labelled rows",
			query:    "SELECT total(value) FROM ml_evaluate('m:tree', 'points')",
			baseline: rankingInSQL,
		},
		{
			subject: "ml_evaluate", shape: "N/100 ratings, with the top 10 of their users",
			query:    "SELECT total(value) FROM ml_evaluate('m:shop', '" + newRatings + "')",
			baseline: popularTo("SELECT DISTINCT customer FROM (" + newRatings + ")"),
		},
		explain("N/1000 pairs of text keys", "purchases WHERE rowid <= $N / 1000", "m:shop", "customer, product"),
		explain("N/1000 pairs of a log", "visits WHERE rowid <= $N / 1000", "m:log", "user_id, item_id"),
		explain("N/100 rows through a fuzzy tree", "points WHERE rowid <= $N / 100", "m:tree", "x, y"),
		explain("N/10000 JSON objects through an LS-SVM", "documents WHERE rowid <= 1 + $N / 10000",
			"m:spam", "json(words)"),
		{
			subject: "ml_explain_rows", shape: "N/100 rows through a fuzzy tree",
			query:    "SELECT total(weight) FROM ml_explain_rows('m:tree', 'SELECT x, y FROM points LIMIT $N / 100')",
			baseline: scoring("SELECT total(ml_score('m:tree', x, y)) FROM points WHERE rowid <= $N / 100"),
		},
		{
			subject: "ml_importance", shape: "N/50 rows of 100 columns",
			query:    "SELECT total(importance) FROM ml_importance('m:wide', 'wide')",
			baseline: scoring("SELECT total(ml_score('m:wide', " + columns + ")) FROM wide"),
		},
		overRows("ml_probabilities", "N rows through a fuzzy tree", "points", "length(ml_probabilities('m:tree', x, y))",
			scoring, "ml_score('m:tree', x, y)"),
		overRows("ml_interval", "N rows through a fuzzy tree", "points", "length(ml_interval('m:product', 0.9, x, y))",
			scoring, "ml_score('m:product', x, y)"),
		beside(overRows("ml_terms", "N/50 texts of 100 words", "documents", "length(ml_terms(words))",
			bareScan, "(SELECT count(*) FROM json_each(words))"),
			inPython("scikit-learn's CountVectorizer", "sklearn", "terms", "SELECT words FROM documents")),
		overRows("ml_random", "N text keys", "purchases", "ml_random(1, customer, product)",
			bareScan, keys+" + random() % 2"),
	}
}
