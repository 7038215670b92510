package main

import (
	"fmt"
	"strconv"
)

// repeatPruningExperiment follows Yang, Yang and Du: each run draws its training rows and 200 test rows anew.
func repeatPruningExperiment(b *bench) {
	const testRows = 200
	runs := sized(b, 15, 1)
	b.heading("The paper's experiment")
	b.paragraph(fmt.Sprintf("Accuracy on %d test rows, as the mean of %d random draws. The paper reports about 60%% "+
		"for the standard LS-SVM on `bc`, and that pruning gains about 1 point on its smallest sample, nearly 10 on "+
		"150 rows and 18 on 300, with the same trend on `synth`.", testRows, runs))
	header := []string{"Data", "Training rows", "standard", "weighted", "pruned", "Pruning's gain", "Rows kept"}
	for _, set := range []struct{ name, database, rows string }{
		{"bc", breastCancer(b), "SELECT * FROM whole"},
		{"synth", ripleySynth(b), "SELECT * FROM train UNION ALL SELECT * FROM test"},
	} {
		db := connect(b.temp("experiment.db"))
		db.exec("ATTACH " + quote(set.database) + " AS source; CREATE TABLE pool AS " + set.rows)
		for _, rows := range sized(b, []int{300, 150, 60, 30}, []int{30}) {
			accuracy, kept := map[string]float64{}, 0.0
			for run := range runs {
				drawn := fmt.Sprintf("SELECT * FROM pool ORDER BY ml_random(%d, rowid) LIMIT ", run)
				test := quote(fmt.Sprintf("%s%d OFFSET %d", drawn, testRows, rows))
				for _, method := range header[2:5] {
					support := db.number(trainLSSVM(drawn+strconv.Itoa(rows), `{"method":"`+method+`"}`) +
						" ->> '$.settings.support_vectors'")
					accuracy[method] += 100 / float64(runs) *
						db.number("SELECT value FROM ml_evaluate('m', "+test+") WHERE metric = 'accuracy'")
					if method == "pruned" {
						kept += 100 * support / float64(rows*runs)
					}
				}
			}
			percent := func(method string) string { return fmt.Sprintf("%.1f%%", accuracy[method]) }
			b.row(header, "`"+set.name+"`", strconv.Itoa(rows),
				percent("standard"), percent("weighted"), percent("pruned"),
				fmt.Sprintf("%+.1f", accuracy["pruned"]-accuracy["standard"]), fmt.Sprintf("%.0f%%", kept))
		}
		check(db.Close())
	}
}
