package main

import (
	"fmt"
	"math"
	"strings"
)

func init() {
	register(suite{
		name: "intervals", title: "Prediction intervals", order: 66,
		credit: "Insurance charges (Lantz), Ames house prices (De Cock), bike hires (UCI) and diamonds (ggplot2).",
		prepare: func(b *bench) {
			for _, table := range intervalTables {
				intervalTable(b, table.name)
			}
		},
		measure: measureIntervals,
	})
}

var intervalTables = []struct{ name, target string }{
	{"insurance", "charges"}, {"house", "SalePrice"}, {"bike", "cnt"}, {"diamonds", "price"},
}

func intervalTable(b *bench, name string) string {
	return b.input(name+"-raw.db", func(path string) {
		b.fmsql("load", "table", path, b.data("tables/"+name+".csv.gz"), "--name", "raw")
	})
}

func measureIntervals(b *bench) {
	b.paragraph("`ml_interval` at the level 0.9, under default options; every 4th row is a test row. The figure is how far " +
		"the share of test rows inside lies from 0.9. On the 334 and 365 test rows of the first two tables, chance alone " +
		"has a standard deviation of 0.016. `bike` has a row for each hour, so its test rows are the same six hours of day " +
		"after day, which training then lacks; it is therefore also split at random.")
	for _, table := range intervalTables {
		db := connect(b.tempCopy(intervalTable(b, table.name)))
		measureCoverage(b, db, table.name, table.target, "rowid % 4 = 0")
		if table.name == "bike" {
			measureCoverage(b, db, "bike, at random", table.target, "ml_random(1, rowid) < 0.25")
		}
		check(db.Close())
	}
}

func measureCoverage(b *bench, db connection, name, target, isTest string) {
	inputs := selectAll[string](db, `SELECT '"' || name || '"' FROM pragma_table_info('raw') WHERE name <> '`+target+"'")
	for _, family := range []string{"fm", "lssvm", "fuzzy"} {
		db.exec(fmt.Sprintf("SELECT %s_train('m', 'SELECT * FROM raw WHERE NOT (%s) LIMIT %d', '%s')",
			family, isTest, sized(b, -1, 500), target))
		share := db.number(fmt.Sprintf(`SELECT avg(y BETWEEN i ->> 0 AND i ->> 1)
			FROM (SELECT %s AS y, ml_interval('m', 0.9, %s) AS i FROM raw WHERE %s)`, target, strings.Join(inputs, ", "), isTest))
		b.report(figure{
			work: fmt.Sprintf("%s, `%s_train`: %.1f%% inside", name, family, 100*share),
			unit: loss, ours: math.Abs(share - 0.9), target: reach(0.02),
		})
	}
}
