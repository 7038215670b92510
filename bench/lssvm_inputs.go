package main

import (
	"fmt"
	"strings"
)

// holdOut cuts the table whole into train and test.
func holdOut(b *bench, database, columns, isTest string) {
	b.fmsql(database, fmt.Sprintf(`CREATE TABLE train AS SELECT %[1]s FROM whole WHERE NOT (%[2]s);
		CREATE TABLE test AS SELECT %[1]s FROM whole WHERE %[2]s; DROP TABLE whole`, columns, isTest))
}

func ripleySynth(b *bench) string {
	return b.input("synth-split.db", func(path string) {
		for _, part := range []string{"train", "test"} {
			b.fmsql("load", "table", path, b.data("tabular/synth_"+part+".csv"), "--name", part)
			b.fmsql(path, "ALTER TABLE "+part+" RENAME yc TO label")
		}
	})
}

func spambase(b *bench) string {
	return b.input("spambase-split.db", func(path string) {
		b.fmsql("load", "table", path, b.data("tabular/spambase.csv"), "--name", "whole")
		b.fmsql(path, `ALTER TABLE whole ADD label; UPDATE whole SET label = type = 'spam';
			ALTER TABLE whole DROP type`)
		holdOut(b, path, "*", "rowid % 5 = 0")
	})
}

func adult(b *bench) string {
	return tableSplit(b, "a9a", "tabular/a9a", "tabular/a9a.t", "label,features").database
}

// reviewers has a row for each labelled reviewer: their products, and any further columns.
func reviewers(b *bench, name, further string) string {
	return b.input("reviewers-"+name+".db", func(path string) {
		b.fmsql("load", "table", path, b.data("spam/reviews.csv"))
		b.fmsql("load", "table", path, b.data("spam/labels.csv"))
		b.fmsql(path, `CREATE TABLE whole AS SELECT user_id, is_spammer AS label,
			json_group_array(product_id) AS products`+further+`
			FROM labels JOIN reviews USING (user_id) GROUP BY user_id`)
		holdOut(b, path, "*", "user_id % 5 = 0")
	})
}

func breastCancer(b *bench) string {
	return b.input("breast-cancer-libsvm.db", func(path string) {
		b.fmsql("load", "table", path, b.data("tabular/breast-cancer"), "--name", "whole")
	})
}

const generatedInputs = 20

func generatedRows(b *bench) int { return sized(b, 1_000_000, 9_000) }

// generatedTable has uniform inputs, and a noisy label that depends on some of them in a curved way.
func generatedTable(b *bench) string {
	return b.input("generated-measures.db", func(path string) {
		var inputs []string
		for i := range generatedInputs {
			inputs = append(inputs, fmt.Sprintf("ml_random(%d, i) AS x%[1]d", i))
		}
		b.fmsql(path, fmt.Sprintf(`CREATE TABLE whole AS
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d),
			inputs AS MATERIALIZED (SELECT %s FROM n)
			SELECT *, sin(6 * x0 * x1) + 4 * (x2 - 0.5) * (x3 - 0.5) + x4 * cos(5 * x5) + ml_random(99, x0) > 0.75
			AS label FROM inputs`, generatedRows(b), strings.Join(inputs, ", ")))
	})
}
