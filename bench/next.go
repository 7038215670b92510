package main

import "fmt"

func init() {
	register(suite{
		name: "next", title: "What people choose next", order: 15,
		credit: "Logs by GroupLens (MovieLens), McAuley and others (Amazon Beauty), Cho and others (Gowalla), Ta-Feng, " +
			"Chen (Online Retail, at UCI), the RecSys Challenge 2015 (Yoochoose) and Tmall.",
		prepare: func(b *bench) { b.install(torchPeer) },
		measure: measureNext,
	})
}

var trainOnLog = trainFM("train", "", "{}")

func measureNext(b *bench) {
	b.paragraph("Every model is `fm_train('m', 'train', NULL)`, and every list ranks all items. The benchmark computes the " +
		"figures from the lists. Popularity and buying again are SQL queries. A figure marked *published* is its authors', not " +
		"measured here; those of TALE, TIFU-KNN and DNNTSP are second-hand. SASRec is `bench/peers/sasrec.py`, in PyTorch on " +
		"the same threads. It is judged on the test rows after each pass, which flatters it, and stopped once it reaches " +
		"fmsql's NDCG or has trained for ten times as long.")
	b.nextEvent("MovieLens 1M", "ml-1m-ordered", 0.19, 60, sasrec{200, 0.1}, quoted("SASRec", 0.182), quoted("HSTU-large", 0.189))
	b.nextEvent("Beauty", "beauty", 0.068, 10, sasrec{50, 0.3}, quoted("TALE", 0.055), quoted("BSARec", 0.061))
	b.checkIns()
	b.nextBasket()
	b.nextMonth("2011-11-01", "1 November", 0.18)
	b.nextMonth("2011-06-01", "1 June", 0.16)
	b.nextClick()
	b.wishes()
	b.newProducts()
}

func quoted(name string, value float64) peer { return peer{name: name + ", published", value: value} }

func (b *bench) nextEvent(name, file string, goal, limit float64, rival sasrec, published ...peer) {
	db := b.lastOfEach(file, "pos")
	defer db.Close()
	took, j := db.time(1, trainOnLog), judge(db, 10, false)
	j.hits = selectItems(db, "SELECT user, item FROM test") // as in the papers, a repeat counts as a miss
	ours := ndcgAt10(j.model(), j.hits)
	b.report(figure{
		work: name + ", each user's last event, seen items left out: NDCG@10", unit: score, ours: ours,
		peers: append(published, peer{name: "popularity", value: ndcgAt10(j.popular(allTime), j.hits)}), target: reach(goal),
	})
	b.report(figure{work: name + ": training", unit: seconds, ours: took, target: reach(limit)})
	b.race(name, db, rival, ours, took)
}

func (b *bench) checkIns() {
	db := b.published("gowalla", "user", "ml_random(1, user, item) < 0.2")
	defer db.Close()
	took, j := db.time(1, trainOnLog), judge(db, 20, false)
	b.report(figure{
		work: "Gowalla, LightGCN's split, no times: Recall@20", unit: score, ours: recall(j.model(), j.hits), target: reach(0.195),
		peers: []peer{
			quoted("EASE", 0.177), quoted("LightGCN", 0.182), quoted("ChebyCF", 0.194), {name: "popularity", value: recall(j.popular(allTime), j.hits)},
		},
	})
	b.report(figure{work: "Gowalla: training", unit: seconds, ours: took, target: reach(15)})
}

func (b *bench) nextBasket() {
	db := b.lastOfEach("tafeng", "basket")
	defer db.Close()
	db.exec(trainOnLog)
	j := judge(db, 10, true)
	b.report(figure{
		work: "Ta-Feng, each user's last basket, repeats allowed: Recall@10", unit: score, ours: recall(j.model(), j.hits),
		peers:  []peer{quoted("TIFU-KNN", 0.125), quoted("DNNTSP", 0.153), {name: "buy again", value: recall(j.buyAgain(allTime), j.hits)}},
		target: reach(0.153),
	})
}

func (b *bench) nextMonth(from, day string, newGoal float64) {
	db := b.retail(from, 28)
	defer db.Close()
	db.exec(trainOnLog)
	j := judge(db, 10, true)
	ndcg := func(name string, lists itemsByUser) peer { return peer{name: name, value: ndcgAt10(lists, j.hits)} }
	b.report(figure{
		work: "Online Retail, 28 days from " + day + " 2011, known customers, repeats allowed: NDCG@10", unit: score,
		ours: ndcgAt10(j.model(), j.hits), target: reach(0.37),
		peers: []peer{ndcg("buy again", j.buyAgain(allTime)), ndcg("with its ties broken by trend", j.buyAgain(lastMonth))},
	})
	j = judge(db, 10, false)
	b.report(figure{
		work: "The same, only what is new to the customer", unit: score, ours: ndcgAt10(j.model(), j.hits),
		peers: []peer{ndcg("last month's popularity", j.popular(lastMonth))}, target: reach(newGoal),
	})
}

