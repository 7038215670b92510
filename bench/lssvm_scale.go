package main

import (
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

func measureExactSolve(b *bench) {
	const sigma, gamma = 4.0, 10.0
	b.heading("The exact solve")
	b.paragraph(fmt.Sprintf("One setting, on generated rows of %d numeric inputs. fmsql also finds leave-one-out errors. "+
		"The run fails unless both programs give the same predictions.", generatedInputs))
	for _, rows := range sized(b, []int{4000, 8000}, []int{400}) {
		database := b.temp("exact.db")
		b.fmsql(database, fmt.Sprintf(`ATTACH %s AS generated;
			CREATE TABLE train AS SELECT * FROM whole LIMIT %d;
			CREATE TABLE test AS SELECT * FROM whole LIMIT 200 OFFSET %[2]d`, quote(generatedTable(b)), rows))
		options := fmt.Sprintf(`{"task":"regression", "sigma":%g, "gamma":%g, "landmarks":"none"}`, sigma, gamma)
		ours := fastest(3, func() float64 { return b.fmsql(database, trainLSSVM("train", options)).seconds })
		db := connect(database)
		predictions := selectAll[float64](db, "SELECT prediction FROM ml_predict_rows('m', 'test')")
		check(db.Close())
		ridge := peerIf(importable("sklearn"), "KernelRidge").measured(func() float64 {
			return fastest(2, func() float64 {
				r := decode[kernelResult](b.python(b.threads, "kernels.py", "ridge", database,
					fmt.Sprint(sigma), fmt.Sprint(gamma)))
				for i, score := range r.Scores {
					r.Scores[i] = max(score, -1) // its labels are ±1, and fmsql predicts nothing below 0
				}
				// KernelRidge has no bias, so the two differ a little.
				if agreement := stat.Correlation(predictions, r.Scores, nil); !(agreement > 0.995) {
					failf("compare with KernelRidge: the predictions correlate by only %.4f", agreement)
				}
				return r.FitSeconds
			})
		})
		b.report(figure{
			work: strconv.Itoa(rows) + " rows", unit: seconds, ours: ours, peers: []peer{ridge}, target: timesBetter(2),
		})
	}
}

func measureMillionRows(b *bench) {
	b.heading("A million rows")
	b.paragraph(fmt.Sprintf("Generated rows of %d numeric inputs and two classes, with default options.", generatedInputs))
	attach := "ATTACH " + quote(generatedTable(b)) + " AS generated; "
	cost := b.fmsql(b.temp("million.db"), attach+trainLSSVM("whole", "{}"))
	b.report(figure{work: "Training", unit: seconds, ours: cost.seconds, target: reach(120)})
	b.report(figure{work: "Peak memory", unit: memory, ours: cost.peak, target: reach(2e9)})
}
