package main

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

func init() {
	register(suite{
		name: "boosting", title: "Boosted fuzzy trees", order: 6,
		credit: businessCredit, prepare: prepareBusinessTables,
		measure: func(b *bench) {
			measureBoosting(b)
			measureBoostedScoring(b)
		},
	})
}

func measureBoosting(b *bench) {
	b.paragraph("`fuzzy_train` with `{\"trees\":\"auto\"}` beside LightGBM's defaults, with every 4th row held out. The time " +
		"to LightGBM's loss is that of the fewest of 5, 10, 20, … 1,280 trees that reach it. That time is the SQL " +
		"call's, which reads the table and stores the model; the time of `auto` is the whole process, and LightGBM's is " +
		"its fit alone, from memory. The last rows are geometric means, of the time over the tables that reach the loss.")
	p := peerIf(boostingPeers.installed(), "LightGBM")
	var losses, times []float64
	for _, t := range businessTables {
		ours, took := t.ours(b, "fuzzy_train", `{"trees":"auto"}`)
		theirLoss, theirSeconds := t.theirs(b, "LightGBM")
		b.report(figure{work: t.metric(), unit: loss, ours: ours, peers: []peer{p.with(theirLoss)}})
		b.report(figure{work: t.name + ", training with `auto`", unit: seconds, ours: took})
		if !p.runs() {
			continue
		}
		losses = append(losses, ours/theirLoss)
		if trees, toLoss := t.timeToLoss(b, theirLoss); trees > 0 {
			work := fmt.Sprintf("%s, to LightGBM's loss (%d trees)", t.name, trees)
			b.report(figure{work: work, unit: seconds, ours: toLoss, peers: []peer{p.with(theirSeconds)}})
			times = append(times, toLoss/theirSeconds)
		}
	}
	if p.runs() {
		b.report(figure{work: "Loss over LightGBM's", unit: loss, ours: stat.GeometricMean(losses, nil), target: reach(1)})
		reached := float64(len(times)) / float64(len(losses))
		b.report(figure{work: "Share of the tables that reach LightGBM's loss", unit: score, ours: reached, target: reach(1)})
		b.report(figure{work: "Time to LightGBM's loss, over its own", unit: loss, ours: stat.GeometricMean(times, nil), target: reach(0.5)})
	}
}

// timeToLoss returns 0 trees where no number of them reaches the loss.
func (t businessTable) timeToLoss(b *bench, goal float64) (trees int, seconds float64) {
	db := connect(b.tempCopy(t.database(b)))
	defer db.Close()
	db.exec("PRAGMA synchronous = OFF")
	for trees = 5; trees <= 1280; trees *= 2 {
		seconds = db.time(1, fmt.Sprintf(`SELECT fuzzy_train('m', 'train', %s, '{"trees":%d}')`, quote(t.target), trees))
		if t.loss(db, selectAll[float64](db, "SELECT score FROM ml_predict_rows('m', 'test')")) <= goal {
			return trees, seconds
		}
	}
	return 0, 0
}

func measureBoostedScoring(b *bench) {
	b.heading("Scoring")
	b.paragraph("Test rows a second. fmsql's figure is a whole query over the table: `ml_predict` on one thread, and " +
		"`ml_predict_rows` on all. LightGBM's is one call of `predict` on a matrix in memory, on as many threads. " +
		"Its default is 100 trees of 31 leaves.")
	for _, t := range businessTables {
		if slices.Contains([]string{"telco", "house", "bike", "diamonds"}, t.name) {
			t.measureScoring(b, "each side's default", `{"trees":"auto"}`, "lightgbm")
		}
		if slices.Contains([]string{"bike", "diamonds"}, t.name) {
			t.measureScoring(b, "500 trees of 64 leaves", `{"trees":500,"max_rules":64}`, "lightgbm-large")
		}
	}
}

func (t businessTable) measureScoring(b *bench, size, options, library string) {
	database := b.tempCopy(t.database(b))
	p, theirs := peerIf(boostingPeers.installed(), "LightGBM"), struct{ Scoring [2]float64 }{}
	if p.runs() {
		args := append([]string{library, database, t.target}, strings.Fields(t.positive)...)
		theirs = decode[struct{ Scoring [2]float64 }](b.run(b.script(boostingPeers, "boosting.py", args...)))
	}
	db := connect(database)
	defer db.Close()
	inputs := selectAll[string](db, fmt.Sprintf(`SELECT format('"%%w"', value)
		FROM json_each(fuzzy_train('m', 'train', %s, %s), '$.inputs')`, quote(t.target), quote(options)))
	rows := db.number("SELECT count(*) FROM test")
	for i, way := range [][2]string{
		{"ml_predict", "SELECT count(ml_predict('m', " + strings.Join(inputs, ", ") + ")) FROM test"},
		{"ml_predict_rows", "SELECT count(prediction) FROM ml_predict_rows('m', 'test')"},
	} {
		b.report(figure{work: fmt.Sprintf("%s, %s: `%s`", t.name, size, way[0]), unit: perSecond,
			ours: rows / db.time(4, way[1]), peers: []peer{p.with(rows / theirs.Scoring[i])}})
	}
}
