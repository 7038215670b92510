package main

import (
	"os"
	"path/filepath"
	"strings"
)

func init() {
	register(suite{name: "spark", title: "On Spark", order: 47, credit: movieLensCredit, measure: measureSpark})
}

type sparkResult struct {
	Train, List, View, Budget, Grown float64
	ListLoaded                       float64     `json:"list_loaded"`
	ALSTrain                         float64     `json:"als_train"`
	ALSList                          float64     `json:"als_list"`
	Lists                            itemsByUser `json:"lists"`
	ALSLists                         itemsByUser `json:"als_lists"`
}

func measureSpark(b *bench) {
	b.paragraph("MovieLens 1M as bare interactions, with a fifth of the pairs held out, on Spark 4.1 in `local` mode. The " +
		"rows are cached, and every step has run once on a few users. MLlib's ALS has 64 factors and 10 passes. Its " +
		"lists are timed with seen items left in, and judged without them.")
	if !b.slowPeers && !b.quick {
		b.paragraph("This is measured only with `-slow`.")
		return
	}
	_, home, _ := strings.Cut(b.run(program{args: []string{filepath.Join(b.root, ".ci", "engines")}}).stdout, "SPARK_HOME=")
	python := filepath.Join(strings.TrimSpace(home), "../../../../bin/python")
	site, database, train := b.temp("site"), b.temp("ratings.db"), b.temp("train.csv")
	check(os.CopyFS(filepath.Join(site, "fmsql"), os.DirFS(filepath.Join(b.root, "packaging", "python", "fmsql"))))
	check(os.Link(b.tempCopy(b.library), filepath.Join(site, "fmsql", filepath.Base(b.library))))
	b.fmsql("load", "table", database, b.data("movielens/ml-1m-ratings.csv.gz"), "--name", "ratings")
	pairs := "SELECT user_id AS user, movie_id AS item FROM ratings WHERE " + sized(b, "", "user_id <= 400 AND ") +
		"ml_random(1, user_id, movie_id) "
	check(os.WriteFile(train, []byte(b.fmsql("-csv", "-header", database, pairs+">= 0.2").stdout), 0o600))

	r := decode[sparkResult](b.run(program{args: []string{
		"env", "PYSPARK_PYTHON=" + python, "SPARK_LOCAL_IP=127.0.0.1", python, "-B", b.peerFile("spark.py"),
		site, train, filepath.Dir(database), b.command,
	}}))
	db := connect(database)
	defer db.Close()
	hits, mllib := selectItems(db, pairs+"< 0.2"), func(value float64) []peer { return []peer{{name: "MLlib", value: value}} }
	b.report(figure{work: "Every user's top 10", unit: seconds, ours: r.List, peers: mllib(r.ALSList), target: timesBetter(2)})
	b.report(figure{work: "The same from a loaded model, which first looks for new events", unit: seconds, ours: r.ListLoaded,
		peers: mllib(r.ALSList)})
	b.report(figure{work: "The same from the exported view", unit: seconds, ours: r.View, peers: mllib(r.ALSList),
		target: withinTimes(3)})
	b.report(figure{work: "Train, then those lists", unit: seconds, ours: r.Train + r.List, peers: mllib(r.ALSTrain + r.ALSList),
		target: timesBetter(2)})
	b.report(figure{work: "Their NDCG@10", unit: score, ours: ndcgAt10(r.Lists, hits), peers: mllib(ndcgAt10(r.ALSLists, hits)),
		target: timesBetter(1)})
	b.report(figure{work: "What training adds to the driver's memory, at ten times the users", unit: memory, ours: r.Grown,
		target: reach(r.Budget)})
}
