package main

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"
)

const businessCredit = "telco, from IBM; german, insurance and sms, from the UCI repository and Lantz; Ames house prices, by " +
	"De Cock; bike hires, from the UCI repository; diamonds, from ggplot2; flights, from the US Bureau of " +
	"Transportation Statistics."

func init() {
	register(suite{
		name: "tables", title: "Business tables", order: 5,
		credit: businessCredit,
		prepare: func(b *bench) {
			prepareBusinessTables(b)
			wideTable(b)
		},
		measure: func(b *bench) {
			measureBusinessTables(b)
			measureLargeTable(b)
		},
	})
}

func prepareBusinessTables(b *bench) {
	b.install(boostingPeers)
	for _, t := range businessTables {
		t.database(b)
	}
}

// A businessTable has a target, which is a number unless it has a positive label.
type businessTable struct{ name, target, positive string }

var businessTables = []businessTable{
	{"telco", "Churn", "Yes"}, {"german", "default", "2"}, {"sms", "type", "spam"}, {"insurance", "charges", ""},
	{"house", "SalePrice", ""}, {"bike", "cnt", ""}, {"diamonds", "price", ""}, {"flights", "late", "1"},
}

func (t businessTable) database(b *bench) string {
	return b.input(t.name+"-split.db", func(path string) {
		b.fmsql("load", "table", path, b.data("tables/"+t.name+".csv.gz"), "--name", "whole")
		if b.quick {
			b.fmsql(path, "DELETE FROM whole WHERE ml_random(1, rowid) * (SELECT count(*) FROM whole) > 600")
		}
		holdOut(b, path, "*", "rowid % 4 = 0")
	})
}

// tableResult is a program's scores for the test rows, as peers/boosting.py prints them.
type tableResult struct {
	Scores  []float64
	Seconds float64
}

// loss is the log loss or the RMSE of some scores.
func (t businessTable) loss(db connection, scores []float64) float64 {
	if t.positive == "" {
		return rootMeanSquaredError(scores, selectAll[float64](db, fmt.Sprintf("SELECT %q FROM test", t.target)))
	}
	total := 0.0
	for row, label := range selectAll[string](db, fmt.Sprintf("SELECT %q FROM test", t.target)) {
		if label == t.positive {
			total -= math.Log(scores[row])
		} else {
			total -= math.Log(1 - scores[row])
		}
	}
	return total / float64(len(scores))
}

// ours returns the loss and the time of a training function.
func (t businessTable) ours(b *bench, function, options string) (loss, seconds float64) {
	database := b.tempCopy(t.database(b))
	seconds = b.fmsql(database, fmt.Sprintf("SELECT %s('m', 'train', %s, %s)", function, quote(t.target), quote(options))).seconds
	db := connect(database)
	defer db.Close()
	return t.loss(db, selectAll[float64](db, "SELECT score FROM ml_predict_rows('m', 'test')")), seconds
}

// theirs returns the loss and the time of a library, or NaN if it is not installed.
func (t businessTable) theirs(b *bench, library string) (loss, seconds float64) {
	if !boostingPeers.installed() {
		return math.NaN(), math.NaN()
	}
	database := b.tempCopy(t.database(b))
	args := append([]string{strings.ToLower(library), database, t.target}, strings.Fields(t.positive)...)
	r := decode[tableResult](b.run(b.script(boostingPeers, "boosting.py", args...)))
	db := connect(database)
	defer db.Close()
	return t.loss(db, r.Scores), r.Seconds
}

func (t businessTable) metric() string {
	if t.positive == "" {
		return t.name + ", RMSE"
	}
	return t.name + ", log loss"
}

func measureBusinessTables(b *bench) {
	b.heading("ml_train")
	b.paragraph("Each file is loaded as it is, and every 4th row held out. CatBoost has 500 trees; it gets text as " +
		"categories, or as word counts where it is free text. fmsql's time is its whole process, and a peer's is its " +
		"fit alone, from memory. The last rows are geometric means.")
	p := peerIf(boostingPeers.installed(), "CatBoost")
	var losses, times []float64
	won := 0.0
	for _, t := range businessTables {
		ours, took := t.ours(b, "ml_train", "{}")
		theirLoss, theirSeconds := t.theirs(b, p.name)
		b.report(figure{work: t.metric(), unit: loss, ours: ours, peers: []peer{p.with(theirLoss)}})
		b.report(figure{work: t.name + ", training", unit: seconds, ours: took, peers: []peer{p.with(theirSeconds)}})
		if losses, times = append(losses, ours/theirLoss), append(times, took/theirSeconds); ours < theirLoss {
			won += 1 / float64(len(businessTables))
		}
	}
	if !p.runs() {
		return
	}
	b.report(figure{work: "Share of the tables with lower loss", unit: score, ours: won, target: reach(0.8)})
	b.report(figure{work: "Loss over CatBoost's", unit: loss, ours: stat.GeometricMean(losses, nil), target: reach(0.97)})
	b.report(figure{work: "Time over CatBoost's", unit: loss, ours: stat.GeometricMean(times, nil), target: reach(0.5)})
}

// wideTable has 45 uniform numeric inputs and 5 categorical ones, and a noisy label that depends on some of both.
func wideTable(b *bench) string {
	return b.input("wide.db", func(path string) {
		var inputs []string
		for i := range 45 {
			inputs = append(inputs, fmt.Sprintf("ml_random(%d, i) AS x%[1]d", i))
		}
		for i := range 5 {
			inputs = append(inputs, fmt.Sprintf("'k' || CAST(%d * ml_random(%d, i) AS INTEGER) AS k%d", 3<<i, 50+i, i))
		}
		b.fmsql(path, fmt.Sprintf(`CREATE TABLE whole AS
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d),
			inputs AS MATERIALIZED (SELECT %s FROM n)
			SELECT *, sin(6 * x0 * x1) + 4 * (x2 - 0.5) * (x3 - 0.5) + x4 * ml_random(7, k2) + (x5 > 0.8 AND k0 = 'k1')
				+ ml_random(99, x0) > 1.2 AS label FROM inputs`, sized(b, 1_000_000, 10_000), strings.Join(inputs, ", ")))
	})
}

func measureLargeTable(b *bench) {
	b.heading("A million rows of 50 columns")
	b.paragraph("`ml_train` on generated rows of 45 numeric inputs, 5 categorical ones and two classes, and on a tenth of them.")
	attach := "ATTACH " + quote(wideTable(b)) + " AS generated; "
	cost := b.fmsql(b.temp("large.db"), attach+"SELECT ml_train('m', 'whole', 'label')")
	tenth := b.fmsql(b.temp("large.db"), attach+"SELECT ml_train('m', 'SELECT * FROM whole WHERE rowid % 10 = 0', 'label')")
	b.report(figure{work: "Training", unit: seconds, ours: cost.seconds, target: reach(120)})
	b.report(figure{work: "Peak memory", unit: memory, ours: cost.peak, target: reach(2e9)})
	b.report(figure{work: "Time over that of a tenth", unit: count, ours: cost.seconds / tenth.seconds, target: reach(10)})
}
