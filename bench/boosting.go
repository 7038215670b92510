package main

import (
	"fmt"

	"gonum.org/v1/gonum/stat"
)

func init() {
	register(suite{
		name: "boosting", title: "Boosted fuzzy trees", order: 6,
		credit: businessCredit, prepare: prepareBusinessTables, measure: measureBoosting,
	})
}

func measureBoosting(b *bench) {
	b.paragraph("`fuzzy_train` with `{\"trees\":\"auto\"}` beside LightGBM's defaults, with every 4th row held out. The time " +
		"to LightGBM's loss is that of the fewest of 5, 10, 20, … 320 trees that reach it. That time is the SQL " +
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
	for trees = 5; trees <= 320; trees *= 2 {
		seconds = db.time(1, fmt.Sprintf(`SELECT fuzzy_train('m', 'train', %s, '{"trees":%d}')`, quote(t.target), trees))
		if t.loss(db, selectAll[float64](db, "SELECT score FROM ml_predict_rows('m', 'test')")) <= goal {
			return trees, seconds
		}
	}
	return 0, 0
}