func (b *bench) nextClick() {
	db := b.published("yoochoose", "session", "ml_random(1, session) < 0.2")
	defer db.Close()
	db.exec(trainOnLog)
	// Each click is a query, whose number stands as the user.
	db.exec(`
		CREATE TABLE clicks AS SELECT * FROM (
		  SELECT row_number() OVER (ORDER BY session, ts) AS user, item, lag(item) OVER earlier AS last, json_group_array(item) OVER earlier AS history
		  FROM test WINDOW earlier AS (PARTITION BY session ORDER BY ts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
		WHERE last NOT NULL AND item NOT IN (SELECT value FROM json_each(history));
		CREATE TABLE followed AS SELECT last, item, count(*) AS times
		FROM (SELECT item, lag(item) OVER (PARTITION BY session ORDER BY ts) AS last FROM train) GROUP BY 1, 2;
		CREATE INDEX followed_by ON followed (last, times DESC)`)
	hits := selectItems(db, "SELECT user, item FROM clicks")
	unseen := func(name, candidates, order string) peer {
		return peer{name: name, value: recall(selectItems(db, fmt.Sprintf(`SELECT user, value AS item FROM clicks AS c, json_each((
			SELECT json_group_array(next) FROM (SELECT next FROM (%s) WHERE next NOT IN (SELECT value FROM json_each(c.history))
			ORDER BY %s LIMIT 10)))`, candidates, order)), hits)}
	}
	b.report(figure{
		work: "Yoochoose, each click that is new to its session, from those before: hit@10", unit: score, target: reach(0.55),
		ours: recall(selectItems(db, `SELECT user, r.item FROM clicks, ml_recommend('m', NULL, 10, json_object('history', json(history))) AS r`), hits),
		peers: []peer{
			unseen("`ml_similar` of the last click", "SELECT value AS next, rank FROM ml_similar('m', 'item', c.last)", "rank"),
			unseen("what most often followed it", "SELECT item AS next, times FROM followed WHERE last = c.last", "times DESC"),
		},
	})
}

func (b *bench) wishes() {
	db := b.published("tmall", "user", "kind = 'buy' AND ml_random(1, user, item) < 0.2")
	defer db.Close()
	db.exec("CREATE TABLE asked AS SELECT DISTINCT user FROM test")
	j := judged{db: db, k: 10, hits: selectItems(db, "SELECT DISTINCT user, item FROM test")}
	found := func(training string) float64 {
		db.exec(training)
		return countHits(j.model(), j.hits)
	}
	b.report(figure{
		work: "Tmall, buys and wishes: hits in the top 10, over those of a model of the buys alone", unit: score,
		ours:   found(trainOnLog) / found(trainFM("SELECT user, item FROM train WHERE kind = 'buy'", "", "{}")),
		peers:  []peer{{name: "weights by hand and an anti-join, as measured with 0.2.0", value: 1.29}},
		target: reach(1.4),
	})
}

func (b *bench) newProducts() {
	db := b.retail("2011-10-01", 42)
	defer db.Close()
	j := judge(db, 10, false)
	db.exec(trainOnLog)
	without := ndcgAt10(j.model(), j.hits)
	db.exec(trainFM("train", "", `{"items":"products"}`))
	lists, sold := j.model(), map[int]bool{}
	for _, item := range selectAll[int](db, "SELECT DISTINCT item FROM train") {
		sold[item] = true
	}
	var slots, unsold float64
	for _, list := range lists {
		for _, item := range list {
			if slots++; !sold[item] {
				unsold++
			}
		}
	}
	lines := db.number("SELECT avg(item NOT IN (SELECT item FROM train)) FROM test")
	b.report(figure{
		work: fmt.Sprintf("Online Retail, six weeks from 1 October, with `items`: the share of top-10 slots for products with "+
			"a description and no sale, which make %.1f%% of the lines", 100*lines),
		unit: score, ours: unsold / slots, target: reach(0.02),
	})
	b.report(figure{
		work: "The same: NDCG@10", unit: score, ours: ndcgAt10(lists, j.hits),
		peers: []peer{{name: "without descriptions", value: without}}, target: timesBetter(1),
	})
}
